//! Gives a tab the input of a person who has taken it over.
//!
//! Unlike an agent's act, an event is sent as it comes, and nothing is read back. An event that presses something is
//! first prepared as the act that it amounts to, so that the gate can rule on it.

mod pointer;
mod prompts;

use std::time::Duration;

use jawb_protocol::commands::{DialogAnswer, InputEvent};
use jawb_protocol::{Result, Target};
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::time::timeout;

use super::keys::{Effects, Stroke};
use super::{Act, Action, Gesture, Prepared};
use crate::tab::{Node, Pointer};
use crate::{Job, Tab};

/// A page that takes longer over an event is busy, and the next event does not wait for it.
const FOR_THE_PAGE: Duration = Duration::from_secs(2);

/// A field that a person types into.
#[derive(Clone, Copy)]
pub struct TypedField(Node);

impl TypedField {
    /// A value that distinguishes the field from every other element that its tab has had.
    pub fn identity(self) -> (u64, u32) {
        (self.0.world, self.0.key)
    }
}

impl Tab {
    /// Whether the page stands still in a dialog that the person has to answer.
    pub fn has_dialog(&self) -> bool {
        self.state().person.has_dialog()
    }

    /// The act that `event` amounts to, if it can press a control.
    pub fn act_in(&self, event: &InputEvent) -> Result<Option<Act>> {
        let click = |at: &[f64; 2], modifiers| {
            let target = Target { at: Some(at.map(|pixels| pixels.round() as u32)), ..Target::default() };
            Act { modifiers, ..Act::new(Action::Pointer(Gesture::Click), Some(target), DialogAnswer::Dismiss, None) }
        };
        if self.has_dialog() {
            return Ok(None);
        }
        let pointer = self.state().person.pointer().clone();
        Ok(match (event, pointer) {
            (InputEvent::Press { at, modifiers, .. }, _) => Some(click(at, modifiers.clone())),
            (InputEvent::Touch { at }, _) => Some(click(at, Vec::new())),
            (InputEvent::Release { at }, Pointer::Button { modifiers, .. }) if !self.is_navigating() => {
                Some(click(at, modifiers))
            }
            (InputEvent::Key { key }, _) => {
                let Effects { enter, space, access_key, .. } = Stroke::parse(key)?.effects();
                let presses = enter || space || access_key.is_some();
                presses.then(|| Act::new(Action::Press(key.clone()), None, DialogAnswer::Dismiss, None))
            }
            _ => None,
        })
    }

    /// Sends `event`. If it amounts to an act, `prepared` is that act.
    pub async fn take_input(&self, event: &InputEvent, prepared: Option<&Prepared>) -> Result<()> {
        let pressed = prepared.and_then(|prepared| prepared.target.as_ref()).map(|item| item.node);
        match event {
            InputEvent::Answer { .. }
            | InputEvent::Credentials { .. }
            | InputEvent::Options { .. }
            | InputEvent::Files { .. }
            | InputEvent::Dismiss {} => return self.answer_prompt(event).await,
            InputEvent::Resize { size } => self.fit_viewport(*size),
            // The page stands still, and would get the event only after the dialog.
            _ if self.has_dialog() => {}
            InputEvent::Move { at } => self.move_pointer(*at),
            InputEvent::Wheel { at, by } => self.turn_persons_wheel(*at, *by),
            InputEvent::Touch { at } => self.begin_swipe(*at),
            InputEvent::Press { at, count, modifiers } => {
                if !self.open_picker(pressed, false).await? {
                    self.unless_stopped(self.press_button(*at, *count, modifiers)).await?;
                }
            }
            InputEvent::Release { at } => drop(self.unless_stopped(self.release_pointer(*at)).await?),
            InputEvent::Key { key } => self.press_persons_key(&Stroke::parse(key)?).await?,
            InputEvent::Text { text } => drop(self.unless_stopped(self.insert_persons_text(text)).await?),
        }
        Ok(())
    }

    /// Waits for `work`, unless the page leaves, opens a dialog or stays busy.
    async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T>>) -> Result<Option<T>> {
        tokio::select! {
            biased;
            done = timeout(FOR_THE_PAGE, self.unless_leaving(work)) => done.unwrap_or(Ok(None)),
            opened = self.wait_until(|state| state.person.has_dialog()) => opened.map(|()| None),
        }
    }

    async fn press_persons_key(&self, stroke: &Stroke) -> Result<()> {
        // Chromium's clipboard is shared with every agent's tabs, so nothing of the person's may get onto it.
        if stroke.copies() {
            return Ok(());
        }
        let is_enter = stroke.effects().enter;
        if stroke.opens_picker() || is_enter {
            let focused = self.unless_stopped(self.key_target(None, &Effects::default())).await?;
            if self.open_picker(focused.map(|focused| focused.node), is_enter).await? {
                return Ok(());
            }
        }
        self.unless_stopped(self.send_stroke(stroke)).await.map(drop)
    }

    /// Offers `text` to the page as a paste, which a row of boxes spreads over them, and otherwise inserts it.
    async fn insert_persons_text(&self, text: &str) -> Result<()> {
        let focused = self.key_target(None, &Effects::default()).await?.node;
        if !self.ask::<bool>(&*self.world_of(focused)?, "offerPaste", json!([text])).await? {
            self.call::<IgnoredAny>("Input.insertText", json!({ "text": text })).await?;
        }
        Ok(())
    }

    /// The field that text would go into now. From now on no agent is shown its value.
    pub async fn begin_typing(&self) -> Result<Option<TypedField>> {
        self.secrets.note_person();
        let text = Effects { text: true, ..Effects::default() };
        let Some(focused) = self.unless_stopped(self.key_target(None, &text)).await? else { return Ok(None) };
        if focused.facts.writes.is_none() {
            return Ok(None);
        }
        self.secrets.note_filled(focused.node);
        Ok(Some(TypedField(focused.node)))
    }

    /// What `field` holds, if it is still there and is of one line. A longer text is mostly not the person's own.
    pub async fn typed_into(&self, field: TypedField) -> Option<String> {
        self.unless_stopped(self.ask_of::<Option<String>>(field.0, "lineIn", &[])).await.ok()??
    }

    /// Undoes what the person's use has left open. With `forgets_history`, `back` and `forward` lose their pages, which
    /// Chromium would fill in again as the person left them.
    pub async fn end_persons_use(&self, forgets_history: bool, job: &Job) -> Result<()> {
        self.secrets.note_person();
        self.answer_prompt(&InputEvent::Dismiss {}).await?;
        self.cancel_press();
        self.await_commit(job).await?;
        self.stretch_viewport(0).await?;
        if forgets_history {
            self.call::<IgnoredAny>("Page.resetNavigationHistory", json!({})).await?;
        }
        Ok(())
    }
}
