//! Keeps the settings from being weakened without a person's agreement.
//!
//! A person must agree before a guard goes below its default, and before a restriction is removed from a list.

use jawb_protocol::{Change, wire_name};

use crate::address::{HostRules, show};
use crate::settings::{Assurance, Detection, Gate, LocalNetwork, Settings};

const ALLOW: &str = "egress.allow";
const DENY: &str = "egress.deny";
const ALWAYS_CONFIRM: &str = "approval.always_confirm";

/// What a person has agreed to.
#[derive(Debug, Clone, Default)]
pub struct Granted {
    /// The settings that may be weaker than their defaults. The agreement ends when the daemon stops.
    pub weaker: Vec<String>,
    /// The egress lists that were last in force. They are kept across restarts of the daemon.
    pub hosts: HostRules,
    /// The always-confirm rules that were last in force. They are kept across restarts of the daemon.
    pub always_confirm: Vec<crate::always::Rule>,
}

/// The value of the setting `key` as a [`Change`] shows it.
pub fn shown(settings: &Settings, key: &str) -> String {
    match key {
        ALLOW => settings.hosts.allow.as_ref().map_or("any host".into(), |hosts| show(hosts)),
        DENY => show(&settings.hosts.deny),
        _ => match settings.get(key).unwrap_or_default() {
            value @ serde_json::Value::String(_) => wire_name(&value),
            value => value.to_string(),
        },
    }
}

/// Sorts the settings that have one weak value.
struct WeakValues<'a> {
    granted: &'a [String],
    /// The settings that ask for their weak value.
    asking: Vec<String>,
}

impl WeakValues<'_> {
    /// If `value` is `weak` and nobody has agreed to that, puts back the value that was in force.
    fn hold_back<T: Copy + PartialEq + Default>(&mut self, key: &str, value: &mut T, weak: T, in_force: T) {
        if *value != weak {
            return;
        }
        self.asking.push(key.into());
        if !self.granted.iter().any(|granted| granted == key) {
            *value = if in_force == weak { T::default() } else { in_force };
        }
    }
}

/// Returns the settings to put in place of `in_force`, and the changes in `wanted` that need a person's agreement.
pub fn apply(wanted: &Settings, in_force: &Settings, granted: &mut Granted) -> (Settings, Vec<Change>) {
    let mut settings = wanted.clone();
    let mut weak = WeakValues { granted: &granted.weaker, asking: Vec::new() };
    for (profile, gate) in &mut settings.profile_gates {
        let key = format!("profiles.{profile}.purchase.gate");
        weak.hold_back(&key, gate, Gate::Allow, in_force.gate_of(Some(profile)));
    }
    weak.hold_back("purchase.gate", &mut settings.gate, Gate::Allow, in_force.gate);
    weak.hold_back("purchase.detection", &mut settings.detection, Detection::Standard, in_force.detection);
    weak.hold_back("approval.assurance", &mut settings.assurance, Assurance::Asserted, in_force.assurance);
    weak.hold_back("egress.local_network", &mut settings.local_network, LocalNetwork::Allow, in_force.local_network);
    weak.hold_back("approval.autonomous", &mut settings.autonomous, true, in_force.autonomous);
    let asking = weak.asking;
    let removed_gates = hold_back_removed_gates(&mut settings, wanted, in_force, &granted.weaker);
    // Forget the agreement to a value that is no longer wanted, so that setting the value again needs a new agreement.
    granted.weaker.retain(|key| asking.contains(key));

    settings.hosts = wanted.hosts.and(&granted.hosts);
    granted.hosts = settings.hosts.clone();
    let removed_rules = granted.always_confirm.iter().filter(|old| !wanted.always_confirm.contains(old));
    settings.always_confirm.extend(removed_rules.cloned());
    granted.always_confirm.clone_from(&settings.always_confirm);

    let guarded = asking.into_iter().chain([ALLOW, DENY, ALWAYS_CONFIRM].map(String::from));
    let changes = guarded.map(|key| Change { from: shown(&settings, &key), to: shown(wanted, &key), key });
    let changes = changes.filter(|change| change.from != change.to).chain(removed_gates).collect();
    (settings, changes)
}

