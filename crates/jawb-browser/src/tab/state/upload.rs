//! Whether the page has sent the files of the latest upload anywhere.

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::commands::File;
use jawb_protocol::facts::Body;

/// A file is recognised by its name, or by this many characters of base64 from its start.
const START_CHARS: usize = 32;
const FILES_WATCHED: usize = 20;
const BYTES_SEARCHED: usize = 16 << 10;

/// Whether a request has carried a file.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FilesSent {
    #[default]
    No,
    /// A request was large enough for a file, which the page may have encoded in its own way.
    Perhaps,
    Yes,
}

#[derive(Default)]
pub struct Upload {
    /// The bytes by which a file is recognised in a request's body.
    marks: Vec<Vec<u8>>,
    /// The size of the smallest file.
    least_bytes: usize,
    sent: FilesSent,
}

impl Upload {
    pub fn watch_for(&mut self, files: &[File]) {
        let mut marks = Vec::new();
        for file in files.iter().take(FILES_WATCHED) {
            let start = file.data.get(..START_CHARS).unwrap_or(&file.data);
            marks.extend([
                file.name.clone().into_bytes(),
                start.into(),
                BASE64_STANDARD.decode(start).unwrap_or_default(),
            ]);
        }
        marks.retain(|mark| !mark.is_empty());
        let least_bytes = files.iter().map(|file| file.data.trim_end_matches('=').len() * 3 / 4).min();
        *self = Self { marks, least_bytes: least_bytes.unwrap_or_default(), sent: FilesSent::No };
    }

    /// Takes in the body of a write that is leaving the browser.
    pub fn note_write(&mut self, body: &Body) {
        if self.marks.is_empty() || self.sent == FilesSent::Yes {
            return;
        }
        let carries = match body {
            Body::None => FilesSent::No,
            // Chromium shows neither a stream nor a file on disk. A lone NUL byte stands for such a body.
            Body::Opaque => FilesSent::Yes,
            Body::Bytes(bytes) if bytes == &[0] || self.has_mark(bytes) => FilesSent::Yes,
            Body::Bytes(bytes) if bytes.len() >= self.least_bytes => FilesSent::Perhaps,
            Body::Bytes(_) => FilesSent::No,
        };
        self.sent = self.sent.max(carries);
    }

    fn has_mark(&self, body: &[u8]) -> bool {
        let start = &body[..body.len().min(BYTES_SEARCHED)];
        self.marks.iter().any(|mark| start.windows(mark.len()).any(|window| window == mark))
    }

    pub fn sent(&self) -> FilesSent {
        self.sent
    }
}
