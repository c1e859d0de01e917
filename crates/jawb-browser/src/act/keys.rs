//! Turns the name of a key or a chord into the events that a US keyboard sends.

use jawb_protocol::commands::Modifier;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result, hint};
use serde::Serialize;
use serde_json::{Value, json};

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

/// A modifier's bit, key code and names. The first name is its `key`.
const MODIFIERS: [(u8, u32, &[&str]); 4] = [
    (CONTROL, 17, &["Control", "Ctrl"]),
    (ALT, 18, &["Alt", "Option"]),
    (SHIFT, 16, &["Shift"]),
    (META, 91, &["Meta", "Cmd", "Command", "Super"]),
];

const NAMED: [(u32, &[&str]); 15] = [
    (13, &["Enter", "Return", "NumpadEnter"]),
    (9, &["Tab"]),
    (27, &["Escape", "Esc"]),
    (8, &["Backspace"]),
    (46, &["Delete", "Del"]),
    (45, &["Insert"]),
    (36, &["Home"]),
    (35, &["End"]),
    (33, &["PageUp"]),
    (34, &["PageDown"]),
    (37, &["ArrowLeft", "Left"]),
    (38, &["ArrowUp", "Up"]),
    (39, &["ArrowRight", "Right"]),
    (40, &["ArrowDown", "Down"]),
    (93, &["ContextMenu"]),
];

/// A key's two characters, its `code` and its key code.
const PUNCTUATION: [(&str, &str, u32); 12] = [
    ("  ", "Space", 32),
    ("-_", "Minus", 189),
    ("=+", "Equal", 187),
    ("[{", "BracketLeft", 219),
    ("]}", "BracketRight", 221),
    ("\\|", "Backslash", 220),
    (";:", "Semicolon", 186),
    ("'\"", "Quote", 222),
    (",<", "Comma", 188),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

/// The `modifiers` of an input event while `keys` are down.
pub fn modifier_bits(keys: &[Modifier]) -> u8 {
    let bit_of = |key: &Modifier| match key {
        Modifier::Shift => SHIFT,
        Modifier::Control => CONTROL,
        Modifier::Alt => ALT,
        Modifier::Meta => META,
    };
    keys.iter().fold(0, |bits, key| bits | bit_of(key))
}

/// The events that press the modifiers in `bits`, or that release them.
pub fn modifier_events(bits: u8, down: bool) -> Vec<Value> {
    let (kind, modifiers) = if down { ("rawKeyDown", bits) } else { ("keyUp", 0) };
    let keys = MODIFIERS.iter().filter(|(bit, ..)| bits & bit != 0);
    keys.map(|(_, key_code, names)| key_event(kind, names[0], &format!("{}Left", names[0]), *key_code, modifiers))
        .collect()
}

fn key_event(kind: &str, key: &str, code: &str, key_code: u32, modifiers: u8) -> Value {
    json!({ "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": key_code, "modifiers": modifiers })
}

/// One press of a key, with the modifiers that are held.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Stroke {
    key: String,
    code: String,
    key_code: u32,
    modifiers: u8,
    /// Whether each modifier is sent as a separate key event. The Shift of a capital letter is not.
    chord: bool,
}

/// What keys can cause. This is the `keys` argument of `keyFacts` in `facts.js`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Effects {
    pub text: bool,
    pub enter: bool,
    pub space: bool,
    pub access_key: Option<String>,
}

impl Stroke {
    /// The key that types `c`.
    pub fn typing(c: char) -> Self {
        let named = |key: &str, key_code| Self { key: key.into(), code: key.into(), key_code, ..Self::default() };
        let digit = SHIFTED_DIGITS.find(c).and_then(|at| u32::try_from(at).ok());
        let (code, key_code, shifted) = match (c, digit) {
            ('\n' | '\r', _) => return named("Enter", 13),
            ('\t', _) => return named("Tab", 9),
            ('a'..='z' | 'A'..='Z', _) => {
                (format!("Key{}", c.to_ascii_uppercase()), c.to_ascii_uppercase().into(), c.is_uppercase())
            }
            ('0'..='9', _) => (format!("Digit{c}"), c.into(), false),
            (_, Some(digit)) => (format!("Digit{digit}"), 48 + digit, true),
            _ => match PUNCTUATION.iter().find(|(pair, ..)| pair.contains(c)) {
                Some((pair, code, key_code)) => ((*code).into(), *key_code, !pair.starts_with(c)),
                None => (String::new(), 0, false),
            },
        };
        Self { key: c.into(), code, key_code, modifiers: if shifted { SHIFT } else { 0 }, chord: false }
    }

