//! The typed Rust client of jawb. It starts the daemon when none is running.
//!
//! ```no_run
//! use jawb_sdk::protocol::Target;
//! use jawb_sdk::protocol::commands::{Click, Open};
//!
//! # fn main() -> jawb_sdk::protocol::Result<()> {
//! let client = jawb_sdk::Client::from_env()?;
//! let opened = client.run(&Open { url: "localhost:3000".into(), ..Open::default() })?;
//! print!("{}", opened.page.observation);
//! let clicked = client.run(&Click { target: Target::text("Sign in"), ..Click::default() })?;
//! print!("{}", clicked.diff);
//! # Ok(())
//! # }
//! ```
//! [`Client::run`] gives a command's result, and [`Client::call`] its whole envelope, with warnings and options such
//! as the tab. The commands are the types in [`protocol::commands`]. An order fails with `E_CONFIRMATION_REQUIRED`;
//! [`Outcome`](protocol::commands::Outcome) then waits for a person. `examples/search.rs` is a whole program.

#![warn(missing_docs)]

#[cfg(feature = "approve")]
mod approve;
mod client;
mod connection;
pub mod files;
#[cfg(feature = "latest")]
pub mod folder;
mod start;

pub use client::Client;
pub use jawb_protocol as protocol;
