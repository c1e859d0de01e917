//! A tab's mocks. The guard decides which requests they may answer.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::Result;
use jawb_protocol::commands::{Mock, MockAdd, Mocks};
use jawb_protocol::facts::Route;
use serde_json::{Value, json};

use super::Tab;
use crate::Paused;
use crate::chromium::Response;
use crate::origin::origin_of;
use crate::see::url_matches;

#[derive(Default)]
pub struct TabMocks {
    all: Vec<Installed>,
    /// The latest document that may show what a mock has answered, although the mocks have been removed.
    last_affected: Option<u64>,
    /// How often the mocks have been removed. A delayed answer is dropped if this changes while it waits.
    clearings: u64,
}

struct Installed {
    given: MockAdd,
    /// The origin of the tab's page when the mock was added, unless that was blank.
    origin: Option<String>,
    hits: u32,
}

impl Installed {
    fn status(&self) -> Option<u16> {
        self.given.status.or(self.given.body.as_ref().map(|_| 200))
    }

    fn response_to(&self, url: &str) -> Option<Response> {
        let body = self.given.body.as_deref().unwrap_or_default();
        let media = self.given.content_type.clone().unwrap_or_else(|| media_type(url, body).into());
        Some(Response { status: self.status()?, media, data: BASE64_STANDARD.encode(body) })
    }
}

fn media_type(url: &str, body: &str) -> &'static str {
    let by_name = url::Url::parse(url).ok().and_then(|url| mime_guess::from_path(url.path()).first_raw());
    match by_name.filter(|media| !media.contains("php")) {
        Some(media) => media,
        None if serde_json::from_str::<serde::de::IgnoredAny>(body).is_ok() => "application/json",
        None if body.trim_start().starts_with('<') => "text/html",
        None => "text/plain",
    }
}

impl Tab {
    /// Adds a mock, in place of any with the same glob.
    pub async fn add_mock(&self, given: MockAdd) -> Result<()> {
        self.refuse_after_secret("a mock")?;
        // A request that the cache or a service worker answers is never paused.
        self.use_cache(false).await?;
        let origin = origin_of(&self.url());
        let mut mocks = self.mocks.lock();
        mocks.all.retain(|mock| mock.given.glob != given.glob);
        mocks.all.push(Installed { given, origin, hits: 0 });
        self.family.note_mock();
        Ok(())
    }

    pub async fn clear_mocks(&self) -> Result<()> {
        let document = self.document();
        {
            let mut mocks = self.mocks.lock();
            if !std::mem::take(&mut mocks.all).is_empty() {
                mocks.last_affected = mocks.last_affected.max(Some(document));
                mocks.clearings += 1;
            }
        }
        self.use_cache(true).await
    }

    async fn use_cache(&self, uses: bool) -> Result<()> {
        self.call::<Value>("Network.setCacheDisabled", json!({ "cacheDisabled": !uses })).await?;
        self.call::<Value>("Network.setBypassServiceWorker", json!({ "bypass": !uses })).await.map(drop)
    }

    pub fn list_mocks(&self) -> Mocks {
        let listed = |mock: &Installed| Mock {
            glob: mock.given.glob.clone(),
            status: mock.status(),
            body_bytes: mock.given.body.as_ref().map_or(0, String::len),
            delay_ms: mock.given.delay_ms.unwrap_or(0),
            abort: mock.given.abort,
            hits: mock.hits,
        };
        Mocks { tab: self.id.clone(), mocks: self.mocks.lock().all.iter().map(listed).collect() }
    }

    /// Whether it has mocks, still has a page that they may have answered, or can be scripted by such a page.
    pub fn is_mocked(&self) -> bool {
        let document = self.document();
        let mocks = self.mocks.lock();
        !mocks.all.is_empty() || mocks.last_affected >= Some(document) || self.family.is_mocked()
    }

    /// Has the newest mock that matches `paused` answer it. The request is returned if it is still to be sent.
    ///
    /// `may_answer` is given the origin on which a mock was added.
    pub fn apply_mocks(&self, mut paused: Paused, may_answer: impl Fn(Option<&str>) -> bool) -> Option<Paused> {
        let mut mocks = self.mocks.lock();
        let matches = |mock: &&mut Installed| {
            let (glob, url) = (&mock.given.glob, &paused.request.url);
            // People leave the first slash of a path out.
            (url_matches(glob, url) || url_matches(&format!("/{glob}"), url)) && may_answer(mock.origin.as_deref())
        };
        let Some(mock) = mocks.all.iter_mut().rev().find(matches) else { return Some(paused) };
        let (response, delay) =
            (mock.response_to(&paused.request.url), Duration::from_millis(mock.given.delay_ms.unwrap_or(0)));
        let goes_to_server = response.is_none() && !mock.given.abort;
        if paused.is_preflight() {
            if goes_to_server {
                return Some(paused);
            }
            paused.swallow();
            return None;
        }
        mock.hits = mock.hits.saturating_add(1);
        if goes_to_server {
            paused.delay(delay);
            return Some(paused);
        }
        let (tab, clearings) = (self.weak_self.clone(), mocks.clearings);
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            match tab.upgrade().zip(response) {
                Some((tab, response)) => tab.answer_unless_cleared(paused, response, clearings),
                None => paused.fail(),
            }
        });
        None
    }

    fn answer_unless_cleared(&self, paused: Paused, response: Response, clearings: u64) {
        let next_document = self.document() + 1;
        let mut mocks = self.mocks.lock();
        if mocks.clearings != clearings {
            return paused.fail();
        }
        // The answer may become the tab's document only after the mocks have been removed.
        if matches!(paused.request.route, Route::Navigation | Route::OwnNavigation) {
            mocks.last_affected = Some(next_document);
        }
        paused.answer(response);
    }
}
