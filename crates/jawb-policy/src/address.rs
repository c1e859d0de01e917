//! Which hosts and addresses the browser may reach.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::Host;

/// The clouds' metadata services that lie outside the link-local ranges.
const METADATA_V4: [Ipv4Addr; 3] =
    [Ipv4Addr::new(100, 100, 100, 200), Ipv4Addr::new(168, 63, 129, 16), Ipv4Addr::new(192, 0, 0, 192)];
const METADATA_V6_PREFIXES: [[u16; 2]; 3] = [[0xfd00, 0xec2], [0xfd20, 0xce], [0xfd00, 0xc1]];
const METADATA_NAMES: [&str; 5] =
    ["metadata", "metadata.google.internal", "metadata.goog", "instance-data", "metadata.tencentyun.com"];

/// Where an address lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    /// The internet.
    Public,
    /// A private network.
    Lan,
    /// This machine.
    Loopback,
    /// A link-local range, or a cloud's metadata service.
    Metadata,
}

/// Why a connection is refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Barred {
    /// The address is link-local, or belongs to a cloud's metadata service.
    MetadataAddress,
    /// jawb itself listens on the port.
    ControlPort,
    /// A public page asked for a host on this machine or on the LAN.
    LocalNetwork,
    /// The host is missing from `egress.allow`.
    HostNotAllowed,
    /// The host is in `egress.deny`.
    HostDenied,
}

/// The zone of `ip`. An IPv6 address that wraps an IPv4 address has the zone of the IPv4 address.
pub fn zone(ip: IpAddr) -> Zone {
    match ip {
        IpAddr::V4(ip) if ip.is_link_local() || METADATA_V4.contains(&ip) => Zone::Metadata,
        IpAddr::V4(ip) => match ip.octets() {
            [0 | 127, ..] => Zone::Loopback,
            [100, 64..128, ..] | [198, 18..20, ..] | [224..=255, ..] => Zone::Lan,
            _ if ip.is_private() => Zone::Lan,
            _ => Zone::Public,
        },
        IpAddr::V6(ip) if ip.is_loopback() || ip.is_unspecified() => Zone::Loopback,
        IpAddr::V6(ip) => match (wrapped_v4(ip), ip.segments()) {
            (Some(inner), _) => zone(inner.into()),
            (_, [a, b, ..]) if ip.is_unicast_link_local() || METADATA_V6_PREFIXES.contains(&[a, b]) => Zone::Metadata,
            (_, [0xfc00..=0xffff, ..]) => Zone::Lan,
            _ => Zone::Public,
        },
    }
}

/// The IPv4 address in a mapped, compatible, translated, NAT64 or 6to4 address.
fn wrapped_v4(ip: Ipv6Addr) -> Option<Ipv4Addr> {
    match ip.segments() {
        [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
        | [0, 0, 0, 0, 0xffff, 0, high, low]
        | [0x64, 0xff9b, .., high, low]
        | [0x2002, high, low, ..] => Some(Ipv4Addr::from((u32::from(high) << 16) | u32::from(low))),
        _ => None,
    }
}

/// Normalises a host. `0x7f.1` and `::ffff:127.0.0.1` become `127.0.0.1`, and `Example.COM.` becomes `example.com`.
pub fn canonical(host: &str) -> Option<Host> {
    match host.parse::<Ipv6Addr>().map(Host::Ipv6).or_else(|_| Host::parse(host)).ok()? {
        Host::Domain(name) => Some(Host::Domain(name.trim_end_matches('.').to_owned())),
        Host::Ipv6(ip) => Some(ip.to_ipv4_mapped().map_or(Host::Ipv6(ip), Host::Ipv4)),
        ip @ Host::Ipv4(_) => Some(ip),
    }
}

/// The addresses of `host` if no resolver is needed, which is the case for an IP address and for `localhost`.
pub fn literal(host: &Host) -> Option<Vec<IpAddr>> {
    match host {
        Host::Ipv4(ip) => Some(vec![(*ip).into()]),
        Host::Ipv6(ip) => Some(vec![(*ip).into()]),
        Host::Domain(name) if name == "localhost" || name.ends_with(".localhost") => {
            Some(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()])
        }
        Host::Domain(_) => None,
    }
}

/// `example.com`, `*.example.com` or an address.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HostPattern {
    host: Host,
    subdomains: bool,
}

impl HostPattern {
    /// Parses a pattern. A scheme, port or path makes the pattern invalid.
    pub fn parse(pattern: &str) -> Option<Self> {
        let wildcard = pattern.trim().strip_prefix("*.");
        let host = canonical(wildcard.unwrap_or(pattern.trim()))?;
        let valid = if let Host::Domain(name) = &host { !name.contains(['*', ',']) } else { wildcard.is_none() };
        valid.then_some(Self { host, subdomains: wildcard.is_some() })
    }

    fn covers(&self, other: &Self) -> bool {
        self == other || (self.subdomains && self.matches(&other.host))
    }

    /// Whether the pattern covers `host`. `*.example.com` does not cover `example.com`.
    pub fn matches(&self, host: &Host) -> bool {
        match (&self.host, host) {
            (Host::Domain(parent), Host::Domain(name)) if self.subdomains => {
                name.strip_suffix(parent).is_some_and(|rest| rest.ends_with('.'))
            }
            (pattern, host) => pattern == host,
        }
    }
}

