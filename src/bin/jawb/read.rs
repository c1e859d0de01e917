//! `read`.

use jawb_protocol::Command;
use jawb_protocol::commands::Read;
use jawb_protocol::text::line;

use crate::args::LookArgs;
use crate::confirm;
use crate::output::{Text, tell};
use crate::run::{Cli, variant};

pub fn run(cli: &Cli, look: LookArgs, format: &str, reader: Option<String>) -> u8 {
    let LookArgs { url, full, element, page, show_hidden, js } = look;
    let command = match variant(format, "a format") {
        Ok(format) => Read { url, format, element, full, page, show_hidden, js, reader },
        Err(error) => return cli.output.fail(Read::NAME, error),
    };
    if command.reader.is_none() || cli.output.json {
        return cli.send(&command);
    }
    // Only the data goes to stdout, so that it can be piped or saved as it is.
    let envelope = confirm::call(cli, &command);
    if let Some(reading) = &envelope.result {
        let status = reading.status.filter(|status| *status >= 400).map(|status| format!(" (HTTP {status})"));
        tell(format_args!("untrusted page content from {}{}\n", line(&reading.url), status.unwrap_or_default()));
        reading.hints().iter().for_each(|hint| tell(format_args!("{hint}\n")));
    }
    cli.output.print(&envelope.map(|reading| Text { text: reading.content }))
}
