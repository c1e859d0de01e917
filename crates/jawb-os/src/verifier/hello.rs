//! Windows: Windows Hello, which takes a face, a fingerprint or the PIN.
#![expect(unsafe_code, reason = "giving the dialog a parent window has no safe form")]

use std::io;

use windows::Security::Credentials::UI::{
    UserConsentVerificationResult as Answer, UserConsentVerifier, UserConsentVerifierAvailability as Availability,
};
use windows::Win32::Foundation::REGDB_E_CLASSNOTREG;
use windows::Win32::System::WinRT::IUserConsentVerifierInterop;
use windows::Win32::UI::WindowsAndMessaging::GetForegroundWindow;
use windows::core::{HSTRING, factory};
use windows_future::IAsyncOperation;

use super::Unverified;

/// What the verifier is called.
pub const NAME: &str = "Windows Hello";

/// Whether approvals must pass it. They must unless Windows says that there is none, so a fault cannot switch it off.
pub fn is_available() -> bool {
    match UserConsentVerifier::CheckAvailabilityAsync().and_then(|check| check.join()) {
        Ok(Availability::DeviceNotPresent | Availability::NotConfiguredForUser | Availability::DisabledByPolicy) => {
            false
        }
        Ok(_) => true,
        Err(error) => error.code() != REGDB_E_CLASSNOTREG,
    }
}

/// Says that there is nothing to install.
pub fn install() -> io::Result<String> {
    Ok("nothing to install: Windows Hello is part of Windows".into())
}

/// Asks the user to authenticate for `message`. Dropping the future withdraws the question.
pub async fn verify(message: &str) -> Result<(), Unverified> {
    let broken = |error| Unverified::Unavailable(format!("cannot ask Windows Hello: {error}"));
    let unavailable = |why: &str| Err(Unverified::Unavailable(why.into()));
    let question = Question(ask(message).map_err(broken)?);
    match question.0.clone().await.map_err(broken)? {
        Answer::Verified => Ok(()),
        Answer::Canceled => Err(Unverified::Canceled),
        Answer::RetriesExhausted => Err(Unverified::Failed),
        Answer::DeviceNotPresent => unavailable("Windows Hello has no device to ask with"),
        Answer::NotConfiguredForUser => unavailable("Windows Hello is not set up for this user"),
        Answer::DisabledByPolicy => unavailable("a policy disables Windows Hello"),
        Answer::DeviceBusy => unavailable("Windows Hello is busy"),
        Answer(other) => unavailable(&format!("Windows Hello gave the unknown answer {other}")),
    }
}

fn ask(message: &str) -> windows::core::Result<IAsyncOperation<Answer>> {
    // The dialog would end the message at a NUL.
    let message = HSTRING::from(message.replace('\0', " "));
    // The daemon has no window, and a dialog without a parent opens behind the others.
    // SAFETY: this takes no arguments.
    let window = unsafe { GetForegroundWindow() };
    match factory::<UserConsentVerifier, IUserConsentVerifierInterop>() {
        // SAFETY: Windows checks the window's handle, and the operation has the type that this call documents.
        Ok(interop) if !window.is_invalid() => unsafe { interop.RequestVerificationForWindowAsync(window, &message) },
        _ => UserConsentVerifier::RequestVerificationAsync(&message),
    }
}

/// An open dialog. Dropping the operation alone would leave it on the screen.
struct Question(IAsyncOperation<Answer>);

impl Drop for Question {
    fn drop(&mut self) {
        let _ = self.0.Cancel();
    }
}

/// Never needed here: Windows shows its own dialog.
pub struct TerminalAgent(());

impl TerminalAgent {
    /// Always `None`.
    pub fn start(_daemon: u32) -> Option<Self> {
        None
    }
}
