//! A session's downloads. When a download ends, its file is moved from Chromium's folder to the guard's store. Stored
//! files are deleted when their session ends.

use std::sync::Arc;

use futures_util::FutureExt;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Code, Download, DownloadId, DownloadState, Error, Reason, Result, hint, limit};
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::Session;
use super::cdp::{BROWSER, Event};
use super::targets::Targets;
use crate::{Job, KeptFile};

const MOST_KEPT: usize = 100;
const BYTES_KEPT: u64 = 2 * limit::DOWNLOAD_BYTES;

pub struct Transfer {
    guid: String,
    info: Download,
    /// The size that the server has announced, or what has arrived if that is more.
    least_bytes: u64,
    /// The stored file, or why there is none. This is `None` until the download has ended.
    file: Option<Result<Arc<dyn KeptFile>>>,
    /// Why jawb has stopped it, if it has.
    refusal: Option<Error>,
}

impl Transfer {
    fn bytes_kept(&self) -> u64 {
        if self.file.is_some() { self.info.size } else { 0 }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    guid: String,
    frame_id: String,
    url: String,
    suggested_filename: String,
    state: String,
    received_bytes: f64,
    total_bytes: f64,
}

impl Targets {
    pub fn download_began(&self, event: &Event) -> Option<()> {
        let Params { guid, frame_id, url, suggested_filename, .. } = event.params()?;
        let tab = self.tab_of_frame(&frame_id)?;
        let name = cut(&self.guard.conceal(&line(&suggested_filename)), 200);
        let url = cut(&self.guard.conceal(&url), 300);
        let info = Download {
            id: DownloadId::random(),
            name,
            url,
            media: "application/octet-stream".into(),
            size: 0,
            state: DownloadState::InProgress,
        };
        // A tab that was opened only for a download closes at once, so its opener is told about the download too.
        let opener =
            self.tabs().into_iter().find(|other| Some(&other.id) == tab.opener.as_ref() && tab.document() == 0);
        let id = info.id.clone();
        tab.session.downloads.send_modify(|transfers| {
            transfers.push(Transfer { guid, info, least_bytes: 0, file: None, refusal: None })
        });
        if let Some(opener) = opener {
            opener.note_download(id.clone());
        }
        tab.note_download(id);
        Some(())
    }

    pub fn download_progressed(&self, event: &Event) -> Option<()> {
        let Params { guid, state, received_bytes, total_bytes, .. } = event.params()?;
        let sessions = self.sessions();
        let owns = |session: &&Arc<Session>| session.downloads.borrow().iter().any(|transfer| transfer.guid == guid);
        let Some(session) = sessions.iter().find(owns).cloned() else {
            // jawb is not tracking this download: its frame had gone, or its record has been evicted. The download is
            // cancelled, because nothing would ever encrypt or delete its file.
            for session in sessions {
                session.cancel_download(&guid);
                let _ = std::fs::remove_file(session.download_folder.join(&guid));
            }
            return None;
        };
        let least_bytes = received_bytes.max(total_bytes) as u64;
        session.change_transfer(&guid, |transfer| {
            transfer.info.size = received_bytes as u64;
            transfer.least_bytes = least_bytes;
        });
        let is_running = state == "inProgress";
        let still_to_come = (total_bytes - received_bytes).max(0.0) as u64;
        if least_bytes > limit::DOWNLOAD_BYTES {
            session.refuse_download(&guid, over_the_limit());
        } else if is_running && jawb_os::would_fill_memory(&session.download_folder, still_to_come) {
            session.refuse_download(&guid, no_room());
        }
        if !is_running {
            let ending = match session.refusal_of(&guid) {
                Some(refusal) => Err(refusal),
                None if state == "completed" => Ok(()),
                None => Err(incomplete()),
            };
            tokio::task::spawn_blocking(move || session.store_download(&guid, ending));
        }
        Some(())
    }
}

impl Session {
    fn cancel_download(&self, guid: &str) {
        self.cdp.post(BROWSER, "Browser.cancelDownload", json!({ "guid": guid, "browserContextId": self.context }));
    }

    fn refuse_download(&self, guid: &str, refusal: Error) {
        self.cancel_download(guid);
        self.change_transfer(guid, |transfer| transfer.refusal = Some(refusal));
    }

    fn change_transfer(&self, guid: &str, change: impl FnOnce(&mut Transfer)) {
        self.downloads.send_modify(|transfers| {
            if let Some(transfer) = transfers.iter_mut().find(|transfer| transfer.guid == guid) {
                change(transfer);
            }
        });
    }

    fn refusal_of(&self, guid: &str) -> Option<Error> {
        self.downloads.borrow().iter().find(|transfer| transfer.guid == guid)?.refusal.clone()
    }

    fn store_download(&self, guid: &str, ending: Result<()>) {
        let path = self.download_folder.join(guid);
        let arrived = ending.and_then(|()| std::fs::File::open(&path).map_err(|_| incomplete()));
        let file = arrived.and_then(|mut arrived| self.guard.keep_download(&mut arrived));
        let _ = std::fs::remove_file(path);
        let start = file.as_ref().ok().and_then(|file| file.piece(0).ok());
        self.downloads.send_modify(|transfers| {
            let Some(Transfer { info, file: slot, .. }) = transfers.iter_mut().find(|transfer| transfer.guid == guid)
            else {
                return;
            };
            info.state = match &start {
                None => DownloadState::Failed,
                Some(bytes) => match self.guard.harmless_type(&info.name, bytes) {
                    Some(media) => {
                        info.media = media.into();
                        DownloadState::Complete
                    }
                    None => DownloadState::Unconfirmed,
                },
            };
            info.size = file.as_ref().map_or(0, |file| file.size());
            *slot = Some(file);
            while transfers.len() > MOST_KEPT || transfers.iter().map(Transfer::bytes_kept).sum::<u64>() > BYTES_KEPT {
                transfers.remove(0);
            }
        });
    }

