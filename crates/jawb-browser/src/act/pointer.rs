//! Moves and presses the pointer.

use futures_util::future::try_join_all;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, Error, Reason, Result, Warning, hint};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::aim::Aim;
use super::outcome::Press;
use super::verify::Expect;
use super::{Plan, Prepared, Vet, needs_own_decision};
use crate::tab::Node;
use crate::{Job, Tab};

/// Something that the pointer does at one place. Everything that is particular to a gesture is in this file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    /// Presses the left button once.
    Click,
    /// Presses the left button twice.
    DoubleClick,
    /// Presses the right button once.
    RightClick,
    /// Moves the pointer onto the target, and presses nothing.
    Hover,
}

impl Gesture {
    /// Whether the gesture presses a button. Such a gesture needs an enabled target, can activate that target, and is
    /// expected to change the page.
    fn presses(self) -> bool {
        match self {
            Self::Click | Self::DoubleClick | Self::RightClick => true,
            Self::Hover => false,
        }
    }
}

impl Tab {
    /// Aims a gesture at `node`, or at `place` if the caller gave coordinates.
    pub(super) async fn prepare_gesture(
        &self,
        gesture: Gesture,
        node: Node,
        place: Option<[u32; 2]>,
        job: &Job,
    ) -> Result<Prepared> {
        let aim = match place {
            Some(place) => self.aim_at_place(place).await?,
            None => self.aim(node, gesture.presses(), job).await?,
        };
        let mut prepared = aim.prepared(|aim| Plan::Pointer(gesture, aim));
        if !gesture.presses() {
            prepared.facts = ActFacts::default();
        }
        Ok(prepared)
    }

    pub(super) async fn perform_gesture(&self, gesture: Gesture, aim: Aim, vet: Vet<'_>, job: &Job) -> Result<Expect> {
        match gesture {
            Gesture::Click if matches!(aim.item.element.role.as_str(), "checkbox" | "switch") => {
                self.click(aim, vet, job).await?;
                return Ok(Expect::LastingChange(Instant::now()));
            }
            Gesture::Click => self.click(aim, vet, job).await?,
            Gesture::DoubleClick => self.double_click(aim, vet, job).await?,
            Gesture::RightClick => self.right_click(&aim, job).await?,
            Gesture::Hover => self.hover(&aim).await?,
        }
        Ok(if gesture.presses() { Expect::Change } else { Expect::Anything })
    }

    /// Clicks twice. If the second press would need its own approval, as a second purchase would, this clicks only
    /// once.
    async fn double_click(&self, aim: Aim, vet: Vet<'_>, job: &Job) -> Result<()> {
        // The first call of `vet` uses up any approval. If the second call passes too, the press needs no approval.
        let may_press_twice = vet(&aim.facts) && vet(&aim.facts);
        let (x, y) = (aim.x, aim.y);
        let document = self.document();
        self.click(aim, vet, job).await?;
        // The first press may have changed what is under the pointer.
        let now = self.unless_leaving(self.aim_at_point(x, y)).await?.filter(|_| self.document() == document);
        let Some(now) = now.filter(|now| may_press_twice && vet(&now.facts)) else {
            job.warn(Warning::truncated("it was pressed once: a second press would need a decision of its own"));
            return Ok(());
        };
        let second = self.send_mouse(&["mousePressed", "mouseReleased"], (x, y), 2);
        let outcome = self.unless_leaving(self.watch_input(now.item.node, true, false, second)).await?;
        if outcome.is_some_and(|outcome| outcome.press == Press::Missed) {
            job.warn(Warning::truncated("it was pressed once: something else then came under the pointer"));
        }
        Ok(())
    }