impl serde::Serialize for HostPattern {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A list of patterns as it is written in the settings.
pub fn show(patterns: &[HostPattern]) -> String {
    format!("[{}]", patterns.iter().map(|pattern| format!("\"{pattern}\"")).collect::<Vec<_>>().join(", "))
}

impl fmt::Display for HostPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.subdomains { "*." } else { "" }, self.host)
    }
}

/// The lists of hosts in the settings.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HostRules {
    /// When set, no other host is reached.
    pub allow: Option<Vec<HostPattern>>,
    /// These hosts are never reached.
    pub deny: Vec<HostPattern>,
}

impl HostRules {
    /// Combines two sets of rules, so that a host passes only if it passes both.
    ///
    /// The result equals `self` when `self` already has every restriction of `other`.
    pub fn and(&self, other: &Self) -> Self {
        let covered = |list: &[HostPattern], pattern: &HostPattern| list.iter().any(|wider| wider.covers(pattern));
        let allow = match (&self.allow, &other.allow) {
            (Some(ours), Some(theirs)) => {
                let mut both: Vec<_> = ours.iter().filter(|pattern| covered(theirs, pattern)).cloned().collect();
                let narrower: Vec<_> = theirs
                    .iter()
                    .filter(|pattern| covered(ours, pattern) && !covered(&both, pattern))
                    .cloned()
                    .collect();
                both.extend(narrower);
                Some(both)
            }
            (ours, theirs) => ours.clone().or(theirs.clone()),
        };
        let more = other.deny.iter().filter(|pattern| !covered(&self.deny, pattern));
        Self { allow, deny: self.deny.iter().chain(more).cloned().collect() }
    }

    /// Checks a host before its name is resolved. `is_control_port` says whether jawb itself listens on the port.
    pub fn check_host(&self, host: &Host, is_control_port: bool) -> Result<(), Barred> {
        if matches!(host, Host::Domain(name) if METADATA_NAMES.contains(&name.as_str())) {
            return Err(Barred::MetadataAddress);
        }
        for ip in literal(host).unwrap_or_default() {
            self.check_address(ip, is_control_port)?;
        }
        if self.deny.iter().any(|pattern| pattern.matches(host)) {
            return Err(Barred::HostDenied);
        }
        if let Some(allow) = &self.allow
            && !allow.iter().any(|pattern| pattern.matches(host))
        {
            return Err(Barred::HostNotAllowed);
        }
        Ok(())
    }

    /// Checks an address before it is dialled.
    pub fn check_address(&self, ip: IpAddr, is_control_port: bool) -> Result<(), Barred> {
        let denied = || canonical(&ip.to_string()).is_some_and(|host| self.deny.iter().any(|p| p.matches(&host)));
        match zone(ip) {
            Zone::Metadata => Err(Barred::MetadataAddress),
            Zone::Loopback if is_control_port => Err(Barred::ControlPort),
            _ if denied() => Err(Barred::HostDenied),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn allowing(patterns: &[&str]) -> HostRules {
        HostRules { allow: Some(patterns.iter().map(|p| HostPattern::parse(p).unwrap()).collect()), deny: Vec::new() }
    }

    fn check(rules: &HostRules, host: &str, is_control_port: bool) -> Result<(), Barred> {
        rules.check_host(&canonical(host).unwrap(), is_control_port)
    }

    #[test]
    fn metadata_is_barred_in_every_spelling_even_when_listed() {
        let spellings = "169.254.169.254 2852039166 0xA9FEA9FE 0251.0376.0251.0376 169.254.43518 [::ffff:a9fe:a9fe] \
            64:ff9b::a9fe:a9fe fd00:ec2::254 fe80::1 100.100.100.200 Metadata.Google.Internal.";
        for host in spellings.split_whitespace() {
            assert_eq!(check(&allowing(&[host]), host, false), Err(Barred::MetadataAddress), "{host}");
        }
    }

    #[test]
    fn a_control_port_is_barred_under_every_name_of_this_machine() {
        for host in ["127.0.0.1", "127.1", "0.0.0.0", "localhost", "a.localhost", "[::1]", "::ffff:127.0.0.1"] {
            assert_eq!(check(&HostRules::default(), host, true), Err(Barred::ControlPort), "{host}");
        }
        assert_eq!(check(&HostRules::default(), "203.0.113.5", true), Ok(()));
    }

    #[test]
    fn a_wildcard_covers_subdomains_only() {
        let rules = allowing(&["*.Shop.example"]);
        assert_eq!(check(&rules, "a.b.shop.example.", false), Ok(()));
        for host in ["shop.example", "evilshop.example", "a.shop.example.evil.example"] {
            assert_eq!(check(&rules, host, false), Err(Barred::HostNotAllowed), "{host}");
        }
    }

    #[test]
    fn a_pattern_is_a_host_and_nothing_more() {
        for pattern in ["https://a.example", "a.example:80", "a.example/x", "*", "a*.example", "*.127.0.0.1", ""] {
            assert_eq!(HostPattern::parse(pattern), None, "{pattern}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn wrapping_an_address_in_ipv6_keeps_its_zone(
            first in prop::sample::select(vec![10u8, 100, 127, 169, 172, 192, 203]),
            second in prop::sample::select(vec![0u8, 16, 64, 168, 254]),
            rest: [u8; 2],
        ) {
            let ip = Ipv4Addr::new(first, second, rest[0], rest[1]);
            for wrapped in [format!("::ffff:{ip}"), format!("64:ff9b::{ip}"), format!("::{ip}")] {
                prop_assert_eq!(zone(wrapped.parse().unwrap()), zone(ip.into()));
            }
        }
    }
}
