//! How a client finds the daemon, and checks that it is the daemon before it sends a token.

use hmac::{Hmac, Mac};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In the data directory: the [`Address`] of the running daemon.
pub const ADDRESS_FILE: &str = "daemon.json";
/// In the data directory: the bearer token.
pub const TOKEN_FILE: &str = "daemon.token";
/// In the data directory: the second token, which answers holds.
pub const CONFIRM_TOKEN_FILE: &str = "confirm.token";
/// In the data directory: the log of a daemon that a client started.
pub const LOG_FILE: &str = "daemon.log";

/// In the data directory: the [`Address`] of the desktop app, which no tab may reach.
pub const DESKTOP_FILE: &str = "desktop.json";
/// In the data directory: the browsers that are paired with the desktop app.
pub const DEVICES_FILE: &str = "devices.json";

/// The hash of a scoped key or a device's token, which is all that is stored of it. Its first 16 digits name it.
pub fn hash_of(secret: &str) -> String {
    crate::hex(&<sha2::Sha256 as sha2::Digest>::digest(secret.trim()))
}

/// The contents of `daemon.json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Address {
    /// Such as `http://127.0.0.1:4180`.
    pub url: String,
    /// The daemon's process.
    pub pid: u32,
}

/// The answer of `GET /v1/health`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Health {
    /// The daemon's version.
    pub version: String,
    /// The daemon's API level.
    pub api_level: u32,
    /// With `?challenge=C`: the hex HMAC-SHA256 of `C`, keyed by `daemon.token`; or with `&key=ID`, by that key's hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<String>,
}

/// What only a holder of `token` can answer to `challenge`.
pub fn proof(token: &str, challenge: &str) -> String {
    let mut mac = Hmac::<sha2::Sha256>::new_from_slice(token.as_bytes()).expect("HMAC takes a key of any length");
    mac.update(challenge.as_bytes());
    crate::hex(&mac.finalize().into_bytes())
}
