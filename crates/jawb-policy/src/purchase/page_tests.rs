use super::*;
use crate::purchase::testing::{address, control, page};

const PAYPAL_BUTTON: &str = "frame:https://www.paypal.com/smart/buttons?style=1";

fn stage_after_a_checkout(path: &str, parts: &str) -> Stage {
    let mut page = page(path, parts);
    page.set_follows_checkout(true);
    page.stage()
}

#[test]
fn a_page_without_the_signs_of_a_checkout_is_outside() {
    for (path, parts) in [
        ("/product/kettle", "$24.99|button:Add to cart|button:Buy now"),
        ("/product/kettle", &format!("$24.99|button:Add to cart|{PAYPAL_BUTTON}")),
        ("/product/kettle", "$24.99|frame:https://www.paypal.com/credit-presentment/smart/message"),
        ("/docs/checkout", "How to switch branches"),
        ("/ann/shop/_edit/main/checkout/cart.py", "Total $5.00|button:Commit changes"),
        ("/blog/1", "heading:Ten things that we learned about the checkout of a large shop|Total $5.00"),
        ("/me", "field:street-address=|button:Save"),
        ("/settings", "You will be charged $12.00 on 1 May to Visa •••• 4242.|button:Save"),
    ] {
        assert_eq!(page(path, parts).stage(), Stage::Outside, "{path}: {parts}");
    }
}

#[test]
fn a_cart_a_back_office_and_a_receipt_are_outside_even_after_a_checkout() {
    for path in [
        "/cart/",
        "/checkout/cart/",
        "/checkout/cart/index/",
        "/cart?action=show",
        "/index.php?route=checkout/cart&language=en-gb",
        "/index.php?main_page=shopping_cart",
        "/wp-admin/admin.php?page=wc-settings&tab=checkout",
        "/admin/payments",
        "/control/event/demo/conf/orders/",
        "/checkout/order-received/24/?key=1",
        "/index.php?route=checkout/success",
        "/index.php?main_page=checkout_success",
    ] {
        assert_eq!(stage_after_a_checkout(path, "Total $24.99|button:Continue"), Stage::Outside, "{path}");
    }
}

#[test]
fn a_checkout_with_something_left_to_do_is_not_yet_paying() {
    for (path, parts) in [
        ("/checkout/address", "field:street-address=|button:Continue"),
        ("/index.php?route=checkout/checkout", "field:street-address=|Total $24.99|button:Continue"),
        ("/index.php?main_page=checkout_shipping", "radio:Flat rate $5.00|radio:Pickup $0.00|button:Continue"),
        ("/s/2", "heading:Checkout|field:street-address=|Total $24.99|button:Continue"),
        ("/checkout/shipping-method/", "Standard $5.00|button:Select|Express $15.00|button:Select"),
    ] {
        assert_eq!(page(path, parts).stage(), Stage::Checkout, "{path}");
    }
}

#[test]
fn a_paying_page_says_which_sign_made_it_one() {
    for (path, parts, sign) in [
        ("/a", "field:cc-number=", Reason::PaymentFields),
        ("/checkout/3", "Total $24.99|button:Continue|field:email=", Reason::NothingToFill),
        ("/admin/a", "frame:https://js.stripe.com/v3/elements-inner-payment.html", Reason::PaymentFields),
        ("/a", "frame:https://www.paypal.com/smart/card-fields", Reason::PaymentFields),
        ("/team", "You will be charged $24.00 now to Visa 4242.", Reason::SavedPaymentMethod),
        ("/r", "heading:Review your order|Order total $54.00|Visa •••• 4242", Reason::SavedPaymentMethod),
        ("/checkout", "field:email=|Total $5.00|radio:Cash on delivery", Reason::PaymentChoice),
        ("/checkout", &format!("field:email=|Total $5.00|{PAYPAL_BUTTON}"), Reason::PaymentChoice),
        ("/checkout/payment", "radio:Check|form:/a,order[payment_method_id],Save and Continue", Reason::PaymentChoice),
        ("/checkout/cart", "Total $5.00|radio:Bank transfer", Reason::PaymentChoice),
        ("/checkout", "field:email=|Total $5.00|button:Place order", Reason::PurchaseButton),
        ("/checkout/success", "Total $5.00|button:Buy now", Reason::PurchaseButton),
        ("/index.php?main_page=checkout_confirmation", "Total $84.98|button:Onward", Reason::FinalPage),
        ("/checkout/3", "field:email=a@b.example|Total $5.00|button:Onward", Reason::NothingToFill),
        ("/admin/billing/checkout", "Total $5.00|button:Onward", Reason::NothingToFill),
    ] {
        assert_eq!(page(path, parts).stage(), Stage::Paying(sign), "{path}: {parts}");
    }
}

#[test]
fn after_a_checkout_a_page_with_a_total_goes_on_with_it_and_a_page_with_only_prices_does_not() {
    assert_eq!(page("/s/3", "Total $5.00").stage(), Stage::Outside);
    assert_eq!(stage_after_a_checkout("/s/3", "Total $5.00"), Stage::Paying(Reason::NothingToFill));
    assert_eq!(stage_after_a_checkout("/shop", "Kettle $24.99|button:Add to cart"), Stage::Outside);
}

#[test]
fn a_press_is_only_a_step_if_every_label_is_known_to_be_harmless() {
    let paying = page("/checkout", "field:cc-number=");
    let is_step = |labels: &[&str]| {
        paying.is_only_a_step(&labels.iter().map(|label| control("button", label)).collect::<Vec<_>>())
    };
    assert!(is_step(&["Apply coupon"]) && is_step(&["Edit"]));
    assert!(!is_step(&["Continue"]) && !is_step(&["Edit", "Onward"]) && !is_step(&[]));
}

#[test]
fn continuing_from_an_address_is_a_step_unless_the_page_also_offers_a_way_to_pay() {
    let address_step = "field:street-address=1 Main St|Total $5.00";
    let onward = [control("button", "Continue")];
    assert!(page("/checkout", address_step).is_only_a_step(&onward));
    assert!(!page("/checkout", &format!("{address_step}|radio:Cash on delivery")).is_only_a_step(&onward));
}

#[test]
fn a_script_can_order_from_a_paying_page_or_from_one_with_a_purchase_button() {
    assert!(page("/checkout", "Total $5.00").can_be_ordered_from());
    assert!(page("/item", "button:Buy now").can_be_ordered_from());
    assert!(!page("/item", "button:Add to cart").can_be_ordered_from());
}

#[test]
fn only_a_page_that_suggests_a_checkout_needs_its_lines_read() {
    let needs_reading = |path, signs: Signs| Page::new(&address(path), &signs, &Pack::default()).needs_reading();
    assert!(!needs_reading("/news", Signs::default()));
    assert!(needs_reading("/checkout", Signs::default()));
    assert!(needs_reading("/a", Signs { has_cue: true, ..Signs::default() }));
    assert!(needs_reading("/a", Signs { headings: vec!["Review your order".into()], ..Signs::default() }));
}
