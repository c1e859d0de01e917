//! Tells how far into a checkout a page is.

use std::sync::LazyLock;

use jawb_protocol::Reason;
use jawb_protocol::facts::{ActFacts, Control, Field, Form, Line, Signs};
use regex::Regex;
use url::Url;

use super::calls::{CALLS, is_on};
use super::path::{self, site_of};
use crate::pack::Pack;
use crate::words::{VOCABULARY, Words};
use crate::{amount, field, label, price};

/// Text that may be the last digits of a saved card. The browser looks for it in all of a page's text, seen or not,
/// which is far cheaper than finding out what a person sees. It is valid in JavaScript too, and ignores letter case.
pub const SAVED_CARD_CUE: &str = r"(?:[•*·●]{2}|xxxx|visa|mastercard|amex|end(?:ing|s|et) \w+|terminant par)\s*-?\d{4}";

/// How far into a checkout a page is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Stage {
    /// Any page without the signs of a checkout. A cart and a back office are outside.
    #[default]
    Outside,
    /// A checkout that still has steps to go.
    Checkout,
    /// A page from which one press may place the order, with the sign that says so.
    Paying(Reason),
}

/// What the gate makes of a page.
#[derive(Debug, Clone, Default)]
pub struct Page {
    url: Option<Url>,
    /// The forms whose buttons or fields make them purchases.
    pub(super) purchase_forms: Vec<Form>,
    /// The forms that a policy pack calls purchases.
    pub(super) pack_forms: Vec<Form>,
    /// The addresses of its frames from other sites, such as a bank's challenge.
    pub(super) foreign_frames: Vec<String>,
    /// Whether its site lately showed a checkout in this session.
    follows_checkout: bool,
    /// Whether nothing but its address is known.
    is_unexamined: bool,
    has_payment_field: bool,
    has_wallet_button: bool,
    has_address_form: bool,
    /// Whether its title or a heading is about checking out, or about reviewing an order.
    has_checkout_heading: bool,
    has_receipt_heading: bool,
    has_saved_card_cue: bool,
    has_payment_choice: bool,
    visible: VisibleSigns,
}

/// The signs that need a page's visible lines, which are read only where something suggests a checkout.
#[derive(Debug, Clone, Default)]
struct VisibleSigns {
    has_price: bool,
    has_total: bool,
    has_saved_method: bool,
    says_charge_is_due: bool,
    has_purchase_button: bool,
    /// Whether any short line has a purchase phrase. A script can press that line even if it does not look pressable.
    has_purchase_phrase: bool,
    has_payment_choice: bool,
    has_choice: bool,
    has_field: bool,
    has_field_left_to_fill: bool,
}

impl Page {
    /// The page at `url`, as far as its `signs` tell.
    pub fn new(url: &str, signs: &Signs, pack: &Pack) -> Self {
        let url = Url::parse(url).ok();
        let site = url.as_ref().and_then(site_of);
        let frames: Vec<Url> = signs.frames.iter().filter_map(|frame| Url::parse(frame).ok()).collect();
        let foreign_frames = frames.iter().filter(|frame| site_of(frame).is_some() && site_of(frame) != site);
        let has_word = |frame: &Url, words: &[String]| words.iter().any(|word| frame.path().contains(word));
        let (wallets, card_frames): (Vec<_>, Vec<_>) = frames
            .iter()
            .filter(|frame| is_on(&CALLS.frames.hosts, frame) && !has_word(frame, &CALLS.frames.idle))
            .partition(|frame| has_word(frame, &CALLS.frames.wallets));
        let headings: Vec<Words> = signs.headings.iter().map(|heading| Words::of(heading)).collect();
        let mut page = Self {
            foreign_frames: foreign_frames.map(Url::to_string).collect(),
            has_payment_field: !card_frames.is_empty() || signs.fields.iter().any(is_payment_field),
            has_wallet_button: !wallets.is_empty(),
            has_address_form: signs.fields.iter().any(field::is_address),
            has_checkout_heading: headings.iter().any(is_checkout_heading),
            has_receipt_heading: headings.iter().any(|heading| heading.has(&VOCABULARY.receipt)),
            has_saved_card_cue: signs.has_cue,
            has_payment_choice: signs.forms.iter().any(chooses_payment),
            url,
            ..Self::default()
        };
        page.add_forms(&signs.forms, pack);
        page
    }

    /// A page that could not be examined, because it sent its request while it loaded or as it was left.
    pub(super) fn unexamined(url: &str, follows_checkout: bool) -> Self {
        Self { url: Url::parse(url).ok(), is_unexamined: true, follows_checkout, ..Self::default() }
    }

