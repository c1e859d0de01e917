//! A code extension's tool. It runs in Node.js, and each command that it asks for is sent from here, under its run.

mod hooks;
mod node;
mod process;

use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use jawb_sdk::protocol::text::{cut, line, map_strings, strip};
use jawb_sdk::protocol::{Code, Error, Reason, Result};
use serde_json::{Value, json};

pub use self::hooks::Processes;
use self::process::{Process, Said};
use crate::Ending;
use crate::folder::Folder;
use crate::relay::{relay, returned};
use crate::session::Session;

/// The process keeps its own time. It is killed from here this much later, in case it cannot.
const GRACE: Duration = Duration::from_secs(2);
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// The error of a tool that threw. One of jawb's own that it passes on keeps its code.
fn thrown(message: &str, cause: Value) -> Error {
    let mut cause = cause;
    map_strings(&mut cause, &mut |text| cut(&line(text), 1000));
    serde_json::from_value(cause).unwrap_or_else(|_| {
        let message = format!("the extension failed: {}", jawb_sdk::protocol::text::quote(&cut(message, 500)));
        Error::new(Code::RunFailed, message, "Check the input, or tell the extension's maker.")
            .with_reason(Reason::ExtensionError)
    })
}

pub fn run(session: &mut Session) -> Result<Ending> {
    let (run, grants) = (session.run, &session.run.extension.about.grants);
    let place = |granted| {
        let folder = Folder::new(session, granted)?;
        Ok(json!(session.client.local_file(folder.path.as_ref())?))
    };
    let folders = grants.folders().map(place).collect::<Result<Vec<_>>>()?;
    let process = match session.host.processes() {
        Some(processes) => processes.get(session.client, &run.extension)?,
        None => Arc::new(Process::start(session.client, &run.extension)?),
    };
    let name = run.tool.name.rsplit('.').next();
    let call = process.call(json!({ "tool": name, "input": run.input, "id": run.id, "folders": folders }));
    let deadline = Instant::now() + Duration::from_secs(grants.max_run_seconds) + GRACE;
    loop {
        if Instant::now() > deadline {
            process.end(process.out_of_time());
        }
        // Another call's work is not ended with this one, which can send nothing more.
        if let Some(canceled) = session.check_going().err().filter(|_| process.calls() == 1) {
            process.end(canceled);
        }
        match call.heard.recv_timeout(LOOK_EVERY) {
            Ok(Said::Command { id, name, fields, .. }) => {
                process.send(json!({ "reply": id, "envelope": relay(session, &name, fields) }))
            }
            Ok(Said::Returned { mut value, .. }) => {
                map_strings(&mut value, &mut |text| strip(text).0);
                return Ok(returned(value));
            }
            Ok(Said::Threw { message, cause, .. }) => return Err(thrown(&message, cause)),
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(process.cause_of_end()),
        }
    }
}
