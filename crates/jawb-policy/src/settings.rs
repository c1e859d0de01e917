//! The settings in `config.toml`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jawb_protocol::text::{excerpt, line};
use jawb_protocol::{Code, Error, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toml_edit::{Document, DocumentMut, Item, TableLike};
use url::Url;

use crate::address::{HostPattern, HostRules};

macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($(#[$meta:meta])* $variant:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($(#[$meta])* $variant),* }
    )*};
}

choices! {
    /// What becomes of a purchase.
    Gate { Allow, #[default] Approve, Deny }
    /// Whether payment context is enforced.
    Detection { Standard, #[default] Strict }
    /// Whether the operating system must verify whoever approves.
    Assurance { Asserted, #[default] VerifiedIfAvailable, Verified }
    /// Whether a public page may reach this machine and its network.
    LocalNetwork { Allow, #[default] Deny }
    /// A way to ask a person.
    Channel { Desktop, Prompt, #[default] Terminal }
}

/// Every setting. `KEYS` has the name of each.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub browser_path: Option<PathBuf>,
    pub headed: bool,
    pub gate: Gate,
    pub profile_gates: BTreeMap<String, Gate>,
    pub detection: Detection,
    pub approval_timeout_s: u64,
    pub assurance: Assurance,
    pub channels: Vec<Channel>,
    pub autonomous: bool,
    pub always_confirm: Vec<crate::always::Rule>,
    pub hosts: HostRules,
    pub local_network: LocalNetwork,
    pub proxy: Option<Url>,
    pub trust: Vec<PathBuf>,
    /// No setting: the rules of the policy packs that are in force.
    pub pack: crate::pack::Pack,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            browser_path: None,
            headed: false,
            gate: Gate::default(),
            profile_gates: BTreeMap::new(),
            detection: Detection::default(),
            approval_timeout_s: 120,
            assurance: Assurance::default(),
            channels: vec![Channel::Desktop, Channel::Prompt, Channel::Terminal],
            autonomous: false,
            always_confirm: Vec::new(),
            hosts: HostRules::default(),
            local_network: LocalNetwork::default(),
            proxy: None,
            trust: Vec::new(),
            pack: Default::default(),
        }
    }
}

/// A key, what it takes, how to read it, and how to set it. The setter returns `None` for a value that does not fit.
type Key = (&'static str, &'static str, fn(&Settings) -> Value, fn(&mut Settings, &Item) -> Option<()>);

const HOSTS: &str = r#"a list of hosts without scheme or port, such as ["example.com", "*.example.com", "127.0.0.1"]"#;
const GATE: &str = "purchase.gate";

#[rustfmt::skip]
const KEYS: [Key; 14] = [
    (GATE, r#""approve", "deny" or "allow""#, |s| json!(s.gate), |s, v| choice(v.as_str()?).map(|v| s.gate = v)),
    ("purchase.detection", r#""strict" or "standard""#,
        |s| json!(s.detection), |s, v| choice(v.as_str()?).map(|v| s.detection = v)),
    ("approval.timeout_s", "a number of seconds from 1 to 3600", |s| json!(s.approval_timeout_s),
        |s, v| v.as_integer().filter(|v| (1..=3600).contains(v)).map(|v| s.approval_timeout_s = v.unsigned_abs())),
    ("approval.assurance", r#""verified-if-available", "verified" or "asserted""#,
        |s| json!(s.assurance), |s, v| choice(v.as_str()?).map(|v| s.assurance = v)),
    ("approval.channels", r#"a list of one or more of "desktop", "prompt" and "terminal""#,
        |s| json!(s.channels), |s, v| list(v, choice).filter(|v| !v.is_empty()).map(|v| s.channels = v)),
    ("approval.autonomous", "true or false", |s| json!(s.autonomous), |s, v| v.as_bool().map(|v| s.autonomous = v)),
    ("approval.always_confirm", r#"a list such as ["upload", "submit@bank.example", "tool:com.example.mail.*", "keys"]"#,
        |s| json!(s.always_confirm), |s, v| list(v, crate::always::Rule::parse).map(|v| s.always_confirm = v)),
    ("egress.allow", HOSTS, |s| json!(s.hosts.allow), |s, v| list(v, HostPattern::parse).map(|v| s.hosts.allow = Some(v))),
    ("egress.deny", HOSTS, |s| json!(s.hosts.deny), |s, v| list(v, HostPattern::parse).map(|v| s.hosts.deny = v)),
    ("egress.local_network", r#""deny" or "allow""#,
        |s| json!(s.local_network), |s, v| choice(v.as_str()?).map(|v| s.local_network = v)),
    ("egress.proxy", r#"an http:// or socks5:// address, such as "http://user:password@proxy:3128""#,
        |s| json!(s.proxy.clone().map(masked)), |s, v| proxy_url(v.as_str()?).map(|v| s.proxy = Some(v))),
    ("tls.trust", r#"a list of PEM files, such as ["/home/me/dev-ca.pem"]"#,
        |s| json!(s.trust), |s, v| list(v, |path| Some(path.into())).map(|v| s.trust = v)),
    ("browser.path", "the path of Chromium, in quotes",
        |s| json!(s.browser_path), |s, v| v.as_str().map(|v| s.browser_path = Some(v.into()))),
    ("browser.headed", "true or false", |s| json!(s.headed), |s, v| v.as_bool().map(|v| s.headed = v)),
];

fn choice<T: DeserializeOwned>(word: &str) -> Option<T> {
    serde_json::from_value(word.trim().to_lowercase().into()).ok()
}

fn list<T>(value: &Item, each: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(|item| each(item.as_str()?)).collect()
}

/// A proxy's address, in which `http://` may be left out.
pub fn proxy_url(text: &str) -> Option<Url> {
    let url =
        Url::parse(&if text.contains("://") { text.trim().into() } else { format!("http://{}", text.trim()) }).ok()?;
    (matches!(url.scheme(), "http" | "socks5" | "socks5h") && url.has_host()).then_some(url)
}

fn masked(mut url: Url) -> Url {
    let _ = url.password().is_some().then(|| url.set_password(Some("xxxx")));
    url
}

/// The row of `name`, and the profile that it is for. The error is a message and a hint.
fn key_of(name: &str) -> Result<(&'static Key, Option<&str>), (String, String)> {
    let (profile, own) = name.strip_prefix("profiles.").and_then(|rest| rest.split_once('.')).unzip();
    let own = own.unwrap_or(name);
    match KEYS.iter().find(|(key, ..)| *key == own) {
        Some(_) if profile.is_some() && own != GATE => {
            Err((format!("{own} cannot be set for one profile"), "Set it for all.".into()))
        }
        Some(key) => Ok((key, profile)),
        None => {
            let distance = |key: &&str| {
                strsim::levenshtein(key, own).min(strsim::levenshtein(key.rsplit('.').next().unwrap_or(key), own))
            };
            let nearest = KEYS.iter().map(|(key, ..)| *key).min_by_key(distance).unwrap_or_default();
            Err((format!("there is no setting {}", excerpt(name)), format!("Did you mean {nearest}?")))
        }
    }
}

/// `text` with `name` set to `value`, or without it. Comments and all else stay as they are.
pub fn edit(text: &str, name: &str, value: Option<&str>) -> Result<String> {
    let name = name.trim().to_lowercase();
    let mut document: DocumentMut =
        text.parse().map_err(|_| Settings::parse(text, "config.toml").err().unwrap_or_else(|| unfit(&name, "")))?;
    let known = key_of(&name).map_err(|(message, hint)| Error::new(Code::Config, message, hint));
    let (tables, last) = name.rsplit_once('.').unwrap_or(("", &name));
    let spelled = |table: &dyn TableLike, part: &str| {
        table.iter().map(|(key, _)| key).find(|key| key.eq_ignore_ascii_case(part)).unwrap_or(part).to_owned()
    };
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for part in tables.split('.').filter(|part| !part.is_empty()) {
        let mut new = toml_edit::Table::new();
        new.set_implicit(true);
        let part = spelled(table, part);
        table = table.entry(&part).or_insert(new.into()).as_table_like_mut().ok_or_else(|| unfit(&name, "a table"))?;
    }
    let last = spelled(table, last);
    match value {
        // A key that is no setting can still be taken out.
        None if table.remove(&last).is_none() => drop(known?),
        None => {}
        Some(typed) => {
            let (_, takes, _, set) = known?.0;
            // As it is typed in a shell, text has no quotes and a list may have no brackets.
            let items = typed
                .trim_matches(['[', ']'])
                .split(',')
                .map(|item| item.trim().trim_matches(['"', '\'']))
                .filter(|item| !item.is_empty());
            let readings = [typed.parse().ok(), Some(typed.into()), Some(toml_edit::Value::Array(items.collect()))];
            let fits = |value: &toml_edit::Value| set(&mut Settings::default(), &Item::Value(value.clone())).is_some();
            let mut value = readings.into_iter().flatten().find(fits).ok_or_else(|| unfit(&name, takes))?;
            let slot = table.entry(&last).or_insert(Item::None);
            *value.decor_mut() = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *slot = Item::Value(value);
        }
    }
    Ok(document.to_string())
}

fn unfit(name: &str, takes: &str) -> Error {
    Error::new(Code::Config, format!("{} cannot have that value", line(name)), format!("It takes {takes}."))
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
            let ((_, takes, _, set), profile) =
                key_of(&name).map_err(|(message, hint)| fault(offset, message, hint))?;
            let mut own = Self::default();
            if seen.contains(&name) {
                return Err(fault(offset, format!("{name} is set twice"), "Keep one of the two.".into()));
            }
            if set(if profile.is_some() { &mut own } else { &mut settings }, value).is_none() {
                let written = value
                    .span()
                    .and_then(|span| text.get(span))
                    .filter(|written| !written.contains('@'))
                    .unwrap_or("that");
                return Err(fault(offset, format!("{name} cannot be {}", line(written)), format!("It takes {takes}.")));
            }
            settings.profile_gates.extend(profile.map(|profile| (profile.to_owned(), own.gate)));
            seen.push(name);
        }
        Ok(settings)
    }

    /// The gate of a profile. A session without one has the global value.
    pub fn gate_of(&self, profile: Option<&str>) -> Gate {
        profile.and_then(|profile| self.profile_gates.get(profile)).copied().unwrap_or(self.gate)
    }

    /// The value of the setting `name`, with any password masked.
    pub fn get(&self, name: &str) -> Result<Value> {
        let name = name.trim().to_lowercase();
        let ((.., get, _), profile) =
            key_of(&name).map_err(|(message, hint)| Error::new(Code::Config, message, hint))?;
        Ok(if profile.is_some() { json!(self.gate_of(profile)) } else { get(self) })
    }

    /// The name of every setting.
    pub fn names(&self) -> Vec<String> {
        let profiles = self.profile_gates.keys().map(|profile| format!("profiles.{profile}.{GATE}"));
        KEYS.iter().map(|(key, ..)| (*key).into()).chain(profiles).collect()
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
