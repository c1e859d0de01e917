//! The answers to MCP's requests: the list of tools, and each call with its progress and its cancellation.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use jawb_sdk::protocol::text::excerpt;
use jawb_sdk::protocol::{PendingId, VERSION};
use rmcp::model::*;
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{RoleServer, ServerHandler};
use serde_json::{Map, Value, json};
use tokio::sync::{mpsc, watch};

use crate::call::Misfit;
use crate::extensions::{self, Listed};
use crate::invitation::Invitations;
use crate::reply::{Audience, Form, Reply};
use crate::running::{Running, SetAside};
use crate::{Setup, tools};

const REVISIONS: &[ProtocolVersion] = &[
    ProtocolVersion::V_2025_03_26,
    ProtocolVersion::V_2025_06_18,
    ProtocolVersion::V_2025_11_25,
    ProtocolVersion::V_2026_07_28,
];
const LIST_EVERY: Duration = Duration::from_secs(1);
const PROGRESS_EVERY: Duration = Duration::from_secs(1);

type Context = RequestContext<RoleServer>;

pub struct Server {
    setup: Setup,
    tools: Vec<tools::Tool>,
    listed: Arc<watch::Sender<Listed>>,
    polling: OnceLock<()>,
    processes: Arc<jawb_runner::Processes>,
    set_aside: SetAside,
    invitations: Invitations,
}

/// Why a call has no reply.
enum Failure {
    /// Its arguments do not fit the tool, for this cause.
    Misfit(String),
    Protocol(ErrorData),
}

fn internal(cause: impl ToString) -> ErrorData {
    ErrorData::internal_error(cause.to_string(), None)
}

impl Server {
    pub fn new(setup: Setup) -> Self {
        let mut tools = tools::usual();
        tools.extend(setup.all_tools.then(tools::further).into_iter().flatten());
        Self {
            setup,
            tools,
            listed: Arc::default(),
            polling: OnceLock::new(),
            processes: Arc::default(),
            set_aside: SetAside::default(),
            invitations: Invitations::default(),
        }
    }

    /// The extensions' tools now. From the first time on, it looks again every second.
    async fn extension_tools(&self) -> Listed {
        let (client, listed, processes) = (self.setup.client.clone(), self.listed.clone(), self.processes.clone());
        let refresh = move || {
            let before = listed.borrow().clone();
            let now = extensions::listed(&client, &processes, before);
            listed.send_if_modified(|old| std::mem::replace(old, now.clone()) != now);
            now
        };
        let again = refresh.clone();
        let now = tokio::task::spawn_blocking(refresh).await.unwrap_or_default();
        self.polling.get_or_init(|| {
            std::thread::spawn(move || {
                loop {
                    std::thread::sleep(LIST_EVERY);
                    again();
                }
            });
        });
        now
    }

    /// What tells of each change to the list from now on.
    async fn changes(&self) -> watch::Receiver<Listed> {
        self.extension_tools().await;
        self.listed.subscribe()
    }

    /// The tool that a request names, and its arguments. An extension's is called as `jawb_tool_call` would.
    async fn resolve(&self, name: &str, arguments: Map<String, Value>) -> Option<(&tools::Tool, Map<String, Value>)> {
        if !name.starts_with("ext_") {
            return Some((self.tool(name)?, arguments));
        }
        let Listed { mut tools, problem } = self.extension_tools().await;
        let full = match (tools.remove(name), problem) {
            (Some(mut listing), _) => listing["title"].take(),
            // The call then fails with the cause, where "no such tool" would be a guess.
            (None, Some(_)) => name.into(),
            (None, None) => return None,
        };
        Some((
            self.tool("jawb_tool_call")?,
            Map::from_iter([("name".into(), full), ("input".into(), arguments.into())]),
        ))
    }

    fn tool(&self, name: &str) -> Option<&tools::Tool> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    fn form_for(&self, context: &Context) -> Form {
        let host = context.client_info().map(|info| info.name).unwrap_or_default();
        if self.setup.results.are_text_for(&host) {
            Form::Text
        } else if context.protocol_version() == Some(ProtocolVersion::V_2025_03_26) {
            Form::EnvelopeAsText
        } else {
            Form::Structured
        }
    }

    /// How soon a call must return, if that is limited.
    fn time_limit(&self, context: &Context) -> Option<Duration> {
        let usual = (self.form_for(context) == Form::Text).then_some(Duration::from_millis(tools::LONGEST_WAIT_MS));
        self.setup.return_within.or(usual)
    }

