//! Reads an act's target back, to tell whether the page took the input.

use std::time::Duration;

use jawb_protocol::text::{cut, quote};
use jawb_protocol::{Code, Element, Error, Hidden, Reason, Result, Warning, hint};
use tokio::time::{Instant, sleep_until};

use crate::see::{Item, RawItem};
use crate::tab::Node;
use crate::{Job, Tab};

/// An editor may draw what it was given a few frames later.
const TO_TAKE: Duration = Duration::from_millis(300);
/// A switch or a select may show its new state at once, and take it back when the page has had time to refuse.
const TO_REVERT: Duration = Duration::from_millis(450);

/// What must be true of the target afterwards.
#[derive(Clone, Default)]
pub enum Expect {
    #[default]
    Anything,
    /// Something should change, and the agent is warned if nothing does.
    Change,
    /// As `Change`, for a box or a switch that was clicked at this time. The page may still take the change back.
    LastingChange(Instant),
    Value {
        before: String,
        wanted: String,
    },
    /// `text` was typed or pasted at the caret. In code, spacing counts too.
    Added {
        before: String,
        text: String,
        is_code: bool,
    },
    Selected {
        labels: String,
        chosen: Instant,
    },
    Number(f64),
    Checked {
        on: bool,
        clicked: Instant,
    },
    /// The act has no target. A script or a tool returned this value.
    Returned(Option<serde_json::Value>),
}

impl Expect {
    fn is_met(&self, raw: &RawItem) -> bool {
        let now = raw.value.as_deref().unwrap_or_default();
        match self {
            Self::Anything | Self::Change | Self::LastingChange(_) | Self::Returned(_) => true,
            Self::Value { before, wanted } => same_words(now, wanted) || now != before,
            Self::Added { before, .. } => now != before,
            Self::Selected { labels, .. } => now == labels,
            Self::Number(wanted) => {
                now.parse().is_ok_and(|now: f64| (now - wanted).abs() < 1e-9 * wanted.abs().max(1.0))
            }
            Self::Checked { on, .. } => {
                let has = |name: &str| raw.states.iter().any(|state| state == name);
                !has("mixed") && (has("checked") || has("pressed")) == *on
            }
        }
    }

