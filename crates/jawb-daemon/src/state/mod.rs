//! The parts of the daemon's state. Each keeps its fields private, and has the methods that change them.
//!
//! A part does not hold its lock while it calls another part, with these exceptions, always from left to right:
//!
//! ```text
//! trust → extensions → config → egress
//!         extensions → keys
//!         gate → holds (one hold's state)
//!         purchases → vault → masks, trace
//! ```

pub mod caller;
pub mod cancels;
pub mod config;
pub mod confirms;
pub mod desk;
pub mod extensions;
pub mod fleet;
pub mod gate;
pub mod holds;
pub mod keys;
pub mod masks;
pub mod owner;
pub mod purchases;
pub mod recordings;
pub mod runs;
pub mod shutdown;
pub mod spare_tabs;
pub mod tickets;
pub mod trace;
pub mod trust;
pub mod typing;
pub mod vault;
