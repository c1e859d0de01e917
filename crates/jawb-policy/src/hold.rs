//! The life of one hold. It runs at most once, and only after an approval of its own digest, given in time.

use jawb_protocol::{ConfirmedVia, HoldState, Reason};

/// Why a hold did not run, or an answer to it was not taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// A person said no.
    Denied,
    /// Its time ran out, or its tab closed.
    Expired,
    /// It has been approved before.
    AlreadyApproved,
    /// The approval was for something else.
    DigestMismatch,
    /// The target or the amount changed while it waited.
    PageChanged,
    /// A newer hold took its place.
    Superseded,
}

impl Refusal {
    /// Its `details.reason`.
    pub fn reason(self) -> Reason {
        match self {
            Self::Denied => Reason::Denied,
            Self::Expired => Reason::Expired,
            Self::AlreadyApproved => Reason::AlreadyApproved,
            Self::DigestMismatch => Reason::DigestMismatch,
            Self::PageChanged => Reason::PageChanged,
            Self::Superseded => Reason::Superseded,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Phase {
    Pending,
    Approved,
    Running,
    Completed,
    Refused(Refusal),
}

/// One action that waits for a person.
#[derive(Debug, Clone)]
pub struct Hold {
    phase: Phase,
    digest: String,
    expires_ms: u64,
    via: Option<ConfirmedVia>,
}

impl Hold {
    /// A pending hold.
    pub fn new(digest: String, expires_ms: u64) -> Self {
        Self { phase: Phase::Pending, digest, expires_ms, via: None }
    }

    /// Lets time pass.
    pub fn tick(&mut self, now_ms: u64) {
        if now_ms >= self.expires_ms {
            self.withdraw(Refusal::Expired);
        }
    }

    /// Moves the expiry to `expires_ms`, if that is sooner.
    pub fn shorten(&mut self, expires_ms: u64) {
        self.expires_ms = self.expires_ms.min(expires_ms);
    }

    /// Ends it, if nobody has answered yet.
    pub fn withdraw(&mut self, why: Refusal) {
        if self.phase == Phase::Pending {
            self.phase = Phase::Refused(why);
        }
    }

    /// Whether an approval of `digest` would be taken now.
    pub fn can_approve(&mut self, digest: &str, now_ms: u64) -> Result<(), Refusal> {
        self.tick(now_ms);
        match self.phase {
            Phase::Pending if digest == self.digest => Ok(()),
            Phase::Pending => Err(Refusal::DigestMismatch),
            Phase::Refused(why) => Err(why),
            Phase::Approved | Phase::Running | Phase::Completed => Err(Refusal::AlreadyApproved),
        }
    }

    /// A person approved what `digest` stands for.
    pub fn approve(&mut self, digest: &str, via: ConfirmedVia, now_ms: u64) -> Result<(), Refusal> {
        self.can_approve(digest, now_ms)?;
        self.phase = Phase::Approved;
        self.via = Some(via);
        Ok(())
    }

    /// A person said no. Saying it again changes nothing.
    pub fn deny(&mut self, now_ms: u64) -> Result<(), Refusal> {
        self.tick(now_ms);
        self.withdraw(Refusal::Denied);
        match self.phase {
            Phase::Refused(Refusal::Denied) => Ok(()),
            Phase::Refused(why) => Err(why),
            _ => Err(Refusal::AlreadyApproved),
        }
    }

    /// Takes the permission to run, which is given once.
    pub fn claim(&mut self) -> Option<ConfirmedVia> {
        if self.phase != Phase::Approved {
            return None;
        }
        self.phase = Phase::Running;
        self.via
    }

    /// The claimed action ran, or was refused at the last moment.
    pub fn finish(&mut self, refused: Option<Refusal>) {
        if self.phase == Phase::Running {
            self.phase = refused.map_or(Phase::Completed, Phase::Refused);
        }
    }

    /// Where it stands.
    pub fn state(&self) -> HoldState {
        match self.phase {
            Phase::Pending => HoldState::Pending,
            Phase::Approved | Phase::Running => HoldState::Approved,
            Phase::Completed => HoldState::Completed,
            Phase::Refused(Refusal::Expired) => HoldState::Expired,
            Phase::Refused(_) => HoldState::Denied,
        }
    }

    /// Why it will never run, if it will not.
    pub fn refusal(&self) -> Option<Refusal> {
        if let Phase::Refused(why) = self.phase { Some(why) } else { None }
    }

    /// How it was approved.
    pub fn confirmed_via(&self) -> Option<ConfirmedVia> {
        self.via
    }

    /// The time left to answer.
    pub fn expires_in_ms(&self, now_ms: u64) -> u64 {
        if self.phase == Phase::Pending { self.expires_ms.saturating_sub(now_ms) } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const EXPIRES: u64 = 100;

    #[derive(Debug, Clone, Copy, PartialEq)]
    enum Event {
        Approve,
        ApproveOther,
        Deny,
        Tick,
        CloseTab,
        Claim,
        Finish,
    }

    fn histories() -> impl Strategy<Value = Vec<(Event, u64)>> {
        use Event::*;
        let event = prop::sample::select(vec![Approve, ApproveOther, Deny, Tick, CloseTab, Claim, Claim, Finish]);
        prop::collection::vec((event, 0..40u64), 0..14)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn it_runs_once_if_an_approval_came_first_and_in_time_and_otherwise_never(history in histories()) {
            let mut hold = Hold::new("shown".into(), EXPIRES);
            let (mut now, mut runs, mut approvals) = (0, 0, 0);
            // The model: the first of these to happen decides.
            let mut approved = None;
            for (event, step) in history {
                now += step;
                match event {
                    Event::Approve => approved = approved.or(Some(now < EXPIRES)),
                    Event::Deny | Event::CloseTab => approved = approved.or(Some(false)),
                    _ => {}
                }
                match event {
                    Event::Approve => approvals += u32::from(hold.approve("shown", ConfirmedVia::TtyAsserted, now).is_ok()),
                    Event::ApproveOther => prop_assert!(hold.approve("other", ConfirmedVia::TtyAsserted, now).is_err()),
                    Event::Deny => prop_assert!(hold.deny(now).is_err() || approved == Some(false)),
                    Event::Tick => hold.tick(now),
                    Event::CloseTab => hold.withdraw(Refusal::Expired),
                    Event::Claim => runs += u32::from(hold.claim().is_some()),
                    Event::Finish => hold.finish(None),
                }
                prop_assert!(runs <= approvals);
            }
            runs += u32::from(hold.claim().is_some());
            let expected = u32::from(approved == Some(true));
            prop_assert_eq!((runs, approvals), (expected, expected));
        }
    }

    #[test]
    fn denying_again_changes_nothing_and_a_late_approval_learns_why() {
        let mut hold = Hold::new("shown".into(), EXPIRES);
        assert_eq!((hold.deny(1), hold.deny(EXPIRES + 1)), (Ok(()), Ok(())));
        assert_eq!(hold.approve("shown", ConfirmedVia::TtyAsserted, 2), Err(Refusal::Denied));
    }
}
