//! `tools/call`: the request of an API tool, to which the daemon itself adds the secrets.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::FutureExt;
use jawb_extensions::request::{Request, Template};
use jawb_policy::origin::covers;
use jawb_protocol::commands::{ApiCall, ApiReply};
use jawb_protocol::text::{excerpt, map_strings, strip};
use jawb_protocol::{Class, Code, Error, Result, limit};
use serde_json::Value;

use super::runs::{Chosen, choose, misfit};
use crate::call::Call;
use crate::egress::{MAY_HAVE_ARRIVED, Reply};
use crate::gate::{ApiDeed, admit_api};
use crate::grants::Use;
use crate::pipeline::Handler;

const MOST_BYTES: usize = 1 << 20;
/// Read past the limit and then dropped, so that no secret is cut in two, however it is spelled.
const SPARE_BYTES: usize = 16 * limit::SECRET_BYTES;
const MOST_REDIRECTS: usize = 5;

fn fill(template: &Template, chosen: &Chosen, secrets: &BTreeMap<String, String>) -> Result<Request> {
    let unfit = |cause| Error::new(Code::Usage, cause, "Correct the input. Nothing was sent.").reason("bad_input");
    template.fill(&chosen.input, secrets).map_err(unfit)
}

/// The values of the secrets that `template` sends, if each is for `url`.
async fn secrets_for(call: &Call, template: &Template, url: &str) -> Result<BTreeMap<String, String>> {
    let mut values = BTreeMap::new();
    for name in template.secrets() {
        let secret = call.store().await?.secret(&name)?;
        if !covers(&secret.origins, url) {
            let message = format!("the secret {name} is only for {}", secret.origins.join(", "));
            let hint = "If the tool's origin should have it, the user sets the secret again with that origin.";
            return Err(Error::new(Code::PolicyDenied, message, hint).reason("secret_origin_mismatch"));
        }
        values.insert(name, secret.value);
    }
    Ok(values)
}

impl Handler for ApiCall {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<ApiReply> {
        let chosen = choose(call, &self.tool, self.input)?;
        let template = chosen.body.request.clone().ok_or_else(|| {
            Error::new(Code::Usage, format!("{} is no API tool", chosen.tool.name), "Begin it with run-start.")
        })?;
        let blanks = template.secrets().into_iter().map(|name| (name, String::new())).collect();
        let request = fill(&template, &chosen, &blanks)?;
        call.step.lock().extension = Some(chosen.extension.about.id.clone());
        call.note_url(request.url.as_str());
        call.check_url(request.url.as_str())?;
        if !covers(&chosen.extension.about.grants.origins, request.url.as_str()) {
            let message = "that input leads outside the tool's origins";
            return Err(Error::new(Code::PolicyDenied, message, "Correct the input.").reason("outside_matches"));
        }
        call.daemon.egress.check_url(request.url.as_str())?;
        call.check_grants(&chosen.extension.digest, &chosen.tool.name, &template.secrets(), Use::Check)?;
        secrets_for(call, &template, request.url.as_str()).await?;
        let deed =
            ApiDeed { tool: &chosen.tool, digest: &chosen.extension.digest, input: &chosen.input, request: &request };
        let (own, url) = (chosen.clone(), request.url.clone());
        admit_api(call, deed, move |call, writes| {
            async move { send(call, own, template, url.as_str(), writes).await }.boxed()
        })
        .await
    }
}

