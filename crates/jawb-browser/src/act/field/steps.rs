//! The single steps of which setting a widget is made. Each is put to the gate before its input is sent.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jawb_protocol::facts::Control;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, hint};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::text_effects;
use crate::act::aim::Aim;
use crate::act::keys::{Effects, Stroke};
use crate::act::{Vet, needs_own_decision};
use crate::tab::Node;
use crate::{Job, Tab};

/// An act that is under way.
pub struct Steps<'a> {
    pub tab: &'a Tab,
    pub vet: Vet<'a>,
    pub job: &'a Job,
    /// Whether the page has been given any of the value. The steps before that only open the widget.
    pub has_given_value: AtomicBool,
}

impl Steps<'_> {
    /// Is called before the first input that carries the value.
    pub fn begin_giving_value(&self) {
        self.has_given_value.store(true, Ordering::SeqCst);
    }

    /// Makes a call whose first argument is `node`.
    pub async fn ask<T: DeserializeOwned>(&self, node: Node, name: &str, args: &[Value]) -> Result<T> {
        self.tab.ask_of(node, name, args).await
    }

    /// Makes a call in the frame of `node`, without passing `node`.
    pub async fn ask_frame<T: DeserializeOwned>(&self, node: Node, name: &str, args: Value) -> Result<T> {
        self.tab.ask(&*self.tab.world_of(node)?, name, args).await
    }

    /// Makes a call that may answer with another element of the same frame.
    pub async fn find(&self, node: Node, name: &str) -> Result<Option<Node>> {
        Ok(self.ask::<Option<u32>>(node, name, &[]).await?.map(|key| Node { key, ..node }))
    }

    /// Waits until the frame of `node` has stopped changing.
    pub async fn rest(&self, node: Node) -> Result<()> {
        self.tab.at_rest(Some(node)).await
    }

    /// Asks `is_ready` after each of the page's frames, and returns whether it became true within `patience`.
    pub async fn until<F>(&self, node: Node, patience: Duration, is_ready: impl Fn() -> F) -> Result<bool>
    where
        F: Future<Output = Result<bool>>,
    {
        let give_up = self.job.patience(patience);
        loop {
            self.rest(node).await?;
            if is_ready().await? {
                return Ok(true);
            }
            if Instant::now() >= give_up {
                return Ok(false);
            }
        }
    }

    /// Aims at `node`, and fails unless the act's decision covers a press there.
    pub async fn aim(&self, node: Node) -> Result<Aim> {
        let aim = self.tab.aim(node, true, self.job).await?;
        if (self.vet)(&aim.facts) {
            return Ok(aim);
        }
        let element = aim.item.element;
        Err(needs_own_decision(&format!("{} {}", element.role, excerpt(&element.label))))
    }

    pub async fn click(&self, node: Node) -> Result<()> {
        self.tab.click(self.aim(node).await?, self.vet, self.job).await
    }

    /// Presses a key or a chord, such as `Escape`, in what has the focus.
    pub async fn key(&self, name: &str) -> Result<()> {
        self.tab.press(None, &Stroke::parse(name)?, self.vet).await
    }

    /// Has an editor or a field select all of its text, including the lines that it has not drawn.
    pub async fn select_all(&self) -> Result<()> {
        self.key(if cfg!(target_os = "macos") { "Meta+a" } else { "Control+a" }).await
    }

    /// Presses Enter so that a widget takes its text. The key carries no character, so the browser sends no form.
    pub async fn enter(&self) -> Result<()> {
        if self.enter_if_harmless().await? { Ok(()) } else { Err(needs_own_decision("pressing Enter")) }
    }

    /// Like [`Self::enter`], but leaves the key out if it would need a decision of its own. Returns whether it was sent.
    pub async fn enter_if_harmless(&self) -> Result<bool> {
        let mut facts = self.tab.key_target(None, &Effects { enter: true, ..Effects::default() }).await?.facts;
        facts.sends = None;
        // The page's script may do anything on Enter. So the gate judges the form's own button, and an unnamed one.
        facts.activates.push(Control { role: "button".into(), ..Control::default() });
        if !(self.vet)(&facts) {
            return Ok(false);
        }
        for kind in ["rawKeyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13 });
            self.tab.call::<IgnoredAny>("Input.dispatchKeyEvent", event).await?;
        }
        Ok(true)
    }

    /// Inserts `text` in place of the selection, without key events.
    pub async fn insert(&self, text: &str) -> Result<()> {
        self.tab.vet_focus(&text_effects(), self.vet).await?;
        self.begin_giving_value();
        self.tab.call::<IgnoredAny>("Input.insertText", json!({ "text": text })).await.map(drop)
    }

    /// Types `text` key by key into whatever has the focus.
    pub async fn type_keys(&self, text: &str) -> Result<()> {
        let document = self.tab.document();
        self.begin_giving_value();
        for (typed, c) in text.chars().enumerate() {
            if self.tab.state().navigation.is_leaving() || self.tab.document() != document {
                let message = format!("the page was left after {typed} characters, and the rest was not typed");
                return Err(Error::new(Code::NoEffect, message, hint![run("observe"), " to see the new page."])
                    .with_reason(Reason::PageLeft));
            }
            self.tab.press(None, &Stroke::typing(c), self.vet).await?;
        }
        Ok(())
    }

    /// Replaces the text of `field`. The last character is a real key, because many widgets only listen for keys.
    pub async fn retype(&self, field: Node, text: &str) -> Result<()> {
        self.tab.focus(field, "all").await?;
        let Some((last_at, last)) = text.char_indices().last() else {
            // In an empty field, Delete would remove the chip or the choice before it.
            let is_empty = self.ask::<bool>(field, "isEmpty", &[]).await?;
            return if is_empty { Ok(()) } else { self.key("Delete").await };
        };
        if last.is_control() {
            return self.insert(text).await;
        }
        if last_at > 0 {
            self.insert(&text[..last_at]).await?;
        }
        self.type_keys(&text[last_at..]).await
    }

    /// Moves the focus out of `widget`, and lets the page answer. Returns whether the widget had the focus.
    pub async fn leave(&self, widget: Node) -> Result<bool> {
        let had_focus = self.ask(widget, "leave", &[]).await?;
        self.rest(widget).await?;
        Ok(had_focus)
    }
}

/// The error for a widget that was given its input and does not show the value.
pub fn not_taken(message: String) -> Error {
    let hint = hint!["The page refused it, undid it or took it elsewhere. ", run("observe"), " before you repeat it."];
    Error::new(Code::NoEffect, message, hint).with_reason(Reason::ValueUnchanged)
}
