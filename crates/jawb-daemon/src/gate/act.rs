//! Layer 1: every act is classified and decided before any of its input is sent.

use std::any::TypeId;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jawb_browser::{Act, Action, Go, Prepared, Sent, Tab};
use jawb_policy::classify::{self, Demand, Ruling};
use jawb_policy::hold::Refusal;
use jawb_policy::purchase::page::Page;
use jawb_policy::settings::Gate;
use jawb_protocol::commands::Acted;
use jawb_protocol::facts::{ActFacts, Field};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Class, ConfirmedVia, Diff, FormField, HoldKind, Result, Summary, Target};

use super::confirm::{confirm, confirm_download};
use super::ledger::{Acting, Window, site};
use super::look::{look, watch_for_challenge};
use super::{purchase_denied, ungated};
use crate::Daemon;
use crate::call::{Call, Caller, without_credentials};
use crate::holds::{Held, Subject};

/// An act that is ready, and what the policy makes of it.
struct Case {
    prepared: Prepared,
    page: Page,
    ruling: Ruling,
    /// The class that its run or its key must allow.
    bounded_as: Class,
    summary: Summary,
    digest: String,
}

/// What lets an act run.
#[derive(Default)]
struct Leave<'a> {
    via: Option<ConfirmedVia>,
    approved: Option<&'a Held>,
}

/// Runs an act, or says what must happen first.
pub async fn act(call: &Call, tab: &Arc<Tab>, act: Act) -> Result<Acted> {
    if let Some(mut download) = call.repeated_download() {
        confirm_download(call, &tab.session, &mut download)?;
        return Ok(tab.acted(Diff { download: Some(download), ..Diff::default() }));
    }
    // If the page's request from the last such act still waits, doing it again would only make a second.
    call.daemon.ledger.check_repeat(std::slice::from_ref(tab), &call.fingerprint)?;
    let case = examine(call, tab, &act).await?;
    let demand = case.ruling.demand;
    call.check_class(case.bounded_as)?;
    call.check_writes(tab, &case.prepared, false)?;
    let rule = call.rule_on_act(tab, &act, case.prepared.frame(), &case.prepared.facts);
    let gate = call.daemon.gate_of(tab).max(if rule.is_some() { Gate::Approve } else { Gate::Allow });
    let leave = match (demand, gate) {
        (Demand::None | Demand::Confirm, _) if rule.is_some() => return hold(call, tab, act, case, rule),
        (Demand::None, _) => Leave::default(),
        (Demand::Confirm, _) => Leave { via: Some(confirm_case(call, &case, case.ruling)?), approved: None },
        (Demand::Hold(_), Gate::Deny) => return Err(purchase_denied(&case.summary)),
        (Demand::Hold(kind), gate)
            if gate == Gate::Allow
                || (kind == HoldKind::Step
                    && rule.is_none()
                    && call.daemon.ledger.with(&tab.id, |book| book.steps_pass(&tab.url()))) =>
        {
            // No person sees this one, so what it is besides a purchase still counts.
            let lesser = classify::besides_purchase(&case.prepared.facts);
            call.check_class(lesser.class)?;
            let via = (lesser.demand == Demand::Confirm).then(|| confirm_case(call, &case, lesser)).transpose()?;
            (gate == Gate::Allow).then(|| call.job.warn(ungated()));
            Leave { via, approved: None }
        }
        (Demand::Hold(_), _) => return hold(call, tab, act, case, None),
    };
    perform(call, tab, &act, case, leave).await
}

/// Fails with the hold on an act: as a purchase, or by `rule`.
fn hold(call: &Call, tab: &Arc<Tab>, act: Act, case: Case, rule: Option<String>) -> Result<Acted> {
    let Case { summary, digest, ruling: Ruling { demand, class, reason }, .. } = case;
    let (profile, result) = (tab.session.profile().map(String::from), Some(TypeId::of::<Acted>()));
    let (class, reason) = if rule.is_some() { (Class::Escalated, "always_confirm") } else { (class, reason) };
    let subject = Subject {
        class,
        kind: demand.hold(),
        tab: Some(tab.id.clone()),
        summary: Summary { rule, ..summary },
        digest,
        profile,
        result,
    };
    let (held, new) = call.daemon.raise(subject, call.daemon.settings())?;
    if new {
        tokio::spawn(keep(
            call.daemon.clone(),
            call.caller.clone(),
            call.fingerprint.clone(),
            held.clone(),
            tab.clone(),
            act,
        ));
    }
    held.explain(reason);
    Err(held.required())
}

