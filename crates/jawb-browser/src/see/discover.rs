//! Asks Chromium for what no script can see: listeners, closed shadow roots, and whether the page was drawn anew.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use futures_util::future::join_all;
use jawb_protocol::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::Tab;
use crate::tab::World;

const PRESSES: [&str; 8] =
    ["drop", "click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart"];
/// A node with this many listeners is a framework's root, which listens on behalf of its descendants.
const DELEGATING_LISTENERS: usize = 30;
const MOST_LISTENERS: usize = 5000;
const DOCUMENT_NODE: u8 = 9;
const DEEPEST_ROOT: usize = 12;
/// Asking about one possible host takes about as long as writing out the markup of this many elements.
const ELEMENTS_FOR_A_HOST: usize = 20;
/// The oldest Chromium that is known to write out closed roots. An older one may leave them out without an error.
const WRITES_SHADOW_ROOTS: u32 = 156;

#[derive(Deserialize)]
struct Listeners {
    listeners: Vec<Listener>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listener {
    #[serde(rename = "type")]
    kind: String,
    backend_node_id: Option<i64>,
}

impl Tab {
    /// How many times the page has been styled and laid out. While both counts stay the same, a walk can be reused.
    /// Of a small page this returns `None`, since a new walk takes less time than asking does.
    pub(super) async fn times_drawn(&self, world: &World) -> Option<String> {
        if world.was_small.load(Ordering::Relaxed) {
            return None;
        }
        // The two calls must not be sent together, since Chromium lets the second overtake the first.
        self.ask::<()>(world, "flushLayout", json!([])).await.ok()?;
        let metrics = self.metrics(&world.devtools).await.ok()?;
        Some(format!("{} {}", metrics.get("RecalcStyleCount")?, metrics.get("LayoutCount")?))
    }

    /// Tells `world` of the elements that have gained a click or pointer listener.
    pub(super) async fn find_listeners(&self, world: &World, near: bool, about: Option<&str>) -> Result<()> {
        let known_document = world.document_handle.get().filter(|_| world.was_quick_to_ask.load(Ordering::Relaxed));
        let found = match known_document {
            Some(document) => {
                self.release_other_regions(world, &[]);
                vec![self.listeners_under(world, document).await]
            }
            None => {
                let roots = self.nodes(world, "listenerRoots", json!([{ "value": near }, { "value": about }])).await?;
                self.release_other_regions(world, &roots);
                join_all(roots.iter().map(|root| self.listeners_of_root(world, root)).collect::<Vec<_>>()).await
            }
        };
        let new: Vec<i64> = {
            let mut known = world.listening.lock();
            let by_node = found
                .iter()
                .flatten()
                .flat_map(|reply| reply.listeners.chunk_by(|a, b| a.backend_node_id == b.backend_node_id));
            let pressed = by_node.filter(|listeners| {
                listeners.len() < DELEGATING_LISTENERS
                    && listeners.iter().any(|listener| PRESSES.contains(&&*listener.kind))
            });
            pressed
                .filter_map(|listeners| listeners.first()?.backend_node_id)
                .filter(|node| known.insert(*node))
                .take(MOST_LISTENERS)
                .collect()
        };
        if !new.is_empty() {
            self.pass_nodes(world, "adoptListeners", &new).await?;
        }
        Ok(())
    }

    /// `root` is Chromium's description of a node.
    async fn listeners_of_root(&self, world: &World, root: &Value) -> Result<Listeners> {
        let is_document = root["nodeType"] == DOCUMENT_NODE;
        if let Some(document) = world.document_handle.get().filter(|_| is_document) {
            return self.listeners_under(world, document).await;
        }
        let node = root["backendNodeId"].as_i64().unwrap_or_default();
        let asking = world.region_handles.lock().get(&node).map(|handle| self.listeners_under(world, handle));
        if let Some(asking) = asking {
            return asking.await;
        }
        // The handle must come from the page's own world. With a handle from an isolated world, Chromium mixes the two
        // worlds' wrappers and crashes. The handle must also be in no object group, or Chromium describes every
        // listener's function.
        let params = json!({ "backendNodeId": node });
        let resolved: Value = self.call_in(&world.devtools, "DOM.resolveNode", params).await?;
        let handle = &resolved["object"]["objectId"];
        let found = self.listeners_under(world, handle);
        let unkept = if is_document {
            world.document_handle.set(handle.clone()).err()
        } else {
            world.region_handles.lock().insert(node, handle.clone())
        };
        self.release_handles(world, unkept);
        found.await
    }

