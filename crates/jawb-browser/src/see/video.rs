//! Encodes pictures of a tab as a video. Chromium does the work, in a hidden page.

use std::sync::Arc;

use jawb_protocol::commands::Video;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result, TabId, hint};
use serde_json::{Value, json};

use crate::chromium::cdp::Failure;
use crate::profile::hidden::HiddenPage;
use crate::tab::ENCODER;
use crate::{Session, Tab};

/// A video that is being made.
pub struct Encoder {
    page: HiddenPage,
    session: Arc<Session>,
    tab: TabId,
}

fn failed(cause: &str) -> Error {
    let message = format!("the video was not made: {}", excerpt(cause));
    Error::new(Code::NoEffect, message, hint![run("record start"), " to try again."])
}

fn page_failed(failure: Failure) -> Error {
    match failure {
        Failure::Refused(cause) => failed(&cause),
        Failure::Gone => failed("its encoder has ended"),
    }
}

impl Encoder {
    pub async fn start(tab: &Tab) -> Result<Self> {
        let page = tab.session.open_hidden().await.map_err(page_failed)?;
        let encoder = Self { page, session: tab.session.clone(), tab: tab.id.clone() };
        encoder.evaluate(&format!("void (globalThis.encoder = {ENCODER})")).await?;
        Ok(encoder)
    }

    /// Shows `jpeg`, which is in base64, from now until the next picture.
    pub async fn add(&self, jpeg: &str) -> Result<()> {
        self.evaluate(&format!("encoder.addFrame({})", json!(jpeg))).await.map(drop)
    }

    pub async fn finish(self) -> Result<Video> {
        let mut video = self.evaluate("encoder.finish()").await?;
        video.as_object_mut().ok_or_else(|| failed("the page gave no picture"))?.insert("tab".into(), json!(self.tab));
        serde_json::from_value(video).map_err(|error| failed(&error.to_string()))
    }

    async fn evaluate(&self, expression: &str) -> Result<Value> {
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let answer = self.session.cdp.call::<Value>(&self.page.devtools, "Runtime.evaluate", params).await;
        let mut answer = answer.map_err(page_failed)?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(failed(details["exception"]["description"].as_str().unwrap_or_default())),
            None => Ok(answer["result"]["value"].take()),
        }
    }
}
