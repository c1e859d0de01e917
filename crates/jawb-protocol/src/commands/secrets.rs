//! The vault. No command returns a secret.

use std::fmt::{self, Display};

wire! {
    /// Adds a secret, or replaces one with its origins.
    #[serde(deny_unknown_fields)]
    pub struct SecretSet {
        /// Up to 64 letters, digits, `.`, `-` and `_`. Letter case does not count.
        pub name: String,
        /// Where it may be filled: `https://example.com`, `https://*.example.com` or `http://localhost:*`.
        pub origins: Vec<String>,
        /// Up to 4 KB.
        pub value: String,
    }

    /// Lists the secrets' names and origins.
    #[serde(deny_unknown_fields)]
    pub struct SecretList {}

    /// Removes a secret.
    #[serde(deny_unknown_fields)]
    pub struct SecretRm {
        /// The secret.
        pub name: String,
    }

    /// The secrets that were listed or set.
pub struct Secrets {
        /// By name.
        pub secrets: Vec<SecretInfo>,
/// The one that has just been removed.
#[serde(default, skip_serializing_if = "crate::is_default")]
pub removed: Option<String>,
    }

    /// One secret, without its value.
    pub struct SecretInfo {
        /// Its name.
        pub name: String,
        /// Where it may be filled.
        pub origins: Vec<String>,
    }
}

impl Display for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.removed {
            Some(name) => writeln!(f, "removed vault:{name}"),
            None => super::write_list(f, &self.secrets, "secrets", None),
        }
    }
}

impl Display for SecretInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "vault:{} for {}", self.name, self.origins.join(", "))
    }
}
