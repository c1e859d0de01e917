//! `mcp`.

use std::path::PathBuf;

use crate::run::Cli;

pub fn run(cli: &Cli, all_tools: bool) -> u8 {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let agent = variable("JAWB_AGENT").unwrap_or_else(|| format!("mcp-{}", jawb_protocol::random_hex(4)));
    let client = cli.client.clone().agent(agent).named(format!("jawb-mcp/{}", jawb_protocol::VERSION));
    let transcript = variable("JAWB_MCP_TRANSCRIPT").map(PathBuf::from);
    let served = jawb_mcp::serve(jawb_mcp::Setup { client, options: cli.options.clone(), all_tools, transcript });
    // Stdout is the protocol's, even with --json.
    served.map_or_else(|error| crate::output::Output::new(false).fail("mcp", error), |()| 0)
}
