//! `paste`, and `fill` in a code editor. An editor closes brackets and indents what is typed, and takes a paste as it is.

use std::time::Duration;

use jawb_protocol::{Result, Warning};
use serde_json::json;

use super::steps::{Steps, not_taken};
use super::{FieldPlan, Kind, text_effects};
use crate::act::keyboard::KeyTarget;
use crate::act::verify::Expect;
use crate::act::{Plan, Prepared};
use crate::tab::Node;
use crate::{Job, Tab};

/// An editor may ask its plug-ins about a paste before it takes it.
const TO_TAKE: Duration = Duration::from_millis(1000);

impl Tab {
    pub(in crate::act) async fn prepare_paste(&self, node: Option<Node>, text: &str, job: &Job) -> Result<Prepared> {
        let plan = FieldPlan::Paste(node, text.replace("\r\n", "\n"));
        let Some(node) = node else {
            let KeyTarget { item, facts, .. } = self.key_target(None, &text_effects()).await?;
            return Ok(Prepared { facts, target: item, plan: Plan::Field(plan) });
        };
        self.prepare_text(node, None, plan, job).await
    }
}

impl Steps<'_> {
    /// Pastes into what has the focus. Returns whether the page's own script took the text.
    pub(super) async fn paste(&self, text: &str) -> Result<bool> {
        let focused = self.tab.vet_focus(&text_effects(), self.vet).await?.node;
        let is_taken: bool = self.ask_frame(focused, "offerPaste", json!([text])).await?;
        if !is_taken {
            self.insert(text).await?;
        }
        Ok(is_taken)
    }

    pub(super) async fn paste_text(&self, node: Option<Node>, text: &str) -> Result<Expect> {
        let field = match node {
            Some(node) => node,
            None => self.tab.key_target(None, &text_effects()).await?.node,
        };
        let (resolved, traits) = self.tab.field_for(field).await?;
        match (node, traits.kind) {
            (Some(cell), Kind::Cell) => self.click(cell).await?,
            (Some(node), kind) => self.focus_at_end(node, kind).await?,
            (None, _) => {}
        }
        // A grid or a row of boxes spreads a paste over several places.
        let is_text = matches!(traits.kind, Kind::Line | Kind::Lines | Kind::Code) && !traits.has_boxes;
        if resolved != field || !is_text || (node.is_none() && traits.kind == Kind::Code) {
            return self.paste(text).await.map(|_| Expect::Change);
        }
        let before = self.note_before(field).await?;
        self.paste(text).await?;
        if traits.kind == Kind::Line {
            self.warn_of_open_calendar(field, text).await?;
        }
        Ok(Expect::Added { before, text: text.into(), is_code: traits.kind == Kind::Code })
    }

    /// Replaces all of an editor's text, and checks the result letter for letter.
    pub(super) async fn fill_code(&self, editor: Node, text: &str) -> Result<Expect> {
        self.tab.focus(editor, "end").await?;
        let before = self.whole_text(editor).await?;
        if text.is_empty() {
            self.key("Backspace").await?;
        } else {
            self.paste(text).await?;
        }
        // Selecting again before the editor has taken the paste would cancel it.
        let drawn_before = self.tab.raw_value(editor).await?;
        let has_changed = || async { Ok(self.tab.raw_value(editor).await? != drawn_before) };
        let is_drawn = drawn_before.lines().last().map(str::trim) == text.trim_end().lines().last().map(str::trim);
        self.until(editor, if is_drawn { Duration::ZERO } else { TO_TAKE }, has_changed).await?;
        let now = self.whole_text(editor).await?;
        self.key("ArrowRight").await?;
        match now {
            Text::Copied(now) if now == text || (text.is_empty() && now == "\n") => {}
            Text::Drawn(now) if now.trim() == text.trim() => {}
            now if now == before => return Err(not_taken("the editor still holds what it held before".into())),
            Text::Drawn(now) if text.contains(now.trim()) && !now.trim().is_empty() => {
                self.job.warn(Warning::unverified("the editor draws only part of its text, and only that was checked"));
            }
            Text::Copied(now) | Text::Drawn(now) => {
                let line = now.lines().zip(text.lines()).take_while(|(held, given)| held == given).count() + 1;
                let message = format!("the editor changed the text, which differs from line {line} on");
                self.job.warn(Warning::value_differs(message));
            }
        }
        Ok(Expect::Anything)
    }

    /// Selects all of an editor's text, and reads it. This text is only compared, and is never shown.
    async fn whole_text(&self, editor: Node) -> Result<Text> {
        self.select_all().await?;
        self.rest(editor).await?;
        Ok(match self.ask_frame::<Option<String>>(editor, "copiedSelection", json!([])).await? {
            Some(copied) => Text::Copied(copied.replace("\r\n", "\n")),
            None => Text::Drawn(self.tab.raw_value(editor).await?),
        })
    }
}

#[derive(PartialEq, Eq)]
enum Text {
    /// What the editor's own model holds.
    Copied(String),
    /// The lines that it has drawn, if it has no script for copying.
    Drawn(String),
}
