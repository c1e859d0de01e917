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
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum $name { $($(#[$meta])* $variant),* }
    )*};
}

choices! {
    /// Whether a purchase is allowed, held for approval, or denied.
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

impl Gate {
    /// The stricter of two gates. `Deny` is the strictest, then `Approve`, then `Allow`.
    pub fn stricter(self, other: Gate) -> Gate {
        match (self, other) {
            (Gate::Deny, _) | (_, Gate::Deny) => Gate::Deny,
            (Gate::Approve, _) | (_, Gate::Approve) => Gate::Approve,
            (Gate::Allow, Gate::Allow) => Gate::Allow,
        }
    }
}

/// All the settings. `KEYS` gives the name that each setting has in the file.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub browser_path: Option<PathBuf>,
    pub headed: bool,
    pub third_party_cookies: bool,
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
    /// The rules of the policy packs that are in force. These do not come from the settings file.
    pub pack: crate::pack::Pack,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            browser_path: None,
            headed: false,
            third_party_cookies: true,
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

/// One key of the settings file.
struct Key {
    name: &'static str,
    /// Describes the valid values, for error messages.
    takes: &'static str,
    get: fn(&Settings) -> Value,
    /// Returns `None` if the value is not valid.
    set: fn(&mut Settings, &Item) -> Option<()>,
}

const HOSTS: &str = r#"a list of hosts without scheme or port, such as ["example.com", "*.example.com", "127.0.0.1"]"#;
const GATE: &str = "purchase.gate";

const KEYS: [Key; 15] = [
    Key {
        name: GATE,
        takes: r#""approve", "deny" or "allow""#,
        get: |settings| json!(settings.gate),
        set: |settings, value| {
            settings.gate = choice(value.as_str()?)?;
            Some(())
        },
    },
    Key {
        name: "purchase.detection",
        takes: r#""strict" or "standard""#,
        get: |settings| json!(settings.detection),
        set: |settings, value| {
            settings.detection = choice(value.as_str()?)?;
            Some(())
        },
    },
    Key {
        name: "approval.timeout_s",
        takes: "a number of seconds from 1 to 3600",
        get: |settings| json!(settings.approval_timeout_s),
        set: |settings, value| {
            settings.approval_timeout_s =
                value.as_integer().filter(|seconds| (1..=3600).contains(seconds))?.unsigned_abs();
            Some(())
        },
    },
    Key {
        name: "approval.assurance",
        takes: r#""verified-if-available", "verified" or "asserted""#,
        get: |settings| json!(settings.assurance),
        set: |settings, value| {
            settings.assurance = choice(value.as_str()?)?;
            Some(())
        },
    },
    Key {
        name: "approval.channels",
        takes: r#"a list of one or more of "desktop", "prompt" and "terminal""#,
        get: |settings| json!(settings.channels),
        set: |settings, value| {
            settings.channels = list(value, choice).filter(|channels| !channels.is_empty())?;
            Some(())
        },
    },
    Key {
        name: "approval.autonomous",
        takes: "true or false",
        get: |settings| json!(settings.autonomous),
        set: |settings, value| {
            settings.autonomous = value.as_bool()?;
            Some(())
        },
    },
    Key {
        name: "approval.always_confirm",
        takes: r#"a list such as ["upload", "submit@bank.example", "tool:com.example.mail.*", "keys"]"#,
        get: |settings| json!(settings.always_confirm),
        set: |settings, value| {
            settings.always_confirm = list(value, crate::always::Rule::parse)?;
            Some(())
        },
    },
    Key {
        name: "egress.allow",
        takes: HOSTS,
        get: |settings| json!(settings.hosts.allow),
        set: |settings, value| {
            settings.hosts.allow = Some(list(value, HostPattern::parse)?);
            Some(())
        },
    },
    Key {
        name: "egress.deny",
        takes: HOSTS,
        get: |settings| json!(settings.hosts.deny),
        set: |settings, value| {
            settings.hosts.deny = list(value, HostPattern::parse)?;
            Some(())
        },
    },
    Key {
        name: "egress.local_network",
        takes: r#""deny" or "allow""#,
        get: |settings| json!(settings.local_network),
        set: |settings, value| {
            settings.local_network = choice(value.as_str()?)?;
            Some(())
        },
    },
    Key {
        name: "egress.proxy",
        takes: r#"an http:// or socks5:// address, such as "http://user:password@proxy:3128""#,
        get: |settings| json!(settings.proxy.clone().map(masked)),
        set: |settings, value| {
            settings.proxy = Some(proxy_url(value.as_str()?)?);
            Some(())
        },
    },
    Key {
        name: "tls.trust",
        takes: r#"a list of PEM files, such as ["/home/me/dev-ca.pem"]"#,
        get: |settings| json!(settings.trust),
        set: |settings, value| {
            settings.trust = list(value, |path| Some(path.into()))?;
            Some(())
        },
    },
    Key {
        name: "browser.path",
        takes: "the path of Chromium, in quotes",
        get: |settings| json!(settings.browser_path),
        set: |settings, value| {
            settings.browser_path = Some(value.as_str()?.into());
            Some(())
        },
    },
    Key {
        name: "browser.headed",
        takes: "true or false",
        get: |settings| json!(settings.headed),
        set: |settings, value| {
            settings.headed = value.as_bool()?;
            Some(())
        },
    },
    Key {
        name: "browser.third_party_cookies",
        takes: "true or false",
        get: |settings| json!(settings.third_party_cookies),
        set: |settings, value| {
            settings.third_party_cookies = value.as_bool()?;
            Some(())
        },
    },
];

fn choice<T: DeserializeOwned>(word: &str) -> Option<T> {
    serde_json::from_value(word.trim().to_lowercase().into()).ok()
}

fn list<T>(value: &Item, each: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    value.as_array()?.iter().map(|item| each(item.as_str()?)).collect()
}

/// Parses a proxy's address, in which `http://` may be left out.
pub fn proxy_url(text: &str) -> Option<Url> {
    let address = if text.contains("://") { text.trim().into() } else { format!("http://{}", text.trim()) };
    Url::parse(&address).ok().filter(|url| matches!(url.scheme(), "http" | "socks5" | "socks5h") && url.has_host())
}

fn masked(mut url: Url) -> Url {
    if url.password().is_some() {
        let _ = url.set_password(Some("xxxx"));
    }
    url
}

/// Finds the key called `name`. For a name such as `profiles.work.purchase.gate`, also returns the profile.
fn key_of(name: &str) -> Result<(&'static Key, Option<&str>)> {
    let (profile, key_name) = name.strip_prefix("profiles.").and_then(|rest| rest.split_once('.')).unzip();
    let key_name = key_name.unwrap_or(name);
    let Some(key) = KEYS.iter().find(|key| key.name == key_name) else {
        let message = format!("there is no setting {}", excerpt(name));
        return Err(Error::new(Code::Config, message, format!("Did you mean {}?", nearest_key(key_name))));
    };
    if profile.is_some() && key.name != GATE {
        return Err(Error::new(Code::Config, format!("{key_name} cannot be set for one profile"), "Set it for all."));
    }
    Ok((key, profile))
}

/// The key whose full name or last part is spelled most like `misspelled`.
fn nearest_key(misspelled: &str) -> &'static str {
    let distance = |name: &&str| {
        let last_part = name.rsplit('.').next().unwrap_or(name);
        strsim::levenshtein(name, misspelled).min(strsim::levenshtein(last_part, misspelled))
    };
    KEYS.iter().map(|key| key.name).min_by_key(distance).unwrap_or_default()
}

