//! Has the operating system itself check that its user is present, so that no program can say so for them.

#[cfg_attr(target_os = "linux", path = "verifier/polkit.rs")]
#[cfg_attr(target_os = "macos", path = "verifier/local_authentication.rs")]
#[cfg_attr(windows, path = "verifier/hello.rs")]
mod system;

pub use self::system::{NAME, TerminalAgent, install, is_available, verify};

// The daemon awaits this on any thread, and some systems' own objects cannot move between threads.
const _: fn() -> Box<dyn Send> = || Box::new(verify(""));

/// Why the user was not verified.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unverified {
    /// They closed the dialog.
    Canceled,
    /// They tried, and the system did not accept it.
    Failed,
    /// Nobody could be asked, for this reason.
    Unavailable(String),
}
