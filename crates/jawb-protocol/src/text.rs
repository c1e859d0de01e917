//! Makes a page's text safe to show: nothing invisible stays in it, and it cannot pass for jawb's own output.

use icu_properties::props::{DefaultIgnorableCodePoint, ExtendedPictographic, GeneralCategory, Script};
use icu_properties::{CodePointMapData, CodePointSetData};

/// Stands for a secret, whatever its length.
pub const MASK: &str = "••••";

const NON_JOINER: char = '\u{200C}';
const JOINER: char = '\u{200D}';
const EMOJI_STYLE: char = '\u{FE0F}';

/// `text` without control and invisible characters, and how many invisible ones there were. Newlines and tabs stay.
pub fn strip(text: &str) -> (String, usize) {
    let mut kept = String::with_capacity(text.len());
    let mut stripped = 0;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            ' '..='~' | '\n' | '\t' => kept.push(c),
            '\u{2028}' | '\u{2029}' | '\u{85}' => kept.push('\n'),
            // A soft hyphen is ordinary typesetting, and not worth counting.
            '\r' | '\u{AD}' => {}
            _ if c.is_control() => stripped += 1,
            _ if !is_invisible(c) || shapes_text(kept.chars().next_back(), c, chars.peek().copied()) => kept.push(c),
            _ => stripped += 1,
        }
    }
    (kept, stripped)
}

/// `text` as one line without control or invisible characters.
pub fn line(text: &str) -> String {
    strip(text).0.replace(['\n', '\t'], " ")
}

/// `text` in double quotes on one line, so that it can end neither its quotes nor its line.
pub fn quote(text: &str) -> String {
    let escaped = strip(text).0.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\t', "\\t");
    format!("\"{escaped}\"")
}

/// The first `chars` characters of `text`, ending in `…` when there were more.
pub fn cut(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The start of `text` in quotes, for a message.
pub fn excerpt(text: &str) -> String {
    quote(&cut(text, 120))
}

/// Changes each string in `value`, and each key.
pub fn map_strings(value: &mut serde_json::Value, change: &mut impl FnMut(&str) -> String) {
    use serde_json::Value;
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| map_strings(item, change)),
        Value::Object(fields) => {
            for (key, mut field) in std::mem::take(fields) {
                map_strings(&mut field, change);
                fields.insert(change(&key), field);
            }
        }
        _ => {}
    }
}

fn is_invisible(c: char) -> bool {
    CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c) || ('\u{FFF9}'..='\u{FFFB}').contains(&c)
}

/// Whether an invisible character changes how its neighbours are drawn. A run of them never does.
fn shapes_text(before: Option<char>, c: char, after: Option<char>) -> bool {
    let Some(before) = before else { return false };
    let pictograph = |c| CodePointSetData::new::<ExtendedPictographic>().contains(c);
    let skin_tone = ('\u{1F3FB}'..='\u{1F3FF}').contains(&before);
    match c {
        EMOJI_STYLE => pictograph(before) || after == Some('\u{20E3}'),
        JOINER if pictograph(before) || skin_tone || before == EMOJI_STYLE => after.is_some_and(pictograph),
        JOINER | NON_JOINER => joins(before),
        _ => false,
    }
}

/// Whether `c` is a letter or mark of a script whose spelling uses joiners.
fn joins(c: char) -> bool {
    use GeneralCategory::{NonspacingMark, OtherLetter, SpacingMark};
    let unjoined = [Script::Han, Script::Hiragana, Script::Katakana, Script::Hangul, Script::Latin];
    matches!(CodePointMapData::<GeneralCategory>::new().get(c), OtherLetter | NonspacingMark | SpacingMark)
        && !is_invisible(c)
        && !unjoined.contains(&CodePointMapData::<Script>::new().get(c))
}
