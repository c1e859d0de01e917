//! Decides on an act before any of its input is sent.

use std::sync::Arc;

use jawb_browser::{Act, Action, Sent, Tab};
use jawb_policy::classify::{self, Demand, Ruling};
use jawb_policy::settings::Gate;
use jawb_protocol::commands::Acted;
use jawb_protocol::{Class, ConfirmedVia, Diff, Reason, Result, Summary, Target};

use super::case::{Case, rule_on_act};
use super::held_act::hold_act;
use super::mocks;
use super::perform::{Permission, check_write_rate, perform};
use super::source::{gate_of_tab, ungated_warning};
use crate::call::Call;
use crate::confirm::{Question, confirm, confirm_download, repeated_download};
use crate::hold::purchase_denied;
use crate::names::without_credentials;
use crate::state::keys::Counting;

/// Runs an act. If the act needs a person's approval, this raises a hold and fails with `E_CONFIRMATION_REQUIRED`.
/// `held_act.rs` then runs the act once it is approved.
pub async fn act(call: &Call, tab: &Arc<Tab>, act: Act) -> Result<Acted> {
    if let Some(mut download) = repeated_download(call) {
        confirm_download(call, &tab.session, &mut download)?;
        return Ok(tab.acted(Diff { download: Some(download), ..Diff::default() }));
    }
    // While a request of the same command or the same control waits, doing it again would only make a second request.
    let daemon = &call.daemon;
    daemon.gate.check_not_repeated(&tab.id, |earlier| earlier.fingerprint == call.fingerprint)?;
    let case = Case::of(call, tab, &act, &call.fingerprint).await?;
    daemon.gate.check_not_repeated(&tab.id, |earlier| case.control.is_some() && earlier.control == case.control)?;

    call.caller.owner.check_class(case.bounded_class)?;
    check_write_rate(call, tab, &case.prepared.facts, Counting::Check)?;
    let rule = rule_on_act(call, tab, &act, case.prepared.frame(), &case.prepared.facts);
    if !case.ruling.is_order() {
        if rule.is_some() {
            return Err(hold_act(call, tab, act, case, rule).await);
        }
        let via = confirm_act(call, &case, case.ruling)?;
        return perform(call, tab, &act, case, Permission::Caller(via)).await;
    }

    if rule.is_none()
        && let Some(acted) = eval_if_harmless(call, tab, &act, &case).await?
    {
        return Ok(acted);
    }
    // An extension's order is held whatever `purchase.gate` allows.
    let least = if matches!(act.action, Action::SiteTool(_)) { Gate::Approve } else { Gate::Allow };
    match gate_of_tab(daemon, tab).stricter(least) {
        Gate::Deny if mocks::forbids_purchases(tab) => Err(mocks::in_checkout()),
        Gate::Deny => Err(purchase_denied(&case.summary)),
        Gate::Allow if rule.is_none() => {
            // No person sees this order, so whatever else the act is still needs its confirm.
            let ruling = classify::besides_purchase(&case.prepared.facts);
            call.caller.owner.check_class(ruling.class)?;
            let via = confirm_act(call, &case, ruling)?;
            call.job.warn(ungated_warning());
            perform(call, tab, &act, case, Permission::Caller(via)).await
        }
        Gate::Allow | Gate::Approve => Err(hold_act(call, tab, act, case, rule).await),
    }
}

/// Reports what the acts of a command have changed, when the command stops before its last act.
pub async fn finish_early(call: &Call, tab: &Arc<Tab>) -> Result<Acted> {
    let acted = tab.conclude(Sent::default(), &call.job).await?;
    call.tab_use.begin_saving(tab.clone(), &call.daemon.fleet);
    Ok(Acted { confirmed_via: call.record.confirmed_via(), ..acted })
}

/// Runs an `eval` that would be held as an order, if V8 can show that its script changes nothing.
async fn eval_if_harmless(call: &Call, tab: &Tab, act: &Act, case: &Case) -> Result<Option<Acted>> {
    let Action::Eval(script) = &act.action else { return Ok(None) };
    if !tab.is_free_of_side_effects(script).await? {
        return Ok(None);
    }
    let via = confirm_act(call, case, classify::besides_purchase(&case.prepared.facts))?;
    // The second run may take another path through the script, so it is checked too.
    Ok(tab.eval_without_side_effects(script).await?.map(|acted| Acted { confirmed_via: via, ..acted }))
}

/// How the caller has confirmed the act, if `ruling` demands that.
fn confirm_act(call: &Call, case: &Case, ruling: Ruling) -> Result<Option<ConfirmedVia>> {
    let Demand::Confirm(reason) = ruling.demand else { return Ok(None) };
    let question = Question {
        digest: &case.digest,
        class: ruling.class,
        reason,
        summary: &case.summary,
        consequence: consequence(reason),
    };
    confirm(call, question).map(Some)
}

/// Has the caller confirm several fields at once, before any is filled, if one of them takes a secret.
pub async fn confirm_fields(call: &Call, tab: &Tab, targets: impl Iterator<Item = &Target>) -> Result<()> {
    let mut has_secret_field = false;
    for target in targets {
        let ruling = classify::besides_purchase(&tab.foresee_fill(target, &call.job).await?);
        call.caller.owner.check_class(ruling.class)?;
        has_secret_field |= ruling.demand == Demand::Confirm(Reason::SecretField);
    }
    if has_secret_field {
        let question = Question {
            digest: &tab.document().to_string(),
            class: Class::Credential,
            reason: Reason::SecretField,
            summary: &Summary {
                action: "fill".into(),
                url: Some(without_credentials(&tab.url())),
                ..Summary::default()
            },
            consequence: consequence(Reason::SecretField),
        };
        confirm(call, question)?;
    }
    Ok(())
}

fn consequence(reason: Reason) -> &'static str {
    match reason {
        Reason::PasswordForm => "sends a password, and has not run",
        Reason::Script => "runs a script with all of the page's powers, and has not run",
        Reason::Upload => "hands the page files, and has not run",
        _ => "puts text into a password or card field, and has not run",
    }
}
