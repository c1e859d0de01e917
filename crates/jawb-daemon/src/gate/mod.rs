//! The gate. `act` rules on an act before its input is sent, and `effect` on what the page then tries to send.

mod access;
mod act;
mod always;
mod api;
mod confirm;
mod effect;
mod hold;
mod ledger;
mod look;
mod replay;
mod waiting;

use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Summary, Warning};

pub use self::access::permit_access;
pub use self::act::{act, confirm_fields, navigate};
pub use self::always::ToolRun;
pub use self::api::{ApiDeed, admit_api};
pub use self::confirm::{Confirms, allow_local_network, confirm_download};
pub use self::effect::{dialog, request, socket};
pub use self::ledger::Ledger;
pub use self::look::look;

/// The refusal of `purchase.gate = "deny"`.
fn purchase_denied(summary: &Summary) -> Error {
    let message = format!("{summary} may spend money, and purchase.gate is \"deny\"");
    let error =
        Error::new(Code::PolicyDenied, message, "Tell the user; only they can buy here.").reason("purchase_denied");
    error.with(|details| (details.class, details.summary) = (Some(Class::PurchaseLike), Some(summary.clone())))
}

/// Refuses a secret for `origins` to a document of any other.
fn check_origin(origin: &str, origins: &[String]) -> jawb_protocol::Result<()> {
    if jawb_policy::origin::covers(origins, origin) {
        return Ok(());
    }
    let message = format!("that field is on {}, and the secret is only for {}", excerpt(origin), origins.join(", "));
    let hint = "This may not be the site that it seems. If it is, the user sets the secret again with that origin.";
    Err(Error::new(Code::PolicyDenied, message, hint).reason("secret_origin_mismatch"))
}

/// The warning of `purchase.gate = "allow"`.
fn ungated() -> Warning {
    Warning::purchase_ungated("something that may spend money ran unasked, because purchase.gate is \"allow\"")
}
