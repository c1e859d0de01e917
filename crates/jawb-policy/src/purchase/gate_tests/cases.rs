//! One test for each rule of the gate.

use super::*;

#[track_caller]
fn held_as_order(decision: Decision) -> Ticket {
    held(decision, HoldKind::Order)
}

#[test]
fn sprees_save_and_continue_is_an_order_even_after_steps() {
    let mut browser = Browser::at("/checkout/address", ADDRESS_FORM);
    browser.approve_all_steps();
    browser.press("Save and Continue");
    assert_eq!(browser.send("POST /checkout/update/address a=1"), Decision::Send);
    browser.load("/checkout/payment", "radio:Check|Total $5.00|button:Save and Continue");
    browser.press("Save and Continue");
    held_as_order(browser.send("POST /checkout/update/payment a=1"));
}

#[test]
fn approving_a_step_that_waited_does_not_release_the_order_of_a_later_press() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.edit();
    let step = held(browser.send(UNKNOWN_WRITE), HoldKind::Step);
    browser.press("Confirm");
    browser.gate.approved(step, true, browser.now_ms);
    browser.now_ms += 1500;
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn a_late_write_is_an_order_whatever_the_agent_has_done_on_the_page_since() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.approve_all_steps();
    browser.press("Onward");
    browser.show("Please wait");
    browser.edit();
    browser.press("Apply coupon");
    browser.now_ms += 5 * MINUTE_MS;
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn a_late_write_from_the_page_that_a_press_led_to_is_an_order() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    browser.load("/wait", "Please wait");
    browser.now_ms += MINUTE_MS;
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn a_write_from_a_pressed_page_as_it_is_left_is_an_order_and_one_from_the_next_page_passes() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    browser.now_ms += MINUTE_MS;
    browser.open("https://news.example/", "");
    let from = |page: &str| Source { pages: vec![address(page)], ..browser.source() };
    let (old_page, new_frame) = (from("/checkout"), from("https://video.example/embed"));
    let write = examined(&request(UNKNOWN_WRITE));
    assert_eq!(browser.send_from(&new_frame, &write), Decision::Send);
    held_as_order(browser.send_from(&old_page, &write));
}

#[test]
fn a_link_out_of_a_checkout_leads_to_an_ordinary_page() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.act(&pressing("link", "Our story"), true, None);
    browser.load("/about", "");
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::Send);
}

#[test]
fn a_saved_card_that_the_press_reveals_makes_its_write_an_order() {
    let mut browser = Browser::at("/team", "button:Add seats");
    browser.press("Add seats");
    browser.show("You will be charged $24.00 now to Visa 4242.");
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn an_unknown_write_from_a_page_that_could_not_be_examined_is_an_order() {
    let mut browser = Browser::at("/team", "");
    browser.press("Add seats");
    let source = Source { examination_failed: true, ..browser.source() };
    assert_eq!(browser.send_from(&source, &examined(&request(KNOWN_UPDATE))), Decision::Send);
    held_as_order(browser.send_from(&source, &examined(&request(UNKNOWN_WRITE))));
}

#[test]
fn a_write_on_load_is_a_step_and_a_timer_is_refused_until_steps() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    let step = held(browser.send("POST /create-payment-intent {}"), HoldKind::Step);
    browser.now_ms += MINUTE_MS;
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::RefuseUncaused);
    browser.gate.approved(step, true, browser.now_ms);
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::Send);
}

#[test]
fn a_press_that_goes_on_after_its_step_was_approved_can_still_be_held_as_an_order() {
    let mut browser = Browser::at("/item", "");
    browser.press("Onward");
    let step = held(browser.send("POST /checkout/start"), HoldKind::Step);
    browser.now_ms += MINUTE_MS;
    browser.approve(step);
    browser.gate.command_resumed(&browser.tab.id);
    held_as_order(browser.send("POST /api/orders {}"));
}

#[test]
fn one_approval_covers_all_that_a_press_sets_off_until_the_agent_acts_again() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    let order = held_as_order(browser.send("POST /checkout [1]\nnext-action: a"));
    assert!(matches!(browser.send("POST /checkout [2]\nnext-action: b"), Decision::Join(_)));
    assert_eq!(browser.approve(order), [Release::Send]);
    for text in [UNKNOWN_WRITE, UNKNOWN_WRITE, CARD_NUMBER, KNOWN_PAYMENT, KNOWN_ORDER, UNKNOWN_WRITE] {
        assert_eq!(browser.send(text), Decision::SendWithOrder, "{text}");
    }
    browser.press("Onward");
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn a_second_known_order_payment_or_card_number_is_asked_about_again() {
    for text in [KNOWN_ORDER, KNOWN_PAYMENT, CARD_NUMBER] {
        let mut browser = Browser::at("/checkout", CARD_FORM);
        browser.press_with_approval();
        assert_eq!(browser.send(text), Decision::SendWithOrder);
        assert!(matches!(browser.send(text), Decision::Hold(_, HoldKind::Order, Reason::SecondOrder)), "{text}");
    }
}

#[test]
fn a_known_order_that_a_redirect_leads_to_counts_as_the_one_order() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press_with_approval();
    let card = request(CARD_NUMBER);
    let redirected = Request { id: card.id.clone(), is_redirect: true, ..request("GET /?main_page=checkout_process") };
    assert_eq!([browser.send_request(&card), browser.send_request(&redirected)], [Decision::SendWithOrder; 2]);
    held_as_order(browser.send(KNOWN_ORDER));
}

