//! The rules of `approval.always_confirm`, which name what only a person may let through.

use jawb_protocol::Class;
use jawb_protocol::facts::ActFacts;
use serde::{Serialize, Serializer};

use crate::address::{HostPattern, canonical};
use crate::field;

/// One rule: `CLASS`, `CLASS@HOST`, `HOST`, `tool:PATTERN` or `keys`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    /// The rule as it is shown and stored, in lower case.
    text: String,
    condition: Condition,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Condition {
    Class(Class),
    ClassAtHost(Class, HostPattern),
    /// Anything at the host but reading and navigating.
    Host(HostPattern),
    Tool(String),
    WriteWithKey,
}

/// Something that is about to be done, as the rules see it.
#[derive(Debug, Default)]
pub struct Operation<'a> {
    /// Every class that it belongs to, and not only the strictest.
    pub classes: Vec<Class>,
    /// The addresses of its page, its frame and its form.
    pub urls: Vec<String>,
    /// The tool that it calls.
    pub tool: Option<&'a str>,
    /// Whether it is a write that a scoped key makes.
    pub is_write_with_key: bool,
}

/// The class that a rule calls `word`. The classes that always need a person have no rule.
fn class_named(word: &str) -> Option<Class> {
    Some(match word {
        "read" => Class::Read,
        "navigate" => Class::Navigate,
        "interact" => Class::Interact,
        "submit" => Class::Submit,
        "download" => Class::Download,
        "upload" => Class::Upload,
        "credential" => Class::Credential,
        "script" => Class::Script,
        "local-network" => Class::LocalNetwork,
        "purchase" | "purchase-like" => Class::PurchaseLike,
        _ => return None,
    })
}

/// Whether `pattern` is the tool's name, or ends in `*` and is the start of that name.
pub fn tool_matches(pattern: &str, tool: &str) -> bool {
    let tool = tool.to_lowercase();
    match pattern.strip_suffix('*') {
        Some(start) => tool.starts_with(start),
        None => pattern == tool,
    }
}

pub fn is_tool_pattern(pattern: &str) -> bool {
    let name = pattern.strip_suffix('*').unwrap_or(pattern);
    !pattern.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
}

/// The classes of an act, leaving aside whether it is a purchase.
pub fn classes_of(facts: &ActFacts) -> Vec<Class> {
    let may_do_anything = facts.script && !facts.read_only;
    let mut classes = vec![Class::Interact];
    if facts.sends.is_some() || may_do_anything {
        classes.push(Class::Submit);
    }
    if facts.uploads || may_do_anything {
        classes.push(Class::Upload);
    }
    if facts.writes.as_ref().is_some_and(|written| field::kind(written).is_secret()) {
        classes.push(Class::Credential);
    }
    if facts.script {
        classes.push(Class::Script);
    }
    classes
}

/// Whether an act sends a form or a file, or runs a script that may.
pub fn is_write(facts: &ActFacts) -> bool {
    facts.sends.is_some() || facts.uploads || (facts.script && !facts.read_only)
}

impl Rule {
    pub fn parse(written: &str) -> Option<Self> {
        let text = written.trim().to_lowercase();
        let condition = if let Some(pattern) = text.strip_prefix("tool:") {
            is_tool_pattern(pattern).then(|| Condition::Tool(pattern.into()))?
        } else if let Some((word, host)) = text.split_once('@') {
            Condition::ClassAtHost(class_named(word)?, HostPattern::parse(host)?)
        } else if text == "keys" {
            Condition::WriteWithKey
        } else if text.contains('.') || text == "localhost" {
            Condition::Host(HostPattern::parse(&text)?)
        } else {
            // A word without a dot must be a class. Taking it for a host would hide a typing mistake.
            Condition::Class(class_named(&text)?)
        };
        Some(Self { text, condition })
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether this rule makes `operation` wait for a person.
    pub fn holds(&self, operation: &Operation) -> bool {
        let is_at = |pattern: &HostPattern| {
            let mut hosts = operation.urls.iter().filter_map(|url| canonical(url::Url::parse(url).ok()?.host_str()?));
            hosts.any(|host| pattern.matches(&host))
        };
        match &self.condition {
            Condition::Class(class) => operation.classes.contains(class),
            Condition::ClassAtHost(class, host) => operation.classes.contains(class) && is_at(host),
            Condition::Host(host) => {
                operation.classes.iter().any(|class| !matches!(class, Class::Read | Class::Navigate)) && is_at(host)
            }
            Condition::Tool(pattern) => operation.tool.is_some_and(|tool| tool_matches(pattern, tool)),
            Condition::WriteWithKey => operation.is_write_with_key,
        }
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_rule_holds_what_it_names_and_nothing_else() {
        let operation = |classes: &[Class], url: &str| Operation {
            classes: classes.into(),
            urls: vec![url.into()],
            ..Operation::default()
        };
        let operations = [
            operation(&[Class::Interact, Class::Upload], "https://a.example/"),
            operation(&[Class::Interact, Class::Submit], "https://BANK.example:8443/x"),
            operation(&[Class::Navigate], "https://bank.example/"),
            Operation { tool: Some("com.example.mail.send"), ..Operation::default() },
            Operation { is_write_with_key: true, ..operation(&[Class::Submit], "https://bank.example.net/") },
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
            assert_eq!((0..5).filter(|index| parsed.holds(&operations[*index])).collect::<Vec<_>>(), held, "{rule}");
        }
        assert!(
            ["uplaod", "config", "submit@", "tool:", "tool:*.send", ""].iter().all(|rule| Rule::parse(rule).is_none())
        );
    }
}
