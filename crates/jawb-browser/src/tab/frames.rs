//! Looks into documents that may be replaced at any moment, and into the frames inside them.

use std::sync::Arc;
use std::time::Duration;

use jawb_protocol::{Code, Error, Reason, Result, Warning, hint};
use serde_json::json;

use super::{Node, Tab, World};
use crate::Job;

const DEEPEST_FRAME: usize = 8;
const FOR_A_FRAME: Duration = Duration::from_secs(3);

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

    /// Runs `look` in the frame that the element `key` of `outer` holds. Returns `None` if the frame is stuck, gone or
    /// nested too deeply, or if `look` fails.
    pub(crate) async fn in_frame<T, F: Future<Output = Result<T>>>(
        &self,
        (outer, key, depth): (&World, u32, usize),
        job: &Job,
        look: impl FnOnce(Arc<World>) -> F,
    ) -> Option<T> {
        let inside = async {
            let world = self.inner_world(outer, key).await.ok().flatten().filter(|_| depth < DEEPEST_FRAME)?;
            // A cheap call shows whether the frame answers at all.
            self.ask::<u64>(&world, "pageSize", json!([])).await.ok()?;
            Some(world)
        };
        let Ok(world) = tokio::time::timeout_at(job.patience(FOR_A_FRAME), inside).await else {
            job.warn(Warning::still_loading("a frame does not answer, and is left out"));
            return None;
        };
        let looked = look(world?).await;
        if let Err(error) = &looked
            && (error.has_reason(Reason::PageError) || error.has_reason(Reason::TooLarge))
        {
            job.warn(Warning::truncated("a frame could not be read, and is left out"));
        }
        looked.ok()
    }
}
