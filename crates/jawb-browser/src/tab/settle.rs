//! Waits for the effects of an act or a navigation, and no longer.

use std::time::Duration;

use jawb_protocol::text::excerpt;
use jawb_protocol::{Reason, Result, Warning, hint};
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::state::{DialogAnswers, Progress, State, Unreported};
use super::{Node, Tab};
use crate::Job;

/// If a navigation that the page asked for has not started within this time, it never will.
const TO_BEGIN: Duration = Duration::from_millis(500);
/// A document that is still arriving after this may never end. A longer deadline gives it a quarter of its time.
const TO_ARRIVE: Duration = Duration::from_millis(7500);
/// A longer deadline gives a document half of its time.
const TO_PARSE: Duration = Duration::from_secs(15);
/// Once a page is parsed, a slow picture or advertisement delays the command by this much at most.
const TO_LOAD: Duration = Duration::from_secs(2);
const FOR_A_NEW_PAGE: Duration = Duration::from_millis(1500);
const FOR_REQUESTS: Duration = Duration::from_secs(5);
/// A socket's write never reaches the guard while an earlier one is held, so this is shorter.
const FOR_A_SOCKET_WRITE: Duration = Duration::from_secs(2);
/// How long a page may go on showing that it is loading, once it has no request in flight.
const FOR_PLACEHOLDERS: Duration = Duration::from_millis(2500);
const MOST_ROUNDS: usize = 12;
const MOST_FRAMES: u32 = 4;

type Condition = fn(&State) -> bool;

/// How a page shows that its content is still to come.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum LoadingSign {
    Busy,
    Skeleton,
    Shell,
}

/// The answer of `loadingState` in `loading.js`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Loading {
    kind: LoadingSign,
    /// Whether a sign has appeared that has not already outlasted a wait.
    is_new: bool,
}

impl Loading {
    fn warning(&self) -> Warning {
        let sign = match self.kind {
            LoadingSign::Busy => "part of it is marked as busy",
            LoadingSign::Skeleton => "it shows skeletons in place of content",
            LoadingSign::Shell => "it is an empty shell",
        };
        Warning::still_loading(hint![
            "the page seems to be still loading: {sign}; ",
            command("wait text:TEXT"),
            " can wait for what you expect"
        ])
    }
}

/// Dialogs get a command's answers until this guard is dropped.
pub struct DialogAnswersGuard<'a>(&'a Tab);

impl Drop for DialogAnswersGuard<'_> {
    fn drop(&mut self) {
        self.0.update(|state| state.dialogs.answer_with(DialogAnswers::default()));
    }
}

