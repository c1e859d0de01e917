//! The processes that outlast a call, one for each extension, and the steps of the trace that their hooks are given.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{Extension, Step};
use jawb_sdk::protocol::{Code, Error, Reason, Result, hint};
use parking_lot::Mutex;
use serde_json::json;

use super::node::checked_folder;
use super::process::Process;
use crate::relay::log;

#[derive(Default)]
pub struct Processes {
    /// By id.
    running: Mutex<HashMap<String, Arc<Process>>>,
    /// The enabled code extensions, each with whether it has failed and is left alone until it changes.
    watched: Mutex<Vec<(Extension, bool)>>,
    is_listening: AtomicBool,
}

impl Processes {
    /// The extension's process, started if need be.
    pub(super) fn get(&self, client: &Client, extension: &Extension) -> Result<Arc<Process>> {
        let mut running = self.running.lock();
        match running.get(&extension.about.id).filter(|own| own.is_alive() && own.digest == extension.digest) {
            Some(process) => checked_folder(client, extension).map(|_| process.clone()),
            None => {
                let process = Arc::new(Process::start(client, extension)?);
                running.insert(extension.about.id.clone(), process.clone());
                Ok(process)
            }
        }
    }

    /// Ends the processes that are not of `installed` as it is now, and has the trace reach the hooks of those that are.
    pub fn follow(self: &Arc<Self>, client: &Client, installed: &[Extension]) -> Result<()> {
        let code: Vec<_> = installed.iter().filter(|own| own.enabled && own.runtime.is_some()).collect();
        {
            let mut watched = self.watched.lock();
            let has_failed = |own: &Extension| watched.iter().any(|(old, has_failed)| *has_failed && old == own);
            *watched = code.iter().map(|own| ((*own).clone(), has_failed(own))).collect();
        }
        let gone: Vec<_> =
            self.running.lock().extract_if(|_, process| code.iter().all(|own| own.digest != process.digest)).collect();
        for (id, process) in gone {
            let message = format!("{id} was changed, disabled or removed");
            process.end(
                Error::new(Code::PolicyDenied, message, hint![run("extension list"), "."]).with_reason(Reason::NoRun),
            );
        }
        if code.is_empty() || self.is_listening.swap(true, Ordering::SeqCst) {
            return Ok(());
        }
        let (own, client) = (self.clone(), client.clone().attached());
        let steps = client.events().inspect_err(|_| self.is_listening.store(false, Ordering::SeqCst))?;
        std::thread::spawn(move || {
            steps.for_each(|step| own.tell(&client, &step));
            own.is_listening.store(false, Ordering::SeqCst);
        });
        Ok(())
    }

    fn tell(&self, client: &Client, step: &Step) {
        let Some(url) = &step.url else { return };
        let mut watched = self.watched.lock();
        let concerned = watched
            .iter_mut()
            .filter(|(own, has_failed)| !has_failed && jawb_policy::origin::covers(&own.about.grants.origins, url));
        for (extension, has_failed) in concerned {
            let running = self.running.lock().get(&extension.about.id).cloned();
            if let Some(ended) = running.as_ref().filter(|own| !own.is_alive()) {
                log(&extension.about.id, &format!("starting again: {}", ended.cause_of_end().message));
            }
            match running.filter(|own| own.is_alive()).map_or_else(|| self.get(client, extension), Ok) {
                // What was typed is for replaying, and no extension's business.
                Ok(process) => process.send(json!({ "event": Step { replay: Vec::new(), ..step.clone() } })),
                Err(error) => {
                    log(&extension.about.id, &format!("its hooks do not run: {}. {}", error.message, error.hint));
                    *has_failed = true;
                }
            }
        }
    }
}
