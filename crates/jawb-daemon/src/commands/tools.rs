//! `tools`.

use jawb_extensions::is_called;
use jawb_protocol::commands::{Tool, ToolList, Tools};
use jawb_protocol::{Class, Effect, Result};

use crate::call::Call;
use crate::pipeline::Handler;

impl Handler for Tools {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<ToolList> {
        // A list of extensions that cannot be read does not take the page's tools away.
        let installed = call.daemon.installed().unwrap_or_default();
        let enabled = installed.iter().map(|own| &own.extension).filter(|own| own.enabled && call.caller.run.is_none());
        let all = enabled.flat_map(|own| own.tools.iter().map(move |tool| (own, tool)));
        let all = all.filter(|(_, tool)| call.caller.key.as_ref().is_none_or(|key| key.has_tool(&tool.name)));
        let wanted = all.filter(|(_, tool)| self.name.as_ref().is_none_or(|name| is_called(&tool.name, name)));
        let tools = wanted.map(|(extension, tool)| Tool {
            name: tool.name.clone(),
            source: extension.about.id.clone(),
            origin: None,
            description: jawb_protocol::text::cut(&tool.description, if self.name.is_some() { 1000 } else { 120 }),
            input_schema: self.name.as_ref().map(|_| tool.input_schema.clone()).into(),
            read_only: tool.max_effect == Effect::Read,
            hidden_characters: false,
        });
        let tools: Vec<_> = tools.collect();
        if !tools.is_empty() && (self.name.is_some() || call.find_tab().is_err_and(|error| error.is("no_tab"))) {
            return Ok(ToolList { tools, omitted: None });
        }
        call.check_class(Class::Read)?;
        let name = self.name.as_deref().map(|name| name.strip_prefix("page:").unwrap_or(name));
        let mut list = call.tab().await?.tools(name, &call.job).await?;
        list.tools.extend(tools);
        Ok(list)
    }
}
