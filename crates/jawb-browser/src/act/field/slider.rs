//! Sets a slider that the page draws. If it takes keys, the last move is made with one, since a page may take a slider's value
//! only when a key or the pointer is released.

use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result};
use serde::Deserialize;

use super::WidgetPlan;
use super::steps::{Steps, not_taken};
use crate::act::Prepared;
use crate::act::verify::Expect;
use crate::tab::Node;
use crate::{Job, Tab};

/// A value that is more keys away than this is first approached in one move.
const MOST_KEYS_IN_A_ROW: f64 = 12.0;
const MOST_JUMPS: usize = 3;
const MOST_KEYS: usize = 600;

/// What `readSlider` in `sliders.js` reports.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Slider {
    value: Option<f64>,
    min: f64,
    max: f64,
    words: String,
    is_native: bool,
    /// How far its thumb moves from `min` to `max`, across and down.
    travel: (f64, f64),
}

/// The keys that raise and lower a slider's value, and by how much.
struct Keys {
    up: &'static str,
    down: &'static str,
    step: f64,
}

fn wrong_format(takes: String) -> Error {
    Error::new(Code::Usage, format!("that field takes {takes}"), "Give the value in that form.")
        .with_reason(Reason::Format)
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(1.0)
}

impl Tab {
    pub(super) async fn prepare_slider(&self, node: Node, value: &str, job: &Job) -> Result<Prepared> {
        self.ask_of::<()>(node, "checkWritable", &[value.into()]).await?;
        let Slider { min, max, words, .. } = self.ask_of(node, "readSlider", &[]).await?;
        let is_in_range = value.trim().parse().is_ok_and(|number| (min..=max).contains(&number));
        let has_named_values = words.contains(char::is_alphabetic) && value.contains(char::is_alphabetic);
        if !is_in_range && !has_named_values {
            return Err(wrong_format(format!("a number from {min} to {max}")));
        }
        self.prepare_widget(node, WidgetPlan::Slider(value.trim().into()), job).await
    }
}

