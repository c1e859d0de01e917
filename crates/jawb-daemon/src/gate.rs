//! The gate: every act is classified and decided here before any of its input is sent.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jawb_browser::{Act, Prepared, Tab};
use jawb_policy::classify::{self, Demand, Ruling};
use jawb_policy::hold::Refusal;
use jawb_protocol::commands::Acted;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{
    Code, ConfirmToken, ConfirmedVia, Decision, Error, FormField, Options, PendingId, Result, Summary, hex,
};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::holds::{Held, Subject};
use crate::pipeline::{Call, Caller, without_credentials};
use crate::{Daemon, now_ms};

/// An act that is ready, and what the policy makes of it.
struct Case {
    prepared: Prepared,
    ruling: Ruling,
    summary: Summary,
    digest: String,
}

/// Runs an act, or says what must happen first.
pub async fn act(call: &Call, act: Act) -> Result<Acted> {
    let tab = call.tab().await?;
    let case = examine(call, &tab, &act).await?;
    match case.ruling.demand {
        Demand::None => perform(call, &tab, &act, case, None).await,
        Demand::Confirm => {
            let via = confirmation(call, &case)?;
            perform(call, &tab, &act, case, Some(via)).await
        }
        Demand::Hold(kind) => {
            let Case { ruling, summary, digest, .. } = case;
            let subject = Subject { class: ruling.class, kind: Some(kind), tab: Some(tab.id.clone()), summary, digest };
            let (held, new) = call.daemon.holds.raise(subject, call.daemon.settings.approval_timeout_s)?;
            if new {
                tokio::spawn(keep(call.daemon.clone(), call.caller.clone(), held.clone(), tab.tab.clone(), act));
            }
            Err(held.required().reason(ruling.reason))
        }
    }
}

async fn examine(call: &Call, tab: &Tab, act: &Act) -> Result<Case> {
    let prepared = tab.prepare(act, &call.job).await?;
    let ruling = classify::act(&prepared.facts);
    let target = tab.summary_target(&prepared);
    let amount = match ruling.demand {
        Demand::Hold(_) => {
            let control = prepared.facts.activates.iter().find_map(|control| control.labels.first());
            jawb_policy::amount::total(control.map_or("", String::as_str), &tab.lines(&call.job).await?)
        }
        _ => None,
    };
    let fields = prepared.facts.sends.iter().flat_map(|form| &form.fields).filter(|field| field.visible);
    let form = fields.take(40).map(|field| FormField {
        name: cut(&line(if field.label.is_empty() { &field.name } else { &field.label }), 80),
        value: field.value.clone(),
    });
    let mut step = call.step.lock();
    (step.class, step.target) = (step.class.max(ruling.class), target.clone());
    let url = Some(without_credentials(&tab.url()));
    let summary = Summary { action: step.command.clone(), target, url, form: form.collect(), amount };
    // Keyed, so that a typed secret cannot be guessed from a digest that any client can read.
    let key = &call.daemon.tokens.confirm;
    let bound = format!(
        "{:?}",
        (key, &tab.id, prepared.identity(), &act.action, act.dialog, &act.dialog_text, &prepared.facts)
    );
    let digest = hex(&Sha256::digest(format!("{bound}{:?}", (&summary.url, &summary.amount))));
    Ok(Case { prepared, ruling, summary, digest })
}

/// How the caller has confirmed `case`. If it has not, the error carries a token with which it can.
fn confirmation(call: &Call, case: &Case) -> Result<ConfirmedVia> {
    let mut tokens = call.daemon.confirms.lock();
    let given = call.options.confirm_token.as_ref();
    if given.is_some_and(|token| tokens.redeem(token, &case.digest, now_ms())) {
        return Ok(ConfirmedVia::Token);
    }
    if call.options.yes {
        return Ok(ConfirmedVia::Yes);
    }
    let token = ConfirmToken::random();
    tokens.issue(token.clone(), case.digest.clone(), now_ms());
    let why = if case.ruling.reason == "password_form" {
        "sends a password"
    } else {
        "puts text into a password or card field"
    };
    let spent = if given.is_some() { " (the token given is used, expired or for another request)" } else { "" };
    let message = format!("{} {why}, and has not run{spent}", case.summary);
    let hint = format!("If the user wants this, repeat the command with --confirm-token {token} within 60 s.");
    Err(Error::new(Code::ConfirmationRequired, message, hint).reason(case.ruling.reason).with(|details| {
        (details.class, details.summary) = (Some(case.ruling.class), Some(case.summary.clone()));
        details.confirm_token = Some(token);
    }))
}

