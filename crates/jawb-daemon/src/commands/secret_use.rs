//! Takes a secret from the vault for the daemon to send to a site, as a password or in a header.

use jawb_policy::origin::covers;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Reason, Result};
use url::Url;

use crate::call::Call;
use crate::names::secret_name;
use crate::rules;
use crate::state::keys::outside_scope;
use crate::state::owner::Owner;

/// The value and the origins of the secret `reference`, if the caller may send it to the origin of `url`.
pub async fn secret_for(call: &Call, reference: &str, url: &Url) -> Result<(String, Vec<String>)> {
    let name = secret_name(reference)?;
    match &call.caller.owner {
        Owner::Agent(_) => {}
        Owner::Key(..) => return Err(outside_scope("use the vault's secrets")),
        Owner::Run(run) => run.use_secret(&name, &call.daemon.keys)?,
    }
    call.caller.owner.check_class(Class::Credential)?;
    let secret = call.store().await?.secret(&name)?;
    if !covers(&secret.origins, url.as_str()) {
        let origin = url.origin().ascii_serialization();
        let message =
            format!("that page is on {}, and the secret is only for {}", excerpt(&origin), secret.origins.join(", "));
        let hint = "This may not be the site that it seems. If it is, the user sets the secret again with that origin.";
        return Err(Error::new(Code::PolicyDenied, message, hint).with_reason(Reason::SecretOriginMismatch));
    }
    rules::pass(call, &[Class::Credential], Some(url.as_str()), None)?;
    call.record.note_class(Class::Credential);
    call.daemon.vault.note_given_out(&secret.value);
    Ok((secret.value.clone(), secret.origins.clone()))
}
