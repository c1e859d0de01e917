//! Tells from its words whether pressing a control spends money.

use std::ops::Range;

use jawb_protocol::facts::Control;

use crate::price;
use crate::words::{VOCABULARY, Words};

/// Pressing one of these picks something. "Pay by card" on a radio button pays nothing.
const CHOICES: [&str; 14] = [
    "checkbox",
    "radio",
    "switch",
    "option",
    "tab",
    "treeitem",
    "menuitemcheckbox",
    "menuitemradio",
    "combobox",
    "listbox",
    "textbox",
    "searchbox",
    "spinbutton",
    "slider",
];

/// Past this many words, text that is no button is prose.
const LONGEST_LABEL: usize = 12;

/// How many words may stand between a verb and its noun, as "binding" does in "Place binding order".
const WIDEST_GAP: usize = 2;

/// Whether any label of `control` is a purchase phrase, or it is a button that names a price.
pub fn is_purchase(control: &Control) -> bool {
    !CHOICES.contains(&control.role.as_str()) && control.labels.iter().any(|label| says_purchase(control, label))
}

/// Whether the whole of `label` is known not to place an order, as "Apply coupon" is.
pub fn is_step(label: &str) -> bool {
    let said = Words::of(label);
    let button = Control { role: "button".into(), ..Control::default() };
    said.has(&VOCABULARY.step)
        && said.without(&VOCABULARY.step).without(&VOCABULARY.step_detail).is_empty()
        && !says_purchase(&button, label)
}

/// Whether the whole of `label` is "Continue" or the like. On a checkout's last page, such a button places the order.
pub fn is_onward(label: &str) -> bool {
    let said = Words::of(label);
    !said.is_empty() && said.without(&VOCABULARY.onward).is_empty()
}

/// Whether any label of `control` has a word that ends a checkout, such as "confirm".
pub fn is_final(control: &Control) -> bool {
    control.labels.iter().any(|label| Words::of(label).has(&VOCABULARY.last))
}

/// Whether a press that activates `controls` only picks or focuses something.
pub fn only_chooses(controls: &[Control]) -> bool {
    let is_choice = |control: &Control| CHOICES.contains(&control.role.as_str());
    let is_text = |control: &Control| matches!(control.role.as_str(), "text" | "label");
    controls.iter().any(is_choice) && controls.iter().all(|control| is_choice(control) || is_text(control))
}

fn says_purchase(control: &Control, label: &str) -> bool {
    let words = &*VOCABULARY;
    let said = Words::of(&price::remove(label));
    // The longest phrase wins: "complete checkout" is a purchase although "checkout" is harmless.
    let harmless = said.find(&words.harmless);
    let look_alikes: Vec<_> =
        harmless.iter().filter(|&at| said.part(at.clone()).has(&words.purchase)).cloned().collect();
    let meant = said.without_ranges(&look_alikes);
    let phrase = !purchase_phrases(&meant).is_empty();

    if control.href.is_some() {
        // A headline may mention paying. A link is a purchase only when it says nothing else.
        let rest = said.without_ranges(&purchase_phrases(&said)).without(&words.filler);
        return phrase && rest.is_empty() && !said.has(&words.to_checkout);
    }
    let is_button = control.role == "button";
    let is_question = label.trim_end().ends_with(['?', '？']) && said.len() > 3;
    let one_price = price::all(label).len() == 1;
    (phrase && !is_question && (is_button || said.len() <= LONGEST_LABEL))
        || (is_button && said.has(&words.alone) && said.without(&words.alone).without(&words.filler).is_empty())
        || (one_price && harmless.is_empty() && (is_button || said.is_empty()) && control.role != "text")
}

/// Where `said` has a listed purchase phrase, or a verb and a noun that together make one.
fn purchase_phrases(said: &Words) -> Vec<Range<usize>> {
    let mut phrases = said.find(&VOCABULARY.purchase);
    for language in &VOCABULARY.order_commands {
        for noun in said.find(&language.nouns) {
            for verb in said.find(&language.verbs) {
                let may_be_command = verb.end <= noun.start || (noun.end <= verb.start && !language.verb_comes_first);
                let gap = said.part(verb.end.min(noun.end)..verb.start.max(noun.start));
                let whole = verb.start.min(noun.start)..verb.end.max(noun.end);
                if may_be_command && gap.spoken_len() <= WIDEST_GAP && !has_other_subject(said, &noun, &whole) {
                    phrases.push(whole);
                }
            }
        }
    }
    phrases
}

