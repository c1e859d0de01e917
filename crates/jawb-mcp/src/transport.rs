//! One message a line. Unlike rmcp's own transport, it answers what it cannot read, takes batches, and lets running
//! calls finish when stdin closes.

use std::collections::HashSet;
use std::io::{BufRead, Read, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jawb_sdk::protocol::limit;
use parking_lot::{Condvar, Mutex};
use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::transcript::Transcript;

const TO_FINISH: Duration = Duration::from_secs(10);
const TO_CANCEL: Duration = Duration::from_millis(500);
const WITH_BATCHES: &str = "2025-03-26";
const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

pub struct Stdio {
    incoming: mpsc::Receiver<ClientJsonRpcMessage>,
    wire: Arc<Wire>,
}

struct Wire {
    state: Mutex<State>,
    answered: Condvar,
    transcript: Option<Transcript>,
    /// To a thread of its own, so that a host that has stopped reading holds nothing else up.
    outgoing: std::sync::mpsc::Sender<Outgoing>,
}

enum Outgoing {
    Line(Vec<u8>),
    /// Dropped once all before it is written.
    Mark(tokio::sync::oneshot::Sender<()>),
}

#[derive(Default)]
struct State {
    /// The ids of the requests that have no answer yet.
    running: HashSet<Value>,
    /// The id of an `initialize` among them.
    initializing: Option<Value>,
    /// The ids of the server's own requests that the host has not answered yet.
    asked: HashSet<Value>,
    batches: Vec<Batch>,
    takes_batches: bool,
}

#[derive(Default)]
struct Batch {
    waiting: HashSet<Value>,
    answers: Vec<Value>,
}

impl Stdio {
    pub fn start(transcript: Option<Transcript>) -> Self {
        let (outgoing, lines) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            lines.iter().try_for_each(|next| match next {
                Outgoing::Line(line) => std::io::stdout().write_all(&line),
                Outgoing::Mark(mark) => {
                    drop(mark);
                    Ok(())
                }
            })
        });
        let wire = Arc::new(Wire { state: Mutex::default(), answered: Condvar::new(), transcript, outgoing });
        let (sender, incoming) = mpsc::channel(64);
        let reader = wire.clone();
        std::thread::spawn(move || reader.read(&|message| drop(sender.blocking_send(message))));
        Self { incoming, wire }
    }

    /// Resolves once all that has been sent by then is written, or a host that does not read has had its time.
    pub fn drained(&self) -> impl Future<Output = ()> + use<> {
        let outgoing = self.wire.outgoing.clone();
        async move {
            let (mark, written) = tokio::sync::oneshot::channel();
            let _ = outgoing.send(Outgoing::Mark(mark));
            let _ = tokio::time::timeout(TO_FINISH, written).await;
        }
    }
}

impl rmcp::transport::Transport<RoleServer> for Stdio {
    type Error = serde_json::Error;

    fn send(&mut self, item: ServerJsonRpcMessage) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        std::future::ready(serde_json::to_value(item).map(|message| self.wire.send(message)))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.incoming.recv().await
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}

fn refusal(id: &Value, code: i32, message: &str) -> Value {
    let id = Some(id).filter(|id| id.is_string() || id.is_number());
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}

