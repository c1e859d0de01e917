//! Keeps each name's addresses for a while, so that the check of a request and the dial for it see the same ones.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use jawb_policy::address::{Zone, zone};

const PINNED_FOR: Duration = Duration::from_secs(60);
const MOST_NAMES: usize = 20_000;

struct Pin {
    addresses: Vec<IpAddr>,
    used: Instant,
    /// A name that has changed sides keeps both: its pages stay public, and it stays out of public pages' reach.
    was_public: bool,
    was_local: bool,
}

#[derive(Default)]
pub struct Pins(HashMap<String, Pin>);

impl Pins {
    /// The addresses of `name`, if they are pinned. Using them pins them anew.
    pub fn get(&mut self, name: &str) -> Option<Vec<IpAddr>> {
        let pin = self.0.get_mut(name).filter(|pin| pin.used.elapsed() < PINNED_FOR)?;
        pin.used = if pin.addresses.is_empty() { pin.used } else { Instant::now() };
        Some(pin.addresses.clone())
    }

    /// Pins `addresses`, unless others were pinned while they were looked up, and returns those that are.
    pub fn pin(&mut self, name: &str, addresses: Vec<IpAddr>) -> Vec<IpAddr> {
        if let Some(earlier) = self.get(name).filter(|earlier| !earlier.is_empty()) {
            return earlier;
        }
        if self.0.len() >= MOST_NAMES {
            self.0.retain(|_, pin| pin.was_local || pin.used.elapsed() < PINNED_FOR);
        }
        let (was_public, was_local) = self.0.get(name).map_or((false, false), |pin| (pin.was_public, pin.was_local));
        let is = |public| addresses.iter().any(|ip| (zone(*ip) == Zone::Public) == public);
        let pin = Pin {
            was_public: was_public || is(true),
            was_local: was_local || is(false),
            addresses: addresses.clone(),
            used: Instant::now(),
        };
        self.0.insert(name.into(), pin);
        addresses
    }

    /// Whether a page from `name` may be a public one. Of an unknown name, it may.
    pub fn may_be_public(&self, name: &str) -> bool {
        self.0.get(name).is_none_or(|pin| pin.was_public || !pin.was_local)
    }

    pub fn may_be_local(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|pin| pin.was_local)
    }
}
