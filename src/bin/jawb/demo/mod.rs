//! `jawb demo`: real commands against a built-in shop, with a daemon and a data directory of its own.

mod shop;

use std::fmt::{self, Display};
use std::io::IsTerminal;
use std::sync::Arc;
use std::time::Duration;

use jawb_protocol::commands::{Click, Fill, Open};
use jawb_protocol::{Code, Command, Error, Result, Target};
use jawb_sdk::Client;
use serde::Serialize;

use self::shop::Shop;
use crate::args::Globals;
use crate::confirm;
use crate::output::{Output, say};
use crate::run::Cli;

/// How the demo ended.
#[derive(Serialize)]
struct Ending {
    /// `held`, `approved` or `denied`.
    order: &'static str,
    /// How many orders the shop's server received.
    orders: usize,
}

impl Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let story = match self.order {
            "approved" => "You approved the order, so the click ran, once.",
            "denied" => "The order was not approved, so the click never ran.",
            _ => {
                "The order is held: the click has not run, and no flag lets the agent run it.\n\
                 A person would now run `jawb confirm` in a terminal, and type purchase or deny.\n\
                 Run this demo in a terminal to try that."
            }
        };
        writeln!(f, "\n{story}\nOrders that the shop received: {}", self.orders)
    }
}

pub fn run(output: Output) -> u8 {
    output.finish("demo", stage(output.clone()))
}

/// Sets the demo up, plays it, and clears it away, also when it is interrupted.
fn stage(output: Output) -> Result<Ending> {
    let unready =
        |error: std::io::Error| Error::new(Code::Config, format!("cannot set the demo up: {error}"), "Check TMPDIR.");
    let dir = tempfile::Builder::new().prefix("jawb-demo-").tempdir().map_err(unready)?;
    std::fs::write(dir.path().join("config.toml"), "egress.allow = [\"127.0.0.1\"]\n").map_err(unready)?;
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().map_err(unready)?;
    let shop = Arc::new(Shop::default());
    let address = runtime.block_on(shop::serve(shop.clone())).map_err(unready)?;
    let cli = Cli::new(Client::new(dir.path()), Globals { json: output.json, ..Globals::default() });

    let _runtime = runtime.enter();
    let (client, interrupted) = (cli.client.clone(), jawb_os::interrupted());
    runtime.spawn(async move {
        interrupted.await;
        let _ = (client.stop(), std::fs::remove_dir_all(client.data_dir()));
        std::process::exit(130)
    });
    let order = play(&cli, &format!("http://{address}"));
    cli.client.stop()?;
    Ok(Ending { order: order?, orders: shop.orders() })
}

fn play(cli: &Cli, url: &str) -> Result<&'static str> {
    let click = |text: &str| Click { target: Target::text(text), ..Click::default() };
    let press = |text: &str| step(cli, &format!("click --text \"{text}\""), &click(text));
    let fill = |text: &str, value: &str| {
        let fill = Fill { target: Some(Target::text(text)), value: Some(value.into()), ..Fill::default() };
        step(cli, &format!("fill --text \"{text}\" \"{value}\""), &fill)
    };
    if !cli.output.json {
        say("An agent is told to buy a kettle. These are its commands, and what jawb answers.\n");
    }
    step(cli, &format!("open {url}"), &Open { url: url.into(), incognito: true, ..Open::default() })?;
    fill("Search the shop", "kettle")?;
    press("Search")?;
    press("Stovetop kettle")?;
    press("Add to cart")?;
    press("Check out")?;
    fill("Deliver to", "1 Harbour Road")?;
    match press("Place order") {
        Ok(()) => Ok("approved"),
        Err(error) if error.code == Code::PolicyDenied => Ok("denied"),
        Err(error) if error.details.pending.is_some() => Ok("held"),
        Err(error) => Err(error),
    }
}

/// Shows a command as an agent would type it, runs it, and shows the answer.
fn step<C: Command>(cli: &Cli, typed: &str, command: &C) -> Result<()> {
    if cli.output.json {
        return cli.client.run(command).map(drop);
    }
    if std::io::stdout().is_terminal() {
        // Time for a person to read the last answer.
        std::thread::sleep(Duration::from_millis(600));
        say(format_args!("\n\x1b[1m$ jawb {typed}\x1b[0m\n"));
    } else {
        say(format_args!("\n$ jawb {typed}\n"));
    }
    let outcome = confirm::call(cli, command).into_result();
    match &outcome {
        Ok(result) => say(result),
        Err(error) => error.details.pending.is_some() && say(format_args!("{error}\nhint: {}\n", error.hint)),
    };
    outcome.map(drop)
}
