//! Sets fields: `fill`, `type`, `paste`, `select`, `check` and `uncheck`.
//!
//! This file chooses the plan for a field. Each other file carries out the plan for one kind of widget.

mod cell;
mod date;
mod date_range;
mod editor;
mod search;
mod segments;
mod select;
mod slider;
mod steps;
mod text;
mod toggle;

use std::sync::atomic::{AtomicBool, Ordering};

use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::{cut, quote};
use jawb_protocol::{Code, Element, Error, Reason, Result, Target, Warning, hint};
use serde::Deserialize;
use tokio::time::Instant;

use self::select::Choosing;
use self::steps::Steps;
use super::aim::Aim;
use super::keyboard::KeyTarget;
use super::keys::Effects;
use super::verify::Expect;
use super::{Action, Plan, Prepared, Vet};
use crate::see::TargetKind;
use crate::tab::Node;
use crate::{Job, Tab};

/// How an element takes a value.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A native select.
    Select,
    /// Any other widget that has options, or that opens a popup.
    Choice,
    Checkbox,
    Radio,
    File,
    /// A native input with a picker, such as a date's.
    Formatted,
    /// A slider that the page draws.
    Slider,
    /// A cell of a grid.
    Cell,
    /// A code editor, which changes what is typed into it and draws only the lines in view.
    Code,
    Line,
    Lines,
    Other,
}

/// A field, as `traitsOf` in `kinds.js` reports it.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldKind {
    pub key: u32,
    pub kind: Kind,
    checked: String,
    /// Whether it shows options for what is typed into it.
    suggests: bool,
    /// Whether it turns the browser's suggestions off, as a field that has its own does.
    may_suggest: bool,
    has_datalist: bool,
    is_site_search: bool,
    /// Whether it turns text into chips, as a field for tags does.
    takes_chips: bool,
    /// Whether it is, or belongs to, a date or a time in segments.
    has_segments: bool,
    /// Whether it is, or belongs to, a row of boxes that take one character each.
    has_boxes: bool,
    is_read_only: bool,
    /// Whether the focus can leave it and come back without harm.
    may_be_left: bool,
}

/// How a field will be set.
pub enum FieldPlan {
    Toggle(Box<Aim>, bool),
    Insert(Node, String, FieldKind),
    InsertSecret(Node, String),
    SetFormatted(Node, String),
    Type(Option<(Node, Kind)>, String),
    Paste(Option<Node>, String),
    SelectNative(Node, Vec<String>),
    /// A plan of several steps, each of which depends on what the page did after the one before.
    Widget(Node, WidgetPlan),
}

pub enum WidgetPlan {
    Choose(Vec<String>, Choosing),
    Date(String, FieldKind),
    DateRange(date_range::DateRange, FieldKind),
    /// With `true`, the focus may leave the field and come back.
    DateText(String, bool),
    Parts(Vec<segments::Part>),
    Slider(String),
    Cell(String),
    Code(String),
}

/// The effects of keys that only put text in.
fn text_effects() -> Effects {
    Effects { text: true, ..Effects::default() }
}

impl Tab {
    /// The field that `node` stands for.
    async fn field_for(&self, node: Node) -> Result<(Node, FieldKind)> {
        let field: FieldKind = self.ask_of(node, "field", &[]).await?;
        Ok((Node { key: field.key, ..node }, field))
    }

    pub(super) async fn prepare_field(&self, action: &Action, node: Node, job: &Job) -> Result<Prepared> {
        let (node, field) = self.field_for(node).await?;
        let prepared = match (action, field.kind) {
            (Action::Check(on), Kind::Checkbox | Kind::Radio) => {
                Some(self.prepare_toggle(node, &field, *on, job).await?)
            }
            (Action::Select(options), _) => self.prepare_select(node, &field, options, job).await?,
            (Action::Fill(value), _) => self.prepare_fill(node, &field, value, job).await?,
            (Action::FillSecret(secret, _), Kind::Line | Kind::Lines | Kind::Code) => {
                let secret = text::fit_lines(secret, field.kind)?;
                Some(self.prepare_text(node, Some(secret), FieldPlan::InsertSecret(node, secret.into()), job).await?)
            }
            (Action::Type(text), _) => self.prepare_type_into(node, &field, text, job).await?,
            (Action::Paste(text), Kind::Line | Kind::Lines | Kind::Code | Kind::Cell) => {
                Some(self.prepare_paste(Some(node), text, job).await?)
            }
            _ => None,
        };
        match prepared {
            Some(prepared) => Ok(prepared),
            None => Err(wrong_kind(action, self.describe(node).await?.element)),
        }
    }

