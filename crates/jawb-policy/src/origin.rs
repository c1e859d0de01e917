//! The origins that a secret or an extension is bound to.

use std::fmt::{self, Display};

use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result};
use url::{Host, Url};

/// One origin; or with `*.` its subdomains, and with `:*` all its ports.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OriginPattern {
    origin: Url,
    subdomains: bool,
    any_port: bool,
}

impl OriginPattern {
    /// Without a scheme it is HTTPS, but HTTP on loopback.
    pub fn parse(written: &str) -> Result<Self> {
        let unfit = |cause: &str| {
            let hint = "Give one such as https://example.com, https://*.example.com or http://localhost:*.";
            Error::new(Code::Usage, format!("{} is no origin: {cause}", excerpt(written)), hint)
        };
        let text = written.trim().to_lowercase();
        let (scheme, rest) = text.split_once("://").map_or((None, &*text), |(scheme, rest)| (Some(scheme), rest));
        let rest = rest.trim_end_matches("/*").trim_end_matches('/');
        let (subdomains, any_port) = (rest.starts_with("*."), rest.ends_with(":*"));
        let bare = rest.strip_prefix("*.").unwrap_or(rest);
        let bare = bare.strip_suffix(":*").unwrap_or(bare);
        if bare.contains(['/', '\\', '?', '#', '@']) {
            return Err(unfit("it has a path or a user"));
        }
        let url = |scheme| Url::parse(&format!("{scheme}://{bare}")).ok().filter(|_| !bare.contains('*'));
        let is_loopback = url("http").is_some_and(|url| match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            _ => url.domain().and_then(|name| name.rsplit('.').next()) == Some("localhost"),
        });
        let scheme = scheme.unwrap_or(if is_loopback { "http" } else { "https" });
        let origin =
            url(scheme).filter(|_| matches!(scheme, "http" | "https")).ok_or_else(|| unfit("it is no web address"))?;
        if subdomains && !origin.domain().is_some_and(|name| is_loopback || psl::domain_str(name).is_some()) {
            return Err(unfit("it would cover the sites of many owners"));
        }
        Ok(Self { origin, subdomains, any_port })
    }

    /// Whether it covers `origin`, as a browser writes that.
    pub fn matches(&self, origin: &str) -> bool {
        let own = &self.origin;
        Url::parse(origin).is_ok_and(|url| {
            let host_fits = match url.domain().zip(own.domain()).filter(|_| self.subdomains) {
                Some((name, parent)) => name.strip_suffix(parent).is_some_and(|start| start.ends_with('.')),
                None => url.host() == own.host(),
            };
            host_fits && url.scheme() == own.scheme() && (self.any_port || url.port() == own.port())
        })
    }
}

/// Whether any of `patterns` covers the origin of `url`.
pub fn covers(patterns: &[String], url: &str) -> bool {
    let origin = Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    patterns.iter().flat_map(|own| OriginPattern::parse(own)).any(|pattern| pattern.matches(&origin))
}

impl Display for OriginPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let port = if self.any_port { Some(":*".into()) } else { self.origin.port().map(|port| format!(":{port}")) };
        let (star, host) = (if self.subdomains { "*." } else { "" }, self.origin.host_str().unwrap_or_default());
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
        forms.iter().for_each(|(given, form)| assert_eq!(OriginPattern::parse(given).unwrap().to_string(), *form));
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
