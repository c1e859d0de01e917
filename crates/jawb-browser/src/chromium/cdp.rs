//! The DevTools protocol over Chromium's pipe.
//!
//! A call is written as soon as it is made, so several calls can be in flight at once. Events are handled on the
//! reading thread. Each event has therefore taken effect before any later reply is seen, and no event can be lost.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, PipeWriter, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use parking_lot::Mutex;
use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::json::repair;

/// The DevTools session of the browser itself.
pub const BROWSER: &str = "";

/// Why a call has no result.
#[derive(Debug)]
pub enum Failure {
    /// Chromium answered with this error, or with something that cannot be read.
    Refused(String),
    /// The session or the browser ended first.
    Gone,
}

/// A message from Chromium that is not the reply to a call.
pub struct Event<'a> {
    pub session: &'a str,
    pub method: &'a str,
    params: &'a RawValue,
}

impl<'a> Event<'a> {
    /// Parses the event's parameters. `T` needs to name only the fields that the caller reads.
    pub fn params<T: Deserialize<'a>>(&self) -> Option<T> {
        let params = serde_json::from_str(self.params.get()).ok();
        if params.is_none() {
            tracing::warn!("{} cannot be read", self.method);
        }
        params
    }
}

type Reply = Result<Box<RawValue>, Failure>;

/// A call that has not been answered.
struct Waiter {
    session: String,
    reply: oneshot::Sender<Reply>,
}

struct Calls {
    last_id: u64,
    /// The calls that await a reply, by id. This is `None` once the pipe is no longer being read.
    waiting: Option<HashMap<u64, Waiter>>,
    outgoing: mpsc::Sender<Vec<u8>>,
}

/// jawb's end of the DevTools pipe.
#[derive(Clone)]
pub struct Cdp(Arc<Mutex<Calls>>);

impl Cdp {
    /// Starts writing to `pipe`.
    pub fn new(mut pipe: PipeWriter) -> Self {
        let (outgoing, messages) = mpsc::channel::<Vec<u8>>();
        std::thread::spawn(move || messages.iter().try_for_each(|message| pipe.write_all(&message)));
        Self(Arc::new(Mutex::new(Calls { last_id: 0, waiting: Some(HashMap::new()), outgoing })))
    }

    /// Reads `pipe` until it closes or `handle` panics, then fails every call that is still waiting.
    ///
    /// After a panic the state that `handle` keeps may be half updated, so no further message is read.
    pub fn listen(&self, pipe: impl Read, handle: impl FnMut(&Event)) {
        if catch_unwind(AssertUnwindSafe(|| self.read_messages(pipe, handle))).is_err() {
            tracing::error!("an event handler panicked, so the connection to Chromium is closed");
        }
        self.0.lock().waiting = None;
    }

    fn read_messages(&self, pipe: impl Read, mut handle: impl FnMut(&Event)) {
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
                    self.answer(id, result.map(RawValue::to_owned).ok_or_else(refusal));
                }
                Ok(Message { method: Some(method), session, params: Some(params), .. }) => {
                    handle(&Event { session, method, params });
                }
                Ok(_) => {}
                Err(_) => {
                    // The parser's error is not logged: it could quote the page, and the log is not encrypted.
                    tracing::warn!("Chromium sent a message that cannot be read");
                    if let Some(id) = id_of_unreadable(&text) {
                        self.answer(id, Err(Failure::Refused("Chromium's reply cannot be read".into())));
                    }
                }
            }
        }
    }

    fn answer(&self, id: u64, reply: Reply) {
        let waiter = self.0.lock().waiting.as_mut().and_then(|waiting| waiting.remove(&id));
        if let Some(waiter) = waiter {
            let _ = waiter.reply.send(reply);
        }
    }

    /// Sends a call now, and returns its reply to wait for.
    pub fn call<T: DeserializeOwned>(
        &self,
        session: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<T, Failure>> + use<T> {
        let (sender, reply) = oneshot::channel();
        self.write(session, method, params, Some(Waiter { session: session.to_owned(), reply: sender }));
        async move {
            let result = reply.await.map_err(|_| Failure::Gone)??;
            serde_json::from_str(result.get()).map_err(|error| Failure::Refused(error.to_string()))
        }
    }

    /// Like [`Self::call`], but ignores the content of the reply.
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
        if let Some(waiting) = &mut self.0.lock().waiting {
            waiting.retain(|_, waiter| waiter.session != session);
        }
    }

    /// Whether Chromium's messages are still being read.
    pub fn is_open(&self) -> bool {
        self.0.lock().waiting.is_some()
    }

    fn write(&self, session: &str, method: &str, params: Value, waiter: Option<Waiter>) {
        let mut calls = self.0.lock();
        calls.last_id += 1;
        let id = calls.last_id;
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

/// The top-level `id` of a message that cannot be parsed whole. Chromium writes the id first, before any fault.
fn id_of_unreadable(message: &str) -> Option<u64> {
    struct IdFinder<'a>(&'a mut Option<u64>);

    impl<'de> Visitor<'de> for IdFinder<'_> {
        type Value = ();

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<Map: MapAccess<'de>>(self, mut map: Map) -> Result<(), Map::Error> {
            while let Some(key) = map.next_key::<String>()? {
                if key == "id" {
                    *self.0 = map.next_value()?;
                    break;
                }
                map.next_value::<IgnoredAny>()?;
            }
            Ok(())
        }
    }

    let mut id = None;
    // The parser is expected to fail. Only what the visitor found before the failure matters.
    let _ = serde_json::Deserializer::from_str(message).deserialize_map(IdFinder(&mut id));
    id
}
