//! Payment context: which sites, in which sessions, are in the middle of a checkout.

use std::collections::HashMap;

use url::{Host, Url};

use crate::address::{self, Zone};

const LASTS_MS: u64 = 30 * 60 * 1000;

/// The registrable domain of `url`. On loopback, where every site has one name, it is the host and the port.
pub fn site_of(url: &Url) -> Option<String> {
    let host = address::canonical(url.host_str()?)?;
    let loopback = address::literal(&host).is_some_and(|ips| ips.iter().all(|ip| address::zone(*ip) == Zone::Loopback));
    match &host {
        _ if loopback => Some(format!("{host}:{}", url.port_or_known_default()?)),
        Host::Domain(name) => Some(psl::domain_str(name).unwrap_or(name).into()),
        _ => Some(host.to_string()),
    }
}

/// When each session's site last showed a sign.
#[derive(Default)]
pub struct Contexts(HashMap<(u64, String), u64>);

impl Contexts {
    /// Notes a sign.
    pub fn sign(&mut self, session: u64, site: String, now_ms: u64) {
        self.0.retain(|_, seen_ms| now_ms < *seen_ms + LASTS_MS);
        self.0.insert((session, site), now_ms);
    }

    /// Whether `site` is in payment context. Where the session is not known, any counts.
    pub fn holds(&self, session: Option<u64>, site: &str, now_ms: u64) -> bool {
        let fits = |(own, place): &(u64, String)| place == site && session.is_none_or(|session| session == *own);
        self.0.iter().any(|(key, seen_ms)| fits(key) && now_ms < seen_ms + LASTS_MS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_a_registrable_domain_or_a_loopback_port() {
        let site = |url| site_of(&Url::parse(url).unwrap());
        assert_eq!(site("https://pay.shop.co.uk:8443/a").unwrap(), "shop.co.uk");
        assert_eq!(site("ws://localhost:3000").unwrap(), "localhost:3000");
        assert_eq!(site("about:blank"), None);
    }

    #[test]
    fn a_context_is_one_sessions_and_ends_half_an_hour_after_its_last_sign() {
        let mut contexts = Contexts::default();
        contexts.sign(1, "a".into(), 0);
        contexts.sign(1, "a".into(), 10);
        assert!(contexts.holds(Some(1), "a", LASTS_MS + 9) && contexts.holds(None, "a", 11));
        assert!(
            !contexts.holds(Some(1), "a", LASTS_MS + 10)
                && !contexts.holds(Some(2), "a", 11)
                && !contexts.holds(Some(1), "b", 11)
        );
    }
}
