//! jawb's decisions, as pure functions. Nothing here does I/O, and time is an argument.

pub mod address;
pub mod always;
pub mod amount;
pub mod classify;
pub mod credentials;
pub mod download;
pub mod field;
pub mod floor;
pub mod grant;
pub mod hold;
pub mod mask;
pub mod origin;
pub mod pack;
pub mod purchase;
pub mod rate;
pub mod settings;
pub mod token;

mod label;
mod price;
pub mod priced_rows;
mod words;

/// Every property test runs the same cases each time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..Config::default() }
}
