//! Acts. Each is prepared, which sends no input and gathers the facts for the policy, and only then performed.

mod choose;
mod drag;
mod eval;
mod files;
mod keyboard;
mod keys;
mod pointer;
mod secret;
mod text;
mod tools;
mod verify;

use std::sync::Arc;

use jawb_protocol::commands::{Acted, DialogAnswer, Direction, File};
use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::{MASK, cut, line, quote};
use jawb_protocol::{Code, Diff, Element, Error, Result, SummaryTarget, Target, Warning};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use self::keys::Stroke;
use self::pointer::Aim;
pub(crate) use self::tools::PageTool;
use self::verify::Expect;
use crate::see::{Item, Want};
use crate::tab::{Answers, Node, World};
use crate::{Job, Tab};

/// What an act does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// Presses the pointer on the target.
    Click,
    /// Presses it twice.
    DoubleClick,
    /// Presses the right button on it.
    RightClick,
    /// Drags it onto another.
    Drag(Target),
    /// Runs a script.
    Eval(String),
    /// Calls one of the page's tools, with this input.
    Tool(String, Map<String, Value>),
    /// Moves the pointer onto it.
    Hover,
    /// Sends its form.
    Submit,
    /// Turns it on or off.
    Check(bool),
    /// Replaces its value.
    Fill(String),
    /// Replaces its value with a vault secret, which is for these origins.
    FillSecret(String, Vec<String>),
    /// Types key by key.
    Type(String),
    /// Presses a key or a chord.
    Press(String),
    /// Picks options.
    Select(Vec<String>),
    /// Hands it files.
    Upload(Vec<File>),
    /// Scrolls.
    Scroll(Direction),
}

impl Action {
    fn want(&self) -> Want {
        match self {
            Self::Fill(_) | Self::FillSecret(..) | Self::Type(_) | Self::Select(_) => Want::Field,
            Self::Check(_) => Want::Checkable,
            _ => Want::Pressable,
        }
    }
}

/// An act, as the caller asked for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Act {
    /// What to do.
    pub action: Action,
    /// What to do it to.
    pub target: Option<Target>,
    /// How to answer a dialog that it opens.
    pub dialog: DialogAnswer,
    /// What to type into a prompt.
    pub dialog_text: Option<String>,
    /// Whether another act of the same command follows, whose diff will cover this one too.
    pub more: bool,
    /// Whether a field is left after it is filled, so that the page checks it before it is read back.
    pub commit: bool,
}

impl Act {
    /// An act by itself.
    pub fn new(action: Action, target: Option<Target>, dialog: DialogAnswer, dialog_text: Option<String>) -> Self {
        Self { action, target, dialog, dialog_text, more: false, commit: false }
    }
}

/// Says whether the decision that let an act begin also covers a later step of it, whose facts were not known then.
pub type Vet<'a> = &'a (dyn Fn(&ActFacts) -> bool + Sync);

/// An act that is ready to be performed.
pub struct Prepared {
    /// What it would set off.
    pub facts: ActFacts,
    target: Option<Item>,
    plan: Plan,
}

enum Plan {
    Nothing,
    Click(Aim),
    DoubleClick(Aim),
    RightClick(Aim),
    Drag(Aim, Node),
    Eval(String),
    Tool(PageTool, Arc<World>, Map<String, Value>),
    Hover(Aim),
    Toggle(Aim, bool),
    RequestSubmit(Node),
    Insert(Node, String),
    InsertSecret(Node, String),
    SetFormatted(Node, String),
    Type(Option<Node>, String),
    Press(Option<Node>, Stroke),
    SelectNative(Node, Vec<String>),
    SelectAria(Aim, Vec<String>),
    Upload(Node, Option<Aim>),
    Scroll(Option<Node>, Direction),
}

/// An act whose input has gone to the page, and whose effects have not yet been looked at.
#[derive(Clone)]
pub struct Sent {
    target: Option<Item>,
    expect: Expect,
    began: Instant,
    /// Whether the act is one that moves the viewport, so that what comes into view is news.
    looks_around: bool,
    answers: Answers,
    more: bool,
}

impl Sent {
    /// The same act, once a person has approved what it caused. That is change enough, and its command goes no further.
    pub fn approved(self, job: &Job) -> Self {
        if self.more {
            job.warn(Warning::truncated("the fields after this one were not filled; fill them now"));
        }
        Self {
            expect: if matches!(self.expect, Expect::Change) { Expect::Anything } else { self.expect },
            more: false,
            ..self
        }
    }
}

