//! Trusted keys, and the indexes that they sign.

use std::fmt::{self, Display};

use crate::is_default;
use crate::text::{line, quote};

wire! {
    /// Trusts a key to sign packages and an index. That is held for a person.
    #[serde(deny_unknown_fields)]
    pub struct TrustAdd {
        /// A minisign public key.
        pub key: String,
        /// The HTTPS address or the path of its `index.json`. The daemon never opens it.
        pub index: Option<String>,
    }

    /// Lists the trusted keys.
    #[serde(deny_unknown_fields)]
    pub struct TrustList {}

    /// Forgets a key and its index. What it has revoked stays revoked.
    #[serde(deny_unknown_fields)]
    pub struct TrustRemove {
        /// The key, or its start if that is unique.
        pub key: String,
    }

    /// Takes in an index that the client has fetched, and disables what it revokes.
    #[serde(deny_unknown_fields)]
    pub struct IndexUpdate {
        /// The trusted key whose index it is.
        pub key: String,
        /// The text of `index.json`.
        pub index: String,
        /// The text of `index.json.minisig`.
        pub signature: String,
    }

    /// The trusted keys.
    pub struct Trusted {
        /// Oldest first.
        pub keys: Vec<TrustedKey>,
    }

    /// One trusted key.
    pub struct TrustedKey {
        /// The key.
        pub key: String,
        /// Where its index is.
        pub index: Option<String>,
        /// Whether it was compiled in.
        pub built_in: bool,
        /// That of the latest index that was taken in.
        pub serial: Option<u64>,
        /// Whether that has not yet expired.
        pub current: bool,
        /// How long ago it was taken in.
        pub age_s: Option<u64>,
    }

    /// Finds extensions in the indexes as they were last taken in.
    #[serde(deny_unknown_fields)]
    pub struct ExtensionSearch {
        /// Words that its id or its purpose has. Without any, all are given.
        #[serde(default)]
        pub query: String,
    }

    /// What the indexes have.
    pub struct Offers {
        /// By id, with the newest version first. None is revoked.
        pub offers: Vec<Offer>,
    }

    /// One version of a listed extension.
    pub struct Offer {
        /// Its id.
        pub id: String,
        /// Its version.
        pub version: String,
        /// The GitHub accounts that own its listing.
        pub owners: Vec<String>,
        /// What it says that it is for.
        pub purpose: String,
        /// Its shape.
        pub shape: String,
        /// Where to read of it.
        #[serde(default, skip_serializing_if = "is_default")]
        pub homepage: Option<String>,
        /// The SHA-256 of its package.
        pub sha256: String,
        /// Where its package is. In an index, that is relative to the index.
        pub source: String,
    }

    /// Says whether the egress rules let a client download from an address. Nothing is sent there.
    #[serde(deny_unknown_fields)]
    pub struct EgressCheck {
        /// The address.
        pub url: String,
    }

    /// How to download from an address that the rules allow.
    pub struct Clearance {
        /// Whether it is on this machine.
        pub loopback: bool,
        /// Those of `tls.trust` that count for it, as DER in base64.
        pub certificates: Vec<String>,
    }
}

impl Display for TrustedKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.key, if self.built_in { " (built in)" } else { "" })?;
        match (self.index.as_deref().map(line), self.serial) {
            (None, _) => writeln!(f, " signs packages"),
            (Some(index), None) => writeln!(f, " signs {index}, which has not been fetched"),
            (Some(index), Some(serial)) => {
                writeln!(f, " signs {index}, serial {serial}, {}", if self.current { "current" } else { "EXPIRED" })
            }
        }
    }
}

impl Display for Trusted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::write_list(f, &self.keys, "trusted keys", None)
    }
}

impl Display for Offer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { id, version, owners, shape, purpose, .. } = self;
        writeln!(f, "{} {}", line(&format!("{id} {version} ({shape}, by {})", owners.join(", "))), quote(purpose))
    }
}

impl Display for Offers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let newest: Vec<_> = self.offers.chunk_by(|a, b| a.id == b.id).flat_map(<[_]>::first).collect();
        super::write_list(f, &newest, "listed extension fits; `jawb extension trust list` shows the indexes", None)
    }
}

impl Display for Clearance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "allowed")
    }
}
