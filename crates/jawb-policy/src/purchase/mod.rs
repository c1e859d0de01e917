//! Decides which of a page's requests may spend money.
//!
//! [`gate`] is the state machine that the daemon drives. For each request it gathers three facts: the [`page`]'s stage,
//! the request's cause, and what is known of the [`request`]. [`judge`] turns those into a verdict.

pub mod checkouts;
pub mod gate;
pub mod judge;
pub mod page;
pub mod path;
pub mod request;

pub(crate) mod allowance;
mod calls;
pub(crate) mod card;
pub(crate) mod content;
mod graphql;
mod pattern;
mod tab;

#[cfg(test)]
mod testing;
