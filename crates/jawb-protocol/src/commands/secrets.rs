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

    /// The vault, as it is now.
    pub struct Secrets {
        /// By name.
        pub secrets: Vec<SecretInfo>,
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
        super::write_list(f, &self.secrets, "secrets", None)
    }
}

impl Display for SecretInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "vault:{} for {}", self.name, self.origins.join(", "))
    }
}
