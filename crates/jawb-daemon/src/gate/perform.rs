//! Sends the input of an act that may run, and waits for what it causes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jawb_browser::{Act, Action, Gesture, Tab};
use jawb_policy::always;
use jawb_policy::classify::{self, Demand};
use jawb_policy::purchase::gate;
use jawb_policy::purchase::page::{Page, Stage};
use jawb_protocol::commands::Acted;
use jawb_protocol::facts::{ActFacts, Control, Field};
use jawb_protocol::{Code, ConfirmedVia, Error, Result};
use tokio::time::Instant;

use super::case::{Case, rule_on_act, writes_secret};
use super::command::{note_unanswered, watch};
use super::held_page::picture_of_viewport;
use crate::call::Call;
use crate::confirm::confirm_download;
use crate::rules;
use crate::state::gate::{TabCommand, view_of};
use crate::state::holds::HoldResult;
use crate::state::keys::Counting;

/// What lets an act run.
#[derive(Clone, Copy)]
pub enum Permission {
    /// It needs no person. If it needed a confirm, this is how the caller gave that.
    Caller(Option<ConfirmedVia>),
    /// A person has approved it.
    Person(ConfirmedVia),
}

impl Permission {
    fn via(self) -> Option<ConfirmedVia> {
        match self {
            Self::Caller(via) => via,
            Self::Person(via) => Some(via),
        }
    }

    fn is_from_person(self) -> bool {
        matches!(self, Self::Person(_))
    }
}

pub async fn perform(call: &Call, tab: &Arc<Tab>, act: &Act, case: Case, permission: Permission) -> Result<Acted> {
    let Case { prepared, page, ruling, control, summary, .. } = case;
    check_write_rate(call, tab, &prepared.facts, Counting::Spend)?;
    mask_input(call, act, &prepared.facts);

    let is_approved_order = ruling.is_order() && permission.is_from_person();
    let is_press = is_press(&act.action, &prepared.facts);
    let may_raise_order = is_press && !is_approved_order && matches!(page.stage(), Stage::Paying(_));
    let unfinished = prepared.unfinished(act);
    let command = Arc::new(TabCommand {
        caller: call.caller.clone(),
        fingerprint: call.fingerprint.clone(),
        picture: if may_raise_order { picture_of_viewport(tab, &summary).await } else { None },
        summary,
        is_navigation: false,
        control: control.filter(|_| is_press),
        sent: unfinished.clone().unwrap_or_default().into(),
    });
    let later_steps = LaterSteps {
        call,
        tab,
        act,
        permission,
        is_edit: !is_press && !is_approved_order,
        page,
        frame: prepared.frame().map(String::from),
        approved_controls: prepared.facts.activates.clone(),
        has_unspent_order: AtomicBool::new(ruling.is_order()),
        has_sent_form: AtomicBool::new(false),
    };

    call.note_effect();
    let _bounds = match &act.action {
        Action::SiteTool(tool) => Some(call.daemon.gate.begin_site_tool(&tab.id, tool.clone())),
        _ => None,
    };
    let (view, began) = (view_of(tab), Instant::now());
    let facts = gate::Act { facts: &prepared.facts, is_press, url: &view.url, frame: prepared.frame() };
    let running = call.daemon.gate.begin_act(&view, &facts, command.clone(), is_approved_order);
    let may_go_on = |facts: &ActFacts| later_steps.allow(facts);
    // A script, or a widget's next step, may be waiting for the very request that is held.
    let stops_at_a_hold = unfinished.is_some() || matches!(act.action, Action::Eval(_)) || act.action.tool().is_some();
    // An approved act that has failed must not leave its approval to whatever the page sends later.
    let end_approval = |error: &Error| {
        if is_approved_order && error.code != Code::ConfirmationRequired {
            call.daemon.gate.order_abandoned(&tab.id);
        }
    };
    let mut sent = tokio::select! {
        biased;
        sent = tab.perform(act, prepared, &may_go_on, &call.job) => sent.inspect_err(end_approval)?,
        error = running.stopped(), if stops_at_a_hold => return Err(error),
    };
    if permission.is_from_person() {
        sent = sent.approved(&call.job);
    }
    *command.sent.lock() = sent.clone();

    let concluding = async {
        let acted = tab.conclude(sent, &call.job).await?;
        if !act.more {
            call.tab_use.begin_saving(tab.clone(), &call.daemon.fleet);
        }
        Ok(acted)
    };
    let mut outcome = watch(call, tab, running, concluding).await.inspect_err(end_approval);
    if is_approved_order {
        outcome = note_unanswered(call, tab, began, outcome);
    }
    let mut acted = Acted { confirmed_via: permission.via(), ..outcome? };
    if let Some(download) = &mut acted.diff.download {
        confirm_download(call, &tab.session, download)?;
    }
    rules::check_result(call, tab, &view.url, || HoldResult::Acted(Box::new(acted.clone())))?;
    Ok(acted)
}

