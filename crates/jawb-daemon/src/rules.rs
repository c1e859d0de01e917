//! Applies `approval.always_confirm`, and a key's `confirm_all`.
//!
//! An act that a rule holds runs when it is approved. For any other command the approval is a pass, which the caller
//! spends by repeating the command.

use jawb_browser::Tab;
use jawb_policy::always::Operation;
use jawb_policy::credentials;
use jawb_protocol::text::{MASK, cut, line};
use jawb_protocol::{Class, FormField, Reason, Result, Summary};
use serde_json::{Map, Value};

use crate::call::Call;
use crate::daemon::Daemon;
use crate::hold::{HeldAction, hold, raise_change};
use crate::names::without_credentials;
use crate::state::holds::{Approved, Held, HoldResult, NewHold, Subject};

/// A call of an extension's tool.
#[derive(Clone, Copy)]
pub struct ToolUse<'a> {
    pub name: &'a str,
    pub writes: bool,
    pub input: &'a Map<String, Value>,
}

/// A tool's input as a person is shown it.
pub fn fields_of(input: &Map<String, Value>) -> Vec<FormField> {
    input.iter().take(40).map(|(name, value)| field_of(name, value)).collect()
}

pub fn field_of(name: &str, value: &Value) -> FormField {
    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
    let value = if credentials::is_named(name) { MASK.into() } else { cut(&line(&credentials::mask(&text)), 200) };
    FormField { name: cut(&line(name), 80), value }
}

/// Whether a rule holds what is of `class` at any of `urls`, whoever does it.
pub fn is_ruled(daemon: &Daemon, class: Class, urls: Vec<String>) -> bool {
    let operation = Operation { classes: vec![class], urls, ..Operation::default() };
    daemon.config.settings().always_confirm.iter().any(|rule| rule.holds(&operation))
}

/// The rules that hold `operation` for this caller, as a person is shown them. No rule holds a person's own commands.
pub fn rules_on(call: &Call, operation: Operation, is_write: bool) -> Vec<String> {
    if call.caller.is_person {
        return Vec::new();
    }
    let writing_key = call.caller.key().filter(|_| is_write);
    let operation = Operation { is_write_with_key: writing_key.is_some(), ..operation };
    let settings = call.daemon.config.settings();
    let matching = settings.always_confirm.iter().filter(|rule| rule.holds(&operation));
    let mut rules: Vec<String> = matching.map(|rule| rule.as_str().into()).collect();
    if writing_key.is_some_and(|key| key.info.terms.confirm_all) {
        rules.push("each write of this key".into());
    }
    rules
}

/// Lets a command go on, unless a rule holds it and it has no pass. It returns whether a person let it through.
pub fn pass(call: &Call, classes: &[Class], url: Option<&str>, tool: Option<ToolUse>) -> Result<bool> {
    let urls = url.into_iter().map(String::from).collect();
    let operation =
        Operation { classes: classes.into(), urls, tool: tool.map(|tool| tool.name), ..Operation::default() };
    let rules = rules_on(call, operation, tool.is_some_and(|tool| tool.writes));
    // One command may come here several times, as for its page and then for a file of that page.
    let Some(rule) = rules.iter().find(|rule| !call.passed_rules.lock().contains(rule)).cloned() else {
        return Ok(!rules.is_empty());
    };
    let digest = call.daemon.digest(&(&call.fingerprint, call.caller.owner.name(), &call.place, url));
    if let Some(held) = call.daemon.holds.spend_pass(&digest) {
        call.passed_rules.lock().extend(rules);
        call.record.note_confirmed(held.record().confirmed_via);
        return Ok(true);
    }
    let summary = Summary {
        action: tool.map_or(call.record.command(), |tool| format!("a run of {}", tool.name)),
        url: url.map(without_credentials),
        rule: Some(rule),
        form: tool.map(|tool| fields_of(tool.input)).unwrap_or_default(),
        ..Summary::default()
    };
    let request = NewHold { profile: call.place.1.clone(), ..NewHold::new(Subject::Command, summary, digest) };
    Err(raise_change(call, request, |_, _| Ok(())))
}

/// The result of something that has already happened.
struct WithheldResult(HoldResult);

impl HeldAction for WithheldResult {
    async fn run(self, _: &Call, _: &Held, _: Approved) -> Result<HoldResult> {
        Ok(self.0)
    }
}

/// Holds `result` if `tab` has gone from the page `before` to one that a further `read` rule covers.
///
/// An act cannot be repeated as other commands are, so its result is kept, and the approval hands it over.
pub fn check_result(call: &Call, tab: &Tab, before: &str, result: impl FnOnce() -> HoldResult) -> Result<()> {
    let read_rules = |url: &str| {
        rules_on(call, Operation { classes: vec![Class::Read], urls: vec![url.into()], ..Operation::default() }, false)
    };
    let (url, already_passed) = (tab.url(), read_rules(before));
    let Some(rule) = read_rules(&url).into_iter().find(|rule| !already_passed.contains(rule)) else { return Ok(()) };
    let request = NewHold {
        subject: Subject::Result { tab: tab.id.clone() },
        summary: Summary {
            action: call.record.command(),
            url: Some(without_credentials(&url)),
            rule: Some(rule),
            ..Summary::default()
        },
        digest: jawb_protocol::random_hex(32),
        profile: tab.session.profile().map(String::from),
        reason: Some(Reason::AlwaysConfirm),
        page: Default::default(),
    };
    Err(hold(&call.daemon, &call.caller, request, WithheldResult(result()))?.required())
}
