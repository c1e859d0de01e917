//! The user name and the password with which a tab answers HTTP Basic and Digest challenges.

use jawb_browser::Credentials;
use jawb_policy::origin::covers;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Reason, Result, hint};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::call::Call;
use crate::names::secret_name;
use crate::rules;
use crate::state::keys::outside_scope;
use crate::state::owner::Owner;

fn for_origins(origins: Vec<String>, user: String, password: String) -> Credentials {
    Box::new(move |origin| covers(&origins, origin).then(|| (user.clone(), password.clone())))
}

/// The credentials in the secret `reference`, which must be for the origin of `url`.
pub async fn from_vault(call: &Call, reference: &str, url: &Url) -> Result<Credentials> {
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
    let Some((user, password)) = secret.value.split_once(':') else {
        let hint = hint!["The user sets it again as USER:PASSWORD, with ", command("secret set {name}"), "."];
        return Err(Error::new(
            Code::Usage,
            format!("vault:{name} has no colon between a user name and a password"),
            hint,
        ));
    };
    rules::pass(call, &[Class::Credential], Some(url.as_str()), None)?;
    call.record.note_class(Class::Credential);
    call.daemon.vault.note_given_out(&secret.value);
    call.daemon.vault.note_given_out(password);
    Ok(for_origins(secret.origins.clone(), user.into(), password.into()))
}

/// Takes the credentials out of `url`, so that neither the page nor any answer has them.
pub fn take_from_address(call: &Call, url: &mut Url) -> Option<Credentials> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let decode = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let (user, password) = (decode(url.username()), decode(url.password().unwrap_or_default()));
    url.set_username("").and(url.set_password(None)).ok()?;
    call.daemon.masks.add_typed(&format!("{user}:{password}"));
    Some(for_origins(vec![url.origin().ascii_serialization()], user, password))
}