    /// The session's downloads, oldest first.
    pub fn downloads(&self) -> Vec<Download> {
        self.downloads.borrow().iter().map(|transfer| transfer.info.clone()).collect()
    }

    /// Waits until a download has ended, or else until `give_up`, and returns it as it then is.
    pub(crate) async fn await_download_until(&self, id: &DownloadId, give_up: Instant) -> Option<Download> {
        let is_running =
            |transfer: &Transfer| transfer.info.id == *id && transfer.info.state == DownloadState::InProgress;
        let mut changes = self.downloads.subscribe();
        let _ = timeout_at(give_up, changes.wait_for(|transfers| !transfers.iter().any(is_running))).await;
        self.downloads().into_iter().find(|info| info.id == *id)
    }

    /// Waits until a download has ended, and returns it. If the command's time runs out first, the download goes on.
    pub async fn download(&self, id: &DownloadId, job: &Job) -> Result<Option<Download>> {
        match self.await_download_until(id, job.patience(job.timeout())).await {
            Some(download) if download.state == DownloadState::InProgress => Err(still_arriving(&download)),
            ended => Ok(ended),
        }
    }

    /// Lets an unconfirmed download be fetched.
    pub fn confirm_download(&self, id: &DownloadId) {
        self.downloads.send_modify(|transfers| {
            for Transfer { info, .. } in transfers {
                if info.id == *id && info.state == DownloadState::Unconfirmed {
                    info.state = DownloadState::Complete;
                }
            }
        });
    }

    /// Forgets a download, and returns its bytes. The caller may extract text from them, but must not hand them out.
    pub async fn consume_download(&self, id: &DownloadId, job: &Job) -> Result<Vec<u8>> {
        let is_too_large =
            |transfer: &Transfer| transfer.info.id == *id && transfer.least_bytes > limit::FILE_BYTES as u64;
        let mut changes = self.downloads.subscribe();
        tokio::select! {
            ended = self.download(id, job) => drop(ended?),
            () = changes.wait_for(|transfers| transfers.iter().any(is_too_large)).map(drop) => {}
        }
        let mut taken = None;
        self.downloads
            .send_modify(|transfers| taken = transfers.extract_if(.., |transfer| transfer.info.id == *id).next());
        let transfer = taken.ok_or_else(incomplete)?;
        if is_too_large(&transfer) {
            self.cancel_download(&transfer.guid);
            return Err(too_large_to_read());
        }
        read_whole(transfer.file.ok_or_else(incomplete)??).await
    }

    /// The file of a download that is harmless or has been confirmed.
    pub fn download_file(&self, id: &DownloadId) -> Result<Arc<dyn KeptFile>> {
        let may_leave =
            |transfer: &&Transfer| transfer.info.id == *id && transfer.info.state != DownloadState::Unconfirmed;
        let file = self.downloads.borrow().iter().find(may_leave).and_then(|transfer| transfer.file.clone());
        file.ok_or_else(incomplete)?
    }
}

/// All of `file`, unless that is too much to have in memory.
pub async fn read_whole(file: Arc<dyn KeptFile>) -> Result<Vec<u8>> {
    if file.size() > limit::FILE_BYTES as u64 {
        let hint = hint!["Write it to a file with the CLI's ", command("download"), ", or ask the API for a ticket."];
        return Err(Error::new(Code::Limit, "the file is larger than the 100 MB that an answer can hold", hint));
    }
    let reading = tokio::task::spawn_blocking(move || {
        let mut bytes = Vec::new();
        for index in 0.. {
            if bytes.len() as u64 == file.size() {
                break;
            }
            bytes.extend(file.piece(index)?);
        }
        Ok(bytes)
    });
    reading.await.map_err(|_| incomplete())?
}

fn over_the_limit() -> Error {
    Error::new(Code::Limit, "the download is larger than 2 GB, and was stopped", "Fetch it with another program.")
        .with_reason(Reason::DownloadFailed)
}

fn too_large_to_read() -> Error {
    let hint = hint![command("download URL"), " saves a file of up to 2 GB."];
    Error::new(Code::Limit, "the file is larger than the 100 MB that can be read", hint)
}

fn still_arriving(Download { id, size, .. }: &Download) -> Error {
    let message = format!("the download {id} has not ended in time, and goes on: {size} bytes have arrived");
    let hint = hint!["Do not start it again. ", run("downloads save {id}"), " with a longer ", flag("timeout-ms"), "."];
    Error::new(Code::Timeout, message, hint)
}

fn no_room() -> Error {
    let message = "the download would fill /dev/shm, where it stays until it has arrived, and was stopped";
    Error::new(Code::Limit, message, "Make room there, or fetch it with another program.")
        .with_reason(Reason::DownloadFailed)
}

fn incomplete() -> Error {
    let message = "the server refused the download, or it did not arrive whole";
    Error::new(
        Code::Navigation,
        message,
        hint![
            "Check that the tab is signed in. ",
            command("downloads list"),
            " with ",
            flag("json"),
            " has its address, from which a download can be started anew."
        ],
    )
    .with_reason(Reason::DownloadFailed)
}
