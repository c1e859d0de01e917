//! Gives an act its class, and says what must happen before it runs.

use jawb_protocol::facts::{ActFacts, Field};
use jawb_protocol::{Class, Reason};

use crate::field::{self, FieldKind};
use crate::label;
use crate::purchase::page::Page;
use crate::words::{VOCABULARY, Words};

/// What must happen before an act runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Demand {
    /// The act may run.
    Nothing,
    /// The caller must confirm it, for this reason.
    Confirm(Reason),
    /// A person must approve it as an order, for this reason.
    Approval(Reason),
}

/// An act's class, and what that demands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ruling {
    pub class: Class,
    pub demand: Demand,
}

impl Ruling {
    pub fn order(reason: Reason) -> Self {
        Self { class: Class::PurchaseLike, demand: Demand::Approval(reason) }
    }

    pub fn is_order(self) -> bool {
        matches!(self.demand, Demand::Approval(_))
    }
}

/// The strictest ruling that `facts` call for on `page`.
///
/// Only an act that shows by itself that it is an order is held here. Any other act runs, and the gate then judges
/// each request that it causes, because only the request tells an order from an update of the cart.
pub fn act(facts: &ActFacts, page: &Page) -> Ruling {
    if facts.activates.iter().any(label::is_purchase) {
        Ruling::order(Reason::PurchaseLabel)
    } else if fields_sent(facts).any(|sent| field::kind(sent).is_payment()) {
        Ruling::order(Reason::PaymentFields)
    } else if facts.consequential {
        Ruling::order(Reason::ConsequentialTool)
    } else if is_eval(facts) && page.can_be_ordered_from() {
        Ruling::order(Reason::Script)
    } else {
        besides_purchase(facts)
    }
}

/// Whether the act is the caller's own script. A page's tool is a script too, but it has a name.
fn is_eval(facts: &ActFacts) -> bool {
    facts.script && facts.activates.is_empty()
}

fn fields_sent(facts: &ActFacts) -> impl Iterator<Item = &Field> {
    facts.sends.iter().flat_map(|form| &form.fields)
}

/// The strictest ruling that `facts` call for, leaving aside whether they are a purchase.
pub fn besides_purchase(facts: &ActFacts) -> Ruling {
    // Many forms carry a password field that is neither shown nor filled, for an option that is switched off.
    let is_password =
        |sent: &Field| field::kind(sent) == FieldKind::Password && (sent.visible || !sent.value.is_empty());
    let (class, demand) = if facts.script && !facts.read_only {
        (Class::Script, Demand::Confirm(Reason::Script))
    } else if facts.writes.as_ref().is_some_and(|written| field::kind(written).is_secret()) {
        (Class::Credential, Demand::Confirm(Reason::SecretField))
    } else if facts.uploads {
        (Class::Upload, Demand::Confirm(Reason::Upload))
    } else if fields_sent(facts).any(is_password) {
        (Class::Submit, Demand::Confirm(Reason::PasswordForm))
    } else if facts.sends.is_some() {
        (Class::Submit, Demand::Nothing)
    } else {
        (Class::Interact, Demand::Nothing)
    };
    Ruling { class, demand }
}

/// Whether accepting a dialog with these words may spend money.
pub fn is_purchase_dialog(message: &str) -> bool {
    let words = Words::of(message);
    let charges = words.iter().any(|word| matches!(word, "charge" | "charged" | "billed" | "order" | "payment"));
    words.has(&VOCABULARY.purchase) || (charges && !crate::price::all(message).is_empty())
}

#[cfg(test)]
mod tests {
    use jawb_protocol::facts::{Control, Form};
    use proptest::prelude::*;

    use super::*;

    fn act(facts: &ActFacts) -> Ruling {
        super::act(facts, &Page::default())
    }

    fn button(label: &str) -> Control {
        Control { role: "button".into(), labels: vec![label.into()], ..Control::default() }
    }

    fn field(name: &str) -> Field {
        Field { kind: "text".into(), name: name.into(), visible: true, ..Field::default() }
    }

    fn sending(fields: Vec<Field>) -> ActFacts {
        let form = Form { fields, ..Form::default() };
        ActFacts { activates: vec![button("Continue")], sends: Some(form), ..ActFacts::default() }
    }

    #[test]
    fn a_form_demands_as_much_as_its_fields() {
        let demand = |names: &[&str]| act(&sending(names.iter().map(|name| field(name)).collect())).demand;
        assert_eq!(demand(&["q"]), Demand::Nothing);
        assert_eq!(demand(&["user", "password"]), Demand::Confirm(Reason::PasswordForm));
        assert_eq!(demand(&["password", "cardNumber"]), Demand::Approval(Reason::PaymentFields));
    }

    #[test]
    fn a_password_field_that_is_not_shown_counts_only_if_it_is_filled() {
        let demand = |value: &str| {
            act(&sending(vec![Field { visible: false, value: value.into(), ..field("password") }])).demand
        };
        assert_eq!([demand(""), demand("x")], [Demand::Nothing, Demand::Confirm(Reason::PasswordForm)]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn more_facts_never_demand_less(
            labels in prop::collection::vec("Pay|Next|Add to cart|Order history|\\$5", 0..3),
            names in prop::collection::vec("q|password|cvc|email", 0..3),
            more in "Pay|Cancel|q|password|cvc",
        ) {
            let mut facts = sending(names.iter().map(|name| field(name)).collect());
            facts.activates = labels.iter().map(|label| button(label)).collect();
            let before = act(&facts);
            facts.activates.push(button(&more));
            facts.sends.as_mut().unwrap().fields.push(field(&more));
            facts.writes = Some(field(&more));
            let after = act(&facts);
            prop_assert!(after.is_order() || !before.is_order());
            prop_assert!(after.demand != Demand::Nothing || before.demand == Demand::Nothing);
        }
    }
}
