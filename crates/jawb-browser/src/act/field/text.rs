//! `fill` and `type` in a field that takes plain text.

use jawb_protocol::{Code, Error, Result, Warning, hint};

use super::steps::Steps;
use super::{FieldKind, FieldPlan, Kind};
use crate::act::keyboard::KeyTarget;
use crate::act::keys::Effects;
use crate::act::verify::{Expect, same_letters};
use crate::act::{Plan, Prepared};
use crate::tab::Node;
use crate::{Job, Tab};

/// A longer text is not typed again key by key.
const LONGEST_MASK: usize = 40;

/// `value` as a field of this kind can hold it.
pub fn fit_lines(value: &str, kind: Kind) -> Result<&str> {
    if matches!(kind, Kind::Lines | Kind::Code) {
        return Ok(value);
    }
    let value = value.trim_end_matches(['\n', '\r']);
    if value.contains(['\n', '\r']) {
        let hint = hint!["Leave the line breaks out. To press Enter, use ", command("press Enter"), "."];
        return Err(Error::new(Code::Usage, "that field holds one line, and the value has more", hint));
    }
    Ok(value)
}

fn typing_effects(text: &str) -> Effects {
    Effects { text: true, enter: text.contains(['\n', '\r']), space: text.contains(' '), access_key: None }
}

fn has_only_characters(text: &str) -> bool {
    !text.contains(['\n', '\r', '\t'])
}

fn sorted_letters(text: &str) -> Vec<char> {
    let mut letters: Vec<char> = text.chars().filter(|c| c.is_alphanumeric()).collect();
    letters.sort_unstable();
    letters
}

impl Tab {
    /// Prepares `type` without a target.
    pub(in crate::act) async fn prepare_type(&self, text: &str, job: &Job) -> Result<Prepared> {
        let text = text.replace("\r\n", "\n");
        let KeyTarget { node, item, facts } = self.key_target(None, &typing_effects(&text)).await?;
        if item.is_some() {
            let (field, traits) = self.field_for(node).await?;
            if field == node
                && let Some(prepared) = self.prepare_whole_value(node, &traits, &text, job).await?
            {
                return Ok(prepared);
            }
        }
        Ok(Prepared { facts, target: item, plan: Plan::Field(FieldPlan::Type(None, text)) })
    }

    /// Returns `None` if the field takes no keys.
    pub(super) async fn prepare_type_into(
        &self,
        node: Node,
        field: &FieldKind,
        text: &str,
        job: &Job,
    ) -> Result<Option<Prepared>> {
        let text = text.replace("\r\n", "\n");
        if let Some(prepared) = self.prepare_whole_value(node, field, &text, job).await? {
            return Ok(Some(prepared));
        }
        if matches!(field.kind, Kind::Checkbox | Kind::Radio | Kind::File | Kind::Slider | Kind::Other) {
            return Ok(None);
        }
        let effects = typing_effects(&text);
        if field.kind != Kind::Choice {
            self.ask_of::<()>(node, "checkWritable", &[serde_json::Value::Null]).await?;
        }
        let target = Some(self.aim(node, true, job).await?.item);
        let facts = self.key_target(Some(node), &effects).await?.facts;
        Ok(Some(Prepared { facts, target, plan: Plan::Field(FieldPlan::Type(Some((node, field.kind)), text)) }))
    }

    /// Prepares to set the field as `fill` would, if its parts would lose or misplace keys that came one after another.
    async fn prepare_whole_value(
        &self,
        node: Node,
        field: &FieldKind,
        text: &str,
        job: &Job,
    ) -> Result<Option<Prepared>> {
        if !has_only_characters(text) {
            return Ok(None);
        }
        if field.kind == Kind::Cell {
            return self.prepare_fill(node, field, text, job).await;
        }
        let prepared = match field.kind {
            Kind::Formatted => self.prepare_fill(node, field, text, job).await,
            _ => self.prepare_parts(node, field, text, job).await,
        };
        match prepared {
            // Such keys may be meant for the field's own format.
            Err(error) if error.code == Code::Usage && !field.has_boxes => Ok(None),
            prepared => prepared,
        }
    }
}

