//! Downloads.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_browser::{Act, Action, Gesture, Go, Session, parse_url, read_whole};
use jawb_protocol::commands::{DialogAnswer, Download, DownloadList, Downloads, DownloadsSave, MediaSave, SavedFile};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, DownloadId, Error, Reason, Result, hint};

use super::tabs::{Blank, new_tab};
use crate::authorize::check_destination;
use crate::call::Call;
use crate::call::Place;
use crate::confirm::{confirm_download, repeated_download};
use crate::gate;
use crate::handler::Handler;
use crate::rules;

impl Handler for Download {
    async fn run(self, call: &Call) -> Result<SavedFile> {
        if let Some(download) = repeated_download(call) {
            return save(call, &download.id).await;
        }
        let id = match (self.target, self.url) {
            (Some(target), None) => {
                let tab = call.tab().await?;
                let saving = tab.expect_download(&target, &call.job).await;
                let click = Act::new(Action::Pointer(Gesture::Click), Some(target), DialogAnswer::Dismiss, None);
                let diff = gate::act(call, &tab.tab, click).await?.diff;
                let shown = |error: Error| match &diff.navigation {
                    Some(page) => {
                        let message = format!("no download began: the tab went to {}", excerpt(&page.url));
                        Error { message, ..error }.with_hint(hint![
                            "To save that, give its URL. ",
                            command("back"),
                            " returns."
                        ])
                    }
                    None => error,
                };
                let id = match &diff.download {
                    Some(download) => download.id.clone(),
                    None => saving.finish(&diff, &call.job).await.map_err(shown)?,
                };
                // Such a tab only shows the file that has just been saved.
                for popup in diff.opened_tabs.iter().filter(|popup| popup.url.starts_with("blob:")) {
                    if let Ok(popup) = call.daemon.fleet.tab(&popup.tab) {
                        popup.close();
                    }
                }
                id
            }
            (None, Some(url)) => fetch(call, Go::To(parse_url(&url)?)).await?,
            _ => return Err(Error::new(Code::Usage, "a download needs a target or a URL", "Give one of them.")),
        };
        save(call, &id).await
    }
}

/// Downloads what is at an address that the command may load.
async fn fetch(call: &Call, go: Go) -> Result<DownloadId> {
    // A tab of its own, with the current one's cookies, leaves that one's page alone.
    let (place, current) = match call.tab_without_waiting() {
        Err(error)
            if error.has_reason(Reason::NoTab)
                || (error.has_reason(Reason::OtherProfile) && call.options.tab.is_none()) =>
        {
            (Place::Profile, None)
        }
        current => current.map(|tab| (Place::Session(tab.session.clone()), Some(tab)))?,
    };
    // That tab's session has ended with its Chromium, so no retry could open a tab in it.
    if let Some(current) = current.as_ref().filter(|_| call.daemon.fleet.browser().is_none()) {
        return Err(current.ended().await);
    }
    let (tab, _closes) = new_tab(call, place, Blank::New).await?;
    tab.set_scriptless(matches!(go, Go::Follow(_)));
    if let Some(current) = current {
        tab.copy_headers_of(&current);
    }
    match gate::navigate(call, &tab, go, tab.save_page()).await {
        Err(error) if !error.has_reason(Reason::Download) => return Err(error),
        _ => {}
    }
    let id = tab.await_download(&call.job).await?;
    tab.session.download(&id, &call.job).await?;
    Ok(id)
}

impl Handler for MediaSave {
    async fn run(self, call: &Call) -> Result<SavedFile> {
        if let Some(download) = repeated_download(call) {
            return save(call, &download.id).await;
        }
        let tab = call.tab().await?;
        let id = match tab.medium_url(self.id, &call.job).await? {
            Some(url) => {
                // The page chose this address, so it reaches no further than the page could.
                if call.daemon.egress.is_from_public(&[tab.url()]) && !call.options.allow_local_network {
                    call.daemon.egress.check_not_local(&url).await?;
                }
                let url = parse_url(&url)?;
                check_destination(call, &url, &[Class::Download])?;
                fetch(call, Go::Follow(url)).await?
            }
            None => tab.await_download(&call.job).await?,
        };
        save(call, &id).await
    }
}

impl Handler for Downloads {
    async fn run(self, call: &Call) -> Result<DownloadList> {
        Ok(DownloadList { downloads: sessions(call).iter().flat_map(|session| session.downloads()).collect() })
    }
}

impl Handler for DownloadsSave {
    async fn run(self, call: &Call) -> Result<SavedFile> {
        save(call, &self.id).await
    }
}

fn sessions(call: &Call) -> Vec<Arc<Session>> {
    call.daemon.fleet.browser().map(|browser| browser.sessions()).unwrap_or_default()
}

async fn save(call: &Call, id: &DownloadId) -> Result<SavedFile> {
    for session in sessions(call) {
        let Some(mut download) = session.download(id, &call.job).await? else { continue };
        // A redirect may have led to another host than the one that the command named.
        rules::pass(call, &[Class::Read, Class::Download], Some(&download.url), None)?;
        confirm_download(call, &session, &mut download)?;
        let file = session.download_file(id)?;
        if call.caller.wants_tickets {
            let ticket = call.daemon.tickets.issue(call.caller.owner.clone(), file);
            return Ok(SavedFile { download, data: String::new(), ticket: Some(ticket), path: None });
        }
        let data = BASE64_STANDARD.encode(read_whole(file).await?);
        return Ok(SavedFile { download, data, ticket: None, path: None });
    }
    Err(Error::new(
        Code::NotFound,
        format!("there is no download {}", excerpt(id.as_str())),
        hint![run("downloads list"), "."],
    ))
}