    /// Keeps only the handles of `roots`. A handle keeps its node in memory, even after the page has removed that node.
    fn release_other_regions(&self, world: &World, roots: &[Value]) {
        let wanted: HashSet<i64> = roots.iter().filter_map(|root| root["backendNodeId"].as_i64()).collect();
        let mut handles = world.region_handles.lock();
        self.release_handles(world, handles.extract_if(|node, _| !wanted.contains(node)).map(|(_, handle)| handle));
    }

    fn release_handles(&self, world: &World, handles: impl IntoIterator<Item = Value>) {
        for handle in handles {
            self.session.cdp.post(&world.devtools, "Runtime.releaseObject", json!({ "objectId": handle }));
        }
    }

    /// Asks now for the listeners of a node and of all that is in it, and returns the answer to wait for.
    fn listeners_under(&self, world: &World, handle: &Value) -> impl Future<Output = Result<Listeners>> + use<'_> {
        let params = json!({ "objectId": handle, "depth": -1, "pierce": true });
        self.call_in(&world.devtools, "DOMDebugger.getEventListeners", params)
    }

    /// Calls a method of the `api` that returns nodes, and returns Chromium's description of each node.
    async fn nodes(&self, world: &World, method: &str, arguments: Value) -> Result<Vec<Value>> {
        let options = json!({
            "serialization": "deep",
            "maxDepth": 2,
            "additionalParameters": { "maxNodeDepth": 0, "includeShadowTree": "all" },
        });
        let mut list =
            self.objects(world).call(method, arguments, Some(options)).await?.deep_serialized_value.unwrap_or_default();
        let nodes = list.get_mut("value").and_then(Value::as_array_mut).into_iter().flatten();
        Ok(nodes.filter_map(|node| node.get_mut("value").map(Value::take)).collect())
    }

    /// Makes a call that walks the page, and repeats the call for as long as it finds new closed shadow roots.
    pub(super) async fn ask_with_roots<T: DeserializeOwned>(
        &self,
        world: &World,
        name: &str,
        args: Value,
        possible_hosts: impl Fn(&T) -> usize,
    ) -> Result<T> {
        let mut answer = self.ask(world, name, args.clone()).await?;
        for _ in 0..DEEPEST_ROOT {
            let hosts = possible_hosts(&answer);
            if hosts == 0 || self.has_no_closed_root(world, hosts).await? || !self.adopt_closed_roots(world).await? {
                break;
            }
            answer = self.ask(world, name, args.clone()).await?;
        }
        Ok(answer)
    }

    /// With very many `hosts`, this searches the document's markup for a closed root, and forgets them if it has none.
    async fn has_no_closed_root(&self, world: &World, hosts: usize) -> Result<bool> {
        if hosts < 200 || hosts * ELEMENTS_FOR_A_HOST < self.ask(world, "pageSize", json!([])).await? {
            return Ok(false);
        }
        let version: Value = self.call_in(&world.devtools, "Browser.getVersion", json!({})).await?;
        if version["product"].as_str().and_then(jawb_os::major_in) < Some(WRITES_SHADOW_ROOTS) {
            return Ok(false);
        }
        let objects = self.objects(world);
        let document = objects.call("document", json!([]), None).await?.object_id;
        let params = json!({ "objectId": document, "includeShadowDOM": true });
        let written: Value = self.call_in(&world.devtools, "DOM.getOuterHTML", params).await?;
        if written["outerHTML"].as_str().is_none_or(|markup| markup.contains("shadowrootmode=\"closed\"")) {
            return Ok(false);
        }
        self.ask::<()>(world, "forgetHosts", json!([])).await?;
        Ok(true)
    }

    /// Passes `world` the closed shadow roots of the hosts that it has noted. Returns whether there were any.
    async fn adopt_closed_roots(&self, world: &World) -> Result<bool> {
        let hosts = self.nodes(world, "takeHosts", json!([])).await?;
        let roots = hosts.iter().map(|host| &host["shadowRoot"]["value"]);
        let closed: Vec<i64> =
            roots.filter(|root| root["mode"] == "closed").filter_map(|root| root["backendNodeId"].as_i64()).collect();
        if !closed.is_empty() {
            self.pass_nodes(world, "adoptRoots", &closed).await?;
        }
        Ok(!closed.is_empty())
    }
}
