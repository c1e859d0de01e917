//! Finds the site tool that a `tool-call` means.

use std::time::Duration;

use jawb_browser::SiteTool;
use jawb_protocol::{Result, Shape};
use serde_json::{Map, Value};

use super::tool_lookup::choose;
use crate::call::Call;
use crate::state::extensions::find;

/// The call of the site tool `name`, or `None` if the name is left to the page.
///
/// A name without a dot counts only on the extension's own origins, so that it hides no tool of another site's page.
pub fn find_site_tool(call: &Call, name: &str, input: &Map<String, Value>) -> Result<Option<SiteTool>> {
    // A run is granted no other extension's tools.
    if name.starts_with("page:") || call.caller.run().is_some() {
        return Ok(None);
    }
    // A list that cannot be read offers no tool, as in `tools`.
    let Ok(installed) = call.daemon.extensions.installed() else { return Ok(None) };
    let url = call.tab_without_waiting()?.url();
    let mut tools = Vec::new();
    for package in &installed.packages {
        let (extension, about) = (&package.extension, &package.extension.about);
        let is_offered = extension.enabled && jawb_policy::origin::covers(&about.grants.origins, &url);
        if about.shape == Shape::SiteTools && (is_offered || name.contains('.')) {
            tools.extend(extension.tools.iter().map(|tool| (tool.name.as_str(), (&tool.name, package))));
        }
    }
    let Some((name, package)) = find(tools.into_iter(), name, "tool")? else { return Ok(None) };
    let chosen = choose(call, name, input.clone())?;
    let grants = &package.extension.about.grants;
    Ok(Some(SiteTool {
        name: name.clone(),
        digest: package.extension.digest.clone(),
        script: package.script.clone().unwrap_or_default(),
        input: chosen.input,
        output_schema: chosen.body.output_schema,
        origins: grants.origins.clone(),
        ceiling: chosen.tool.max_effect,
        longest: Duration::from_secs(grants.max_run_seconds),
    }))
}
