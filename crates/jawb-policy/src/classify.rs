//! Gives an act its class, and says what the class demands.

use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Class, HoldKind};

use crate::field::{self, FieldKind};
use crate::label;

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

/// The strictest ruling that `facts` call for.
pub fn act(facts: &ActFacts) -> Ruling {
    let order = Demand::Hold(HoldKind::Order);
    let sent: Vec<FieldKind> = facts.sends.iter().flat_map(|form| &form.fields).map(field::kind).collect();
    let writes_secret = facts.writes.as_ref().is_some_and(|field| field::kind(field).is_secret());
    let signs = [
        (facts.activates.iter().any(label::is_purchase), order, Class::PurchaseLike, "purchase_label"),
        (sent.iter().any(|kind| kind.is_payment()), order, Class::PurchaseLike, "payment_fields"),
        (writes_secret, Demand::Confirm, Class::Credential, "secret_field"),
        (sent.contains(&FieldKind::Password), Demand::Confirm, Class::Submit, "password_form"),
        (facts.sends.is_some(), Demand::None, Class::Submit, "form"),
    ];
    let raised = signs.into_iter().find(|(present, ..)| *present);
    let (_, demand, class, reason) = raised.unwrap_or((true, Demand::None, Class::Interact, "input"));
    Ruling { demand, class, reason }
}

#[cfg(test)]
mod tests {
    use jawb_protocol::facts::{Control, Field, Form};
    use proptest::prelude::*;

    use super::*;

    fn button(label: &str) -> Control {
        Control { role: "button".into(), labels: vec![label.into()], href: None }
    }

    fn field(name: &str) -> Field {
        Field { kind: "text".into(), name: name.into(), ..Field::default() }
    }

    fn sending(names: &[&str]) -> ActFacts {
        let form = Form { fields: names.iter().map(|name| field(name)).collect(), ..Form::default() };
        ActFacts { activates: vec![button("Continue")], sends: Some(form), writes: None }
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
