//! `drag`, for pages that follow the pointer and for those that use the browser's own drag and drop.

use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, Error, Reason, Result, Target, hint};
use serde::de::IgnoredAny;
use serde_json::json;

use super::aim::Aim;
use super::outcome::Press;
use super::{Plan, Prepared, Vet, needs_own_decision};
use crate::see::{Item, TargetKind};
use crate::tab::Node;
use crate::{Job, Tab};

const STEPS: u8 = 6;

/// Where the caller wants a drag to end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    /// On an element, or at the place that the target gives.
    To(Target),
    /// This many pixels to the right of the start, and below it.
    By([i32; 2]),
}

/// Where a prepared drag ends.
pub enum DragEnd {
    /// On this element, wherever it is by then.
    Element(Box<Item>),
    /// At exactly this place, whatever lies there by then.
    Place(Box<Aim>),
}

impl Tab {
    /// Aims at both ends of a drag. It begins on `from`, or at `place` if the caller gave coordinates.
    pub(super) async fn prepare_drag(
        &self,
        from: Node,
        place: Option<[u32; 2]>,
        destination: &Destination,
        job: &Job,
    ) -> Result<Prepared> {
        let aim_at_start = async || match place {
            Some(place) => self.aim_at_place(place).await,
            None => self.aim(from, true, job).await,
        };
        // Aiming at an element can scroll the page, so a place is looked at only after the start has been.
        let (start, end) = match destination {
            Destination::To(Target { at: Some(to), .. }) => (aim_at_start().await?, self.aim_at_place(*to).await?),
            Destination::By([right, down]) => {
                let start = aim_at_start().await?;
                let scale = self.page_scale().await?;
                let x = start.x + f64::from(*right) / scale;
                let y = start.y + f64::from(*down) / scale;
                (start, self.aim_at_point(x, y).await?)
            }
            Destination::To(target) => {
                let end = self.aim(self.locate(target, TargetKind::Pressable, job).await?, false, job).await?;
                (aim_at_start().await?, end)
            }
        };
        let controls_at_end = end.facts.activates.clone();
        let end = match destination {
            Destination::To(Target { at: None, .. }) => DragEnd::Element(Box::new(end.item)),
            _ => DragEnd::Place(Box::new(end)),
        };
        let mut prepared = start.prepared(|start| Plan::Drag(start, end));
        // "Slide to pay" may be written at either end.
        prepared.facts.activates.extend(controls_at_end);
        Ok(prepared)
    }

    pub(super) async fn drag(&self, aim: Aim, end: &DragEnd, vet: Vet<'_>, job: &Job) -> Result<()> {
        // A native drag would never end without a real pointer, so Chromium is asked to hand the drag to jawb.
        self.update(|state| state.input.set_drag_data(None));
        self.call::<IgnoredAny>("Input.setInterceptDrags", json!({ "enabled": true })).await?;
        let dragged = self.press_and_carry(aim, end, vet, job).await;
        self.session.cdp.post(&self.devtools, "Input.setInterceptDrags", json!({ "enabled": false }));
        dragged
    }

    async fn press_and_carry(&self, aim: Aim, end: &DragEnd, vet: Vet<'_>, job: &Job) -> Result<()> {
        self.hover(&aim).await?;
        let start = (aim.x, aim.y);
        let press = self.send_mouse(&["mousePressed"], start, 1);
        let outcome = self.watch_input(aim.item.node, true, false, press).await?;
        let arrived = if outcome.press == Press::Missed {
            let message = "something else came under the pointer, so nothing was dragged";
            Err(Error::new(Code::NotActionable, message, hint![run("observe"), "."]).with_reason(Reason::Covered))
        } else {
            outcome.check_press_arrived(job)
        };
        if arrived.is_err() {
            self.send_mouse(&["mouseReleased"], (-1.0, -1.0), 0).await?;
            return arrived;
        }
        let carried = match end {
            DragEnd::Element(item) => self.carry_to_element(&aim, item.node, job).await,
            DragEnd::Place(place) => self.carry_to_place(&aim, place, vet).await,
        };
        let (x, y) = *carried.as_ref().unwrap_or(&start);
        let dragged = self.state().input.drag_data();
        if let Some(data) = dragged {
            let kinds = if carried.is_ok() { &["dragEnter", "dragOver", "drop"][..] } else { &["dragCancel"] };
            for kind in kinds {
                self.call::<IgnoredAny>(
                    "Input.dispatchDragEvent",
                    json!({ "type": kind, "x": x, "y": y, "data": data }),
                )
                .await?;
            }
        }
        self.send_mouse(&["mouseReleased"], (x, y), 1).await?;
        carried.map(drop)
    }

    /// Moves the pressed pointer onto `to`, and returns the pointer's final position.
    async fn carry_to_element(&self, from: &Aim, to: Node, job: &Job) -> Result<(f64, f64)> {
        // This first move makes the page begin its drag, which may move the destination.
        self.send_mouse(&["mouseMoved"], (from.x + 6.0, from.y + 6.0), 1).await?;
        let world = self.world_of(from.item.node)?;
        let _ = self.ask::<()>(&world, "carry", json!([from.item.node.key])).await;
        let aimed = self.aim(to, false, job).await;
        self.tell(&world, "carry", json!([null]));
        let end = match aimed {
            Ok(aim) => (aim.x, aim.y),
            // The destination was reachable before the drag began, so whatever covers it now is part of the drag.
            Err(error) if error.has_reason(Reason::Covered) || error.has_reason(Reason::Unreachable) => {
                let [left, top, width, height] = self.target_rect(to).await?;
                (left + width / 2.0, top + height / 2.0)
            }
            Err(error) => return Err(error),
        };
        // A sortable list gives way only once the pointer is past the middle of an item.
        let past = |from: f64, to: f64| if (to - from).abs() < 4.0 { to } else { to + (to - from).signum() };
        let end = (past(from.x, end.0), past(from.y, end.1));
        self.glide((from.x, from.y), end).await?;
        self.unless_leaving(self.at_rest(Some(to))).await?;
        Ok(end)
    }

    /// Moves the pressed pointer to `to` in a straight line, as a drawing needs, and returns that position.
    async fn carry_to_place(&self, from: &Aim, to: &Aim, vet: Vet<'_>) -> Result<(f64, f64)> {
        self.glide((from.x, from.y), (to.x, to.y)).await?;
        self.unless_leaving(self.at_rest(Some(to.item.node))).await?;
        // A drop zone may appear only during a drag, and then the act's decision did not cover it.
        if let Some(now) = self.unless_leaving(self.aim_at_point(to.x, to.y)).await? {
            let mut activates = now.facts.activates;
            activates
                .retain(|control| !from.facts.activates.contains(control) && !to.facts.activates.contains(control));
            if !activates.is_empty() && !vet(&ActFacts { activates, ..ActFacts::default() }) {
                self.glide((to.x, to.y), (from.x, from.y)).await?;
                return Err(needs_own_decision("letting go on what appeared at that place"));
            }
        }
        Ok((to.x, to.y))
    }

    async fn glide(&self, start: (f64, f64), end: (f64, f64)) -> Result<()> {
        for step in 1..=STEPS {
            let share = f64::from(step) / f64::from(STEPS);
            let point = (start.0 + (end.0 - start.0) * share, start.1 + (end.1 - start.1) * share);
            self.send_mouse(&["mouseMoved"], point, 1).await?;
        }
        Ok(())
    }
}
