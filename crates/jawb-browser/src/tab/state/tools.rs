//! The tools that a tab's frames offer through WebMCP.

use jawb_protocol::text::line;
use serde::Deserialize;
use serde_json::Value;

const MOST_TOOLS: usize = 200;

/// A tool as Chromium describes it.
#[derive(Default, Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PageTool {
    pub tool_id: Option<String>,
    pub name: String,
    pub description: String,
    pub input_schema: Option<Value>,
    pub annotations: Value,
    pub frame_id: String,
    /// The form that declares the tool, if a form does.
    pub backend_node_id: Option<i64>,
}

impl PageTool {
    /// The name as one clean line, for messages.
    pub fn display_name(&self) -> String {
        line(&self.name)
    }
}

#[derive(Default)]
pub struct PageTools {
    offered: Vec<PageTool>,
    /// The parameters of the latest `WebMCP.toolResponded` event.
    last_response: Value,
}

impl PageTools {
    pub fn iter(&self) -> impl Iterator<Item = &PageTool> {
        self.offered.iter()
    }

    /// Adds `tools`. Each replaces any tool of the same name in the same frame.
    pub fn add(&mut self, tools: Vec<PageTool>) {
        self.remove(&tools);
        self.offered.extend(tools);
        self.offered.truncate(MOST_TOOLS);
    }

    pub fn remove(&mut self, tools: &[PageTool]) {
        self.offered.retain(|old| !tools.iter().any(|tool| tool.name == old.name && tool.frame_id == old.frame_id));
    }

    pub fn forget_frame(&mut self, frame: &str) {
        self.offered.retain(|tool| tool.frame_id != frame);
    }

    pub fn clear(&mut self) {
        self.offered.clear();
    }

    pub fn responded(&mut self, response: Value) {
        self.last_response = response;
    }

    pub fn last_response(&self) -> &Value {
        &self.last_response
    }
}
