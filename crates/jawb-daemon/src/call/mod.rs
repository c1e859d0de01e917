//! One command on its way.

mod context;
mod deadline;
mod profile;
mod record;
mod tab_use;

pub use self::context::{Answer, Call};
pub use self::profile::Place;
pub use self::tab_use::Turn;
