//! Looking into documents that come and go, and into the frames in them.

use std::sync::Arc;
use std::time::Duration;

use jawb_protocol::{Reason, Result, Warning};
use serde_json::json;

use super::{Node, Tab, World};
use crate::Job;

const DEEPEST_FRAME: usize = 8;
const FOR_A_FRAME: Duration = Duration::from_secs(3);

impl Tab {
    /// Runs `look` on a page that is not between documents, and again if the document changes under it.
    pub(crate) async fn steadily<T, F: Future<Output = Result<T>>>(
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
        look().await
    }

    /// The world of `root`, or without one the main frame's.
    pub(crate) async fn world_for(&self, root: Option<Node>) -> Result<Arc<World>> {
        match root {
            Some(root) => self.world_of(root),
            None => self.main_world().await,
        }
    }

    /// What `look` finds in the frame that an element holds. A frame that is stuck or gone is left out.
    pub(crate) async fn in_frame<T, F: Future<Output = Result<T>>>(
        &self,
        (outer, key, depth): (&World, u32, usize),
        job: &Job,
        look: impl FnOnce(Arc<World>) -> F,
    ) -> Option<T> {
        let inside = async {
            let world = self.inner_world(outer, key).await.ok().flatten().filter(|_| depth < DEEPEST_FRAME)?;
            let alive = self.ask::<u64>(&world, "pageSize", json!([]));
            alive.await.ok().map(|_| world)
        };
        let Ok(world) = tokio::time::timeout_at(job.patience(FOR_A_FRAME), inside).await else {
            job.warn(Warning::still_loading("a frame does not answer, and is left out"));
            return None;
        };
        look(world?).await.ok()
    }
}
