//! Remembers which sites, in which sessions, have lately shown a checkout.

use std::collections::HashMap;

const REMEMBERED_MS: u64 = 30 * 60 * 1000;

/// The latest checkout page of each session's site.
#[derive(Default)]
pub struct Checkouts(HashMap<(u64, String), Checkout>);

struct Checkout {
    page: String,
    seen_ms: u64,
    is_ordered: bool,
}

impl Checkouts {
    /// Notes that `page` is a checkout by its own signs.
    pub fn begin(&mut self, session: u64, site: String, page: String, now_ms: u64) {
        self.0.retain(|_, checkout| now_ms < checkout.seen_ms + REMEMBERED_MS);
        let key = (session, site);
        let is_ordered = self.0.get(&key).is_some_and(|checkout| checkout.is_ordered);
        self.0.insert(key, Checkout { page, seen_ms: now_ms, is_ordered });
    }

    /// Notes that a person has approved an order. The checkout goes on, since another page may still follow.
    pub fn note_order(&mut self, session: u64, site: String) {
        if let Some(checkout) = self.0.get_mut(&(session, site)) {
            checkout.is_ordered = true;
        }
    }

    /// Ends the site's checkout, if an order was approved in it.
    pub fn end_if_ordered(&mut self, session: u64, site: String) {
        let key = (session, site);
        if self.0.get(&key).is_some_and(|checkout| checkout.is_ordered) {
            self.0.remove(&key);
        }
    }

    /// The page that last showed the checkout of `site`. If the session is not known, any session counts.
    pub fn page(&self, session: Option<u64>, site: &str, now_ms: u64) -> Option<&str> {
        self.0.iter().find_map(|((its_session, its_site), checkout)| {
            let matches = its_site == site && session.is_none_or(|session| session == *its_session);
            (matches && now_ms < checkout.seen_ms + REMEMBERED_MS).then_some(checkout.page.as_str())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkout_belongs_to_one_session_and_site_and_is_forgotten_after_half_an_hour() {
        let mut checkouts = Checkouts::default();
        checkouts.begin(1, "a".into(), "/first".into(), 0);
        checkouts.begin(1, "a".into(), "/second".into(), 10);
        assert_eq!(checkouts.page(Some(1), "a", REMEMBERED_MS + 9), Some("/second"));
        assert_eq!(checkouts.page(None, "a", 11), Some("/second"));
        assert_eq!(checkouts.page(Some(1), "a", REMEMBERED_MS + 10), None);
        assert_eq!([checkouts.page(Some(2), "a", 11), checkouts.page(Some(1), "b", 11)], [None, None]);
    }
}
