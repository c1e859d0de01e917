//! `tool call`: an extension's tool, which runs in this process, or else the page's.

use std::io::IsTerminal;
use std::sync::{Arc, Once, Weak};

use jawb_protocol::commands::{RunStart, ToolCall};
use jawb_protocol::{Error, Options};
use jawb_runner::{Canceler, Host, Progress};
use parking_lot::Mutex;

use crate::confirm;
use crate::output::tell;
use crate::run::Cli;

const CLEAR_LINE: &str = "\r\x1b[K";

impl Host for Cli {
    fn progress(&self, progress: Progress) {
        let is_live = std::io::stderr().is_terminal() && !self.output.json;
        match progress {
            Progress::Step { done, total, what } if is_live => {
                let total = if total == 0 { String::new() } else { format!("/{total}") };
                tell(format_args!("{CLEAR_LINE}[{}{total}] {what}\r", done + 1))
            }
            Progress::Judged(line) if !self.output.json => {
                tell(format_args!("{}{line}\n", if is_live { CLEAR_LINE } else { "" }))
            }
            _ => {}
        }
    }

    fn confirm(&self, error: &Error) -> Option<Options> {
        confirm::go_on(self, error)
    }
}

/// Has Ctrl-C cancel a run, so that its tabs close and its report says so. A batch's runs share one listener.
fn cancel_on_interrupt(cli: &Cli) -> Arc<Canceler> {
    static CURRENT: Mutex<Weak<Canceler>> = Mutex::new(Weak::new());
    static LISTENING: Once = Once::new();
    let (canceler, client) = (Arc::<Canceler>::default(), cli.client.clone());
    *CURRENT.lock() = Arc::downgrade(&canceler);
    LISTENING.call_once(|| {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else { return };
        let first = {
            let _inside = runtime.enter();
            jawb_os::interrupted()
        };
        std::thread::spawn(move || {
            runtime.block_on(first);
            let current = CURRENT.lock().upgrade();
            // With no run to cancel, or at a second one, it ends the program as it always does.
            if let Some(canceler) = current {
                canceler.cancel(&client);
                runtime.block_on(async { jawb_os::interrupted().await });
            }
            std::process::exit(130)
        });
    });
    canceler
}

pub fn call(cli: &Cli, call: ToolCall) -> u8 {
    let start = RunStart { tool: call.name.clone(), input: call.input.clone() };
    let is_pass = |pending| cli.client.confirmation(pending).is_ok_and(|hold| hold.tab.is_none());
    if cli.options.await_confirm.as_ref().is_some_and(|pending| !is_pass(pending))
        || (cli.options.confirm_token.is_some() && !jawb_runner::is_api_tool(&cli.client, &call.name))
    {
        // Both go on with one command, and a run is many.
        return cli.send(&call);
    }
    let ran = jawb_runner::call(&cli.client, &cli.options, start, cli, &cancel_on_interrupt(cli));
    (std::io::stderr().is_terminal() && !cli.output.json).then(|| tell(CLEAR_LINE));
    jawb_runner::or_page_tool(ran, || confirm::call(cli, &call))
        .map_or_else(|own| cli.output.print(&*own), |ran| cli.output.print(&ran))
}
