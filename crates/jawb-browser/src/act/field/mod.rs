//! Sets fields: `fill`, `type`, `paste`, `select`, `check` and `uncheck`.

mod choose;
mod text;

use jawb_protocol::text::{cut, quote};
use jawb_protocol::{Code, Element, Error, Reason, Result, hint};
use serde::Deserialize;

use super::aim::Aim;
use super::verify::Expect;
use super::{Action, Plan, Prepared, Vet};
use crate::tab::Node;
use crate::{Job, Tab};

/// How an element takes a value, as `field` in `field-calls.js` reports it.
#[derive(Deserialize)]
pub struct FieldKind {
    pub key: u32,
    pub kind: String,
    checked: String,
}

/// How a field will be set.
pub enum FieldPlan {
    Toggle(Aim, bool),
    Insert(Node, String),
    InsertSecret(Node, String),
    SetFormatted(Node, String),
    Type(Option<Node>, String),
    SelectNative(Node, Vec<String>),
    SelectAria(Aim, Vec<String>),
}

impl Tab {
    pub(super) async fn set_field(&self, plan: FieldPlan, commit: bool, vet: Vet<'_>, job: &Job) -> Result<Expect> {
        match plan {
            FieldPlan::Toggle(aim, on) => self.toggle(aim, on, vet, job).await.map(|()| Expect::Checked(on)),
            FieldPlan::Insert(node, value) => {
                let expect = self.insert(node, value, vet).await?;
                if commit {
                    self.unless_leaving(self.ask_of::<()>(node, "commit", &[])).await?;
                }
                Ok(expect)
            }
            FieldPlan::InsertSecret(node, secret) => self.insert_secret(node, secret).await,
            FieldPlan::SetFormatted(node, value) => {
                let before = self.raw_value(node).await?;
                Ok(Expect::Value { before, wanted: self.ask_of(node, "setFormatted", &[value.into()]).await? })
            }
            FieldPlan::Type(node, text) => self.type_into(node, &text, vet).await,
            FieldPlan::SelectNative(node, options) => {
                Ok(Expect::Selected(self.ask_of(node, "selectNative", &[options.into()]).await?))
            }
            FieldPlan::SelectAria(aim, options) => {
                self.select_aria(aim, &options, vet, job).await.map(|()| Expect::Anything)
            }
        }
    }

    pub(super) async fn prepare_paste(&self, node: Option<Node>, text: &str, job: &Job) -> Result<Prepared> {
        self.prepare_type(node, text, job).await
    }

    pub(super) async fn prepare_field(&self, action: &Action, node: Node, job: &Job) -> Result<Prepared> {
        let field: FieldKind = self.ask_of(node, "field", &[]).await?;
        let node = Node { key: field.key, ..node };
        let parse_on_off = |value: &str| match value.trim().to_lowercase().as_str() {
            "true" | "on" | "yes" | "checked" | "1" => Ok(true),
            "false" | "off" | "no" | "unchecked" | "0" => Ok(false),
            _ => Err(Error::new(
                Code::Usage,
                "that is a box, which is on or off",
                hint!["Use ", command("check"), " or ", command("uncheck"), "."],
            )),
        };
        match (action, field.kind.as_str()) {
            (Action::Check(on), "checkbox" | "radio") => self.prepare_toggle(node, &field, *on, job).await,
            (Action::Fill(value), "checkbox" | "radio") => {
                self.prepare_toggle(node, &field, parse_on_off(value)?, job).await
            }
            (Action::Select(options), "select" | "choice") => self.prepare_select(node, &field, options, job).await,
            (Action::Select(options), "line") if self.describe(node).await?.element.role == "combobox" => {
                self.prepare_select(node, &field, options, job).await
            }
            (Action::Fill(value), "select" | "choice") => {
                self.prepare_select(node, &field, std::slice::from_ref(value), job).await
            }
            (Action::Fill(value), "line" | "lines" | "formatted") => self.prepare_fill(node, &field, value, job).await,
            (Action::FillSecret(secret, _), "line" | "lines") => {
                let prepared = self.prepare_fill(node, &field, secret, job).await?;
                Ok(Prepared { plan: Plan::Field(FieldPlan::InsertSecret(node, secret.clone())), ..prepared })
            }
            (Action::Type(text) | Action::Paste(text), "line" | "lines" | "formatted" | "select" | "choice") => {
                self.prepare_type(Some(node), text, job).await
            }
            (action, _) => {
                let (cannot, hint) = match action {
                    Action::Check(_) => ("cannot be checked", hint!["Use ", command("click"), ", and read its diff."]),
                    Action::Select(_) => {
                        ("has no options", hint!["Click it, then click an option; or use ", command("fill"), "."])
                    }
                    _ => (
                        "takes no text",
                        hint![
                            "Give a textbox from ",
                            command("observe"),
                            ". Or click it, and use ",
                            command("type"),
                            " or ",
                            command("press"),
                            " without a target."
                        ],
                    ),
                };
                let Element { role, label, .. } = self.describe(node).await?.element;
                let message = format!("{role} {} {cannot}", quote(&cut(&label, 80)));
                Err(Error::new(Code::NotActionable, message, hint).with_reason(Reason::WrongKind))
            }
        }
    }
}
