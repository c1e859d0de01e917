//! End-to-end tests. They drive the real binaries and a real Chromium against servers on loopback.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod acting;
mod api;
mod cli;
mod egress;
mod fields;
mod holds;
mod lifecycle;
mod observing;
mod reading;
mod support;
mod tabs;
