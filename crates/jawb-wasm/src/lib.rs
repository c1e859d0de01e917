//! Runs one call of a WebAssembly component, with Wasmtime.
//!
//! The component gets the interfaces in `wit/extension.wit` and nothing else. There is no WASI, so it has no files,
//! network, environment or clock. This process does not carry out its requests. It passes each to its parent, as a line
//! of JSON, and the parent decides.

mod compile;
mod guest;
mod parent;
mod quotas;

use std::io;

use jawb_protocol::component::{Fault, Message, Task, Work};

/// Why a task has failed.
#[derive(Debug, Clone)]
struct Failure(Fault, String);

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.1)
    }
}

impl std::error::Error for Failure {}

impl Failure {
    fn unfit(error: wasmtime::Error) -> Self {
        Self(Fault::Unfit, format!("{error:#}"))
    }
}

/// Reads a task from stdin, carries it out, and writes its end to stdout.
pub fn serve() -> io::Result<()> {
    jawb_os::forbid_core_dumps();
    let task: Task = serde_json::from_str(&parent::receive()?)?;
    parent::send(&match carry_out(task) {
        Ok(json) => Message::Returned { json },
        Err(Failure(fault, message)) => Message::Failed { fault, message },
    })
}

fn carry_out(task: Task) -> Result<String, Failure> {
    let engine = compile::engine().map_err(Failure::unfit)?;
    let load = || compile::load(&engine, &task.source, &task.compiled).map_err(Failure::unfit);
    match &task.work {
        Work::Compile => load().map(|_| "null".into()),
        Work::Tool { name, input } => guest::run_tool(&load()?, &task.limits, name, input),
        Work::Read { name, page } => guest::run_reader(&load()?, &task.limits, name, page),
    }
}
