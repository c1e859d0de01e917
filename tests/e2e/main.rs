//! End-to-end tests. They drive the real binaries and a real Chromium against servers on loopback.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod acting;
mod api;
mod batch;
mod checkouts;
mod cli;
mod config;
mod docs;
mod durability;
mod egress;
mod exchange;
mod fail_closed;
mod fields;
mod files;
mod gate;
mod harmless;
mod holds;
mod huge;
mod keys;
mod lifecycle;
mod mcp;
mod mcp_clients;
mod mcp_wire;
mod observing;
mod page_tools;
mod polkit;
mod profiles;
mod reading;
mod secrets;
mod seeing;
mod support;
mod surface;
mod tabs;
mod visibility;
mod widgets;
