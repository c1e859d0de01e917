//! Runs an extension's tool. Each step is an ordinary command under the run's id, and the daemon bounds it.

mod api;
mod call;
mod code;
mod component;
mod folder;
mod html;
mod hub_output;
mod junit;
mod markdown;
mod perform;
mod pictures;
mod popups;
mod relay;
mod replay;
mod report;
mod screens;
mod session;
mod source;
mod uat;
mod uploads;
mod verdict;
mod workflow;

use std::fmt::{self, Display};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use jawb_sdk::Client;
use jawb_sdk::protocol::commands::RunEnd;
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Error, Options, Reason, RunId};
use serde::Serialize;
use serde_json::Value;

pub use self::api::is_api_tool;
pub use self::call::{call, or_page_tool};
pub use self::code::Processes;
pub use self::replay::scenario_of;
pub use self::source::{read_contents, read_package};

const COMMAND: &str = "tool-call";
/// How far a run has come.
pub enum Progress<'a> {
    /// A step is about to be taken: the `done`th from 0, of `total`.
    Step { done: usize, total: usize, what: &'a str },
    /// A criterion or a page has its verdict.
    Judged(&'a str),
}

/// Whoever runs a tool.
pub trait Host {
    fn progress(&self, progress: Progress);

    /// The options with which to repeat a workflow's step, if a person can be asked about `error` and agrees.
    fn confirm(&self, _error: &Error) -> Option<Options> {
        None
    }

    /// Those that outlast a call. Without any, code has a process for the one call.
    fn processes(&self) -> Option<&Processes> {
        None
    }
}

/// Ends a run from another thread.
#[derive(Default)]
pub struct Canceler {
    canceled: AtomicBool,
    run: OnceLock<RunId>,
}

impl Canceler {
    /// Closes the run's tabs, which also ends the step that it is in.
    pub fn cancel(&self, client: &Client) {
        self.canceled.store(true, Ordering::SeqCst);
        let end = |run: &RunId| RunEnd { run: run.clone(), canceled: true, keep_held: false, output: None };
        self.run.get().inspect(|run| drop(client.clone().attached().run(&end(run))));
    }

    /// Fails if the run has been canceled.
    fn check(&self) -> Result<(), Error> {
        if !self.is_canceled() {
            return Ok(());
        }
        Err(Error::new(Code::RunFailed, "the run was canceled", "Call the tool again.").with_reason(Reason::Canceled))
    }

    fn is_canceled(&self) -> bool {
        self.canceled.load(Ordering::SeqCst)
    }
}

/// What a tool gave.
#[derive(Serialize)]
pub struct Ran {
    /// Its full name.
    pub tool: String,
    /// An API tool has none.
    pub run_id: Option<RunId>,
    pub output: Value,
    #[serde(skip)]
    text: String,
}

impl Display for Ran {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A tool's output, its text form, and the error that goes with them.
struct Ending(Value, String, Option<Error>);

fn bad_input(message: impl Display, hint: &str) -> Error {
    Error::new(Code::Config, line(&message.to_string()), hint).with_reason(Reason::BadInput)
}
