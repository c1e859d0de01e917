//! Remembers ("pins") the addresses of each host name, so that a request is dialled at the addresses that were checked.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use jawb_policy::address::{Zone, zone};

const PINNED_FOR: Duration = Duration::from_secs(60);
const MAX_NAMES: usize = 20_000;
/// The number of different hashes in `Pins::forgotten`, which bounds the size of that set.
const NAME_HASHES: u64 = 1 << 20;

struct Pin {
    addresses: Vec<IpAddr>,
    last_used: Instant,
    /// Whether the name has ever had a public address. If so, its pages always count as public.
    was_public: bool,
    /// Whether the name has ever had a local address. If so, public pages can never reach it.
    was_local: bool,
}

#[derive(Default)]
pub struct Pins {
    names: HashMap<String, Pin>,
    /// Hashes of the public names that were evicted from `names`. If two names share a hash, both count as public,
    /// which is the safe mistake.
    forgotten: HashSet<u64>,
}

impl Pins {
    /// The addresses of `name`, if they are pinned. Each use extends the pin, unless the name has no addresses.
    pub fn get(&mut self, name: &str) -> Option<Vec<IpAddr>> {
        let pin = self.names.get_mut(name).filter(|pin| pin.last_used.elapsed() < PINNED_FOR)?;
        if !pin.addresses.is_empty() {
            pin.last_used = Instant::now();
        }
        Some(pin.addresses.clone())
    }

    /// Pins `addresses` and returns them. If a concurrent lookup has already pinned others, returns those instead.
    pub fn pin(&mut self, name: &str, addresses: Vec<IpAddr>) -> Vec<IpAddr> {
        if let Some(earlier) = self.get(name).filter(|earlier| !earlier.is_empty()) {
            return earlier;
        }
        if self.names.len() >= MAX_NAMES {
            self.forget_idle(PINNED_FOR);
        }
        let was_forgotten = self.forgotten.contains(&self.name_hash(name));
        let previous = self.names.get(name);
        let was_public = previous.map_or(was_forgotten, |pin| pin.was_public);
        let was_local = previous.is_some_and(|pin| pin.was_local);
        let pin = Pin {
            was_public: was_public || addresses.iter().any(|ip| zone(*ip) == Zone::Public),
            was_local: was_local || addresses.iter().any(|ip| zone(*ip) != Zone::Public),
            addresses: addresses.clone(),
            last_used: Instant::now(),
        };
        self.names.insert(name.into(), pin);
        addresses
    }

    fn name_hash(&self, name: &str) -> u64 {
        self.names.hasher().hash_one(name) % NAME_HASHES
    }

    fn forget_idle(&mut self, idle: Duration) {
        let gone: Vec<_> = self.names.extract_if(|_, pin| !pin.was_local && pin.last_used.elapsed() >= idle).collect();
        for (name, _) in gone.iter().filter(|(_, pin)| pin.was_public) {
            self.forgotten.insert(self.name_hash(name));
        }
    }

    /// Whether a page from `name` may be public. An unknown name counts as public.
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
