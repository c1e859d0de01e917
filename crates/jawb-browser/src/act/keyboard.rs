//! Presses keys. Each goes wherever the focus is, so each is checked against what has the focus at that moment.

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

/// An element, and what keys would set off there.
pub struct Keyed {
    pub node: Node,
    pub item: Option<Item>,
    pub facts: ActFacts,
}

impl Tab {
    /// What `effects` would set off in `node`, or without one in whatever has the focus, in any frame.
    pub(super) async fn keyed(&self, node: Option<Node>, effects: &Effects) -> Result<Keyed> {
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
            return Ok(Keyed { node: world.node(found.key), item, facts: found.facts });
        }
    }

    /// Like [`Self::keyed`] for the focus, but it fails unless the act's decision covers that.
    pub(super) async fn vet_focus(&self, effects: &Effects, vet: Vet<'_>) -> Result<Keyed> {
        let keyed = self.keyed(None, effects).await?;
        if vet(&keyed.facts) {
            return Ok(keyed);
        }
        let name = keyed
            .item
            .map_or("the page".into(), |item| format!("{} {}", item.element.role, excerpt(&item.element.label)));
        Err(needs_own_decision(&format!("a key that would go to {name}")))
    }

    /// Gives `node` the focus. `selection` is as for `focusOn` in `fields.js`.
    pub(super) async fn focus(&self, node: Node, selection: &str) -> Result<()> {
        self.ask_of::<()>(node, "focus", &[selection.into()]).await?;
        // A parent in another process learns of it a moment later, and keys follow the parent's idea.
        for _ in 0..20 {
            if self.world_of(node)?.owner.is_none()
                || self.keyed(None, &Effects::default()).await?.node.world == node.world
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
        let Keyed { item, facts, .. } = self.keyed(node, &stroke.effects()).await?;
        Ok(Prepared { facts, target: item, plan: Plan::Press(node, stroke) })
    }

    pub(super) async fn press(&self, node: Option<Node>, stroke: &Stroke, vet: Vet<'_>) -> Result<()> {
        if let Some(node) = node {
            self.focus(node, "end").await?;
        }
        let focused = self.vet_focus(&stroke.effects(), vet).await?;
        match focused.facts.sends {
            Some(_) => self.watching(focused.node, false, true, self.strike(stroke)).await.map(drop),
            None => self.strike(stroke).await,
        }
    }

    /// Sends one stroke, unchecked.
    pub(super) async fn strike(&self, stroke: &Stroke) -> Result<()> {
        let sending = stroke.events().into_iter().map(|event| self.call::<IgnoredAny>("Input.dispatchKeyEvent", event));
        self.unless_leaving(try_join_all(sending.collect::<Vec<_>>())).await.map(drop)
    }
}
