//! Keeps the settings from being weakened without a person's agreement.
//!
//! A person must agree before a guard goes below its default, and before a restriction is removed from a list.

use jawb_protocol::Change;

use crate::address::HostRules;
use crate::settings::{Assurance, Detection, Gate, LocalNetwork, Settings};

/// What a person has agreed to.
#[derive(Debug, Clone, Default)]
pub struct Granted {
    /// The values that are weaker than their defaults. The agreement ends when the daemon stops.
    pub weaker: Vec<Change>,
    /// The egress lists that were last in force. They are kept across restarts of the daemon.
    pub hosts: HostRules,
    /// The always-confirm rules that were last in force. They are kept across restarts of the daemon.
    pub always_confirm: Vec<crate::always::Rule>,
}

/// Returns the settings to put in force, and the changes in `wanted` that still need a person's agreement.
pub fn apply(wanted: &Settings, granted: &mut Granted) -> (Settings, Vec<Change>) {
    let mut settings = wanted.clone();
    let mut weak = Vec::new();
    // Records a weak value in `weak`, and returns true if no person has agreed to that value.
    let mut lacks_agreement = |key: &str, default: &str, value: &str| {
        let change = Change { key: key.into(), from: default.into(), to: value.into() };
        let is_granted = granted.weaker.contains(&change);
        weak.push(change);
        !is_granted
    };

    let profiles =
        settings.profile_gates.iter_mut().map(|(profile, gate)| (format!("profiles.{profile}.purchase.gate"), gate));
    for (key, gate) in profiles.chain([("purchase.gate".into(), &mut settings.gate)]) {
        if *gate == Gate::Allow && lacks_agreement(&key, "approve", "allow") {
            *gate = Gate::Approve;
        }
    }
    if wanted.detection == Detection::Standard && lacks_agreement("purchase.detection", "strict", "standard") {
        settings.detection = Detection::Strict;
    }
    if wanted.assurance == Assurance::Asserted
        && lacks_agreement("approval.assurance", "verified-if-available", "asserted")
    {
        settings.assurance = Assurance::VerifiedIfAvailable;
    }
    if wanted.local_network == LocalNetwork::Allow && lacks_agreement("egress.local_network", "deny", "allow") {
        settings.local_network = LocalNetwork::Deny;
    }
    if wanted.autonomous && lacks_agreement("approval.autonomous", "false", "true") {
        settings.autonomous = false;
    }
    // Forget the agreement to a value that is no longer wanted, so that setting the value again needs a new agreement.
    granted.weaker.retain(|change| weak.contains(change));
    weak.retain(|change| !granted.weaker.contains(change));

    settings.hosts = wanted.hosts.and(&granted.hosts);
    let lists = [
        ("egress.allow", settings.hosts.allow.as_ref(), wanted.hosts.allow.as_ref()),
        ("egress.deny", Some(&settings.hosts.deny), Some(&wanted.hosts.deny)),
    ];
    for (key, from, to) in lists.into_iter().filter(|(_, from, to)| from != to) {
        let show = |list: Option<&Vec<_>>| list.map_or("any host".into(), |list| crate::address::show(list));
        weak.push(Change { key: key.into(), from: show(from), to: show(to) });
    }
    granted.hosts = settings.hosts.clone();
    settings
        .always_confirm
        .extend(granted.always_confirm.iter().filter(|old| !wanted.always_confirm.contains(old)).cloned());
    if settings.always_confirm != wanted.always_confirm {
        let from = serde_json::json!(settings.always_confirm).to_string();
        let to = serde_json::json!(wanted.always_confirm).to_string();
        weak.push(Change { key: "approval.always_confirm".into(), from, to });
    }
    granted.always_confirm.clone_from(&settings.always_confirm);
    (settings, weak)
}

/// Records that a person has agreed to `changes`, which `apply` returned for `wanted`.
pub fn grant(wanted: &Settings, changes: &[Change], granted: &mut Granted) {
    granted.weaker.extend_from_slice(changes);
    granted.hosts = wanted.hosts.clone();
    granted.always_confirm.clone_from(&wanted.always_confirm);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn file() -> impl Strategy<Value = Settings> {
        let hosts = r"\[(('a\.x'|'\*\.x'|'\*\.a\.x'|'y'),){0,3}\]";
        let lines = (
            "(purchase\\.gate = '(allow|approve|deny)')?",
            "(profiles\\.default\\.purchase\\.gate = '(allow|deny)')?",
            "(purchase\\.detection = 'standard')?",
            "(approval\\.assurance = '(asserted|verified)')?",
            "(egress\\.local_network = 'allow')?",
            prop::option::of(hosts),
            hosts,
        );
        lines.prop_map(|(a, b, c, d, e, allow, deny)| {
            let allow = allow.map(|allow| format!("egress.allow = {allow}")).unwrap_or_default();
            Settings::parse(&[a, b, c, d, e, allow, format!("egress.deny = {deny}")].join("\n"), "config").unwrap()
        })
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_series_of_files_weakens_anything_by_itself(files in prop::collection::vec(file(), 1..5)) {
            let mut granted = Granted::default();
            for (index, wanted) in files.iter().enumerate() {
                let (now, _) = apply(wanted, &mut granted);
                prop_assert!(now.gate != Gate::Allow && now.gate_of(Some("default")) != Gate::Allow);
                prop_assert!(now.detection == Detection::Strict && now.assurance != Assurance::Asserted);
                prop_assert_eq!(now.local_network, LocalNetwork::Deny);
                for host in ["a.x", "b.x", "c.a.x", "y", "z"].map(|host| crate::address::canonical(host).unwrap()) {
                    let every_file_allowed = files[..=index].iter().all(|file| file.hosts.check_host(&host, false).is_ok());
                    prop_assert_eq!(now.hosts.check_host(&host, false).is_ok(), every_file_allowed);
                }
            }
        }

        #[test]
        fn what_is_granted_applies_and_is_not_asked_again(before in file(), wanted in file()) {
            let mut granted = Granted::default();
            apply(&before, &mut granted);
            let (_, changes) = apply(&wanted, &mut granted);
            grant(&wanted, &changes, &mut granted);
            prop_assert_eq!(apply(&wanted, &mut granted), (wanted, vec![]));
        }
    }
}
