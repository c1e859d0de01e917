//! Aims the pointer, through any frames, and presses it.

use std::time::Duration;

use futures_util::future::try_join_all;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::quote;
use jawb_protocol::{Code, Error, Hidden, Result, Warning};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{Plan, Prepared, Vet, needs_own_decision};
use crate::see::{Item, RawItem};
use crate::tab::Node;
use crate::{Job, Tab};

/// A cover that is fading out is gone by then. One that stays needs the agent, who should hear soon.
const FOR_A_COVER: Duration = Duration::from_millis(600);
const TO_APPEAR: Duration = Duration::from_millis(1500);
const TO_BE_READY: Duration = Duration::from_secs(4);

/// A place in the main frame's viewport at which the pointer reaches an element.
pub struct Aim {
    pub item: Item,
    /// What a press there sets off.
    pub facts: ActFacts,
    /// Whether it is a link that downloads, which Chromium tells of only later.
    downloads: bool,
    pub x: f64,
    pub y: f64,
}

impl Aim {
    pub(super) fn prepared(self, plan: impl FnOnce(Self) -> Plan) -> Prepared {
        Prepared { facts: self.facts.clone(), target: Some(self.item.clone()), plan: plan(self) }
    }
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

/// What `outcome` in `main.js` saw.
#[derive(Default, Deserialize)]
pub struct Outcome {
    pub press: String,
    hovered: bool,
    invalid: Vec<String>,
}

impl Tab {
    /// Scrolls to `node`, and waits until it is still, uncovered and, with `enabled`, enabled.
    pub(super) async fn aim(&self, node: Node, enabled: bool, job: &Job) -> Result<Aim> {
        let limits = [FOR_A_COVER, TO_APPEAR, TO_BE_READY].map(|patience| job.patience(patience));
        let framed = self.world_of(node)?.owner.is_some();
        let mut scrolled = false;
        // A frame cannot tell whether its parent shows it, so its target is brought into view when it is not reached.
        let mut alignments = [Value::Null, "center".into(), "end".into(), "start".into()].into_iter().cycle();
        let mut attempt = 0;
        loop {
            attempt += 1;
            let force = alignments.next().filter(|_| framed).unwrap_or_default();
            scrolled |= !force.is_null();
            let error = match self.try_aim(node, enabled, force, &mut scrolled).await {
                Ok(aim) if scrolled => return self.rebase(job).await.map(|()| aim),
                Ok(aim) => return Ok(aim),
                Err(error) => error,
            };
            let give_up = match error.details.reason.as_deref() {
                Some("covered" | "unreachable") if framed && attempt < 4 => continue,
                Some("covered" | "unreachable") => limits[0],
                Some("hidden") => limits[1],
                Some("disabled" | "moving") => limits[2],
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
        let aimed: Aimed = self.ask_of(node, "aim", &[enabled.into(), force]).await?;
        *scrolled |= aimed.scrolled;
        if world.owner.is_some() && (forced || aimed.scrolled) {
            // The scroll reaches a parent in another process a moment later.
            self.at_rest(Some(node)).await?;
        }
        let (mut point, mut owner) = (aimed.point, world.owner);
        while let Some(frame) = owner {
            point = self.ask_of(frame, "throughFrame", &[point.x.into(), point.y.into()]).await?;
            owner = self.world_of(frame)?.owner;
        }
        Ok(Aim {
            item: self.item(&world, aimed.target, &mut Hidden::new()),
            facts: aimed.facts,
            downloads: aimed.downloads,
            x: point.x,
            y: point.y,
        })
    }

    /// The aim at a place in the viewport, with what lies there in whichever frame.
    pub(crate) async fn aim_at_place(&self, [x, y]: [u32; 2]) -> Result<Aim> {
        // The place is in a screenshot's pixels, which on a phone may not be the page's.
        let scale: f64 = self.ask(&*self.main_world().await?, "pageScale", json!([])).await?;
        self.aim_at_point(f64::from(x) / scale, f64::from(y) / scale).await
    }

    async fn aim_at_point(&self, x: f64, y: f64) -> Result<Aim> {
        #[derive(Deserialize)]
        struct Found {
            /// For a frame, the same place inside it.
            inside: Option<Point>,
            target: RawItem,
            facts: ActFacts,
        }
        let (mut world, mut point) = (self.main_world().await?, Point { x, y });
        loop {
            let Found { inside, target, facts } = self.ask(&world, "at", json!([point.x, point.y])).await?;
            if let Some(inside) = inside
                && let Some(inner) = self.inner_world(&world, target.key).await?
            {
                (world, point) = (inner, inside);
                continue;
            }
            return Ok(Aim { item: self.item(&world, target, &mut Hidden::new()), facts, downloads: false, x, y });
        }
    }

    /// Clicks twice. Where that would buy twice, it clicks once.
    pub(super) async fn double_click(&self, aim: Aim, vet: Vet<'_>, job: &Job) -> Result<()> {
        let (x, y, twice) = (aim.x, aim.y, vet(&aim.facts) && vet(&aim.facts));
        let document = self.document();
        self.click(aim, vet, job).await?;
        // The first press may have changed what lies there.
        let now = self.unless_leaving(self.aim_at_point(x, y)).await?.filter(|_| self.document() == document);
        let Some(now) = now.filter(|now| twice && vet(&now.facts)) else {
            job.warn(Warning::truncated("it was pressed once: a second press would need a decision of its own"));
            return Ok(());
        };
        let second = self.send_mouse(&["mousePressed", "mouseReleased"], (x, y), 2);
        if self
            .unless_leaving(self.watching(now.item.node, true, false, second))
            .await?
            .is_some_and(|own| own.press == "missed")
        {
            job.warn(Warning::truncated("it was pressed once: something else then came under the pointer"));
        }
        Ok(())
    }

    pub(super) async fn right_click(&self, aim: &Aim) -> Result<()> {
        self.hover(aim).await?;
        let press = async {
            for (kind, buttons) in [("mousePressed", 2), ("mouseReleased", 0)] {
                let event = json!({ "type": kind, "x": aim.x, "y": aim.y, "button": "right", "buttons": buttons, "clickCount": 1 });
                self.unless_leaving(self.call::<IgnoredAny>("Input.dispatchMouseEvent", event)).await?;
            }
            Ok(())
        };
        let landed = self.watching(aim.item.node, true, false, press).await?.press != "missed";
        landed.then_some(()).ok_or_else(displaced)
    }

    /// Sends mouse events together, and waits until the page has had them all.
    pub(super) async fn send_mouse(&self, kinds: &[&str], (x, y): (f64, f64), count: u8) -> Result<()> {
        let sending = kinds.iter().map(|kind| {
            // A move with a count is one with the button down.
            let (moves, down) = (*kind == "mouseMoved", *kind == "mousePressed" || (kinds.len() == 1 && *kind == "mouseMoved" && count > 0));
            let (button, count) = if moves { (if down { "left" } else { "none" }, 0) } else { ("left", count) };
            let event = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": u8::from(down), "clickCount": count });
            self.call::<IgnoredAny>("Input.dispatchMouseEvent", event)
        });
        self.unless_leaving(try_join_all(sending.collect::<Vec<_>>())).await.map(drop)
    }

    /// Moves the pointer onto the target. Into a frame, it moves until it is seen to arrive there.
    pub(super) async fn hover(&self, aim: &Aim) -> Result<()> {
        let node = aim.item.node;
        let framed = self.world_of(node)?.owner.is_some();
        for _ in 0..20 {
            if !framed {
                return self.send_mouse(&["mouseMoved"], (aim.x, aim.y), 0).await;
            }
            // Chromium routes the pointer between processes by what it last drew, which can be behind.
            if self.watching(node, true, false, self.send_mouse(&["mouseMoved"], (aim.x, aim.y), 0)).await?.hovered {
                return Ok(());
            }
            self.at_rest(Some(node)).await?;
        }
        let message = "the pointer does not reach that element's frame";
        Err(Error::new(Code::NotActionable, message, "Run `jawb screenshot` to see what is in the way.")
            .reason("unreachable"))
    }

    /// Clicks. A press that would land on something else is swallowed, and aimed again.
    pub(super) async fn click(&self, mut aim: Aim, vet: Vet<'_>, job: &Job) -> Result<()> {
        let node = aim.item.node;
        for _ in 0..3 {
            if self.world_of(node)?.owner.is_some() {
                self.hover(&aim).await?;
            }
            self.state.send_modify(|state| state.asked |= aim.downloads);
            let press = self.send_mouse(&["mouseMoved", "mousePressed", "mouseReleased"], (aim.x, aim.y), 1);
            if self.watching(node, true, aim.facts.sends.is_some(), press).await?.press != "missed" {
                return Ok(());
            }
            aim = self.aim(node, true, job).await?;
            if !vet(&aim.facts) {
                return Err(needs_own_decision("what now lies under the pointer"));
            }
        }
        Err(displaced())
    }

    /// Runs `input` while the frame of `node` watches for it. With `sends`, a form that fails its own checks is an error.
    pub(super) async fn watching(
        &self,
        node: Node,
        pointer: bool,
        sends: bool,
        input: impl Future<Output = Result<()>>,
    ) -> Result<Outcome> {
        let world = self.world_of(node)?;
        self.ask_of::<()>(node, "expect", &[pointer.into()]).await?;
        input.await?;
        let outcome: Outcome = self.unless_leaving(self.ask(&world, "outcome", json!([]))).await?.unwrap_or_default();
        if !sends || outcome.invalid.is_empty() {
            return Ok(outcome);
        }
        let reasons: Vec<_> = outcome.invalid.iter().map(|reason| quote(reason)).collect();
        let message = format!("the form was not sent: {}", reasons.join(", "));
        Err(Error::new(Code::NoEffect, message, "Correct those fields, and send it again.").reason("form_invalid"))
    }

    pub(super) async fn prepare_submit(&self, node: Node, job: &Job) -> Result<Prepared> {
        #[derive(Deserialize)]
        struct Sender {
            key: u32,
            facts: Option<ActFacts>,
        }
        let sender: Sender = self.ask_of(node, "sender", &[]).await?;
        let sending = Node { key: sender.key, ..node };
        match sender.facts {
            None => Ok(self.aim(sending, true, job).await?.prepared(Plan::Click)),
            Some(facts) => {
                Ok(Prepared { facts, target: Some(self.describe(node).await?), plan: Plan::RequestSubmit(sending) })
            }
        }
    }
}

fn displaced() -> Error {
    let message = "something else came under the pointer each time, so nothing was pressed";
    Error::new(Code::NotActionable, message, "Run `jawb wait idle`, then retry.").reason("moving")
}