    /// Parses a key or a chord such as `Enter`, `a` or `Control+Shift+k`, in any letter case.
    pub fn parse(chord: &str) -> Result<Self> {
        let unknown = |name: &str| {
            let hint = hint![
                "Give one character, or a name such as Enter, Tab, Escape, Space or ArrowDown, after any of Control+, Alt+, Shift+ and Meta+. For several characters, use ",
                command("type"),
                "."
            ];
            Error::new(Code::Usage, format!("there is no key {}", excerpt(name)), hint)
        };
        let is_one_of = |names: &[&str], name: &str| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let mut name = chord;
        let mut modifiers = 0;
        while let Some((held, rest)) = name.split_once('+').filter(|(held, rest)| !held.is_empty() && !rest.is_empty())
        {
            modifiers |=
                MODIFIERS.iter().find(|(.., names)| is_one_of(names, held.trim())).ok_or_else(|| unknown(held))?.0;
            name = rest;
        }
        let function =
            name.strip_prefix(['F', 'f']).and_then(|n| n.parse::<u32>().ok()).filter(|n| (1..=12).contains(n));
        let mut names = NAMED.into_iter().chain(MODIFIERS.map(|(_, key_code, names)| (key_code, names)));
        let plain = |key: String, key_code| Self { code: key.clone(), key, key_code, ..Self::default() };
        let stroke = match (name.parse::<char>(), function) {
            (Ok(c), _) if modifiers & SHIFT != 0 => Self::typing(c.to_ascii_uppercase()),
            (Ok(c), _) if modifiers != 0 => Self::typing(c.to_ascii_lowercase()),
            (Ok(c), _) => Self::typing(c),
            (_, Some(number)) => plain(format!("F{number}"), 111 + number),
            _ if is_one_of(&["Space", "Spacebar"], name) => Self::typing(' '),
            _ => names
                .find(|(_, names)| is_one_of(names, name))
                .map(|(code, names)| plain(names[0].into(), code))
                .ok_or_else(|| unknown(name))?,
        };
        Ok(Self { modifiers: stroke.modifiers | modifiers, chord: modifiers != 0, ..stroke })
    }

    fn text(&self) -> Option<&str> {
        let typed = self.key.chars().count() == 1 && self.modifiers & (CONTROL | META) == 0;
        if self.key == "Enter" { Some("\r") } else { typed.then_some(&self.key) }
    }

    /// Whether modifiers are held down as keys of their own.
    pub fn is_chord(&self) -> bool {
        self.chord
    }

    /// Whether the stroke opens the list of a select, or the picker of a date.
    pub fn opens_picker(&self) -> bool {
        matches!(self.key.as_str(), " " | "F4") || (self.modifiers & ALT != 0 && self.key.starts_with("Arrow"))
    }

    /// Whether the stroke copies or cuts the selection to the clipboard.
    pub fn copies(&self) -> bool {
        match self.code.as_str() {
            "KeyC" | "KeyX" | "Insert" => self.modifiers & (CONTROL | META) != 0,
            "Delete" => self.modifiers & SHIFT != 0,
            _ => false,
        }
    }

    pub fn effects(&self) -> Effects {
        let pastes = (self.code == "KeyV" && self.modifiers & (CONTROL | META) != 0) || self.key == "Insert";
        Effects {
            text: (self.text().is_some() && self.key != "Enter") || pastes,
            enter: self.key == "Enter",
            space: self.key == " ",
            access_key: (self.modifiers & ALT != 0 && self.key.chars().count() == 1).then(|| self.key.clone()),
        }
    }

    /// The parameters of each `Input.dispatchKeyEvent`, in order.
    pub fn events(&self) -> Vec<Value> {
        let held = if self.chord { self.modifiers } else { 0 };
        let mut down = key_event("rawKeyDown", &self.key, &self.code, self.key_code, self.modifiers);
        if let Some(text) = self.text() {
            down["type"] = "keyDown".into();
            down["text"] = text.into();
            down["unmodifiedText"] = text.into();
        }
        let main_key = [down, key_event("keyUp", &self.key, &self.code, self.key_code, self.modifiers)];
        modifier_events(held, true).into_iter().chain(main_key).chain(modifier_events(held, false)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_enter_and_space_is_known_to_press() {
        for chord in ["Enter", "enter", "Return", "NumpadEnter", "\n", "\r", "Control+Enter", "shift+RETURN"] {
            assert!(Stroke::parse(chord).unwrap().effects().enter, "{chord:?}");
        }
        for chord in ["Space", " ", "Shift+space"] {
            assert!(Stroke::parse(chord).unwrap().effects().space, "{chord:?}");
        }
    }

    #[test]
    fn a_paste_puts_text_in_and_select_all_does_not() {
        let text = |chord| Stroke::parse(chord).unwrap().effects().text;
        assert!(text("Control+v") && text("Shift+Insert") && text("é") && text("+") && text("Shift++"));
        assert!(!text("Control+a") && !text("Tab") && !text("F5"));
    }

    #[test]
    fn an_unknown_name_is_refused() {
        for chord in ["", "Entr", "Hyper+a", "Control+", "F13", "hello"] {
            assert_eq!(Stroke::parse(chord).unwrap_err().code, Code::Usage, "{chord:?}");
        }
    }
}
