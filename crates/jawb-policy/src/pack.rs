//! Policy packs. A pack's rules are applied after the usual decision, and can only make it stricter.

use jawb_protocol::Reason;
use jawb_protocol::facts::{ActFacts, Control, Form};
use jawb_protocol::text::{excerpt, line};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::address::{HostPattern, canonical};
use crate::always::Rule;
use crate::classify::Ruling;
use crate::purchase::content::segments;
use crate::settings::Settings;
use crate::words::Words;

const MOST_RULES: usize = 200;
/// The `[policy]` of one pack, or of all that are in force.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pack {
    pub purchase_phrases: Vec<String>,
    pub order_calls: Vec<String>,
    pub deny_hosts: Vec<String>,
    pub always_confirm: Vec<String>,
}

/// `HOST/PATH` or `/PATH`, in which `*` stands for one segment.
fn order_call(written: &str) -> Option<(Option<HostPattern>, Vec<String>)> {
    let (host, path) = written.trim().split_once('/').filter(|_| !written.trim().contains(['?', '#', ' ', '{']))?;
    // Another tool's placeholder, or a path without its first slash, would never match.
    let is_pattern = |part: &str| part.starts_with(':') || (part.contains('*') && part != "*");
    if path.split('/').any(is_pattern) || !(host.is_empty() || host.contains(['.', '[']) || host == "localhost") {
        return None;
    }
    let host = if host.is_empty() { None } else { Some(HostPattern::parse(host)?) };
    Some((host, segments(path))).filter(|(_, segments)| !segments.is_empty())
}

impl Pack {
    /// Each list, with its key.
    pub fn lists(&self) -> [(&'static str, &Vec<String>); 4] {
        [
            ("purchase_phrases", &self.purchase_phrases),
            ("order_calls", &self.order_calls),
            ("deny_hosts", &self.deny_hosts),
            ("always_confirm", &self.always_confirm),
        ]
    }

    /// The key of the first list that has something wrong, and what that is.
    pub fn fault(&self) -> Option<(&'static str, String)> {
        type Fits = fn(&str) -> bool;
        let forms: [(Fits, &str); 4] = [
            (|phrase| !Words::of(phrase).is_empty(), "a phrase"),
            (|call| order_call(call).is_some(), "HOST/PATH or /PATH, such as shop.example/carts/*/commit"),
            (|host| HostPattern::parse(host).is_some(), "a host, such as example.com or *.example.com"),
            (|rule| Rule::parse(rule).is_some(), "a rule, such as upload or submit@bank.example"),
        ];
        self.lists().into_iter().zip(forms).find_map(|((key, list), (fits, form))| {
            let wrong = list.iter().find(|entry| entry.len() > 200 || line(entry) != **entry || !fits(entry));
            let too_long = (list.len() > MOST_RULES).then(|| format!("a list has {MOST_RULES} entries at most"));
            Some((key, too_long.or(wrong.map(|entry| format!("{} is not {form}", excerpt(entry))))?))
        })
    }

    /// Each rule, for a person to read.
    pub fn in_words(&self) -> Vec<String> {
        let verbs = ["holds as a purchase what says", "holds as a purchase a write to", "denies", "always asks for"];
        let lists = self.lists().into_iter().zip(verbs);
        lists.flat_map(|((_, list), verb)| list.iter().map(move |entry| format!("{verb} {entry}"))).collect()
    }

    /// The rules of both, each once.
    pub fn and(mut self, other: &Self) -> Self {
        for (rules, others) in [
            (&mut self.purchase_phrases, &other.purchase_phrases),
            (&mut self.order_calls, &other.order_calls),
            (&mut self.deny_hosts, &other.deny_hosts),
            (&mut self.always_confirm, &other.always_confirm),
        ] {
            let new: Vec<String> = others.iter().filter(|rule| !rules.contains(rule)).cloned().collect();
            rules.extend(new);
        }
        self
    }

    /// `settings`, with this pack in force.
    pub fn over(&self, settings: &Settings) -> Settings {
        let mut settings = Settings { pack: self.clone(), ..settings.clone() };
        settings.hosts.deny.extend(self.deny_hosts.iter().filter_map(|host| HostPattern::parse(host)));
        settings.always_confirm.extend(self.always_confirm.iter().filter_map(|rule| Rule::parse(rule)));
        settings
    }

    /// Whether one of its phrases stands in `text`.
    pub fn is_said_in(&self, text: &str) -> bool {
        let phrases: Vec<_> = self.purchase_phrases.iter().map(|phrase| Words::of(phrase)).collect();
        !phrases.is_empty() && Words::of(text).has(&phrases)
    }

    fn names(&self, controls: &[Control]) -> bool {
        controls.iter().flat_map(|control| &control.labels).any(|label| self.is_said_in(label))
    }

    /// Whether a button of `form` has one of its phrases.
    pub fn lists_form(&self, form: &Form) -> bool {
        self.names(&form.buttons)
    }

    /// Whether a write to `url` is one of its order calls.
    pub(crate) fn lists_call(&self, url: &Url) -> bool {
        self.order_calls.iter().filter_map(|call| order_call(call)).any(|(hosts, wanted)| {
            let (host, path) = (url.host_str().and_then(canonical), segments(url.path()));
            hosts.is_none_or(|hosts| host.is_some_and(|host| hosts.matches(&host)))
                && wanted.len() == path.len()
                && wanted.iter().zip(&path).all(|(wanted, segment)| wanted == "*" || wanted == segment)
        })
    }

    /// What becomes of an act that has `ruling` without a pack.
    pub fn raise(&self, ruling: Ruling, facts: &ActFacts) -> Ruling {
        if !ruling.is_order() && self.names(&facts.activates) { Ruling::order(Reason::PolicyPack) } else { ruling }
    }
}

#[cfg(test)]
mod tests;
