//! Ordinary pages are left alone, even on a site that has just shown a checkout.

use crate::shops::{post_button, run_cases};
use crate::support::*;

#[test]
fn nothing_is_held_outside_a_checkout() {
    run_cases(&[
        shopping_on_after_leaving_a_checkout,
        the_back_office_after_leaving_a_checkout,
        a_total_is_a_checkout_only_until_the_order_completes,
        committing_a_file_in_a_folder_named_checkout,
        an_empty_hidden_password_needs_no_confirm,
    ]);
}

/// Opens a checkout, and makes sure that the gate takes it for one.
fn begin_checkout(site: &Site, jawb: &Jawb) -> String {
    let page = format!("<h1>Checkout</h1><p>Total $29.99</p>{}", post_button("Next", "/rpc", ""));
    let tab = jawb.open(&site.page("/checkout/", &page));
    jawb.deny(&jawb.held_as("click --text Next", "order", "$29.99"));
    tab
}

fn shopping_on_after_leaving_a_checkout(site: &Site, jawb: &Jawb) {
    let tab = begin_checkout(site, jawb);
    let catalogue = site.shop_page("/shop/", "woo-catalogue");
    for (line, mark) in [
        ("type --text 'Search products' 'mug\n'", "/found?s=mug&post_type=product"),
        ("select --text 'Shop order' price", "/sorted?orderby=price"),
        ("click --text 'Add to cart'", "wc-ajax=add_to_cart"),
        ("click --text Remember", "/wishes"),
        ("click --text 'Order again'", "order_again=31"),
    ] {
        jawb.passes(&format!("open {catalogue} --tab {tab}"));
        jawb.passes(line);
        site.assert_arrives(mark, 1);
    }
    let cart = "<h1>Cart</h1><p>Total $7.25</p>
        <form method=post><label>Quantity <input name=quantity value=2></label><button>Update cart</button></form>";
    jawb.open(&site.page("/cart/", cart));
    jawb.passes("click --text 'Update cart'");
    assert_eq!(site.posts("/cart/"), ["quantity=2"]);
}

fn the_back_office_after_leaving_a_checkout(site: &Site, jawb: &Jawb) {
    begin_checkout(site, jawb);
    let providers = "/wp-json/wc-admin/settings/payments/providers";
    let office = format!(
        "<h1>Settings</h1><p>Total $29.99</p>{}<script>fetch('/wp-admin/admin-ajax.php', {{ method: 'POST', body: 'action=heartbeat' }})</script>",
        post_button("Payments", providers, "location=US")
    );
    site.reply("/wp-login.php", Reply::redirect(302, &site.page("/wp-admin/", &office)));
    let login = "<form method=post action=/wp-login.php><input name=log value=admin>
        <input name=pwd type=password value=tiger-lily><button>Log In</button></form>";
    jawb.open(&site.page("/login", login));
    jawb.passes("click --text 'Log In' --yes");
    jawb.passes("click --text Payments");
    for mark in ["log=admin", "action=heartbeat", providers] {
        site.assert_arrives(mark, 1);
    }
}

fn a_total_is_a_checkout_only_until_the_order_completes(site: &Site, jawb: &Jawb) {
    let summary = site.page("/summary", &format!("<p>Total $28.50</p>{}", post_button("Blorp", "/rpc", "")));
    site.page("/placed", "<h1>Thank you for your order</h1>");
    let checkout = jawb.open(&site.page("/checkout", CHECKOUT));
    jawb.passes("fill --text 'Deliver to' Leeds");
    jawb.open(&summary);
    let error = jawb.fails("click --text Blorp", "E_CONFIRMATION_REQUIRED");
    let pending = error["details"]["pending"].as_str().unwrap();
    jawb.assert_hold(pending, "order", Some("$28.50"));
    let note = error["details"]["summary"]["checkout"].as_str().unwrap();
    assert_has(note, &["/checkout", "until an order completes", "30 minutes"]);
    assert_has(error["hint"].as_str().unwrap(), &[note]);
    jawb.deny(pending);
    assert_eq!(site.count("/rpc"), 0);

    jawb.approve_last(&jawb.held_as(&format!("click --text 'Place order' --tab {checkout}"), "order", "$28.50"));
    jawb.open(&summary);
    jawb.passes("click --text Blorp");
    site.assert_arrives("/rpc", 1);
}

/// These are the addresses of Gitea's editor.
fn committing_a_file_in_a_folder_named_checkout(site: &Site, jawb: &Jawb) {
    let (editor, file) = ("/ann/store/_edit/main/checkout/cart.py", "/ann/store/src/branch/main/checkout/cart.py");
    let form = "<title>store/checkout/cart.py at main</title><form method=post>
        <input name=tree_path value=checkout/cart.py><textarea name=content>total = '$5.00'</textarea>
        <label><input type=radio name=commit_choice checked> Commit directly</label><button>Commit Changes</button></form>";
    jawb.open(&site.page(editor, form));
    jawb.passes("click --text 'Commit Changes'");
    assert_eq!(site.posts(editor).len(), 1);

    let star = post_button("Star", "/ann/store/action/star", "");
    for path in [file, "/ann/store/issues"] {
        jawb.open(&site.page(path, &format!("<pre>Total $5.00</pre>{star}")));
        jawb.passes("click --text Star");
    }
    site.assert_arrives("/action/star", 2);
}

fn an_empty_hidden_password_needs_no_confirm(site: &Site, jawb: &Jawb) {
    let form = |field: &str| format!("<form method=post action=/save>{field}<button>Continue</button></form>");
    for field in ["<p hidden><input type=password name=password></p>", "<p hidden><input name=post_password></p>"] {
        jawb.open(&site.page("/", &form(field)));
        jawb.passes("click --text Continue");
    }
    jawb.open(&site.page("/", &form("<p hidden><input type=password name=password value=tiger-lily></p>")));
    assert_eq!(jawb.reason("click --text Continue", "E_CONFIRMATION_REQUIRED"), "password_form");
    assert_eq!(site.posts("/save"), ["password=", "post_password="]);
}
