//! `record start` and `record stop`.

use std::sync::Arc;
use std::time::Duration;

use jawb_browser::{Encoder, Tab};
use jawb_protocol::commands::{RecordStart, RecordStop, Recording, Video};
use jawb_protocol::{Class, Result, Warning};
use tokio::time::{Instant, sleep};

use crate::call::Call;
use crate::daemon::Daemon;
use crate::handler::Handler;
use crate::rules::is_ruled;
use crate::state::recordings::Finished;

const LONGEST: Duration = Duration::from_secs(600);
/// The time between two pictures while the page changes, and once it has stood still for `STILL_AFTER`.
const BETWEEN_PICTURES: Duration = Duration::from_millis(60);
const BETWEEN_STILL_PICTURES: Duration = Duration::from_millis(200);
const STILL_AFTER: Duration = Duration::from_secs(2);

struct Recorder {
    daemon: Arc<Daemon>,
    tab: Arc<Tab>,
    encoder: Encoder,
    began: Instant,
    /// The last picture, and when it was taken.
    last: (String, Instant),
}

impl Handler for RecordStart {
    async fn run(self, call: &Call) -> Result<Recording> {
        let tab = call.tab().await?.tab.clone();
        let mut stopped = call.daemon.recordings.begin(&tab.id)?;
        let (encoder, began) = (Encoder::start(&tab).await?, Instant::now());
        let mut recorder =
            Recorder { daemon: call.daemon.clone(), tab: tab.clone(), encoder, began, last: (String::new(), began) };
        recorder.take_picture().await?;
        tokio::spawn(async move {
            let mut outcome = Ok(());
            let reply = loop {
                let is_still = recorder.last.1.elapsed() > STILL_AFTER;
                let goes_on = outcome.is_ok() && recorder.began.elapsed() < LONGEST;
                tokio::select! {
                    reply = &mut stopped => break reply,
                    _ = recorder.tab.ended() => return,
                    () = sleep(if is_still { BETWEEN_STILL_PICTURES } else { BETWEEN_PICTURES }), if goes_on => {}
                }
                outcome = recorder.take_picture().await;
            };
            if let Ok(reply) = reply {
                drop(reply.send(recorder.finish(outcome).await));
            }
        });
        Ok(Recording { tab: tab.id.clone() })
    }
}

impl Recorder {
    /// Whether the video may show the page now. It must not show what a screenshot could not.
    fn may_show(&self) -> bool {
        let (daemon, url) = (&self.daemon, self.tab.url());
        let is_within_bounds = daemon.fleet.owner_of(&self.tab).is_some_and(|owner| owner.check_url(&url).is_ok());
        is_within_bounds && daemon.desk.handover(&self.tab).is_none() && !is_ruled(daemon, Class::Read, vec![url])
    }

    async fn take_picture(&mut self) -> Result<()> {
        if !self.may_show() {
            return Ok(());
        }
        // The page may change while its picture is taken, so it is asked about again.
        let picture = self.tab.picture_for_hold(None, None).await.filter(|_| self.may_show());
        if let Some(picture) = picture.filter(|picture| picture.data != self.last.0) {
            self.encoder.add(&picture.data).await?;
            self.last = (picture.data, Instant::now());
        }
        Ok(())
    }

    async fn finish(mut self, so_far: Result<()>) -> Finished {
        so_far?;
        let is_cut = self.began.elapsed() >= LONGEST;
        if !is_cut {
            self.take_picture().await?;
        }
        Ok((self.encoder.finish().await?, is_cut))
    }
}

impl Handler for RecordStop {
    async fn run(self, call: &Call) -> Result<Video> {
        let tab = call.tab().await?;
        let (video, is_cut) = call.daemon.recordings.stop(&tab.id).await?;
        if is_cut {
            call.job.warn(Warning::truncated("a video covers 10 minutes at most, so it ends early"));
        }
        Ok(video)
    }
}
