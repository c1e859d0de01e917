//! Grants, by which a scoped key's tool may use a stored secret.

use std::fmt::{self, Display};

use crate::is_default;

wire! {
    /// Lets one key use one secret through one tool. That is held for a person.
    #[serde(deny_unknown_fields)]
    pub struct GrantCreate {
        /// The key's name.
        pub key: String,
        /// The secret's name.
        pub account: String,
        /// The tool's full name, or an ending of it that is unique.
        pub tool: String,
        /// The time of day in which it counts, in UTC, such as `09:00-17:00`. Without it, all day.
        pub window: Option<String>,
        /// For how long it counts.
        pub expires_in_s: u64,
        /// How many calls it covers.
        pub uses: u32,
    }

    /// One grant.
    pub struct Grant {
        /// Its id.
        pub id: String,
        /// What it was made with.
        pub terms: GrantCreate,
        /// The digest of the tool's extension. It does not count for any other version.
        pub digest: String,
        /// When it was made, in milliseconds since 1970.
        pub created_ms: u64,
        /// How many of its uses are spent.
        pub used: u32,
    }

    /// Lists the grants that have neither expired nor been used up.
    #[serde(deny_unknown_fields)]
    pub struct GrantList {}

    /// Ends a grant.
    #[serde(deny_unknown_fields)]
    pub struct GrantRevoke {
        /// Its id.
        pub id: String,
    }

    /// The grants.
    pub struct GrantsGiven {
        /// By key, oldest first.
        pub grants: Vec<Grant>,
        /// The one that has just been revoked.
        #[serde(default, skip_serializing_if = "is_default")]
        pub revoked: Option<String>,
    }
}

impl Display for GrantCreate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, account, tool, window, expires_in_s, uses } = self;
        let window = window.as_ref().map_or("at any time of day".into(), |window| format!("within {window} UTC"));
        let length = super::keys::length(*expires_in_s);
        write!(f, "the secret {account} to the key {key}, through {tool}, {uses} times, {window}, for {length}")
    }
}

impl Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {} ({} used)", self.id, self.terms, self.used)
    }
}

impl Display for GrantsGiven {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.revoked {
            Some(id) => writeln!(f, "revoked {id}"),
            None => super::write_list(f, &self.grants, "grants", None),
        }
    }
}
