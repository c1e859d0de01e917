//! Passes a page's nodes to and from jawb's script, as handles that Chromium keeps.

use std::sync::atomic::{AtomicU64, Ordering};

use futures_util::future::join_all;
use jawb_protocol::Result;
use serde_json::{Value, json};

use super::world::Remote;
use super::{Tab, World};

/// The handles of one step. Dropping this releases them, so that the page can free their nodes.
///
/// Each step has a group of its own, because the frames of one process are walked at the same time.
pub struct Objects<'a> {
    tab: &'a Tab,
    world: &'a World,
    group: String,
}

impl Objects<'_> {
    /// Calls a method of the `api` of `main.js`. The arguments and the result are in DevTools' format.
    pub async fn call(&self, method: &str, arguments: Value, serialization: Option<Value>) -> Result<Remote> {
        let mut params = json!({ "objectGroup": self.group });
        params["arguments"] = arguments;
        if let Some(options) = serialization {
            params["serializationOptions"] = options;
        }
        self.tab.call_api(self.world, method, params).await
    }

    /// A handle on the element with this key, if it is still there.
    pub async fn element(&self, key: u32) -> Result<Option<String>> {
        Ok(self.call("element", json!([{ "value": key }]), None).await?.object_id)
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        let params = json!({ "objectGroup": self.group });
        self.tab.session.cdp.post(&self.world.devtools, "Runtime.releaseObjectGroup", params);
    }
}

impl Tab {
    pub(crate) fn objects<'a>(&'a self, world: &'a World) -> Objects<'a> {
        static LAST_GROUP: AtomicU64 = AtomicU64::new(0);
        Objects { tab: self, world, group: format!("jawb-{}", LAST_GROUP.fetch_add(1, Ordering::Relaxed)) }
    }

    /// Passes nodes, given by Chromium's ids, to a method of the `api`. Nodes that have gone are left out.
    pub(crate) async fn pass_nodes(&self, world: &World, method: &str, nodes: &[i64]) -> Result<()> {
        let objects = self.objects(world);
        let resolving = nodes.iter().map(|node| {
            let params =
                json!({ "backendNodeId": node, "executionContextId": world.context, "objectGroup": objects.group });
            self.call_in::<Value>(&world.devtools, "DOM.resolveNode", params)
        });
        let resolved = join_all(resolving).await;
        let handles = resolved.iter().flatten().filter_map(|found| found["object"].get("objectId"));
        objects.call(method, handles.map(|id| json!({ "objectId": id })).collect(), None).await.map(drop)
    }
}
