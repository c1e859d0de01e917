//! One extension's Node.js process, and the lines of JSON that go to and from it.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jawb_os::Program;
use jawb_sdk::Client;
use jawb_sdk::protocol::commands::Extension;
use jawb_sdk::protocol::text::{cut, line, quote};
use jawb_sdk::protocol::{Code, Envelope, Error, Reason, Result, access, limit, random_hex};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::node;
use crate::relay::log;

const SUPERVISOR: &str = include_str!("../../host/supervisor.js");
const WORKER: &str = include_str!("../../host/worker.js");
/// For killing what it has started, once its stdin has closed.
const TO_TIDY: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Said {
    Command { call: u64, id: u64, name: String, fields: Map<String, Value> },
    Returned { call: u64, value: Value },
    Threw { call: u64, message: String, cause: Value },
    Log { text: String },
    Died { reason: String, message: String },
}

/// What the process's owner shares with the thread that reads it.
struct Link {
    id: String,
    max_run_seconds: u64,
    /// Nothing once it has been told to end.
    input: Mutex<Option<Sender<Value>>>,
    /// Nothing once it has ended.
    calls: Mutex<Option<HashMap<u64, Sender<Said>>>>,
    end: OnceLock<Error>,
}

pub struct Process {
    pub digest: String,
    link: Arc<Link>,
    /// With what tells that its output has closed.
    program: Mutex<Option<(Program, Receiver<()>)>>,
    next_call: AtomicU64,
}

/// A call that is under way. Once this is dropped, its commands are refused.
pub struct Call<'a> {
    pub heard: Receiver<Said>,
    number: u64,
    link: &'a Link,
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        self.link.calls.lock().as_mut().map(|calls| calls.remove(&self.number));
    }
}

/// A longer line comes in pieces.
fn lines(source: impl Read) -> impl Iterator<Item = String> {
    let mut source = BufReader::new(source);
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let length = source.by_ref().take(limit::REQUEST_BYTES as u64).read_until(b'\n', &mut bytes).ok()?;
        (length > 0).then(|| String::from_utf8_lossy(&bytes).trim_end().into())
    })
}

impl Link {
    fn send(&self, message: Value) {
        self.input.lock().as_ref().map(|input| input.send(message));
    }

    fn out_of_time(&self) -> Error {
        let message =
            format!("{} may run for {} s, and was killed with all that it started", self.id, self.max_run_seconds);
        Error::new(Code::PolicyDenied, message, "If the extension is yours, raise max_run_seconds.")
            .with_reason(Reason::RunLimit)
    }

    fn out_of_memory(&self) -> Error {
        self.failure(Reason::MemoryLimit, "used up the heap that its memory_mb allows")
    }

    fn failure(&self, reason: Reason, what: &str) -> Error {
        Error::new(Code::RunFailed, format!("{} {what}", self.id), "Tell the extension's maker.").with_reason(reason)
    }

    fn hear(&self, said: Said) {
        let call = match &said {
            Said::Log { text } => return log(&self.id, text),
            Said::Died { reason, message } => {
                return drop(self.end.set(match reason.as_str() {
                    "time" => self.out_of_time(),
                    "memory" => self.out_of_memory(),
                    _ => self.failure(Reason::ExtensionError, &format!("failed: {}", quote(&cut(message, 500)))),
                }));
            }
            Said::Command { call, .. } | Said::Returned { call, .. } | Said::Threw { call, .. } => *call,
        };
        // Its end is noted here, so that no command slips in behind it.
        let is_last = !matches!(said, Said::Command { .. });
        let listener = self
            .calls
            .lock()
            .as_mut()
            .and_then(|calls| if is_last { calls.remove(&call) } else { calls.get(&call).cloned() });
        match (listener, said) {
            (Some(listener), said) => drop(listener.send(said)),
            (None, Said::Command { id, name, .. }) => {
                let ended =
                    Error::new(Code::PolicyDenied, "that run has ended", "Await each command before the tool returns.");
                self.send(json!({ "reply": id, "envelope": Envelope::<()>::new(&name, Err(ended.with_reason(Reason::NoRun))) }));
            }
            _ => {}
        }
    }

