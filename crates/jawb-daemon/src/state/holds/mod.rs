//! The actions that wait for a person. `crate::hold` takes each through its life; this only keeps them.

mod held;
mod list;
mod subject;

pub use self::held::{Approved, Held, site_of};
pub use self::list::Holds;
pub use self::subject::{Asker, ControlId, HoldResult, NewHold, Subject};
