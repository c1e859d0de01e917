//! Splits text into folded words, and finds phrases among them.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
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
        let folded = fold(text);
        if folded.is_ascii() {
            let words = folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
            return Self(words.map(String::from).collect());
        }
        let mut words = vec![String::new()];
        for c in folded.chars() {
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

    /// The words in `range`, or as many of them as there are.
    pub fn part(&self, range: Range<usize>) -> Self {
        Self(self.0.iter().take(range.end).skip(range.start).cloned().collect())
    }

    /// Where each of `phrases` stands in these words. Of two that begin at the same word, the longer one counts.
    pub fn find(&self, phrases: &(impl Phrases + ?Sized)) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        let mut start = 0;
        while start < self.len() {
            let Some(found) = phrases.longest_at_start_of(&self.0[start..]) else {
                start += 1;
                continue;
            };
            if !found.is_exception {
                ranges.push(start..start + found.len);
            }
            start += found.len.max(1);
        }
        ranges
    }

    /// Whether any of `phrases` stands in these words.
    pub fn has(&self, phrases: &(impl Phrases + ?Sized)) -> bool {
        !self.find(phrases).is_empty()
    }

    /// Like [`Self::has`], but a phrase also matches as one word, or as the end of one: `cardnumber`, `txtcardnumber`.
    pub fn has_joined(&self, phrases: &(impl Phrases + ?Sized)) -> bool {
        self.has(phrases)
            || phrases.joined().iter().any(|joined| {
                self.0.iter().any(|word| if joined.len() >= 8 { word.contains(joined) } else { word == joined })
            })
    }

    /// These words less every one of `phrases`.
    pub fn without(&self, phrases: &(impl Phrases + ?Sized)) -> Self {
        self.without_ranges(&self.find(phrases))
    }

    pub fn without_ranges(&self, ranges: &[Range<usize>]) -> Self {
        let kept = self.0.iter().enumerate().filter(|(index, _)| !ranges.iter().any(|range| range.contains(index)));
        Self(kept.map(|(_, word)| word.clone()).collect())
    }

    /// How many words a reader would count. In scripts without spaces, three characters make about one word.
    pub fn spoken_len(&self) -> usize {
        let characters = self.iter().filter(|word| word.starts_with(stands_alone)).count();
        self.len() - characters + characters.div_ceil(3)
    }
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self::of(&text)
    }
}

/// Phrases to look for: a few plain ones, or a [`PhraseList`].
pub trait Phrases {
    fn longest_at_start_of(&self, words: &[String]) -> Option<Match>;

    /// Each phrase without its spaces.
    fn joined(&self) -> Cow<'_, [String]>;
}

/// A phrase that was found.
pub struct Match {
    /// How many words it covers.
    len: usize,
    is_exception: bool,
}

impl<List: AsRef<[Words]> + ?Sized> Phrases for List {
    fn longest_at_start_of(&self, words: &[String]) -> Option<Match> {
        let len = self.as_ref().iter().filter(|phrase| words.starts_with(&phrase.0)).map(Words::len).max()?;
        Some(Match { len, is_exception: false })
    }

    fn joined(&self) -> Cow<'_, [String]> {
        self.as_ref().iter().map(|phrase| phrase.0.concat()).collect()
    }
}

/// One entry of `data/words.toml`, which explains stems and exceptions.
struct Phrase {
    words: Vec<PhraseWord>,
    is_exception: bool,
}

struct PhraseWord {
    text: String,
    is_stem: bool,
}

impl Phrase {
    fn parse(entry: &str) -> Self {
        let mut words = Vec::new();
        for piece in entry.split_inclusive('*') {
            words.extend(Words::of(piece).0.into_iter().map(|text| PhraseWord { text, is_stem: false }));
            if let Some(last) = words.last_mut() {
                last.is_stem |= piece.ends_with('*');
            }
        }
        Self { words, is_exception: entry.starts_with('!') }
    }

    fn is_at_start_of(&self, words: &[String]) -> bool {
        let fits = |(wanted, word): (&PhraseWord, &String)| {
            if wanted.is_stem { word.starts_with(&wanted.text) } else { *word == wanted.text }
        };
        self.words.len() <= words.len() && self.words.iter().zip(words).all(fits)
    }
}

/// A long list of phrases. They are filed by how they begin, so that a word is compared with only a few of them.
#[derive(Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct PhraseList {
    by_beginning: HashMap<Beginning, Vec<Phrase>>,
    joined: Vec<String>,
}

/// A word's first two characters. No stem is shorter than that.
type Beginning = [Option<char>; 2];

fn beginning(word: &str) -> Beginning {
    let mut characters = word.chars();
    [characters.next(), characters.next()]
}

impl PhraseList {
    fn append(&mut self, other: Self) {
        for (beginning, phrases) in other.by_beginning {
            self.by_beginning.entry(beginning).or_default().extend(phrases);
        }
        self.joined.extend(other.joined);
    }
}

impl From<Vec<String>> for PhraseList {
    fn from(entries: Vec<String>) -> Self {
        let mut list = Self::default();
        for phrase in entries.iter().map(|entry| Phrase::parse(entry)) {
            let Some(first) = phrase.words.first() else { continue };
            if !phrase.is_exception {
                list.joined.push(phrase.words.iter().map(|word| word.text.as_str()).collect());
            }
            list.by_beginning.entry(beginning(&first.text)).or_default().push(phrase);
        }
        list
    }
}

