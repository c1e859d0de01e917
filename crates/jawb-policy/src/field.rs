//! Tells what a field is for.

use std::sync::LazyLock;

use jawb_protocol::facts::Field;
use serde::Deserialize;

use crate::words::{Words, built_in};

/// What a field holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FieldKind {
    /// A password.
    Password,
    /// A payment card's number.
    CardNumber,
    /// A payment card's security code.
    SecurityCode,
    /// A bank account's number.
    Iban,
    /// A payment card's holder, expiry or type.
    CardDetail,
    /// Anything else.
    Other,
}

impl FieldKind {
    /// Whether the field's value is masked, and typing into the field needs a confirm.
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Password | Self::CardNumber | Self::SecurityCode)
    }

    /// Whether such a field shows that its form takes payment.
    pub fn is_payment(self) -> bool {
        matches!(self, Self::CardNumber | Self::SecurityCode | Self::Iban | Self::CardDetail)
    }
}

/// The lists of `data/fields.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Clues {
    password: Vec<Words>,
    not_password: Vec<Words>,
    card_number: Vec<Words>,
    security_code: Vec<Words>,
    iban: Vec<Words>,
    card_detail: Vec<Words>,
    other_card: Vec<Words>,
    address: Vec<Words>,
    one_time_code: Vec<Words>,
}

static CLUES: LazyLock<Clues> = LazyLock::new(|| built_in(include_str!("../data/fields.toml")));

/// What `field` is for. Its `autocomplete` decides first, then its label and hint, and then its name and id.
pub fn kind(field: &Field) -> FieldKind {
    let takes_text = matches!(field.kind.as_str(), "text" | "password" | "tel" | "number");
    let declared = field.autocomplete.to_lowercase().split_whitespace().find_map(|token| match token {
        "cc-number" if takes_text => Some(FieldKind::CardNumber),
        "cc-csc" if takes_text => Some(FieldKind::SecurityCode),
        _ if token.starts_with("cc-") => Some(FieldKind::CardDetail),
        // Sites put new-password on any field to switch autofill off, so only current-password is believed.
        "current-password" if takes_text => Some(FieldKind::Password),
        _ => None,
    });
    let clues =
        || [Words::of(&field.label), Words::of(&field.hint), Words::of_name(&field.name), Words::of_name(&field.id)];
    // "Security code" can also mean a one-time code for signing in.
    let is_one_time =
        || clues().iter().chain([&Words::of(&field.autocomplete)]).any(|words| words.has_joined(&CLUES.one_time_code));
    let mut found = declared;
    if found.is_none() && takes_text {
        found = clues().iter().find_map(described_as).filter(|kind| *kind != FieldKind::SecurityCode || !is_one_time());
    }
    match found {
        Some(kind) if kind.is_secret() => kind,
        _ if field.kind == "password" => FieldKind::Password,
        kind => kind.unwrap_or(FieldKind::Other),
    }
}

/// Whether `field` takes part of a postal address.
pub fn is_address(field: &Field) -> bool {
    let clues = [&field.autocomplete, &field.label, &field.hint, &field.name].map(|clue| Words::of_name(clue));
    clues.iter().any(|words| words.has_joined(&CLUES.address) && !words.iter().any(|word| word.ends_with("mail")))
}

fn described_as(words: &Words) -> Option<FieldKind> {
    let clues = &*CLUES;
    if words.has_joined(&clues.other_card) {
        Some(FieldKind::Other)
    } else if words.has_joined(&clues.security_code) {
        Some(FieldKind::SecurityCode)
    } else if words.has_joined(&clues.card_number) {
        Some(if words.has_joined(&clues.card_detail) { FieldKind::CardDetail } else { FieldKind::CardNumber })
    } else if words.has_joined(&clues.iban) {
        Some(FieldKind::Iban)
    } else if words.has_joined(&clues.not_password) {
        Some(FieldKind::Other)
    } else if words.has_joined(&clues.password) {
        Some(FieldKind::Password)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::FieldKind::*;
    use super::*;

    fn field(kind: &str, name: &str, label: &str) -> Field {
        Field { kind: kind.into(), name: name.into(), label: label.into(), ..Field::default() }
    }

    #[test]
    fn fields_are_known_by_type_label_or_name() {
        for (input, name, label, expected) in [
            ("password", "x", "", Password),
            ("text", "x", "Mot de passe", Password),
            ("text", "txtcardnumber", "", CardNumber),
            ("tel", "x", "カード番号", CardNumber),
            ("password", "cvv2", "", SecurityCode),
            ("text", "iban", "", Iban),
            ("text", "creditCardExpiry", "", CardDetail),
            ("text", "cardNumber", "Gift card number", Other),
            ("text", "password_reset", "Email", Other),
            ("checkbox", "x", "Show password", Other),
            ("text", "q", "Search", Other),
        ] {
            assert_eq!(kind(&field(input, name, label)), expected, "{name} {label}");
        }
    }

    #[test]
    fn autocomplete_is_believed_first() {
        let declared = Field { autocomplete: "billing CC-Number".into(), ..field("text", "a", "Digits") };
        assert_eq!(kind(&declared), CardNumber);
    }
}