#[test]
fn an_approval_that_comes_after_the_agent_has_acted_again_covers_only_what_waited() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    let order = held_as_order(browser.send(UNKNOWN_WRITE));
    browser.edit();
    browser.approve(order);
    held_as_order(browser.send(KNOWN_ORDER));
}

#[test]
fn an_approval_does_not_release_what_a_later_press_sent_on_the_same_socket() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    let message = Request { route: Route::Socket, ..request("GET wss://shop.example/live") };
    browser.press("Onward");
    let order = held_as_order(browser.send_request(&message));
    browser.send_request(&message);
    browser.press("Onward");
    browser.send_request(&message);
    assert_eq!(browser.approve(order), [Release::Send, Release::AskAgain]);
}

#[test]
fn the_requests_of_closed_pages_share_a_hold_only_if_they_are_alike() {
    let mut browser = Browser::at("/", "");
    let mut send = |text| browser.send_from(&Source::default(), &examined(&request(text)));
    let order = held_as_order(send(KNOWN_ORDER));
    held_as_order(send(KNOWN_PAYMENT));
    assert!(matches!(send(KNOWN_ORDER), Decision::Join(_)));
    assert_eq!(browser.approve(order), [Release::AskAgain]);
}

#[test]
fn a_page_that_posts_a_card_number_again_and_again_gets_one_hold() {
    let mut browser = Browser::at("/a", "");
    let order = held_as_order(browser.send(CARD_NUMBER));
    for _ in 0..2 * MOST_IN_A_HOLD {
        browser.edit();
        assert!(matches!(browser.send(CARD_NUMBER), Decision::Join(_) | Decision::RefuseRepeat));
    }
    assert_eq!(browser.gate.refused(order, true).len(), MOST_IN_A_HOLD);
}

#[test]
fn after_a_denial_nothing_is_asked_until_the_agent_acts_again() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    let order = held_as_order(browser.send(UNKNOWN_WRITE));
    browser.gate.refused(order, true);
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::RefuseRepeat);
    browser.press("Onward");
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn an_approved_order_goes_on_through_a_banks_challenge_in_a_frame_or_on_its_own_page() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press_with_approval();
    browser.show(&format!("{CARD_FORM}|frame:https://bank.example/challenge"));
    browser.press_in_frame("https://bank.example");
    assert_eq!(browser.send(KNOWN_PAYMENT), Decision::SendWithOrder);
    browser.load("https://bank.example/challenge", "");
    browser.press("Onward");
    assert_eq!(browser.send(KNOWN_ORDER), Decision::SendWithOrder);
    held_as_order(browser.send("POST https://other-shop.example/?wc-ajax=checkout"));
}

#[test]
fn a_press_in_a_wallet_or_in_a_frame_that_was_already_there_is_no_answer_to_a_challenge() {
    let before = format!("{CARD_FORM}|frame:https://tickets.example/widget");
    for origin in ["https://www.paypal.com", "https://tickets.example"] {
        let mut browser = Browser::at("/checkout", &before);
        browser.press_with_approval();
        browser.show(&format!("{before}|frame:https://www.paypal.com/smart/buttons"));
        browser.press_in_frame(origin);
        held_as_order(browser.send(UNKNOWN_WRITE));
    }
}

#[test]
fn a_wallet_button_guards_only_the_presses_inside_its_frame() {
    let mut browser = Browser::at("/item", "$5.00|frame:https://www.paypal.com/smart/buttons");
    browser.press("Add to cart");
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::Send);
    browser.press_in_frame("https://www.paypal.com");
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn shopping_on_after_a_checkout_is_not_held() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.open("/shop", "Kettle $24.99");
    browser.press("Add to cart");
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::Send);
}

#[test]
fn a_total_continues_a_checkout_until_an_order_is_over_or_half_an_hour_has_passed() {
    let stage_of_a_total = |browser: &mut Browser| {
        browser.open("/s/3", "Total $5.00");
        browser.gate.page(&browser.tab.id).stage()
    };
    let mut browser = Browser::at("/checkout", CARD_FORM);
    assert_ne!(stage_of_a_total(&mut browser), Stage::Outside);
    browser.now_ms += 30 * MINUTE_MS;
    assert_eq!(stage_of_a_total(&mut browser), Stage::Outside);

    browser.open("/checkout", CARD_FORM);
    browser.press_with_approval();
    browser.load("/checkout/order-received/1", "Total $5.00");
    assert_eq!(stage_of_a_total(&mut browser), Stage::Outside);
}

#[test]
fn sending_a_form_again_after_an_order_is_a_second_order() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press_with_approval();
    browser.load("/thanks", "");
    browser.gate.navigation_began(&browser.tab);
    held_as_order(browser.send_request(&Request { route: Route::OwnNavigation, ..request(UNKNOWN_WRITE) }));
}

#[test]
fn the_setting_of_the_gate_decides_what_becomes_of_an_order() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    let (order, source) = (examined(&request(KNOWN_ORDER)), browser.source());
    let mut decide = |gate| browser.gate.decide(Attempt::Request(&order), &source, &browser.settings, gate, 0);
    assert_eq!([decide(Gate::Allow), decide(Gate::Deny)], [Decision::SendUngated, Decision::Deny]);
}