    /// Runs the tool that a request calls `name`, or takes up the same call if that has been set aside.
    async fn reply_to(&self, name: &str, arguments: Map<String, Value>, context: &Context) -> Result<Reply, Failure> {
        let request = json!([name, arguments]);
        let (tool, mut arguments) = self.resolve(name, arguments).await.ok_or_else(|| unknown_tool(name))?;
        let misfit = |Misfit(cause)| Failure::Misfit(format!("{cause}{}", tool.example()));
        tool.check(&arguments).map_err(misfit)?;
        let mut time_limit = self.time_limit(context);
        // A wait can simply be repeated, so it is shortened and never set aside.
        if let Some(limit) = time_limit.take_if(|_| tool.waits) {
            tool.shorten_wait(&mut arguments, self.setup.options.timeout_ms, limit);
        }
        let Setup { client, options, .. } = &self.setup;
        let mut running = match self.set_aside.take(&request) {
            Some(running) => running,
            None => {
                if !tool.only_looks() {
                    self.set_aside.forget_finished();
                }
                Running::start(client, options, self.processes.clone(), tool, arguments).map_err(misfit)?
            }
        };
        let reply = tokio::select! {
            biased;
            () = context.ct.cancelled() => {
                running.cancel().await;
                return Err(Failure::Protocol(internal("cancelled")));
            }
            never = report_progress(context, tool.waits, &mut running.steps) => match never {},
            outcome = &mut running.outcome => {
                outcome.map_err(|error| Failure::Protocol(internal(error)))?.map_err(misfit)?
            }
            () = tokio::time::sleep(time_limit.unwrap_or(Duration::MAX)) => self.set_aside.keep(name, request, running),
        };
        let error = &reply.envelope["error"];
        if name.starts_with("ext_") && error["code"] == "E_USAGE" && error["details"]["reason"] == "bad_input" {
            return Err(Failure::Misfit(error["message"].as_str().unwrap_or_default().into()));
        }
        Ok(reply)
    }
}

fn unknown_tool(name: &str) -> Failure {
    if tools::is_further(name) {
        return Failure::Misfit(format!("there is no such tool here; {}", tools::HOW_TO_OFFER));
    }
    Failure::Protocol(ErrorData::invalid_params(format!("there is no tool {}; see tools/list", excerpt(name)), None))
}

/// Tells a client that asked for progress of each step of a run, or with `waits` how long it has waited. It never ends.
async fn report_progress(
    context: &Context,
    waits: bool,
    steps: &mut mpsc::UnboundedReceiver<(usize, usize, String)>,
) -> std::convert::Infallible {
    let (began, token) = (Instant::now(), context.meta.get_progress_token());
    while let Some(token) = token.clone() {
        let seconds = began.elapsed().as_secs_f64();
        let progress = if waits {
            ProgressNotificationParam::new(token, seconds).with_message(format!("waited {seconds:.0} s"))
        } else if let Some((n, total, what)) = steps.recv().await {
            let progress = ProgressNotificationParam::new(token, n as f64).with_message(what);
            // Code does not know how many steps it will take.
            if total == 0 { progress } else { progress.with_total(total as f64) }
        } else {
            break;
        };
        let _ = context.peer.notify_progress(progress).await;
        if waits {
            tokio::time::sleep(PROGRESS_EVERY).await;
        }
    }
    std::future::pending().await
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tool_list_changed().build())
            .with_server_info(Implementation::new("jawb", VERSION))
            .with_instructions(tools::INSTRUCTIONS)
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        REVISIONS.into()
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = self.changes().await;
        tokio::spawn(async move {
            while changes.changed().await.is_ok() && context.peer.notify_tool_list_changed().await.is_ok() {}
        });
    }

    fn accepted_subscription_filter(&self, requested: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = self.listed.subscribe();
        self.extension_tools().await;
        loop {
            tokio::select! {
                () = context.cancelled() => return Ok(()),
                // The sink refuses it if the stream has not asked for it.
                _ = changes.changed() => drop(context.sink().notify_tool_list_changed().await),
            }
        }
    }

    async fn list_tools(&self, _: Option<PaginatedRequestParams>, _: Context) -> Result<ListToolsResult, ErrorData> {
        let Listed { tools: of_extensions, problem } = self.extension_tools().await;
        let mut listings: Vec<Value> = self.tools.iter().map(tools::Tool::listing).collect();
        // MCP's list has no place for a warning, so it goes where a model looks for further tools.
        if let Some(problem) = problem
            && let Some(listing) = listings.iter_mut().find(|listing| listing["name"] == "jawb_tools")
        {
            let usual = listing["description"].as_str().unwrap_or_default();
            listing["description"] =
                format!("{usual} Extension tools may be missing, because {problem}; call this to see why.").into();
        }
        let listings = listings.into_iter().chain(of_extensions.into_values()).map(serde_json::from_value);
        listings.collect::<Result<_, _>>().map(ListToolsResult::with_all_items).map_err(internal)
    }

    async fn call_tool(&self, request: CallToolRequestParams, context: Context) -> Result<CallToolResponse, ErrorData> {
        let name = &request.name;
        let mut arguments = request.arguments.unwrap_or_default();
        // Some hosts send every argument, and null for those that the model left out.
        arguments.retain(|_, value| !value.is_null());
        let awaited = arguments.get("pending").and_then(Value::as_str).filter(|_| name == "jawb_confirmation");
        let awaited = awaited.map(|pending| PendingId::from(pending.to_owned()));
        if let Some(pending) = awaited.clone()
            && let Some(offer) = self.invitations.offer(&self.setup, pending, &context).await
        {
            return Ok(CallToolResponse::InputRequired(offer));
        }
        let form = self.form_for(&context);
        let reply = match self.reply_to(name, arguments, &context).await {
            Ok(reply) => reply,
            Err(Failure::Misfit(cause)) if form == Form::Text => Reply::of_misfit(name, &cause),
            Err(Failure::Misfit(cause)) => return Err(ErrorData::invalid_params(format!("{name}: {cause}"), None)),
            Err(Failure::Protocol(error)) => return Err(error),
        };
        if let Some(pending) = awaited.filter(|_| reply.envelope["result"]["state"] != "pending") {
            self.invitations.withdraw(&pending, &context).await;
        }
        let data_dir = self.setup.client.data_dir();
        Ok(reply.into_result(&Audience { data_dir, offers: &|name| self.tool(name).is_some(), form }).into())
    }
}
