//! A session's downloads. Each is moved from Chromium's scratch folder into memory as it ends, and goes with its session.

use std::sync::Arc;

use jawb_protocol::text::{cut, line};
use jawb_protocol::{Download, DownloadId, limit};
use serde::Deserialize;
use serde_json::json;

use super::Session;
use super::cdp::{BROWSER, Event};
use super::targets::Targets;

const IN_PROGRESS: &str = "in_progress";
const MOST_KEPT: usize = 100;
const BYTES_KEPT: usize = 4 * limit::FILE_BYTES;

pub struct Transfer {
    guid: String,
    about: Download,
    bytes: Arc<Vec<u8>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Notice {
    guid: String,
    frame_id: String,
    url: String,
    suggested_filename: String,
    state: String,
    received_bytes: f64,
}

impl Targets {
    pub fn download_began(&self, event: &Event) -> Option<()> {
        let Notice { guid, frame_id, url, suggested_filename, .. } = event.params()?;
        let tab = self.tab_of_frame(&frame_id)?;
        let (name, url) = (cut(&line(&suggested_filename), 200), cut(&url, 300));
        let about = Download {
            id: DownloadId::random(),
            name,
            url,
            media: "application/octet-stream".into(),
            size: 0,
            state: IN_PROGRESS.into(),
        };
        // A tab that was opened only to download closes again, so its opener is told.
        let opener = self
            .tabs()
            .into_iter()
            .find(|other| Some(&other.id) == tab.opener.as_ref() && tab.state.borrow().document == 0);
        let id = about.id.clone();
        tab.session.downloads.send_modify(|kept| kept.push(Transfer { guid, about, bytes: Arc::default() }));
        opener.iter().chain([&tab]).for_each(|tab| {
            tab.state.send_modify(|state| (state.happenings.download, state.asked) = (Some(id.clone()), false))
        });
        Some(())
    }

    pub fn download_progressed(&self, event: &Event) -> Option<()> {
        let Notice { guid, state, received_bytes, .. } = event.params()?;
        let session = self
            .sessions()
            .into_iter()
            .find(|session| session.downloads.borrow().iter().any(|own| own.guid == guid))?;
        let too_large = received_bytes > limit::FILE_BYTES as f64;
        if too_large {
            self.cdp.post(
                BROWSER,
                "Browser.cancelDownload",
                json!({ "guid": guid, "browserContextId": session.context }),
            );
        }
        if state != "inProgress" {
            tokio::task::spawn_blocking(move || session.collect(&guid, state == "completed" && !too_large));
        }
        Some(())
    }
}

impl Session {
    fn collect(&self, guid: &str, whole: bool) {
        let path = self.download_folder.join(guid);
        let bytes = whole.then(|| std::fs::read(&path).ok()).flatten();
        let _ = std::fs::remove_file(path);
        self.downloads.send_modify(|kept| {
            let Some(Transfer { about, bytes: slot, .. }) = kept.iter_mut().find(|own| own.guid == guid) else {
                return;
            };
            let harmless = bytes.as_ref().map(|bytes| self.guard.harmless_type(&about.name, bytes));
            about.state = harmless.map_or("failed", |media| media.map_or("unconfirmed", |_| "complete")).into();
            harmless.flatten().inspect(|media| about.media = (*media).into());
            *slot = Arc::new(bytes.unwrap_or_default());
            about.size = slot.len() as u64;
            while kept.len() > MOST_KEPT || kept.iter().map(|own| own.bytes.len()).sum::<usize>() > BYTES_KEPT {
                kept.remove(0);
            }
        });
    }

    /// Its downloads, oldest first.
    pub fn downloads(&self) -> Vec<Download> {
        self.downloads.borrow().iter().map(|own| own.about.clone()).collect()
    }

    /// A download, once it has ended.
    pub async fn download(&self, id: &DownloadId) -> Option<Download> {
        drop(
            self.downloads
                .subscribe()
                .wait_for(|kept| !kept.iter().any(|own| own.about.id == *id && own.about.state == IN_PROGRESS))
                .await,
        );
        self.downloads().into_iter().find(|about| about.id == *id)
    }

    /// Lets an unconfirmed download be fetched.
    pub fn confirm_download(&self, id: &DownloadId) {
        self.downloads.send_modify(|kept| {
            let waiting = kept.iter_mut().filter(|own| own.about.id == *id && own.about.state == "unconfirmed");
            waiting.for_each(|own| own.about.state = "complete".into());
        });
    }

    /// Forgets a download, and returns its bytes if it arrived whole. They are to be read, and never handed over.
    pub async fn consume_download(&self, id: &DownloadId) -> Option<Vec<u8>> {
        let whole = self.download(id).await?.state != "failed";
        let mut taken = None;
        self.downloads.send_modify(|kept| taken = kept.extract_if(.., |own| own.about.id == *id).next());
        taken.filter(|_| whole).map(|own| Arc::unwrap_or_clone(own.bytes))
    }

    /// The bytes of a complete download.
    pub fn download_bytes(&self, id: &DownloadId) -> Option<Arc<Vec<u8>>> {
        self.downloads
            .borrow()
            .iter()
            .find(|own| own.about.id == *id && own.about.state == "complete")
            .map(|own| own.bytes.clone())
    }
}
