//! Acts on a page. An act is first prepared, which gathers facts for the policy and sends no input. Only then is the
//! act performed.

mod aim;
mod download;
mod drag;
mod eval;
mod field;
mod folder;
mod keyboard;
mod keys;
mod modifiers;
mod outcome;
mod perform;
mod person;
mod picker;
mod pointer;
mod prepare;
mod read_only_eval;
mod scroll;
mod secret;
mod site_tool;
mod tools;
mod upload;
mod verify;

use std::sync::Arc;

use jawb_protocol::commands::{DialogAnswer, Direction, File, Modifier};
use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, Error, Reason, Target, Warning, hint};
use serde_json::{Map, Value};
use tokio::time::Instant;

use self::aim::Aim;
pub use self::download::ExpectedDownload;
pub use self::drag::Destination;
use self::drag::DragEnd;
use self::field::FieldPlan;
use self::keys::Stroke;
pub use self::person::TypedField;
pub use self::pointer::Gesture;
pub use self::site_tool::SiteTool;
use self::upload::Delivery;
use self::verify::Expect;
use crate::Job;
use crate::see::{Item, TargetKind};
use crate::tab::{DialogAnswers, Node, PageTool, World};

/// What an act does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// Clicks the target or hovers over it.
    Pointer(Gesture),
    /// Drags the target.
    Drag(Destination),
    /// Runs a script.
    Eval(String),
    /// Calls one of the page's tools, with this input.
    Tool(String, Map<String, Value>),
    /// Calls an extension's site tool.
    SiteTool(Arc<SiteTool>),
    /// Submits the target's form.
    Submit,
    /// Checks or unchecks the target.
    Check(bool),
    /// Replaces the target's value.
    Fill(String),
    /// Replaces the target's value with a vault secret. The list holds the origins that the secret may be used on.
    FillSecret(String, Vec<String>),
    /// Types key by key.
    Type(String),
    /// Inserts text at the caret, without key events.
    Paste(String),
    /// Presses a key or a chord.
    Press(String),
    /// Picks options.
    Select(Vec<String>),
    /// Uploads files to the target.
    Upload(Vec<File>),
    /// Scrolls.
    Scroll(Direction),
}

impl Action {
    /// The name and the input of the tool that it calls, be that the page's or an extension's.
    pub fn tool(&self) -> Option<(&str, &Map<String, Value>)> {
        match self {
            Self::Tool(name, input) => Some((name, input)),
            Self::SiteTool(tool) => Some((&tool.name, &tool.input)),
            _ => None,
        }
    }

    fn target_kind(&self) -> TargetKind {
        match self {
            Self::Fill(_) | Self::FillSecret(..) | Self::Type(_) | Self::Paste(_) | Self::Select(_) => {
                TargetKind::Field
            }
            Self::Check(_) => TargetKind::Checkable,
            _ => TargetKind::Pressable,
        }
    }
}

/// An act, as the caller asked for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Act {
    /// What to do.
    pub action: Action,
    /// The element to act on.
    pub target: Option<Target>,
    /// The keys that a gesture of the pointer holds down.
    pub modifiers: Vec<Modifier>,
    /// How to answer a dialog that the act opens.
    pub dialog: DialogAnswer,
    /// What to type into a prompt.
    pub dialog_text: Option<String>,
    /// Whether another act of the same command follows. The diff of the last act then covers this act too.
    pub more: bool,
    /// Whether to move the focus out of a filled field before reading it back, so that the page's validation has run.
    pub commit: bool,
}

impl Act {
    /// An act that is the only one in its command.
    pub fn new(action: Action, target: Option<Target>, dialog: DialogAnswer, dialog_text: Option<String>) -> Self {
        Self { action, target, modifiers: Vec::new(), dialog, dialog_text, more: false, commit: false }
    }
}

/// Checks a later step of an act, whose facts were not known when the act was allowed. Returns whether that decision
/// also covers the step. A person's approval covers only one step, and calling this function uses it up.
pub type Vet<'a> = &'a (dyn Fn(&ActFacts) -> bool + Sync);

/// An act that is ready to be performed.
pub struct Prepared {
    /// What the act would cause, for the policy to judge.
    pub facts: ActFacts,
    target: Option<Item>,
    plan: Plan,
}

enum Plan {
    Nothing,
    Pointer(Gesture, Aim),
    Drag(Aim, DragEnd),
    Eval(String),
    Tool(PageTool, Arc<World>, Map<String, Value>),
    SiteTool(Arc<SiteTool>, Arc<World>),
    RequestSubmit(Node),
    Field(FieldPlan),
    Press(Option<Node>, Stroke),
    Upload(Node, Option<Aim>),
    Scroll(Option<Node>, Direction),
}

/// An act whose input has been sent to the page, and whose effects have not yet been examined.
#[derive(Clone)]
pub struct Sent {
    target: Option<Item>,
    expect: Expect,
    began: Instant,
    /// Whether the act can move the viewport. If so, the diff also reports what has come into view.
    looks_around: bool,
    answers: DialogAnswers,
    more: bool,
    /// Whether the act pressed a key.
    is_key: bool,
    /// The files that the act gave the page.
    delivery: Option<Delivery>,
    /// Whether the act was stopped between two of its steps.
    is_unfinished: bool,
}

impl Sent {
    /// The same act, after a person has approved a request that it caused. The request counts as the act's effect, so
    /// no other change is expected. The command's remaining acts do not run.
    pub fn approved(self, job: &Job) -> Self {
        if self.is_unfinished {
            job.warn(Warning::unverified("the act stopped at the request that was held, and may have to be repeated"));
        }
        if self.more && self.is_key {
            job.warn(Warning::truncated("the presses after this one were not made: an approval covers one press"));
        } else if self.more {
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
    /// Stands in for an act when the page did something by itself.
    fn default() -> Self {
        Self {
            target: None,
            expect: Expect::Anything,
            began: Instant::now(),
            looks_around: false,
            answers: DialogAnswers::default(),
            more: false,
            is_key: false,
            delivery: None,
            is_unfinished: false,
        }
    }
}

impl Prepared {
    /// The origin of the frame that the target is in, unless that is the main frame.
    pub fn frame(&self) -> Option<&str> {
        self.target.as_ref()?.element.frame.as_deref()
    }

    /// The origin of the document that a site tool would run in.
    pub fn site_tool_origin(&self) -> Option<&str> {
        if let Plan::SiteTool(_, world) = &self.plan { Some(&world.origin) } else { None }
    }

    /// What stands for the act if it is stopped part of the way, or `None` if it is not made of several steps.
    pub fn unfinished(&self, act: &Act) -> Option<Sent> {
        let sent = Sent { target: self.target.clone(), more: act.more, is_unfinished: true, ..Sent::default() };
        matches!(self.plan, Plan::Field(FieldPlan::Widget(..))).then_some(sent)
    }

    /// A value that distinguishes the target from every other element that the tab has had.
    pub fn identity(&self) -> Option<(u64, u32)> {
        self.target.as_ref().map(|item| (item.node.world, item.node.key))
    }
}

/// The error for a step that the act's decision does not cover.
fn needs_own_decision(what: &str) -> Error {
    let message = format!("jawb stopped before {what}, which needs a decision of its own");
    Error::new(Code::NotActionable, message, hint![run("observe"), ", and act on that element directly."])
        .with_reason(Reason::NeedsDecision)
}
