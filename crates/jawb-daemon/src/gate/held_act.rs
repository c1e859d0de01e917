//! An act that waits for a person. After the approval it runs, if it is still exactly what they were shown.

use std::sync::Arc;

use jawb_browser::{Act, Tab};
use jawb_policy::classify::Demand;
use jawb_policy::hold::Refusal;
use jawb_protocol::{Error, HoldKind, Reason, Result, Summary};

use super::case::Case;
use super::held_page::{page_for_person, picture_with_prices};
use super::perform::{Permission, perform};
use crate::call::Call;
use crate::hold::{HeldAction, hold};
use crate::state::holds::{Approved, Held, HoldResult, NewHold, Subject};

struct HeldAct {
    tab: Arc<Tab>,
    document: u64,
    act: Act,
    fingerprint: String,
}

/// Holds an act as an order, or because of `rule`, and returns the error with which its command answers.
pub async fn hold_act(call: &Call, tab: &Arc<Tab>, mut act: Act, case: Case, rule: Option<String>) -> Error {
    let is_order = case.ruling.is_order();
    let reason = match case.ruling.demand {
        Demand::Approval(reason) if rule.is_none() => reason,
        _ => Reason::AlwaysConfirm,
    };
    let picture = picture_with_prices(&call.daemon, tab, &case.summary).await;
    let new_hold = NewHold {
        subject: Subject::Act { tab: tab.id.clone(), control: case.control, is_order, by_rule: rule.is_some() },
        summary: Summary { rule, checkout: case.summary.checkout.filter(|_| is_order), ..case.summary },
        digest: case.digest,
        profile: tab.session.profile().map(String::from),
        reason: Some(reason),
        page: page_for_person(&call.daemon, tab, picture),
    };
    // The digest takes the place of the revision that the caller asked for, which any change of the page would raise.
    if let Some(target) = &mut act.target {
        target.id_revision = None;
    }
    let action = HeldAct { tab: tab.clone(), document: tab.document(), act, fingerprint: call.fingerprint.clone() };
    match hold(&call.daemon, &call.caller, new_hold, action) {
        Ok(held) => held.required(),
        Err(no_room) => no_room,
    }
}

impl HeldAction for HeldAct {
    async fn withdrawn(&mut self) -> Refusal {
        tokio::select! {
            biased;
            _ = self.tab.ended() => Refusal::Expired,
            () = self.tab.has_left(self.document) => Refusal::PageChanged,
        }
    }

    async fn run(self, call: &Call, held: &Held, approved: Approved) -> Result<HoldResult> {
        let tab = call.take_turn(self.tab).await;
        call.check_not_handed_over(&tab)?;
        let was_order = held.subject.kind() == Some(HoldKind::Order);
        let case = match Case::of(call, &tab, &self.act, &self.fingerprint).await {
            Ok(case) if case.digest == held.digest && case.ruling.is_order() == was_order => case,
            _ => return Err(held.refused(Refusal::PageChanged)),
        };
        let acted = perform(call, &tab, &self.act, case, Permission::Person(approved.via)).await?;
        Ok(HoldResult::Acted(Box::new(acted)))
    }
}
