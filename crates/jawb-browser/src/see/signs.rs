//! Gathers the signs that a tab is showing a checkout, from all its visible frames.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use jawb_protocol::Result;
use jawb_protocol::facts::{Form, Signs};
use serde::Deserialize;
use serde_json::json;

use crate::tab::World;
use crate::{Job, Tab};

impl Tab {
    /// The page's current fields, forms and frames. Returns `None` if the page is being left.
    pub async fn signs(&self, job: &Job) -> Result<Option<Signs>> {
        if self.is_navigating() {
            return Ok(None);
        }
        self.unless_leaving(async { self.signs_in(self.main_world().await?, 0, job).await }).await
    }

    /// The forms that this page has begun to send, by any means.
    pub fn sent_forms(&self) -> Vec<Form> {
        self.state().sent_forms.to_vec()
    }

    fn signs_in<'a>(&'a self, world: Arc<World>, depth: usize, job: &'a Job) -> BoxFuture<'a, Result<Signs>> {
        #[derive(Deserialize)]
        struct Found {
            #[serde(flatten)]
            signs: Signs,
            #[serde(default)]
            keys: Vec<u32>,
        }
        async move {
            let Found { mut signs, keys } = self.ask(&world, "signs", json!([])).await?;
            let frames = keys
                .iter()
                .map(|key| self.in_frame((&world, *key, depth), job, |inner| self.signs_in(inner, depth + 1, job)));
            for inner in join_all(frames.collect::<Vec<_>>()).await.into_iter().flatten() {
                signs.fields.extend(inner.fields);
                signs.forms.extend(inner.forms);
                signs.names_card |= inner.names_card;
                signs.frames.extend(inner.frames);
            }
            if world.owner.is_some() {
                // The first address is the page's, and the second is this frame's.
                signs.frames.extend(self.addresses(&world.frame).into_iter().skip(1));
            }
            Ok(signs)
        }
        .boxed()
    }
}
