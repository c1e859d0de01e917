//! What the daemon keeps: the data directory, encrypted profiles and secrets, downloads and the trace.

mod catalog;
mod data_dir;
mod database;
mod downloads;
pub mod exchange;
pub mod keyfile;
mod profile;
mod purchases;
mod trace;
mod unlock;

pub use catalog::{DEFAULT_PROFILE, LOCKED, Secret, Store};
pub use data_dir::{DataDir, Lock, Tokens};
pub use downloads::{DownloadFolder, SealedFile};
pub use profile::Profile;
pub use purchases::StoredPurchase;
pub use trace::TraceLog;
pub use unlock::forget_key;