    /// What the code starts can write to the same pipe, so only a line that begins with `mark` is a message.
    fn read(&self, output: impl Read, mark: &str, errors_closed: Receiver<()>) {
        for text in lines(output) {
            match text.strip_prefix(mark).map(serde_json::from_str) {
                Some(Ok(said)) => self.hear(said),
                Some(Err(_)) => {
                    self.end.get_or_init(|| {
                        self.failure(Reason::InvalidOutput, "sent over 8 MB, or what is not plain JSON")
                    });
                    self.input.lock().take();
                }
                None => log(&self.id, &text),
            }
        }
        let _ = errors_closed.recv_timeout(TO_TIDY);
        self.calls.lock().take();
    }

    /// A heap that fills very fast can end the whole process, whose only word on that is a line on stderr.
    fn read_errors(&self, errors: impl Read) {
        for text in lines(errors) {
            if text.starts_with("FATAL ERROR") && text.ends_with("heap out of memory") {
                self.end.get_or_init(|| self.out_of_memory());
            }
            log(&self.id, &text);
        }
    }
}

impl Process {
    pub fn start(client: &Client, extension: &Extension) -> Result<Self> {
        let (id, max_run_seconds) = (extension.about.id.clone(), extension.about.grants.max_run_seconds);
        let failed = |cause: &dyn std::fmt::Display| {
            Error::new(
                Code::Config,
                line(&format!("cannot start {id}: {cause}")),
                "Check the cache directory and Node.js.",
            )
        };
        let runtime = extension.runtime.as_ref().ok_or_else(|| failed(&"it has no code"))?;
        let (node, entry) = (node::find(runtime)?, node::checked_folder(client, extension)?.join(&runtime.entry));
        let home = jawb_os::code_folder(&id).ok_or_else(|| failed(&"this user has no cache directory"))?;
        jawb_os::make_private_dir(&home).map_err(|error| failed(&error))?;
        let mut command = Command::new(node);
        command.args(["--input-type=module", "--eval", SUPERVISOR]).current_dir(home);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut program = Program::spawn(command).map_err(|error| failed(&error))?;
        let child = program.child();
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(failed(&"it has no pipes"));
        };
        let ((input, queued), (open, closed), mark) = (channel::<Value>(), channel(), random_hex(16));
        let calls = Some(HashMap::new()).into();
        let link =
            Arc::new(Link { id: id.clone(), max_run_seconds, input: Some(input).into(), calls, end: OnceLock::new() });
        let commands: Vec<_> = access::commands_of(access::Sender::Run).collect();
        link.send(json!({ "mark": mark, "worker": WORKER, "commands": commands, "entry": entry, "memoryMb": runtime.memory_mb, "seconds": max_run_seconds }));
        let (reader, error_reader) = (link.clone(), link.clone());
        let (errors_open, errors_closed) = channel();
        std::thread::spawn(move || {
            queued.iter().try_for_each(|message| stdin.write_all(format!("{message}\n").as_bytes()))
        });
        std::thread::spawn(move || {
            error_reader.read_errors(stderr);
            drop(errors_open);
        });
        std::thread::spawn(move || {
            reader.read(stdout, &mark, errors_closed);
            drop(open);
        });
        Ok(Self {
            digest: extension.digest.clone(),
            link,
            program: Some((program, closed)).into(),
            next_call: 0.into(),
        })
    }

    pub fn send(&self, message: Value) {
        self.link.send(message);
    }

    /// Begins the call that `message` describes.
    pub fn call(&self, mut message: Value) -> Call<'_> {
        let (number, (listener, heard)) = (self.next_call.fetch_add(1, Ordering::SeqCst), channel());
        self.link.calls.lock().as_mut().map(|calls| calls.insert(number, listener));
        message["call"] = number.into();
        self.send(message);
        Call { heard, number, link: &self.link }
    }

    /// How many are under way.
    pub fn calls(&self) -> usize {
        self.link.calls.lock().as_ref().map_or(0, HashMap::len)
    }

    pub fn is_alive(&self) -> bool {
        self.link.end.get().is_none() && self.link.calls.lock().is_some()
    }

    pub fn out_of_time(&self) -> Error {
        self.link.out_of_time()
    }

    pub fn cause_of_end(&self) -> Error {
        self.link.end.get_or_init(|| self.link.failure(Reason::ExtensionError, "has ended without an answer")).clone()
    }

    /// Kills it with all that it started. The calls under way fail with `cause`.
    pub fn end(&self, cause: Error) {
        self.link.end.get_or_init(|| cause);
        self.link.input.lock().take();
        self.program.lock().take().map(|(_program, closed)| closed.recv_timeout(TO_TIDY));
        self.link.calls.lock().take();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end(self.cause_of_end());
    }
}
