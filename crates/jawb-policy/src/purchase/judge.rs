//! The gate's rule for one request: its page's stage and its cause in, a verdict out.
//!
//! Lists of words and addresses appear here only to make the gate quieter, or to catch more outside a checkout. On a
//! paying page, an unknown write that follows a press is an order whatever it is called.

use jawb_protocol::facts::{ActFacts, Form, Route};
use jawb_protocol::{HoldKind, Reason};

use super::page::{Page, Stage};
use super::path;
use super::request::{ExaminedRequest, PlainOrder};
use crate::label;

/// What becomes of a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It is sent.
    Pass,
    /// It is not sent, and the page is told that it arrived.
    Drop,
    /// It is not sent, and the agent is warned.
    Refuse,
    /// It waits for a person.
    Hold(HoldKind, Reason),
}

/// What made the page send a request.
#[derive(Debug, Clone, Copy)]
pub enum Cause<'a> {
    /// A click, Enter, `submit`, a script or a page's tool.
    Press {
        facts: &'a ActFacts,
        /// Whether the control's label is known to be harmless, as "Apply coupon" is.
        is_only_a_step: bool,
        /// Whether the press is still running or ended only a moment ago.
        is_recent: bool,
    },
    /// Changing a field, or any other act that presses nothing.
    Edit,
    /// Loading the page.
    Load,
    /// A timer or a worker, with no press before it.
    Timer,
}

/// What is known when a request is paused.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub page: &'a Page,
    /// The page's stage, or the stage that it had at the press if that was further.
    pub stage: Stage,
    pub cause: Cause<'a>,
    /// Whether the site that the request goes to lately showed a checkout in this session.
    pub follows_checkout: bool,
    /// Whether a person has approved the steps of this act, or of this tab.
    pub steps_approved: bool,
}

/// What becomes of `request`, if no approved order covers it.
pub fn judge(request: &ExaminedRequest, situation: Situation) -> Verdict {
    let verdict = judge_without_packs(request, situation);
    let sends_pack_form =
        !request.spends_nothing() && submits_any(request, &situation.page.pack_forms, situation.cause);
    match verdict {
        Verdict::Pass | Verdict::Hold(HoldKind::Step, _) if request.is_in_pack || sends_pack_form => {
            order(Reason::PolicyPack)
        }
        verdict => verdict,
    }
}

/// Why an API tool's request is an order, whatever the tool claims. It is judged as a press on an ordinary page.
pub fn api_order_sign(request: &ExaminedRequest) -> Option<Reason> {
    let cause = Cause::Press { facts: &ActFacts::default(), is_only_a_step: false, is_recent: true };
    let page = &Page::default();
    match judge(
        request,
        Situation { page, stage: Stage::Outside, cause, follows_checkout: false, steps_approved: false },
    ) {
        Verdict::Pass => None,
        Verdict::Hold(_, reason) => Some(reason),
        Verdict::Drop | Verdict::Refuse => Some(Reason::Unreadable),
    }
}

fn order(reason: Reason) -> Verdict {
    Verdict::Hold(HoldKind::Order, reason)
}

fn judge_without_packs(request: &ExaminedRequest, situation: Situation) -> Verdict {
    match request.plain_order {
        Some(PlainOrder::CardNumber) if request.is_analytics => return Verdict::Drop,
        Some(plain) => return order(plain.reason()),
        None if request.spends_nothing() => return Verdict::Pass,
        None => {}
    }
    if submits_any(request, &situation.page.purchase_forms, situation.cause) {
        return order(Reason::MarkedForm);
    }
    if !request.is_write && request.route != Route::Socket {
        return judge_get(request, situation);
    }
    let verdict = match situation.stage {
        Stage::Outside => judge_write_outside(request, situation),
        Stage::Checkout | Stage::Paying(_) => judge_write_in_checkout(request, situation),
    };
    match verdict {
        Verdict::Pass => Verdict::Pass,
        _ if request.is_analytics => Verdict::Drop,
        Verdict::Hold(HoldKind::Step, _) | Verdict::Refuse if situation.steps_approved => Verdict::Pass,
        verdict => verdict,
    }
}

/// Whether `request` submits one of `forms`, other than by the press that the act's own ruling covered.
///
/// A form can have a harmless button beside its purchase, and the act was judged by the button that was pressed.
fn submits_any(request: &ExaminedRequest, forms: &[Form], cause: Cause) -> bool {
    let is_pressed_form = match cause {
        Cause::Press { facts, is_recent: true, .. } => {
            facts.sends.as_ref().is_some_and(|form| request.goes_where(form))
        }
        _ => false,
    };
    !is_pressed_form && forms.iter().any(|form| request.submits(form))
}

