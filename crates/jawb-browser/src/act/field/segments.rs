//! Fills a field that is split into parts: the segments of a date, or the boxes of a code.

use std::time::Duration;

use jawb_protocol::{Result, Warning};
use serde::Deserialize;
use serde_json::Value;

use super::steps::{Steps, not_taken};
use super::{FieldKind, FieldPlan, WidgetPlan, text_effects};
use crate::act::verify::Expect;
use crate::act::{Plan, Prepared};
use crate::tab::Node;
use crate::{Job, Tab};

/// A page may move the focus to the next part this long after a key.
const TO_MOVE_ON: Duration = Duration::from_millis(300);

/// One part, and what to type into it.
#[derive(Deserialize)]
pub struct Part {
    key: u32,
    text: String,
}

impl Tab {
    /// Returns `None` unless `value` is for several parts of the field.
    pub(super) async fn prepare_parts(
        &self,
        node: Node,
        field: &FieldKind,
        value: &str,
        job: &Job,
    ) -> Result<Option<Prepared>> {
        let parts: Option<Vec<Part>> = if field.has_segments {
            self.ask_of(node, "segmentTexts", &[value.into()]).await?
        } else if field.has_boxes && value.trim().chars().count() > 1 {
            self.ask_of(node, "boxTexts", &[value.into()]).await?
        } else {
            None
        };
        let Some(parts) = parts else { return Ok(None) };
        let Some(first) = parts.first().map(|part| Node { key: part.key, ..node }) else { return Ok(None) };
        self.ask_of::<()>(first, "checkWritable", &[Value::Null]).await?;
        // An empty field may show its parts only once it has the focus, so it is the field that must be in reach.
        let target = Some(self.aim(node, true, job).await?.item);
        let facts = self.key_target(Some(first), &text_effects()).await?.facts;
        Ok(Some(Prepared { facts, target, plan: Plan::Field(FieldPlan::Widget(first, WidgetPlan::Parts(parts))) }))
    }
}

impl Steps<'_> {
    pub(super) async fn fill_parts(&self, first: Node, parts: &[Part]) -> Result<Expect> {
        let mut last = first;
        let mut moves_focus = true;
        for (place, part) in parts.iter().enumerate() {
            last = Node { key: part.key, ..first };
            self.tab.focus(last, "all").await?;
            // The page may set its own caret after the focus has moved, and move the focus on a frame after a key.
            self.rest(first).await?;
            self.type_keys(&part.text).await?;
            // A page that moved the focus on only after jawb had done so would take it from a later part.
            let patience = if moves_focus && place + 1 < parts.len() { TO_MOVE_ON } else { Duration::ZERO };
            let has_moved = || async move {
                let has_focus = self.tab.unless_leaving(self.ask::<bool>(last, "hasFocus", &[])).await?;
                Ok(has_focus != Some(true))
            };
            moves_focus = self.until(first, patience, has_moved).await?;
        }
        let checking = async {
            self.ask::<()>(last, "commit", &[]).await?;
            for (part, place) in parts.iter().zip(1..) {
                if !self.ask::<bool>(Node { key: part.key, ..first }, "partShows", &[part.text.as_str().into()]).await?
                {
                    return Err(not_taken(format!(
                        "part {place} of the field's {} did not take its text",
                        parts.len()
                    )));
                }
            }
            Ok(())
        };
        if self.tab.unless_leaving(checking).await?.is_none() {
            self.job.warn(Warning::unverified("the field went away after the input, so it could not be read back"));
        }
        Ok(Expect::Anything)
    }
}