/// Has the caller confirm several fields at once, before any is filled, if one of them needs that.
pub async fn confirm_fields(call: &Call, tab: &Tab, targets: impl Iterator<Item = &Target>) -> Result<()> {
    let mut strictest = classify::besides_purchase(&ActFacts::default());
    for target in targets {
        strictest = strictest.max(classify::besides_purchase(&tab.foresee_fill(target, &call.job).await?));
    }
    call.check_class(strictest.class)?;
    if strictest.demand == Demand::Confirm {
        let summary =
            Summary { action: "fill".into(), url: Some(without_credentials(&tab.url())), ..Summary::default() };
        let digest = call.daemon.digest(&(&call.fingerprint, &tab.id, tab.document()));
        confirm(call, &digest, (strictest.class, strictest.reason), &summary, why(strictest.reason))?;
    }
    Ok(())
}

fn confirm_case(call: &Call, case: &Case, Ruling { class, reason, .. }: Ruling) -> Result<ConfirmedVia> {
    confirm(call, &case.digest, (class, reason), &case.summary, why(reason))
}

fn why(reason: &str) -> &'static str {
    match reason {
        "password_form" => "sends a password, and has not run",
        "script" => "runs a script with all of the page's powers, and has not run",
        "upload" => "hands the page files, and has not run",
        _ => "puts text into a password or card field, and has not run",
    }
}

async fn examine(call: &Call, tab: &Tab, act: &Act) -> Result<Case> {
    let mut prepared = tab.prepare(act, &call.job).await?;
    call.check_url(&tab.url())?;
    let foreseen = call.daemon.settings().pack.raise(classify::act(&prepared.facts, &Page::default()), &prepared.facts);
    let may_pay = matches!(foreseen.demand, Demand::Hold(_)) || prepared.facts.script;
    // All that a summary needs is gathered now: once the page's navigation is paused, it answers nothing.
    if !look(&call.daemon, tab, may_pay).await {
        prepared = tab.prepare(act, &call.job).await?;
        if !look(&call.daemon, tab, true).await {
            let hint = "Run `jawb wait idle`, then try again.";
            return Err(jawb_protocol::Error::new(
                jawb_protocol::Code::NotActionable,
                "the page cannot be examined, so the act did not run",
                hint,
            ));
        }
    }
    prepared.frame().map_or(Ok(()), |origin| call.check_url(origin))?;
    if let Action::FillSecret(_, origins) = &act.action {
        super::check_origin(&tab.origin_of(&prepared).unwrap_or_default(), origins)?;
    }
    let control = prepared.facts.activates.iter().find_map(|control| control.labels.first()).map_or("", String::as_str);
    let (page, amount) =
        call.daemon.ledger.with(&tab.id, |book| (book.page.clone(), jawb_policy::amount::total(control, &book.lines)));
    // In a checkout, a tool's word that it changes nothing counts for nothing.
    prepared.facts.read_only &= !call.daemon.ledger.change(|books| books.in_context(tab));
    let plain = classify::act(&prepared.facts, &page);
    // A purchase is held whatever the ceiling, but a pack that calls an act one does not lift that.
    let bounded_as = if matches!(plain.demand, Demand::Hold(_)) { Class::Interact } else { plain.class };
    let ruling = call.daemon.settings().pack.raise(plain, &prepared.facts);
    let target = tab.summary_target(&prepared);
    let fields = prepared.facts.sends.iter().flat_map(|form| &form.fields).filter(|field| field.visible);
    let form = fields.take(40).map(|field| FormField {
        name: cut(&line(if field.label.is_empty() { &field.name } else { &field.label }), 80),
        value: field.value.clone(),
    });
    let form = match &act.action {
        Action::Upload(files) => {
            files.iter().map(|file| FormField { name: "file".into(), value: line(&file.name) }).collect()
        }
        Action::Tool(_, input) if prepared.facts.sends.is_none() => super::always::fields_of(input),
        _ => form.collect(),
    };
    let replay = super::replay::of(tab, act, &prepared);
    let mut step = call.step.lock();
    step.replay.push(replay);
    (step.class, step.target) = (step.class.max(ruling.class), target.clone());
    let url = Some(without_credentials(&tab.url()));
    let summary = Summary { action: step.command.clone(), target, url, form, amount, ..Summary::default() };
    let digest = call.daemon.digest(&(
        &call.fingerprint,
        &tab.id,
        prepared.identity(),
        &prepared.facts,
        &summary.url,
        &summary.amount,
    ));
    Ok(Case { prepared, page, ruling, bounded_as, summary, digest })
}

