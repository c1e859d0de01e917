//! Decides on the request of an API tool: a read is sent, a write needs a confirm, and a purchase is held.

use futures_util::future::BoxFuture;
use jawb_extensions::request::Request;
use jawb_policy::pack::Pack;
use jawb_policy::purchase::judge::api_order_sign;
use jawb_policy::purchase::request::ExaminedRequest;
use jawb_policy::settings::Gate;
use jawb_protocol::commands::{ApiReply, ExtensionTool};
use jawb_protocol::facts::{self, Body};
use jawb_protocol::text::cut;
use jawb_protocol::{Class, Effect, Reason, Result, Summary};
use serde_json::{Map, Value};

use crate::call::Call;
use crate::confirm::{Question, confirm};
use crate::hold::{HeldAction, hold, purchase_denied};
use crate::rules::{self, ToolUse};
use crate::state::holds::{Approved, Held, HoldResult, NewHold, Subject};
use crate::state::keys::Counting;

/// A call of an API tool. Its request has no secret in it yet.
pub struct ApiRequest<'a> {
    pub tool: &'a ExtensionTool,
    pub extension_digest: &'a str,
    pub input: &'a Map<String, Value>,
    pub request: &'a Request,
}

/// Adds the secrets and sends the request. It is told whether the call is a write.
pub trait SendRequest: for<'a> FnOnce(&'a Call, bool) -> BoxFuture<'a, Result<ApiReply>> + Send + 'static {}

impl<F: for<'a> FnOnce(&'a Call, bool) -> BoxFuture<'a, Result<ApiReply>> + Send + 'static> SendRequest for F {}

struct HeldApiCall<F>(F);

impl<F: SendRequest> HeldAction for HeldApiCall<F> {
    async fn run(self, call: &Call, _: &Held, _: Approved) -> Result<HoldResult> {
        Ok(HoldResult::ApiReply((self.0)(call, true).await?))
    }
}

/// Why the call is a purchase: its tool says so, or a page's request like this one would be held.
fn purchase_sign(
    tool: &ExtensionTool,
    Request { method, url, headers, body }: &Request,
    pack: &Pack,
) -> Option<Reason> {
    if tool.max_effect == Effect::Purchase {
        return Some(Reason::DeclaredPurchase);
    }
    let request = facts::Request {
        method: method.clone(),
        url: url.to_string(),
        headers: headers.iter().cloned().collect(),
        body: if body.is_empty() { Body::None } else { Body::Bytes(body.clone()) },
        ..facts::Request::default()
    };
    ExaminedRequest::new(&request, pack).map_or(Some(Reason::Unreadable), |examined| api_order_sign(&examined))
}

/// Runs `send` if the policy allows it, or once a person has approved.
pub async fn send_api_request(call: &Call, api: ApiRequest<'_>, send: impl SendRequest) -> Result<ApiReply> {
    let ApiRequest { tool, extension_digest, input, request } = api;
    let (daemon, url) = (&call.daemon, request.url.as_str());
    let place = cut(&daemon.masks.redact(url.split('?').next().unwrap_or_default()), 200);
    let summary = Summary {
        action: tool.name.clone(),
        request: Some(format!("{} {place}", request.method)),
        url: Some(place),
        form: request.fields().iter().take(1000).map(|(name, value)| rules::field_of(name, value)).collect(),
        ..Summary::default()
    };
    let digest = daemon.digest(&(&call.fingerprint, extension_digest, call.caller.owner.name()));
    let settings = daemon.config.settings();
    let sign = purchase_sign(tool, request, &settings.pack);
    let writes = tool.max_effect != Effect::Read || sign.is_some();
    if let Some(key) = call.caller.key().filter(|_| writes) {
        daemon.keys.check_rate(key, &tool.name, Counting::Check)?;
    }

    if sign.is_some() {
        if settings.gate == Gate::Deny {
            return Err(purchase_denied(&summary));
        }
        let request = NewHold { reason: sign, ..NewHold::new(Subject::ApiCall, summary, digest) };
        return Err(hold(daemon, &call.caller, request, HeldApiCall(send))?.required());
    }
    let class = if writes { Class::Submit } else { Class::Read };
    call.record.note_class(class);
    let person_let_it_through =
        rules::pass(call, &[class], Some(url), Some(ToolUse { name: &tool.name, writes, input }))?;
    if writes && !person_let_it_through {
        let consequence = "changes something, and has not been sent";
        confirm(call, Question { digest: &digest, class, reason: Reason::ApiWrite, summary: &summary, consequence })?;
    }
    send(call, writes).await
}
