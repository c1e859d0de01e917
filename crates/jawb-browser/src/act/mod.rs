//! Acts. Each is prepared, which sends no input and gathers the facts for the policy, and only then performed.

mod aim;
mod choose;
mod download;
mod drag;
mod eval;
mod keyboard;
mod keys;
mod outcome;
mod perform;
mod pointer;
mod prepare;
mod secret;
mod text;
mod tools;
mod upload;
mod verify;

use std::sync::Arc;

use jawb_protocol::commands::{DialogAnswer, Direction, File};
use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, Error, Reason, Target, Warning, hint};
use serde::Deserialize;
use serde_json::{Map, Value};
use tokio::time::Instant;

use self::aim::Aim;
use self::keys::Stroke;
pub use self::pointer::Gesture;

use self::verify::Expect;
use crate::Job;
use crate::see::{Item, Want};
use crate::tab::{DialogAnswers, Node, PageTool, World};

/// What an act does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    /// Clicks the target or hovers over it.
    Pointer(Gesture),
    /// Drags it onto another.
    Drag(Target),
    /// Runs a script.
    Eval(String),
    /// Calls one of the page's tools, with this input.
    Tool(String, Map<String, Value>),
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
/// A person's approval covers one step, and asking spends it.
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
    Pointer(Gesture, Aim),
    Drag(Aim, Node),
    Eval(String),
    Tool(PageTool, Arc<World>, Map<String, Value>),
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
    answers: DialogAnswers,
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
            answers: DialogAnswers::default(),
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

/// The error for a step that the act's decision does not cover.
fn needs_own_decision(what: &str) -> Error {
    let message = format!("jawb stopped before {what}, which needs a decision of its own");
    Error::new(Code::NotActionable, message, hint![run("observe"), ", and act on that element directly."])
        .with_reason(Reason::NeedsDecision)
}