impl Default for Sent {
    /// For what the page did by itself.
    fn default() -> Self {
        Self {
            target: None,
            expect: Expect::Anything,
            began: Instant::now(),
            looks_around: false,
            answers: Answers::default(),
            more: false,
        }
    }
}

/// How an element takes a value. It is the answer of `field` in `main.js`.
#[derive(Deserialize)]
struct FieldKind {
    key: u32,
    kind: String,
    checked: String,
}

impl Prepared {
    /// The origin of the frame that the target is in, unless that is the main frame.
    pub fn frame(&self) -> Option<&str> {
        self.target.as_ref()?.element.frame.as_deref()
    }

    /// Tells the target from every other element that the tab has had.
    pub fn identity(&self) -> Option<(u64, u32)> {
        self.target.as_ref().map(|item| (item.node.world, item.node.key))
    }
}

impl Tab {
    /// Finds the target, scrolls to it, and waits until it can be used.
    pub async fn prepare(&self, act: &Act, job: &Job) -> Result<Prepared> {
        let stroke = if let Action::Press(key) = &act.action { Stroke::parse(key)? } else { Stroke::default() };
        match act.action {
            Action::Eval(_) => self.refuse_after_secret("eval")?,
            _ if stroke.copies() => self.refuse_after_secret("copying")?,
            _ => {}
        }
        let want = act.action.want();
        self.await_commit(job).await?;
        let place = act.target.as_ref().and_then(|target| target.at);
        let aim = async |node, enabled| match place {
            Some(place) => self.aim_at_place(place).await,
            None => self.aim(node, enabled, job).await,
        };
        let node = match &act.target {
            Some(target) => Some(self.locate(target, want, job).await?),
            None => None,
        };
        let mut prepared = match (&act.action, node) {
            (Action::Press(_), node) => self.prepare_press(node, stroke, job).await?,
            (Action::Scroll(direction), node) => {
                Prepared { facts: ActFacts::default(), target: None, plan: Plan::Scroll(node, *direction) }
            }
            (Action::Type(text), None) => self.prepare_type(None, text, job).await?,
            (Action::Eval(script), _) => Prepared {
                facts: ActFacts { script: true, ..ActFacts::default() },
                target: None,
                plan: Plan::Eval(script.clone()),
            },
            (Action::Tool(name, input), _) => self.prepare_tool(name, input, job).await?,
            (_, None) => {
                return Err(Error::new(Code::Usage, "this act needs a target", "Give an id from `jawb observe`."));
            }
            (Action::Click, Some(node)) => aim(node, true).await?.prepared(Plan::Click),
            (Action::DoubleClick, Some(node)) => aim(node, true).await?.prepared(Plan::DoubleClick),
            (Action::RightClick, Some(node)) => aim(node, true).await?.prepared(Plan::RightClick),
            (Action::Drag(to), Some(node)) => self.prepare_drag(node, self.locate(to, want, job).await?, job).await?,
            (Action::Hover, Some(node)) => {
                Prepared { facts: ActFacts::default(), ..aim(node, false).await?.prepared(Plan::Hover) }
            }
            (Action::Submit, Some(node)) => self.prepare_submit(node, job).await?,
            (action, Some(node)) => self.prepare_field(action, node, job).await?,
        };
        if act.target.as_ref().is_some_and(|target| target.id.is_some()) {
            prepared.target.as_ref().map_or(Ok(()), |now| self.check_not_recycled(now))?;
        }
        let guard = &self.session.guard;
        for field in prepared.facts.sends.iter_mut().flat_map(|form| &mut form.fields) {
            field.value =
                if guard.is_secret(field) && !field.value.is_empty() { MASK.into() } else { line(&field.value) };
        }
        Ok(prepared)
    }

    /// The origin of the document that the target of `prepared` is in.
    pub fn origin_of(&self, prepared: &Prepared) -> Option<String> {
        Some(self.world_of(prepared.target.as_ref()?.node).ok()?.origin.clone())
    }