impl Steps<'_> {
    /// The field's value, after noting what is around it. That tells later whether it has made a chip or opened a popup.
    pub(super) async fn note_before(&self, field: Node) -> Result<String> {
        self.ask::<()>(field, "noteSurroundings", &[]).await?;
        self.tab.raw_value(field).await
    }

    /// Replaces the text of a field. If a mask makes something else of it, it is typed again key by key.
    pub(super) async fn replace_text(&self, field: Node, value: &str) -> Result<()> {
        if value.is_empty() {
            return self.retype(field, "").await;
        }
        self.tab.focus(field, "all").await?;
        self.insert(value).await?;
        if value.contains('\n') {
            // An editor that rebuilds its paragraphs may lose the caret's position.
            let _ = self.tab.focus(field, "tail").await;
            return Ok(());
        }
        let typed = self.tab.unless_leaving(self.ask::<String>(field, "typedText", &[])).await?.unwrap_or_default();
        let is_masked = typed.contains("__") && !same_letters(&typed, value);
        if is_masked && value.len() <= LONGEST_MASK && has_only_characters(value) {
            self.retype(field, "").await?;
            self.focus_at_end(field, Kind::Line).await?;
            self.type_keys(value).await?;
        }
        Ok(())
    }

    /// Warns if the field has a popup open, in which the page may be waiting for a choice.
    pub(super) async fn warn_of_open_picker(&self, field: Node) -> Result<()> {
        let looking = async {
            self.rest(field).await?;
            self.ask::<bool>(field, "hasPicker", &[]).await
        };
        if self.tab.unless_leaving(looking).await? == Some(true) {
            self.job.warn(Warning::unverified(
                "the text is typed, and the field has opened a popup; the page may need a choice there",
            ));
        }
        Ok(())
    }

    /// With `leaves`, the focus goes out of the field and comes back, so that the page takes and checks the value.
    pub(super) async fn fill_text(&self, field: Node, value: String, leaves: bool) -> Result<Expect> {
        let before = self.note_before(field).await?;
        self.replace_text(field, &value).await?;
        if leaves {
            self.tab.unless_leaving(self.ask::<()>(field, "commit", &[])).await?;
        }
        Ok(Expect::Value { before, wanted: value })
    }

    /// Puts the caret after what the field holds, unless the field has the focus and so a caret of its own.
    pub(super) async fn focus_at_end(&self, field: Node, kind: Kind) -> Result<()> {
        let had_focus: bool = self.ask(field, "hasFocus", &[]).await?;
        self.tab.focus(field, "end").await?;
        if !had_focus && kind == Kind::Code {
            self.key(if cfg!(target_os = "macos") { "Meta+ArrowDown" } else { "Control+End" }).await?;
        } else if !had_focus {
            // A mask appears with the focus, and may place the caret a moment later.
            self.rest(field).await?;
            self.tab.focus(field, "end").await?;
        }
        Ok(())
    }

    pub(super) async fn type_text(&self, field: Option<(Node, Kind)>, text: &str) -> Result<Expect> {
        if let Some((node, kind)) = field {
            self.focus_at_end(node, kind).await?;
        }
        // Without a target, only a code editor is read back, because it adds to what is typed. A terminal or a canvas
        // takes keys through a field that keeps no text.
        let field = match field {
            Some(field) => Some(field),
            None => self.focused_code_editor().await?,
        };
        // A page may clear a field after Enter or Tab, and a select uses letters to search its options.
        let is_predictable = |kind| match kind {
            Kind::Line | Kind::Lines => has_only_characters(text),
            Kind::Code => has_only_characters(text) || text.trim_end().contains('\n'),
            _ => false,
        };
        let Some((node, kind)) = field.filter(|(_, kind)| is_predictable(*kind)) else {
            return self.type_keys(text).await.map(|()| Expect::Change);
        };
        let before = self.note_before(node).await?;
        self.type_keys(text).await?;
        if kind == Kind::Line {
            self.retype_if_scrambled(node, &before, text).await?;
            self.warn_of_open_calendar(node, text).await?;
        }
        Ok(Expect::Added { before, text: text.into(), is_code: kind == Kind::Code })
    }

    /// A mask may move the caret a moment after it gets the focus, so that the first keys end up in the wrong places.
    async fn retype_if_scrambled(&self, field: Node, before: &str, text: &str) -> Result<()> {
        if text.len() > LONGEST_MASK || !same_letters(before, "") {
            return Ok(());
        }
        let typed = self.tab.unless_leaving(self.ask::<String>(field, "typedText", &[])).await?.unwrap_or_default();
        if !same_letters(&typed, text) && sorted_letters(&typed) == sorted_letters(text) {
            self.retype(field, "").await?;
            self.rest(field).await?;
            self.tab.focus(field, "end").await?;
            self.type_keys(text).await?;
        }
        Ok(())
    }

    async fn focused_code_editor(&self) -> Result<Option<(Node, Kind)>> {
        let KeyTarget { node, item, .. } = self.tab.key_target(None, &Effects::default()).await?;
        if item.is_none() {
            return Ok(None);
        }
        let (field, traits) = self.tab.field_for(node).await?;
        let is_readable = field == node && traits.kind == Kind::Code && self.ask(node, "drawsText", &[]).await?;
        Ok(is_readable.then_some((node, Kind::Code)))
    }
}
