//! What a page shows of a checkout.

use std::sync::LazyLock;

use jawb_protocol::facts::{Control, Form, Signs};
use regex::Regex;
use url::Url;

use super::calls::{CALLS, is_on};
use super::context::site_of;
use super::path;
use crate::words::{VOCABULARY, Words};
use crate::{field, label, price};

/// What the gate makes of a page.
#[derive(Debug, Clone, Default)]
pub struct Page {
    /// Its address.
    pub url: Option<Url>,
    /// It has a payment field, or a provider's frame that takes payment.
    pub takes_payment: bool,
    /// The frames on it from other sites, as a bank's challenge is.
    pub foreign_frames: Vec<String>,
    /// The forms on it that are purchases.
    pub marked: Vec<Form>,
    /// Those that a policy pack calls purchases.
    pub listed: Vec<Form>,
    /// Something on it reads as a purchase button.
    pub offers_purchase: bool,
    has_address_form: bool,
    has_price: bool,
    shows_saved_method: bool,
    says_due: bool,
}

impl Page {
    /// The page at `url`, with these signs.
    pub fn new(url: &str, signs: &Signs) -> Self {
        let url = Url::parse(url).ok();
        let frames: Vec<Url> = signs.frames.iter().filter_map(|frame| Url::parse(frame).ok()).collect();
        let pays = |frame: &Url| {
            is_on(&CALLS.frames.hosts, frame) && !CALLS.frames.idle.iter().any(|word| frame.path().contains(word))
        };
        Self {
            takes_payment: signs.fields.iter().any(|own| field::kind(own).is_payment()) || frames.iter().any(pays),
            foreign_frames: frames
                .iter()
                .filter(|frame| site_of(frame).is_some() && site_of(frame) != url.as_ref().and_then(site_of))
                .map(Url::to_string)
                .collect(),
            marked: signs.forms.iter().filter(|form| is_purchase_form(form)).cloned().collect(),
            has_address_form: signs.fields.iter().any(field::is_address),
            url,
            ..Self::default()
        }
    }

    /// With those of `forms` that `pack` calls purchases.
    pub fn under(mut self, pack: &crate::pack::Pack, forms: &[Form]) -> Self {
        self.listed.extend(forms.iter().filter(|form| pack.lists_form(form)).cloned());
        self
    }

    /// Takes in the lines that a person can read on it.
    pub fn read(&mut self, lines: &[String]) {
        static MASKED_CARD: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)(?:[•*·●]{2,}|x{4}|\b(?:visa|mastercard|amex))[ -]?[0-9]{4}\b")
                .expect("the pattern is fixed")
        });
        let as_button = |line: &String| Control { role: "text".into(), labels: vec![line.clone()], href: None };
        self.offers_purchase =
            lines.iter().filter(|line| line.len() < 80).map(as_button).any(|control| label::is_purchase(&control));
        self.has_price = lines.iter().any(|line| !price::all(line).is_empty());
        self.shows_saved_method = lines
            .iter()
            .filter(|line| line.len() < 200)
            .any(|line| MASKED_CARD.is_match(line) || Words::of(line).has(&VOCABULARY.saved));
        let is_due = |line: &String| line.len() < 120 && Words::of(&price::remove(line)).has(&VOCABULARY.due);
        self.says_due = lines.iter().any(is_due);
    }

    /// Whether it is the last page before a charge to a card on file, although it has no field and no checkout's address.
    pub(crate) fn is_about_to_charge(&self) -> bool {
        self.shows_saved_method && self.has_price && self.says_due
    }

    /// Whether its address is a checkout's.
    pub fn is_on_checkout_path(&self) -> bool {
        self.url.as_ref().is_some_and(path::is_checkout)
    }

    /// Whether it starts a payment context that outlasts it.
    pub fn starts_context(&self) -> bool {
        self.takes_payment || (self.is_on_checkout_path() && (self.has_price || self.has_address_form))
    }

    /// Why whatever is sent from it may be the order.
    pub(crate) fn order_sign(&self) -> Option<&'static str> {
        let last = self.url.as_ref().is_some_and(path::is_final);
        let signs = [
            (self.takes_payment, "payment_fields"),
            (self.shows_saved_method, "saved_payment_method"),
            (last, "final_page"),
        ];
        signs.into_iter().find_map(|(present, sign)| present.then_some(sign))
    }
}

/// Whether sending `form` is a purchase by its buttons or its fields.
pub fn is_purchase_form(form: &Form) -> bool {
    form.buttons.iter().any(label::is_purchase) || form.fields.iter().any(|own| field::kind(own).is_payment())
}

/// Whether a control's label ends a checkout, as "Confirm" does.
pub(crate) fn is_final_label(control: &Control) -> bool {
    control.labels.iter().any(|label| Words::of(label).has(&VOCABULARY.last))
}

/// Whether a field's name or value says that the request is the order, as `action=place_order` does.
pub(crate) fn is_order_word(name: &str, value: &str) -> bool {
    const ALONE: [&str; 6] = ["order", "confirm", "complete", "charge", "placeorder", "finalize"];
    let says = |text: &str| {
        let words = Words::of_name(text);
        text.len() <= 40
            && (words.has_joined(&VOCABULARY.purchase) || (words.len() == 1 && ALONE.contains(&words.last())))
    };
    // `order=price` sorts a list.
    let sorts = name == "order" && !matches!(value, "" | "1" | "true" | "yes" | "now") && !says(value);
    !sorts && (says(name.rsplit('.').next().unwrap_or(name)) || says(value))
}

/// Whether a page at `url` is in a checkout by its address alone.
pub fn is_checkout_url(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| path::is_checkout(&url))
}
