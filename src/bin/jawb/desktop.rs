//! `desktop`: runs the app until its window closes or it is interrupted, and pairs the codes that a person types.

use std::io::IsTerminal;
use std::sync::Arc;

use jawb_desktop::App;
use jawb_protocol::{Code, Error, Result};

use crate::output::{say, tell};
use crate::run::Cli;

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

async fn serve(cli: &Cli, opens: bool, port: Option<u16>) -> Result<()> {
    let (interrupted, app) = (jawb_os::interrupted(), App::start(&cli.client, port).await?);
    let mut window = opens.then(|| app.open_window()).transpose().inspect_err(|_| app.stop())?;
    match cli.output.json {
        true => drop(cli.output.finish("desktop", Ok(&app.url))),
        false => drop(say(format_args!("{}\n", app.url))),
    }
    take_codes(app.clone());
    let closed = async {
        while window.as_mut().is_none_or(|window| matches!(window.try_wait(), Ok(None))) {
            tokio::time::sleep(std::time::Duration::from_millis(250)).await;
        }
    };
    tokio::select! {
        () = interrupted => {}
        () = closed => {}
    }
    window.iter_mut().for_each(|window| _ = window.kill());
    app.stop();
    Ok(())
}

pub fn run(cli: &Cli, opens: bool, port: Option<u16>) -> u8 {
    let failed = |error| Error::new(Code::Config, format!("cannot start the app: {error}"), "Try again.");
    let served =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed).and_then(|runtime| {
            let served = runtime.block_on(serve(cli, opens, port));
            runtime.shutdown_background();
            served
        });
    served.map_or_else(|error| cli.output.fail("desktop", error), |()| 0)
}
