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
#![warn(missing_docs)]

#[cfg(feature = "approve")]
mod approve;
mod client;
mod connection;
mod start;

pub use client::Client;
pub use jawb_protocol as protocol;
