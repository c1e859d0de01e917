//! `approval.always_confirm`: what only a person may let through.

use jawb_protocol::Class;
use jawb_protocol::facts::ActFacts;
use serde::Serialize;

use crate::address::{HostPattern, canonical};
use crate::field;

/// `CLASS`, `CLASS@HOST`, `HOST`, `tool:PATTERN` or `keys`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Rule(String);

/// Something that is about to be done.
#[derive(Debug, Default)]
pub struct Deed<'a> {
    /// Each that it is of, and not only the strictest.
    pub classes: Vec<Class>,
    /// The addresses of its page and its frame.
    pub urls: Vec<String>,
    pub tool: Option<&'a str>,
    pub is_keyed_write: bool,
}

fn class(word: &str) -> Option<Class> {
    serde_json::from_value(word.replace("purchase-like", "purchase").replace("purchase", "purchase-like").into())
        .ok()
        .filter(|class| *class <= Class::PurchaseLike)
}

/// Whether `pattern` is the tool's name, or ends in `*` and is the start of it.
pub fn tool_matches(pattern: &str, tool: &str) -> bool {
    let tool = tool.to_lowercase();
    pattern.strip_suffix('*').map_or(pattern == tool, |start| tool.starts_with(start))
}

pub fn is_tool_pattern(pattern: &str) -> bool {
    !pattern.is_empty()
        && pattern.strip_suffix('*').unwrap_or(pattern).chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

/// The classes of an act, but for a purchase.
pub fn classes_of(facts: &ActFacts) -> Vec<Class> {
    let is_secret = facts.writes.as_ref().is_some_and(|own| field::kind(own).is_secret());
    let may_do_anything = facts.script && !facts.read_only;
    let signs = [
        (true, Class::Interact),
        (facts.sends.is_some() || may_do_anything, Class::Submit),
        (facts.uploads || may_do_anything, Class::Upload),
        (is_secret, Class::Credential),
        (facts.script, Class::Script),
    ];
    signs.into_iter().filter_map(|(holds, class)| holds.then_some(class)).collect()
}

/// Whether an act sends a form or a file, or runs a script that may.
pub fn is_write(facts: &ActFacts) -> bool {
    facts.sends.is_some() || facts.uploads || (facts.script && !facts.read_only)
}

impl Rule {
    pub fn parse(written: &str) -> Option<Self> {
        let rule = written.trim().to_lowercase();
        let fits = match (rule.strip_prefix("tool:"), rule.split_once('@')) {
            (Some(pattern), _) => is_tool_pattern(pattern),
            (_, Some((word, host))) => class(word).is_some() && HostPattern::parse(host).is_some(),
            // A bare word that is no class is a slip, and not a host.
            _ => {
                rule == "keys"
                    || class(&rule).is_some()
                    || ((rule.contains('.') || rule == "localhost") && HostPattern::parse(&rule).is_some())
            }
        };
        fits.then_some(Self(rule))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn holds(&self, deed: &Deed) -> bool {
        let hosts = || deed.urls.iter().filter_map(|url| canonical(url::Url::parse(url).ok()?.host_str()?));
        let is_at =
            |host: &str| HostPattern::parse(host).is_some_and(|pattern| hosts().any(|own| pattern.matches(&own)));
        let is_of = |word: &str| class(word).is_some_and(|class| deed.classes.contains(&class));
        match (self.0.strip_prefix("tool:"), self.0.split_once('@')) {
            (Some(pattern), _) => deed.tool.is_some_and(|tool| tool_matches(pattern, tool)),
            (_, Some((word, host))) => is_of(word) && is_at(host),
            _ if self.0 == "keys" => deed.is_keyed_write,
            _ if class(&self.0).is_some() => is_of(&self.0),
            _ => deed.classes.iter().any(|class| *class >= Class::Interact) && is_at(&self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_rule_holds_its_own_and_nothing_else() {
        let deed =
            |classes: &[Class], url: &str| Deed { classes: classes.into(), urls: vec![url.into()], ..Deed::default() };
        let deeds = [
            deed(&[Class::Interact, Class::Upload], "https://a.example/"),
            deed(&[Class::Interact, Class::Submit], "https://BANK.example:8443/x"),
            deed(&[Class::Navigate], "https://bank.example/"),
            Deed { tool: Some("com.example.mail.send"), ..Deed::default() },
            Deed { is_keyed_write: true, ..deed(&[Class::Submit], "https://bank.example.net/") },
        ];
        for (rule, held) in [
            ("Upload", vec![0]),
            ("submit", vec![1, 4]),
            ("submit@bank.example", vec![1]),
            ("bank.example", vec![1]),
            ("tool:com.example.mail.*", vec![3]),
            ("tool:com.example.mail", vec![]),
            ("keys", vec![4]),
        ] {
            let parsed = Rule::parse(rule).unwrap();
            assert_eq!((0..5).filter(|index| parsed.holds(&deeds[*index])).collect::<Vec<_>>(), held, "{rule}");
        }
        assert!(
            ["uplaod", "config", "submit@", "tool:", "tool:*.send", ""].iter().all(|rule| Rule::parse(rule).is_none())
        );
    }
}
