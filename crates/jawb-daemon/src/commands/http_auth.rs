//! The user name and the password with which a tab answers HTTP Basic and Digest challenges.

use jawb_browser::Credentials;
use jawb_policy::origin::covers;
use jawb_protocol::{Code, Error, Result, hint};
use percent_encoding::percent_decode_str;
use url::Url;

use super::secret_use::secret_for;
use crate::call::Call;
use crate::names::secret_name;

fn for_origins(origins: Vec<String>, user: String, password: String) -> Credentials {
    Box::new(move |origin| covers(&origins, origin).then(|| (user.clone(), password.clone())))
}

/// The credentials in the secret `reference`, which must be for the origin of `url`.
pub async fn from_vault(call: &Call, reference: &str, url: &Url) -> Result<Credentials> {
    let name = secret_name(reference)?;
    let (secret, origins) = secret_for(call, reference, url).await?;
    let Some((user, password)) = secret.split_once(':') else {
        let hint = hint!["The user sets it again as USER:PASSWORD, with ", command("secret set {name}"), "."];
        return Err(Error::new(
            Code::Usage,
            format!("vault:{name} has no colon between a user name and a password"),
            hint,
        ));
    };
    call.daemon.vault.note_given_out(password);
    Ok(for_origins(origins, user.into(), password.into()))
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