impl Steps<'_> {
    pub(super) async fn set_slider(&self, node: Node, value: &str) -> Result<Expect> {
        self.tab.focus(node, "end").await?;
        let start = self.slider_value(node).await?;
        if value.parse().is_ok_and(|wanted| is_same(start, wanted)) {
            return Ok(Expect::Anything);
        }
        let Some(keys) = self.learn_keys(node, value.parse().is_ok_and(|wanted: f64| wanted < start)).await? else {
            return self.set_by_dragging(node, value, start).await;
        };
        let reached = match value.parse() {
            // A slider that answers a move late can seem to be stuck, so it gets a second try.
            Ok(wanted) => {
                let is_there = self.slide_to(node, wanted, &keys).await? || {
                    self.rest(node).await?;
                    self.slide_to(node, wanted, &keys).await?
                };
                is_there.then_some(wanted)
            }
            Err(_) => self.slide_to_words(node, value, &keys).await?,
        };
        if let Some(number) = reached {
            self.leave(node).await?;
            return Ok(Expect::Number(number));
        }
        let fate = if self.slide_to(node, start, &keys).await? {
            "was put back".into()
        } else {
            format!("is now at {}, where it was at {start}", self.slider_value(node).await?)
        };
        let Slider { min, max, .. } = self.ask(node, "readSlider", &[]).await?;
        let step = (keys.step * 1e9).round() / 1e9;
        Err(not_taken(format!(
            "the slider does not stop at {}, and {fate}; it goes from {min} to {max} in steps of {step}",
            excerpt(value)
        )))
    }

    /// Sets a slider that takes no keys.
    async fn set_by_dragging(&self, node: Node, value: &str, start: f64) -> Result<Expect> {
        let Ok(wanted) = value.parse() else {
            return Err(not_taken("the slider does not move for the arrow keys".into()));
        };
        for _ in 0..MOST_JUMPS {
            self.jump(node, wanted).await?;
            if is_same(self.slider_value(node).await?, wanted) {
                return Ok(Expect::Number(wanted));
            }
        }
        self.jump(node, start).await?;
        let now = self.slider_value(node).await?;
        Err(not_taken(format!(
            "the slider takes no keys, and cannot be dragged to {wanted}; it was at {start}, and is at {now}"
        )))
    }

    async fn slider_value(&self, node: Node) -> Result<f64> {
        let slider: Slider = self.ask(node, "readSlider", &[]).await?;
        slider.value.ok_or_else(|| not_taken("the slider does not say what its value is".into()))
    }

    /// Presses `key`, and returns the slider's value. One that has not moved is given a frame to do so.
    async fn nudge(&self, node: Node, key: &str, before: f64) -> Result<f64> {
        self.key(key).await?;
        if is_same(self.slider_value(node).await?, before) {
            self.rest(node).await?;
        }
        self.slider_value(node).await
    }

    /// Tries the arrow keys until one moves the slider. Returns `None` if none does.
    async fn learn_keys(&self, node: Node, is_going_down: bool) -> Result<Option<Keys>> {
        let before = self.slider_value(node).await?;
        for (mut key, mut opposite) in [("ArrowRight", "ArrowLeft"), ("ArrowUp", "ArrowDown")] {
            if is_going_down {
                std::mem::swap(&mut key, &mut opposite);
            }
            for (key, opposite) in [(key, opposite), (opposite, key)] {
                let moved = self.nudge(node, key, before).await? - before;
                if moved > 0.0 {
                    return Ok(Some(Keys { up: key, down: opposite, step: moved }));
                }
                if moved < 0.0 {
                    return Ok(Some(Keys { up: opposite, down: key, step: -moved }));
                }
            }
        }
        Ok(None)
    }

    /// Returns whether the slider has stopped at `wanted`.
    async fn slide_to(&self, node: Node, wanted: f64, keys: &Keys) -> Result<bool> {
        let mut now = self.slider_value(node).await?;
        for _ in 0..MOST_JUMPS {
            if (wanted - now).abs() / keys.step > MOST_KEYS_IN_A_ROW {
                self.jump(node, wanted - keys.step.copysign(wanted - now)).await?;
                now = self.slider_value(node).await?;
            }
        }
        for _ in 0..MOST_KEYS {
            if is_same(now, wanted) {
                break;
            }
            let next = self.nudge(node, if now < wanted { keys.up } else { keys.down }, now).await?;
            let is_stuck = is_same(next, now) || (next < wanted) != (now < wanted);
            now = next;
            if is_stuck {
                break;
            }
        }
        Ok(is_same(now, wanted))
    }

    /// Moves the slider to about `value`: by dragging its thumb, or by setting the native input that the thumb hides.
    async fn jump(&self, node: Node, value: f64) -> Result<()> {
        let slider: Slider = self.ask(node, "readSlider", &[]).await?;
        if slider.is_native {
            self.ask::<String>(node, "setFormatted", &[value.to_string().into()]).await?;
            return self.rest(node).await;
        }
        let aim = self.aim(node).await?;
        let share = (value - slider.value.unwrap_or(slider.min)) / (slider.max - slider.min);
        let place = |part: f64| (aim.x + slider.travel.0 * share * part, aim.y + slider.travel.1 * share * part);
        self.tab.hover(&aim).await?;
        for (event, part) in [("mousePressed", 0.0), ("mouseMoved", 0.5), ("mouseMoved", 1.0), ("mouseReleased", 1.0)] {
            self.tab.send_mouse(&[event], place(part), 1).await?;
        }
        self.rest(node).await?;
        self.tab.focus(node, "end").await
    }

    /// Steps through a slider whose values have names, from its start. Returns the number of the one named `words`.
    async fn slide_to_words(&self, node: Node, words: &str, keys: &Keys) -> Result<Option<f64>> {
        let Slider { min, .. } = self.ask(node, "readSlider", &[]).await?;
        self.slide_to(node, min, keys).await?;
        for _ in 0..MOST_KEYS {
            let slider: Slider = self.ask(node, "readSlider", &[]).await?;
            let now = slider.value.unwrap_or(min);
            if slider.words.trim().to_lowercase() == words.to_lowercase() {
                return Ok(Some(now));
            }
            if is_same(self.nudge(node, keys.up, now).await?, now) {
                break;
            }
        }
        Ok(None)
    }
}
