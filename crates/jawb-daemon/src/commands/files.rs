//! Downloads.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_browser::{Act, Action, Gesture, Go, Session};
use jawb_protocol::commands::{DialogAnswer, Download, DownloadList, Downloads, DownloadsSave, MediaSave, SavedFile};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, DownloadId, Error, Result};

use super::tabs::{destination, new_tab};
use crate::call::Call;
use crate::fleet::Place;
use crate::gate;
use crate::pipeline::Handler;

impl Handler for Download {
    const CLASS: Class = Class::Download;

    fn address(&self) -> Option<&str> {
        self.url.as_deref()
    }

    async fn run(self, call: &Call) -> Result<SavedFile> {
        if let Some(download) = call.repeated_download() {
            return save(call, &download.id).await;
        }
        let id = match (self.target, self.url) {
            (Some(target), None) => {
                let tab = call.tab().await?;
                let click = Act::new(Action::Pointer(Gesture::Click), Some(target), DialogAnswer::Dismiss, None);
                let diff = gate::act(call, &tab.tab, click).await?.diff;
                let shown = |error: Error| match &diff.navigation {
                    Some(page) => Error {
                        message: format!("no download began: the tab went to {}", excerpt(&page.url)),
                        hint: "To save that, give its URL. `jawb back` returns.".into(),
                        ..error
                    },
                    None => error,
                };
                match &diff.download {
                    Some(download) => download.id.clone(),
                    None => tab.await_download(&call.job).await.map_err(shown)?,
                }
            }
            (None, Some(url)) => fetch(call, &url, Go::To).await?,
            _ => return Err(Error::new(Code::Usage, "a download needs a target or a URL", "Give one of them.")),
        };
        save(call, &id).await
    }
}

/// Downloads what is at `url`.
async fn fetch(call: &Call, url: &str, go: fn(url::Url) -> Go) -> Result<DownloadId> {
    let url = destination(call, url, Class::Download)?;
    // A tab of its own, with the current one's cookies, leaves that one's page alone.
    let place = match call.find_tab() {
        Err(error) if error.is("no_tab") || (error.is("other_profile") && call.options.tab.is_none()) => Place::Profile,
        current => Place::Session(current?.session.clone()),
    };
    let (tab, _closes) = new_tab(call, place).await?;
    let go = go(url);
    tab.set_scriptless(matches!(go, Go::Follow(_)));
    let arrived = gate::navigate(call, &tab, go, tab.save_page()).await;
    arrived.or_else(|error| if error.is("download") { Ok(()) } else { Err(error) })?;
    let id = tab.await_download(&call.job).await?;
    tab.session.download(&id).await;
    Ok(id)
}

impl Handler for MediaSave {
    const CLASS: Class = Class::Download;

    async fn run(self, call: &Call) -> Result<SavedFile> {
        if let Some(download) = call.repeated_download() {
            return save(call, &download.id).await;
        }
        let tab = call.tab().await?;
        let id = match tab.medium_url(self.id).await? {
            Some(url) => {
                // The page chose this address, so it reaches no further than the page could.
                if call.daemon.egress.is_from_public(&[tab.url()]) && !call.options.allow_local_network {
                    call.daemon.egress.check_not_local(&url).await?;
                }
                fetch(call, &url, Go::Follow).await?
            }
            None => tab.await_download(&call.job).await?,
        };
        save(call, &id).await
    }
}

impl Handler for Downloads {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<DownloadList> {
        Ok(DownloadList { downloads: sessions(call).iter().flat_map(|session| session.downloads()).collect() })
    }
}

impl Handler for DownloadsSave {
    const CLASS: Class = Class::Download;

    async fn run(self, call: &Call) -> Result<SavedFile> {
        save(call, &self.id).await
    }
}

fn sessions(call: &Call) -> Vec<Arc<Session>> {
    call.daemon.fleet.browser().map(|browser| browser.sessions()).unwrap_or_default()
}

async fn save(call: &Call, id: &DownloadId) -> Result<SavedFile> {
    for session in sessions(call) {
        let Some(mut download) = session.download(id).await else { continue };
        gate::confirm_download(call, &session, &mut download)?;
        let bytes = session.download_bytes(id).await?;
        return Ok(SavedFile { download, data: BASE64_STANDARD.encode(bytes), path: None });
    }
    Err(Error::new(
        Code::NotFound,
        format!("there is no download {}", excerpt(id.as_str())),
        "Run `jawb downloads list`.",
    ))
}
