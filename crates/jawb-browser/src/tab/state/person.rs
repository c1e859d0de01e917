//! What a tab keeps while a person watches it or uses it.

use jawb_protocol::commands::{Modifier, Prompt};
use tokio::time::Instant;

use crate::tab::Node;

/// Where the answer to a prompt goes.
#[derive(Clone)]
pub enum Asker {
    /// A dialog in this DevTools session. The page stands still until it is answered.
    Dialog(String),
    /// The request with this id.
    Request(String),
    /// A file input, by its frame and by Chromium's id.
    Chooser(String, i64),
    Field(Node),
}

/// What is held down.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Pointer {
    #[default]
    Nothing,
    Button {
        count: u8,
        modifiers: Vec<Modifier>,
    },
    Finger,
}

/// One picture of Chromium's screencast.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub data: String,
    pub size: [f64; 2],
    /// How many of the picture's pixels make one of the page's.
    pub scale: f64,
}

#[derive(Default)]
pub struct Person {
    /// Counts pictures and prompts.
    version: u64,
    /// The latest picture, and the version that it came with.
    picture: Option<(u64, Picture)>,
    /// When a picture was last asked for, as long as the screencast runs.
    watched: Option<Instant>,
    prompt: Option<(Prompt, Asker)>,
    prompt_version: u64,
    pointer: Pointer,
}

impl Person {
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Notes that somebody watches, and returns whether the screencast has to be started.
    pub fn watch(&mut self) -> bool {
        self.watched.replace(Instant::now()).is_none()
    }

    /// Returns whether the screencast has to be stopped, because nobody has watched since `since`.
    pub fn stop_unless_watched(&mut self, since: Instant) -> bool {
        let is_unwatched = self.watched.take_if(|watched| *watched < since).is_some();
        if is_unwatched {
            self.picture = None;
        }
        is_unwatched
    }

    /// A picture that equals the latest is no change.
    pub fn set_picture(&mut self, picture: Picture) {
        if self.picture() == Some(&picture) {
            return;
        }
        self.version += 1;
        self.picture = Some((self.version, picture));
    }

    pub fn picture(&self) -> Option<&Picture> {
        self.picture_after(0)
    }

    pub fn picture_after(&self, version: u64) -> Option<&Picture> {
        self.picture.as_ref().filter(|(came, _)| *came > version).map(|(_, picture)| picture)
    }

    pub fn prompt(&self) -> Option<&Prompt> {
        self.prompt.as_ref().map(|(prompt, _)| prompt)
    }

    pub fn prompt_version(&self) -> u64 {
        self.prompt_version
    }

    /// Opens a prompt and returns true, unless the page or a request waits for the answer to another.
    pub fn ask(&mut self, prompt: Prompt, asker: Asker) -> bool {
        if matches!(self.prompt, Some((_, Asker::Dialog(_) | Asker::Request(_)))) {
            return false;
        }
        self.version += 1;
        self.prompt_version = self.version;
        self.prompt = Some((prompt, asker));
        true
    }

    pub fn take_prompt(&mut self) -> Option<(Prompt, Asker)> {
        let prompt = self.prompt.take()?;
        self.version += 1;
        Some(prompt)
    }

    pub fn has_dialog(&self) -> bool {
        matches!(self.prompt, Some((_, Asker::Dialog(_))))
    }

    pub fn pointer(&self) -> &Pointer {
        &self.pointer
    }

    /// Returns what was held down before.
    pub fn set_pointer(&mut self, pointer: Pointer) -> Pointer {
        std::mem::replace(&mut self.pointer, pointer)
    }
}
