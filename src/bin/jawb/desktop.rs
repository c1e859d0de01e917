//! `desktop`: runs the app until its window closes or it is interrupted, and pairs the codes that a person types.

use std::io::{BufRead, BufReader, IsTerminal};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use jawb_desktop::App;
use jawb_protocol::{Code, Error, PendingId, Result};
use jawb_sdk::Client;

use crate::output::{say, tell};
use crate::run::Cli;

const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(Args)]
pub struct DesktopArgs {
    /// Print its address, for any browser or an SSH tunnel, and open no window
    #[arg(long)]
    no_open: bool,
    /// Its loopback port [default: 4181, or a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open it at this hold. With --no-open, it ends by itself once nothing is held and nobody has it open
    #[arg(long, value_name = "PC")]
    hold: Option<PendingId>,
}

/// No pipe stands in for the person.
fn take_codes(app: Arc<App>) {
    if !std::io::stdin().is_terminal() {
        return tell("This is no terminal, so no further browser can be paired.\n");
    }
    tell("To pair another browser, open that address in it, and type its code here.\n");
    std::thread::spawn(move || {
        for typed in std::io::stdin().lines().map_while(std::io::Result::ok).filter(|line| !line.trim().is_empty()) {
            tell(app.pair(&typed).map_or_else(
                |error| format!("{}. {}\n", error.message, error.hint),
                |name| format!("paired {name}\n"),
            ));
        }
    });
}

fn print_address(cli: &Cli, url: &str) {
    if cli.output.json {
        cli.output.finish("desktop", Ok(url));
    } else {
        say(format_args!("{url}\n"));
    }
}

async fn serve(cli: &Cli, DesktopArgs { no_open, port, hold }: &DesktopArgs) -> Result<()> {
    let interrupted = jawb_os::interrupted();
    let app = match App::start(&cli.client, *port).await {
        Ok(app) => app,
        // Only the terminal of the running app can pair a browser, so its address alone would mislead.
        Err(error) if *no_open && hold.is_none() => return Err(error),
        Err(error) => {
            let Some(url) = App::running_address(&cli.client) else { return Err(error) };
            if !no_open {
                jawb_desktop::ask_for_window(&url, hold.as_ref())?;
            }
            print_address(cli, &url);
            return Ok(());
        }
    };
    if !no_open {
        app.open_window(hold.as_ref()).inspect_err(|_| app.stop())?;
    }
    print_address(cli, &app.url);
    take_codes(app.clone());
    let is_needed = || if *no_open { hold.is_none() || app.is_in_use() } else { app.has_window() };
    let unneeded = async {
        while is_needed() {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    };
    tokio::select! {
        () = interrupted => {}
        () = unneeded => {}
    }
    app.stop();
    Ok(())
}

/// Starts the app for `hold` without a window, unless it is running, and gives its address.
pub fn serve_in_background(client: &Client, hold: &PendingId) -> Option<String> {
    let mut command = Command::new(jawb_os::this_program().ok()?);
    command.args(["desktop", "--no-open", "--hold", hold.as_str()]).env("JAWB_DATA_DIR", client.data_dir());
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut app = jawb_os::spawn_detached(&mut command).ok()?;
    let address = BufReader::new(app.stdout.take()?).lines().next();
    std::thread::spawn(move || app.wait());
    address?.ok()
}

pub fn run(cli: &Cli, arguments: &DesktopArgs) -> u8 {
    let failed = |error| Error::new(Code::Config, format!("cannot start the app: {error}"), "Try again.");
    let served =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed).and_then(|runtime| {
            let served = runtime.block_on(serve(cli, arguments));
            runtime.shutdown_background();
            served
        });
    served.map_or_else(|error| cli.output.fail("desktop", error), |()| 0)
}
