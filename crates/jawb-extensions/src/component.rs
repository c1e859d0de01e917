//! Runs an extension's WebAssembly component, in a `jawb-wasm` process of its own.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use jawb_os::Program;
use jawb_protocol::commands::{Component, Extension};
use jawb_protocol::component::{Fault, Message, Reply, Task, Work};
use jawb_protocol::text::{cut, line, map_strings, quote, strip};
use jawb_protocol::{Code, Error, Reason, Result, hint};
use serde_json::Value;

use crate::Contents;

/// How often the caller is asked whether to go on.
const ASK_EVERY: Duration = Duration::from_millis(50);
/// The start of the name of a file of machine code. It is hidden, so no guest can write a file of that name.
const COMPILED: &str = ".compiled-";

/// Decides on what a guest asks for.
pub trait Caller {
    /// Fails if the guest must be stopped.
    fn check_going(&self) -> Result<()>;

    /// Answers a command or a file. An error stops the guest.
    fn answer(&mut self, request: Message) -> Result<Reply>;

    /// Takes a line of the guest's log.
    fn log(&mut self, text: &str);
}

/// A caller that grants nothing. Its function fails when the guest must be stopped.
pub struct GrantsNothing<F>(pub F);

impl<F: Fn() -> Result<()>> Caller for GrantsNothing<F> {
    fn check_going(&self) -> Result<()> {
        (self.0)()
    }

    fn answer(&mut self, _: Message) -> Result<Reply> {
        Ok(Err("nothing is granted".into()))
    }

    fn log(&mut self, _: &str) {}
}

/// An installed component.
pub struct Guest {
    id: String,
    digest: String,
    component: Component,
    /// The folder of its installed files.
    folder: PathBuf,
}

impl Guest {
    /// The component of `extension`, if it has one.
    pub fn of(extension: &Extension, data_dir: &Path) -> Option<Self> {
        Some(Self {
            id: extension.about.id.clone(),
            digest: extension.digest.clone(),
            component: extension.about.component.clone()?,
            folder: data_dir.join("extensions").join(&extension.digest),
        })
    }

    fn cannot_start(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(Code::Config, line(&format!("cannot start {}: {cause}", self.id)), "Check the cache directory.")
    }

    /// Compiles it, unless that has been done, and returns the file of its machine code.
    pub fn compile(&self, caller: &mut dyn Caller) -> Result<PathBuf> {
        let cache = jawb_os::code_folder(&self.id).ok_or_else(|| self.cannot_start("there is no cache directory"))?;
        let compiled = cache.join(format!("{COMPILED}{}", self.digest));
        if !Contents::of_folder(&self.folder).is_ok_and(|contents| contents.digest() == self.digest) {
            let message = format!("the files of {} in the data directory are not those that were approved", self.id);
            let error = Error::new(Code::PolicyDenied, message, hint![run("extension update {}", self.id), "."]);
            return Err(error.with_reason(Reason::PackageModified));
        }
        if compiled.exists() {
            return Ok(compiled);
        }
        jawb_os::make_private_dir(&cache).map_err(|error| self.cannot_start(error))?;
        self.in_host(compiled.clone(), Work::Compile, caller)?;
        self.delete_older_code(&cache);
        Ok(compiled)
    }