/// A profile that loses its own gate takes the global one. If that allows purchases, the profile keeps its own until a
/// person agrees.
fn hold_back_removed_gates(
    settings: &mut Settings,
    wanted: &Settings,
    in_force: &Settings,
    granted: &[String],
) -> Vec<Change> {
    let mut changes = Vec::new();
    for (profile, gate) in &in_force.profile_gates {
        let key = format!("profiles.{profile}.purchase.gate");
        let is_removed = !wanted.profile_gates.contains_key(profile);
        if is_removed && wanted.gate == Gate::Allow && *gate != Gate::Allow && !granted.contains(&key) {
            settings.profile_gates.insert(profile.clone(), *gate);
            changes.push(Change { from: shown(in_force, &key), to: shown(wanted, "purchase.gate"), key });
        }
    }
    changes
}

/// Records that a person has agreed to the value that `wanted` has for the setting `key`, and to nothing else.
pub fn grant(wanted: &Settings, key: &str, granted: &mut Granted) {
    match key {
        ALLOW => granted.hosts.allow.clone_from(&wanted.hosts.allow),
        DENY => granted.hosts.deny.clone_from(&wanted.hosts.deny),
        ALWAYS_CONFIRM => granted.always_confirm.clone_from(&wanted.always_confirm),
        _ => granted.weaker.push(key.into()),
    }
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
            let mut now = Settings::default();
            for (index, wanted) in files.iter().enumerate() {
                now = apply(wanted, &now, &mut granted).0;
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
        fn each_grant_applies_its_own_change_and_no_other(before in file(), wanted in file()) {
            let mut granted = Granted::default();
            let (mut now, _) = apply(&before, &Settings::default(), &mut granted);
            let (first, mut waiting) = apply(&wanted, &now, &mut granted);
            now = first;
            while let Some(change) = waiting.pop() {
                prop_assert_eq!(&change.from, &shown(&now, &change.key));
                grant(&wanted, &change.key, &mut granted);
                let (next, still_waiting) = apply(&wanted, &now, &mut granted);
                // No other change has come into force with it.
                let keys = |changes: &[Change]| changes.iter().map(|change| change.key.clone()).collect::<Vec<_>>();
                prop_assert_eq!(keys(&still_waiting), keys(&waiting));
                now = next;
                waiting = still_waiting;
            }
            prop_assert_eq!(now, wanted);
        }
    }

    #[test]
    fn a_profile_keeps_its_own_gate_while_the_global_one_would_let_its_orders_through() {
        let allowing = Settings { gate: Gate::Allow, ..Settings::default() };
        let in_force = Settings { profile_gates: [("home".into(), Gate::Deny)].into(), ..allowing.clone() };
        let mut granted = Granted { weaker: vec!["purchase.gate".into()], ..Granted::default() };
        let (now, changes) = apply(&allowing, &in_force, &mut granted);
        assert_eq!(now, in_force);
        let key = "profiles.home.purchase.gate";
        assert_eq!(changes, [Change { key: key.into(), from: "deny".into(), to: "allow".into() }]);
        grant(&allowing, key, &mut granted);
        assert_eq!(apply(&allowing, &now, &mut granted), (allowing, vec![]));
    }

    #[test]
    fn a_weak_value_that_waits_leaves_the_stricter_one_in_force() {
        let refusing = Settings { gate: Gate::Deny, ..Settings::default() };
        let allowing = Settings { gate: Gate::Allow, ..Settings::default() };
        let (now, changes) = apply(&allowing, &refusing, &mut Granted::default());
        assert_eq!(now.gate, Gate::Deny);
        assert_eq!(changes, [Change { key: "purchase.gate".into(), from: "deny".into(), to: "allow".into() }]);
    }
}
