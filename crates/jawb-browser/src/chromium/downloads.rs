//! A session's downloads. Each is taken from Chromium and put away as it ends, and goes with its session.

use std::sync::Arc;

use jawb_protocol::text::{cut, line};
use jawb_protocol::{Code, Download, DownloadId, DownloadState, Error, Reason, Result, hint, limit};
use serde::Deserialize;
use serde_json::json;

use super::Session;
use super::cdp::{BROWSER, Event};
use super::targets::Targets;
use crate::KeptFile;

const MOST_KEPT: usize = 100;
const BYTES_KEPT: u64 = 4 * limit::FILE_BYTES as u64;

pub struct Transfer {
    guid: String,
    about: Download,
    /// Once it has ended.
    file: Option<Result<Arc<KeptFile>>>,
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
        let (name, url) =
            (cut(&self.guard.conceal(&line(&suggested_filename)), 200), cut(&self.guard.conceal(&url), 300));
        let about = Download {
            id: DownloadId::random(),
            name,
            url,
            media: "application/octet-stream".into(),
            size: 0,
            state: DownloadState::InProgress,
        };
        // A tab that was opened only to download closes again, so its opener is told.
        let opener =
            self.tabs().into_iter().find(|other| Some(&other.id) == tab.opener.as_ref() && tab.document() == 0);
        let id = about.id.clone();
        tab.session.downloads.send_modify(|kept| kept.push(Transfer { guid, about, file: None }));
        if let Some(opener) = opener {
            opener.note_download(id.clone());
        }
        tab.note_download(id);
        Some(())
    }

    pub fn download_progressed(&self, event: &Event) -> Option<()> {
        let Notice { guid, state, received_bytes, .. } = event.params()?;
        let sessions = self.sessions();
        let owns = |session: &&Arc<Session>| session.downloads.borrow().iter().any(|own| own.guid == guid);
        let Some(session) = sessions.iter().find(owns).cloned() else {
            // Its frame had gone, or it has been forgotten. Nobody would seal or remove its file.
            for session in sessions {
                self.cdp.post(
                    BROWSER,
                    "Browser.cancelDownload",
                    json!({ "guid": guid, "browserContextId": session.context }),
                );
                let _ = std::fs::remove_file(session.download_folder.join(&guid));
            }
            return None;
        };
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
        let file = bytes.as_deref().ok_or_else(incomplete).and_then(|bytes| self.guard.keep_download(bytes));
        let bytes = bytes.filter(|_| file.is_ok());
        self.downloads.send_modify(|kept| {
            let Some(Transfer { about, file: slot, .. }) = kept.iter_mut().find(|own| own.guid == guid) else {
                return;
            };
            let harmless = bytes.as_ref().map(|bytes| self.guard.harmless_type(&about.name, bytes));
            about.state = match harmless {
                Some(Some(_)) => DownloadState::Complete,
                Some(None) => DownloadState::Unconfirmed,
                None => DownloadState::Failed,
            };
            harmless.flatten().inspect(|media| about.media = (*media).into());
            (*slot, about.size) = (Some(file), bytes.map_or(0, |bytes| bytes.len() as u64));
            while kept.len() > MOST_KEPT || kept.iter().map(|own| own.about.size).sum::<u64>() > BYTES_KEPT {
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
                .wait_for(|kept| {
                    !kept.iter().any(|own| own.about.id == *id && own.about.state == DownloadState::InProgress)
                })
                .await,
        );
        self.downloads().into_iter().find(|about| about.id == *id)
    }

    /// Lets an unconfirmed download be fetched.
    pub fn confirm_download(&self, id: &DownloadId) {
        self.downloads.send_modify(|kept| {
            let waiting =
                kept.iter_mut().filter(|own| own.about.id == *id && own.about.state == DownloadState::Unconfirmed);
            waiting.for_each(|own| own.about.state = DownloadState::Complete);
        });
    }

    /// Forgets a download, and returns its bytes. They are to be read, and never handed over.
    pub async fn consume_download(&self, id: &DownloadId) -> Result<Vec<u8>> {
        self.download(id).await;
        let mut taken = None;
        self.downloads.send_modify(|kept| taken = kept.extract_if(.., |own| own.about.id == *id).next());
        read(taken.and_then(|own| own.file)).await
    }

    /// The bytes of a download that is harmless or has been confirmed.
    pub async fn download_bytes(&self, id: &DownloadId) -> Result<Vec<u8>> {
        let may_leave = |own: &&Transfer| own.about.id == *id && own.about.state != DownloadState::Unconfirmed;
        let file = self.downloads.borrow().iter().find(may_leave).and_then(|own| own.file.clone());
        read(file).await
    }
}

async fn read(file: Option<Result<Arc<KeptFile>>>) -> Result<Vec<u8>> {
    let file = file.ok_or_else(incomplete)??;
    tokio::task::spawn_blocking(move || file()).await.map_err(|_| incomplete())?
}

fn incomplete() -> Error {
    let message = "the server refused the download, it did not arrive whole, or it is larger than 100 MB";
    Error::new(
        Code::Navigation,
        message,
        hint![command("downloads list"), " has its address, and ", command("download URL"), " the server's answer."],
    )
    .with_reason(Reason::DownloadFailed)
}