async fn perform(call: &Call, tab: &Tab, act: &Act, case: Case, via: Option<ConfirmedVia>) -> Result<Acted> {
    if via.is_some() {
        let mut step = call.step.lock();
        (step.decision, step.confirmed_via) = (Decision::Confirm, via);
    }
    let confirmed = via.is_some() || call.options.yes;
    let approved = case.prepared.facts.activates.clone();
    let unspent = AtomicBool::new(matches!(case.ruling.demand, Demand::Hold(_)));
    let vet = move |facts: &ActFacts| match classify::act(facts).demand {
        Demand::None => true,
        Demand::Confirm => confirmed,
        // One approval is one press of the control that was shown, however many newlines are typed.
        Demand::Hold(_) => facts.activates == approved && unspent.swap(false, Ordering::SeqCst),
    };
    Ok(Acted { confirmed_via: via, ..tab.perform(act, case.prepared, &vet, &call.job).await? })
}

/// Sees a held act to its end. After an approval it runs, if it is still exactly what the person was shown.
async fn keep(daemon: Arc<Daemon>, caller: Caller, held: Arc<Held>, tab: Arc<Tab>, mut act: Act) {
    let verdict = held.verdict(async { (tab.ended().await, Refusal::Expired).1 }).await;
    // The deadline and the trace's clock start at the answer.
    let Subject { summary, class, .. } = &held.subject;
    let call = Call::new(daemon, caller, Options::default(), &summary.action, *class);
    {
        let mut step = call.step.lock();
        (step.tab, step.pending) = (Some(tab.id.clone()), Some(held.id.clone()));
        (step.target, step.url) = (summary.target.clone(), summary.url.clone());
    }
    act.target.iter_mut().for_each(|target| target.id_revision = None);
    let run = async {
        let via = verdict?;
        let tab = call.take_turn(tab).await;
        match examine(&call, &tab, &act).await {
            Ok(case) if case.digest == held.subject.digest => perform(&call, &tab, &act, case, Some(via)).await,
            _ => Err(held.refused(Refusal::PageChanged)),
        }
    };
    held.finish(call.answer(call.in_time(run).await, true));
}

/// `--await-confirm`: runs nothing, and gives the outcome of a hold.
pub async fn collect(call: &Call, pending: &PendingId) -> Result<Box<RawValue>> {
    let held = call.daemon.holds.get(pending)?;
    let Subject { summary, class, tab, .. } = &held.subject;
    if summary.action != call.step.lock().command {
        let hint = format!("Repeat `jawb {}` with --await-confirm {pending}.", summary.action);
        return Err(Error::new(Code::Usage, format!("{pending} holds another command"), hint));
    }
    {
        let mut step = call.step.lock();
        (step.tab, step.class) = (tab.clone(), *class);
        (step.pending, step.decision, step.reason) =
            (Some(pending.clone()), Decision::Confirm, Some("collected".into()));
    }
    // Without a deadline of the caller's, the hold's own is the limit.
    let outcome = match call.options.timeout_ms {
        Some(_) => tokio::time::timeout_at(call.job.deadline(), held.outcome()).await.ok().flatten(),
        None => held.outcome().await,
    };
    let Some(answer) = outcome.cloned() else {
        let hint = format!("Repeat this command with --await-confirm {pending} to go on waiting.");
        return Err(held
            .about(Error::new(Code::Timeout, format!("{pending} still waits for a person"), hint).reason("pending")));
    };
    answer.warnings.iter().for_each(|warning| call.job.warn(warning.clone()));
    answer.into_result()
}
