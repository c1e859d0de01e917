//! Calls into the isolated world of a frame's document.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use jawb_protocol::Result;
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Tab;
use super::problem::{self, Problem};
use super::script::{RUN_PREPARED, SCRIPT, prepared_script};
use crate::chromium::json::repair;

/// Identifies an element by its world, and by the key that the element has in that world.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node {
    pub world: u64,
    pub key: u32,
}

/// The isolated JavaScript world in which jawb's code runs in one document.
pub struct World {
    pub id: u64,
    /// The frame element that holds the document. This is `None` for the main frame.
    pub owner: Option<Node>,
    pub frame: String,
    pub origin: String,
    pub devtools: String,
    pub context: i64,
    api: String,
    /// Chromium's ids of the nodes that the world already knows to have listeners.
    pub listening: Mutex<HashSet<i64>>,
    /// Whether the document had few elements when it was last walked.
    pub was_small: AtomicBool,
    /// Whether the document was then small enough to be asked for all its listeners at once.
    pub was_quick_to_ask: AtomicBool,
    /// Whether the last look for the signs of a checkout was so quick that the page did not keep it.
    pub had_quick_signs: AtomicBool,
    /// A handle on the document from the page's own world, for asking about its listeners.
    pub document_handle: OnceLock<Value>,
    /// Handles on the parts of a large document that were last asked for their listeners, by Chromium's node id.
    pub region_handles: Mutex<HashMap<i64, Value>>,
    /// The keys of the controls whose role only Chromium knows. See `components.rs`.
    pub components: Mutex<HashSet<u32>>,
    /// The frame of each frame element, by key.
    frames: Mutex<HashMap<u32, String>>,
}

impl World {
    pub fn node(&self, key: u32) -> Node {
        Node { world: self.id, key }
    }

    /// Whether jawb has ever looked into the frame element with this key.
    pub fn has_entered_frame(&self, key: u32) -> bool {
        self.frames.lock().contains_key(&key)
    }

    /// Chromium's id of the frame in the element with this key, if jawb has looked into it.
    pub fn frame_of(&self, key: u32) -> Option<String> {
        self.frames.lock().get(&key).cloned()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated {
    result: Remote,
    exception_details: Option<Value>,
}

/// A value in the page.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Remote {
    pub object_id: Option<String>,
    pub deep_serialized_value: Option<Value>,
    value: Option<Value>,
    description: Option<String>,
}

impl Evaluated {
    fn remote(self) -> Result<Remote> {
        match self.exception_details {
            None => Ok(self.result),
            Some(_) => Err(problem::failed(self.result.description.as_deref().unwrap_or("its script was stopped"))),
        }
    }
}

/// Each frame needs its own world name. Frames with the same name would share their nodes' wrappers, and get each
/// other's prototypes.
pub(super) fn world_name(frame: &str) -> String {
    format!("jawb-{frame}")
}

impl Tab {
    /// Has Chromium keep jawb's script for the main frame's later documents. Sending it to each takes 14 ms.
    ///
    /// Chromium also defines the function in the inner frames. They cannot use it, since their worlds have other names.
    pub(crate) fn prepare_script(&self) {
        let binding = json!({ "name": "reportCut", "executionContextName": world_name(&self.target) });
        self.session.cdp.post(&self.devtools, "Runtime.addBinding", binding);
        let script = json!({ "source": prepared_script(), "worldName": world_name(&self.target) });
        self.session.cdp.post(&self.devtools, "Page.addScriptToEvaluateOnNewDocument", script);
    }

    /// The world of the main frame.
    pub(crate) async fn main_world(&self) -> Result<Arc<World>> {
        self.frame_world(&self.target, None).await
    }

    /// The world that `node` is in, if its document is still there.
    pub(crate) fn world_of(&self, node: Node) -> Result<Arc<World>> {
        self.state().frames.world_by_id(node.world).ok_or_else(problem::document_gone)
    }

    /// The world inside a frame element, or `None` if the element holds no document.
    pub(crate) async fn inner_world(&self, outer: &World, key: u32) -> Result<Option<Arc<World>>> {
        let known = outer.frames.lock().get(&key).filter(|frame| self.has_frame(frame)).cloned();
        let frame = match known {
            Some(frame) => frame,
            None => {
                let objects = self.objects(outer);
                let element = objects.element(key).await?;
                let found: Value =
                    self.call_in(&outer.devtools, "DOM.describeNode", json!({ "objectId": element })).await?;
                let Some(frame) = found["node"]["frameId"].as_str() else { return Ok(None) };
                outer.frames.lock().insert(key, frame.into());
                frame.into()
            }
        };
        self.frame_world(&frame, Some(outer.node(key))).await.map(Some)
    }

