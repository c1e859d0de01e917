//! One step of a workflow or a scenario.

use jawb_protocol::Target;
use jawb_protocol::commands::{DialogAnswer, Direction, Emulate, MockAdd, Modifier};
use jawb_protocol::text::excerpt;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Each step's name, and an example of what it takes.
const FORMS: [(&str, &str); 31] = [
    ("open", r#""/path""#),
    ("click", r#""Sign in""#),
    ("dblclick", r#""report.txt""#),
    ("rightclick", r#""report.txt""#),
    ("drag", r#"{ target = "Card", to = "Done" }"#),
    ("fill", r#"{ target = "Email", value = "a@example.com" }"#),
    ("fill_secret", r#"{ target = "Email", ref = "uat.username" }"#),
    ("type", r#"{ target = "Search", text = "tea" }"#),
    ("paste", r#"{ target = "Notes", text = "Two words" }"#),
    ("select", r#"{ target = "Size", value = "Large" }"#),
    ("check", r#""I agree""#),
    ("uncheck", r#""Newsletter""#),
    ("press", r#""Enter""#),
    ("hover", r#""Menu""#),
    ("scroll", r#""down""#),
    ("submit", r#""Search""#),
    ("wait", r#""idle""#),
    ("viewport", r#""mobile""#),
    ("emulate", r#"{ color_scheme = "dark" }"#),
    ("mock", r#"{ glob = "/api/*", status = 500 }"#),
    ("switch", r#""popup""#),
    ("screenshot", "true"),
    ("screens", r#"{ viewports = ["mobile", "desktop"], schemes = ["light", "dark"] }"#),
    ("expect_text", r#""Thank you""#),
    ("expect_no_text", r#""Error""#),
    ("expect_element", r#"{ role = "button", text = "Save" }"#),
    ("expect_no_element", r#"{ css = ".spinner" }"#),
    ("expect_url", r#""**/search*""#),
    ("expect_screenshot", r#""pictures/home.png""#),
    ("expect_accessible", "true"),
    ("expect_no_console_errors", "true"),
];
const UNSUPPORTED: [&str; 3] = ["upload", "download", "media"];
/// Those that an observation gives. A slip would otherwise pass for an element that is absent.
const ROLES: &str = "button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab menuitem \
    menuitemcheckbox menuitemradio treeitem heading img dialog alertdialog progressbar meter canvas video audio clickable text";
const MOST_SCREENS: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub name: String,
    /// What it was given, as it reads in a report.
    pub detail: String,
    pub action: Action,
    pub timeout_ms: Option<u64>,
    pub dialog: DialogAnswer,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Open(String),
    Click(Target, Vec<Modifier>),
    Dblclick(Target, Vec<Modifier>),
    Rightclick(Target, Vec<Modifier>),
    DragTo(Target, Target),
    DragBy(Target, [i32; 2]),
    Fill(Target, String),
    FillSecret(Target, String),
    Type(Target, String),
    Paste(Option<Target>, String),
    Select(Target, Vec<String>),
    Check(Target),
    Uncheck(Target),
    /// The number says how often the key is pressed.
    Press(Option<Target>, String, Option<usize>),
    Hover(Target),
    Scroll(Option<Target>, Direction),
    Submit(Target),
    /// The paths are from the scenario's folder.
    Upload(Target, Vec<String>),
    Viewport(String),
    Emulate(Box<Emulate>),
    Mock(MockAdd),
    Switch(Switch),
    Screenshot {
        target: Option<Target>,
        full: bool,
    },
    Screens(Screens),
    /// A condition of `wait`, and its target.
    Expect(String, Option<Target>),
    ExpectScreenshot(StoredPicture),
    ExpectAccessible,
    ExpectNoConsoleErrors,
    /// A step that is known, and that this run cannot take.
    Unsupported,
}

/// The tab in which the later steps are taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Switch {
    /// The one that the page has last opened.
    Popup,
    /// The one that opened this popup.
    Opener,
}

/// What the page must look like.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredPicture {
    /// A PNG, by its path from the scenario's folder.
    pub file: String,
    pub target: Option<Target>,
    pub full: bool,
    /// How many pixels may differ.
    pub tolerance: u64,
}

/// Each viewport in each colour scheme.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Screens(pub Vec<(String, String)>);

type Parsed<T> = Result<T, String>;

/// The keys of a table that have not been taken.
struct Table(Map<String, Value>);

impl Table {
    /// A value that is no table stands for the one key `short`.
    fn new(value: &Value, short: &str) -> Self {
        Self(value.as_object().cloned().unwrap_or_else(|| Map::from_iter([(short.into(), value.clone())])))
    }

    /// The value of whichever of `names` is there.
    fn optional<T>(&mut self, names: &[&str], parse: impl Fn(&Value) -> Parsed<T>) -> Parsed<Option<T>> {
        let found = names.iter().find_map(|name| self.0.remove_entry(*name));
        found.map(|(name, value)| parse(&value).map_err(|cause| format!("{name}: {cause}"))).transpose()
    }

    fn required<T>(&mut self, names: &[&str], parse: impl Fn(&Value) -> Parsed<T>) -> Parsed<T> {
        self.optional(names, parse)?.ok_or_else(|| format!("{} is missing", names[0]))
    }

    fn end<T>(&self, parsed: T) -> Parsed<T> {
        self.0.keys().next().map_or(Ok(parsed), |key| Err(format!("it takes no {}", excerpt(key))))
    }
}

fn typed<T: DeserializeOwned>(value: &Value) -> Parsed<T> {
    T::deserialize(value).map_err(|error| error.to_string())
}

fn text(value: &Value) -> Parsed<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err("it must be text in quotes".into()),
    }
}

fn words(value: &Value) -> Parsed<String> {
    Some(text(value)?).filter(|text| !text.trim().is_empty()).ok_or("it is empty".into())
}

fn list(value: &Value) -> Parsed<Vec<String>> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    if items.is_empty() { Err("it is empty".into()) } else { items.iter().map(words).collect() }
}

fn choice<T: DeserializeOwned>(value: &Value) -> Parsed<T> {
    typed(&words(value)?.to_lowercase().into())
}

fn role(value: &Value) -> Parsed<String> {
    let written = words(value)?;
    let role = written.split(':').next().unwrap_or_default().trim().to_lowercase();
    ROLES.split(' ').any(|own| own == role).then_some(written).ok_or_else(|| {
        let nearest = ROLES
            .split(' ')
            .min_by_key(|own| strsim::levenshtein(own, &jawb_protocol::text::cut(&role, 40)))
            .unwrap_or_default();
        format!("no element has the role {}; the nearest is {nearest}", excerpt(&role))
    })
}

fn target(value: &Value) -> Parsed<Target> {
    let mut table = Table::new(value, "text");
    let (text, role, css) =
        (table.optional(&["text"], words)?, table.optional(&["role"], role)?, table.optional(&["css"], words)?);
    let nth = table.optional(&["nth"], typed)?.map(std::num::NonZero::get);
    let target = match table.end((text, role, css))? {
        (Some(text), None, None) => Target::text(text),
        (None, Some(role), None) => Target::role(role),
        (Some(text), Some(role), None) => Target::role(format!("{role}:{text}")),
        (None, None, Some(css)) => Target::css(css),
        _ => return Err("a target has text, role, both, or css alone".into()),
    };
    Ok(Target { nth, ..target })
}

/// A target, also where it is wrapped as the other steps' is.
fn lone_target(value: &Value) -> Parsed<Target> {
    target(value.get("target").filter(|_| value.as_object().is_some_and(|own| own.len() == 1)).unwrap_or(value))
}

/// A click's target, and the keys that it holds down.
fn click(value: &Value) -> Parsed<(Target, Vec<Modifier>)> {
    let mut table = Table::new(value, "text");
    let modifiers = table.optional(&["modifiers"], |keys| {
        list(keys)?.into_iter().map(|key| choice(&key.into())).collect::<Parsed<Vec<_>>>()
    })?;
    Ok((lone_target(&Value::Object(table.0))?, modifiers.unwrap_or_default()))
}

/// One end of a drag: a target, or a place in the viewport such as `[120, 340]`.
fn target_or_place(value: &Value) -> Parsed<Target> {
    if value.is_array() { Ok(Target { at: Some(typed(value)?), ..Target::default() }) } else { target(value) }
}

fn drag(table: &mut Table) -> Parsed<Action> {
    let from = table.required(&["target"], target_or_place)?;
    match (table.optional(&["to"], target_or_place)?, table.optional(&["by"], typed)?) {
        (Some(to), None) => Ok(Action::DragTo(from, to)),
        (None, Some(by)) => Ok(Action::DragBy(from, by)),
        _ => Err("it takes either to or by".into()),
    }
}

fn times(value: &Value) -> Parsed<usize> {
    let times = typed(value)?;
    if (1..=jawb_protocol::limit::PRESSES).contains(&times) { Ok(times) } else { Err("it is from 1 to 100".into()) }
}

fn viewport(size: String) -> Parsed<String> {
    let size = size.trim().to_lowercase();
    let is_side = |side: &str| side.parse().is_ok_and(|side: u32| (100..=8000).contains(&side));
    let fits =
        matches!(&*size, "mobile" | "desktop") || size.split_once('x').is_some_and(|(a, b)| is_side(a) && is_side(b));
    fits.then(|| size.clone())
        .ok_or_else(|| format!("{} is not mobile, desktop or a size such as 1024x768", excerpt(&size)))
}

fn condition(value: &Value) -> Parsed<String> {
    let condition = words(value)?;
    let kind = condition
        .split_once(':')
        .filter(|(_, rest)| !rest.trim().is_empty())
        .map(|(kind, _)| kind.trim().to_lowercase());
    let fits = condition.eq_ignore_ascii_case("idle")
        || matches!(kind.as_deref(), Some("text" | "no-text" | "element" | "gone" | "url"));
    fits.then_some(condition)
        .ok_or("it waits for text:TEXT, no-text:TEXT, element:CSS, gone:CSS, url:GLOB or idle".into())
}

impl Screens {
    /// Without a list, mobile and desktop, or light and dark.
    pub fn new(viewports: Option<Vec<String>>, schemes: Option<Vec<String>>) -> Parsed<Self> {
        let schemes = schemes.unwrap_or_else(|| vec!["light".into(), "dark".into()]);
        let mut all = Vec::new();
        for size in viewports.unwrap_or_else(|| vec!["mobile".into(), "desktop".into()]) {
            for scheme in &schemes {
                let pair = (viewport(size.clone())?, scheme.to_lowercase());
                if !matches!(&*pair.1, "light" | "dark") {
                    return Err(format!("{} is not light or dark", excerpt(scheme)));
                }
                all.extend((!all.contains(&pair)).then_some(pair));
                if all.len() > MOST_SCREENS {
                    return Err(format!("viewports and schemes make {MOST_SCREENS} combinations at most"));
                }
            }
        }
        Ok(Self(all))
    }
}

impl Action {
    fn parse(name: &str, value: &Value) -> Parsed<Self> {
        let within = |short, parse: fn(&mut Table) -> Parsed<Self>| {
            let mut table = Table::new(value, short);
            parse(&mut table).and_then(|action| table.end(action))
        };
        let is_bare = *value == true || value.as_object().is_some_and(Map::is_empty);
        Ok(match name {
            "open" => Self::Open(words(value)?),
            "click" => click(value).map(|(target, modifiers)| Self::Click(target, modifiers))?,
            "dblclick" => click(value).map(|(target, modifiers)| Self::Dblclick(target, modifiers))?,
            "rightclick" => click(value).map(|(target, modifiers)| Self::Rightclick(target, modifiers))?,
            "drag" => within("target", drag)?,
            "check" => Self::Check(lone_target(value)?),
            "uncheck" => Self::Uncheck(lone_target(value)?),
            "hover" => Self::Hover(lone_target(value)?),
            "submit" => Self::Submit(lone_target(value)?),
            "fill" => within("value", |own| {
                Ok(Self::Fill(own.required(&["target"], target)?, own.required(&["value"], text)?))
            })?,
            "fill_secret" => within("ref", |own| {
                Ok(Self::FillSecret(own.required(&["target"], target)?, own.required(&["ref"], words)?))
            })?,
            "type" => within("text", |own| {
                Ok(Self::Type(own.required(&["target"], target)?, own.required(&["text", "value"], text)?))
            })?,
            "paste" => within("text", |table| {
                Ok(Self::Paste(table.optional(&["target"], target)?, table.required(&["text", "value"], text)?))
            })?,
            "select" => within("value", |own| {
                Ok(Self::Select(
                    own.required(&["target"], target)?,
                    own.required(&["value", "option", "options"], list)?,
                ))
            })?,
            "press" => within("key", |table| {
                let focused = table.optional(&["target"], target)?;
                Ok(Self::Press(focused, table.required(&["key"], text)?, table.optional(&["times"], times)?))
            })?,
            "scroll" => within("direction", |own| {
                Ok(Self::Scroll(own.optional(&["target"], target)?, own.required(&["direction"], choice)?))
            })?,
            "viewport" => Self::Viewport(viewport(words(value)?)?),
            "emulate" => Self::Emulate(typed(value)?),
            "mock" => Self::Mock(typed(value)?),
            "switch" => Self::Switch(choice(value)?),
            "expect_screenshot" => within("file", |table| {
                Ok(Self::ExpectScreenshot(StoredPicture {
                    file: table.required(&["file"], words)?,
                    target: table.optional(&["target"], target)?,
                    full: table.optional(&["full"], typed)? == Some(true),
                    tolerance: table.optional(&["tolerance"], typed)?.unwrap_or(0),
                }))
            })?,
            "expect_accessible" if is_bare => Self::ExpectAccessible,
            "screenshot" if is_bare => Self::Screenshot { target: None, full: false },
            "screenshot" => within("target", |own| {
                Ok(Self::Screenshot {
                    target: own.optional(&["target"], target)?,
                    full: own.optional(&["full"], typed)? == Some(true),
                })
            })?,
            "screens" if is_bare => Self::Screens(Screens::new(None, None)?),
            "screens" => within("viewports", |own| {
                Screens::new(own.optional(&["viewports"], list)?, own.optional(&["schemes"], list)?).map(Self::Screens)
            })?,
            "wait" => Self::Expect(condition(value)?, None),
            "expect_text" => Self::Expect(format!("text:{}", words(value)?), None),
            "expect_no_text" => Self::Expect(format!("no-text:{}", words(value)?), None),
            "expect_url" => Self::Expect(format!("url:{}", words(value)?), None),
            "expect_element" => Self::Expect("element".into(), Some(lone_target(value)?)),
            "expect_no_element" => Self::Expect("gone".into(), Some(lone_target(value)?)),
            "expect_no_console_errors" if is_bare => Self::ExpectNoConsoleErrors,
            _ => return Err("it takes only true".into()),
        })
    }
}

/// A value as TOML writes it on one line.
pub fn written(value: &Value) -> String {
    match value {
        Value::Object(fields) => {
            let mut pairs: Vec<_> = fields.iter().map(|(key, value)| format!("{key} = {}", written(value))).collect();
            pairs.sort_by_key(|pair| {
                ["nth", "timeout_ms", "dialog"].iter().any(|last| pair.starts_with(last)) as i8
                    - pair.starts_with("target") as i8
            });
            format!("{{ {} }}", pairs.join(", "))
        }
        Value::Array(items) => format!("[{}]", items.iter().map(written).collect::<Vec<_>>().join(", ")),
        // JSON's escapes are TOML's too, but that TOML takes no bare DEL.
        plain => plain.to_string().replace('\u{7F}', "\\u007f"),
    }
}

impl Step {
    /// The step in a table, or what is wrong with it and how it should look.
    pub fn parse(value: &Value) -> Parsed<Self> {
        let mut table = Table(value.as_object().cloned().ok_or(r#"a step is a table, such as { click = "Sign in" }"#)?);
        let (timeout_ms, dialog) =
            (table.optional(&["timeout_ms"], typed::<u64>)?, table.optional(&["dialog"], choice)?);
        if timeout_ms.is_some_and(|ms| !(1..=jawb_protocol::limit::TIMEOUT_MS).contains(&ms)) {
            return Err("timeout_ms is from 1 to 3600000".into());
        }
        let names = FORMS.iter().map(|(name, _)| *name).chain(UNSUPPORTED);
        let (known, unknown): (Vec<_>, Vec<_>) =
            table.0.iter().partition(|(key, _)| names.clone().any(|name| name == *key));
        let (name, given) = match (&known[..], unknown.first()) {
            ([(name, given)], None) => (name.as_str(), *given),
            ([], Some((key, _))) => {
                let start = jawb_protocol::text::cut(key, 40);
                let near = |name: &str| {
                    strsim::jaro_winkler(&start, name) + strsim::normalized_damerau_levenshtein(&start, name)
                };
                let (name, form) = FORMS.iter().max_by(|a, b| near(a.0).total_cmp(&near(b.0))).unwrap_or(&FORMS[0]);
                return Err(format!("there is no step {}; the nearest is {{ {name} = {form} }}", excerpt(key)));
            }
            ([_], Some((key, _))) => {
                return Err(format!("beside its action a step takes timeout_ms and dialog, and no {}", excerpt(key)));
            }
            _ => return Err(format!("a step has one action, and this has {}", known.len())),
        };
        let action = match FORMS.iter().find(|(own, _)| *own == name) {
            Some((_, form)) => Action::parse(name, given)
                .map_err(|cause| format!("{name}: {cause}; write it as {{ {name} = {form} }}"))?,
            None => Action::Unsupported,
        };
        // A header is often a credential, and a report is made to be shared.
        let is_private = matches!(&action, Action::Emulate(emulate) if !emulate.headers.is_empty());
        let detail = if *given == true || is_private { String::new() } else { written(given) };
        Ok(Self { name: name.into(), detail, action, timeout_ms, dialog: dialog.unwrap_or_default() })
    }

    /// Like [`Self::parse`], for a run that may upload.
    pub fn parse_with_uploads(value: &Value) -> Parsed<Self> {
        let step = Self::parse(value)?;
        let Some(given) = value.get("upload") else { return Ok(step) };
        let mut table = Table::new(given, "files");
        let mut parse =
            || Ok(Action::Upload(table.required(&["target"], target)?, table.required(&["files", "file"], list)?));
        let form = r#"{ upload = { target = "Photo", file = "cat.png" } }"#;
        let action = parse().and_then(|action| table.end(action));
        Ok(Self { action: action.map_err(|cause| format!("upload: {cause}; write it as {form}"))?, ..step })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;
    use crate::document::Document;

    fn parse(step: &str) -> Parsed<Step> {
        Step::parse(&Document::parse(&format!("step = {step}")).unwrap().root["step"])
    }

    #[test]
    fn each_form_that_an_error_suggests_is_valid_and_is_found_from_a_slip() {
        for (name, form) in FORMS {
            assert_eq!(parse(&format!("{{ {} = {form} }}", name.to_uppercase())).unwrap().name, name);
            let slip = format!("{}{}", &name[..name.len() - 2], &name[name.len() - 1..]);
            assert!(
                parse(&format!("{{ {slip}x = {form} }}")).unwrap_err().ends_with(&format!("{{ {name} = {form} }}")),
                "{slip}x"
            );
        }
    }

    #[test]
    fn anything_unrecognised_is_rejected() {
        for step in [
            "{ click = { id = 3 } }",
            "{ click = { css = 'a', text = 'b' } }",
            "{ click = { text = 'a', nth = 0 } }",
            "{ click = 'a', hover = 'b' }",
            "{ expect_no_element = { role = 'buton' } }",
            "{ click = 'a', retries = 2 }",
            "{ fill = { target = 'a', value = 'b', slowly = true } }",
            "{ expect_text = ' ' }",
            "{ expect_no_console_errors = false }",
            "{ wait = 500 }",
            "{ click = { text = 'a', modifiers = ['Hyper'] } }",
            "{ drag = { target = 'a' } }",
            "{ drag = { target = 'a', to = 'b', by = [1, 2] } }",
            "{ drag = { target = 'a', to = [-1, 2] } }",
            "{ press = { key = 'a', times = 0 } }",
            "{ screens = { viewports = ['../x'] } }",
            "{ open = '/', timeout_ms = 0 }",
            "{}",
        ] {
            assert!(parse(step).is_err(), "{step}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), ..Config::default() })]

        #[test]
        fn any_text_is_written_so_that_it_reads_back(value in "(?s).*") {
            let step = parse(&written(&json!({ "fill": { "target": "a", "value": value } }))).unwrap();
            prop_assert_eq!(step.action, Action::Fill(Target::text("a"), value));
        }
    }
}
