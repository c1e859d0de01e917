//! Confirm tokens. Each works once, for a minute, for one exact request.

use std::collections::HashMap;

use jawb_protocol::ConfirmToken;

const LIFE_MS: u64 = 60_000;

/// The tokens that have been given out and not yet used.
#[derive(Default)]
pub struct ConfirmTokens(HashMap<ConfirmToken, (String, u64)>);

impl ConfirmTokens {
    /// Lets `token` confirm the request with this digest.
    pub fn issue(&mut self, token: ConfirmToken, digest: String, now_ms: u64) {
        self.0.retain(|_, (_, expires_ms)| now_ms < *expires_ms);
        self.0.insert(token, (digest, now_ms + LIFE_MS));
    }

    /// Whether `token` confirms the request with this digest. If so, it is spent.
    pub fn redeem(&mut self, token: &ConfirmToken, digest: &str, now_ms: u64) -> bool {
        let fits = self.0.get(token).is_some_and(|(issued, expires_ms)| issued == digest && now_ms < *expires_ms);
        fits && self.0.remove(token).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_works_once_for_its_own_request_within_a_minute() {
        let (mut tokens, token) = (ConfirmTokens::default(), ConfirmToken::random());
        tokens.issue(token.clone(), "a".into(), 0);
        assert!(!tokens.redeem(&ConfirmToken::random(), "a", 1));
        assert!(!tokens.redeem(&token, "b", 1));
        assert!(!tokens.redeem(&token, "a", LIFE_MS));
        assert!(tokens.redeem(&token, "a", LIFE_MS - 1));
        assert!(!tokens.redeem(&token, "a", LIFE_MS - 1));
    }
}
