//! `tools`.

use jawb_extensions::is_called;
use jawb_protocol::commands::{Tool, ToolList, Tools};
use jawb_protocol::text::cut;
use jawb_protocol::{Class, Effect, Reason, Result, Shape, Warning, hint};

use crate::call::Call;
use crate::handler::Handler;

impl Handler for Tools {
    async fn run(self, call: &Call) -> Result<ToolList> {
        let tools = extension_tools(call, self.name.as_deref());
        let has_no_tab = || call.tab_without_waiting().is_err_and(|error| error.has_reason(Reason::NoTab));
        if !tools.is_empty() && (self.name.is_some() || has_no_tab()) {
            return Ok(ToolList { tools, omitted: None });
        }
        call.caller.owner.check_class(Class::Read)?;
        let name = self.name.as_deref().map(|name| name.strip_prefix("page:").unwrap_or(name));
        let mut list = call.tab().await?.tools(name, &call.job).await?;
        list.tools.extend(tools);
        Ok(list)
    }
}

/// The extensions' tools that the caller may call. With `name` it is only that tool, with its schema.
fn extension_tools(call: &Call, name: Option<&str>) -> Vec<Tool> {
    if call.caller.run().is_some() {
        return Vec::new();
    }
    // A list of extensions that cannot be read must not take the page's tools away.
    let installed = match call.daemon.extensions.installed() {
        Ok(installed) => installed,
        Err(error) => {
            call.job.warn(Warning::extension_unreadable(hint![
                "the extensions' tools are left out: ",
                hint(error.explanation())
            ]));
            return Vec::new();
        }
    };
    for unreadable in &installed.unreadable {
        call.job.warn(unreadable.warning());
    }
    let url = call.tab_without_waiting().map(|tab| tab.url()).unwrap_or_default();
    let mut tools = Vec::new();
    for extension in installed.packages.iter().map(|package| &package.extension).filter(|extension| extension.enabled) {
        let is_site_tool = extension.about.shape == Shape::SiteTools;
        let is_for_other_site = is_site_tool && !jawb_policy::origin::covers(&extension.about.grants.origins, &url);
        if is_for_other_site || extension.about.shape == Shape::Reader {
            continue;
        }
        for tool in &extension.tools {
            let may_call = call.caller.key().is_none_or(|key| key.has_tool(&tool.name));
            if may_call && name.is_none_or(|name| is_called(&tool.name, name)) {
                tools.push(Tool {
                    name: tool.name.clone(),
                    source: extension.about.id.clone(),
                    origin: url::Url::parse(&url)
                        .ok()
                        .filter(|_| is_site_tool)
                        .map(|url| url.origin().ascii_serialization()),
                    description: cut(&tool.description, if name.is_some() { 1000 } else { 120 }),
                    input_schema: (name.is_some() || is_site_tool).then(|| tool.input_schema.clone()).into(),
                    read_only: tool.max_effect == Effect::Read,
                    consequential: is_site_tool && tool.max_effect == Effect::Purchase,
                    hidden_characters: false,
                });
            }
        }
    }
    tools
}
