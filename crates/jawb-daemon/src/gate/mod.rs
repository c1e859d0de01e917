//! The gate. `act` rules on an act before its input is sent, and `effect` on what the page then tries to send.

mod act;
mod confirm;
mod effect;
mod ledger;
mod look;
mod waiting;

use jawb_protocol::{Class, Code, Error, Summary, Warning};

pub use self::act::{act, confirm_fields, navigate};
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

/// The warning of `purchase.gate = "allow"`.
fn ungated() -> Warning {
    Warning::purchase_ungated("something that may spend money ran unasked, because purchase.gate is \"allow\"")
}