impl Phrases for PhraseList {
    fn longest_at_start_of(&self, words: &[String]) -> Option<Match> {
        let candidates = self.by_beginning.get(&beginning(words.first()?))?;
        let matching = candidates.iter().filter(|phrase| phrase.is_at_start_of(words));
        let longest = matching.max_by_key(|phrase| phrase.words.len())?;
        Some(Match { len: longest.words.len(), is_exception: longest.is_exception })
    }

    fn joined(&self) -> Cow<'_, [String]> {
        Cow::Borrowed(&self.joined)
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
    // Greek writes σ as ς at the end of a word, which would keep a stem from matching.
    let bare: String = cased.replace('ς', "σ").chars().filter(|c| !accent(c) && !invisible(c)).collect();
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
    pub purchase: PhraseList,
    pub other_subject: PhraseList,
    pub alone: PhraseList,
    pub harmless: PhraseList,
    pub to_checkout: PhraseList,
    pub filler: PhraseList,
    #[serde(rename = "final")]
    pub last: PhraseList,
    pub step: PhraseList,
    pub step_detail: PhraseList,
    pub onward: PhraseList,
    pub total: PhraseList,
    pub not_total: PhraseList,
    pub sum_note: PhraseList,
    pub saved: PhraseList,
    pub due: PhraseList,
    pub checkout_heading: PhraseList,
    pub receipt: PhraseList,
    pub payment_method: PhraseList,
    /// One for each language, because a verb of one language and a noun of another make no phrase.
    #[serde(skip)]
    pub order_commands: Vec<OrderCommands>,
    // A language's table has these, and they become its entry in `order_commands`.
    verbs: PhraseList,
    nouns: PhraseList,
    verb_comes_first: bool,
}

/// The verbs and nouns from which one language makes commands such as "Place binding order".
pub struct OrderCommands {
    pub verbs: PhraseList,
    pub nouns: PhraseList,
    pub verb_comes_first: bool,
}

const WORDS_TOML: &str = include_str!("../data/words.toml");

/// Every language's words together.
pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let languages: BTreeMap<String, Vocabulary> = built_in(WORDS_TOML);
    let mut all = Vocabulary::default();
    for language in languages.into_values() {
        all.purchase.append(language.purchase);
        all.other_subject.append(language.other_subject);
        all.alone.append(language.alone);
        all.harmless.append(language.harmless);
        all.to_checkout.append(language.to_checkout);
        all.filler.append(language.filler);
        all.last.append(language.last);
        all.step.append(language.step);
        all.step_detail.append(language.step_detail);
        all.onward.append(language.onward);
        all.total.append(language.total);
        all.not_total.append(language.not_total);
        all.sum_note.append(language.sum_note);
        all.saved.append(language.saved);
        all.due.append(language.due);
        all.checkout_heading.append(language.checkout_heading);
        all.receipt.append(language.receipt);
        all.payment_method.append(language.payment_method);
        let Vocabulary { verbs, nouns, verb_comes_first, .. } = language;
        all.order_commands.push(OrderCommands { verbs, nouns, verb_comes_first });
    }
    all
});

/// Parses a data file that was compiled in.
pub fn built_in<T: serde::de::DeserializeOwned>(toml: &str) -> T {
    toml_edit::de::from_str(toml).expect("the tests load every built-in data file")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn list(entries: &[&str]) -> PhraseList {
        entries.iter().map(|entry| (*entry).to_owned()).collect::<Vec<_>>().into()
    }

    #[test]
    fn every_entry_has_words_and_no_stem_is_too_short() {
        let languages: BTreeMap<String, BTreeMap<String, serde_json::Value>> = built_in(WORDS_TOML);
        let lists = languages.values().flat_map(BTreeMap::values).filter_map(serde_json::Value::as_array);
        for entry in lists.flatten().filter_map(serde_json::Value::as_str) {
            let words = Phrase::parse(entry).words;
            assert!(!words.is_empty(), "{entry}");
            assert!(words.iter().all(|word| !word.is_stem || word.text.chars().count() >= 3), "{entry}");
        }
    }

    #[test]
    fn a_stem_matches_any_ending() {
        let phrases = list(&["bestätig* kauf", "ακύρωσ*"]);
        assert!(Words::of("Bestätigen Kauf").has(&phrases));
        assert!(Words::of("Ακύρωση").has(&phrases));
        assert!(!Words::of("Bestätigen Kaufhaus").has(&phrases));
    }

    #[test]
    fn an_exception_hides_only_its_own_words() {
        let phrases = list(&["card", "!gift card"]);
        assert!(!Words::of("Add a gift card").has(&phrases));
        assert!(Words::of("Gift card or other card").has(&phrases));
    }

    #[test]
    fn ways_to_pay_are_told_from_other_choices() {
        let is_way_to_pay = |label| Words::of(label).has(&VOCABULARY.payment_method);
        for label in
            "Check|Card|Cash on delivery|Direct bank transfer|Payment method|Kauf auf Rechnung|銀行振込".split('|')
        {
            assert!(is_way_to_pay(label), "{label}");
        }
        for label in "Use a different billing address|Gift card|Invoice address|Check-in time|Express".split('|') {
            assert!(!is_way_to_pay(label), "{label}");
        }
    }

    #[test]
    fn a_cart_has_no_checkout_heading_and_a_progress_bar_is_no_receipt() {
        assert!(Words::of("Step 3 of 3 - Order Confirmation").has(&VOCABULARY.checkout_heading));
        assert!(!Words::of("Order summary. Proceed to checkout").has(&VOCABULARY.checkout_heading));
        assert!(Words::of("Vielen Dank für Ihre Bestellung!").has(&VOCABULARY.receipt));
        assert!(!Words::of("Cart > Details > Order complete").has(&VOCABULARY.receipt));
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
