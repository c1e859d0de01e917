//! `tools/call`: the request of an API tool, to which the daemon itself adds the secrets.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::FutureExt;
use jawb_extensions::request::{Request, Template};
use jawb_policy::origin::covers;
use jawb_protocol::commands::{ApiCall, ApiReply};
use jawb_protocol::text::{excerpt, map_strings, strip};
use jawb_protocol::{Code, Error, Reason, Result, hint, limit};
use serde_json::Value;

use super::tool_lookup::{Chosen, choose, misfit};
use crate::call::Call;
use crate::gate::{ApiRequest, send_api_request};
use crate::handler::Handler;
use crate::state::holds::HoldResult;
use crate::state::keys::{Counting, SecretUse};
use jawb_egress::{MAY_HAVE_ARRIVED, Reply};

const MOST_BYTES: usize = 1 << 20;
/// Read past the limit and then dropped, so that no secret is cut in two, however it is spelled.
const SPARE_BYTES: usize = 16 * limit::SECRET_BYTES;
const MOST_REDIRECTS: usize = 5;

fn fill(template: &Template, chosen: &Chosen, secrets: &BTreeMap<String, String>) -> Result<Request> {
    let unfit =
        |cause| Error::new(Code::Usage, cause, "Correct the input. Nothing was sent.").with_reason(Reason::BadInput);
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
            return Err(Error::new(Code::PolicyDenied, message, hint).with_reason(Reason::SecretOriginMismatch));
        }
        values.insert(name, secret.value);
    }
    Ok(values)
}

/// Fails unless the caller's key, if it has one, is granted each secret that `template` sends.
fn check_grants(call: &Call, chosen: &Chosen, template: &Template, counting: Counting) -> Result<()> {
    let Some(key) = call.caller.key() else { return Ok(()) };
    let wanted = SecretUse { digest: &chosen.extension.digest, tool: &chosen.tool.name, secrets: &template.secrets() };
    call.daemon.keys.check_grants(key, wanted, counting)
}

impl Handler for ApiCall {
    fn from_hold(result: HoldResult) -> Option<ApiReply> {
        result.into_api_reply()
    }

    async fn run(self, call: &Call) -> Result<ApiReply> {
        let chosen = choose(call, &self.tool, self.input)?;
        let template = chosen.body.request.clone().ok_or_else(|| {
            Error::new(Code::Usage, format!("{} is no API tool", chosen.tool.name), "Begin it with run-start.")
        })?;
        let blanks = template.secrets().into_iter().map(|name| (name, String::new())).collect();
        let request = fill(&template, &chosen, &blanks)?;
        call.record.note_extension(&chosen.extension.about.id);
        call.note_url(request.url.as_str());
        call.caller.owner.check_url(request.url.as_str())?;
        if !covers(&chosen.extension.about.grants.origins, request.url.as_str()) {
            let message = "that input leads outside the tool's origins";
            return Err(
                Error::new(Code::PolicyDenied, message, "Correct the input.").with_reason(Reason::OutsideMatches)
            );
        }
        call.daemon.egress.check_url(request.url.as_str())?;
        check_grants(call, &chosen, &template, Counting::Check)?;
        secrets_for(call, &template, request.url.as_str()).await?;
        let api = ApiRequest {
            tool: &chosen.tool,
            extension_digest: &chosen.extension.digest,
            input: &chosen.input,
            request: &request,
        };
        let (to_send, url) = (chosen.clone(), request.url.clone());
        send_api_request(call, api, move |call: &Call, writes| {
            async move { send(call, to_send, template, url.as_str(), writes).await }.boxed()
        })
        .await
    }
}

/// It looks at the extension, the key and the secrets again, since a hold may have waited for minutes.
async fn send(call: &Call, chosen: Chosen, template: Template, url: &str, writes: bool) -> Result<ApiReply> {
    let (daemon, name, extension) = (&call.daemon, &chosen.tool.name, &chosen.extension);
    call.record.note_extension(&extension.about.id);
    if choose(call, name, chosen.input.clone())?.extension.digest != extension.digest {
        let message = format!("{} has changed while the call waited, and nothing was sent", extension.about.id);
        return Err(
            Error::new(Code::PolicyDenied, message, "Call the tool again.").with_reason(Reason::PackageModified)
        );
    }
    let secrets = secrets_for(call, &template, url).await?;
    let mut request = fill(&template, &chosen, &secrets)?;
    if let Some(key) = call.caller.key().filter(|_| writes) {
        daemon.keys.check_rate(key, name, Counting::Spend)?;
    }
    check_grants(call, &chosen, &template, Counting::Spend)?;
    for secret in secrets.values() {
        daemon.vault.note_given_out(secret);
    }
    if writes {
        call.note_effect();
    }
    let give_up = call.job.patience(Duration::from_secs(extension.about.grants.max_run_seconds));
    let late = |_| {
        let hint = if writes {
            hint!["{MAY_HAVE_ARRIVED}"]
        } else {
            hint!["Try again, or give a longer ", flag("timeout-ms"), "."]
        };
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
            || daemon.masks.conceal(next.as_str()) != next.as_str()
        {
            let message = format!(
                "the API redirects to {}, outside the tool's origins or with its secret",
                excerpt(&next.origin().ascii_serialization())
            );
            return Err(Error::new(Code::PolicyDenied, message, "Correct the tool's address.")
                .with_reason(Reason::OutsideMatches));
        }
        call.caller.owner.check_url(next.as_str())?;
        request = Request { method: template.method(), url: next, headers: Vec::new(), body: Vec::new() };
    }
    Err(Error::new(Code::Navigation, "the API redirects more than 5 times", "Correct the tool's address.")
        .with_reason(Reason::TooManyRedirects))
}

fn answer(call: &Call, chosen: &Chosen, Reply { status, body, .. }: Reply) -> Result<ApiReply> {
    let truncated = body.len() > MOST_BYTES + SPARE_BYTES;
    let mut text = call.daemon.masks.conceal(&strip(&String::from_utf8_lossy(&body)).0);
    if truncated {
        text.truncate(text.floor_char_boundary(text.len().saturating_sub(SPARE_BYTES).min(MOST_BYTES)));
    }
    let mut body = serde_json::from_str(&text).ok().filter(|_| !truncated).unwrap_or(Value::String(text));
    map_strings(&mut body, &mut |text| strip(text).0);
    let reply =
        call.daemon.masks.conceal_answer(ApiReply { tool: chosen.tool.name.clone(), status, body, truncated })?;
    let hint = match status {
        200..=299 => {
            let Some(schema) = &chosen.body.output_schema else { return Ok(reply) };
            let Some(message) = misfit(schema, &reply.body, "reply")? else { return Ok(reply) };
            let hint = "The request was sent, and succeeded. Tell the extension's maker.";
            return Err(Error::new(Code::RunFailed, message, hint).with_reason(Reason::InvalidOutput));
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
    Err(error.with_reason(Reason::HttpStatus).with(|details| details.status = Some(status)))
}
