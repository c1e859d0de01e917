//! `login`: a person signs in through a real window, or without a display through the app.

use jawb_protocol::commands::{Close, Command, Handoff, Login, Open, Options, Tally};
use jawb_protocol::{Envelope, Result, limit};

use crate::output::{Text, tell};
use crate::run::Cli;

pub fn run(cli: &Cli, url: String) -> u8 {
    crate::setup::offer_keyfile(cli);
    let options = Options { timeout_ms: cli.options.timeout_ms.or(Some(limit::TIMEOUT_MS)), ..cli.options.clone() };
    if !jawb_os::has_display() {
        return cli.output.print(&Envelope::new(Login::NAME, through_app(cli, url, options)));
    }
    let variable = |name: &str| Some((name.to_owned(), std::env::var(name).ok()?));
    let display = Login::DISPLAY_VARIABLES.into_iter().filter_map(variable).collect();
    tell("Sign in in the window that opens, then close it.\n");
    let saved: Envelope<Tally> = cli.client.call_as_person(&Login { url, display }, &options);
    cli.output.print(&saved)
}

/// Opens the page in a tab, and asks for that tab to be taken over.
fn through_app(cli: &Cli, url: String, options: Options) -> Result<Text> {
    let opened = cli.client.call(&Open { url, ..Open::default() }, &cli.options);
    for warning in &opened.warnings {
        tell(format_args!("{}: {}\n", warning.code, warning.message));
    }
    let options = Options { tab: Some(opened.into_result()?.tab), ..options };
    tell(
        "There is no display for a window, so the page waits in the app.\n\
         Run `jawb desktop --no-open` in another terminal, and open its address, through an SSH tunnel if need be.\n\
         Choose \"Take over\", sign in, and choose \"Hand back\".\n",
    );
    let signed_in = cli.client.call(&Handoff { reason: "Sign in here, then hand the tab back.".into() }, &options);
    cli.client.call(&Close { all: false }, &options);
    signed_in.into_result().map(|_| Text { text: "the login is in the profile\n".into() })
}
