//! The types that cross jawb's borders: commands, results, the envelope, ids and the one error.
//!
//! The OpenAPI document is generated from these types, so their doc comments are the API's reference.

pub mod access;
pub mod commands;
#[cfg(feature = "latest")]
#[doc(hidden)]
pub mod component;
pub mod discovery;
#[doc(hidden)]
pub mod facts;
#[doc(hidden)]
pub mod state;
pub mod text;

mod confirmation;
mod consent;
mod element;
mod envelope;
mod error;
mod extension;
mod hint;
mod id;
mod reason;
mod target;

pub use commands::{Command, Options};
pub use confirmation::*;
pub use element::*;
pub use envelope::*;
pub use error::*;
pub use extension::*;
pub use hint::*;
pub use id::*;
pub use reason::*;
pub use target::*;

/// The version of this build.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The API level. It rises whenever the API gains something.
pub const API_LEVEL: u32 = 45;

/// The names of jawb's own HTTP headers.
pub mod header {
    /// On every response: the daemon's API level.
    pub const API: &str = "x-jawb-api";
    /// What the client calls itself. It is recorded in the trace as an unverified claim.
    pub const CLIENT: &str = "x-jawb-client";
    /// The agent whose current tab a command uses.
    pub const AGENT: &str = "x-jawb-agent";
    /// A name of the caller's choosing for this one call, by which `cancel` can end it.
    pub const CALL: &str = "x-jawb-call";
    /// The run that a command is a step of.
    pub const RUN: &str = "x-jawb-run";
    /// With a scoped key: a name of the client's installation. A new one is held for a person.
    pub const INSTALLATION: &str = "x-jawb-installation";
    /// With any value: an answer gives a download's `ticket` in place of its `data`.
    pub const TICKETS: &str = "x-jawb-tickets";
    /// The contents of `confirm.token`, on the routes that answer a hold, and on what a person does in the desktop app.
    pub const CONFIRMER: &str = "x-jawb-confirmer";
}

/// Input past these limits is refused with `E_LIMIT`.
pub mod limit {
    /// Open tabs in one daemon.
    pub const TABS: usize = 200;
    /// Bytes in one value.
    pub const VALUE_BYTES: usize = 1 << 20;
    /// Characters that one `type` sends as key events.
    pub const TYPED_CHARS: usize = 10_000;
    /// How often one `press` repeats its key.
    pub const PRESSES: usize = 100;
    /// Bytes that a person pastes into a tab at once.
    pub const PERSONS_TEXT_BYTES: usize = 64 << 10;
    /// Files in a folder that is uploaded.
    pub const FOLDER_FILES: usize = 5000;
    /// Bytes in one request: room for the largest value with every byte escaped.
    pub const REQUEST_BYTES: usize = 8 << 20;
    /// Bytes in the files of one upload, and in a download that is given inside an answer.
    pub const FILE_BYTES: usize = 100 << 20;
    /// Bytes in one download.
    pub const DOWNLOAD_BYTES: u64 = 2 << 30;
    /// Bytes in an upload's request, in which its files are base64.
    pub const UPLOAD_REQUEST_BYTES: usize = FILE_BYTES / 3 * 4 + (1 << 20);
    /// Steps in a batch, and fields in a `fill`.
    pub const STEPS: usize = 1000;
    /// Bytes in a secret.
    pub const SECRET_BYTES: usize = 4096;
    /// Secrets in the vault.
    pub const SECRETS: usize = 200;
    /// Profiles in a data directory.
    pub const PROFILES: usize = 200;
    /// Bytes in a file of cookies and storage that is imported.
    pub const IMPORT_BYTES: usize = 64 << 20;
    /// Bytes in an extension's package.
    pub const PACKAGE_BYTES: usize = 16 << 20;
    /// Bytes in an index of extensions.
    pub const INDEX_BYTES: usize = 4 << 20;
    /// The longest deadline, in milliseconds.
    pub const TIMEOUT_MS: u64 = 3_600_000;

    /// The most bytes in a request for `command`.
    pub fn request_bytes(command: &str) -> usize {
        match command {
            "upload" | "open-files" | "input" | "storage-import" => UPLOAD_REQUEST_BYTES,
            "extension-install" | "extension-load" => 2 * PACKAGE_BYTES,
            _ => REQUEST_BYTES,
        }
    }
}

/// The name under which a unit enum variant travels in JSON, such as `purchase-like`.
pub fn wire_name(variant: &impl serde::Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
