//! All holds, and who may see which.

use std::sync::Arc;

use jawb_policy::hold::Refusal;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Confirmation, Error, HoldKind, HoldState, PendingId, Reason, Result, TabId, hint};
use parking_lot::Mutex;
use tokio::sync::watch;

use super::held::Held;
use super::subject::{Asker, NewHold, Subject};
use crate::clock::now_ms;
use crate::state::caller::Caller;
use crate::state::desk::paused;
use crate::state::keys::outside_scope;

/// How long a hold is remembered after it has ended.
const REMEMBERED_MS: u64 = 15 * 60 * 1000;
/// How long a hold by a rule lasts once a device shows it, and how long its approval can be used.
const BY_RULE_MS: u64 = 5 * 60 * 1000;
/// How long a hold by a rule waits for a device to come online.
const UNSEEN_MS: u64 = 30 * 60 * 1000;
const JUST_DENIED_MS: u64 = 30_000;
/// One tab or one agent must not use up the holds of the others.
const MOST_IN_A_TAB: usize = 10;
const MOST_OF_AN_ASKER: usize = 30;
const MOST_IN_ALL: usize = 200;

#[derive(Default)]
pub struct Holds {
    all: Mutex<Vec<Arc<Held>>>,
    changed: watch::Sender<()>,
    /// Held while the system's dialog is up, because only one may show at a time.
    pub verifying: tokio::sync::Mutex<()>,
}

impl Holds {
    /// The open hold with the digest of `request`, and whether it is new. Only `crate::hold` calls this.
    ///
    /// `is_shown` says whether a device is online to show it.
    pub fn add(&self, request: NewHold, asker: Asker, timeout_s: u64, is_shown: bool) -> Result<(Arc<Held>, bool)> {
        let mut all = self.all.lock();
        all.retain(|held| held.finished_ms().is_none_or(|finished_ms| now_ms() < finished_ms + REMEMBERED_MS));
        if let Some(same) = all.iter().find(|held| held.is_open() && held.digest == request.digest) {
            return Ok((same.clone(), false));
        }
        // One control is one hold. Otherwise two ways of pressing it would be approved as two orders.
        for earlier in all.iter().filter(|earlier| press_one_control(&earlier.subject, &request.subject)) {
            earlier.withdraw(Refusal::Superseded);
        }
        check_room(&all, &request.subject, &asker)?;
        let lifetime_ms = match request.summary.rule {
            None => timeout_s * 1000,
            Some(_) if is_shown => BY_RULE_MS,
            Some(_) => UNSEEN_MS,
        };
        let held = Arc::new(Held::new(request, asker, lifetime_ms, self.changed.clone()));
        all.push(held.clone());
        self.changed.send_replace(());
        Ok((held, true))
    }

    fn matching(&self, wanted: impl Fn(&Held) -> bool) -> Vec<Arc<Held>> {
        self.all.lock().iter().filter(|held| wanted(held)).cloned().collect()
    }

    pub fn get(&self, id: &PendingId) -> Result<Arc<Held>> {
        self.matching(|held| held.id == *id).pop().ok_or_else(|| {
            let message = format!("there is no hold {}", excerpt(id.as_str()));
            let hint = hint![
                "Holds end when the daemon stops. ",
                run("confirm"),
                " to list those that wait, and ",
                command("purchases"),
                " says what became of an order."
            ];
            Error::new(Code::NotFound, message, hint).with_reason(Reason::UnknownHold)
        })
    }

    /// The hold, unless the caller has a key that did not ask for it.
    pub fn seen_by(&self, id: &PendingId, caller: &Caller) -> Result<Arc<Held>> {
        let held = self.get(id)?;
        if may_see(caller, &held) { Ok(held) } else { Err(outside_scope("see that hold")) }
    }

    /// The hold, if the caller may have its outcome, which shows the page.
    pub fn collected_by(&self, id: &PendingId, caller: &Caller) -> Result<Arc<Held>> {
        let held = self.seen_by(id, caller)?;
        if matches!(held.asker, Asker::Person) && !caller.is_person { Err(paused()) } else { Ok(held) }
    }

