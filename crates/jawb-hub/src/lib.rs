//! Both ends of a hub. `client` fetches indexes and packages for the daemon, which alone verifies them. `check` and
//! `build` are for whoever runs one, and need no daemon.

mod axe;
mod build;
mod check;
mod client;
mod fetch;
mod flags;
mod git;
mod hub_form;
mod listing;
mod npm;
mod owner;
mod report;

pub use self::axe::provide_axe;
pub use self::build::{Built, build, write_new};
pub use self::check::{Hub, check};
pub use self::client::{from_source, is_source, outdated, refresh, to_install};
pub use self::owner::Services;
pub use self::report::Report;
