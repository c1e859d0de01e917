//! What `jawb-wasm` and its parent say to each other. These types are internal, and no part of the API.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::commands::Component;

/// The parent's first line.
#[derive(Serialize, Deserialize)]
pub struct Task {
    /// The component's file.
    pub source: PathBuf,
    /// The file that keeps its machine code.
    pub compiled: PathBuf,
    /// Its quotas.
    pub limits: Component,
    /// What to do with it.
    pub work: Work,
}

/// What to do with a component.
#[derive(Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the arguments in extension.wit")]
pub enum Work {
    /// Only compile it.
    Compile,
    /// Run a tool.
    Tool { name: String, input: String },
    /// Run a reader.
    Read { name: String, page: String },
}

/// A line from the host.
#[derive(Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are the arguments in extension.wit")]
pub enum Message {
    /// The guest sends a page command. The reply is its envelope.
    Command { name: String, fields: String },
    /// The guest writes a file, whose bytes are in base64. The reply is its path.
    File { name: String, data: String },
    /// The guest logs something. There is no reply.
    Log { text: String },
    /// The task has ended with this JSON.
    Returned { json: String },
    /// The task has failed.
    Failed { fault: Fault, message: String },
}

/// The parent's answer to a message, or why it refuses.
pub type Reply = Result<String, String>;

/// How a task has failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    /// The file is no component, or it does not fit its world.
    Unfit,
    /// The guest returned an error.
    Threw,
    /// The guest crashed, or called something that it was not given.
    Trapped,
    /// It used up its memory.
    Memory,
    /// It used up its processor time.
    ProcessorTime,
    /// It used up its output.
    Output,
}
