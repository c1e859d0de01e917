//! Limits how many calls each target receives in any period of one minute.

use std::collections::{HashMap, VecDeque};

const MINUTE_MS: u64 = 60_000;

#[derive(Default)]
pub struct Rates {
    /// The times of each target's recent calls, oldest first.
    call_times_ms: HashMap<String, VecDeque<u64>>,
}

impl Rates {
    /// The milliseconds to wait before `target` may be called again, or `None` if no wait is needed.
    pub fn wait_ms(&mut self, target: &str, per_minute: u32, now_ms: u64) -> Option<u64> {
        self.call_times_ms.retain(|_, times| {
            times.retain(|time| time + MINUTE_MS > now_ms);
            !times.is_empty()
        });
        let times = self.call_times_ms.get(target).filter(|times| times.len() >= per_minute as usize)?;
        times.front().map(|oldest| oldest + MINUTE_MS - now_ms)
    }

    pub fn count(&mut self, target: &str, now_ms: u64) {
        self.call_times_ms.entry(target.into()).or_default().push_back(now_ms);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), ..Config::default() })]

        #[test]
        fn no_minute_has_more_and_the_wait_is_enough(gaps in prop::collection::vec(0..20_000u64, 1..100), most in 1..6u32) {
            let (mut rates, mut now, mut passed) = (Rates::default(), 0, Vec::new());
            for gap in gaps {
                now += gap;
                now += rates.wait_ms("a", most, now).unwrap_or(0);
                prop_assert_eq!((rates.wait_ms("a", most, now), rates.wait_ms("b", most, now)), (None, None));
                rates.count("a", now);
                passed.push(now);
            }
            prop_assert!(passed.windows(most as usize + 1).all(|run| run[most as usize] - run[0] >= MINUTE_MS));
        }
    }
}
