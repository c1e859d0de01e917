//! A tab's mocks. The guard decides which requests they may answer.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::Result;
use jawb_protocol::commands::{Mock, MockAdd, Mocks};
use serde_json::{Value, json};

use super::Tab;
use crate::Paused;
use crate::chromium::Response;
use crate::origin::origin_of;
use crate::see::url_matches;

#[derive(Default)]
pub struct TabMocks {
    all: Vec<Installed>,
    /// The document that was there when mocks were last removed. It may still show what they answered.
    cleared_in: Option<u64>,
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
        Ok(())
    }

    pub async fn clear_mocks(&self) -> Result<()> {
        let document = self.document();
        {
            let mut mocks = self.mocks.lock();
            if !std::mem::take(&mut mocks.all).is_empty() {
                mocks.cleared_in = Some(document);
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

    /// Whether it has mocks, or still has a page that they may have answered.
    pub fn is_mocked(&self) -> bool {
        let document = self.document();
        let mocks = self.mocks.lock();
        !mocks.all.is_empty() || mocks.cleared_in == Some(document)
    }

    /// Has the newest mock that matches `paused` answer it. The request is returned if it is still to be sent.
    ///
    /// `may_answer` is given the origin on which a mock was added.
    pub fn apply_mocks(&self, mut paused: Paused, may_answer: impl Fn(Option<&str>) -> bool) -> Option<Paused> {
        let mut mocks = self.mocks.lock();
        let matches = |mock: &&mut Installed| {
            url_matches(&mock.given.glob, &paused.request.url) && may_answer(mock.origin.as_deref())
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
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            match response {
                Some(response) => paused.answer(response),
                None => paused.fail(),
            }
        });
        None
    }
}
