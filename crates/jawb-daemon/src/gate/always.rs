//! What a person must let through because of a rule or a key, although it is no purchase.
//!
//! An act's hold runs it when it is approved. For any other command the approval is a pass, which its repeat spends.

use jawb_browser::{Act, Action, Prepared, Tab};
use jawb_policy::always::{self, Deed};
use jawb_policy::credentials;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::{MASK, cut, line};
use jawb_protocol::{Class, FormField, Result, Summary};
use serde_json::{Map, Value};

use crate::call::{Call, without_credentials};
use crate::holds::Subject;
use crate::keys::Key;

const MOST_INSTALLATIONS: usize = 50;

/// A call of an extension's tool.
#[derive(Clone, Copy)]
pub struct ToolRun<'a> {
    pub name: &'a str,
    pub writes: bool,
    pub input: &'a Map<String, Value>,
}

/// A tool's input as a person is shown it.
pub(super) fn fields_of(input: &Map<String, Value>) -> Vec<FormField> {
    input.iter().take(40).map(|(name, value)| field_of(name, value)).collect()
}

pub(super) fn field_of(name: &str, value: &Value) -> FormField {
    let shown = value.as_str().map_or_else(|| value.to_string(), String::from);
    let value = if credentials::is_named(name) { MASK.into() } else { cut(&line(&credentials::mask(&shown)), 200) };
    FormField { name: cut(&line(name), 80), value }
}

impl Call {
    /// The rule that holds `deed`.
    fn rule_on(&self, deed: Deed, is_write: bool) -> Option<String> {
        let key = self.caller.key.as_ref().filter(|_| is_write);
        let deed = Deed { is_keyed_write: key.is_some(), ..deed };
        let settings = self.daemon.settings();
        let rule = settings.always_confirm.iter().find(|rule| rule.holds(&deed)).map(|rule| rule.as_str().into());
        rule.or(key.filter(|key| key.info.terms.confirm_all).map(|_| "each write of this key".into()))
            .filter(|_| !self.caller.is_person)
    }

    /// The rule that holds an act, or a later step of it that has these `facts`.
    pub(super) fn rule_on_act(&self, tab: &Tab, act: &Act, frame: Option<&str>, facts: &ActFacts) -> Option<String> {
        let tool = if let Action::Tool(name, _) = &act.action { Some(name.as_str()) } else { None };
        let urls = [Some(tab.url()), frame.map(String::from), facts.sends.as_ref().map(|form| form.action.clone())];
        self.rule_on(
            Deed {
                classes: always::classes_of(facts),
                urls: urls.into_iter().flatten().collect(),
                tool,
                ..Deed::default()
            },
            always::is_write(facts),
        )
        .or_else(|| {
            let urls: Vec<_> = facts.activates.iter().filter_map(|control| control.href.clone()).collect();
            let follows = (!urls.is_empty()).then(|| Deed { classes: vec![Class::Navigate], urls, ..Deed::default() });
            self.rule_on(follows?, false)
        })
    }

    /// Fails if the act is a write for which its key has no room. With `spends`, it counts one.
    pub(super) fn check_writes(&self, tab: &Tab, prepared: &Prepared, spends: bool) -> Result<()> {
        let url = prepared.facts.sends.as_ref().map_or(tab.url(), |form| form.action.clone());
        let host = url::Url::parse(&url).ok().and_then(|url| url.host_str().map(String::from)).unwrap_or_default();
        self.with_key(|key| {
            if always::is_write(&prepared.facts) { self.daemon.check_rate(key, &host, spends) } else { Ok(()) }
        })
    }

    /// Lets a command that is no act go on, unless a rule holds it and it has no pass. It gives whether it spent one.
    pub fn pass(&self, class: Class, url: Option<&str>, tool: Option<ToolRun>) -> Result<bool> {
        let deed = Deed {
            classes: vec![class],
            urls: url.into_iter().map(String::from).collect(),
            tool: tool.map(|tool| tool.name),
            ..Deed::default()
        };
        let Some(rule) = self.rule_on(deed, tool.is_some_and(|tool| tool.writes)) else { return Ok(false) };
        let digest = self.daemon.digest(&(&self.fingerprint, &self.caller.agent, url));
        // One command may come here twice: as a read and as a navigation, or for its page and for a file of that.
        if self.passed.lock().as_ref().is_some_and(|passed| passed.0 == digest || passed.1 == rule) {
            return Ok(true);
        }
        if let Some(held) = self.daemon.holds.spend_pass(&digest) {
            *self.passed.lock() = Some((digest, rule));
            let mut step = self.step.lock();
            (step.confirmed_via, step.decision) = (held.record().confirmed_via, jawb_protocol::Decision::Confirm);
            return Ok(true);
        }
        let command = self.step.lock().command.clone();
        let action = tool.map_or(command, |tool| format!("a run of {}", tool.name));
        let form = tool.map(|tool| fields_of(tool.input)).unwrap_or_default();
        let summary =
            Summary { action, url: url.map(without_credentials), rule: Some(rule), form, ..Summary::default() };
        self.hold(Subject::new(Class::Escalated, summary, digest), |_, _| Ok(())).map(|()| false)
    }

    /// Holds a key's first use from an installation.
    pub fn check_installation(&self, key: &Key) -> Result<()> {
        let (id, installation) = (key.info.id.clone(), self.caller.installation.clone());
        if self.daemon.find_key(|own| own.info.id == id && own.info.installations.contains(&installation)).is_some() {
            return Ok(());
        }
        let client = self.caller.client.as_deref().unwrap_or("a program");
        let access = Some(format!(
            "the key {}, to {client} at {}",
            key.info.terms,
            if installation.is_empty() { "no named installation" } else { &installation }
        ));
        let summary = Summary {
            action: "first use".into(),
            access,
            rule: Some("a key's first use from an installation".into()),
            ..Summary::default()
        };
        let (digest, profile) = (self.daemon.digest(&(&id, &installation)), key.info.terms.use_profile.clone());
        self.hold(Subject { profile, ..Subject::new(Class::Access, summary, digest) }, move |daemon, _| {
            daemon.with_keys(true, |keys| {
                for known in keys.iter_mut().filter(|key| key.info.id == id).map(|key| &mut key.info.installations) {
                    known.insert(0, installation.clone());
                    known.truncate(MOST_INSTALLATIONS);
                }
                Ok(())
            })
        })
    }
}
