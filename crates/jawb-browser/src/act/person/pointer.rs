//! A person's pointer, wheel and finger.

use jawb_protocol::Result;
use jawb_protocol::commands::Modifier;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::Tab;
use crate::act::keys::modifier_bits;
use crate::tab::Pointer;

const MOUSE: &str = "Input.dispatchMouseEvent";
const TOUCH: &str = "Input.dispatchTouchEvent";
const DRAG: &str = "Input.dispatchDragEvent";

impl Tab {
    fn post(&self, method: &str, params: Value) {
        self.session.cdp.post(&self.devtools, method, params);
    }

    /// An event of `kind` at a place in the live view's picture.
    fn event_at(&self, kind: &str, [x, y]: [f64; 2]) -> Value {
        let scale = self.state().person.picture().map_or(1.0, |picture| picture.scale);
        json!({ "type": kind, "x": x / scale, "y": y / scale })
    }

    fn button_event(&self, kind: &str, at: [f64; 2], count: u8, modifiers: &[Modifier]) -> Value {
        let mut event = self.event_at(kind, at);
        event["button"] = "left".into();
        event["buttons"] = u8::from(kind != "mouseReleased").into();
        event["clickCount"] = count.into();
        event["modifiers"] = modifier_bits(modifiers).into();
        event
    }

    fn touch_event(&self, kind: &str, at: [f64; 2]) -> Value {
        let place = self.event_at(kind, at);
        json!({ "type": kind, "touchPoints": [{ "x": place["x"], "y": place["y"] }] })
    }

    /// An event of the browser's own drag and drop, if the page has begun one.
    fn drag_event(&self, kind: &str, at: [f64; 2]) -> Option<Value> {
        let mut event = self.event_at(kind, at);
        event["data"] = self.state().input.drag_data()?;
        Some(event)
    }

    pub(super) fn move_pointer(&self, at: [f64; 2]) {
        let pointer = self.state().person.pointer().clone();
        match pointer {
            Pointer::Nothing => self.post(MOUSE, self.event_at("mouseMoved", at)),
            Pointer::Finger => self.post(TOUCH, self.touch_event("touchMove", at)),
            Pointer::Button { modifiers, .. } => self.post(MOUSE, self.button_event("mouseMoved", at, 0, &modifiers)),
        }
    }

    pub(super) fn turn_persons_wheel(&self, at: [f64; 2], [right, down]: [f64; 2]) {
        let mut event = self.event_at("mouseWheel", at);
        event["deltaX"] = right.into();
        event["deltaY"] = down.into();
        self.post(MOUSE, event);
    }

    pub(super) fn begin_swipe(&self, at: [f64; 2]) {
        self.cancel_press();
        self.update(|state| state.person.set_pointer(Pointer::Finger));
        self.post(TOUCH, self.touch_event("touchStart", at));
    }

    pub(super) async fn press_button(&self, at: [f64; 2], count: u8, modifiers: &[Modifier]) -> Result<()> {
        self.cancel_press();
        self.update(|state| {
            state.person.set_pointer(Pointer::Button { count, modifiers: modifiers.into() });
            state.input.set_drag_data(None);
            state.input.begin_act(None, false);
        });
        // A native drag would never end without a real pointer, so Chromium is asked to hand the drag to jawb.
        self.post("Input.setInterceptDrags", json!({ "enabled": true }));
        self.post(MOUSE, self.event_at("mouseMoved", at));
        self.call::<IgnoredAny>(MOUSE, self.button_event("mousePressed", at, count, modifiers)).await.map(drop)
    }

    pub(super) async fn release_pointer(&self, at: [f64; 2]) -> Result<()> {
        match self.update(|state| state.person.set_pointer(Pointer::Nothing)) {
            Pointer::Nothing => Ok(()),
            Pointer::Finger => {
                self.call::<IgnoredAny>(TOUCH, json!({ "type": "touchEnd", "touchPoints": [] })).await.map(drop)
            }
            Pointer::Button { count, modifiers } => {
                for kind in ["dragEnter", "dragOver", "drop"] {
                    if let Some(event) = self.drag_event(kind, at) {
                        self.call::<IgnoredAny>(DRAG, event).await?;
                    }
                }
                self.post("Input.setInterceptDrags", json!({ "enabled": false }));
                self.call::<IgnoredAny>(MOUSE, self.button_event("mouseReleased", at, count, &modifiers))
                    .await
                    .map(drop)
            }
        }
    }

    /// Lets go of whatever the person holds down, in a way that presses nothing.
    pub fn cancel_press(&self) {
        let outside = [-1.0, -1.0];
        match self.update(|state| state.person.set_pointer(Pointer::Nothing)) {
            Pointer::Nothing => {}
            Pointer::Finger => self.post(TOUCH, json!({ "type": "touchCancel", "touchPoints": [] })),
            Pointer::Button { .. } => {
                if let Some(event) = self.drag_event("dragCancel", outside) {
                    self.post(DRAG, event);
                }
                self.post("Input.setInterceptDrags", json!({ "enabled": false }));
                self.post(MOUSE, self.button_event("mouseReleased", outside, 0, &[]));
            }
        }
    }
}