    /// Adds forms that the page has, or has begun to send.
    pub fn add_forms(&mut self, forms: &[Form], pack: &Pack) {
        let is_purchase =
            |form: &&Form| form.buttons.iter().any(label::is_purchase) || form.fields.iter().any(is_payment_field);
        self.purchase_forms.extend(forms.iter().filter(is_purchase).cloned());
        self.pack_forms.extend(forms.iter().filter(|form| pack.lists_form(form)).cloned());
    }

    /// Whether its signs suggest a checkout, so that its lines must be read before its stage is known.
    pub fn needs_reading(&self) -> bool {
        self.has_payment_field
            || self.has_saved_card_cue
            || self.has_checkout_heading
            || self.url_is(path::is_checkout)
            || !self.purchase_forms.is_empty()
    }

    /// Takes in the lines that a person can see on it.
    pub fn read(&mut self, lines: &[Line]) {
        static MASKED_CARD: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?i)(?:[•*·●]{2,}|x{4}|\b(?:visa|mastercard|amex))[ -]?[0-9]{4}\b")
                .expect("the pattern is fixed")
        });
        let shorter_than = |bytes: usize| lines.iter().filter(move |line| line.text.len() < bytes);
        let is_purchase = |role: &str, line: &Line| {
            let href = (role == "link").then(String::new);
            label::is_purchase(&Control { role: role.into(), labels: vec![line.text.clone()], href, key: 0 })
        };
        let mut pressable = lines.iter().filter(|line| matches!(&*line.role, "button" | "link" | "clickable"));
        let choices: Vec<_> = lines.iter().filter(|line| matches!(&*line.role, "radio" | "combobox")).collect();
        let fields: Vec<_> = lines.iter().filter(|line| asks_for_details(line)).collect();
        let is_required = |line: &Line| line.states.iter().any(|state| state == "required");
        // Only an address counts as left to fill in. A last page can have a newsletter's or a voucher's empty field too.
        let is_address = |line: &Line| field::is_address(&Field { label: line.text.clone(), ..Field::default() });
        let is_untouched_form = fields.iter().all(|line| line.value.is_empty());
        let is_left_to_fill =
            |line: &Line| is_address(line) && line.value.is_empty() && (is_required(line) || is_untouched_form);

        self.visible = VisibleSigns {
            has_price: lines.iter().any(|line| !price::all(&line.text).is_empty()),
            has_total: amount::shows_total(lines),
            has_saved_method: shorter_than(200)
                .any(|line| MASKED_CARD.is_match(&line.text) || Words::of(&line.text).has(&VOCABULARY.saved)),
            says_charge_is_due: shorter_than(120)
                .any(|line| Words::of(&price::remove(&line.text)).has(&VOCABULARY.due)),
            has_purchase_button: pressable.any(|line| is_purchase(&line.role, line)),
            has_purchase_phrase: shorter_than(80).any(|line| is_purchase("text", line)),
            has_payment_choice: choices
                .iter()
                .any(|line| Words::of(&format!("{} {}", line.text, line.value)).has(&VOCABULARY.payment_method)),
            has_choice: choices.iter().any(|line| line.role == "radio"),
            has_field: !fields.is_empty(),
            has_field_left_to_fill: fields.iter().any(|line| is_left_to_fill(line)),
        };
    }

    /// Says whether its site lately showed a checkout in this session.
    pub(super) fn set_follows_checkout(&mut self, follows: bool) {
        self.follows_checkout = follows;
    }

    pub(super) fn url(&self) -> Option<&Url> {
        self.url.as_ref()
    }

    fn url_is(&self, test: fn(&Url) -> bool) -> bool {
        self.url.as_ref().is_some_and(test)
    }

    /// Whether it thanks for an order that has been placed.
    fn is_receipt(&self) -> bool {
        (self.url_is(path::is_receipt) || self.has_receipt_heading) && !self.visible.has_purchase_button
    }

    /// Whether it is a kind of page that shows totals and places no order.
    fn is_known_to_be_outside(&self) -> bool {
        let is_only_a_cart = self.url_is(path::is_cart) && !self.has_checkout_heading && !self.offers_ways_to_pay();
        is_only_a_cart || self.url_is(path::is_back_office) || self.is_receipt()
    }

    fn offers_ways_to_pay(&self) -> bool {
        self.has_payment_choice || self.visible.has_payment_choice
    }

    /// Whether it is a checkout by its own signs, whatever came before it.
    pub(super) fn begins_checkout(&self) -> bool {
        let asks_or_charges = self.visible.has_price || self.has_address_form || self.offers_ways_to_pay();
        let by_address = self.url_is(path::is_checkout) && asks_or_charges;
        let by_heading = self.has_checkout_heading && self.visible.has_total;
        self.has_payment_field || ((by_address || by_heading) && !self.is_known_to_be_outside())
    }

    /// Whether it shows that an approved order is over: it is a receipt, or an ordinary page without a total.
    pub(super) fn shows_order_is_over(&self) -> bool {
        let is_ordinary = !self.visible.has_total && !self.url_is(path::is_checkout);
        self.url.is_some() && !self.begins_checkout() && (self.is_receipt() || is_ordinary)
    }

    pub fn stage(&self) -> Stage {
        let visible = &self.visible;
        if self.is_unexamined {
            let may_be_checkout = self.follows_checkout || self.url_is(path::is_checkout);
            return if may_be_checkout && !self.is_known_to_be_outside() { Stage::Checkout } else { Stage::Outside };
        }
        if self.has_payment_field {
            return Stage::Paying(Reason::PaymentFields);
        }
        if visible.has_saved_method && visible.has_price && visible.says_charge_is_due {
            return Stage::Paying(Reason::SavedPaymentMethod);
        }
        let continues_checkout = self.follows_checkout
            && (visible.has_total || self.url_is(path::is_checkout))
            && !self.is_known_to_be_outside();
        if !self.begins_checkout() && !continues_checkout {
            return Stage::Outside;
        }
        if visible.has_saved_method {
            Stage::Paying(Reason::SavedPaymentMethod)
        } else if self.offers_ways_to_pay() || self.has_wallet_button {
            Stage::Paying(Reason::PaymentChoice)
        } else if visible.has_purchase_button {
            Stage::Paying(Reason::PurchaseButton)
        } else if self.url_is(path::is_final) {
            Stage::Paying(Reason::FinalPage)
        } else if self.has_steps_to_go() {
            Stage::Checkout
        } else {
            Stage::Paying(Reason::NothingToFill)
        }
    }

    /// Whether a checkout page shows that it is not the last one. In doubt it may be the last.
    fn has_steps_to_go(&self) -> bool {
        let visible = &self.visible;
        let asks_without_a_price = visible.has_field && !visible.has_price;
        visible.has_field_left_to_fill || asks_without_a_price || self.offers_deliveries()
    }

    fn offers_deliveries(&self) -> bool {
        (self.visible.has_choice || self.url_is(path::is_delivery)) && !self.visible.has_total
    }

    /// Its stage for one press. The fields elsewhere on a page say nothing about a form that has none.
    pub(super) fn stage_for(&self, press: &ActFacts) -> Stage {
        let sends_bare_form = press.sends.as_ref().is_some_and(|form| form.fields.iter().all(|field| !field.visible));
        match self.stage() {
            Stage::Checkout if sends_bare_form && !self.offers_deliveries() => Stage::Paying(Reason::NothingToFill),
            stage => stage,
        }
    }

    /// Whether a press on a control with this label is known not to be the order, although the page is paying.
    pub(super) fn is_only_a_step(&self, controls: &[Control]) -> bool {
        // An address page often shows the total too. Its "Continue" leads on, unless something else suggests paying.
        let is_address_step = self.stage() == Stage::Paying(Reason::NothingToFill) && self.has_address_form;
        let is_harmless = |text: &String| label::is_step(text) || (is_address_step && label::is_onward(text));
        let mut labels = controls.iter().flat_map(|control| &control.labels).peekable();
        labels.peek().is_some() && labels.all(is_harmless)
    }

    /// Whether a script could place an order from it with one press.
    pub fn can_be_ordered_from(&self) -> bool {
        matches!(self.stage(), Stage::Paying(_)) || self.visible.has_purchase_button
    }

    pub(super) fn has_purchase_phrase(&self) -> bool {
        self.visible.has_purchase_phrase
    }
}

/// Whether a frame with this origin belongs to a payment provider.
pub(super) fn is_provider(origin: &str) -> bool {
    Url::parse(origin).is_ok_and(|origin| is_on(&CALLS.frames.hosts, &origin))
}

fn is_payment_field(candidate: &Field) -> bool {
    field::kind(candidate).is_payment()
}

/// A long heading that mentions a checkout is an article about one.
fn is_checkout_heading(heading: &Words) -> bool {
    heading.len() <= 10 && heading.has(&VOCABULARY.checkout_heading)
}

/// Whether `form` has a field such as `payment_method`, which shows a choice of how to pay in any language.
fn chooses_payment(form: &Form) -> bool {
    form.names.iter().any(|name| {
        let name = name.to_lowercase().replace(['_', '-'], "");
        name == "payment" || ["paymentmethod", "paymentoption", "paymenttype"].iter().any(|word| name.contains(word))
    })
}

/// Whether `line` is a field that a person types their details into. A search box is not.
fn asks_for_details(line: &Line) -> bool {
    let is_fixed = line.states.iter().any(|state| state == "disabled" || state == "readonly");
    line.role == "textbox" && !is_fixed
}

#[cfg(test)]
#[path = "page_tests.rs"]
mod tests;
