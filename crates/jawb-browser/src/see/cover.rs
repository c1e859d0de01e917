//! Draws the vault's secrets as dots while a picture or a print is made.

use std::collections::{HashMap, HashSet};

use jawb_protocol::Result;
use jawb_protocol::text::MASK;
use serde_json::json;

use super::snapshot::Scope;
use crate::tab::Node;
use crate::{Job, Tab};

/// The worlds in which something is covered. Dropping it uncovers them.
pub struct Covers<'a>(&'a Tab, Vec<u64>);

impl Drop for Covers<'_> {
    fn drop(&mut self) {
        for world in self.1.iter().filter_map(|world| self.0.world_of(Node { world: *world, key: 0 }).ok()) {
            drop(self.0.ask::<()>(&world, "uncover", json!([])));
        }
    }
}

impl Tab {
    /// Covers each field that was given a secret, and each element that shows one: near the viewport, or anywhere.
    pub(super) async fn cover_secrets(&self, near: bool, job: &Job) -> Result<Covers<'_>> {
        let mut covers = Covers(self, Vec::new());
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
            // What a card or password field holds is masked already, and may be one.
            item.element.value.as_deref() == Some(MASK) || self.concealed(item.clone()).element != item.element
        });
        let filled = self.secrets.filled_fields();
        showing.map(|item| item.node).chain(filled).for_each(|node| keys.entry(node.world).or_default().push(node.key));
        for (id, keys) in keys {
            let Ok(world) = self.world_of(Node { world: id, key: 0 }) else { continue };
            covers.1.push(id);
            self.ask::<()>(&world, "cover", json!([keys])).await?;
            // A frame in another process shows it only once it has drawn again.
            self.at_rest(Some(world.node(0))).await?;
        }
        Ok(covers)
    }
}