    /// Uses up the approval of the command with this digest, which a rule held.
    pub fn spend_pass(&self, digest: &str) -> Option<Arc<Held>> {
        let is_fresh = |held: &Held| held.finished_ms().is_some_and(|finished_ms| now_ms() < finished_ms + BY_RULE_MS);
        let passes = self.matching(|held| {
            held.subject == Subject::Command
                && held.digest == digest
                && held.state() == HoldState::Completed
                && is_fresh(held)
        });
        passes.into_iter().find(|held| held.spend())
    }

    /// A device has come online, so the holds that waited for one have their usual time from now on.
    pub fn begin_showing(&self) {
        for held in self.matching(|held| held.summary.rule.is_some()) {
            held.shorten(now_ms() + BY_RULE_MS);
        }
    }

    /// Tells of each hold that is raised, answered or ended.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// The holds that have not ended, oldest first; and the last `count` that have, newest first.
    pub fn open_and_ended(&self, count: usize) -> (Vec<Confirmation>, Vec<Arc<Held>>) {
        let (open, mut ended): (Vec<_>, Vec<_>) =
            self.matching(|_| true).into_iter().partition(|held| held.finished_ms().is_none());
        ended.sort_by_key(|held| std::cmp::Reverse(held.finished_ms()));
        ended.truncate(count);
        (open.iter().map(|held| held.record()).collect(), ended)
    }

    /// The waiting holds that `caller` may see, oldest first.
    pub fn pending_for(&self, caller: &Caller) -> Vec<Confirmation> {
        let visible = self.matching(|held| held.is_pending() && may_see(caller, held));
        visible.iter().map(|held| held.record()).filter(|record| record.state == HoldState::Pending).collect()
    }

    pub fn has_pending_in(&self, tab: &TabId) -> bool {
        !self.matching(|held| held.is_pending() && held.subject.tab() == Some(tab)).is_empty()
    }

    /// The other steps that wait in the tab of `step`, on the same site.
    pub fn steps_beside(&self, step: &Held) -> Vec<Arc<Held>> {
        self.matching(|held| {
            let is_beside = held.subject.tab() == step.subject.tab() && held.site() == step.site();
            is_beside && held.is_pending() && held.subject.kind() == Some(HoldKind::Step)
        })
    }

    pub fn was_just_denied(&self, tab: Option<&TabId>) -> bool {
        let ended_just_now = |held: &Held| held.finished_ms().is_none_or(|ms| now_ms() < ms + JUST_DENIED_MS);
        let denied =
            |held: &Held| held.refusal() == Some(Refusal::Denied) && held.subject.tab() == tab && ended_just_now(held);
        !self.matching(denied).is_empty()
    }
}

fn may_see(caller: &Caller, held: &Held) -> bool {
    let Some(key) = caller.key() else { return true };
    let asked_for_it = held.asker.owner().and_then(|owner| owner.key()).is_some_and(|asker| asker.hash == key.hash);
    // Until its installation is approved, a key can only wait for that approval.
    asked_for_it && (key.info.installations.contains(&caller.installation) || held.subject.class() == Class::Access)
}

/// Whether both subjects are orders by pressing the same control.
fn press_one_control(first: &Subject, second: &Subject) -> bool {
    let pressed = |subject: &Subject| match subject {
        Subject::Act { control, is_order: true, .. } => *control,
        _ => None,
    };
    pressed(first).is_some() && pressed(first) == pressed(second)
}

fn check_room(all: &[Arc<Held>], subject: &Subject, asker: &Asker) -> Result<()> {
    let open = || all.iter().filter(|held| held.is_open());
    let in_tab = open().filter(|held| subject.tab().is_some() && held.subject.tab() == subject.tab()).count();
    let of_asker = open().filter(|held| held.asker.name() == asker.name()).count();
    let full = if in_tab >= MOST_IN_A_TAB {
        format!("{MOST_IN_A_TAB} holds of this tab")
    } else if of_asker >= MOST_OF_AN_ASKER {
        format!("{MOST_OF_AN_ASKER} holds of this agent")
    } else if open().count() >= MOST_IN_ALL {
        format!("{MOST_IN_ALL} holds")
    } else {
        return Ok(());
    };
    let message = format!("{full} already wait for a person, so this was refused");
    Err(Error::new(Code::Limit, message, hint![run("confirm"), " to list them."]))
}
