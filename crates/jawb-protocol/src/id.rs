//! Ids: a prefix that says what is named, and a random tail.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `bytes` random bytes from the operating system, as hex.
pub fn random_hex(bytes: usize) -> String {
    let mut buffer = vec![0; bytes];
    getrandom::fill(&mut buffer).expect("the operating system has a source of randomness");
    hex(&buffer)
}

/// Lower-case hex.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal, $bytes:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            /// A new id.
            pub fn random() -> Self {
                Self(format!("{}{}", $prefix, random_hex($bytes)))
            }

            /// The id as the caller gave it.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&crate::text::line(&self.0))
            }
        }
    };
}

id!(
    /// Names a tab: `t_…`.
    TabId, "t_", 4
);
id!(
    /// Names a step of the trace: `tr_…`.
    TraceId, "tr_", 8
);
id!(
    /// Confirms one exact request, once: `ct_…`.
    ConfirmToken, "ct_", 16
);
id!(
    /// Names a hold: `pc_…`.
    PendingId, "pc_", 6
);
id!(
    /// Names a download: `d_…`.
    DownloadId, "d_", 4
);
id!(
    /// Names a run of an extension's tool: `r_…`.
    RunId, "r_", 8
);