impl Wire {
    fn read(&self, deliver: &impl Fn(ClientJsonRpcMessage)) {
        let mut stdin = std::io::stdin().lock();
        loop {
            let mut line = Vec::new();
            match (&mut stdin).take(limit::REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line) {
                Ok(0) | Err(_) => break,
                Ok(length) if length > limit::REQUEST_BYTES => {
                    self.send(refusal(&Value::Null, INVALID_REQUEST, "a message is 8 MB at most; send a shorter line"));
                    let _ = (!line.ends_with(b"\n")).then(|| stdin.skip_until(b'\n'));
                }
                Ok(_) => self.take_line(&line).into_iter().for_each(deliver),
            }
        }
        self.wait_while(TO_FINISH, |state| !state.running.is_empty());
        let late = self.state.lock().running.clone();
        let cancel =
            |id| json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } });
        late.iter().filter_map(|id| serde_json::from_value(cancel(id)).ok()).for_each(deliver);
        // A cancelled call gets no answer, so nothing tells when the daemon has been told.
        self.wait_while(TO_CANCEL, |_| !late.is_empty());
    }

    fn wait_while(&self, patience: Duration, condition: impl Fn(&State) -> bool) {
        self.answered.wait_while_until(&mut self.state.lock(), |state| condition(state), Instant::now() + patience);
    }

    /// The messages of a line that the server is to see. The others are answered here.
    fn take_line(&self, line: &[u8]) -> Vec<ClientJsonRpcMessage> {
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii();
        let refuse = |code, message: &str| {
            self.send(refusal(&Value::Null, code, message));
            Vec::new()
        };
        let value = match serde_json::from_slice::<Value>(line) {
            Ok(value) => value,
            Err(_) if line.is_empty() => return Vec::new(),
            Err(error) => {
                return refuse(PARSE_ERROR, &format!("that line is not JSON: {error}; send one message a line"));
            }
        };
        self.transcript.iter().for_each(|transcript| transcript.note("in", &value));
        let Value::Array(items) = value else {
            return self.admit(&value).unwrap_or_else(|refused| (self.write(&refused), None).1).into_iter().collect();
        };
        // A client need not wait for the answer that settles the revision.
        self.wait_while(TO_FINISH, |state| state.initializing.is_some());
        if items.is_empty() || items.len() > limit::STEPS || !self.state.lock().takes_batches {
            return refuse(INVALID_REQUEST, "only revision 2025-03-26 has batches, of 1 to 1,000 messages");
        }
        let (mut batch, mut messages) = (Batch::default(), Vec::new());
        for item in &items {
            match self.admit(item) {
                Ok(message) => {
                    batch
                        .waiting
                        .extend(matches!(message, Some(ClientJsonRpcMessage::Request(_))).then(|| item["id"].clone()));
                    messages.extend(message);
                }
                Err(refused) => batch.answers.push(refused),
            }
        }
        let mut state = self.state.lock();
        batch.waiting.retain(|id| state.running.contains(id));
        state.batches.push(batch);
        self.finish_batches(&mut state);
        messages
    }

    /// Notes one message, or gives the error to answer it with.
    fn admit(&self, value: &Value) -> Result<Option<ClientJsonRpcMessage>, Value> {
        let (id, mut state) = (&value["id"], self.state.lock());
        match ClientJsonRpcMessage::deserialize(value) {
            Ok(ClientJsonRpcMessage::Request(_)) if state.running.contains(id) => {
                Err(refusal(id, INVALID_REQUEST, "a request with this id is still running; give each its own"))
            }
            Ok(message @ ClientJsonRpcMessage::Request(_)) => {
                match value["method"].as_str() {
                    // It ends only with the session.
                    Some("subscriptions/listen") => return Ok(Some(message)),
                    Some("initialize") => state.initializing = Some(id.clone()),
                    _ => {}
                }
                state.running.insert(id.clone());
                Ok(Some(message))
            }
            Ok(message @ ClientJsonRpcMessage::Notification(_)) if value.get("id").is_none() => {
                if value["method"] == "notifications/cancelled" {
                    self.settle(&mut state, &value["params"]["requestId"], None);
                }
                Ok(Some(message))
            }
            // An answer to nothing would end a session that has not been initialized.
            Ok(message @ (ClientJsonRpcMessage::Response(_) | ClientJsonRpcMessage::Error(_))) => {
                Ok(state.asked.remove(id).then_some(message))
            }
            _ => Err(refusal(
                id,
                INVALID_REQUEST,
                r#"a request needs "jsonrpc": "2.0", an id, a method, and an object as params"#,
            )),
        }
    }

    fn send(&self, message: Value) {
        // The server numbers its own requests, so such an id says nothing of the host's.
        if message.get("method").is_some() {
            self.state.lock().asked.extend(message.get("id").cloned());
            return self.write(&message);
        }
        let (mut state, id) = (self.state.lock(), message["id"].clone());
        if state.initializing.as_ref() == Some(&id) {
            state.takes_batches = message["result"]["protocolVersion"] == WITH_BATCHES;
        }
        self.settle(&mut state, &id, Some(message));
    }

    /// Ends a request. One that was cancelled has no answer.
    fn settle(&self, state: &mut State, id: &Value, answer: Option<Value>) {
        match state.batches.iter_mut().find(|batch| batch.waiting.contains(id)) {
            Some(batch) => {
                batch.waiting.remove(id);
                batch.answers.extend(answer);
            }
            None => answer.iter().for_each(|answer| self.write(answer)),
        }
        self.finish_batches(state);
        state.running.remove(id);
        state.initializing.take_if(|own| own == id);
        self.answered.notify_all();
    }

    fn finish_batches(&self, state: &mut State) {
        let finished = state.batches.extract_if(.., |batch| batch.waiting.is_empty());
        finished.filter(|batch| !batch.answers.is_empty()).for_each(|batch| self.write(&batch.answers.into()));
    }

    fn write(&self, message: &Value) {
        if let Some(transcript) = &self.transcript {
            let messages = message.as_array().map_or(std::slice::from_ref(message), Vec::as_slice);
            messages.iter().for_each(|message| transcript.note("out", message));
        }
        let mut line = serde_json::to_vec(message).unwrap_or_default();
        line.push(b'\n');
        let _ = self.outgoing.send(Outgoing::Line(line));
    }
}