    async fn right_click(&self, aim: &Aim, job: &Job) -> Result<()> {
        self.hover(aim).await?;
        let press = async {
            for (kind, buttons) in [("mousePressed", 2), ("mouseReleased", 0)] {
                let event = self.mouse_event(kind, (aim.x, aim.y), "right", buttons, 1);
                self.unless_leaving(self.call::<IgnoredAny>("Input.dispatchMouseEvent", event)).await?;
            }
            Ok(())
        };
        let outcome = self.watch_input(aim.item.node, true, false, press).await?;
        if outcome.press == Press::Missed {
            return Err(displaced());
        }
        outcome.check_press_arrived(job)
    }

    /// Sends events of the left button together, and waits until the page has received them all. A single move with a
    /// `click_count` above 0 is made with the button held down.
    pub(super) async fn send_mouse(&self, kinds: &[&str], point: (f64, f64), click_count: u8) -> Result<()> {
        let is_drag = kinds.len() == 1 && click_count > 0;
        let sending = kinds.iter().map(|&kind| {
            let event = match kind {
                "mouseMoved" if is_drag => self.mouse_event(kind, point, "left", 1, 0),
                "mouseMoved" => self.mouse_event(kind, point, "none", 0, 0),
                "mousePressed" => self.mouse_event(kind, point, "left", 1, click_count),
                _ => self.mouse_event(kind, point, "left", 0, click_count),
            };
            self.call::<IgnoredAny>("Input.dispatchMouseEvent", event)
        });
        self.unless_leaving(try_join_all(sending.collect::<Vec<_>>())).await.map(drop)
    }

    /// Moves the pointer onto the target. For a target in a frame, the move is repeated until the frame sees it.
    pub(super) async fn hover(&self, aim: &Aim) -> Result<()> {
        let node = aim.item.node;
        let framed = self.world_of(node)?.owner.is_some();
        for _ in 0..20 {
            if !framed {
                return self.send_mouse(&["mouseMoved"], (aim.x, aim.y), 0).await;
            }
            // Chromium picks the process for a pointer event from the last picture it drew, which can be out of date.
            if self.watch_input(node, true, false, self.send_mouse(&["mouseMoved"], (aim.x, aim.y), 0)).await?.hovered {
                return Ok(());
            }
            self.at_rest(Some(node)).await?;
        }
        let message = "the pointer does not reach that element's frame";
        Err(Error::new(Code::NotActionable, message, hint![run("screenshot"), " to see what is in the way."])
            .with_reason(Reason::Unreachable))
    }

    /// Clicks. If the press would land on another element, the page never receives it, and jawb aims again.
    pub(super) async fn click(&self, mut aim: Aim, vet: Vet<'_>, job: &Job) -> Result<()> {
        let node = aim.item.node;
        for _ in 0..3 {
            if self.world_of(node)?.owner.is_some() {
                self.hover(&aim).await?;
            }
            if aim.downloads {
                self.update(|state| state.navigation.expect());
            }
            let press = self.send_mouse(&["mouseMoved", "mousePressed", "mouseReleased"], (aim.x, aim.y), 1);
            let outcome = self.watch_input(node, true, aim.facts.sends.is_some(), press).await?;
            if outcome.press != Press::Missed {
                return outcome.check_press_arrived(job);
            }
            aim = self.aim(node, true, job).await?;
            if !vet(&aim.facts) {
                return Err(needs_own_decision("what now lies under the pointer"));
            }
        }
        Err(displaced())
    }

    /// The parameters of `Input.dispatchMouseEvent`. `buttons` is the bit mask of the buttons that are down afterwards.
    fn mouse_event(&self, kind: &str, (x, y): (f64, f64), button: &str, buttons: u8, click_count: u8) -> Value {
        json!({
            "type": kind,
            "x": x,
            "y": y,
            "button": button,
            "buttons": buttons,
            "clickCount": click_count,
            "modifiers": self.state().input.modifiers(),
        })
    }
}

fn displaced() -> Error {
    let message = "something else came under the pointer each time, so nothing was pressed";
    Error::new(Code::NotActionable, message, hint![run("wait idle"), ", then retry."]).with_reason(Reason::Moving)
}