/// Outside a checkout, only a write that an act has just caused is looked at, and only its address can hold it.
fn judge_write_outside(request: &ExaminedRequest, Situation { page, cause, .. }: Situation) -> Verdict {
    let follows_an_act = match cause {
        // A script can press a purchase button without the act showing it.
        Cause::Press { facts, is_recent: true, .. } if facts.script && page.has_purchase_phrase() => {
            return order(Reason::Script);
        }
        Cause::Press { is_recent, .. } => is_recent,
        Cause::Edit => true,
        Cause::Load => request.route == Route::OwnNavigation,
        Cause::Timer => false,
    };
    let goes_to_checkout = path::is_checkout(&request.url) && !path::is_cart(&request.url);
    if !(follows_an_act && request.is_write && (goes_to_checkout || path::is_order(&request.url))) {
        return Verdict::Pass;
    }
    if page.url().is_some_and(path::is_final) {
        return order(Reason::FinalPage);
    }
    order_sign(request, cause).map_or(Verdict::Hold(HoldKind::Step, Reason::CheckoutPath), order)
}

fn judge_write_in_checkout(request: &ExaminedRequest, Situation { stage, cause, .. }: Situation) -> Verdict {
    let sign = match (cause, stage) {
        (Cause::Press { is_only_a_step: false, .. }, Stage::Paying(sign)) => order_sign(request, cause).or(Some(sign)),
        _ => order_sign(request, cause),
    };
    match (sign, cause) {
        (Some(sign), _) => order(sign),
        (None, Cause::Timer) => Verdict::Refuse,
        (None, _) if path::is_checkout(&request.url) => Verdict::Hold(HoldKind::Step, Reason::CheckoutPath),
        (None, _) => Verdict::Hold(HoldKind::Step, Reason::PaymentContext),
    }
}

/// Why a write that would be a step may be the order after all.
fn order_sign(request: &ExaminedRequest, cause: Cause) -> Option<Reason> {
    if request.has_order_word {
        return Some(Reason::OrderWord);
    }
    let is_harmless_press = matches!(cause, Cause::Press { is_only_a_step: true, .. });
    // A review page posts its coupon form to its own address, which is a final one.
    if path::is_order(&request.url) || (path::is_final(&request.url) && !is_harmless_press) {
        return Some(Reason::FinalPath);
    }
    let Cause::Press { facts, is_only_a_step: false, .. } = cause else { return None };
    if request.is_opaque {
        Some(Reason::Unreadable)
    } else if facts.script {
        Some(Reason::Script)
    } else if facts.activates.iter().any(label::is_final) {
        Some(Reason::FinalLabel)
    } else {
        None
    }
}

/// A GET should change nothing, but some shops order by one.
fn judge_get(request: &ExaminedRequest, Situation { page, stage, cause, follows_checkout, .. }: Situation) -> Verdict {
    // The server chose where a redirect goes, after a request that was judged.
    if request.is_redirect {
        return Verdict::Pass;
    }
    let has_order_word = request.has_order_word && request.route != Route::Fetch;
    if request.route == Route::OwnNavigation {
        let is_reload = page.url() == Some(&request.url);
        if is_reload || !follows_checkout {
            return Verdict::Pass;
        }
        if has_order_word {
            return order(Reason::OrderWord);
        }
        return if path::is_ending(&request.url) { order(Reason::FinalPath) } else { Verdict::Pass };
    }
    let is_press = matches!(cause, Cause::Press { is_only_a_step: false, .. });
    // A checkout embeds other sites' frames, its provider's among them, and each of those has a query.
    let is_foreign_frame = request.route == Route::Frame && page.url().and_then(path::site_of) != request.site();
    let submits_form = match cause {
        Cause::Press { facts, .. } => facts.sends.as_ref().is_some_and(|form| request.goes_where(form)),
        _ => false,
    };
    // An order form can have the fields `state` and `code` too.
    let is_sign_in = request.is_sign_in && !submits_form;
    let sends_data =
        request.route != Route::Fetch && !is_foreign_frame && !is_sign_in && path::carries_data(&request.url);
    match (stage, cause) {
        (Stage::Outside, Cause::Press { is_recent: true, .. }) if sends_data => {
            let goes_to_checkout = path::is_checkout(&request.url) && !path::is_cart(&request.url);
            if submits_form && goes_to_checkout && (has_order_word || path::is_final(&request.url)) {
                order(Reason::CheckoutPath)
            } else {
                Verdict::Pass
            }
        }
        (Stage::Outside, _) => Verdict::Pass,
        _ if has_order_word => order(Reason::OrderWord),
        _ if is_press && path::is_ending(&request.url) => order(Reason::FinalPath),
        (Stage::Paying(sign), _) if is_press && sends_data => order(sign),
        _ => Verdict::Pass,
    }
}

#[cfg(test)]
#[path = "judge_tests.rs"]
mod tests;
