//! `drag`, for pages that follow the pointer and for those that use the browser's own drag and drop.

use jawb_protocol::{Code, Error, Reason, Result, hint};
use serde::de::IgnoredAny;
use serde_json::json;

use super::aim::Aim;
use super::outcome::Press;
use super::{Plan, Prepared};
use crate::tab::Node;
use crate::{Job, Tab};

const STEPS: u8 = 6;

impl Tab {
    pub(super) async fn prepare_drag(&self, from: Node, to: Node, job: &Job) -> Result<Prepared> {
        let end = self.aim(to, false, job).await?;
        let mut prepared = self.aim(from, true, job).await?.prepared(|aim| Plan::Drag(aim, to));
        // "Slide to pay" may be written at either end.
        prepared.facts.activates.extend(end.facts.activates);
        Ok(prepared)
    }

    pub(super) async fn drag(&self, aim: Aim, to: Node, job: &Job) -> Result<()> {
        // A native drag would never end without a real pointer, so Chromium is asked to hand the drag to jawb.
        self.update(|state| state.input.set_drag_data(None));
        self.call::<IgnoredAny>("Input.setInterceptDrags", json!({ "enabled": true })).await?;
        let dragged = self.press_and_carry(aim, to, job).await;
        self.session.cdp.post(&self.devtools, "Input.setInterceptDrags", json!({ "enabled": false }));
        dragged
    }

    async fn press_and_carry(&self, aim: Aim, to: Node, job: &Job) -> Result<()> {
        self.hover(&aim).await?;
        let start = (aim.x, aim.y);
        let press = self.send_mouse(&["mousePressed"], start, 1);
        if self.watch_input(aim.item.node, true, false, press).await?.press == Press::Missed {
            self.send_mouse(&["mouseReleased"], (-1.0, -1.0), 0).await?;
            let message = "something else came under the pointer, so nothing was dragged";
            return Err(
                Error::new(Code::NotActionable, message, hint![run("observe"), "."]).with_reason(Reason::Covered)
            );
        }
        self.send_mouse(&["mouseMoved"], (start.0 + 6.0, start.1 + 6.0), 1).await?;
        let world = self.world_of(aim.item.node)?;
        let _ = self.ask::<()>(&world, "carry", json!([aim.item.node.key])).await;
        let carried = self.carry(start, to, job).await;
        self.tell(&world, "carry", json!([null]));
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
    async fn carry(&self, start: (f64, f64), to: Node, job: &Job) -> Result<(f64, f64)> {
        let end = match self.aim(to, false, job).await {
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
        let end = (past(start.0, end.0), past(start.1, end.1));
        for step in 1..=STEPS {
            let share = f64::from(step) / f64::from(STEPS);
            self.send_mouse(
                &["mouseMoved"],
                (start.0 + (end.0 - start.0) * share, start.1 + (end.1 - start.1) * share),
                1,
            )
            .await?;
        }
        self.unless_leaving(self.at_rest(Some(to))).await?;
        Ok(end)
    }
}
