//! Holds: what waits for a person, from the question to its end.

mod change;
mod ending;
mod lifecycle;
mod notification;
mod purchase_record;

pub use self::change::{await_own_hold, hold_change, raise_change};
pub use self::ending::ending_of;
pub use self::lifecycle::{HeldAction, hold, purchase_denied};
