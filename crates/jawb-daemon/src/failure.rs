//! The error for a fault of the daemon's own.

use jawb_protocol::{Code, Error, hint};

/// Logs `cause`, and returns an error that leaves it out, because it may quote a page or a secret.
pub fn internal(cause: impl std::fmt::Display) -> Error {
    tracing::error!("a command failed inside the daemon: {cause}");
    Error::new(
        Code::DaemonUnavailable,
        "the command failed inside the daemon",
        hint![run("daemon logs"), ", and report it."],
    )
}
