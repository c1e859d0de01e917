//! Reads an act's target back, to tell whether the page took the input.

use std::time::Duration;

use jawb_protocol::text::{cut, quote};
use jawb_protocol::{Code, Error, Hidden, Reason, Result, Warning, hint};
use tokio::time::Instant;

use crate::see::{Item, RawItem};
use crate::tab::Node;
use crate::{Job, Tab};

/// An editor may draw what it was given a few frames later.
const TO_TAKE: Duration = Duration::from_millis(300);

/// What must be true of the target afterwards.
#[derive(Clone, Default)]
pub enum Expect {
    #[default]
    Anything,
    /// Something should change, and the agent is warned if nothing does.
    Change,
    Value {
        before: String,
        wanted: String,
    },
    Selected(String),
    Checked(bool),
    /// The act has no target. A script or a tool returned this value.
    Returned(Option<serde_json::Value>),
}

impl Expect {
    fn is_met(&self, raw: &RawItem) -> bool {
        let now = raw.value.as_deref().unwrap_or_default();
        match self {
            Self::Anything | Self::Change | Self::Returned(_) => true,
            Self::Value { before, wanted } => same_words(now, wanted) || now != before,
            Self::Selected(wanted) => now == wanted,
            Self::Checked(on) => raw.states.iter().any(|state| state == "checked" || state == "pressed") == *on,
        }
    }
}

/// Whether a field holds the wanted text. Spacing is ignored, because editors and browsers change it harmlessly.
fn same_words(held: &str, wanted: &str) -> bool {
    held.split_whitespace().eq(wanted.split_whitespace())
}

impl Tab {
    /// Brings `item` up to date, checks it against `expect`, and returns its value.
    pub(super) async fn read_back(&self, item: &mut Item, expect: &Expect, job: &Job) -> Result<Option<String>> {
        let checks = !matches!(expect, Expect::Anything | Expect::Change);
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
        match expect {
            Expect::Checked(on) if !is_met => no_effect(
                format!("it was clicked, and is still {}", if *on { "unchecked" } else { "checked" }),
                Reason::StateUnchanged,
            ),
            _ if !is_met => no_effect(format!("the field still holds {shown}"), Reason::ValueUnchanged),
            Expect::Value { wanted, .. } if !same_words(&now, wanted) => {
                job.warn(Warning::value_differs(format!("the field now holds {shown}, which is not what was given")));
                Ok(Some(value.unwrap_or_default()))
            }
            Expect::Value { .. } | Expect::Selected(_) => Ok(Some(value.unwrap_or_default())),
            _ => Ok(value),
        }
    }

    /// The unmasked value of a field. Use this only for comparing, and never show it.
    pub(super) async fn raw_value(&self, node: Node) -> Result<String> {
        Ok(self.ask_of::<RawItem>(node, "describe", &[]).await?.value.unwrap_or_default())
    }
}