    /// Returns `None` if the field has no options.
    async fn prepare_select(
        &self,
        node: Node,
        field: &FieldKind,
        options: &[String],
        job: &Job,
    ) -> Result<Option<Prepared>> {
        if field.has_datalist {
            let message = "that field takes any text, and only suggests some";
            return Err(Error::new(Code::NotActionable, message, hint!["Use ", command("fill"), "."])
                .with_reason(Reason::Suggestions));
        }
        let choosing = match field.kind {
            Kind::Select => {
                let target = Some(self.aim(node, true, job).await?.item);
                self.ask_of::<usize>(node, "checkChoices", &[options.into()]).await?;
                let plan = Plan::Field(FieldPlan::SelectNative(node, options.to_vec()));
                return Ok(Some(Prepared { facts: ActFacts::default(), target, plan }));
            }
            Kind::Line if field.takes_chips => Choosing::OptionOrChip,
            Kind::Line if field.suggests || field.may_suggest || field.is_read_only => Choosing::Option,
            Kind::Choice => Choosing::Option,
            _ => return Ok(None),
        };
        self.prepare_widget(node, WidgetPlan::Choose(options.to_vec(), choosing), job).await.map(Some)
    }

    /// Returns `None` if the field takes no value.
    async fn prepare_fill(&self, node: Node, field: &FieldKind, value: &str, job: &Job) -> Result<Option<Prepared>> {
        if let Some(prepared) = self.prepare_parts(node, field, value, job).await? {
            return Ok(Some(prepared));
        }
        let may_have_calendar =
            matches!(field.kind, Kind::Line | Kind::Choice) && !field.takes_chips && !field.is_site_search;
        if may_have_calendar && let Some(range) = date_range::DateRange::parse(value) {
            return self.prepare_widget(node, WidgetPlan::DateRange(range, field.clone()), job).await.map(Some);
        }
        let is_option = !value.trim().is_empty() && !field.is_site_search && !field.has_datalist;
        let prepared = match field.kind {
            Kind::Checkbox | Kind::Radio => self.prepare_toggle(node, field, toggle::parse_on_off(value)?, job).await?,
            _ if may_have_calendar && date::is_date(value) => {
                self.prepare_widget(node, WidgetPlan::Date(value.trim().into(), field.clone()), job).await?
            }
            Kind::Select | Kind::Choice => return self.prepare_select(node, field, &[value.into()], job).await,
            Kind::Slider => self.prepare_slider(node, value, job).await?,
            Kind::Cell => self.prepare_widget(node, WidgetPlan::Cell(value.into()), job).await?,
            Kind::Code => {
                let plan = WidgetPlan::Code(value.replace("\r\n", "\n"));
                self.prepare_text(node, None, FieldPlan::Widget(node, plan), job).await?
            }
            Kind::Line if is_option && (field.suggests || field.takes_chips) => {
                let value = text::fit_lines(value, field.kind)?;
                let plan = WidgetPlan::Choose(vec![value.into()], Choosing::OptionOrText);
                self.prepare_text(node, Some(value), FieldPlan::Widget(node, plan), job).await?
            }
            Kind::Line | Kind::Lines | Kind::Formatted => {
                let value = text::fit_lines(value, field.kind)?;
                let plan = match field.kind {
                    Kind::Formatted => FieldPlan::SetFormatted(node, value.into()),
                    _ if may_have_calendar && date::looks_like_date(value) => {
                        FieldPlan::Widget(node, WidgetPlan::DateText(value.into(), field.may_be_left))
                    }
                    _ => FieldPlan::Insert(node, value.into(), field.clone()),
                };
                self.prepare_text(node, Some(value), plan, job).await?
            }
            Kind::File | Kind::Other => return Ok(None),
        };
        Ok(Some(prepared))
    }

    /// Prepares a plan that begins with a press on the widget, and may go on to put text into it.
    async fn prepare_widget(&self, node: Node, plan: WidgetPlan, job: &Job) -> Result<Prepared> {
        let mut prepared = self.aim(node, true, job).await?.prepared(|_| Plan::Field(FieldPlan::Widget(node, plan)));
        prepared.facts.writes = self.key_target(Some(node), &text_effects()).await?.facts.writes;
        Ok(prepared)
    }

    /// Prepares a plan that puts text into `node`. A `value` is checked against the field's format first.
    async fn prepare_text(&self, node: Node, value: Option<&str>, plan: FieldPlan, job: &Job) -> Result<Prepared> {
        self.ask_of::<()>(node, "checkWritable", &[value.into()]).await?;
        let target = Some(self.aim(node, true, job).await?.item);
        let KeyTarget { facts, .. } = self.key_target(Some(node), &text_effects()).await?;
        Ok(Prepared { facts, target, plan: Plan::Field(plan) })
    }

