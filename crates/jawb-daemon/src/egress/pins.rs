//! Keeps each name's addresses for a while, so that the check of a request and the dial for it see the same ones.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use jawb_policy::address::{Zone, zone};

const PINNED_FOR: Duration = Duration::from_secs(60);
const MOST_NAMES: usize = 20_000;
const MARKS: u64 = 1 << 20;

struct Pin {
    addresses: Vec<IpAddr>,
    used: Instant,
    /// A name that has changed sides keeps both: its pages stay public, and it stays out of public pages' reach.
    was_public: bool,
    was_local: bool,
}

#[derive(Default)]
pub struct Pins {
    names: HashMap<String, Pin>,
    /// Marks of the public names that made room for others. Two names may share one, which only counts both as public.
    forgotten: HashSet<u64>,
}

impl Pins {
    /// The addresses of `name`, if they are pinned. Using them pins them anew.
    pub fn get(&mut self, name: &str) -> Option<Vec<IpAddr>> {
        let pin = self.names.get_mut(name).filter(|pin| pin.used.elapsed() < PINNED_FOR)?;
        pin.used = if pin.addresses.is_empty() { pin.used } else { Instant::now() };
        Some(pin.addresses.clone())
    }

    /// Pins `addresses`, unless others were pinned while they were looked up, and returns those that are.
    pub fn pin(&mut self, name: &str, addresses: Vec<IpAddr>) -> Vec<IpAddr> {
        if let Some(earlier) = self.get(name).filter(|earlier| !earlier.is_empty()) {
            return earlier;
        }
        if self.names.len() >= MOST_NAMES {
            self.forget_idle(PINNED_FOR);
        }
        let was_forgotten = self.forgotten.contains(&self.mark(name));
        let (was_public, was_local) =
            self.names.get(name).map_or((was_forgotten, false), |pin| (pin.was_public, pin.was_local));
        let is = |public| addresses.iter().any(|ip| (zone(*ip) == Zone::Public) == public);
        let pin = Pin {
            was_public: was_public || is(true),
            was_local: was_local || is(false),
            addresses: addresses.clone(),
            used: Instant::now(),
        };
        self.names.insert(name.into(), pin);
        addresses
    }

    fn mark(&self, name: &str) -> u64 {
        self.names.hasher().hash_one(name) % MARKS
    }

    fn forget_idle(&mut self, idle: Duration) {
        let gone: Vec<_> = self.names.extract_if(|_, pin| !pin.was_local && pin.used.elapsed() >= idle).collect();
        for (name, _) in gone.iter().filter(|(_, pin)| pin.was_public) {
            self.forgotten.insert(self.mark(name));
        }
    }

    /// Whether a page from `name` may be a public one. Of an unknown name, it may.
    pub fn may_be_public(&self, name: &str) -> bool {
        self.names.get(name).is_none_or(|pin| pin.was_public || !pin.was_local)
    }

    pub fn may_be_local(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|pin| pin.was_local)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_name_that_is_forgotten_and_turns_local_keeps_its_pages_public() {
        let mut pins = Pins::default();
        pins.pin("rebound.example", vec![[93, 184, 216, 34].into()]);
        pins.forget_idle(Duration::ZERO);
        pins.pin("rebound.example", vec![[127, 0, 0, 1].into()]);
        assert!(pins.may_be_local("rebound.example") && pins.may_be_public("rebound.example"));
    }
}
