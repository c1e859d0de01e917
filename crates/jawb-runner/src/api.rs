//! An API tool, whose one request the daemon sends.

use jawb_extensions::is_called;
use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{ApiCall, Extension, ExtensionList, RunStart};
use jawb_sdk::protocol::{Envelope, Options, Shape};
use serde_json::json;

use crate::{COMMAND, Host, Ran};

/// The extensions that have a tool of this name or ending.
pub fn owners(client: &Client, name: &str) -> Vec<Extension> {
    let mut all = client.run(&ExtensionList {}).map(|list| list.extensions).unwrap_or_default();
    all.retain(|own| own.tools.iter().any(|tool| is_called(&tool.name, name)));
    all
}

pub fn is_api(owners: &[Extension]) -> bool {
    !owners.is_empty() && owners.iter().all(|own| own.about.shape == Shape::ApiTools)
}

/// Whether `name` is that of an API tool, which unlike a run can go on with a token or with a hold's outcome.
pub fn is_api_tool(client: &Client, name: &str) -> bool {
    is_api(&owners(client, name))
}

pub fn call(client: &Client, options: &Options, RunStart { tool, input }: RunStart, host: &dyn Host) -> Envelope<Ran> {
    let command = ApiCall { tool, input };
    let send = |options: &Options| client.call(&command, &Options { tab: None, profile: None, ..options.clone() });
    let mut envelope = send(options);
    while let Some(options) = envelope.error.as_ref().and_then(|error| host.confirm(error)) {
        envelope = send(&options);
    }
    let ran = envelope.map(|reply| Ran {
        text: reply.to_string(),
        output: json!({ "status": reply.status, "body": reply.body, "truncated": reply.truncated }),
        tool: reply.tool,
        run_id: None,
    });
    Envelope { command: COMMAND.into(), ..ran }
}
