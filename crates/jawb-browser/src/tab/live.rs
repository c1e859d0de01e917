//! Shows a tab to a person as it changes, through Chromium's screencast.

use std::time::Duration;

use jawb_protocol::Result;
use jawb_protocol::commands::LiveView;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep, timeout};

use super::Tab;
use super::state::Picture;
use crate::chromium::cdp::Event;

const FOR_A_CHANGE: Duration = Duration::from_secs(1);
const FROZEN_AFTER: Duration = Duration::from_millis(1500);
/// The screencast costs processor time, so it stops when nobody has asked for a picture for this long.
const UNWATCHED_AFTER: Duration = Duration::from_secs(4);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ScreencastFrame {
    data: String,
    metadata: Metadata,
    session_id: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    device_width: f64,
    device_height: f64,
    page_scale_factor: f64,
}

impl Tab {
    /// Waits briefly for a picture or a prompt that is newer than the version `after`.
    pub async fn watch(&self, after: u64) -> Result<LiveView> {
        if self.update(|state| state.person.watch()) {
            self.start_screencast();
        }
        let changed = timeout(FOR_A_CHANGE, self.wait_until(|state| state.person.version() != after)).await;
        let has_changed = changed.ok().transpose()?.is_some();
        // A page also answers nothing while it shows a dialog or waits for its next document.
        let is_waiting = || self.is_navigating() || self.has_dialog();
        if !has_changed && !is_waiting() {
            self.ask_for_picture();
        }
        let is_frozen =
            !has_changed && !is_waiting() && self.is_frozen(&self.devtools, FROZEN_AFTER).await && !is_waiting();
        let state = self.state();
        Ok(LiveView {
            version: state.person.version(),
            data: state.person.picture_after(after).map(|picture| picture.data.clone()),
            size: state.person.picture().map(|picture| picture.size).unwrap_or_default(),
            prompt: state.person.prompt().cloned(),
            prompt_version: state.person.prompt_version(),
            is_frozen,
        })
    }

    /// Gives the page the keyboard. In a new window the address bar has it, and would get the person's password.
    pub fn focus_page(&self) {
        self.session.cdp.post(&self.devtools, "Page.bringToFront", json!({}));
    }

    /// Has Chromium send the present picture, which it does whenever a screencast starts.
    ///
    /// A busy Chromium leaves pictures out. If the page then stands still, no later one makes up for that.
    fn ask_for_picture(&self) {
        self.session.cdp.post(&self.devtools, "Page.stopScreencast", json!({}));
        self.session.cdp.post(&self.devtools, "Page.startScreencast", json!({ "format": "jpeg", "quality": 70 }));
    }

    fn start_screencast(&self) {
        self.ask_for_picture();
        let tab = self.weak_self.clone();
        tokio::spawn(async move {
            loop {
                let since = Instant::now();
                sleep(UNWATCHED_AFTER).await;
                let Some(tab) = tab.upgrade() else { return };
                // The call is sent under the lock, so that it cannot overtake the start of a later screencast.
                let has_stopped = tab.update(|state| {
                    let stops = state.person.stop_unless_watched(since);
                    if stops {
                        tab.session.cdp.post(&tab.devtools, "Page.stopScreencast", json!({}));
                    }
                    stops
                });
                if has_stopped {
                    return;
                }
            }
        });
    }

    pub(super) fn on_screencast_frame(&self, event: &Event) -> Option<()> {
        let ScreencastFrame { data, metadata, session_id } = event.params()?;
        self.session.cdp.post(event.session, "Page.screencastFrameAck", json!({ "sessionId": session_id }));
        let size = [metadata.device_width, metadata.device_height];
        self.update(|state| state.person.set_picture(Picture { data, size, scale: metadata.page_scale_factor }));
        Some(())
    }
}
