//! `fill` and `type`.

use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::cut;
use jawb_protocol::{Code, Element, Error, Reason, Result, Target, Warning, hint};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{FieldKind, FieldPlan};
use crate::act::keyboard::KeyTarget;
use crate::act::keys::{Effects, Stroke};
use crate::act::{Expect, Plan, Prepared, Vet};
use crate::see::TargetKind;
use crate::tab::Node;
use crate::{Job, Tab};

impl Tab {
    pub(super) async fn prepare_fill(&self, node: Node, field: &FieldKind, value: &str, job: &Job) -> Result<Prepared> {
        let value = if field.kind == "lines" { value } else { value.trim_end_matches(['\n', '\r']) };
        if field.kind != "lines" && value.contains(['\n', '\r']) {
            let hint = hint!["Leave the line breaks out. To press Enter, use ", command("press Enter"), "."];
            return Err(Error::new(Code::Usage, "that field holds one line, and the value has more", hint));
        }
        let plan = if field.kind == "formatted" { FieldPlan::SetFormatted } else { FieldPlan::Insert };
        self.prepare_text(
            node,
            value.into(),
            &Effects { text: true, ..Effects::default() },
            Plan::Field(plan(node, value.into())),
            job,
        )
        .await
    }

    pub(in crate::act) async fn prepare_type(&self, node: Option<Node>, text: &str, job: &Job) -> Result<Prepared> {
        let text = text.replace("\r\n", "\n");
        let effects =
            Effects { text: true, enter: text.contains(['\n', '\r']), space: text.contains(' '), access_key: None };
        let Some(node) = node else {
            let KeyTarget { item, facts, .. } = self.key_target(None, &effects).await?;
            return Ok(Prepared { facts, target: item, plan: Plan::Field(FieldPlan::Type(None, text)) });
        };
        self.prepare_text(node, Value::Null, &effects, Plan::Field(FieldPlan::Type(Some(node), text)), job).await
    }

    async fn prepare_text(
        &self,
        node: Node,
        value: Value,
        effects: &Effects,
        plan: Plan,
        job: &Job,
    ) -> Result<Prepared> {
        self.ask_of::<()>(node, "checkWritable", &[value]).await?;
        let target = Some(self.aim(node, true, job).await?.item);
        Ok(Prepared { facts: self.key_target(Some(node), effects).await?.facts, target, plan })
    }

    /// Replaces the text of a field, as a paste would.
    pub(super) async fn insert(&self, node: Node, value: String, vet: Vet<'_>) -> Result<Expect> {
        self.focus(node, "all").await?;
        let before = self.raw_value(node).await?;
        self.vet_focus(&Effects { text: true, ..Effects::default() }, vet).await?;
        if !value.is_empty() {
            self.call::<IgnoredAny>("Input.insertText", json!({ "text": value })).await?;
            // An editor that rebuilds its paragraphs may lose the caret's position.
            if value.contains('\n') {
                let _ = self.focus(node, "tail").await;
            }
        } else if !before.is_empty() {
            self.send_stroke(&Stroke::parse("Delete")?).await?;
        }
        Ok(Expect::Value { before, wanted: value })
    }

    pub(super) async fn type_into(&self, node: Option<Node>, text: &str, vet: Vet<'_>) -> Result<Expect> {
        // A terminal or a canvas takes keys through an invisible field that keeps no text, so nothing can be read back.
        let Some(node) = node else { return self.type_keys(text, vet).await.map(|()| Expect::Change) };
        self.focus(node, "end").await?;
        let before = self.raw_value(node).await?;
        self.type_keys(text, vet).await?;
        // The value cannot be predicted in two cases: a page may clear the field after Enter or Tab, and a select uses
        // letters to search its options.
        let plain = !text.contains(['\n', '\r', '\t'])
            && self.ask_of::<FieldKind>(node, "field", &[]).await.is_ok_and(|field| field.kind.starts_with("line"));
        Ok(if plain { Expect::Value { wanted: format!("{before}{text}"), before } } else { Expect::Change })
    }

    async fn type_keys(&self, text: &str, vet: Vet<'_>) -> Result<()> {
        let document = self.document();
        for (typed, c) in text.chars().enumerate() {
            if self.state().navigation.is_leaving() || self.document() != document {
                let message = format!("the page was left after {typed} characters, and the rest was not typed");
                return Err(Error::new(Code::NoEffect, message, hint![run("observe"), " to see the new page."])
                    .with_reason(Reason::PageLeft));
            }
            self.press(None, &Stroke::typing(c), vet).await?;
        }
        Ok(())
    }

    /// The facts of filling `target`, as far as they can be known before the command's earlier fields are filled.
    pub async fn foresee_fill(&self, target: &Target, job: &Job) -> Result<ActFacts> {
        let node = match self.locate(target, TargetKind::Field, job).await {
            // Filling an earlier field may make this field appear.
            Err(error) if target.id.is_none() && error.code == Code::NotFound => return Ok(ActFacts::default()),
            node => node?,
        };
        let key = self.ask_of::<FieldKind>(node, "field", &[]).await?.key;
        Ok(self.key_target(Some(Node { key, ..node }), &Effects { text: true, ..Effects::default() }).await?.facts)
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
}
