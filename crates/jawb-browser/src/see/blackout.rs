//! The picture that is kept with a hold. Secrets are blacked out in the picture, so the page itself is not touched.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, try_join_all};
use jawb_protocol::Result;
use jawb_protocol::commands::Glimpse;
use jawb_protocol::facts::Field;
use jawb_protocol::text::strip;
use serde::Deserialize;
use serde_json::json;

use super::screenshot::Captured;
use crate::tab::World;
use crate::{Job, Tab};

const FOR_A_PICTURE: Duration = Duration::from_secs(2);
/// A frame that takes longer to answer is blacked out whole.
const FOR_A_FRAME: Duration = Duration::from_millis(250);
const MOST_TRIES: usize = 3;

/// Left, top, right and bottom.
type Sides = [i32; 4];

/// What `shownInViewport` in `blackout.js` reports.
#[derive(Deserialize)]
struct Viewport {
    shown: Vec<Shown>,
    frames: Vec<Frame>,
}

#[derive(Deserialize)]
struct Shown {
    key: u32,
    text: String,
    /// The field whose value `text` is.
    field: Option<Field>,
    boxes: Vec<Sides>,
}

#[derive(Deserialize)]
struct Frame {
    key: u32,
    #[serde(rename = "box")]
    sides: Sides,
}

impl Tab {
    /// A picture of the viewport, without card numbers, security codes, passwords and the vault's secrets. This may run
    /// during a command. Returns `None` if the page is navigating or busy, or if a secret keeps moving.
    ///
    /// `outline` is the id of an element whose place is wanted. `rows` are the heights, from the viewport's top, that
    /// the picture should take in. If they lie outside the viewport, it is made taller for a moment.
    pub async fn picture_for_hold(&self, outline: Option<u32>, rows: Option<RangeInclusive<i32>>) -> Option<Glimpse> {
        if self.is_navigating() {
            return None;
        }
        let taking = async {
            let taller = match rows {
                Some(rows) => self.take_in(rows).await.ok()?,
                None => None,
            };
            let data = self.blacked_out_picture().await.ok()??;
            let outline = self.place_of_id(outline).await;
            if let Some(taller) = taller {
                taller.restore().await;
            }
            Some(Glimpse { data, outline })
        };
        tokio::time::timeout(FOR_A_PICTURE, taking).await.ok()?
    }

    async fn blacked_out_picture(&self) -> Result<Option<String>> {
        let main = self.main_world().await?;
        let mut before = self.secret_boxes(main.clone(), 0).await?;
        for _ in 0..MOST_TRIES {
            let picture: Captured =
                self.call("Page.captureScreenshot", json!({ "format": "jpeg", "quality": 85 })).await?;
            // The page runs on meanwhile. The boxes fit the picture only if they are the same on both sides of it.
            let after = self.secret_boxes(main.clone(), 0).await?;
            if after == before {
                return self.ask(&main, "blackOut", json!([picture.data, after])).await;
            }
            before = after;
        }
        Ok(None)
    }

    /// Where the viewport of `world` shows secrets, those of its frames included.
    fn secret_boxes(&self, world: Arc<World>, depth: usize) -> BoxFuture<'_, Result<Vec<Sides>>> {
        async move {
            let Viewport { shown, frames } = self.ask(&world, "shownInViewport", json!([])).await?;
            let secrets = shown.into_iter().filter(|shown| self.shows_secret(&world, shown));
            let mut boxes: Vec<Sides> = secrets.flat_map(|shown| shown.boxes).collect();
            let in_frames = frames.iter().map(|frame| self.secret_boxes_in_frame(&world, frame, depth));
            boxes.extend(try_join_all(in_frames.collect::<Vec<_>>()).await?.into_iter().flatten());
            Ok(boxes)
        }
        .boxed()
    }

    async fn secret_boxes_in_frame(&self, outer: &World, frame: &Frame, depth: usize) -> Result<Vec<Sides>> {
        let job = Job::new(FOR_A_FRAME);
        match self.in_frame((outer, frame.key, depth), &job, |inner| self.secret_boxes(inner, depth + 1)).await {
            Some(boxes) if boxes.is_empty() => Ok(boxes),
            Some(boxes) => self.ask(outer, "boxesThroughFrame", json!([frame.key, boxes])).await,
            None => Ok(vec![frame.sides]),
        }
    }

    fn shows_secret(&self, world: &World, shown: &Shown) -> bool {
        let guard = &self.session.guard;
        if let Some(field) = &shown.field
            && (guard.is_secret(field) || self.secrets.was_filled(world.node(shown.key)))
        {
            return true;
        }
        let text = strip(&shown.text).0;
        guard.conceal(&text) != text || guard.redact(&text) != text
    }
}
