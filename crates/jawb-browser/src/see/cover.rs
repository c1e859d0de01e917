//! Draws the vault's secrets as dots while a picture or a print is made.

use std::collections::{HashMap, HashSet};

use jawb_protocol::Result;
use jawb_protocol::text::MASK;
use serde_json::json;

use super::snapshot::Scope;
use crate::tab::Node;
use crate::{Job, Tab};

/// Uncovers the secrets again when dropped.
pub struct Covers<'a> {
    tab: &'a Tab,
    /// The ids of the worlds in which something is covered.
    worlds: Vec<u64>,
}

impl Drop for Covers<'_> {
    fn drop(&mut self) {
        for world in self.worlds.iter().filter_map(|world| self.tab.world_of(Node { world: *world, key: 0 }).ok()) {
            self.tab.tell(&world, "uncover", json!([]));
        }
    }
}

impl Tab {
    /// Covers each field that was given a secret, and each element that shows a secret. With `near`, only the part of
    /// the page near the viewport is searched.
    pub(super) async fn cover_secrets(&self, near: bool, job: &Job) -> Result<Covers<'_>> {
        let mut covers = Covers { tab: self, worlds: Vec::new() };
        if !self.session.guard.has_secrets() {
            return Ok(covers);
        }
        // A print may show what the screen does not.
        let scope = Scope { near, show_hidden: !near, unmasked: true, ..Scope::default() };
        let items = self.snapshot(scope, job).await?.items;
        let mut keys: HashMap<u64, Vec<u32>> = HashMap::new();
        for id in items.iter().map(|item| item.node.world).collect::<HashSet<_>>() {
            let Ok(world) = self.world_of(Node { world: id, key: 0 }) else { continue };
            let placeholders: Vec<(u32, String)> = self.ask(&world, "placeholders", json!([])).await?;
            for (key, _) in placeholders.iter().filter(|(_, text)| self.session.guard.conceal(text) != *text) {
                keys.entry(id).or_default().push(*key);
            }
        }
        let showing = items.into_iter().filter(|item| {
            // The value of a card or password field is already masked, so it cannot be checked. It may be a secret.
            item.element.value.as_deref() == Some(MASK) || self.concealed(item.clone()).element != item.element
        });
        let filled = self.secrets.filled_fields();
        for node in showing.map(|item| item.node).chain(filled) {
            keys.entry(node.world).or_default().push(node.key);
        }
        for (id, keys) in keys {
            let Ok(world) = self.world_of(Node { world: id, key: 0 }) else { continue };
            covers.worlds.push(id);
            self.ask::<()>(&world, "cover", json!([keys])).await?;
            // A frame in another process shows the cover only after it has drawn again.
            self.at_rest(Some(world.node(0))).await?;
        }
        Ok(covers)
    }
}