    fn delete_older_code(&self, cache: &Path) {
        for entry in std::fs::read_dir(cache).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(COMPILED) && !name.contains(&self.digest) {
                let _ = std::fs::remove_file(entry.path());
            }
        }
    }

    /// Runs a tool or a reader, and returns its output without invisible characters.
    pub fn run(&self, work: Work, caller: &mut dyn Caller) -> Result<Value> {
        let compiled = self.compile(caller)?;
        let mut output: Value = serde_json::from_str(&self.in_host(compiled, work, caller)?).map_err(|error| {
            let message = format!("{} returned what is not JSON: {error}", self.id);
            Error::new(Code::RunFailed, message, "Tell the extension's maker.").with_reason(Reason::InvalidOutput)
        })?;
        map_strings(&mut output, &mut |text| strip(text).0);
        Ok(output)
    }

    fn in_host(&self, compiled: PathBuf, work: Work, caller: &mut dyn Caller) -> Result<String> {
        let program = jawb_os::find_wasm_host().ok_or_else(|| {
            let message = format!("{} needs the program jawb-wasm, which is not beside jawb or on PATH", self.id);
            Error::new(Code::Config, message, "Install it with jawb.").with_reason(Reason::RuntimeMissing)
        })?;
        let mut host = Host::start(&program).map_err(|error| self.cannot_start(error))?;
        host.send(&Task {
            source: self.folder.join(&self.component.entry),
            compiled,
            limits: self.component.clone(),
            work,
        });
        loop {
            caller.check_going()?;
            match host.messages.recv_timeout(ASK_EVERY) {
                Ok(Message::Returned { json }) => return Ok(json),
                Ok(Message::Failed { fault, message }) => return Err(self.failure(fault, &message)),
                Ok(Message::Log { text }) => caller.log(&text),
                Ok(request) => host.send(&caller.answer(request)?),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(
                        self.failure(Fault::Unfit, "its host ended, as it does if compiling takes 4 GB or 300 s")
                    );
                }
            }
        }
    }

    fn failure(&self, fault: Fault, message: &str) -> Error {
        let Component { memory_mb, max_cpu_seconds, max_output_mb, .. } = self.component;
        let cause = quote(&cut(message, 500));
        let (code, reason, what, hint) = match fault {
            Fault::Unfit => (
                Code::Config,
                Reason::InvalidExtension,
                format!("cannot be run: {cause}"),
                "Build it for the world of its shape in extension.wit.",
            ),
            Fault::Trapped if message.starts_with("unknown import") => (
                Code::RunFailed,
                Reason::ExtensionError,
                format!("called something that jawb does not give it: {cause}"),
                "It has no files, network, environment or clock. Build it with jco's `--disable all`, or \
                 componentize-py's `--stub-wasi`.",
            ),
            Fault::Trapped | Fault::Threw => (
                Code::RunFailed,
                Reason::ExtensionError,
                format!("failed: {cause}"),
                "Check the input, or tell the extension's maker.",
            ),
            Fault::Memory => (
                Code::RunFailed,
                Reason::MemoryLimit,
                format!("used up its {memory_mb} MB of memory"),
                "If the extension is yours, raise memory_mb.",
            ),
            Fault::ProcessorTime => (
                Code::PolicyDenied,
                Reason::RunLimit,
                format!("used up its {max_cpu_seconds} s of processor time"),
                "If the extension is yours, raise max_cpu_seconds.",
            ),
            Fault::Output => (
                Code::RunFailed,
                Reason::OutputLimit,
                format!("used up its {max_output_mb} MB of output"),
                "If the extension is yours, raise max_output_mb.",
            ),
        };
        Error::new(code, format!("{} {what}", self.id), hint).with_reason(reason)
    }
}

/// A `jawb-wasm` process, which is killed when this is dropped.
struct Host {
    _program: Program,
    input: ChildStdin,
    messages: Receiver<Message>,
}

impl Host {
    fn start(path: &Path) -> std::io::Result<Self> {
        let mut command = Command::new(path);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut program = Program::spawn(command)?;
        let pipes = program.child().stdin.take().zip(program.child().stdout.take());
        let (input, output) = pipes.ok_or_else(|| std::io::Error::other("it has no pipes"))?;
        let (sender, messages) = sync_channel(0);
        std::thread::spawn(move || {
            let lines = BufReader::new(output).lines().map_while(std::io::Result::ok);
            lines.map_while(|line| serde_json::from_str(&line).ok()).try_for_each(|message| sender.send(message))
        });
        Ok(Self { _program: program, input, messages })
    }

    /// If the process has ended, the next wait for a message says so.
    fn send(&mut self, message: &impl serde::Serialize) {
        let json = serde_json::to_string(message).unwrap_or_default();
        let _ = self.input.write_all(format!("{json}\n").as_bytes());
    }
}
