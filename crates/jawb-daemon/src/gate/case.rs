//! Gathers all that is needed to decide on an act, without sending any input.

use jawb_browser::{Act, Action, Destination, Gesture, Prepared, Tab};
use jawb_policy::always::{self, Operation};
use jawb_policy::classify::{self, Ruling};
use jawb_policy::purchase::page::{Page, Stage};
use jawb_protocol::commands::{DialogAnswer, File, Replay};
use jawb_protocol::facts::{ActFacts, Control};
use jawb_protocol::text::{MASK, cut, excerpt, line};
use jawb_protocol::{Class, Code, Error, FormField, Reason, Result, Summary, hint, wire_name};

use super::examine::{Depth, Examination, examine};
use crate::call::Call;
use crate::names::without_credentials;
use crate::rules;
use crate::state::gate::view_of;
use crate::state::holds::ControlId;

const LONGEST_INPUT: usize = 1000;

/// An act that is ready, and what the policy makes of it.
pub struct Case {
    pub prepared: Prepared,
    pub page: Page,
    pub ruling: Ruling,
    /// The class that the caller's run or key must allow.
    pub bounded_class: Class,
    pub control: Option<ControlId>,
    pub summary: Summary,
    /// Stands for the act on this page as it is now. It changes with the target, the form, the address and the amount.
    pub digest: String,
}

impl Case {
    /// Finds the act's target, examines its page, and has the policy rule. `fingerprint` is that of the act's command.
    pub async fn of(call: &Call, tab: &Tab, act: &Act, fingerprint: &str) -> Result<Self> {
        let mut prepared = prepare(call, tab, act).await?;
        if let Some(origin) = prepared.frame() {
            call.caller.owner.check_url(origin)?;
        }
        if let Action::FillSecret(_, origins) = &act.action {
            check_secret_origin(&tab.origin_of(&prepared).unwrap_or_default(), origins)?;
        }
        let daemon = &call.daemon;
        if let Action::SiteTool(tool) = &act.action {
            super::site_tool::check_call(daemon, tool, &prepared, writes_secret(&prepared.facts))?;
        }
        let page = daemon.gate.page(&tab.id);
        // In a checkout, a tool's claim that it changes nothing counts for nothing.
        if page.stage() != Stage::Outside {
            prepared.facts.read_only = false;
        }
        let usual_ruling = classify::act(&prepared.facts, &page);
        // A person decides on an order whatever the caller's ceiling is. A pack that calls an act one does not lift that.
        let bounded_class = if usual_ruling.is_order() { Class::Interact } else { usual_ruling.class };
        let ruling = daemon.config.settings().pack.raise(usual_ruling, &prepared.facts);

        let summary = summarize(call, tab, act, &prepared);
        call.record.note_class(ruling.class);
        call.record.note_act(summary.target.clone(), replay_of(tab, act, &prepared));
        // A click is the same click however its target was named.
        let is_plain_click = act.action == Action::Pointer(Gesture::Click) && act.modifiers.is_empty();
        let command = if is_plain_click { "click" } else { fingerprint };
        let dialog_answer = (act.dialog, &act.dialog_text);
        let digest = daemon.digest(&(
            command,
            dialog_answer,
            &tab.id,
            prepared.identity(),
            &prepared.facts,
            &summary.url,
            &summary.amount,
        ));
        Ok(Self { control: control_of(&prepared), prepared, page, ruling, bounded_class, summary, digest })
    }
}

/// Prepares the act, and examines its page before any input is sent. A page answers no call once its navigation is held.
async fn prepare(call: &Call, tab: &Tab, act: &Act) -> Result<Prepared> {
    // The page may begin to leave between the two steps, so there is a second try.
    for _ in 0..2 {
        let prepared = tab.prepare(act, &call.job).await?;
        call.caller.owner.check_url(&tab.url())?;
        let facts = &prepared.facts;
        let foreseen = call.daemon.config.settings().pack.raise(classify::act(facts, &Page::default()), facts);
        let depth = if foreseen.is_order() || facts.script { Depth::Lines } else { Depth::Signs };
        // A missing part does not make the whole page unusable. The act's writes are held instead.
        if matches!(examine(&call.daemon, tab, depth).await, Examination::Done | Examination::Incomplete) {
            return Ok(prepared);
        }
    }
    let hint = hint![run("wait idle"), ", then try again."];
    Err(Error::new(Code::NotActionable, "the page cannot be examined, so the act did not run", hint))
}

/// Refuses a secret for `origins` to a document of any other origin.
fn check_secret_origin(origin: &str, origins: &[String]) -> Result<()> {
    if jawb_policy::origin::covers(origins, origin) {
        return Ok(());
    }
    let message = format!("that field is on {}, and the secret is only for {}", excerpt(origin), origins.join(", "));
    let hint = "This may not be the site that it seems. If it is, the user sets the secret again with that origin.";
    Err(Error::new(Code::PolicyDenied, message, hint).with_reason(Reason::SecretOriginMismatch))
}

/// The control that the act presses. The text inside a button stands for the button.
fn pressed_control(facts: &ActFacts) -> Option<&Control> {
    facts.activates.iter().find(|control| control.role != "text").or(facts.activates.first())
}

