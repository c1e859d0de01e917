//! What the two kinds of code share: their commands are sent from here, under their run.

use std::io::Write;

use jawb_sdk::protocol::text::{cut, line};
use jawb_sdk::protocol::{Code, Envelope, Error, Options};
use serde_json::{Map, Value};

use crate::Ending;
use crate::session::Session;

const SHOWN_BYTES: usize = 6000;

/// Sends one command as the code gave it, but with no confirm: those are the caller's to give.
pub fn relay(session: &mut Session, name: &str, mut fields: Map<String, Value>) -> Envelope<Value> {
    let given = Options::FIELDS.iter().filter_map(|name| fields.remove_entry(*name)).collect();
    let mut options = match serde_json::from_value(Value::Object(given)) {
        Ok(given) => Options { yes: session.options.yes, confirm_token: None, ..given },
        Err(error) => {
            return Envelope::new(name, Err(Error::new(Code::Usage, line(&error.to_string()), "Correct that field.")));
        }
    };
    let has_session =
        options.tab.is_some() || options.profile.is_some() || fields.get("incognito") == Some(&true.into());
    if name == "open" && !has_session {
        let first = session.run.extension.about.grants.sessions.first().and_then(|own| own.strip_prefix("profile:"));
        options.profile = session.options.profile.clone().or(first.map(String::from));
        fields.insert("incognito".into(), options.profile.is_none().into());
    }
    session.announce(name);
    let mut envelope = session.stepper.call_by_name(name, &fields, &options);
    while let Some(Options { confirm_token, await_confirm, .. }) =
        envelope.error.as_ref().and_then(|own| session.host.confirm(own))
    {
        envelope =
            session.stepper.call_by_name(name, &fields, &Options { confirm_token, await_confirm, ..options.clone() });
    }
    if let Some(Error { code: Code::ConfirmationRequired, details, hint, .. }) = &mut envelope.error {
        session.has_hold |= details.pending.is_some();
        if details.confirm_token.take().is_some() {
            *hint = "If the user wants this, they can run `jawb tool call` in a terminal, or with `--yes`.".into();
        }
    }
    envelope
}

/// Writes what the code of the extension `id` has logged to stderr.
pub fn log(id: &str, text: &str) {
    for logged in text.lines() {
        let _ = writeln!(std::io::stderr(), "[{id}] {}", cut(&line(logged), 2000));
    }
}

/// The end of a tool that has returned `output`.
pub fn returned(output: Value) -> Ending {
    let json = line(&output.to_string());
    let rest = if json.len() > SHOWN_BYTES { "\nomitted: the rest; the JSON form has it" } else { "" };
    Ending(output, format!("{}{rest}\n", &json[..json.floor_char_boundary(SHOWN_BYTES)]), None)
}
