//! The tabs of which a video is being made.

use std::collections::HashMap;

use jawb_protocol::commands::Video;
use jawb_protocol::{Code, Error, Result, TabId, hint};
use parking_lot::Mutex;
use tokio::sync::oneshot;

/// Each takes a good part of a processor.
const MOST_RECORDINGS: usize = 4;

/// A video, and whether it was cut at its longest length.
pub type Finished = Result<(Video, bool)>;
/// Tells the task that makes a video to end it, and where to send it.
type Stop = oneshot::Sender<oneshot::Sender<Finished>>;

#[derive(Default)]
pub struct Recordings(Mutex<HashMap<TabId, Stop>>);

impl Recordings {
    /// Notes a video of `tab`, for as long as the result lives. The result gets the request to stop.
    pub fn begin(&self, tab: &TabId) -> Result<oneshot::Receiver<oneshot::Sender<Finished>>> {
        let mut recordings = self.0.lock();
        recordings.retain(|_, stop| !stop.is_closed());
        if recordings.contains_key(tab) {
            return Err(Error::new(Code::Usage, "this tab is being recorded already", hint![run("record stop"), "."]));
        }
        if recordings.len() >= MOST_RECORDINGS {
            return Err(Error::new(
                Code::Limit,
                "4 tabs are being recorded",
                hint![run("record stop"), " in one of them."],
            ));
        }
        let (stop, stopped) = oneshot::channel();
        recordings.insert(tab.clone(), stop);
        Ok(stopped)
    }

    pub async fn stop(&self, tab: &TabId) -> Finished {
        let (reply, finished) = oneshot::channel();
        let stop = self.0.lock().remove(tab);
        // Without a task to take it, `reply` is dropped, which ends the wait below.
        drop(stop.map(move |stop| stop.send(reply)));
        let not_recorded =
            |_| Err(Error::new(Code::Usage, "this tab is not being recorded", hint![run("record start"), " first."]));
        finished.await.unwrap_or_else(not_recorded)
    }
}
