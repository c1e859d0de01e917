//! Asks Chromium for the roles and states that custom elements give themselves through `ElementInternals`.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use jawb_protocol::Result;
use serde_json::{Value, json};

use super::{Tab, World};

/// The roles that make a component a control.
const ROLES: [&str; 16] = [
    "button",
    "link",
    "checkbox",
    "radio",
    "switch",
    "textbox",
    "searchbox",
    "combobox",
    "listbox",
    "option",
    "slider",
    "spinbutton",
    "tab",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
];
/// The properties of an accessibility node that have an ARIA attribute of the same name.
const STATES: [&str; 9] =
    ["checked", "pressed", "selected", "expanded", "disabled", "required", "readonly", "valuemin", "valuemax"];

impl Tab {
    /// Tells `world` what Chromium knows of the components with these `keys`. Returns whether any of it was news.
    pub(crate) async fn update_components(&self, world: &World, keys: &[u32]) -> Result<bool> {
        if keys.is_empty() {
            return Ok(false);
        }
        let nodes = join_all(keys.iter().map(|key| self.accessibility_node(world, *key))).await;
        let mut answers = Vec::new();
        for (key, node) in keys.iter().zip(nodes) {
            // An element that has gone has no node. One behind a modal is ignored for now, and so tells nothing.
            let Some(node) = node.ok().filter(|node| node["ignored"] != true) else { continue };
            let attributes = attributes_of(&node);
            if attributes.is_some() {
                world.components.lock().insert(*key);
            }
            answers.push((key, attributes));
        }
        self.ask(world, "adoptComponents", json!([answers])).await
    }

    async fn accessibility_node(&self, world: &World, key: u32) -> Result<Value> {
        let objects = self.objects(world);
        let element = objects.element(key).await?;
        let params = json!({ "objectId": element, "fetchRelatives": false });
        let tree: Value = self.call_in(&world.devtools, "Accessibility.getPartialAXTree", params).await?;
        Ok(tree["nodes"][0].clone())
    }
}

/// The attributes that would give a plain element the role and the states of `node`, if that is a control.
fn attributes_of(node: &Value) -> Option<BTreeMap<String, String>> {
    let role = node["role"]["value"].as_str().filter(|role| ROLES.contains(role))?;
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut attributes = BTreeMap::from([("role".to_owned(), role.to_owned())]);
    for property in node["properties"].as_array().into_iter().flatten() {
        if let Some(name) = property["name"].as_str().filter(|name| STATES.contains(name)) {
            attributes.insert(format!("aria-{name}"), text(&property["value"]["value"]));
        }
    }
    if node["value"]["value"].is_number() {
        attributes.insert("aria-valuenow".into(), text(&node["value"]["value"]));
    }
    // The computed name may hold hidden text. Only a declared name is taken, and the rules on unseen names apply to it.
    let mut sources = node["name"]["sources"].as_array().into_iter().flatten();
    let declared = sources.find(|source| source["attribute"] == "aria-label");
    if let Some(label) = declared.and_then(|source| source["value"]["value"].as_str()) {
        attributes.insert("aria-label".into(), label.into());
    }
    Some(attributes)
}