async fn perform(
    call: &Call,
    tab: &Arc<Tab>,
    act: &Act,
    case: Case,
    Leave { via, approved }: Leave<'_>,
) -> Result<Acted> {
    call.check_writes(tab, &case.prepared, true)?;
    let Case { prepared, page, ruling, summary, .. } = case;
    let is_secret = |field: &Field| jawb_policy::field::kind(field).is_secret();
    let secrets = match &act.action {
        Action::Fill(text) | Action::Type(text) if prepared.facts.writes.as_ref().is_some_and(is_secret) => {
            vec![&**text]
        }
        Action::Tool(_, input) => {
            let named = |name: &str| Field { kind: "text".into(), name: name.into(), ..Field::default() };
            input.iter().filter(|(name, _)| is_secret(&named(name))).filter_map(|(_, value)| value.as_str()).collect()
        }
        _ => Vec::new(),
    };
    secrets.into_iter().filter(|text| text.len() > 3).for_each(|text| call.daemon.typed.lock().add_among_latest(text));
    if let Action::FillSecret(secret, _) = &act.action {
        call.daemon.vault.mask.write().add(secret);
        // On a full disk it is still masked for as long as this daemon runs.
        let _ = call.store().await?.note_filled(secret);
    }
    let (ledger, url) = (&call.daemon.ledger, tab.url());
    call.begun.store(true, Ordering::SeqCst);
    let acting = open_window(call, tab, summary, Some(prepared.facts.clone()));
    for id in [Some(&tab.id), tab.opener.as_ref()].into_iter().flatten() {
        ledger.with(id, |book| {
            // An act in a bank's frame, or on its page, is part of the order. One on the shop's own page is something
            // new, and so is one on another page that takes payment.
            book.order.take_if(|order| {
                order.strayed |= order.site != site(&url);
                order.site == site(prepared.frame().unwrap_or(&url)) || (order.strayed && page.takes_payment)
            });
        });
    }
    if let Some((held, kind)) = approved.and_then(|held| Some((held, held.subject.kind?))) {
        ledger.with(&tab.id, |book| book.approve(kind, held.covers_steps(), &url));
    }
    let frame = prepared.frame().map(String::from);
    let (confirmed, shown) = (via.is_some() || call.options.yes, prepared.facts.activates.clone());
    let unspent = AtomicBool::new(matches!(ruling.demand, Demand::Hold(_)));
    let is_over = |facts: &ActFacts| call.check_class(classify::besides_purchase(facts).class).is_err();
    // A key's write is counted, and a rule's approval is given, for one sending, however many newlines are typed.
    let sends_once = matches!(act.action, Action::Type(_)) && (call.caller.key.is_some() || approved.is_some());
    let has_sent = AtomicBool::new(false);
    let settings = call.daemon.settings();
    let vet = move |facts: &ActFacts| match settings.pack.raise(classify::act(facts, &page), facts).demand {
        _ if sends_once && facts.sends.is_some() && has_sent.swap(true, Ordering::SeqCst) => false,
        Demand::None | Demand::Confirm if is_over(facts) => false,
        Demand::None | Demand::Confirm
            if approved.is_none() && call.rule_on_act(tab, act, frame.as_deref(), facts).is_some() =>
        {
            false
        }
        Demand::None => true,
        Demand::Confirm => confirmed,
        // One approval is one press of the control that was shown, however many newlines are typed.
        Demand::Hold(_) => facts.activates == shown && unspent.swap(false, Ordering::SeqCst),
    };
    // A script may wait for the very request that is held.
    let performing = tab.perform(act, prepared, &vet, &call.job);
    let sent = tokio::select! {
        biased;
        sent = performing => sent?,
        error = stopped(call, tab), if matches!(act.action, Action::Eval(_) | Action::Tool(..)) => return Err(error),
    };
    let sent = if approved.is_some() { sent.approved(&call.job) } else { sent };
    ledger.with(&tab.id, |book| book.window.iter_mut().for_each(|window| window.sent = sent.clone()));
    let concluding = async {
        let acted = tab.conclude(sent, &call.job).await?;
        if !act.more {
            call.begin_saving(tab.clone());
        }
        Ok(acted)
    };
    let mut acted = attend(call, tab, acting, concluding).await?;
    if let Some(download) = &mut acted.diff.download {
        confirm_download(call, &tab.session, download)?;
    }
    Ok(Acted { confirmed_via: via, ..acted })
}

