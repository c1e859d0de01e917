//! The actions that wait for a person. The rules of each are in [`jawb_policy::hold`]; this adds time and waiting.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jawb_policy::hold::{Hold, Refusal};
use jawb_protocol::text::excerpt;
use jawb_protocol::{
    Class, Code, Confirmation, ConfirmedVia, Error, HoldKind, HoldState, PendingId, Result, Summary, TabId,
};
use parking_lot::Mutex;
use tokio::sync::watch;

use crate::now_ms;
use crate::pipeline::Answer;

/// How long a hold is remembered after its time to answer has run out.
const KEPT_MS: u64 = 15 * 60 * 1000;
const MOST_PENDING: usize = 100;

/// What a hold is about.
pub struct Subject {
    pub class: Class,
    pub kind: Option<HoldKind>,
    pub tab: Option<TabId>,
    pub summary: Summary,
    pub digest: String,
}

/// One hold.
pub struct Held {
    pub id: PendingId,
    pub subject: Subject,
    created_ms: u64,
    expires_ms: u64,
    hold: watch::Sender<Hold>,
    outcome: OnceLock<Answer>,
}

#[derive(Default)]
pub struct Holds(Mutex<Vec<Arc<Held>>>);

impl Holds {
    /// The open hold on `subject`, and whether it is new. Whoever makes one must see it to its `finish`.
    pub fn raise(&self, subject: Subject, timeout_s: u64) -> Result<(Arc<Held>, bool)> {
        let now = now_ms();
        let mut all = self.0.lock();
        all.retain(|held| held.expires_ms + KEPT_MS > now);
        let open: Vec<_> =
            all.iter().filter(|held| matches!(held.state(), HoldState::Pending | HoldState::Approved)).collect();
        if let Some(same) = open.iter().find(|held| held.subject.digest == subject.digest) {
            return Ok(((*same).clone(), false));
        }
        if open.len() >= MOST_PENDING {
            let message = format!("{MOST_PENDING} holds already wait for a person, so this was refused");
            return Err(Error::new(Code::Limit, message, "Run `jawb confirm` to list them."));
        }
        let expires_ms = now + timeout_s * 1000;
        let hold = watch::Sender::new(Hold::new(subject.digest.clone(), expires_ms));
        let held = Arc::new(Held {
            id: PendingId::random(),
            subject,
            created_ms: now,
            expires_ms,
            hold,
            outcome: OnceLock::new(),
        });
        all.push(held.clone());
        Ok((held, true))
    }

    pub fn get(&self, id: &PendingId) -> Result<Arc<Held>> {
        self.0.lock().iter().find(|held| held.id == *id).cloned().ok_or_else(|| {
            let message = format!("there is no hold {}", excerpt(id.as_str()));
            Error::new(Code::NotFound, message, "Run `jawb confirm` to list the holds.").reason("unknown_hold")
        })
    }

    /// Oldest first.
    pub fn pending(&self) -> Vec<Confirmation> {
        self.0.lock().iter().map(|held| held.record()).filter(|record| record.state == HoldState::Pending).collect()
    }
}

impl Held {
    /// Lets time pass, then changes the hold, and wakes whoever waits on it.
    fn change<T>(&self, change: impl FnOnce(&mut Hold) -> T) -> T {
        let mut outcome = None;
        self.hold.send_modify(|hold| {
            hold.tick(now_ms());
            outcome = Some(change(hold));
        });
        outcome.expect("send_modify calls its closure")
    }

    fn state(&self) -> HoldState {
        self.change(|hold| hold.state())
    }

    pub fn record(&self) -> Confirmation {
        let hold = self.change(|hold| hold.clone());
        let Subject { class, kind, tab, summary, digest } = &self.subject;
        Confirmation {
            pending: self.id.clone(),
            class: *class,
            kind: *kind,
            state: hold.state(),
            reason: hold.refusal().map(|refusal| refusal.reason().into()),
            tab: tab.clone(),
            action: tab.as_ref().map(|_| summary.action.clone()),
            summary: summary.clone(),
            digest: digest.clone(),
            created_ms: self.created_ms,
            expires_in_ms: hold.expires_in_ms(now_ms()),
            confirmed_via: hold.confirmed_via(),
        }
    }

    /// Approves it, and waits for it to run.
    pub async fn approve(&self, digest: &str, via: ConfirmedVia) -> Result<Confirmation> {
        self.change(|hold| hold.approve(digest, via, now_ms())).map_err(|refusal| self.refused(refusal))?;
        self.outcome().await;
        let refusal = self.hold.borrow().refusal();
        refusal.map_or_else(|| Ok(self.record()), |refusal| Err(self.refused(refusal)))
    }

    pub async fn deny(&self) -> Result<Confirmation> {
        self.change(|hold| hold.deny(now_ms())).map_err(|refusal| self.refused(refusal))?;
        self.outcome().await;
        Ok(self.record())
    }

    /// Waits for a person, for the time to run out, or for `withdrawn`. `Ok` is the one permission to run.
    pub async fn verdict(&self, withdrawn: impl Future<Output = Refusal>) -> Result<ConfirmedVia> {
        let mut changes = self.hold.subscribe();
        let refusal = tokio::select! {
            () = async { drop(changes.wait_for(|hold| hold.state() != HoldState::Pending).await) } => Refusal::Expired,
            () = tokio::time::sleep(Duration::from_millis(self.expires_ms.saturating_sub(now_ms()))) => Refusal::Expired,
            refusal = withdrawn => refusal,
        };
        let claimed = self.change(|hold| {
            hold.withdraw(refusal);
            hold.claim().ok_or(hold.refusal().unwrap_or(Refusal::AlreadyApproved))
        });
        claimed.map_err(|refusal| self.refused(refusal))
    }

    /// Records how it ended.
    pub fn finish(&self, answer: Answer) {
        let changed = answer.error.as_ref().is_some_and(|error| error.is(Refusal::PageChanged.reason()));
        let _ = self.outcome.set(answer);
        self.change(|hold| hold.finish(changed.then_some(Refusal::PageChanged)));
    }

    /// How it ended, once it has.
    pub async fn outcome(&self) -> Option<&Answer> {
        let ended = |hold: &Hold| hold.state() != HoldState::Approved && self.outcome.get().is_some();
        drop(self.hold.subscribe().wait_for(ended).await);
        self.outcome.get()
    }

    /// The answer to the command that is held.
    pub fn required(&self) -> Error {
        let id = &self.id;
        let message = format!("{} is held for a person, and has not run", self.subject.summary);
        let hint = format!(
            "Ask the user to run `jawb confirm {id}` in a terminal. Repeat this command with --await-confirm {id} for the outcome."
        );
        self.about(Error::new(Code::ConfirmationRequired, message, hint))
    }

    pub fn refused(&self, refusal: Refusal) -> Error {
        self.about(jawb_protocol::refusal(&self.id, refusal.reason()))
    }

    /// Adds this hold to an error's details.
    pub fn about(&self, error: Error) -> Error {
        error.with(|details| {
            (details.pending, details.class, details.kind) =
                (Some(self.id.clone()), Some(self.subject.class), self.subject.kind);
            details.summary = Some(self.subject.summary.clone());
        })
    }
}
