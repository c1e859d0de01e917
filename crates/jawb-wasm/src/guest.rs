//! Gives a component its imports, and calls its export.

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::component::{Fault, Message};
use jawb_protocol::{commands, limit};
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{Result, Store};

use self::reader::Reader;
use self::tools::Tools;
use self::tools::jawb::extension::{output, page};
use crate::quotas::Quotas;
use crate::{Failure, parent};

mod tools {
    wasmtime::component::bindgen!({ world: "tools", imports: { default: trappable } });
}

mod reader {
    wasmtime::component::bindgen!({ world: "reader" });
}

/// A file counts as at least this much output, so that a guest cannot fill a disk with empty ones.
const BYTES_OF_A_FILE: usize = 4096;
/// The same for a line of the log.
const BYTES_OF_A_LINE: usize = 80;

impl page::Host for Quotas {
    fn send(&mut self, command: String, fields: String) -> Result<String> {
        if command.len() + fields.len() > limit::REQUEST_BYTES {
            return Err(wasmtime::Error::msg("a command has 8 MB at most"));
        }
        parent::ask(&Message::Command { name: command, fields })?.map_err(wasmtime::Error::msg)
    }
}

impl output::Host for Quotas {
    fn write_file(&mut self, name: String, bytes: Vec<u8>) -> Result<Result<String, String>> {
        self.spend_output((name.len() + bytes.len()).max(BYTES_OF_A_FILE))?;
        Ok(parent::ask(&Message::File { name, data: BASE64_STANDARD.encode(bytes) })?)
    }

    fn log(&mut self, text: String) -> Result<()> {
        self.spend_output(text.len() + BYTES_OF_A_LINE * text.lines().count().max(1))?;
        Ok(parent::send(&Message::Log { text })?)
    }
}

/// A linker in which every import of `component` traps.
///
/// Toolchains import much that is never called, so an unknown import is no reason to refuse a component.
fn linker_without_imports(component: &Component) -> Result<Linker<Quotas>> {
    let mut linker = Linker::new(component.engine());
    linker.allow_shadowing(true).define_unknown_imports_as_traps(component)?;
    Ok(linker)
}

pub fn run_tool(
    component: &Component,
    limits: &commands::Component,
    tool: &str,
    input: &str,
) -> Result<String, Failure> {
    let mut store = Quotas::store(component.engine(), limits);
    let mut linker = linker_without_imports(component).map_err(Failure::unfit)?;
    Tools::add_to_linker::<_, HasSelf<_>>(&mut linker, |quotas| quotas).map_err(Failure::unfit)?;
    let guest = Tools::instantiate(&mut store, component, &linker).map_err(|error| failure(error, Fault::Unfit))?;
    let outcome = guest.call_run(&mut store, tool, input);
    finish(store, outcome)
}

pub fn run_reader(
    component: &Component,
    limits: &commands::Component,
    name: &str,
    page: &str,
) -> Result<String, Failure> {
    let mut store = Quotas::store(component.engine(), limits);
    let linker = linker_without_imports(component).map_err(Failure::unfit)?;
    let guest = Reader::instantiate(&mut store, component, &linker).map_err(|error| failure(error, Fault::Unfit))?;
    let outcome = guest.call_extract(&mut store, name, page);
    finish(store, outcome)
}

fn finish(mut store: Store<Quotas>, outcome: Result<Result<String, String>>) -> Result<String, Failure> {
    let returned = outcome.map_err(|error| failure(error, Fault::Trapped))?;
    let (Ok(text) | Err(text)) = &returned;
    store.data_mut().spend_output(text.len()).map_err(|error| failure(error, Fault::Output))?;
    returned.map_err(|message| Failure(Fault::Threw, message))
}

/// The quota that `error` comes from, or else its cause as a fault of the kind `otherwise`.
fn failure(error: wasmtime::Error, otherwise: Fault) -> Failure {
    match error.downcast_ref::<Failure>() {
        Some(failure) => failure.clone(),
        None => Failure(otherwise, error.root_cause().to_string()),
    }
}
