//! Gives an act its class, and says what the class demands.

use jawb_protocol::facts::{ActFacts, Form};
use jawb_protocol::{Class, HoldKind};

use crate::field::{self, FieldKind};
use crate::label;
use crate::purchase::page::{Page, is_final_label, is_order_word};
use crate::purchase::path;
use crate::words::{VOCABULARY, Words};

/// What must happen before an act runs. Later demands are stricter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Demand {
    /// Nothing.
    None,
    /// The caller confirms it.
    Confirm,
    /// A person approves it.
    Hold(HoldKind),
}

impl Demand {
    /// The kind of purchase that it is, if it is one.
    pub fn hold(self) -> Option<HoldKind> {
        if let Self::Hold(kind) = self { Some(kind) } else { None }
    }
}

/// An act's class, what that demands, and why.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ruling {
    /// What must happen first.
    pub demand: Demand,
    /// The strictest class that fits.
    pub class: Class,
    /// The sign that raised it, in `snake_case`.
    pub reason: &'static str,
}

/// The strictest ruling that `facts` call for, on `page`.
pub fn act(facts: &ActFacts, page: &Page) -> Ruling {
    let pays = facts.sends.iter().flat_map(|form| &form.fields).any(|own| field::kind(own).is_payment());
    let signs = [
        (facts.activates.iter().any(label::is_purchase).then_some(HoldKind::Order), "purchase_label"),
        (pays.then_some(HoldKind::Order), "payment_fields"),
        (facts.sends.as_ref().and_then(|form| checkout_kind(form, facts, page)), "checkout_path"),
    ];
    let purchase = |(kind, reason): (Option<HoldKind>, _)| {
        Some(Ruling { demand: Demand::Hold(kind?), class: Class::PurchaseLike, reason })
    };
    signs.into_iter().find_map(purchase).unwrap_or_else(|| besides_purchase(facts))
}

/// The strictest ruling that `facts` call for, if they are no purchase.
pub fn besides_purchase(facts: &ActFacts) -> Ruling {
    let sends_password =
        facts.sends.iter().flat_map(|form| &form.fields).any(|own| field::kind(own) == FieldKind::Password);
    let signs = [
        (facts.script && !facts.read_only, Demand::Confirm, Class::Script, "script"),
        (
            facts.writes.as_ref().is_some_and(|own| field::kind(own).is_secret()),
            Demand::Confirm,
            Class::Credential,
            "secret_field",
        ),
        (facts.uploads, Demand::Confirm, Class::Upload, "upload"),
        (sends_password, Demand::Confirm, Class::Submit, "password_form"),
        (facts.sends.is_some(), Demand::None, Class::Submit, "form"),
    ];
    let raised = signs.into_iter().find(|(present, ..)| *present);
    let (_, demand, class, reason) = raised.unwrap_or((true, Demand::None, Class::Interact, "input"));
    Ruling { demand, class, reason }
}

/// For a form that is sent to a checkout path: whether it is a step, or may be the order.
fn checkout_kind(form: &Form, facts: &ActFacts, page: &Page) -> Option<HoldKind> {
    let action = url::Url::parse(&form.action).ok()?;
    let posts = form.method == "post";
    // A form that only leads to the checkout is a link.
    let sent = (path::is_checkout(&action) && (posts || !form.names.is_empty())) || (posts && path::is_order(&action));
    let last = path::is_final(&action)
        || path::is_order(&action)
        || page.order_sign().is_some()
        || facts.activates.iter().any(is_final_label)
        || form.hidden.iter().any(|(name, value)| is_order_word(name, value));
    (sent && form.method != "dialog").then_some(if last { HoldKind::Order } else { HoldKind::Step })
}

/// Whether accepting a dialog with these words may spend money.
pub fn is_purchase_dialog(message: &str) -> bool {
    let (said, words) = (Words::of(message), &*VOCABULARY);
    let charges = said.iter().any(|word| matches!(word, "charge" | "charged" | "billed" | "order" | "payment"));
    said.has(&words.purchase) || (charges && !crate::price::all(message).is_empty())
}

#[cfg(test)]
mod tests {
    use jawb_protocol::facts::{Control, Field, Form};
    use proptest::prelude::*;

    use super::*;

    fn act(facts: &ActFacts) -> Ruling {
        super::act(facts, &Page::default())
    }

    fn button(label: &str) -> Control {
        Control { role: "button".into(), labels: vec![label.into()], href: None }
    }

    fn field(name: &str) -> Field {
        Field { kind: "text".into(), name: name.into(), ..Field::default() }
    }

    fn sending(names: &[&str]) -> ActFacts {
        let form = Form { fields: names.iter().map(|name| field(name)).collect(), ..Form::default() };
        ActFacts { activates: vec![button("Continue")], sends: Some(form), ..ActFacts::default() }
    }

    #[test]
    fn a_form_demands_as_much_as_its_fields() {
        let demands = |names| (act(&sending(names)).class, act(&sending(names)).demand);
        assert_eq!(demands(&["q"]), (Class::Submit, Demand::None));
        assert_eq!(demands(&["user", "password"]), (Class::Submit, Demand::Confirm));
        assert_eq!(demands(&["password", "cardNumber"]), (Class::PurchaseLike, Demand::Hold(HoldKind::Order)));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn more_facts_never_demand_less(
            labels in prop::collection::vec("Pay|Next|Add to cart|Order history|\\$5", 0..3),
            names in prop::collection::vec("q|password|cvc|email", 0..3),
            more in "Pay|Cancel|q|password|cvc",
        ) {
            let mut facts = sending(&names.iter().map(String::as_str).collect::<Vec<_>>());
            facts.activates = labels.iter().map(|label| button(label)).collect();
            let before = act(&facts).demand;
            facts.activates.push(button(&more));
            facts.sends.as_mut().unwrap().fields.push(field(&more));
            facts.writes = Some(field(&more));
            prop_assert!(act(&facts).demand >= before);
        }
    }
}
