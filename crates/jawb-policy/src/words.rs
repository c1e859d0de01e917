//! Splits text into folded words, and finds phrases among them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, LineBreak, Script};
use icu_properties::{CodePointMapData, CodePointSetData};
use serde::Deserialize;

/// Text as lower-case words without accents.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub struct Words(Vec<String>);

impl Words {
    /// The words of prose.
    pub fn of(text: &str) -> Self {
        let mut words = vec![String::new()];
        for c in fold(text).chars() {
            let mark = GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(c));
            match words.last_mut() {
                _ if stands_alone(c) => words.extend([c.to_string(), String::new()]),
                Some(word) if c.is_alphanumeric() || mark => word.push(c),
                _ => words.push(String::new()),
            }
        }
        words.retain(|word| !word.is_empty());
        Self(words)
    }

    /// The words of an identifier such as `billingCard_number2`.
    pub fn of_name(name: &str) -> Self {
        let mut spaced = String::new();
        let mut previous = ' ';
        for c in name.chars() {
            if (previous.is_lowercase() && c.is_uppercase()) || previous.is_ascii_digit() != c.is_ascii_digit() {
                spaced.push(' ');
            }
            spaced.push(c);
            previous = c;
        }
        Self::of(&spaced)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// The last word, which is empty if there is none.
    pub fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of `phrases` stands in these words.
    pub fn has(&self, phrases: &[Words]) -> bool {
        (0..self.len()).any(|start| phrases.iter().any(|phrase| self.0[start..].starts_with(&phrase.0)))
    }

    /// Like [`Self::has`], but a phrase also matches as one word, or as the end of one: `cardnumber`, `txtcardnumber`.
    pub fn has_joined(&self, phrases: &[Words]) -> bool {
        self.has(phrases)
            || phrases.iter().map(|phrase| phrase.0.concat()).any(|joined| {
                self.0.iter().any(|word| if joined.len() >= 8 { word.contains(&joined) } else { *word == joined })
            })
    }

    /// These words less every one of `phrases`, the longest first.
    pub fn without(&self, phrases: &[Words]) -> Self {
        let mut kept = Vec::new();
        let mut rest = self.0.as_slice();
        while let Some(word) = rest.first() {
            let matched = phrases.iter().filter(|phrase| rest.starts_with(&phrase.0)).map(Words::len).max();
            if matched.is_none() {
                kept.push(word.clone());
            }
            rest = &rest[matched.unwrap_or(1).max(1)..];
        }
        Self(kept)
    }
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self::of(&text)
    }
}

fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let accent = |c: &char| ('\u{300}'..='\u{36F}').contains(c) || ('\u{64B}'..='\u{655}').contains(c);
    let invisible = |c: &char| CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(*c);
    // Upper case first, so that ß meets ss and ı meets i.
    let cased = DecomposingNormalizerBorrowed::new_nfkd().normalize(text).to_uppercase().to_lowercase();
    let bare: String = cased.chars().filter(|c| !accent(c) && !invisible(c)).collect();
    ComposingNormalizerBorrowed::new_nfc().normalize(&bare).into_owned()
}

/// Whether `c` belongs to a script that does not put spaces around each word.
fn stands_alone(c: char) -> bool {
    let script = CodePointMapData::<Script>::new().get(c);
    [Script::Han, Script::Hiragana, Script::Katakana, Script::Hangul].contains(&script)
        || CodePointMapData::<LineBreak>::new().get(c) == LineBreak::ComplexContext
}

/// The lists of `data/words.toml`, which says what each is for.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Vocabulary {
    pub purchase: Vec<Words>,
    pub alone: Vec<Words>,
    pub harmless: Vec<Words>,
    pub filler: Vec<Words>,
    pub total: Vec<Words>,
    pub not_total: Vec<Words>,
    #[serde(rename = "final")]
    pub last: Vec<Words>,
    pub saved: Vec<Words>,
    pub due: Vec<Words>,
}

/// Every language's words together.
pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let languages: BTreeMap<String, Vocabulary> = built_in(include_str!("../data/words.toml"));
    languages.into_values().fold(Vocabulary::default(), |mut all, language| {
        all.purchase.extend(language.purchase);
        all.alone.extend(language.alone);
        all.harmless.extend(language.harmless);
        all.filler.extend(language.filler);
        all.total.extend(language.total);
        all.not_total.extend(language.not_total);
        all.last.extend(language.last);
        all.saved.extend(language.saved);
        all.due.extend(language.due);
        all
    })
});

/// Parses a data file that was compiled in.
pub fn built_in<T: serde::de::DeserializeOwned>(toml: &str) -> T {
    toml_edit::de::from_str(toml).expect("the tests load every built-in data file")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn no_phrase_folds_to_nothing_and_so_matches_everything() {
        let Vocabulary { purchase, alone, harmless, filler, total, not_total, .. } = &*VOCABULARY;
        assert!([purchase, alone, harmless, filler, total, not_total].into_iter().flatten().all(|w| !w.is_empty()));
    }

    #[test]
    fn case_accents_width_and_invisible_characters_fold_away() {
        assert_eq!(Words::of("ＢＵＹ  N\u{200B}ów!"), Words::of("buy now"));
        assert_eq!(Words::of("ABSCHLIESSEN"), Words::of("abschließen"));
        assert_eq!(Words::of("SATIN AL"), Words::of("satın al"));
    }

    #[test]
    fn identifiers_split_at_capitals_and_digits() {
        assert_eq!(Words::of_name("billingCard_number2"), Words::of("billing card number 2"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_phrase_matches_between_words_and_never_inside_one(before in "[c-h]{1,6}", after in "[c-h]{1,6}") {
            let pay = [Words::of("pay")];
            let (spaced, joined) = (format!("{before} PAY, {after}"), format!("{before}pay pay{after}"));
            prop_assert!(Words::of(&spaced).has(&pay));
            prop_assert!(!Words::of(&joined).has(&pay));
        }
    }
}
