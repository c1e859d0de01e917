//! Fills a grid's cell as a person does: selects it, opens its editor, types and commits.

use std::time::Duration;

use jawb_protocol::text::{cut, line, quote};
use jawb_protocol::{Code, Error, Reason, Result, Warning, hint};
use serde::Deserialize;
use serde_json::json;

use super::Kind;
use super::select::Choosing;
use super::steps::{Steps, not_taken};
use crate::act::Gesture;
use crate::act::verify::{Expect, same_words};
use crate::tab::Node;

const FOR_AN_EDITOR: Duration = Duration::from_millis(150);
const TO_SHOW: Duration = Duration::from_millis(600);

/// What `readCell` in `field-calls.js` reports.
#[derive(Deserialize)]
struct Cell {
    text: String,
}

impl Steps<'_> {
    pub(super) async fn fill_cell(&self, cell: Node, value: &str) -> Result<Expect> {
        self.ask::<()>(cell, "checkWritable", &[json!(null)]).await?;
        let before = self.cell_text(cell).await?;
        let aim = self.aim(cell).await?;
        // Opening an editor may take three clicks.
        if aim.facts.activates.iter().any(|control| control.role == "button" || control.role == "link") {
            let hint = hint!["Use ", command("click"), " to press it."];
            return Err(Error::new(Code::NotActionable, "that cell holds a button or a link, and no field", hint)
                .with_reason(Reason::WrongKind));
        }
        self.tab.click(aim, self.vet, self.job).await?;
        self.ask::<()>(cell, "noteCell", &[]).await?;
        match self.open_editor(cell).await? {
            Some(editor) => self.fill_editor(editor, value).await?,
            None if self.ask(cell, "isEditable", &[]).await? => {
                // A grid whose cells are editable themselves may still take only real keys.
                self.tab.focus(cell, "all").await?;
                match value {
                    "" => self.key("Delete").await?,
                    _ => self.type_keys(&line(value)).await?,
                }
                self.leave(cell).await?;
            }
            None => {
                let hint = hint!["It may be read-only. ", run("observe"), " for a button that edits its row."];
                return Err(
                    Error::new(Code::NotActionable, "that cell opened no editor", hint).with_reason(Reason::Readonly)
                );
            }
        }
        let is_set = || async move { Ok(self.cell_text(cell).await?.is_some_and(|now| same_words(&now, value))) };
        if self.until(cell, TO_SHOW, is_set).await? {
            return Ok(Expect::Anything);
        }
        let now = self.cell_text(cell).await?;
        let shown = quote(&cut(&self.tab.redact(now.as_deref().unwrap_or_default()), 200));
        match now {
            None => self.job.warn(Warning::unverified("the cell went away after the input, so it was not read back")),
            Some(_) if now == before => return Err(not_taken(format!("the cell still shows {shown}"))),
            Some(_) => self
                .job
                .warn(Warning::value_differs(format!("the cell now shows {shown}, which is not what was given"))),
        }
        Ok(Expect::Anything)
    }

    async fn cell_text(&self, cell: Node) -> Result<Option<String>> {
        Ok(self.ask::<Option<Cell>>(cell, "readCell", &[]).await?.map(|cell| cell.text))
    }

    /// Gets the editor that a selected cell opens by itself, on F2 or on a double click.
    async fn open_editor(&self, cell: Node) -> Result<Option<Node>> {
        let has_editor = || async move { Ok(self.find(cell, "editorOfCell").await?.is_some()) };
        if !self.until(cell, Duration::ZERO, has_editor).await? {
            self.key("F2").await?;
            if !self.until(cell, FOR_AN_EDITOR, has_editor).await? {
                self.tab.perform_gesture(Gesture::DoubleClick, self.aim(cell).await?, self.vet, self.job).await?;
                self.until(cell, FOR_AN_EDITOR, has_editor).await?;
            }
        }
        self.find(cell, "editorOfCell").await
    }

    async fn fill_editor(&self, editor: Node, value: &str) -> Result<()> {
        let (editor, field) = self.tab.field_for(editor).await?;
        self.begin_giving_value();
        match field.kind {
            Kind::Select => self.ask::<String>(editor, "selectNative", &[json!([value])]).await.map(drop)?,
            Kind::Formatted => self.ask::<String>(editor, "setFormatted", &[value.into()]).await.map(drop)?,
            Kind::Choice => self.choose_in_cell(editor, value).await?,
            _ => self.retype(editor, value).await?,
        }
        self.rest(editor).await?;
        // Picking an option may have closed the editor, and Enter would then open it again.
        if self.ask(editor, "hasFocus", &[]).await.unwrap_or(false) {
            self.enter().await?;
        }
        Ok(())
    }

    /// The cell is judged afterwards, so it does not matter that its editor goes away with the choice.
    async fn choose_in_cell(&self, editor: Node, value: &str) -> Result<()> {
        self.ask::<()>(editor, "beginChoosing", &[]).await?;
        self.pick(editor, value, Choosing::Option, "").await.map(drop)
    }
}