/// Takes the tab somewhere at the agent's own wish, which ends any order's allowance.
pub async fn navigate<T>(call: &Call, tab: &Tab, go: Go, then: impl Future<Output = Result<T>>) -> Result<T> {
    let url = if let Go::To(url) | Go::Follow(url) = &go { url.to_string() } else { tab.url() };
    let summary = Summary {
        action: call.step.lock().command.clone(),
        url: Some(without_credentials(&url)),
        ..Summary::default()
    };
    // A new tab that is given up is closed, and leaves nothing half done.
    call.begun.store(call.options.tab.is_some() || tab.url() != "about:blank", Ordering::SeqCst);
    let acting = open_window(call, tab, summary, None);
    [Some(&tab.id), tab.opener.as_ref()]
        .into_iter()
        .flatten()
        .for_each(|id| call.daemon.ledger.with(id, |book| book.order = None));
    attend(call, tab, acting, async { tab.go(go, &call.job).await.and(Ok(then))?.await }).await
}

fn open_window<'a>(call: &'a Call, tab: &'a Tab, summary: Summary, facts: Option<ActFacts>) -> Acting<'a> {
    let (caller, fingerprint) = (call.caller.clone(), call.fingerprint.clone());
    let window = Window {
        number: 0,
        caller,
        fingerprint,
        summary,
        facts,
        sent: Sent::default(),
        steps_approved: false,
        refused: false,
        ends_ms: None,
    };
    call.daemon.ledger.with(&tab.id, |book| book.begin(window));
    Acting(&call.daemon.ledger, &tab.id)
}

/// Resolves once something that the tab's running command caused is held or refused.
async fn stopped(call: &Call, tab: &Tab) -> jawb_protocol::Error {
    call.daemon
        .ledger
        .until(|books| {
            let book = books.of(&tab.id);
            let number = book.window.as_ref().map(|window| window.number);
            let own = book.pending().find(|waiting| waiting.window.as_ref().map(|(own, _)| *own) == number);
            own.map(|waiting| waiting.held.required()).or_else(|| book.refusal.take())
        })
        .await
}

/// Runs `work`, unless something that the command caused is held or refused: that is then the command's answer.
pub(super) async fn attend<T>(
    call: &Call,
    tab: &Tab,
    _acting: Acting<'_>,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let ledger = &call.daemon.ledger;
    let done = async {
        let outcome = work.await;
        if outcome.is_ok() {
            look(&call.daemon, tab, false).await;
        }
        ledger.until(|books| (books.of(&tab.id).judging == 0).then_some(())).await;
        outcome
    };
    tokio::select! {
        biased;
        error = stopped(call, tab) => Err(error),
        outcome = done => outcome,
    }
}

/// Sees a held act to its end. After an approval it runs, if it is still exactly what the person was shown.
async fn keep(daemon: Arc<Daemon>, caller: Caller, fingerprint: String, held: Arc<Held>, tab: Arc<Tab>, mut act: Act) {
    let verdict = held.verdict(async { (tab.ended().await, Refusal::Expired).1 }).await;
    let mut call = held.call(&daemon, caller, verdict.as_ref().ok().copied());
    call.fingerprint = fingerprint;
    act.target.iter_mut().for_each(|target| target.id_revision = None);
    let run = async {
        let leave = Leave { via: Some(verdict?), approved: Some(&held) };
        let turn = call.take_turn(tab.clone()).await;
        if call.is_kept_from(&turn) {
            return Err(crate::desk::paused());
        }
        match examine(&call, &turn, &act).await {
            Ok(case) if case.digest == held.subject.digest && case.ruling.demand.hold() == held.subject.kind => {
                match daemon.settings().gate_of(tab.session.profile()) {
                    Gate::Deny if held.subject.kind.is_some() => Err(purchase_denied(&case.summary)),
                    _ => perform(&call, &tab, &act, case, leave).await,
                }
            }
            _ => Err(held.refused(Refusal::PageChanged)),
        }
    };
    held.finish(call.answer(call.in_time(run).await, true));
    watch_for_challenge(&daemon, &tab).await;
}
