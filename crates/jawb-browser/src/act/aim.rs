//! Finds where the pointer reaches an element, through any frames.

use std::time::Duration;

use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Hidden, Reason, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{Plan, Prepared};
use crate::see::{Item, RawItem};
use crate::tab::{Node, World};
use crate::{Job, Tab};

/// How long to wait for a covering element to fade out. A cover that stays must be closed by the agent, so the error
/// should come soon.
const FOR_A_COVER: Duration = Duration::from_millis(600);
const TO_APPEAR: Duration = Duration::from_millis(1500);
const TO_BE_READY: Duration = Duration::from_secs(4);

/// A place in the main frame's viewport at which the pointer reaches an element.
pub struct Aim {
    pub item: Item,
    /// What a press at this place would cause.
    pub facts: ActFacts,
    /// Whether the element is a download link. Chromium reports the download only some time after the click.
    pub downloads: bool,
    pub x: f64,
    pub y: f64,
}

impl Aim {
    pub(super) fn prepared(self, plan: impl FnOnce(Self) -> Plan) -> Prepared {
        Prepared { facts: self.facts.clone(), target: Some(self.item.clone()), plan: plan(self) }
    }
}

#[derive(Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Tab {
    /// Scrolls to `node`, and waits until it is still and uncovered. If `enabled` is true, also waits until it is
    /// enabled.
    pub(super) async fn aim(&self, node: Node, enabled: bool, job: &Job) -> Result<Aim> {
        let cover_deadline = job.patience(FOR_A_COVER);
        let appear_deadline = job.patience(TO_APPEAR);
        let ready_deadline = job.patience(TO_BE_READY);
        let framed = self.world_of(node)?.owner.is_some();
        let mut scrolled = false;
        // A frame cannot tell which part of it the parent shows. When the pointer does not reach a target in a frame,
        // each of these scroll alignments is tried in turn.
        let mut alignments = [Value::Null, "center".into(), "end".into(), "start".into()].into_iter().cycle();
        let mut attempt = 0;
        loop {
            attempt += 1;
            let force = alignments.next().filter(|_| framed).unwrap_or_default();
            scrolled |= !force.is_null();
            let error = match self.try_aim(node, enabled, force, &mut scrolled).await {
                Ok(aim) if scrolled => return self.extend_baseline(job).await.map(|()| aim),
                Ok(aim) => return Ok(aim),
                Err(error) => error,
            };
            let give_up = match error.details.reason.as_deref().and_then(Reason::parse) {
                Some(Reason::Covered | Reason::Unreachable) if framed && attempt < 4 => continue,
                Some(Reason::Covered | Reason::Unreachable) => cover_deadline,
                Some(Reason::Hidden) => appear_deadline,
                Some(Reason::Disabled | Reason::Moving) => ready_deadline,
                _ => return Err(error),
            };
            if Instant::now() >= give_up {
                return Err(error);
            }
            self.ask::<()>(&*self.world_of(node)?, "nextChange", json!([30])).await?;
        }
    }

    async fn try_aim(&self, node: Node, enabled: bool, force: Value, scrolled: &mut bool) -> Result<Aim> {
        #[derive(Deserialize)]
        struct Aimed {
            #[serde(flatten)]
            point: Point,
            scrolled: bool,
            downloads: bool,
            target: RawItem,
            facts: ActFacts,
        }
        let world = self.world_of(node)?;
        let forced = !force.is_null();
        let words = self.memory.lock().target_words.of(node);
        let aimed: Aimed = self.ask_of(node, "aim", &[enabled.into(), force, words.into()]).await?;
        *scrolled |= aimed.scrolled;
        if world.owner.is_some() && (forced || aimed.scrolled) {
            // The scroll reaches a parent in another process a moment later.
            self.at_rest(Some(node)).await?;
        }
        let point = self.in_main_frame(&world, aimed.point).await?;
        Ok(Aim {
            item: self.item(&world, aimed.target, &mut Hidden::new()),
            facts: aimed.facts,
            downloads: aimed.downloads,
            x: point.x,
            y: point.y,
        })
    }

    /// Where a point in the viewport of `world` lies in the main frame's. Fails if something covers the frame there.
    pub(super) async fn in_main_frame(&self, world: &World, mut point: Point) -> Result<Point> {
        let mut owner = world.owner;
        while let Some(frame) = owner {
            point = self.ask_of(frame, "throughFrame", &[point.x.into(), point.y.into()]).await?;
            owner = self.world_of(frame)?.owner;
        }
        Ok(point)
    }

    /// How many of a screenshot's pixels make one of the page's. On an emulated phone, this can differ from 1.
    pub(super) async fn page_scale(&self) -> Result<f64> {
        self.ask(&*self.main_world().await?, "pageScale", json!([])).await
    }

    /// Aims at a place in the viewport, and finds the element there, in whichever frame it is.
    pub(crate) async fn aim_at_place(&self, [x, y]: [u32; 2]) -> Result<Aim> {
        let scale = self.page_scale().await?;
        self.aim_at_point(f64::from(x) / scale, f64::from(y) / scale).await
    }

    pub(super) async fn aim_at_point(&self, x: f64, y: f64) -> Result<Aim> {
        #[derive(Deserialize)]
        struct Found {
            /// If the element is a frame, the same place in that frame's coordinates.
            inside: Option<Point>,
            target: RawItem,
            facts: ActFacts,
        }
        let mut world = self.main_world().await?;
        let mut point = Point { x, y };
        loop {
            let Found { inside, target, facts } = self.ask(&world, "at", json!([point.x, point.y])).await?;
            if let Some(inside) = inside
                && let Some(inner) = self.inner_world(&world, target.key).await?
            {
                world = inner;
                point = inside;
                continue;
            }
            return Ok(Aim { item: self.item(&world, target, &mut Hidden::new()), facts, downloads: false, x, y });
        }
    }
}