/// It looks at the extension, the key and the secrets again, since a hold may have waited for minutes.
async fn send(call: &Call, chosen: Chosen, template: Template, url: &str, writes: bool) -> Result<ApiReply> {
    let (daemon, name, extension) = (&call.daemon, &chosen.tool.name, &chosen.extension);
    call.step.lock().extension = Some(extension.about.id.clone());
    if choose(call, name, chosen.input.clone())?.extension.digest != extension.digest {
        let message = format!("{} has changed while the call waited, and nothing was sent", extension.about.id);
        return Err(Error::new(Code::PolicyDenied, message, "Call the tool again.").reason("package_modified"));
    }
    let secrets = secrets_for(call, &template, url).await?;
    let mut request = fill(&template, &chosen, &secrets)?;
    call.with_key(|key| if writes { daemon.check_rate(key, name, true) } else { Ok(()) })?;
    call.check_grants(&extension.digest, name, &template.secrets(), Use::Spend)?;
    for secret in secrets.values() {
        daemon.vault.mask.write().add(secret);
        // On a full disk it is still masked for as long as this daemon runs.
        let _ = call.store().await?.note_filled(secret);
    }
    call.begun.store(writes, std::sync::atomic::Ordering::SeqCst);
    let give_up = call.job.patience(Duration::from_secs(extension.about.grants.max_run_seconds));
    let late = |_| {
        let hint = if writes { MAY_HAVE_ARRIVED } else { "Try again, or give a longer --timeout-ms." };
        Error::new(Code::Timeout, "the API did not answer within the deadline or its tool's max_run_seconds", hint)
    };
    for _ in 0..=MOST_REDIRECTS {
        let from = request.url.clone();
        let reply = daemon.egress.exchange(request, MOST_BYTES + SPARE_BYTES);
        let reply = tokio::time::timeout_at(give_up, reply).await.map_err(late)??;
        let next = reply.location.as_ref().filter(|_| (300..400).contains(&reply.status) && !writes);
        let Some(next) = next.and_then(|next| from.join(next).ok()) else { return answer(call, &chosen, reply) };
        // The server may have put the secret into the address, as one does that only adds a slash.
        if !covers(&extension.about.grants.origins, next.as_str())
            || daemon.vault.mask.read().apply(next.as_str()) != next.as_str()
        {
            let message = format!(
                "the API redirects to {}, outside the tool's origins or with its secret",
                excerpt(&next.origin().ascii_serialization())
            );
            return Err(
                Error::new(Code::PolicyDenied, message, "Correct the tool's address.").reason("outside_matches")
            );
        }
        call.check_url(next.as_str())?;
        request = Request { method: template.method(), url: next, headers: Vec::new(), body: Vec::new() };
    }
    Err(Error::new(Code::Navigation, "the API redirects more than 5 times", "Correct the tool's address.")
        .reason("too_many_redirects"))
}

fn answer(call: &Call, chosen: &Chosen, Reply { status, body, .. }: Reply) -> Result<ApiReply> {
    let truncated = body.len() > MOST_BYTES + SPARE_BYTES;
    let mut text = call.daemon.vault.mask.read().apply(&strip(&String::from_utf8_lossy(&body)).0).into_owned();
    if truncated {
        text.truncate(text.floor_char_boundary(text.len().saturating_sub(SPARE_BYTES).min(MOST_BYTES)));
    }
    let mut body = serde_json::from_str(&text).ok().filter(|_| !truncated).unwrap_or(Value::String(text));
    map_strings(&mut body, &mut |text| strip(text).0);
    let reply = call.daemon.vault.concealed(ApiReply { tool: chosen.tool.name.clone(), status, body, truncated })?;
    let hint = match status {
        200..=299 => {
            let fault = chosen.body.output_schema.as_ref().map(|schema| misfit(schema, &reply.body, "reply"));
            let hint = "The request was sent, and succeeded. Tell the extension's maker.";
            let unfit = |message| Err(Error::new(Code::RunFailed, message, hint).reason("invalid_output"));
            return fault.transpose()?.flatten().map_or(Ok(reply), unfit);
        }
        300..=399 => {
            "A write's redirect is not followed, and the write may have been made. Check that before you repeat it."
        }
        401 | 403 => "Check the secret. It is not sent again after a redirect.",
        429 => "The API wants fewer calls. Wait before the next.",
        500.. => "The fault is the API's. If this was a write, check whether it was made before you repeat it.",
        _ => "Check the input.",
    };
    let said = reply.body.as_str().map_or_else(|| reply.body.to_string(), String::from);
    let said = jawb_protocol::text::quote(&jawb_protocol::text::cut(&said, 500));
    let error = Error::new(Code::RunFailed, format!("the API answered HTTP {status}: {said}"), hint);
    Err(error.reason("http_status").with(|details| details.status = Some(status)))
}