/// Whether the act presses something. Anything that is not known to be an edit counts as a press.
pub fn is_press(action: &Action, facts: &ActFacts) -> bool {
    match action {
        Action::Fill(_) | Action::FillSecret(..) | Action::Select(_) | Action::Check(_) | Action::Upload(_) => {
            // These click their target too, which must not be a way to press a button without it counting.
            facts.sends.is_some()
        }
        Action::Scroll(_) | Action::Pointer(Gesture::Hover) => false,
        // A script can send its order on Enter in a field that is in no form.
        Action::Type(text) | Action::Paste(text) => text.contains(['\n', '\r', '\t']) || !facts.activates.is_empty(),
        Action::Press(key) => {
            let key = key.to_lowercase();
            ["enter", "return", "\n", "\r"].iter().any(|enter| key.ends_with(enter)) || !facts.activates.is_empty()
        }
        _ => true,
    }
}

/// Fails if the act is a write for which the caller's key has no room this minute.
pub fn check_write_rate(call: &Call, tab: &Tab, facts: &ActFacts, counting: Counting) -> Result<()> {
    let Some(key) = call.caller.key().filter(|_| always::is_write(facts)) else { return Ok(()) };
    let url = facts.sends.as_ref().map_or(tab.url(), |form| form.action.clone());
    let host = url::Url::parse(&url).ok().and_then(|url| url.host_str().map(String::from)).unwrap_or_default();
    call.daemon.keys.check_rate(key, &host, counting)
}

/// Masks the secrets that the act is about to give the page, which may send or log them under any name.
fn mask_input(call: &Call, act: &Act, facts: &ActFacts) {
    let typed: Vec<&str> = match &act.action {
        Action::FillSecret(secret, _) => return call.daemon.vault.note_given_out(secret),
        Action::Fill(text) | Action::Type(text) | Action::Paste(text) if writes_secret(facts) => vec![text],
        action => {
            let is_secret = |name: &str| {
                jawb_policy::field::kind(&Field { kind: "text".into(), name: name.into(), ..Field::default() })
                    .is_secret()
            };
            let input = action.tool().into_iter().flat_map(|(_, input)| input);
            input.filter(|(name, _)| is_secret(name)).filter_map(|(_, value)| value.as_str()).collect()
        }
    };
    for text in typed.into_iter().filter(|text| text.len() > 3) {
        call.daemon.masks.add_typed(text);
    }
}

/// Decides on the later steps of an act, whose facts were not known when it began, such as a key after the focus moved.
struct LaterSteps<'a> {
    call: &'a Call,
    tab: &'a Tab,
    act: &'a Act,
    permission: Permission,
    /// Whether the gate was told that the act is an edit.
    is_edit: bool,
    page: Page,
    frame: Option<String>,
    approved_controls: Vec<Control>,
    /// Whether the act may place an order, and has not yet pressed for it.
    has_unspent_order: AtomicBool,
    has_sent_form: AtomicBool,
}

impl LaterSteps<'_> {
    fn allow(&self, facts: &ActFacts) -> bool {
        let Self { call, permission, .. } = self;
        // A key's write is counted once, and a rule's approval is given once, however many newlines are typed.
        let may_send_once = matches!(self.act.action, Action::Type(_) | Action::Paste(_))
            && (call.caller.key().is_some() || permission.is_from_person());
        if may_send_once && facts.sends.is_some() && self.has_sent_form.swap(true, Ordering::SeqCst) {
            return false;
        }
        let ruling = call.daemon.config.settings().pack.raise(classify::act(facts, &self.page), facts);
        if ruling.is_order() {
            // One approval is one press of the control that was shown.
            return facts.activates == self.approved_controls && self.has_unspent_order.swap(false, Ordering::SeqCst);
        }
        let is_within_bounds = call.caller.owner.check_class(ruling.class).is_ok();
        let passes_rules = permission.is_from_person()
            || rule_on_act(call, self.tab, self.act, self.frame.as_deref(), facts).is_none();
        let is_confirmed = ruling.demand == Demand::Nothing || permission.via().is_some() || call.options.yes;
        let is_allowed = is_within_bounds && passes_rules && is_confirmed;
        if is_allowed && self.is_edit {
            let view = view_of(self.tab);
            let step = gate::Act { facts, is_press: true, url: &view.url, frame: self.frame.as_deref() };
            call.daemon.gate.continue_edit(&view, &step);
        }
        is_allowed
    }
}
