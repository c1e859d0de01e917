//! A tool call on its way. One that would outlast the host's timeout is set aside, and the same call takes it up again.

use std::collections::VecDeque;
use std::sync::Arc;

use jawb_runner::{Canceler, Processes};
use jawb_sdk::Client;
use jawb_sdk::protocol::commands::Cancel;
use jawb_sdk::protocol::{Code, Envelope, Error, Options, Reason, random_hex};
use parking_lot::Mutex;
use serde_json::{Map, Value};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use crate::call::{Call, Misfit, Outcome};
use crate::extensions::Watch;
use crate::reply::Reply;
use crate::tools::Tool;

/// Beyond this many calls that nobody has come back for, the oldest is forgotten.
const MOST_SET_ASIDE: usize = 32;

pub struct Running {
    pub outcome: JoinHandle<Outcome>,
    /// Each step of an extension's run: its number, the number of steps, and what it is.
    pub steps: mpsc::UnboundedReceiver<(usize, usize, String)>,
    client: Client,
    name: String,
    canceler: Arc<Canceler>,
}

impl Running {
    pub fn start(
        client: &Client,
        options: &Options,
        processes: Arc<Processes>,
        tool: &Tool,
        arguments: Map<String, Value>,
    ) -> Result<Self, Misfit> {
        let (sender, steps) = mpsc::unbounded_channel();
        let name = random_hex(8);
        let canceler = Arc::<Canceler>::default();
        let watch = Watch { steps: sender, canceler: canceler.clone(), processes };
        let call = Call::new(client.clone().cancellable(&name), options, watch, arguments)?;
        let run = tool.run;
        let outcome = tokio::task::spawn_blocking(move || run(call));
        Ok(Self { outcome, steps, client: client.clone(), name, canceler })
    }

    /// Ends the call, unless a page has been given its input.
    pub async fn cancel(self) {
        let cancel = move || {
            self.canceler.cancel(&self.client);
            self.client.run(&Cancel { call: self.name })
        };
        // Without a daemon there is no call left to end.
        let _ = tokio::task::spawn_blocking(cancel).await;
    }
}

/// The calls that have been set aside, each with its tool's name and its arguments.
#[derive(Default)]
pub struct SetAside(Mutex<VecDeque<(Value, Running)>>);

impl SetAside {
    pub fn take(&self, request: &Value) -> Option<Running> {
        let mut calls = self.0.lock();
        let index = calls.iter().position(|(earlier, _)| earlier == request)?;
        calls.remove(index).map(|(_, running)| running)
    }

    /// Forgets the calls that have ended. Once the model has gone on, the same call is a new one and must run again.
    pub fn forget_finished(&self) {
        self.0.lock().retain(|(_, running)| !running.outcome.is_finished());
    }

    /// Keeps `running`, and gives the reply that tells the model how to go on.
    pub fn keep(&self, tool: &str, request: Value, running: Running) -> Reply {
        let mut calls = self.0.lock();
        if calls.len() == MOST_SET_ASIDE {
            calls.pop_front();
        }
        calls.push_back((request, running));
        let hint = format!(
            "Call {tool} again with the same arguments, before any other act. That goes on waiting, and starts nothing anew."
        );
        let error = Error::new(Code::Timeout, format!("{tool} is still running"), hint).with_reason(Reason::Pending);
        Reply::of(&Envelope::<String>::new(tool, Err(error)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn running(outcome: JoinHandle<Outcome>) -> Running {
        let (steps, client) = (mpsc::unbounded_channel().1, Client::new("unused"));
        Running { outcome, steps, client, name: String::new(), canceler: Arc::default() }
    }

    #[tokio::test]
    async fn only_a_call_that_still_runs_outlasts_the_models_next_act() {
        let ended = tokio::spawn(async { Err(Misfit(String::new())) });
        while !ended.is_finished() {
            tokio::task::yield_now().await;
        }
        let set_aside = SetAside::default();
        set_aside.keep("jawb_click", "ended".into(), running(ended));
        set_aside.keep("jawb_click", "running".into(), running(tokio::spawn(std::future::pending())));
        set_aside.forget_finished();
        assert!(set_aside.take(&"ended".into()).is_none());
        assert!(set_aside.take(&"running".into()).is_some());
    }
}
