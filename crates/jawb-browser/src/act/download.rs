//! Starts a download from a tab, and waits for one to start.

use std::time::Duration;

use jawb_protocol::{Code, DownloadId, Error, Reason, Result};
use serde_json::json;
use tokio::time::timeout_at;

use crate::tab::World;
use crate::{Job, Tab};

const FOR_A_DOWNLOAD: Duration = Duration::from_secs(5);

impl Tab {
    /// Downloads the document that the tab is showing.
    pub async fn save_page(&self) -> Result<()> {
        let status = self.state().navigation.status();
        if let Some(status @ 400..) = status {
            let message = format!("the server answered HTTP {status}");
            return Err(Error::new(Code::Navigation, message, "Check the address, and that the tab is signed in.")
                .with_reason(Reason::HttpError));
        }
        self.start_download(&*self.main_world().await?, None).await
    }

    /// Makes `world` download `url`, or without a `url` its own document. Any earlier download is forgotten first, so
    /// that it is not mistaken for this one.
    pub(crate) async fn start_download(&self, world: &World, url: Option<&str>) -> Result<()> {
        self.update(|state| state.unreported.take_download());
        self.ask(world, "save", json!(url.as_slice())).await
    }

    /// Waits a short time for the page to start a download, and returns its id.
    pub async fn await_download(&self, job: &Job) -> Result<DownloadId> {
        let _ =
            timeout_at(job.patience(FOR_A_DOWNLOAD), self.wait_until(|state| state.unreported.has_download())).await;
        self.update(|state| state.unreported.take_download()).ok_or_else(|| {
            Error::new(Code::NoEffect, "no download began", "To save a page or a picture, give its URL.")
                .with_reason(Reason::NoDownload)
        })
    }
}