    /// The text that the act gave the field.
    fn text(&self) -> Option<&str> {
        match self {
            Self::Value { wanted: text, .. } | Self::Added { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Whether a field that now holds `now` has changed the text that it was given.
    fn has_altered(&self, now: &str) -> bool {
        match self {
            Self::Value { wanted, .. } => !same_words(now, wanted),
            Self::Added { before, text, is_code: true } => {
                !now.contains(text.trim()) || now.trim().len() > before.len() + text.len()
            }
            // A mask puts the letters into its own pattern.
            Self::Added { before, text, .. } if before.contains("__") || now.contains("__") => {
                !same_letters(now, &format!("{before}{text}"))
            }
            Self::Added { before, text, .. } => {
                let is_at_caret = now.contains(text.as_str()) && now.len() == before.len() + text.len();
                !is_at_caret && !same_words(now, &format!("{before}{text}"))
            }
            _ => false,
        }
    }
}

/// Whether a field holds the wanted text. Spacing is ignored, because editors and browsers change it harmlessly.
pub fn same_words(held: &str, wanted: &str) -> bool {
    held.split_whitespace().eq(wanted.split_whitespace())
}

/// Whether two texts have the same letters and digits, whatever stands between them.
pub fn same_letters(held: &str, wanted: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    letters(held) == letters(wanted)
}

impl Tab {
    /// Gives the page time to undo a change that was made at `since`. A page may ask its server first, after a delay.
    async fn await_refusal(&self, node: Node, since: Instant, job: &Job) -> Result<()> {
        let settled = Instant::now();
        sleep_until(job.patience(TO_REVERT.saturating_sub(since.elapsed()))).await;
        let has_asked = self.state().requests.awaited(Some(settled)).next().is_some();
        if has_asked {
            self.settle(Some(node), settled, job).await?;
        }
        Ok(())
    }

    /// Brings `item` up to date, checks it against `expect`, and returns its value.
    pub(super) async fn read_back(&self, item: &mut Item, expect: &Expect, job: &Job) -> Result<Option<String>> {
        let checks = !matches!(expect, Expect::Anything | Expect::Change | Expect::LastingChange(_));
        if let Expect::Checked { clicked: since, .. }
        | Expect::Selected { chosen: since, .. }
        | Expect::LastingChange(since) = expect
        {
            self.await_refusal(item.node, *since, job).await?;
        }
        let give_up = job.patience(TO_TAKE);
        let raw = loop {
            let mut raw = self.unless_leaving(self.ask_of::<RawItem>(item.node, "describe", &[])).await?;
            if raw.is_none()
                && checks
                && let Some(successor) = self.successor(item, job).await?
            {
                item.node = successor;
                raw = self.unless_leaving(self.ask_of::<RawItem>(successor, "describe", &[])).await?;
            }
            match raw {
                Some(raw) if expect.is_met(&raw) || Instant::now() >= give_up => break raw,
                Some(_) => {
                    self.unless_leaving(self.at_rest(Some(item.node))).await?;
                }
                None => {
                    if checks {
                        job.warn(Warning::unverified(
                            "the element went away after the input, so it could not be read back",
                        ));
                    }
                    item.element.value = None;
                    item.element.states.clear();
                    return Ok(None);
                }
            }
        };
        let is_met = expect.is_met(&raw);
        let now = raw.value.clone().unwrap_or_default();
        *item = self.item(&*self.world_of(item.node)?, raw, &mut Hidden::new());
        let value = item.element.value.clone();
        let shown = quote(&cut(value.as_deref().unwrap_or_default(), 200));
        let no_effect = |message: String, reason| {
            Err(Error::new(
                Code::NoEffect,
                message,
                hint!["The page refused it, undid it or took it elsewhere. ", run("observe"), " before you repeat it."],
            )
            .with_reason(reason))
        };
        if let Some(text) = expect.text().filter(|_| !is_met || expect.has_altered(&now))
            && self.ask_of(item.node, "hasBecomeChips", &[text.into()]).await.unwrap_or(false)
        {
            return Ok(Some(value.unwrap_or_default()));
        }
        match expect {
            Expect::Checked { on, .. } if !is_met => no_effect(
                format!("it was clicked, and is still {}", if *on { "unchecked" } else { "checked" }),
                Reason::StateUnchanged,
            ),
            _ if !is_met => no_effect(format!("the field still holds {shown}"), Reason::ValueUnchanged),
            _ if expect.has_altered(&now) => {
                let is_reformatted = expect.text().is_some_and(|text| same_letters(&now, text));
                let differs = if is_reformatted {
                    hint!["the field now holds {shown}, which has the given letters and digits in another format"]
                } else {
                    hint!["the field now holds {shown}, which is not what was given"]
                };
                job.warn(Warning::value_differs(match expect {
                    Expect::Added { is_code: true, .. } => {
                        hint![hint(differs), "; ", command("fill"), " leaves exact text"]
                    }
                    _ => differs,
                }));
                Ok(Some(value.unwrap_or_default()))
            }
            Expect::Value { .. } | Expect::Added { .. } | Expect::Selected { .. } => {
                Ok(Some(value.unwrap_or_default()))
            }
            _ => Ok(value),
        }
    }

    /// Reads a filled field again, and warns if filling a later field has changed it.
    pub async fn reread(&self, filled: Element, job: &Job) -> Element {
        let node = filled.id.and_then(|id| self.memory.lock().ids.node(id).ok());
        let Some(node) = node else { return filled };
        let Ok(Some(item)) = self.unless_leaving(self.describe(node)).await else { return filled };
        let now = Element { value: item.element.value.map(|value| cut(&value, 200)), id: filled.id, ..item.element };
        let is_on = |element: &Element| element.states.iter().any(|state| state == "checked");
        if (&now.value, is_on(&now)) != (&filled.value, is_on(&filled)) {
            job.warn(Warning::value_differs(format!("a later field changed this one, which is now {now}")));
        }
        now
    }

    /// The unmasked value of a field. Use this only for comparing, and never show it.
    pub(super) async fn raw_value(&self, node: Node) -> Result<String> {
        Ok(self.ask_of::<RawItem>(node, "describe", &[]).await?.value.unwrap_or_default())
    }
}
