//! `wait`.

use std::time::Duration;

use jawb_protocol::commands::{Wait, Waited};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, Target, hint};
use serde_json::json;
use tokio::time::{Instant, timeout_at};
use wildmatch::WildMatchPattern;

use super::locate::normalize;
use super::snapshot::{Item, Scope};
use crate::tab::Progress;
use crate::{Job, Tab};

/// The page is checked this often even if it reports no change, because frames and styles change without a report.
const RECHECK_MS: u64 = 100;

enum Condition {
    /// In `Text` and `Element`, the flag is true to wait for presence, and false to wait for absence.
    Text(String, bool),
    Element(Target, bool),
    Url(String),
    Idle,
}

impl Condition {
    fn parse(Wait { condition: written, target }: &Wait) -> Result<Self> {
        let (kind, rest) = written.split_once(':').unwrap_or((written, ""));
        match (kind.trim().to_lowercase().as_str(), rest.trim()) {
            (kind @ ("element" | "gone"), "") => target.clone().map(|target| Self::Element(target, kind == "element")),
            _ if target.is_some() => None,
            ("idle", "") => Some(Self::Idle),
            (_, "") => None,
            (kind @ ("text" | "no-text"), text) => Some(Self::Text(normalize(text), kind == "text")),
            (kind @ ("element" | "gone"), css) => Some(Self::Element(Target::css(css), kind == "element")),
            ("url", glob) => Some(Self::Url(glob.into())),
            _ => None,
        }
        .ok_or_else(|| {
            let hint = "Give text:TEXT, no-text:TEXT, element:CSS, gone:CSS, url:GLOB or idle.";
            Error::new(Code::Usage, format!("cannot wait for {}", excerpt(written)), hint)
        })
    }
}

/// Whether `glob` matches the whole address, or the part of it from the host or the path on. Only `*` is special.
pub fn url_matches(glob: &str, url: &str) -> bool {
    let from_host = url.split_once("://").map_or(url, |(_, rest)| rest);
    let from_path = from_host.find('/').map_or("", |start| &from_host[start..]);
    let pattern = WildMatchPattern::<'*', '\0'>::new(glob);
    [url, from_host, from_path]
        .iter()
        .any(|form| pattern.matches(form) || form.split(['?', '#']).next().is_some_and(|bare| pattern.matches(bare)))
}

impl Tab {
    /// Waits until the condition holds, and reports what changed. The tab's turn is taken only for the report, so that
    /// other work, such as an approved act, can run during the wait.
    pub async fn wait(&self, request: &Wait, job: &Job) -> Result<Waited> {
        let began = Instant::now();
        let parsed = Condition::parse(request)?;
        let condition = &request.condition;
        let mut looked = false;
        let watch = async {
            while !self.holds(&parsed, job).await? {
                looked = true;
                let change =
                    async { self.ask::<()>(&*self.main_world().await?, "nextChange", json!([RECHECK_MS])).await };
                self.unless_leaving(change).await?;
                self.unless_leaving(self.at_rest(None)).await?;
            }
            Ok::<(), Error>(())
        };
        let give_up = job.deadline() - Duration::from_millis(5).min(job.timeout() / 2);
        let Ok(outcome) = timeout_at(give_up, watch).await else {
            let mut message = format!("{} did not hold within {} ms", excerpt(condition), job.timeout().as_millis());
            let mut hint = hint![run("observe"), " to see the page, or give ", flag("timeout-ms"), "."];
            if let (Condition::Idle, Some(request)) = (&parsed, self.unanswered_request()) {
                message += &format!(", because {} has not answered", excerpt(&request));
                hint = hint![
                    "If that is a long poll, the page is never idle. Use ",
                    command("wait text:TEXT"),
                    " instead."
                ];
            }
            let reason = if looked { Reason::NotMet } else { Reason::NotLooked };
            return Err(Error::new(Code::Timeout, message, hint).with_reason(reason));
        };
        outcome?;
        let waited_ms = u64::try_from(began.elapsed().as_millis()).unwrap_or(u64::MAX);
        let _turn = self.turn().await;
        if self.memory.lock().document != Some(self.document()) {
            self.settle(None, began, job).await?;
        }
        Ok(Waited { tab: self.id.clone(), diff: self.diff(false, job).await?, url: self.url(), waited_ms })
    }

    /// The name of the oldest request that keeps the page from being idle.
    fn unanswered_request(&self) -> Option<String> {
        let name = {
            let state = self.state();
            state.requests.oldest(!state.navigation.has_reached(Progress::Loaded))?.name()
        };
        Some(self.redact(&name))
    }

    async fn holds(&self, condition: &Condition, job: &Job) -> Result<bool> {
        self.await_commit(job).await?;
        Ok(match condition {
            Condition::Text(text, wanted) => {
                let has_text = |items: &[Item]| {
                    let words =
                        items.iter().flat_map(|item| [Some(&*item.element.label), item.element.value.as_deref()]);
                    let all = words.flatten().collect::<Vec<_>>().join(" ").replace(" | ", " ");
                    normalize(&all).contains(&text.replace(" | ", " "))
                };
                // A search can miss text, so only a whole walk shows that a text has gone.
                let snapshot = if *wanted {
                    self.snapshot_about(text, Scope::default(), has_text, job).await?
                } else {
                    self.snapshot(Scope::default(), job).await?
                };
                has_text(&snapshot.items) == *wanted
            }
            Condition::Element(target, true) => self.has_appeared(target, job).await?,
            Condition::Element(target, false) => self.count(target, job).await? < target.nth.unwrap_or(1),
            Condition::Url(glob) => url_matches(glob, &self.session.guard.conceal(&self.url())),
            Condition::Idle => {
                self.wait_until(|state| state.navigation.has_reached(Progress::Loaded)).await?;
                self.await_requests(None, job.deadline()).await?;
                let finished = self.state().requests.finished_count();
                self.unless_leaving(self.at_rest(None)).await?;
                let state = self.state();
                state.requests.finished_count() == finished
                    && !state.navigation.is_leaving()
                    && state.requests.is_idle()
            }
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_glob_matches_the_address_or_its_path() {
        let url = "https://shop.example/orders/12?done=1";
        for glob in ["*/orders/*", "**/orders/12", "/orders/*", "shop.example/*", "*?done=1", url] {
            assert!(super::url_matches(glob, url), "{glob}");
        }
        for glob in ["/orders", "*/cart/*", "orders/12"] {
            assert!(!super::url_matches(glob, url), "{glob}");
        }
    }
}
