//! What Chromium has reported about the input that an act is sending.

use serde_json::Value;

#[derive(Default)]
pub struct Input {
    /// The frame of the latest act's target, or empty if that act had no target.
    frame: String,
    /// Chromium's id of the file input whose chooser the page last opened.
    file_chooser: Option<i64>,
    /// The data that the page has begun to drag.
    drag_data: Option<Value>,
}

impl Input {
    pub fn begin_act(&mut self, frame: Option<String>) {
        self.frame = frame.unwrap_or_default();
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
