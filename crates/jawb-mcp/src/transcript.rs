//! `JAWB_MCP_TRANSCRIPT`: a line of JSON for each message, without the bytes of pictures.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Error, Result};
use serde_json::{Value, json};

pub struct Transcript(File);

impl Transcript {
    pub fn open(path: &Path) -> Result<Self> {
        jawb_os::open_log(path).map(Self).map_err(|error| {
            let message = line(&format!("cannot write the transcript {}: {error}", path.display()));
            Error::new(Code::Config, message, "Set JAWB_MCP_TRANSCRIPT to a file in a folder that you can write to.")
        })
    }

    pub fn note(&self, direction: &str, message: &Value) {
        let mut message = message.clone();
        let blocks = message.pointer_mut("/result/content").and_then(Value::as_array_mut).into_iter().flatten();
        blocks.filter(|block| block["type"] == "image").for_each(|image| image["data"] = "".into());
        let time_ms = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis());
        let entry = json!({ "time_ms": time_ms, "direction": direction, "message": message });
        if let Err(error) = (&self.0).write_all(format!("{entry}\n").as_bytes()) {
            eprintln!("jawb mcp: cannot write the transcript: {error}");
        }
    }
}
