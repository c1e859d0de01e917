//! Looks into documents that may be replaced at any moment, and into the frames inside them.

use std::sync::Arc;
use std::time::Duration;

use jawb_protocol::{Code, Error, Reason, Result, Warning, hint};
use serde_json::json;

use super::{Node, Tab, World};
use crate::Job;

const DEEPEST_FRAME: usize = 8;
const FOR_A_FRAME: Duration = Duration::from_secs(3);

/// What came of an attempt to look into a frame.
pub enum FrameEntry {
    Entered(Arc<World>),
    /// It is gone, holds no document, or is nested too deeply.
    Absent,
    /// It did not answer, because it is waiting for another document.
    Leaving,
    /// It did not answer, and may show anything.
    Silent,
}

impl Tab {
    /// Waits for any pending navigation, then runs `look`. Runs `look` again if the document is replaced meanwhile.
    pub(crate) async fn on_stable_page<T, F: Future<Output = Result<T>>>(
        &self,
        job: &Job,
        look: impl Fn() -> F,
    ) -> Result<T> {
        for _ in 0..4 {
            self.await_commit(job).await?;
            match look().await {
                Err(error) if error.has_reason(Reason::DocumentGone) => tokio::task::yield_now().await,
                seen => return seen,
            }
        }
        look().await.map_err(|error| {
            if !error.has_reason(Reason::DocumentGone) {
                return error;
            }
            let hint = hint!["Try ", flag("incognito"), ", in case a cookie causes the loop."];
            Error::new(Code::Navigation, "the page goes on to another page without end", hint)
                .with_reason(Reason::TooManyRedirects)
        })
    }

    /// The world that `root` is in. Without a `root`, the world of the main frame.
    pub(crate) async fn world_for(&self, root: Option<Node>) -> Result<Arc<World>> {
        match root {
            Some(root) => self.world_of(root),
            None => self.main_world().await,
        }
    }

    /// Enters the frame that the element `key` of `outer` holds.
    pub(crate) async fn enter_frame(&self, (outer, key, depth): (&World, u32, usize), job: &Job) -> FrameEntry {
        let inside = async {
            let world = self.inner_world(outer, key).await.ok().flatten().filter(|_| depth < DEEPEST_FRAME)?;
            // A cheap call shows whether the frame answers at all.
            self.ask::<u64>(&world, "pageSize", json!([])).await.ok()?;
            Some(world)
        };
        let is_leaving = || outer.frame_of(key).is_some_and(|frame| self.state().frames.is_navigating(&frame));
        match tokio::time::timeout_at(job.patience(FOR_A_FRAME), inside).await {
            Ok(Some(world)) => FrameEntry::Entered(world),
            Ok(None) => FrameEntry::Absent,
            Err(_) if is_leaving() => FrameEntry::Leaving,
            Err(_) => FrameEntry::Silent,
        }
    }

    /// Runs `look` in a frame. Returns `None` if the frame cannot be entered, or if `look` fails.
    pub(crate) async fn in_frame<T, F: Future<Output = Result<T>>>(
        &self,
        place: (&World, u32, usize),
        job: &Job,
        look: impl FnOnce(Arc<World>) -> F,
    ) -> Option<T> {
        let looked = match self.enter_frame(place, job).await {
            FrameEntry::Entered(world) => look(world).await,
            FrameEntry::Absent => return None,
            FrameEntry::Leaving | FrameEntry::Silent => {
                job.warn(Warning::still_loading("a frame does not answer, and is left out"));
                return None;
            }
        };
        if let Err(error) = &looked
            && (error.has_reason(Reason::PageError) || error.has_reason(Reason::TooLarge))
        {
            job.warn(Warning::truncated("a frame could not be read, and is left out"));
        }
        looked.ok()
    }
}