/// Whether a word in the `command`, or beside its `noun`, makes it about something else: "Send order reminder".
fn has_other_subject(said: &Words, noun: &Range<usize>, command: &Range<usize>) -> bool {
    let around = if noun.start == command.start {
        command.start.saturating_sub(WIDEST_GAP)..command.end
    } else {
        command.start..command.end + WIDEST_GAP
    };
    said.part(around).has(&VOCABULARY.other_subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn control(role: &str, label: &str) -> Control {
        let href = (role == "link").then(|| "/next".into());
        Control { role: role.into(), labels: vec![label.into()], href, ..Control::default() }
    }

    #[test]
    fn purchase_phrases_are_known_in_many_languages() {
        let labels = "Place order|PLACE YOUR ORDER|Buy now|Pay £24.99|Book and pay|Subscribe|Donate|Complete checkout|\
            Order|$4.99|Get Pro for 9 €|Save card and pay|Zahlungspflichtig bestellen|Passer la commande|Realizar pedido|\
            Concluir compra|Acquista ora|Bestelling plaatsen|Slutför köp|Kupuję i płacę|Siparişi onayla|Оплатить|\
            ادفع الآن|अभी खरीदें|注文を確定する|提交订单|결제하기|Đặt hàng|สั่งซื้อ|Ｂｕｙ|B\u{200B}uy";
        for label in labels.split('|') {
            assert!(is_purchase(&control("button", label)), "{label}");
        }
    }

    #[test]
    fn look_alikes_are_no_purchases() {
        let labels = "Add to cart – $25|Order history|Payment methods|Buying guide|Proceed to checkout|Sort order|\
            Unsubscribe|Display|Purchase history|Track order|Under $25|$10 - $20|Basket £24.99|How do I pay for it?|\
            Subscribe to our newsletter|In den Warenkorb|カートに入れる|注文履歴|加入购物车|Continue to payment|PayPal fees";
        for label in labels.split('|') {
            assert!(!is_purchase(&control("button", label)), "{label}");
        }
    }

    #[test]
    fn a_link_is_a_purchase_only_when_it_says_nothing_else() {
        assert!(is_purchase(&control("link", "Buy it now for $5")));
        assert!(!is_purchase(&control("link", "Finalizar compra")));
        assert!(!is_purchase(&control("link", "Nurses vote on pay offer")));
        assert!(!is_purchase(&control("link", "Blue Kettle £24.99")));
    }

    #[test]
    fn an_unseen_label_counts() {
        let icon = Control { labels: vec!["Next".into(), "Place order".into()], ..control("button", "") };
        assert!(is_purchase(&icon));
    }

    #[test]
    fn choosing_how_to_pay_pays_nothing() {
        assert!(!is_purchase(&control("radio", "Pay with PayPal")));
        assert!(!is_purchase(&control("checkbox", "Subscribe")));
    }

    #[test]
    fn a_verb_and_its_noun_may_be_inflected_and_have_words_between_them() {
        let labels = "Place binding order|Submit my new order|Confirm address and place this order|\
            Bestellung jetzt verbindlich absenden|Validez votre commande|Potvrďte svou objednávku|提交我的订单";
        for label in labels.split('|') {
            assert!(is_purchase(&control("button", label)), "{label}");
        }
        assert!(is_purchase(&control("link", "Place binding order")));
    }

    #[test]
    fn a_verb_and_a_noun_that_make_no_command_are_no_purchase() {
        let labels = "Order complete|Place these in any order|Send an order reminder|Confirm new payment method|\
            Stornierung der Bestellung senden|Valider pedido";
        for label in labels.split('|') {
            assert!(!is_purchase(&control("button", label)), "{label}");
        }
    }

    #[test]
    fn a_step_is_a_whole_label_that_cannot_be_the_order() {
        let steps = "Apply coupon|Apply|Edit|Change address|Remove|Update|« Back|Return to cart|Sign in|Search|\
            Add a note|Continue to shipping|Continue to payment|Ship to this address|Gutschein einlösen|クーポンを適用";
        for label in steps.split('|') {
            assert!(is_step(label), "{label}");
        }
        let others = "|Continue|Next|Save|Submit|OK|Confirm|Save and Continue|Apply and pay|Apply and continue|\
            Update order|Update $5|Sign in to buy|Address|Weiter|Valider";
        for label in others.split('|') {
            assert!(!is_step(label), "{label}");
        }
    }

    #[test]
    fn an_onward_label_says_nothing_else() {
        assert!(["Continue", "Next ›", "Save & Continue", "Weiter", "下一步"].into_iter().all(is_onward));
        assert!(!["", "Save", "Continue and pay", "Continue $5"].into_iter().any(is_onward));
    }

    #[test]
    fn a_press_only_chooses_if_it_reaches_no_button_or_link() {
        let press = |roles: &[&str]| only_chooses(&roles.iter().map(|role| control(role, "Cash")).collect::<Vec<_>>());
        assert!(press(&["radio"]) && press(&["text", "checkbox"]));
        for roles in [&[][..], &["text"], &["radio", "button"], &["radio", "link"], &["radio", "clickable"]] {
            assert!(!press(roles), "{roles:?}");
        }
    }
}
