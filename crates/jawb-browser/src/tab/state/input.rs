//! What Chromium has reported about the input that an act is sending.

use std::sync::Weak;

use serde_json::Value;
use tokio::time::Instant;

#[derive(Default)]
pub struct Input {
    /// The frame of the latest act's target, or empty if that act had no target.
    frame: String,
    /// When the latest act began.
    began: Option<Instant>,
    /// Whether the act that is under way uses a modifier key.
    is_modified: bool,
    /// Whether the latest act is an upload, which answers a file chooser.
    uploads: bool,
    /// This is alive while a `download` wants the file that its click brings.
    expected_download: Weak<()>,
    /// The modifier keys that are down, as the bits of an input event.
    modifiers: u8,
    /// Chromium's id of the file input whose chooser the page last opened.
    file_chooser: Option<i64>,
    /// The data that the page has begun to drag.
    drag_data: Option<Value>,
}

impl Input {
    pub fn begin_act(&mut self, frame: Option<String>, uploads: bool) {
        self.frame = frame.unwrap_or_default();
        self.began = Some(Instant::now());
        self.uploads = uploads;
    }

    pub fn is_modified(&self) -> bool {
        self.is_modified
    }

    pub fn set_modified(&mut self, is_modified: bool) {
        self.is_modified = is_modified;
    }

    /// The tab with the highest rank is the likeliest to have opened a new page. A tab without any act has no rank.
    pub fn rank_as_opener(&self) -> Option<(bool, Instant)> {
        Some((self.is_modified, self.began?))
    }

    pub fn is_uploading(&self) -> bool {
        self.uploads
    }

    pub fn expected_download(&self) -> Weak<()> {
        self.expected_download.clone()
    }

    pub fn expect_download(&mut self, mark: Weak<()>) {
        self.expected_download = mark;
    }

    pub fn modifiers(&self) -> u8 {
        self.modifiers
    }

    pub fn set_modifiers(&mut self, bits: u8) {
        self.modifiers = bits;
    }

    pub fn is_acting_in(&self, frame: &str) -> bool {
        self.frame == frame
    }

    pub fn file_chooser(&self) -> Option<i64> {
        self.file_chooser
    }

    pub fn set_file_chooser(&mut self, input: Option<i64>) {
        self.file_chooser = input;
    }

    pub fn drag_data(&self) -> Option<Value> {
        self.drag_data.clone()
    }

    pub fn set_drag_data(&mut self, data: Option<Value>) {
        self.drag_data = data;
    }
}