    async fn frame_world(&self, frame: &str, owner: Option<Node>) -> Result<Arc<World>> {
        if let Some(world) = self.state().frames.world_of_frame(frame) {
            return Ok(world);
        }
        let (devtools, document) = self.state().frames.document(frame).ok_or_else(problem::document_gone)?;
        let request = json!({ "frameId": frame, "worldName": world_name(frame) });
        let created: Value = self.call_in(&devtools, "Page.createIsolatedWorld", request).await?;
        let context = created["executionContextId"].as_i64().ok_or_else(problem::document_gone)?;
        self.update(|state| state.frames.note_context(frame, document, context));
        let evaluate = |expression: &str| {
            let params = json!({ "expression": expression, "contextId": context, "silent": true });
            let reply = self.call_in::<Evaluated>(&devtools, "Runtime.evaluate", params);
            async { reply.await?.remote() }
        };
        let script = if frame == self.target { RUN_PREPARED } else { SCRIPT };
        let (mut api, origin) = tokio::try_join!(evaluate(script), evaluate("origin"))?;
        // A tab's first document is older than the prepared script.
        if api.object_id.is_none() {
            api = evaluate(SCRIPT).await?;
        }
        let world = Arc::new(World {
            id: document,
            owner,
            frame: frame.into(),
            origin: origin.value.as_ref().and_then(Value::as_str).unwrap_or("null").to_owned(),
            devtools,
            context,
            api: api.object_id.ok_or_else(problem::document_gone)?,
            listening: Mutex::default(),
            was_small: AtomicBool::new(false),
            was_quick_to_ask: AtomicBool::new(false),
            had_quick_signs: AtomicBool::new(false),
            document_handle: OnceLock::new(),
            region_handles: Mutex::default(),
            components: Mutex::default(),
            frames: Mutex::default(),
        });
        self.update(|state| state.frames.keep_world(world)).ok_or_else(problem::document_gone)
    }

    /// Sends a call to one of the `calls` of `main.js` now, and returns its answer to wait for.
    pub(crate) fn ask<T: DeserializeOwned>(
        &self,
        world: &World,
        name: &str,
        args: Value,
    ) -> impl Future<Output = Result<T>> + use<'_, T> {
        #[derive(Deserialize)]
        #[serde(rename_all = "snake_case")]
        enum Answer<T> {
            Value(T),
            Problem(Problem),
        }
        let guard = &self.session.guard;
        let params = json!({ "arguments": [{ "value": name }, { "value": args }, { "value": guard.has_secrets() }] });
        let reply = self.call_api(world, "call", params);
        async move {
            let remote = reply.await?;
            let json = repair(remote.value.as_ref().and_then(Value::as_str).unwrap_or_default().into());
            match serde_json::from_str(&json).map_err(|error| problem::failed(&error.to_string()))? {
                Answer::Value(value) => Ok(value),
                Answer::Problem(problem) => Err(problem.concealed(&**guard).into()),
            }
        }
    }

    /// Like [`Self::ask`], for a call whose answer nobody needs.
    pub(crate) fn tell(&self, world: &World, name: &str, args: Value) {
        // `ask` sends the call before it returns, so the future does not have to be awaited.
        let _answer = self.ask::<()>(world, name, args);
    }

    /// Like [`Self::ask`], with the key of `node` before `args`.
    pub(crate) async fn ask_of<T: DeserializeOwned>(&self, node: Node, name: &str, args: &[Value]) -> Result<T> {
        let args = [node.key.into()].iter().chain(args).cloned().collect();
        let world = self.world_of(node)?;
        let is_component = world.components.lock().contains(&node.key);
        if is_component {
            self.update_components(&world, &[node.key]).await?;
        }
        self.ask(&world, name, args).await
    }

    /// Sends a call to a method of the `api` of `main.js` now. `params` has its arguments, and any further options.
    pub(super) fn call_api(
        &self,
        world: &World,
        method: &str,
        mut params: Value,
    ) -> impl Future<Output = Result<Remote>> + use<'_> {
        self.end_pause();
        params["objectId"] = world.api.as_str().into();
        params["functionDeclaration"] = format!("function(...args){{return this.{method}(...args)}}").into();
        params["awaitPromise"] = true.into();
        params["silent"] = true.into();
        let reply = self.call_in::<Evaluated>(&world.devtools, "Runtime.callFunctionOn", params);
        async { reply.await?.remote() }
    }
}