impl Tab {
    pub(crate) fn answer_dialogs(&self, answers: DialogAnswers) -> DialogAnswersGuard<'_> {
        self.update(|state| state.dialogs.answer_with(answers));
        DialogAnswersGuard(self)
    }

    /// Takes what the page has done since the last call. The warnings are moved to `job`.
    pub(crate) fn take_unreported(&self, job: &Job) -> Unreported {
        let mut unreported = self.update(|state| std::mem::take(&mut state.unreported));
        for warning in unreported.take_warnings() {
            job.warn(warning);
        }
        unreported
    }

    /// Moves the warnings about the page's refused requests to `job`.
    pub(crate) fn report_warnings(&self, job: &Job) {
        for warning in self.update(|state| state.unreported.take_warnings()) {
            job.warn(warning);
        }
    }

    /// Waits for a pending navigation to commit or fail. Until then, the page answers no call.
    pub(crate) async fn await_commit(&self, job: &Job) -> Result<()> {
        if timeout_at(job.patience(TO_BEGIN), self.wait_until(|state| !state.navigation.is_expected())).await.is_err() {
            self.update(|state| state.navigation.stop_expecting());
        }
        self.wait_until(|state| !state.navigation.is_pending()).await
    }

    /// Runs `work`. Returns `None` if the page starts to navigate first, or if the document or element has gone.
    pub(crate) async fn unless_leaving<T>(&self, work: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        tokio::select! {
            biased;
            done = work => match done {
                Err(error) if error.has_reason(Reason::DocumentGone) || error.has_reason(Reason::Stale) => Ok(None),
                done => done.map(Some),
            },
            left = self.wait_until(|state| state.navigation.is_pending()) => left.map(|()| None),
        }
    }

    /// Waits for the navigations, requests and rendering that began after `since`. With a `node`, this also waits for
    /// that node's frame.
    pub(crate) async fn settle(&self, node: Option<Node>, since: Instant, job: &Job) -> Result<()> {
        let mut give_up = job.patience(FOR_REQUESTS);
        let mut loaded_document = self.memory.lock().document;
        let mut is_new_page = false;
        let mut has_awaited_placeholders = false;
        for _ in 0..MOST_ROUNDS {
            self.await_commit(job).await?;
            if let Some(failure) = self.update(|state| state.navigation.take_failure()) {
                return Err(failure);
            }
            let document = self.document();
            if loaded_document.replace(document) != Some(document) {
                // The page mostly waits for its files now, so jawb's script is sent meanwhile. If that fails, the next
                // call sends it again and reports the failure.
                let (loaded, _) = tokio::join!(self.await_load(job), self.unless_leaving(self.main_world()));
                loaded?;
                give_up = job.patience(FOR_A_NEW_PAGE);
                is_new_page = true;
            }
            let finished = self.state().requests.finished_count();
            self.unless_leaving(self.at_rest(node)).await?;
            if self.state().navigation.is_leaving() || self.document() != document {
                continue;
            }
            if is_new_page {
                // A long layout can delay the load event past the wait for it. By now that layout has ended.
                self.warn_if_not_loaded(job);
            } else {
                self.await_socket_write(since, job).await?;
            }
            if !self.await_requests(Some(since), give_up).await? {
                if let Some(request) = self.state().requests.awaited(Some(since)).next() {
                    let advice = if is_new_page {
                        hint!["it may be a feed that stays open"]
                    } else {
                        hint![command("wait"), " can wait for its result"]
                    };
                    job.warn(Warning::still_loading(hint![
                        text("{} has not answered; ", excerpt(&request.name())),
                        hint(advice)
                    ]));
                }
                break;
            }
            if self.state().requests.finished_count() != finished || self.state().navigation.is_leaving() {
                continue;
            }
            let Some(loading) = self.loading().await? else { break };
            if !loading.is_new || has_awaited_placeholders {
                job.warn(loading.warning());
                break;
            }
            has_awaited_placeholders = true;
            self.await_placeholders(job).await?;
        }
        self.await_commit(job).await
    }

    /// How the page shows that it is loading, if it does.
    async fn loading(&self) -> Result<Option<Loading>> {
        if self.is_scriptless() {
            return Ok(None);
        }
        let asking = async { self.ask(&*self.main_world().await?, "loadingState", json!([])).await };
        Ok(self.unless_leaving(asking).await?.flatten())
    }

    /// Warns if the page shows that it is loading.
    pub async fn warn_if_loading(&self, job: &Job) -> Result<()> {
        if let Some(loading) = self.loading().await? {
            job.warn(loading.warning());
        }
        Ok(())
    }

    /// Waits a short time for the page's skeletons and busy marks to go.
    async fn await_placeholders(&self, job: &Job) -> Result<()> {
        // Half of the command's remaining time is kept for reading the page.
        let now = Instant::now();
        let patience = FOR_PLACEHOLDERS.min(job.deadline().saturating_duration_since(now) / 2);
        let waiting =
            async { self.ask::<()>(&*self.main_world().await?, "whileLoading", json!([patience.as_millis()])).await };
        self.unless_leaving(waiting).await.map(drop)
    }

    async fn await_load(&self, job: &Job) -> Result<()> {
        tokio::select! {
            loaded = self.await_parsing_and_files(job) => loaded,
            never = self.lower_limit_if_slow(job) => never,
        }
    }

    async fn await_parsing_and_files(&self, job: &Job) -> Result<()> {
        let to_arrive = TO_ARRIVE.max(job.timeout() / 4);
        let stages: [(Condition, Duration); 3] = [
            (|state| !state.navigation.is_awaiting_bytes(), to_arrive),
            (|state| state.navigation.has_reached(Progress::Parsed), TO_PARSE.max(job.timeout() / 2)),
            (|state| state.navigation.has_reached(Progress::Loaded), TO_LOAD),
        ];
        for (is_reached, patience) in stages {
            let reached = self.wait_until(|state| is_reached(state) || state.navigation.is_pending());
            let Ok(reached) = timeout_at(job.patience(patience), reached).await else { break };
            reached?;
        }
        Ok(())
    }

    /// Waits until the guard has judged what the page has written to a WebSocket after `since`.
    async fn await_socket_write(&self, since: Instant, job: &Job) -> Result<()> {
        let judged = self.wait_until(|state| !state.sockets.has_write_on_its_way(since));
        timeout_at(job.patience(FOR_A_SOCKET_WRITE), judged).await.unwrap_or_else(|_| {
            job.warn(Warning::still_loading("the page has written to a WebSocket, and that has not been sent yet"));
            Ok(())
        })
    }

    fn warn_if_not_loaded(&self, job: &Job) {
        if !self.state().navigation.has_reached(Progress::Loaded) {
            job.warn(Warning::still_loading(hint![
                "the page is still loading; ",
                run("wait idle"),
                " to wait for it in an open tab, or give a longer ",
                flag("timeout-ms")
            ]));
        }
    }

    /// Waits until the page, and the frame of `node`, have stopped changing.
    pub(crate) async fn at_rest(&self, node: Option<Node>) -> Result<()> {
        if self.is_scriptless() {
            return Ok(());
        }
        let main = self.main_world().await?;
        let inner = node.filter(|node| node.world != main.id).and_then(|node| self.world_of(node).ok());
        let inner = inner.map(|world| self.ask::<()>(&world, "atRest", json!([MOST_FRAMES])));
        self.ask::<()>(&main, "atRest", json!([MOST_FRAMES])).await?;
        if let Some(inner) = inner {
            // A frame that is navigating answers late or never. The frame's request is awaited separately.
            let _ = tokio::time::timeout(TO_LOAD, inner).await;
        }
        Ok(())
    }

    /// Waits for the requests that began after `since`, and returns whether they ended before `give_up`.
    pub(crate) async fn await_requests(&self, since: Option<Instant>, give_up: Instant) -> Result<bool> {
        let mut changes = self.state.subscribe();
        loop {
            // This returns at once, and fails if the tab has ended.
            self.wait_until(|_| true).await?;
            let next_check = {
                let state = changes.borrow_and_update();
                if state.navigation.is_pending() {
                    return Ok(true);
                }
                state.requests.awaited(since).map(|request| request.body_deadline().unwrap_or(give_up)).min()
            };
            let Some(next_check) = next_check else { return Ok(true) };
            if Instant::now() >= give_up {
                return Ok(false);
            }
            let _ = timeout_at(next_check.min(give_up), changes.changed()).await;
        }
    }
}
