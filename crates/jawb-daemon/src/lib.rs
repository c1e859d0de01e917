//! jawb's daemon.
//!
//! The modules form layers. None imports from a later layer, and no two files import each other.
//!
//! 1. `clock`, `failure`, `names` and `pdf` know nothing of the rest.
//! 2. `state` has the parts of the daemon's state. Each owns its data and its lock, and `daemon` puts them together.
//! 3. `call` is one command on its way: its deadline, its turn in its tab and its step in the trace.
//! 4. `approval`, `hold` and `weakening` take an action that waits for a person to its end.
//! 5. `confirm`, `rules` and `authorize` decide whether a command may run at all.
//! 6. `gate` decides on each act before its input is sent, and on each request before it leaves.
//! 7. `commands` implements `handler` for each command, and `pipeline` runs one.
//! 8. `http` and `guard` are the ways in from clients and from Chromium, and `serve` starts it all.

mod approval;
mod authorize;
mod call;
mod clock;
mod commands;
mod confirm;
mod daemon;
mod failure;
mod gate;
mod guard;
mod handler;
mod hold;
mod http;
mod names;
mod pdf;
mod pipeline;
mod rules;
mod serve;
mod state;
mod weakening;

pub use serve::serve;

/// The parts of the state that `tests/state.rs` tests by themselves.
#[doc(hidden)]
pub mod for_tests {
    pub use crate::state::cancels::Cancels;
    pub use crate::state::gate::GateState;
    pub use crate::state::owner::Owner;
}
