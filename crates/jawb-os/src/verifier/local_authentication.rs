//! macOS: LocalAuthentication, which takes Touch ID, a watch or the user's password.
#![expect(unsafe_code, reason = "the framework's bindings have no safe form")]

use std::io;
use std::sync::mpsc;

use block2::RcBlock;
use objc2::rc::autoreleasepool;
use objc2::runtime::Bool;
use objc2_foundation::{NSError, NSString};
use objc2_local_authentication::{LAContext, LAError, LAPolicy};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::Unverified;

/// What the verifier is called.
pub const NAME: &str = "LocalAuthentication";

const POLICY: LAPolicy = LAPolicy::DeviceOwnerAuthentication;

/// Whether approvals must pass it. They must if the user has a password, whether or not anyone can be asked.
pub fn is_available() -> bool {
    autoreleasepool(|_| {
        // SAFETY: the context stays on this thread, and the policy is one of the framework's own.
        let possible = unsafe { LAContext::new().canEvaluatePolicy_error(POLICY) };
        !possible.is_err_and(|error| LAError(error.code()) == LAError::PasscodeNotSet)
    })
}

/// Says that there is nothing to install.
pub fn install() -> io::Result<String> {
    Ok("nothing to install: LocalAuthentication is part of macOS".into())
}

/// Asks the user to authenticate for `message`. Dropping the future withdraws the question.
pub async fn verify(message: &str) -> Result<(), Unverified> {
    // macOS puts "jawbd is trying to" before this, and throws an exception if it is empty.
    let reason = format!("confirm: {message}");
    let (answer, mut answered) = unbounded_channel();
    let (_waiting, dropped) = mpsc::channel();
    // A context cannot move between threads, so it gets one of its own.
    std::thread::Builder::new()
        .name("verifier".into())
        .spawn(move || autoreleasepool(|_| ask(&reason, answer, &dropped)))
        .map_err(|error| Unverified::Unavailable(format!("cannot ask macOS: {error}")))?;
    answered.recv().await.unwrap_or_else(|| Err(Unverified::Unavailable("macOS gave no answer".into())))
}

/// Shows the dialog until the other end of `dropped` is gone.
fn ask(reason: &str, answer: UnboundedSender<Result<(), Unverified>>, dropped: &mpsc::Receiver<()>) {
    let reply = RcBlock::new(move |success: Bool, error: *mut NSError| {
        // SAFETY: the error is null, or valid until this block returns.
        let _ = answer.send(if success.as_bool() { Ok(()) } else { Err(refusal(unsafe { error.as_ref() })) });
    });
    // SAFETY: the context stays on this thread, the reason is not empty, and the block, which the framework copies
    // and calls on another thread, only holds a sender that is Send and Sync.
    unsafe {
        // A new context each time: one that has succeeded would succeed again without asking.
        let context = LAContext::new();
        context.evaluatePolicy_localizedReason_reply(POLICY, &NSString::from_str(reason), &reply);
        let _ = dropped.recv();
        context.invalidate();
    }
}

fn refusal(error: Option<&NSError>) -> Unverified {
    let Some(error) = error else { return Unverified::Failed };
    match LAError(error.code()) {
        LAError::UserCancel | LAError::UserFallback | LAError::SystemCancel | LAError::AppCancel => {
            Unverified::Canceled
        }
        LAError::AuthenticationFailed | LAError::BiometryLockout => Unverified::Failed,
        _ => Unverified::Unavailable(error.localizedDescription().to_string()),
    }
}

/// Never needed here: macOS shows its own dialog.
pub struct TerminalAgent(());

impl TerminalAgent {
    /// Always `None`.
    pub fn start(_daemon: u32) -> Option<Self> {
        None
    }
}
