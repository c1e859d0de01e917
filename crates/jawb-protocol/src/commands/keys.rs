//! Scoped keys, for programs that should not hold the daemon's token.

use std::fmt::{self, Display};

use crate::is_default;

wire! {
    /// Makes a key. That is held for a person, and `await_confirm` then gives the key, once.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct KeyCreate {
        /// Up to 64 letters, digits, `-` and `_`.
        pub name: String,
        /// `read`, `act`, `submit`, each with those before it, and `tool:PATTERN`.
        pub scopes: Vec<String>,
        /// Where its tabs may go. Without any, they may go anywhere.
        pub origins: Vec<String>,
        /// The profile of its tabs. Without one, they are incognito.
        pub use_profile: Option<String>,
        /// For how long it works. Without it, it works until it is revoked.
        pub expires_in_s: Option<u64>,
        /// To each host or tool. The default is 10.
        pub writes_per_minute: Option<u32>,
        /// Within its scopes, nothing needs a confirm.
        pub unattended: bool,
        /// Each write is held for a person.
        pub confirm_all: bool,
        /// Its steps in the trace are whole.
        pub full_trace: bool,
    }

    /// A key that has just been made.
    pub struct CreatedKey {
        /// The key. It is not stored, and is never shown again.
        pub key: String,
        /// What it may do.
        pub info: KeyInfo,
    }

    /// A key, without its value.
    pub struct KeyInfo {
        /// The start of its hash, as the trace has it.
        pub id: String,
        /// What it was made with.
        pub terms: KeyCreate,
        /// When it was made, in milliseconds since 1970.
        pub created_ms: u64,
        /// The installations from which a person has let it be used.
        pub installations: Vec<String>,
    }

    /// Lists the keys.
    #[serde(deny_unknown_fields)]
    pub struct KeyList {}

    /// Ends a key, and closes its tabs.
    #[serde(deny_unknown_fields)]
    pub struct KeyRevoke {
        /// The key's name.
        pub name: String,
    }

    /// The keys.
    pub struct Keys {
        /// Oldest first.
        pub keys: Vec<KeyInfo>,
        /// The one that has just been revoked.
        #[serde(default, skip_serializing_if = "is_default")]
        pub revoked: Option<String>,
    }
}

/// Seconds, in the largest unit that holds them whole.
pub(super) fn length(s: u64) -> String {
    let unit = [(86_400, "d"), (3600, "h"), (60, "m")].into_iter().find(|(unit, _)| s.is_multiple_of(*unit));
    unit.map_or(format!("{s}s"), |(unit, name)| format!("{}{name}", s / unit))
}

impl KeyCreate {
    /// The limit on writes.
    pub fn writes(&self) -> u32 {
        self.writes_per_minute.unwrap_or(10)
    }
}

impl Display for KeyCreate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = [
            Some(format!("scope {}", self.scopes.join(" "))),
            Some(if self.origins.is_empty() { "any site".into() } else { self.origins.join(" ") }),
            Some(self.use_profile.as_ref().map_or("incognito".into(), |name| format!("the logins of profile {name}"))),
            Some(self.expires_in_s.map_or("no expiry".into(), |s| format!("for {}", length(s)))),
            Some(format!("{} writes a minute", self.writes())),
            self.unattended.then(|| "unattended".into()),
            self.confirm_all.then(|| "each write held".into()),
            self.full_trace.then(|| "full trace".into()),
        ];
        write!(f, "{}: {}", self.name, terms.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

impl Display for KeyInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.id, self.terms)
    }
}

impl Display for CreatedKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}JAWB_KEY={}\nIt is not shown again. Give it to the program with JAWB_DAEMON, from `jawb status`.",
            self.info, self.key
        )
    }
}

impl Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.revoked {
            Some(name) => writeln!(f, "revoked {name}"),
            None => super::write_list(f, &self.keys, "keys", None),
        }
    }
}
