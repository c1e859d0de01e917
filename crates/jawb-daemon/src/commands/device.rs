//! `viewport` and `emulate`.

use hyper::header::{HeaderName, HeaderValue as ValidValue};
use jawb_browser::{HeaderValue, Tab, parse_url};
use jawb_protocol::commands::{AddedHeader, Emulate, Emulated, Viewport};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Reason, Result, Summary};

use super::secret_use::secret_for;
use crate::call::Call;
use crate::confirm::{Question, confirm};
use crate::handler::Handler;
use crate::rules;

const MOST_HEADERS: usize = 20;
const LONGEST_HEADER: usize = 8 << 10;
/// Headers that say where a request goes, what it is or whom it comes from. The gate and the site rely on them.
const RESERVED: [&str; 15] = [
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "cookie",
    "host",
    "origin",
    "referer",
    "transfer-encoding",
    "upgrade",
    "x-http-method",
    "x-http-method-override",
    "x-method-override",
    "x-original-url",
    "x-rewrite-url",
];

impl Handler for Viewport {
    async fn run(self, call: &Call) -> Result<Emulated> {
        call.record.note_values([self.size.clone()]);
        call.tab().await?.viewport(&self.size, &call.job).await
    }
}

impl Handler for Emulate {
    async fn run(self, call: &Call) -> Result<Emulated> {
        // A header is often a credential, so it stays out of the trace.
        call.record.note_values([serde_json::json!(Emulate { headers: Vec::new(), ..self.clone() }).to_string()]);
        let tab = call.tab().await?;
        let private = Tab::private_permissions(&self)?;
        if !private.is_empty() {
            let consequence =
                format!("would grant {} to {}, and has not run", private.join(" and "), tab.present_origin()?);
            confirm_for_origin(call, &tab, Reason::Permission, &consequence)?;
        }
        let headers = headers_of(call, &tab, &self.headers).await?;
        tab.emulate(&self, headers, &call.job).await
    }
}

fn confirm_for_origin(call: &Call, tab: &Tab, reason: Reason, consequence: &str) -> Result<()> {
    let origin = tab.present_origin()?;
    call.caller.owner.check_class(Class::Credential)?;
    rules::pass(call, &[Class::Credential], Some(&tab.url()), None)?;
    let summary = &Summary { action: "emulate".into(), ..Summary::default() };
    confirm(call, Question { digest: &origin, class: Class::Credential, reason, summary, consequence }).map(drop)
}

/// The headers with their secrets filled in, once the caller has confirmed them.
async fn headers_of(call: &Call, tab: &Tab, written: &[String]) -> Result<Vec<HeaderValue>> {
    if written.is_empty() {
        return Ok(Vec::new());
    }
    if written.len() > MOST_HEADERS || written.iter().any(|header| header.len() > LONGEST_HEADER) {
        return Err(Error::new(Code::Limit, "one emulate takes 20 headers of 8 KB at most", "Give fewer."));
    }
    let origin = tab.present_origin()?;
    let parsed = written.iter().map(|header| parse_header(header)).collect::<Result<Vec<_>>>()?;
    let added: Vec<_> = parsed.iter().filter(|(_, value)| !value.is_empty()).map(|(name, _)| name.as_str()).collect();
    if !added.is_empty() {
        let consequence = format!("would send {} with each request to {origin}, and has not run", added.join(" and "));
        confirm_for_origin(call, tab, Reason::AddedHeader, &consequence)?;
    }
    let mut headers = Vec::new();
    for (name, given) in parsed {
        let (start, last_word) = given.split_at(given.rfind(' ').map_or(0, |space| space + 1));
        let is_secret = last_word.to_lowercase().starts_with("vault:");
        let value = if is_secret {
            format!("{start}{}", secret_for(call, last_word, &parse_url(&origin)?).await?.0)
        } else {
            given.to_owned()
        };
        if ValidValue::from_str(&value).is_err() {
            let message = format!("the value of {name} has a character that a header cannot have");
            return Err(Error::new(Code::Usage, message, "Give one line of text."));
        }
        if !is_secret && jawb_policy::credentials::is_named(&name) && last_word.len() > 3 {
            call.daemon.masks.add_typed(last_word);
        }
        headers.push(HeaderValue { header: AddedHeader { name, origin: origin.clone() }, value, is_secret });
    }
    Ok(headers)
}

/// The name in lower case, and the value, which is empty for a header to remove. An error does not repeat the value, which may be a credential.
fn parse_header(written: &str) -> Result<(String, &str)> {
    let parts =
        written.split_once(':').and_then(|(name, value)| Some((HeaderName::try_from(name.trim()).ok()?, value)));
    let Some((name, value)) = parts else {
        return Err(Error::new(
            Code::Usage,
            "a header is written NAME: VALUE",
            "Give one such as 'X-Tenant: demo', or 'X-Tenant: default' to remove it.",
        ));
    };
    let name = name.as_str().to_owned();
    if RESERVED.contains(&name.as_str()) || name.starts_with("sec-") || name.starts_with("proxy-") {
        let message = format!("the header {} is the browser's to set", excerpt(&name));
        return Err(Error::new(Code::Usage, message, "Leave it out."));
    }
    let value = value.trim();
    Ok((name, if value.eq_ignore_ascii_case("default") { "" } else { value }))
}
