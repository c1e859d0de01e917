//! What the daemon keeps: the data directory and the trace.

mod data_dir;
mod trace;

pub use data_dir::{DataDir, Lock, Tokens};
pub use trace::TraceLog;
