//! The DevTools protocol over Chromium's pipe.
//!
//! A call is written as soon as it is made, so calls that are made together travel together. Events are handled on
//! the reading thread, so each has taken effect before any later reply is seen, and none can be lost.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, PipeWriter, Read, Write};
use std::sync::{Arc, mpsc};

use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::json::repair;

/// The session of the browser itself.
pub const BROWSER: &str = "";

/// Why a call has no result.
#[derive(Debug)]
pub enum Failure {
    /// Chromium answered with this error, or with something that cannot be read.
    Refused(String),
    /// The session or the browser ended first.
    Gone,
}

/// A message that answers no call.
pub struct Event<'a> {
    pub session: &'a str,
    pub method: &'a str,
    params: &'a RawValue,
}

impl<'a> Event<'a> {
    /// The event's parameters, of which `T` names only those that it needs.
    pub fn params<T: Deserialize<'a>>(&self) -> Option<T> {
        serde_json::from_str(self.params.get()).inspect_err(|_| tracing::warn!("{} cannot be read", self.method)).ok()
    }
}

type Waiter = (String, oneshot::Sender<Result<Box<RawValue>, Failure>>);

struct Calls {
    last: u64,
    /// `None` once the pipe has closed.
    waiting: Option<HashMap<u64, Waiter>>,
    outgoing: mpsc::Sender<Vec<u8>>,
}

/// One end of the pipe.
#[derive(Clone)]
pub struct Cdp(Arc<Mutex<Calls>>);

impl Cdp {
    /// Starts writing to `pipe`.
    pub fn new(mut pipe: PipeWriter) -> Self {
        let (outgoing, messages) = mpsc::channel::<Vec<u8>>();
        std::thread::spawn(move || messages.iter().try_for_each(|message| pipe.write_all(&message)));
        Self(Arc::new(Mutex::new(Calls { last: 0, waiting: Some(HashMap::new()), outgoing })))
    }

    /// Reads `pipe` until it closes, then fails every call that is still waiting.
    pub fn listen(&self, pipe: impl Read, mut handle: impl FnMut(&Event)) {
        #[derive(Deserialize)]
        struct Message<'a> {
            id: Option<u64>,
            #[serde(default, rename = "sessionId")]
            session: &'a str,
            method: Option<&'a str>,
            params: Option<&'a RawValue>,
            result: Option<&'a RawValue>,
            error: Option<&'a RawValue>,
        }
        for bytes in BufReader::with_capacity(1 << 16, pipe).split(0).map_while(Result::ok) {
            let text = repair(String::from_utf8_lossy(&bytes));
            match serde_json::from_str(&text) {
                Ok(Message { id: Some(id), result, error, .. }) => {
                    let refusal = || Failure::Refused(error.map_or("", RawValue::get).to_owned());
                    let waiter = self.0.lock().waiting.as_mut().and_then(|waiting| waiting.remove(&id));
                    if let Some((_, waiter)) = waiter {
                        let _ = waiter.send(result.map(RawValue::to_owned).ok_or_else(refusal));
                    }
                }
                Ok(Message { method: Some(method), session, params: Some(params), .. }) => {
                    handle(&Event { session, method, params });
                }
                Ok(_) => {}
                // The cause would quote the page, and the log is not encrypted.
                Err(_) => tracing::warn!("Chromium sent a message that cannot be read"),
            }
        }
        self.0.lock().waiting = None;
    }

    /// Sends a call now, and returns its reply to wait for.
    pub fn call<T: DeserializeOwned>(
        &self,
        session: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<T, Failure>> + use<T> {
        let (sender, reply) = oneshot::channel();
        self.write(session, method, params, Some((session.to_owned(), sender)));
        async move {
            let result = reply.await.map_err(|_| Failure::Gone)??;
            serde_json::from_str(result.get()).map_err(|error| Failure::Refused(error.to_string()))
        }
    }

    /// Like [`Self::call`], for a reply that says nothing but that it is done.
    pub fn run(&self, session: &str, method: &str, params: Value) -> impl Future<Output = Result<(), Failure>> + use<> {
        let reply = self.call::<IgnoredAny>(session, method, params);
        async move { reply.await.map(drop) }
    }

    /// Sends a call whose reply nobody needs.
    pub fn post(&self, session: &str, method: &str, params: Value) {
        self.write(session, method, params, None);
    }

    /// Fails the calls that wait on a session which will never answer.
    pub fn abandon(&self, session: &str) {
        self.0.lock().waiting.iter_mut().for_each(|waiting| waiting.retain(|_, (own, _)| own != session));
    }

    /// Whether Chromium is still there.
    pub fn is_open(&self) -> bool {
        self.0.lock().waiting.is_some()
    }

    fn write(&self, session: &str, method: &str, params: Value, waiter: Option<Waiter>) {
        let mut calls = self.0.lock();
        calls.last += 1;
        let id = calls.last;
        let mut message = json!({ "id": id, "method": method });
        message["params"] = params;
        if session != BROWSER {
            message["sessionId"] = session.into();
        }
        if let (Some(waiting), Some(waiter)) = (&mut calls.waiting, waiter) {
            waiting.insert(id, waiter);
        }
        let _ = calls.outgoing.send(format!("{message}\0").into_bytes());
    }
}
