//! Starts a download from a tab, and waits for one to start.

use std::sync::Arc;
use std::time::Duration;

use jawb_protocol::{Code, Diff, DownloadId, Error, Reason, Result, Target};
use serde_json::json;
use tokio::time::timeout_at;

use super::picker::PickerStandIn;
use crate::see::TargetKind;
use crate::tab::World;
use crate::{Job, Tab};

const FOR_A_DOWNLOAD: Duration = Duration::from_secs(5);

/// While this exists, a file that the page would show, or would save through a picker, becomes a download.
pub struct ExpectedDownload<'a> {
    tab: &'a Tab,
    /// The tab and its new popups hold weak references to this.
    _mark: Arc<()>,
    _picker: Option<PickerStandIn<'a>>,
    /// The world of the frame that is clicked in.
    world: Option<Arc<World>>,
    earlier_frames: Vec<String>,
}

impl ExpectedDownload<'_> {
    /// Waits for the download of a click whose `diff` has none yet, and returns its id.
    pub async fn finish(&self, diff: &Diff, job: &Job) -> Result<DownloadId> {
        // A `blob:` address makes no request that could be turned into a download, so it is saved once it is shown.
        let mut shown: Vec<String> = self.tab.state().frames.urls().map(String::from).collect();
        shown.extend(diff.opened_tabs.iter().map(|popup| popup.url.clone()));
        let blob = shown.iter().find(|url| url.starts_with("blob:") && !self.earlier_frames.contains(url));
        let has_download = self.tab.state().unreported.has_download();
        if let (Some(url), Some(world), false) = (blob, &self.world, has_download) {
            self.tab.start_download(world, Some(url)).await?;
        }
        self.tab.await_download(job).await
    }
}

impl Drop for ExpectedDownload<'_> {
    fn drop(&mut self) {
        if let Some(world) = &self.world {
            self.tab.tell(world, "saveBlobPages", json!([false]));
        }
    }
}

impl Tab {
    /// Gets the tab ready for a click on `target` whose purpose is a download.
    pub async fn expect_download(&self, target: &Target, job: &Job) -> ExpectedDownload<'_> {
        // If the target cannot be found, the click reports that.
        let node = self.locate(target, TargetKind::Pressable, job).await.ok();
        let picker = match node {
            Some(node) => self.stand_in_for_picker(node, "showSaveFilePicker").await.ok(),
            None => None,
        };
        let world = node.and_then(|node| self.world_of(node).ok());
        if let Some(world) = &world {
            self.tell(world, "saveBlobPages", json!([true]));
        }
        let mark = Arc::new(());
        self.update(|state| state.input.expect_download(Arc::downgrade(&mark)));
        let earlier_frames = self.state().frames.urls().map(String::from).collect();
        ExpectedDownload { tab: self, _mark: mark, _picker: picker, world, earlier_frames }
    }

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
        self.forget_download();
        self.ask(world, "save", json!(url.as_slice())).await
    }

    pub(crate) fn forget_download(&self) {
        self.update(|state| state.unreported.take_download());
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
