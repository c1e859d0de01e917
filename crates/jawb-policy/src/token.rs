//! Confirm tokens. A token confirms one exact request, works once, and expires after a minute.

use std::collections::HashMap;

use jawb_protocol::ConfirmToken;

const LIFE_MS: u64 = 60_000;

/// The tokens that have been given out and not yet used.
#[derive(Default)]
pub struct ConfirmTokens {
    issued: HashMap<ConfirmToken, IssuedToken>,
}

struct IssuedToken {
    request_digest: String,
    expires_ms: u64,
}

impl ConfirmTokens {
    /// Lets `token` confirm the request with this digest.
    pub fn issue(&mut self, token: ConfirmToken, digest: String, now_ms: u64) {
        self.issued.retain(|_, issued| now_ms < issued.expires_ms);
        self.issued.insert(token, IssuedToken { request_digest: digest, expires_ms: now_ms + LIFE_MS });
    }

    /// Whether `token` confirms the request with this digest. If so, the token is used up.
    pub fn redeem(&mut self, token: &ConfirmToken, digest: &str, now_ms: u64) -> bool {
        let is_valid =
            self.issued.get(token).is_some_and(|issued| issued.request_digest == digest && now_ms < issued.expires_ms);
        if is_valid {
            self.issued.remove(token);
        }
        is_valid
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
