//! The typed Rust client of jawb. It starts the daemon when none is running.
//!
//! ```no_run
//! use jawb_sdk::protocol::Target;
//!
//! # fn main() -> jawb_sdk::protocol::Result<()> {
//! let tab = jawb_sdk::Client::from_env()?.open("localhost:3000")?;
//! print!("{}", tab.opened.page.observation);
//! let clicked = tab.click(Target::text("Sign in")).result()?;
//! print!("{}", clicked.diff);
//! # Ok(())
//! # }
//! ```
//! A [`Tab`] gives a [`Reply`], which has the warnings, and a [`Hold`] if a person must approve the command.
//! `examples/order.rs` gets through a held order.
//!
//! The commands are the types in [`protocol::commands`]. Without a tab object, [`Client::run`] gives a command's result,
//! and [`Client::call`] its whole envelope. `examples/search.rs` works that way.

#![warn(missing_docs)]

#[cfg(feature = "approve")]
mod approve;
mod client;
mod connection;
pub mod files;
#[cfg(feature = "latest")]
pub mod folder;
pub mod local_page;
mod start;
mod tab;

pub use client::Client;
pub use jawb_protocol as protocol;
pub use tab::{Hold, Reply, Tab};
