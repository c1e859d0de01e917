//! Waits for what an act or a navigation caused, and no longer.

use std::time::Duration;

use jawb_protocol::text::excerpt;
use jawb_protocol::{Reason, Result, Warning, hint};
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::state::{Answers, Flight, Progress};
use super::{Happenings, Node, State, Tab};
use crate::Job;

/// A navigation that the page asked for begins within this, or never.
const TO_BEGIN: Duration = Duration::from_millis(500);
const TO_PARSE: Duration = Duration::from_secs(15);
/// Once a page is parsed, a slow picture or advertisement holds it up this long at most.
const TO_LOAD: Duration = Duration::from_secs(2);
const FOR_A_NEW_PAGE: Duration = Duration::from_millis(1500);
const FOR_REQUESTS: Duration = Duration::from_secs(5);
/// A response that is still arriving after this is a stream, or one that the page never reads.
const FOR_A_BODY: Duration = Duration::from_millis(600);
const MOST_ROUNDS: usize = 12;
const MOST_FRAMES: u32 = 4;

/// While this lives, dialogs get the answers that it was made with.
pub struct Answering<'a>(&'a Tab);

impl Drop for Answering<'_> {
    fn drop(&mut self) {
        self.0.state.send_modify(|state| state.answers = Answers::default());
    }
}

impl State {
    /// Whether the document that the tab has now may be about to go.
    pub fn is_leaving(&self) -> bool {
        self.pending.is_some() || self.asked
    }

    /// The awaited requests that began after `since`, and when each stops counting.
    pub fn awaited(&self, since: Option<Instant>) -> impl Iterator<Item = (&Flight, Option<Instant>)> {
        let live = self.flights.values().filter(move |flight| flight.awaited && Some(flight.began) >= since);
        let ends = live.map(|flight| (flight, flight.answered.map(|at| at + FOR_A_BODY)));
        ends.filter(|(_, end)| end.is_none_or(|end| end > Instant::now()))
    }
}

impl Tab {
    pub(crate) fn answer_dialogs(&self, answers: Answers) -> Answering<'_> {
        self.state.send_modify(|state| state.answers = answers);
        Answering(self)
    }

    /// What the page has done since this was last called. Its warnings go to `job`.
    pub(crate) fn take_happenings(&self, job: &Job) -> Happenings {
        let mut happenings = Happenings::default();
        self.state.send_modify(|state| happenings = std::mem::take(&mut state.happenings));
        happenings.warnings.drain(..).for_each(|warning| job.warn(warning));
        happenings
    }

    /// Waits for a navigation that is under way to commit or fail. Until then the page answers no call.
    pub(crate) async fn await_commit(&self, job: &Job) -> Result<()> {
        if timeout_at(job.patience(TO_BEGIN), self.until(|state| !state.asked)).await.is_err() {
            self.state.send_modify(|state| state.asked = false);
        }
        self.until(|state| state.pending.is_none()).await
    }

    /// Runs `work`, unless the page begins to leave first.
    pub(crate) async fn unless_leaving<T>(&self, work: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        tokio::select! {
            biased;
            done = work => match done {
                Err(error) if error.has_reason(Reason::DocumentGone) || error.has_reason(Reason::Stale) => Ok(None),
                done => done.map(Some),
            },
            left = self.until(|state| state.pending.is_some()) => left.map(|()| None),
        }
    }

    /// Waits for the navigations, requests and rendering that began after `since`, around `node` if there is one.
    pub(crate) async fn settle(&self, node: Option<Node>, since: Instant, job: &Job) -> Result<()> {
        let mut give_up = job.patience(FOR_REQUESTS);
        let mut loaded = self.memory.lock().document;
        let mut arrived = false;
        for _ in 0..MOST_ROUNDS {
            self.await_commit(job).await?;
            let mut failure = None;
            self.state.send_modify(|state| failure = state.failure.take());
            failure.map_or(Ok(()), Err)?;
            let document = self.state.borrow().document;
            if loaded.replace(document) != Some(document) {
                self.await_load(job).await?;
                (give_up, arrived) = (job.patience(FOR_A_NEW_PAGE), true);
            }
            let landed = self.state.borrow().landed;
            self.unless_leaving(self.at_rest(node)).await?;
            if self.state.borrow().is_leaving() || self.state.borrow().document != document {
                continue;
            }
            if !self.await_requests(Some(since), give_up).await? {
                if let Some((flight, _)) = self.state.borrow().awaited(Some(since)).next() {
                    let advice = if arrived {
                        hint!["it may be a feed that stays open"]
                    } else {
                        hint![command("wait"), " can wait for its result"]
                    };
                    job.warn(Warning::still_loading(hint![
                        text("{} has not answered; ", excerpt(&flight.name())),
                        hint(advice)
                    ]));
                }
                break;
            }
            let state = self.state.borrow();
            if state.landed == landed && !state.is_leaving() {
                break;
            }
        }
        self.await_commit(job).await
    }

    async fn await_load(&self, job: &Job) -> Result<()> {
        for (progress, patience) in [(Progress::Parsed, TO_PARSE), (Progress::Loaded, TO_LOAD)] {
            let reached = self.until(|state| state.progress >= progress || state.pending.is_some());
            let Ok(reached) = timeout_at(job.patience(patience), reached).await else {
                job.warn(Warning::still_loading(hint![
                    "the page is still loading; ",
                    run("wait idle"),
                    " to wait for it"
                ]));
                break;
            };
            reached?;
        }
        Ok(())
    }

    /// Waits until the page, and the frame of `node`, have stopped changing.
    pub(crate) async fn at_rest(&self, node: Option<Node>) -> Result<()> {
        if self.state.borrow().scriptless {
            return Ok(());
        }
        let main = self.main_world().await?;
        let inner = node.filter(|node| node.world != main.id).and_then(|node| self.world_of(node).ok());
        let inner = inner.map(|world| self.ask::<()>(&world, "atRest", json!([MOST_FRAMES])));
        self.ask::<()>(&main, "atRest", json!([MOST_FRAMES])).await?;
        if let Some(inner) = inner {
            // A frame that is navigating answers late or never, and its request is waited for anyway.
            let _ = tokio::time::timeout(TO_LOAD, inner).await;
        }
        Ok(())
    }

    /// Waits for the requests that began after `since`, and says whether they ended before `give_up`.
    pub(crate) async fn await_requests(&self, since: Option<Instant>, give_up: Instant) -> Result<bool> {
        let mut changes = self.state.subscribe();
        loop {
            self.until(|_| true).await?;
            let next = {
                let state = changes.borrow_and_update();
                state.awaited(since).map(|(_, end)| end.unwrap_or(give_up)).min().filter(|_| state.pending.is_none())
            };
            match next {
                None => return Ok(true),
                Some(_) if Instant::now() >= give_up => return Ok(false),
                Some(next) => drop(timeout_at(next.min(give_up), changes.changed()).await),
            }
        }
    }
}
