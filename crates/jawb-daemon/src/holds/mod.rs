//! The actions that wait for a person.

mod held;

use std::sync::Arc;

use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Confirmation, Error, HoldState, PendingId, Result, TabId};
use parking_lot::Mutex;
use tokio::sync::watch;

pub use self::held::{Held, Subject};
use crate::call::Caller;
use crate::now_ms;

/// How long a hold is remembered after its time to answer has run out.
const KEPT_MS: u64 = 15 * 60 * 1000;
/// A hold by a rule lasts this long from when a device shows it, and waits for one so much longer.
const BY_RULE_MS: u64 = 5 * 60 * 1000;
const UNSEEN_MS: u64 = 30 * 60 * 1000;
const JUST_DENIED_MS: u64 = 30_000;
const MOST_PENDING: usize = 100;

#[derive(Default)]
pub struct Holds(Mutex<Vec<Arc<Held>>>, watch::Sender<()>);

impl Holds {
    /// The open hold on `subject`, and whether it is new. Whoever makes one must see it to its `finish`.
    pub fn raise(&self, subject: Subject, timeout_s: u64, is_shown: bool) -> Result<(Arc<Held>, bool)> {
        let now = now_ms();
        let mut all = self.0.lock();
        all.retain(|held| held.expires_ms + KEPT_MS > now);
        let open: Vec<_> = all.iter().filter(|held| held.is_open()).collect();
        if let Some(same) = open.iter().find(|held| held.subject.digest == subject.digest) {
            return Ok(((*same).clone(), false));
        }
        if open.len() >= MOST_PENDING {
            let message = format!("{MOST_PENDING} holds already wait for a person, so this was refused");
            return Err(Error::new(Code::Limit, message, "Run `jawb confirm` to list them."));
        }
        let expires_ms = now
            + subject.summary.rule.as_ref().map_or(timeout_s * 1000, |_| if is_shown { BY_RULE_MS } else { UNSEEN_MS });
        let held = Held::new(subject, now, expires_ms, self.1.clone());
        all.push(held.clone());
        self.1.send_replace(());
        Ok((held, true))
    }

    pub fn get(&self, id: &PendingId) -> Result<Arc<Held>> {
        self.0.lock().iter().find(|held| held.id == *id).cloned().ok_or_else(|| {
            let message = format!("there is no hold {}", excerpt(id.as_str()));
            Error::new(Code::NotFound, message, "Run `jawb confirm` to list the holds.").reason("unknown_hold")
        })
    }

    /// The hold, unless it is not that of the caller's key.
    pub fn seen_by(&self, id: &PendingId, caller: &Caller) -> Result<Arc<Held>> {
        self.get(id).and_then(|held| {
            if caller.sees(&held) { Ok(held) } else { Err(crate::keys::outside_scope("see that hold")) }
        })
    }

    /// The hold, if the caller may have its outcome, which shows the page.
    pub fn collected_by(&self, id: &PendingId, caller: &Caller) -> Result<Arc<Held>> {
        let held = self.seen_by(id, caller)?;
        if held.is_persons() && !caller.is_person { Err(crate::desk::paused()) } else { Ok(held) }
    }

    /// Uses up the approval of a command that a rule held.
    pub fn spend_pass(&self, digest: &str) -> Option<Arc<Held>> {
        let fits = |held: &&Arc<Held>| {
            let is_fresh = held.finished_ms.get().is_some_and(|finished_ms| now_ms() < finished_ms + BY_RULE_MS);
            is_fresh
                && held.is_pass()
                && held.subject.digest == digest
                && held.state() == HoldState::Completed
                && held.spend()
        };
        self.0.lock().iter().find(fits).cloned()
    }

    /// A device has come online, so the holds that waited for one have their usual time from now.
    pub fn begin_showing(&self) {
        let waiting =
            self.0.lock().iter().filter(|held| held.subject.summary.rule.is_some()).cloned().collect::<Vec<_>>();
        waiting.iter().for_each(|held| held.change(|hold| hold.shorten(now_ms() + BY_RULE_MS)));
    }

    /// Tells of each hold that is raised, answered or ended.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.1.subscribe()
    }

    /// Those that wait or run, oldest first.
    pub fn open(&self) -> Vec<Confirmation> {
        self.0.lock().iter().filter(|held| held.is_open()).map(|held| held.record()).collect()
    }

    pub fn pending_for(&self, caller: &Caller) -> Vec<Confirmation> {
        let own = self.0.lock().iter().filter(|held| caller.sees(held)).map(|held| held.record()).collect::<Vec<_>>();
        own.into_iter().filter(|record| record.state == HoldState::Pending).collect()
    }

    pub fn was_just_denied(&self, tab: Option<&TabId>) -> bool {
        let just = |held: &Held| held.denied_ms.get().is_some_and(|denied_ms| now_ms() < denied_ms + JUST_DENIED_MS);
        self.0.lock().iter().any(|held| held.subject.tab.as_ref() == tab && just(held))
    }

    /// Oldest first.
    pub fn pending(&self) -> Vec<Confirmation> {
        self.pending_for(&Caller::default())
    }
}
