//! `jawb mcp`, spoken to in raw lines.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use super::Jawb;

pub struct Mcp {
    pub child: Child,
    lines: Receiver<Value>,
    last_id: u64,
    /// What came while something else was waited for.
    pub others: Vec<Value>,
}

impl Mcp {
    /// A server whose working directory is the folder outside the data directory.
    pub fn start(jawb: &Jawb, flags: &str) -> Self {
        let mut command = jawb.command(&format!("mcp {flags}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            stdout.lines().try_for_each(|line| sender.send(serde_json::from_str(&line.unwrap()).unwrap()))
        });
        Self { child, lines, last_id: 0, others: Vec::new() }
    }

    pub fn ready(jawb: &Jawb, flags: &str) -> Self {
        let mut mcp = Self::start(jawb, flags);
        mcp.initialize("2025-11-25");
        mcp
    }

    pub fn initialize(&mut self, revision: &str) -> Value {
        self.initialize_as("test", revision, json!({}))
    }

    pub fn initialize_as(&mut self, host: &str, revision: &str, capabilities: Value) -> Value {
        let info = json!({ "name": host, "version": "1" });
        let hello = json!({ "protocolVersion": revision, "capabilities": capabilities, "clientInfo": info });
        let answer = self.request("initialize", hello);
        self.write(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }).to_string());
        answer
    }

    pub fn write(&mut self, line: impl AsRef<[u8]>) {
        self.child.stdin.as_ref().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The first message that `wanted` picks.
    #[track_caller]
    pub fn message(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        while !self.others.iter().any(&wanted) {
            self.others.push(self.lines.recv_timeout(Duration::from_secs(90)).unwrap());
        }
        self.others.remove(self.others.iter().position(wanted).unwrap())
    }

    /// Sends a request, and returns its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.write(json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }).to_string());
        self.last_id
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        self.message(|message| message["id"] == id)
    }

    /// Begins a call whose progress token is its tool's name.
    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.send("tools/call", json!({ "name": tool, "arguments": arguments, "_meta": { "progressToken": tool } }))
    }

    pub fn cancel(&mut self, id: u64) {
        self.write(
            json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } }).to_string(),
        );
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let mut answer = self.request("tools/call", json!({ "name": tool, "arguments": arguments }));
        assert!(answer["result"].is_object(), "{answer}");
        answer["result"].take()
    }

    /// The text of a call that succeeds.
    #[track_caller]
    pub fn text(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        result["content"][0]["text"].as_str().unwrap().into()
    }

    /// The error of a call that fails with `code`.
    #[track_caller]
    pub fn fails(&mut self, tool: &str, arguments: Value, code: &str) -> Value {
        let mut result = self.call(tool, arguments);
        assert_eq!(
            (&result["isError"], &result["structuredContent"]["error"]["code"]),
            (&true.into(), &code.into()),
            "{result}"
        );
        result["structuredContent"]["error"].take()
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.request("tools/list", json!({}))["result"]["tools"].as_array().unwrap().clone()
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        let _ = self.child.kill();
        self.child.wait().unwrap();
    }
}
