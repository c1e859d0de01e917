//! Tells from its words whether pressing a control spends money.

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

/// Whether any label of `control` is a purchase phrase, or it is a button that names a price.
pub fn is_purchase(control: &Control) -> bool {
    !CHOICES.contains(&control.role.as_str()) && control.labels.iter().any(|label| says_purchase(control, label))
}

fn says_purchase(control: &Control, label: &str) -> bool {
    let words = &*VOCABULARY;
    let said = Words::of(&price::remove(label));
    // The longest phrase wins: "complete checkout" is a purchase although "checkout" is harmless.
    let harmless: Vec<_> = words.harmless.iter().filter(|phrase| said.has(std::slice::from_ref(phrase))).collect();
    let cancelling: Vec<_> = harmless.iter().filter(|phrase| phrase.has(&words.purchase)).copied().cloned().collect();
    let phrase = said.without(&cancelling).has(&words.purchase);

    if control.href.is_some() {
        // A headline may mention paying. A link is a purchase only when it says nothing else.
        return phrase && said.without(&words.purchase).without(&words.filler).is_empty();
    }
    let is_button = control.role == "button";
    let is_question = label.trim_end().ends_with(['?', '？']) && said.len() > 3;
    let one_price = price::all(label).len() == 1;
    (phrase && !is_question && (is_button || said.len() <= LONGEST_LABEL))
        || (is_button && said.has(&words.alone) && said.without(&words.alone).without(&words.filler).is_empty())
        || (one_price && harmless.is_empty() && (is_button || said.is_empty()) && control.role != "text")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn control(role: &str, label: &str) -> Control {
        Control { role: role.into(), labels: vec![label.into()], href: (role == "link").then(|| "/next".into()) }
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
        assert!(!is_purchase(&control("link", "Nurses vote on pay offer")));
        assert!(!is_purchase(&control("link", "Blue Kettle £24.99")));
    }

    #[test]
    fn an_unseen_label_counts() {
        let icon = Control { role: "button".into(), labels: vec!["Next".into(), "Place order".into()], href: None };
        assert!(is_purchase(&icon));
    }

    #[test]
    fn choosing_how_to_pay_pays_nothing() {
        assert!(!is_purchase(&control("radio", "Pay with PayPal")));
        assert!(!is_purchase(&control("checkbox", "Subscribe")));
    }
}
