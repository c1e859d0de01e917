//! `mcp`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::run::Cli;

#[derive(Args)]
pub struct McpArgs {
    /// `all` adds media, emulate, drag and eval
    #[arg(long, value_parser = ["default", "all"], default_value = "default", ignore_case = true)]
    tools: String,
    /// What a tool's result has
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    results: Results,
    /// Return from every call by then; the model repeats one that is still running [default: 45000 with text results]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(100..))]
    return_within_ms: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Results {
    /// Text for the hosts that are known to need it, and otherwise structured
    Auto,
    /// Only text and pictures
    Text,
    /// The JSON envelope too
    Structured,
}

pub fn run(cli: &Cli, arguments: &McpArgs) -> u8 {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let agent = variable("JAWB_AGENT").unwrap_or_else(|| format!("mcp-{}", jawb_protocol::random_hex(4)));
    let served = jawb_mcp::serve(jawb_mcp::Setup {
        client: cli.client.clone().agent(agent).named(format!("jawb-mcp/{}", jawb_protocol::VERSION)),
        options: cli.options.clone(),
        all_tools: arguments.tools.eq_ignore_ascii_case("all"),
        results: match arguments.results {
            Results::Auto => jawb_mcp::Results::Auto,
            Results::Text => jawb_mcp::Results::Text,
            Results::Structured => jawb_mcp::Results::Structured,
        },
        return_within: arguments.return_within_ms.map(Duration::from_millis),
        address_of_app: crate::desktop::serve_in_background,
        transcript: variable("JAWB_MCP_TRANSCRIPT").map(PathBuf::from),
    });
    // Stdout is the protocol's, even with --json.
    served.map_or_else(|error| crate::output::Output::new(false).fail("mcp", error), |()| 0)
}