/// Returns the settings file `text` with `name` set to `value`, or with `name` removed if `value` is `None`.
///
/// Comments and all other lines stay as they are.
pub fn edit(text: &str, name: &str, value: Option<&str>) -> Result<String> {
    let name = name.trim().to_lowercase();
    let mut document: DocumentMut = text
        .parse()
        .map_err(|_| Settings::parse(text, "config.toml").err().unwrap_or_else(|| invalid_value(&name, "")))?;
    let (tables, last) = name.rsplit_once('.').unwrap_or(("", &name));
    let spelling_in = |table: &dyn TableLike, part: &str| {
        table.iter().map(|(key, _)| key).find(|key| key.eq_ignore_ascii_case(part)).unwrap_or(part).to_owned()
    };
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for part in tables.split('.').filter(|part| !part.is_empty()) {
        let mut new = toml_edit::Table::new();
        new.set_implicit(true);
        let part = spelling_in(table, part);
        table = table
            .entry(&part)
            .or_insert(new.into())
            .as_table_like_mut()
            .ok_or_else(|| invalid_value(&name, "a table"))?;
    }
    let last = spelling_in(table, last);
    if let Some(typed) = value {
        let (key, _) = key_of(&name)?;
        let mut value = parse_typed_value(key, typed).ok_or_else(|| invalid_value(&name, key.takes))?;
        let slot = table.entry(&last).or_insert(Item::None);
        *value.decor_mut() = slot.as_value().map(|old| old.decor().clone()).unwrap_or_default();
        *slot = Item::Value(value);
    } else if table.remove(&last).is_none() {
        // An unknown name is an error only if it is not in the file, so that a misspelled key can be removed.
        key_of(&name)?;
    }
    Ok(document.to_string())
}

