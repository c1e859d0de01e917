//! Drives Chromium. This crate reports facts and asks a [`Guard`] for verdicts. It contains no policy.
//!
//! - `chromium`: the process, the DevTools pipe, sessions, interception and the egress proxy.
//! - `tab`: one tab's state, its navigation, and calls into its frames.
//! - `see`: observations, diffs, targets, reading and screenshots.
//! - `act`: input.
//! - `profile`: saving and restoring cookies and storage.

mod act;
mod chromium;
mod guard;
mod job;
mod origin;
mod profile;
mod see;
mod tab;

pub use act::{Act, Action, Destination, ExpectedDownload, Gesture, Prepared, Sent, SiteTool, TypedField, Vet};
pub use chromium::{Browser, Kind, Launch, Paused, Session, Windows, is_local_files_host, read_whole};
pub use guard::{Guard, KeptFile, Lane, Source, Stream};
pub use job::Job;
pub use origin::{origin_of, without_credentials};
pub use profile::Keeper;
pub use see::{Encoder, Readable, page_of};
pub use tab::{Credentials, Go, HeaderValue, Tab, parse_url};

/// A fixed seed, so that every property test runs the same cases each time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
