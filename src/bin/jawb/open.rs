//! `open`, of an address or of a local page.

use std::path::Path;

use jawb_protocol::commands::{Open, OpenFiles};
use jawb_protocol::text::line;
use jawb_protocol::{Code, Command, Error, hint};
use jawb_sdk::local_page::is_path;

use crate::confirm;
use crate::run::Cli;

pub fn run(cli: &Cli, open: Open, allow_other_origins: bool) -> u8 {
    let usage = |message: &str, hint| cli.output.fail(Open::NAME, Error::new(Code::Usage, message, hint));
    if is_path(&open.url) {
        if open.session.is_some() || open.auth.is_some() {
            return usage(
                "a local page has a session of its own",
                hint!["Leave ", flag("session"), " and ", flag("auth"), " out."],
            );
        }
        let page = cli.client.local_page(Path::new(&open.url));
        return cli.try_send(page.map(|page| OpenFiles { allow_other_origins, ..page }));
    }
    if allow_other_origins {
        return usage("that flag is for a local page", hint!["Leave ", flag("allow-other-origins"), " out."]);
    }
    let mut envelope = confirm::call(cli, &open);
    if Path::new(&open.url).is_file() {
        let hint = format!("That was taken for an address. To open the file, put ./ before {}", line(&open.url));
        envelope.error = envelope
            .error
            .map(|error| if error.code == Code::ConfirmationRequired { error } else { error.with_hint(hint) });
    }
    cli.output.print(&envelope)
}
