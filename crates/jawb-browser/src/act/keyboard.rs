//! Presses keys. A key goes to whatever has the focus, so the focused element is checked just before each key.

use futures_util::future::try_join_all;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Hidden, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

use super::keys::{Effects, Stroke};
use super::{Plan, Prepared, Vet, needs_own_decision};
use crate::see::{Item, RawItem};
use crate::tab::Node;
use crate::{Job, Tab};

/// The element that would receive some keys, and what the keys would cause there.
pub struct KeyTarget {
    pub node: Node,
    pub item: Option<Item>,
    pub facts: ActFacts,
}

impl Tab {
    /// Finds what keys with these `effects` would cause in `node`. Without a `node`, this uses the focused element, in
    /// whichever frame it is.
    pub(super) async fn key_target(&self, node: Option<Node>, effects: &Effects) -> Result<KeyTarget> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Found {
            key: u32,
            is_frame: bool,
            target: Option<RawItem>,
            facts: ActFacts,
        }
        let mut world = self.world_for(node).await?;
        let mut key = node.map(|node| node.key);
        loop {
            let found: Found = self.ask(&world, "keyFacts", json!([key.take(), effects])).await?;
            if found.is_frame
                && let Some(inner) = self.inner_world(&world, found.key).await?
            {
                world = inner;
                continue;
            }
            let item = found.target.map(|raw| self.item(&world, raw, &mut Hidden::new()));
            return Ok(KeyTarget { node: world.node(found.key), item, facts: found.facts });
        }
    }

    /// Like [`Self::key_target`] for the focused element, but fails unless the act's decision covers the keys there.
    pub(super) async fn vet_focus(&self, effects: &Effects, vet: Vet<'_>) -> Result<KeyTarget> {
        let focused = self.key_target(None, effects).await?;
        if vet(&focused.facts) {
            return Ok(focused);
        }
        let name = focused
            .item
            .map_or("the page".into(), |item| format!("{} {}", item.element.role, excerpt(&item.element.label)));
        Err(needs_own_decision(&format!("a key that would go to {name}")))
    }

    /// Gives `node` the focus. `selection` is as for `focusOn` in `fields.js`.
    pub(super) async fn focus(&self, node: Node, selection: &str) -> Result<()> {
        self.ask_of::<()>(node, "focus", &[selection.into()]).await?;
        // A parent frame in another process learns of the new focus a moment later. Keys go where the parent believes
        // the focus to be, so wait until the parent agrees.
        for _ in 0..20 {
            if self.world_of(node)?.owner.is_none()
                || self.key_target(None, &Effects::default()).await?.node.world == node.world
            {
                break;
            }
            self.at_rest(Some(node)).await?;
        }
        Ok(())
    }

    pub(super) async fn prepare_press(&self, node: Option<Node>, stroke: Stroke, job: &Job) -> Result<Prepared> {
        if let Some(node) = node {
            self.aim(node, true, job).await?;
        }
        let KeyTarget { item, facts, .. } = self.key_target(node, &stroke.effects()).await?;
        Ok(Prepared { facts, target: item, plan: Plan::Press(node, stroke) })
    }

    pub(super) async fn press(&self, node: Option<Node>, stroke: &Stroke, vet: Vet<'_>) -> Result<()> {
        if let Some(node) = node {
            self.focus(node, "end").await?;
        }
        let focused = self.vet_focus(&stroke.effects(), vet).await?;
        match focused.facts.sends {
            Some(_) => self.watch_input(focused.node, false, true, self.send_stroke(stroke)).await.map(drop),
            None => self.send_stroke(stroke).await,
        }
    }

    /// Sends one stroke, without checking where it goes.
    pub(super) async fn send_stroke(&self, stroke: &Stroke) -> Result<()> {
        let sending = stroke.events().into_iter().map(|event| self.call::<IgnoredAny>("Input.dispatchKeyEvent", event));
        self.unless_leaving(try_join_all(sending.collect::<Vec<_>>())).await.map(drop)
    }
}
