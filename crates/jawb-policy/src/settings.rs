//! The settings in `config.toml`.

use std::path::PathBuf;

use jawb_protocol::text::{excerpt, line};
use jawb_protocol::{Code, Error, Result};
use toml_edit::{Document, Item, TableLike};

use crate::address::{HostPattern, HostRules};

/// Every setting.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// `browser.path`
    pub browser_path: Option<PathBuf>,
    /// `browser.headed`
    pub headed: bool,
    /// `egress.allow` and `egress.deny`
    pub hosts: HostRules,
    /// `approval.timeout_s`
    pub approval_timeout_s: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { browser_path: None, headed: false, hosts: HostRules::default(), approval_timeout_s: 120 }
    }
}

/// A key, what it takes, and how to set it. The setter returns `None` for a value that does not fit.
type Key = (&'static str, &'static str, fn(&mut Settings, &Item) -> Option<()>);

const HOSTS: &str = r#"a list of hosts without scheme or port, such as ["example.com", "*.example.com", "127.0.0.1"]"#;

const KEYS: [Key; 5] = [
    ("browser.path", "the path of Chromium, in quotes", |s, v| v.as_str().map(|v| s.browser_path = Some(v.into()))),
    ("browser.headed", "true or false", |s, v| v.as_bool().map(|v| s.headed = v)),
    ("egress.allow", HOSTS, |s, v| hosts(v).map(|v| s.hosts.allow = Some(v))),
    ("egress.deny", HOSTS, |s, v| hosts(v).map(|v| s.hosts.deny = v)),
    ("approval.timeout_s", "a number of seconds from 1 to 3600", |s, v| {
        v.as_integer().filter(|v| (1..=3600).contains(v)).map(|v| s.approval_timeout_s = v.unsigned_abs())
    }),
];

fn hosts(value: &Item) -> Option<Vec<HostPattern>> {
    value.as_array()?.iter().map(|pattern| HostPattern::parse(pattern.as_str()?)).collect()
}

impl Settings {
    /// Parses the text of a settings file. `file` names it in errors.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        let fault = |offset: Option<usize>, message: String, hint: String| {
            let number = 1 + text.bytes().take(offset.unwrap_or(0)).filter(|byte| *byte == b'\n').count();
            Error::new(Code::Config, format!("{file} line {number}: {message}"), hint)
        };
        let document = Document::parse(text).map_err(|error| {
            let hint = "Correct that line. Text needs quotes, and a Windows path needs single ones.";
            fault(error.span().map(|span| span.start), line(error.message()), hint.into())
        })?;
        let mut settings = Self::default();
        let mut seen = Vec::new();
        for (name, offset, value) in leaves(document.as_table(), "") {
            let Some((_, takes, set)) = KEYS.iter().find(|(key, ..)| *key == name) else {
                let nearest = KEYS.iter().map(|(key, ..)| *key).min_by_key(|key| strsim::levenshtein(key, &name));
                let hint = format!("Did you mean {}?", nearest.unwrap_or_default());
                return Err(fault(offset, format!("there is no setting {}", excerpt(&name)), hint));
            };
            if seen.contains(&name) {
                return Err(fault(offset, format!("{name} is set twice"), "Keep one of the two.".into()));
            }
            if set(&mut settings, value).is_none() {
                let written = value.span().and_then(|span| text.get(span)).unwrap_or_default();
                return Err(fault(offset, format!("{name} cannot be {}", line(written)), format!("It takes {takes}.")));
            }
            seen.push(name);
        }
        Ok(settings)
    }
}

/// Every value under `table`, with its dotted name in lower case and the offset of its key.
fn leaves<'a>(table: &'a dyn TableLike, prefix: &str) -> Vec<(String, Option<usize>, &'a Item)> {
    let leaf = |(key, item): (&str, &'a Item)| {
        let name = format!("{prefix}{}", key.to_lowercase());
        match item.as_table_like() {
            Some(inner) => leaves(inner, &format!("{name}.")),
            None => vec![(name, table.key(key).and_then(|key| key.span()).map(|span| span.start), item)],
        }
    };
    table.iter().flat_map(leaf).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Settings> {
        Settings::parse(text, "config.toml")
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean = parse("[egress]\nallow = [\"a.example\"]\n").unwrap();
        assert_ne!(clean, Settings::default());
        for saved in [
            "\u{FEFF}[egress]\r\nallow = ['a.example']\r\n",
            "[Egress]\nALLOW = [\"A.Example\"]",
            "egress.allow=[' a.example']",
        ] {
            assert_eq!(parse(saved).unwrap(), clean, "{saved}");
        }
    }

    #[test]
    fn an_unknown_key_names_its_line_and_the_nearest_key() {
        let error = parse("# mine\n[egress]\nalow = []").unwrap_err();
        assert_eq!(error.message, "config.toml line 3: there is no setting \"egress.alow\"");
        assert_eq!(error.hint, "Did you mean egress.allow?");
    }

    #[test]
    fn a_wrong_value_names_its_line_and_what_fits() {
        let error = parse("\negress.allow = [\"http://a.example\"]").unwrap_err();
        assert_eq!(error.message, "config.toml line 2: egress.allow cannot be [\"http://a.example\"]");
        assert!(error.hint.contains("without scheme"));
    }

    #[test]
    fn one_key_in_two_cases_is_ambiguous() {
        assert!(parse("[egress]\nallow = []\nAllow = []").unwrap_err().message.contains("set twice"));
    }
}