fn control_of(prepared: &Prepared) -> Option<ControlId> {
    let (document, _) = prepared.identity()?;
    Some(ControlId { document, key: pressed_control(&prepared.facts)?.key })
}

fn summarize(call: &Call, tab: &Tab, act: &Act, prepared: &Prepared) -> Summary {
    let label = prepared.facts.activates.iter().find_map(|control| control.labels.first()).map_or("", String::as_str);
    let lines = call.daemon.gate.examined(tab).unwrap_or_default().lines;
    let form = match (&act.action, &prepared.facts.sends) {
        (Action::Upload(files), _) => {
            files.iter().map(|file| FormField { name: "file".into(), value: line(&path_of(file)) }).collect()
        }
        (Action::Eval(script), _) => vec![rules::field_of("script", &script.as_str().into())],
        (Action::Tool(_, input), None) => rules::fields_of(input),
        (Action::SiteTool(tool), _) => rules::fields_of(&tool.input),
        (_, form) => {
            let visible = form.iter().flat_map(|form| &form.fields).filter(|field| field.visible);
            let shown = visible.take(40).map(|field| FormField {
                name: cut(&line(if field.label.is_empty() { &field.name } else { &field.label }), 80),
                value: field.value.clone(),
            });
            shown.collect()
        }
    };
    let origin_of = |url: &str| url::Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
    let page_origin = origin_of(&tab.url());
    let form_origin = prepared.facts.sends.as_ref().map(|form| origin_of(&form.action));
    Summary {
        action: call.record.command(),
        target: tab.summary_target(prepared),
        url: Some(without_credentials(&tab.url())),
        form,
        amount: jawb_policy::amount::total(label, &lines),
        checkout: call.daemon.gate.checkout_note(&view_of(tab)),
        input: input_of(call, act, &prepared.facts),
        frame: prepared.frame().map(String::from).filter(|origin| *origin != page_origin),
        destination: form_origin.filter(|origin| *origin != page_origin),
        ..Summary::default()
    }
}

/// What the act would give the page, as a person is shown it.
fn input_of(call: &Call, act: &Act, facts: &ActFacts) -> Option<String> {
    let text = match &act.action {
        Action::FillSecret(..) => return Some(format!("{MASK} (a secret from the vault)")),
        Action::Fill(_) | Action::Type(_) | Action::Paste(_) | Action::Press(_) if writes_secret(facts) => MASK.into(),
        Action::Fill(text) | Action::Type(text) | Action::Paste(text) | Action::Press(text) => text.clone(),
        Action::Eval(script) => script.clone(),
        Action::Select(options) => options.join(", "),
        Action::Scroll(direction) => wire_name(direction),
        _ => return None,
    };
    let text = call.daemon.masks.redact(&text);
    let unshown = text.chars().count().saturating_sub(LONGEST_INPUT);
    let more = if unshown > 0 { format!(" (and {unshown} more characters)") } else { String::new() };
    Some(text.chars().take(LONGEST_INPUT).collect::<String>() + &more)
}

fn path_of(file: &File) -> String {
    match &file.folder {
        Some(folder) => format!("{folder}/{}", file.name),
        None => file.name.clone(),
    }
}

/// What the trace needs in order to do the act again. What goes into a password or card field is withheld.
fn replay_of(tab: &Tab, act: &Act, prepared: &Prepared) -> Replay {
    let values = match &act.action {
        Action::Fill(text) | Action::Type(text) | Action::Paste(text) | Action::Press(text) => vec![text.clone()],
        Action::Select(options) => options.clone(),
        Action::Scroll(direction) => vec![wire_name(direction)],
        _ => Vec::new(),
    };
    Replay {
        target: tab.replay_target(act, prepared),
        values,
        withheld: writes_secret(&prepared.facts) || matches!(act.action, Action::FillSecret(..)),
        accepts: act.dialog == DialogAnswer::Accept,
        modifiers: act.modifiers.clone(),
        to: tab.replay_destination(act, prepared),
        by: if let Action::Drag(Destination::By(distance)) = act.action { Some(distance) } else { None },
    }
}

pub fn writes_secret(facts: &ActFacts) -> bool {
    facts.writes.as_ref().is_some_and(|field| jawb_policy::field::kind(field).is_secret())
}

/// The rule that holds an act in `frame`, or a later step of that act which has these `facts`.
pub fn rule_on_act(call: &Call, tab: &Tab, act: &Act, frame: Option<&str>, facts: &ActFacts) -> Option<String> {
    let form_action = facts.sends.as_ref().map(|form| form.action.clone());
    let pressing = Operation {
        classes: always::classes_of(facts),
        urls: [Some(tab.url()), frame.map(String::from), form_action].into_iter().flatten().collect(),
        tool: act.action.tool().map(|(name, _)| name),
        ..Operation::default()
    };
    let mut rules = rules::rules_on(call, pressing, always::is_write(facts));
    let links: Vec<_> = facts.activates.iter().filter_map(|control| control.href.clone()).collect();
    if !links.is_empty() {
        let following = Operation { classes: vec![Class::Navigate], urls: links, ..Operation::default() };
        rules.extend(rules::rules_on(call, following, false));
    }
    rules.into_iter().next()
}
