//! Moves and presses the pointer.

use futures_util::future::try_join_all;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, Error, Reason, Result, Warning, hint};
use serde::de::IgnoredAny;
use serde_json::json;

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
            Gesture::Click => self.click(aim, vet, job).await?,
            Gesture::DoubleClick => self.double_click(aim, vet, job).await?,
            Gesture::RightClick => self.right_click(&aim).await?,
            Gesture::Hover => self.hover(&aim).await?,
        }
        Ok(if gesture.presses() { Expect::Change } else { Expect::Anything })
    }
    /// Clicks twice. Where that would buy twice, it clicks once.
    async fn double_click(&self, aim: Aim, vet: Vet<'_>, job: &Job) -> Result<()> {
        // Vetting spends an approval, so what passes twice needs none.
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
            .is_some_and(|own| own.press == Press::Missed)
        {
            job.warn(Warning::truncated("it was pressed once: something else then came under the pointer"));
        }
        Ok(())
    }

    async fn right_click(&self, aim: &Aim) -> Result<()> {
        self.hover(aim).await?;
        let press = async {
            for (kind, buttons) in [("mousePressed", 2), ("mouseReleased", 0)] {
                let event = json!({ "type": kind, "x": aim.x, "y": aim.y, "button": "right", "buttons": buttons, "clickCount": 1 });
                self.unless_leaving(self.call::<IgnoredAny>("Input.dispatchMouseEvent", event)).await?;
            }
            Ok(())
        };
        let landed = self.watching(aim.item.node, true, false, press).await?.press != Press::Missed;
        landed.then_some(()).ok_or_else(displaced)
    }

    /// Sends mouse events together, and waits until the page has had them all.
    pub(super) async fn send_mouse(&self, kinds: &[&str], (x, y): (f64, f64), count: u8) -> Result<()> {
        let sending = kinds.iter().map(|kind| {
            // A move with a count is one with the button down.
            let moves = *kind == "mouseMoved";
let down = *kind == "mousePressed" || (kinds.len() == 1 && moves && count > 0);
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
        Err(Error::new(Code::NotActionable, message, hint![run("screenshot"), " to see what is in the way."])
            .with_reason(Reason::Unreachable))
    }

    /// Clicks. A press that would land on something else is swallowed, and aimed again.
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
            let press = self.watching(node, true, aim.facts.sends.is_some(), press).await?.press;
            if press == Press::Unseen {
                job.warn(Warning::unverified("the press was not seen to reach that element; check what changed"));
            }
            if press != Press::Missed {
                return Ok(());
            }
            aim = self.aim(node, true, job).await?;
            if !vet(&aim.facts) {
                return Err(needs_own_decision("what now lies under the pointer"));
            }
        }
        Err(displaced())
    }
}

fn displaced() -> Error {
    let message = "something else came under the pointer each time, so nothing was pressed";
    Error::new(Code::NotActionable, message, hint![run("wait idle"), ", then retry."]).with_reason(Reason::Moving)
}
