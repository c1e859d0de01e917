//! The answers to MCP's requests: the list of tools, and each call with its progress and its cancellation.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use jawb_sdk::protocol::commands::Cancel;
use jawb_sdk::protocol::text::excerpt;
use jawb_sdk::protocol::{VERSION, random_hex};
use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler};

use crate::Setup;
use crate::call::{Call, Misfit};
use crate::reply::Audience;
use crate::tools;

const REVISIONS: &[ProtocolVersion] = &[
    ProtocolVersion::V_2025_03_26,
    ProtocolVersion::V_2025_06_18,
    ProtocolVersion::V_2025_11_25,
    ProtocolVersion::V_2026_07_28,
];
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

type Context = RequestContext<RoleServer>;

pub struct Server {
    setup: Setup,
    tools: Vec<tools::Tool>,
}

fn internal(cause: impl ToString) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}

impl Server {
    pub fn new(setup: Setup) -> Self {
        let mut tools = tools::usual();
        tools.extend(setup.all_tools.then(tools::further).into_iter().flatten());
        Self { setup, tools }
    }

    fn tool(&self, name: &str) -> Option<&tools::Tool> {
        self.tools.iter().find(|tool| tool.name == name)
    }
}

/// Tells a client that asked for progress how long it has waited. It never ends.
async fn report_waiting(context: &Context, waits: bool) {
    let (began, token) = (Instant::now(), context.meta.get_progress_token().filter(|_| waits));
    while let Some(token) = &token {
        let seconds = began.elapsed().as_secs_f64();
        let progress = ProgressNotificationParam::new(token.clone(), seconds);
        let _ = context.peer.notify_progress(progress.with_message(format!("waited {seconds:.0} s"))).await;
        tokio::time::sleep(PROGRESS_EVERY).await;
    }
    std::future::pending().await
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("jawb", VERSION))
            .with_instructions(tools::INSTRUCTIONS)
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        REVISIONS.into()
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, _: Context) -> Result<ListToolsResult, ErrorData> {
        let listings = self.tools.iter().map(|tool| serde_json::from_value(tool.listing()));
        listings.collect::<Result<_, _>>().map(ListToolsResult::with_all_items).map_err(internal)
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
        let name = &request.name;
        let tool = self.tool(name).ok_or_else(|| {
            let is_further = tools::further().iter().any(|tool| tool.name == *name);
            let next = if is_further { "the user can offer it with `jawb mcp --tools all`" } else { "see tools/list" };
            ErrorData::invalid_params(format!("there is no tool {}; {next}", excerpt(name)), None)
        })?;
        let misfit = |Misfit(cause)| ErrorData::invalid_params(format!("{name}: {cause}"), None);
        let mut arguments = request.arguments.unwrap_or_default();
        // Some hosts send every argument, and null for those that the model left out.
        arguments.retain(|_, value| !value.is_null());
        tool.check(&arguments).map_err(misfit)?;
        let (Setup { client, options, .. }, id, run) = (&self.setup, random_hex(8), tool.run);
        let call = Call::new(client.clone().cancellable(&id), options, arguments).map_err(misfit)?;
        let reply = tokio::select! {
            biased;
            reply = tokio::task::spawn_blocking(move || run(call)) => reply.map_err(internal)?.map_err(misfit)?,
            () = context.ct.cancelled() => {
                let client = client.clone();
                let _ = tokio::task::spawn_blocking(move || client.run(&Cancel { call: id })).await;
                return Err(internal("cancelled"));
            }
            () = report_waiting(&context, tool.waits) => return Err(internal("cancelled")),
        };
        let structured = context.protocol_version() != Some(ProtocolVersion::V_2025_03_26);
        let audience = Audience { data_dir: client.data_dir(), offers: &|name| self.tool(name).is_some(), structured };
        Ok(reply.into_result(&audience).into())
    }
}
