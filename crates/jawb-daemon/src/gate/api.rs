//! Decides on the request of an API tool: a read is sent, a write needs a confirm, and a purchase is held.

use std::any::TypeId;

use futures_util::future::BoxFuture;
use jawb_extensions::request::Request;
use jawb_policy::pack::Pack;
use jawb_policy::purchase::effect::{Effect as Ruling, Examined, Situation};
use jawb_policy::purchase::page::Page;
use jawb_policy::settings::Gate;
use jawb_protocol::commands::{ApiReply, ExtensionTool};
use jawb_protocol::facts::{self, ActFacts, Body};
use jawb_protocol::text::cut;
use jawb_protocol::{Class, Effect, HoldKind, Result, Summary};
use serde_json::{Map, Value};

use super::always::{ToolRun, field_of};
use super::confirm::confirm;
use super::purchase_denied;
use crate::call::Call;
use crate::holds::Subject;

/// A call of an API tool. Its request has no secret in it yet.
pub struct ApiDeed<'a> {
    pub tool: &'a ExtensionTool,
    /// That of its extension.
    pub digest: &'a str,
    pub input: &'a Map<String, Value>,
    pub request: &'a Request,
}

/// Why a page's request like this one would be held, whatever its tool claims.
fn purchase_sign(Request { method, url, headers, body }: &Request, pack: &Pack) -> Option<&'static str> {
    let request = facts::Request {
        method: method.clone(),
        url: url.to_string(),
        headers: headers.iter().cloned().collect(),
        body: if body.is_empty() { Body::None } else { Body::Bytes(body.clone()) },
        ..facts::Request::default()
    };
    let act = ActFacts::default();
    let situation = Situation { page: &Page::default(), act: Some(&act), in_context: false, steps_approved: false };
    match Examined::new(&request, url.as_str()).map(|examined| examined.under(pack).judge(situation)) {
        Some(Ruling::Pass) => None,
        Some(Ruling::Hold(_, reason)) => Some(reason),
        _ => Some("unreadable"),
    }
}

/// Runs `send` if the policy lets it, or once a person has approved. It is told whether the call is a write.
pub async fn admit_api(
    call: &Call,
    ApiDeed { tool, digest, input, request }: ApiDeed<'_>,
    send: impl for<'a> FnOnce(&'a Call, bool) -> BoxFuture<'a, Result<ApiReply>> + Send + 'static,
) -> Result<ApiReply> {
    let (daemon, url) = (&call.daemon, request.url.as_str());
    let place = cut(&daemon.redact(url.split('?').next().unwrap_or_default()), 200);
    let summary = Summary {
        action: tool.name.clone(),
        request: Some(format!("{} {place}", request.method)),
        url: Some(place),
        form: request.fields().iter().take(1000).map(|(name, value)| field_of(name, value)).collect(),
        ..Summary::default()
    };
    let digest = daemon.digest(&(&call.fingerprint, digest, &call.caller.agent));
    let declared = (tool.max_effect == Effect::Purchase).then_some("declared_purchase");
    let sign = declared.or_else(|| purchase_sign(request, &daemon.settings().pack));
    let writes = tool.max_effect > Effect::Read || sign.is_some();
    call.with_key(|key| if writes { daemon.check_rate(key, &tool.name, false) } else { Ok(()) })?;
    let Some(reason) = sign else {
        let class = if writes { Class::Submit } else { Class::Read };
        call.raise_class(class);
        let is_persons_word = call.pass(class, Some(url), Some(ToolRun { name: &tool.name, writes, input }))?;
        if writes && !is_persons_word {
            confirm(call, &digest, (class, "api_write"), &summary, "changes something, and has not been sent")?;
        }
        return send(call, writes).await;
    };
    let is_denied = |daemon: &crate::Daemon| daemon.settings().gate == Gate::Deny;
    if is_denied(daemon) {
        return Err(purchase_denied(&summary));
    }
    let (class, kind, result) = (Class::PurchaseLike, Some(HoldKind::Order), Some(TypeId::of::<ApiReply>()));
    let subject = Subject { class, kind, tab: None, summary, digest, profile: None, result };
    let (held, new) = daemon.raise(subject, daemon.settings())?;
    held.name_asker(&call.caller.agent, call.caller.key.as_deref());
    held.explain(reason);
    let (daemon, caller, required) = (daemon.clone(), call.caller.clone(), held.required());
    if new {
        tokio::spawn(async move {
            let verdict = held.verdict(std::future::pending()).await;
            let call = held.call(&daemon, caller, verdict.as_ref().ok().copied());
            let outcome = match verdict {
                Ok(_) if is_denied(&daemon) => Err(purchase_denied(&held.subject.summary)),
                Ok(_) => call.in_time(send(&call, true)).await,
                Err(refusal) => Err(refusal),
            };
            held.finish(call.answer(outcome, true));
        });
    }
    Err(required)
}