/// Reads a value that was typed in a shell, where text has no quotes and a list may have no brackets.
fn parse_typed_value(key: &Key, typed: &str) -> Option<toml_edit::Value> {
    let items = typed
        .trim_matches(['[', ']'])
        .split(',')
        .map(|item| item.trim().trim_matches(['"', '\'']))
        .filter(|item| !item.is_empty());
    let readings = [typed.parse().ok(), Some(typed.into()), Some(toml_edit::Value::Array(items.collect()))];
    let is_valid =
        |value: &toml_edit::Value| (key.set)(&mut Settings::default(), &Item::Value(value.clone())).is_some();
    readings.into_iter().flatten().find(is_valid)
}

fn invalid_value(name: &str, takes: &str) -> Error {
    Error::new(Code::Config, format!("{} cannot have that value", line(name)), format!("It takes {takes}."))
}

impl Settings {
    /// Parses the text of a settings file. `file` is the file's name, for error messages.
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
        for Entry { name, offset, value } in entries(document.as_table(), "") {
            let (key, profile) = key_of(&name).map_err(|error| fault(offset, error.message, error.hint))?;
            if seen.contains(&name) {
                return Err(fault(offset, format!("{name} is set twice"), "Keep one of the two.".into()));
            }
            let mut profile_settings = Self::default();
            let target = if profile.is_some() { &mut profile_settings } else { &mut settings };
            if (key.set)(target, value).is_none() {
                // A value with an `@` may hold a proxy's password, so the message does not repeat such a value.
                let written = value
                    .span()
                    .and_then(|span| text.get(span))
                    .filter(|written| !written.contains('@'))
                    .unwrap_or("that");
                let message = format!("{name} cannot be {}", line(written));
                return Err(fault(offset, message, format!("It takes {}.", key.takes)));
            }
            if let Some(profile) = profile {
                settings.profile_gates.insert(profile.to_owned(), profile_settings.gate);
            }
            seen.push(name);
        }
        Ok(settings)
    }

    /// The gate of a profile. The global gate applies if there is no profile, or if the profile sets no gate.
    pub fn gate_of(&self, profile: Option<&str>) -> Gate {
        profile.and_then(|profile| self.profile_gates.get(profile)).copied().unwrap_or(self.gate)
    }

    /// The value of the setting `name`, with any password masked.
    pub fn get(&self, name: &str) -> Result<Value> {
        let name = name.trim().to_lowercase();
        let (key, profile) = key_of(&name)?;
        Ok(if profile.is_some() { json!(self.gate_of(profile)) } else { (key.get)(self) })
    }

    /// The name of every setting.
    pub fn names(&self) -> Vec<String> {
        let profiles = self.profile_gates.keys().map(|profile| format!("profiles.{profile}.{GATE}"));
        KEYS.iter().map(|key| key.name.into()).chain(profiles).collect()
    }
}

/// One value in a settings file.
struct Entry<'a> {
    /// The full dotted name, in lower case.
    name: String,
    /// The byte offset of the key in the file.
    offset: Option<usize>,
    value: &'a Item,
}

/// Every value in `table` and in its nested tables.
fn entries<'a>(table: &'a dyn TableLike, prefix: &str) -> Vec<Entry<'a>> {
    let mut found = Vec::new();
    for (key, value) in table.iter() {
        let name = format!("{prefix}{}", key.to_lowercase());
        if let Some(inner) = value.as_table_like() {
            found.extend(entries(inner, &format!("{name}.")));
        } else {
            let offset = table.key(key).and_then(|key| key.span()).map(|span| span.start);
            found.push(Entry { name, offset, value });
        }
    }
    found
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
    fn the_stricter_gate_wins_in_either_order() {
        let loosest_first = [Gate::Allow, Gate::Approve, Gate::Deny];
        for (index, looser) in loosest_first.into_iter().enumerate() {
            for &stricter in &loosest_first[index..] {
                assert_eq!(looser.stricter(stricter), stricter);
                assert_eq!(stricter.stricter(looser), stricter);
            }
        }
    }

    #[test]
    fn one_key_in_two_cases_is_ambiguous() {
        assert!(parse("[egress]\nallow = []\nAllow = []").unwrap_err().message.contains("set twice"));
    }
}