    /// The target of `act`, by name if it was given by id or place.
    pub fn replay_target(&self, act: &Act, prepared: &Prepared) -> Option<Target> {
        let given = act.target.as_ref()?;
        let by_name = given.id.is_none() && given.at.is_none();
        if by_name {
            Some(given.clone())
        } else {
            Some(self.lasting_target(prepared.target.as_ref()?, act.action.want()))
        }
    }

    /// The target of `prepared`, for a summary or the trace.
    pub fn summary_target(&self, prepared: &Prepared) -> Option<SummaryTarget> {
        if let Plan::Tool(tool, ..) = &prepared.plan {
            return Some(SummaryTarget { id: None, role: "tool".into(), label: tool.name() });
        }
        let Element { id, role, label, .. } = self.present(prepared.target.as_ref()?);
        Some(SummaryTarget { id, role, label })
    }

    async fn prepare_field(&self, action: &Action, node: Node, job: &Job) -> Result<Prepared> {
        let field: FieldKind = self.ask_of(node, "field", &[]).await?;
        if let Action::Upload(_) = action {
            return self.prepare_upload(node, &field, job).await;
        }
        let node = Node { key: field.key, ..node };
        let switch = |value: &str| match value.trim().to_lowercase().as_str() {
            "true" | "on" | "yes" | "checked" | "1" => Ok(true),
            "false" | "off" | "no" | "unchecked" | "0" => Ok(false),
            _ => {
                Err(Error::new(Code::Usage, "that is a box, which is on or off", "Use `jawb check` or `jawb uncheck`."))
            }
        };
        match (action, field.kind.as_str()) {
            (Action::Check(on), "checkbox" | "radio") => self.prepare_toggle(node, &field, *on, job).await,
            (Action::Fill(value), "checkbox" | "radio") => self.prepare_toggle(node, &field, switch(value)?, job).await,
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
                Ok(Prepared { plan: Plan::InsertSecret(node, secret.clone()), ..prepared })
            }
            (Action::Type(text), "line" | "lines" | "formatted" | "select" | "choice") => {
                self.prepare_type(Some(node), text, job).await
            }
            (action, _) => {
                let (cannot, hint) = match action {
                    Action::Check(_) => ("cannot be checked", "Use `jawb click`, and read its diff."),
                    Action::Select(_) => ("has no options", "Click it, then click an option; or use `jawb fill`."),
                    _ => (
                        "takes no text",
                        "Give a textbox from `jawb observe`. Or click it, and use `jawb type` or `jawb press` without a target.",
                    ),
                };
                let Element { role, label, .. } = self.describe(node).await?.element;
                let message = format!("{role} {} {cannot}", quote(&cut(&label, 80)));
                Err(Error::new(Code::NotActionable, message, hint).reason("wrong_kind"))
            }
        }
    }

    /// Sends the input.
    pub async fn perform(&self, act: &Act, prepared: Prepared, vet: Vet<'_>, job: &Job) -> Result<Sent> {
        let answers =
            Answers { accept: act.dialog == DialogAnswer::Accept, text: act.dialog_text.clone(), leaving: false };
        let _answering = self.answer_dialogs(answers.clone());
        let Prepared { target, plan, .. } = prepared;
        let frame = target.as_ref().and_then(|item| self.world_of(item.node).ok()).map(|world| world.frame.clone());
        self.state.send_modify(|state| (state.failure, state.acting_frame) = (None, frame.unwrap_or_default()));
        let sent = Sent {
            target,
            looks_around: matches!(plan, Plan::Scroll(..) | Plan::Press(..)),
            answers,
            more: act.more,
            ..Sent::default()
        };
        match self.send_input(act, plan, vet, job).await {
            Err(error) if error.is("tab_closed") => Ok(sent),
            expect => Ok(Sent { expect: expect?, ..sent }),
        }
    }

    /// Waits for what an act caused, checks that it took, and reports what changed.
    pub async fn conclude(&self, sent: Sent, job: &Job) -> Result<Acted> {
        let Sent { mut target, expect, began, looks_around, answers, more } = sent;
        let _answering = self.answer_dialogs(answers);
        let outcome = async {
            self.settle(target.as_ref().map(|item| item.node), began, job).await?;
            let value = match &mut target {
                Some(item) => self.read_back(item, &expect, job).await?,
                None => None,
            };
            let diff = if more { Diff::default() } else { self.diff(looks_around, job).await? };
            if matches!(expect, Expect::Change) && diff == Diff::default() {
                job.warn(Warning::no_change(
                    "the page got the input, and no text or control changed; only a screenshot shows a change of look",
                ));
            }
            Ok((value, diff))
        };
        let (value, diff) = match outcome.await {
            Err::<_, Error>(error) if error.is("tab_closed") => {
                job.warn(Warning::tab_closed(format!("tab {} closed; run `jawb tabs` to see the open ones", self.id)));
                (None, Diff::default())
            }
            outcome => outcome?,
        };
        let target = target.map(|mut item| {
            item.element.value = item.element.value.map(|value| cut(&value, 200));
            Element { id: self.memory.lock().ids.known(item.node), ..item.element }
        });
        let returned = if let Expect::Returned(value) = expect { value } else { None };
        Ok(Acted { target, value, returned, ..self.acted(diff) })
    }

    /// The result of an act without a target.
    pub fn acted(&self, diff: Diff) -> Acted {
        let revision = self.memory.lock().revision;
        Acted {
            tab: self.id.clone(),
            url: self.url(),
            revision,
            target: None,
            value: None,
            fields: Vec::new(),
            returned: None,
            confirmed_via: None,
            diff,
        }
    }

    async fn send_input(&self, act: &Act, plan: Plan, vet: Vet<'_>, job: &Job) -> Result<Expect> {
        match plan {
            Plan::Nothing => Ok(Expect::Anything),
            Plan::Click(aim) => self.click(aim, vet, job).await.map(|()| Expect::Change),
            Plan::DoubleClick(aim) => self.double_click(aim, vet, job).await.map(|()| Expect::Change),
            Plan::RightClick(aim) => self.right_click(&aim).await.map(|()| Expect::Change),
            Plan::Drag(aim, to) => self.drag(aim, to, job).await.map(|()| Expect::Change),
            Plan::Eval(script) => self.eval(&script).await.map(Expect::Returned),
            Plan::Tool(tool, world, input) => self.call_tool(&tool, &world, input, job).await.map(Expect::Returned),
            Plan::Hover(aim) => self.hover(&aim).await.map(|()| Expect::Anything),
            Plan::Toggle(aim, on) => self.click(aim, vet, job).await.map(|()| Expect::Checked(on)),
            Plan::RequestSubmit(form) => {
                let send = self.unless_leaving(self.ask_of::<()>(form, "requestSubmit", &[]));
                self.watching(form, false, true, async { send.await.map(drop) }).await.map(|_| Expect::Change)
            }
            Plan::Insert(node, value) => {
                let expect = self.insert(node, value, vet).await?;
                if act.commit {
                    self.unless_leaving(self.ask_of::<()>(node, "commit", &[])).await?;
                }
                Ok(expect)
            }
            Plan::InsertSecret(node, secret) => self.insert_secret(node, secret).await,
            Plan::SetFormatted(node, value) => {
                let before = self.raw_value(node).await?;
                Ok(Expect::Value { before, wanted: self.ask_of(node, "setFormatted", &[value.into()]).await? })
            }
            Plan::Type(node, text) => self.type_into(node, &text, vet).await,
            Plan::Press(node, stroke) => self.press(node, &stroke, vet).await.map(|()| Expect::Anything),
            Plan::SelectNative(node, options) => {
                Ok(Expect::Selected(self.ask_of(node, "selectNative", &[options.into()]).await?))
            }
            Plan::SelectAria(aim, options) => {
                self.select_aria(aim, &options, vet, job).await.map(|()| Expect::Anything)
            }
            Plan::Upload(node, aim) => {
                let files = if let Action::Upload(files) = &act.action { files.as_slice() } else { &[] };
                self.upload(node, aim, files, vet, job).await.map(|()| Expect::Change)
            }
            Plan::Scroll(node, direction) => {
                let world = self.world_for(node).await?;
                if !self.ask::<bool>(&world, "scroll", json!([node.map(|node| node.key), direction])).await? {
                    job.warn(Warning::no_change("it scrolls no further that way"));
                }
                Ok(Expect::Anything)
            }
        }
    }
}

/// The error for a step that the act's decision does not cover.
fn needs_own_decision(what: &str) -> Error {
    let message = format!("jawb stopped before {what}, which needs a decision of its own");
    Error::new(Code::NotActionable, message, "Run `jawb observe`, and act on that element directly.")
        .reason("needs_decision")
}
