//! The origins that a secret or an extension is bound to.

use std::fmt::{self, Display};

use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result};
use url::{Host, Url};

/// A pattern for origins. A leading `*.` matches the host's subdomains, and a trailing `:*` matches every port.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OriginPattern {
    origin: Url,
    subdomains: bool,
    any_port: bool,
}

impl OriginPattern {
    /// Parses a pattern. If the scheme is left out, it is HTTP for a loopback host and HTTPS for any other host.
    pub fn parse(written: &str) -> Result<Self> {
        let invalid = |cause: &str| {
            let hint = "Give one such as https://example.com, https://*.example.com or http://localhost:*.";
            Error::new(Code::Usage, format!("{} is no origin: {cause}", excerpt(written)), hint)
        };
        let text = written.trim().to_lowercase();
        let (scheme, rest) = text.split_once("://").map_or((None, &*text), |(scheme, rest)| (Some(scheme), rest));
        let rest = rest.trim_end_matches("/*").trim_end_matches('/');
        let subdomains = rest.starts_with("*.");
        let any_port = rest.ends_with(":*");
        let bare = rest.strip_prefix("*.").unwrap_or(rest);
        let bare = bare.strip_suffix(":*").unwrap_or(bare);
        if bare.contains(['/', '\\', '?', '#', '@']) {
            return Err(invalid("it has a path or a user"));
        }
        let url = |scheme| Url::parse(&format!("{scheme}://{bare}")).ok().filter(|_| !bare.contains('*'));
        let is_loopback = url("http").is_some_and(|url| match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            _ => url.domain().and_then(|name| name.rsplit('.').next()) == Some("localhost"),
        });
        let scheme = scheme.unwrap_or(if is_loopback { "http" } else { "https" });
        let origin = url(scheme)
            .filter(|_| matches!(scheme, "http" | "https"))
            .ok_or_else(|| invalid("it is no web address"))?;
        if subdomains && !origin.domain().is_some_and(|name| is_loopback || psl::domain_str(name).is_some()) {
            return Err(invalid("it would cover the sites of many owners"));
        }
        Ok(Self { origin, subdomains, any_port })
    }

    /// Whether the pattern covers `origin`, which is written as a browser writes an origin.
    pub fn matches(&self, origin: &str) -> bool {
        let Ok(url) = Url::parse(origin) else { return false };
        let host_matches = match (url.domain(), self.origin.domain()) {
            (Some(name), Some(parent)) if self.subdomains => {
                name.strip_suffix(parent).is_some_and(|start| start.ends_with('.'))
            }
            _ => url.host() == self.origin.host(),
        };
        host_matches && url.scheme() == self.origin.scheme() && (self.any_port || url.port() == self.origin.port())
    }
}

/// Whether any of `patterns` covers the origin of `url`.
pub fn covers(patterns: &[String], url: &str) -> bool {
    let origin = Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    patterns.iter().flat_map(|written| OriginPattern::parse(written)).any(|pattern| pattern.matches(&origin))
}

impl Display for OriginPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let port = if self.any_port { Some(":*".into()) } else { self.origin.port().map(|port| format!(":{port}")) };
        let star = if self.subdomains { "*." } else { "" };
        let host = self.origin.host_str().unwrap_or_default();
        write!(f, "{}://{star}{host}{}", self.origin.scheme(), port.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_pattern_is_written_in_one_form_or_refused() {
        let forms = [
            (" Example.COM/ ", "https://example.com"),
            ("https://example.com:443", "https://example.com"),
            ("localhost:3000", "http://localhost:3000"),
            ("http://127.0.0.1:*", "http://127.0.0.1:*"),
            ("*.bücher.de", "https://*.xn--bcher-kva.de"),
        ];
        for (given, form) in forms {
            assert_eq!(OriginPattern::parse(given).unwrap().to_string(), form);
        }
        for given in
            ["", "*", "*.com", "*.github.io", "ex*.com", "file://x", "a.com/login", "a.com@b.com", "*.10.0.0.1"]
        {
            assert!(OriginPattern::parse(given).is_err(), "{given}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_look_alike_matches(name in "[a-w]{3,9}", label in "[a-w]{1,9}", port in 1024u16..) {
            let matches = |pattern: &str, origin: &str| {
                let fill = |text: &str| text.replace('N', &name).replace('L', &label).replace('P', &port.to_string());
                OriginPattern::parse(&OriginPattern::parse(&fill(pattern)).unwrap().to_string()).unwrap().matches(&fill(origin))
            };
            prop_assert!(matches("N.com", "https://N.com") && matches("*.N.com:*", "https://L.N.com:P"));
            for origin in ["http://N.com", "https://N.com:P", "https://L.N.com", "https://LN.com", "https://N.com.L.org", "null"] {
                prop_assert!(!matches("N.com", origin), "{origin}");
            }
            for origin in ["https://N.com", "https://LN.com", "http://L.N.com", "https://L.N.com:P", "https://L.N.com.org"] {
                prop_assert!(!matches("*.N.com", origin), "{origin}");
            }
        }
    }
}
