//! Tells which of a page's requests may spend money.

pub mod context;
pub mod effect;
pub mod page;

mod calls;
pub(crate) mod card;
mod content;
pub(crate) mod path;