    /// With `commit`, the focus leaves a plain field whatever that may do to it.
    pub(super) async fn set_field(&self, plan: FieldPlan, commit: bool, vet: Vet<'_>, job: &Job) -> Result<Expect> {
        let steps = Steps { tab: self, vet, job, has_given_value: AtomicBool::new(false) };
        match plan {
            FieldPlan::Toggle(aim, on) => steps.toggle(*aim, on).await,
            FieldPlan::Insert(node, value, field) => {
                let expect = steps.fill_text(node, value, commit || field.may_be_left).await?;
                // The suggestions of a site's search lead to other pages, and the field keeps its text without them.
                if field.kind == Kind::Line && !field.is_site_search {
                    steps.warn_of_open_picker(node).await?;
                }
                Ok(expect)
            }
            FieldPlan::InsertSecret(node, secret) => self.insert_secret(node, secret).await,
            FieldPlan::SetFormatted(node, value) => {
                let before = self.raw_value(node).await?;
                Ok(Expect::Value { before, wanted: self.ask_of(node, "setFormatted", &[value.into()]).await? })
            }
            FieldPlan::Type(field, text) => steps.type_text(field, &text).await,
            FieldPlan::Paste(node, text) => steps.paste_text(node, &text).await,
            FieldPlan::SelectNative(node, options) => {
                let labels = self.ask_of(node, "selectNative", &[options.into()]).await?;
                Ok(Expect::Selected { labels, chosen: Instant::now() })
            }
            FieldPlan::Widget(node, plan) => tokio::select! {
                biased;
                done = steps.set_widget(node, plan, commit) => done,
                // A page that is leaving answers nothing, so no further step can be taken or checked.
                left = self.wait_until(|state| state.navigation.is_pending()) => {
                    if !steps.has_given_value.load(Ordering::SeqCst) {
                        let message = "pressing that control led to another page, before it was given the value";
                        let hint = hint![run("observe"), " to see the new page."];
                        return Err(Error::new(Code::NoEffect, message, hint).with_reason(Reason::PageLeft));
                    }
                    job.warn(Warning::unverified("the page began to leave, so the control was not read back"));
                    left.map(|()| Expect::Anything)
                }
            },
        }
    }

    /// The facts of filling `target`, as far as they can be known before the command's earlier fields are filled.
    pub async fn foresee_fill(&self, target: &Target, job: &Job) -> Result<ActFacts> {
        let node = match self.locate(target, TargetKind::Field, job).await {
            // Filling an earlier field may make this field appear.
            Err(error) if target.id.is_none() && error.code == Code::NotFound => return Ok(ActFacts::default()),
            node => node?,
        };
        let (node, _) = self.field_for(node).await?;
        Ok(self.key_target(Some(node), &text_effects()).await?.facts)
    }
}

impl Steps<'_> {
    async fn set_widget(&self, node: Node, plan: WidgetPlan, commit: bool) -> Result<Expect> {
        if matches!(plan, WidgetPlan::Parts(_) | WidgetPlan::Slider(_) | WidgetPlan::Code(_)) {
            self.begin_giving_value();
        }
        match plan {
            WidgetPlan::Choose(options, choosing) => self.choose(node, &options, choosing).await,
            WidgetPlan::Date(date, field) => self.set_date(node, &field, date).await,
            WidgetPlan::DateRange(range, field) => self.set_date_range(node, &field, range).await,
            WidgetPlan::DateText(text, may_be_left) => self.fill_date_text(node, text, commit || may_be_left).await,
            WidgetPlan::Parts(parts) => self.fill_parts(node, &parts).await,
            WidgetPlan::Slider(value) => self.set_slider(node, &value).await,
            WidgetPlan::Cell(value) => self.fill_cell(node, &value).await,
            WidgetPlan::Code(text) => self.fill_code(node, &text).await,
        }
    }
}

fn wrong_kind(action: &Action, Element { role, label, .. }: Element) -> Error {
    let (cannot, hint) = match action {
        Action::Check(_) => ("cannot be checked", hint!["Use ", command("click"), ", and read its diff."]),
        Action::Select(_) => ("has no options", hint!["Click it, then click an option; or use ", command("fill"), "."]),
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
    let message = format!("{role} {} {cannot}", quote(&cut(&label, 80)));
    Error::new(Code::NotActionable, message, hint).with_reason(Reason::WrongKind)
}
