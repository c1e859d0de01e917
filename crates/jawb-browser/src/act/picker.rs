//! Stands in for `showOpenFilePicker` or `showSaveFilePicker` while an `upload` or a `download` clicks its target.
//!
//! DevTools can only refuse these pickers, so the stand-in has to be in the page's own world. It has no powers that
//! the page lacks, and it is taken out again when the command ends.

use jawb_protocol::Result;
use serde_json::{Value, json};

use crate::Tab;
use crate::tab::Node;

const SOURCE: &str = include_str!("../../page/picker.js");
/// The remote objects of a stand-in belong to this group.
const GROUP: &str = "jawb-picker";

/// When dropped, gives the page the browser's own picker back.
pub struct PickerStandIn<'a> {
    tab: &'a Tab,
    devtools: String,
    /// The remote function that undoes the replacement.
    restore: Value,
}

impl Drop for PickerStandIn<'_> {
    fn drop(&mut self) {
        let cdp = &self.tab.session.cdp;
        let call = json!({ "objectId": self.restore, "functionDeclaration": "function () { this() }", "silent": true });
        cdp.post(&self.devtools, "Runtime.callFunctionOn", call);
        cdp.post(&self.devtools, "Runtime.releaseObjectGroup", json!({ "objectGroup": GROUP }));
    }
}

impl Tab {
    /// Replaces the picker function `name` in the frame of `node`.
    pub(super) async fn stand_in_for_picker(&self, node: Node, name: &str) -> Result<PickerStandIn<'_>> {
        let world = self.world_of(node)?;
        let devtools = &world.devtools;
        let objects = self.objects(&world);
        let element = objects.element(node.key).await?;
        let described: Value = self.call_in(devtools, "DOM.describeNode", json!({ "objectId": element })).await?;
        // Without a context, Chromium resolves a node in the page's own world.
        let wanted = json!({ "backendNodeId": described["node"]["backendNodeId"], "objectGroup": GROUP });
        let resolved: Value = self.call_in(devtools, "DOM.resolveNode", wanted).await?;
        let call = json!({
            "objectId": resolved["object"]["objectId"],
            "functionDeclaration": SOURCE.split_once("\nexport ").map(|(_, function)| function),
            "arguments": [{ "value": name }],
            "objectGroup": GROUP,
            "silent": true,
        });
        let mut installed: Value = self.call_in(devtools, "Runtime.callFunctionOn", call).await?;
        Ok(PickerStandIn { tab: self, devtools: devtools.clone(), restore: installed["result"]["objectId"].take() })
    }
}
