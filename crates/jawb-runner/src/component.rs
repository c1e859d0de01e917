//! The tool of a WebAssembly component. It reaches pages and files only through this module.

use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_extensions::component::{Caller, Guest};
use jawb_extensions::is_file_name;
use jawb_sdk::protocol::access::{Sender, commands_of};
use jawb_sdk::protocol::component::{Message, Reply, Work};
use jawb_sdk::protocol::text::{excerpt, line};
use jawb_sdk::protocol::{Code, Envelope, Error, Reason, Result};
use serde_json::{Value, json};

use crate::Ending;
use crate::folder::Folder;
use crate::relay::{log, relay, returned};
use crate::session::Session;

struct Running<'a, 'b> {
    session: &'a mut Session<'b>,
    deadline: Instant,
}

pub fn run(session: &mut Session, guest: &Guest) -> Result<Ending> {
    let run = session.run;
    let name = run.tool.name.rsplit('.').next().unwrap_or_default().into();
    let deadline = Instant::now() + Duration::from_secs(run.extension.about.grants.max_run_seconds);
    guest
        .run(Work::Tool { name, input: json!(run.input).to_string() }, &mut Running { session, deadline })
        .map(returned)
}

impl Caller for Running<'_, '_> {
    fn check_going(&self) -> Result<()> {
        if Instant::now() > self.deadline {
            let about = &self.session.run.extension.about;
            let message = format!("{} may run for {} s", about.id, about.grants.max_run_seconds);
            let error = Error::new(Code::PolicyDenied, message, "If the extension is yours, raise max_run_seconds.");
            return Err(error.with_reason(Reason::RunLimit));
        }
        self.session.check_going()
    }

    fn answer(&mut self, request: Message) -> Result<Reply> {
        Ok(match request {
            Message::Command { name, fields } => Ok(json!(self.send(&name, &fields)).to_string()),
            Message::File { name, data } => self.write_file(&name, &data),
            _ => Err("that is no request".into()),
        })
    }

    fn log(&mut self, text: &str) {
        log(&self.session.run.extension.about.id, text);
    }
}

impl Running<'_, '_> {
    fn send(&mut self, name: &str, fields: &str) -> Envelope<Value> {
        // The daemon would refuse it too, but the name becomes part of an address on the way there.
        if !commands_of(Sender::Run).any(|command| command == name) {
            let message = format!("a run cannot use {}", excerpt(name));
            let error = Error::new(Code::PolicyDenied, message, "Send a page command, such as open or read.");
            return Envelope::new("send", Err(error.with_reason(Reason::OutsideRunScope)));
        }
        match serde_json::from_str(fields) {
            Ok(fields) => relay(self.session, name, fields),
            Err(error) => {
                let message = line(&format!("the fields are no JSON object: {error}"));
                Envelope::new(name, Err(Error::new(Code::Usage, message, "Give {} for no fields.")))
            }
        }
    }

    /// The guest has a folder to itself inside the granted one, so that it can replace no file of the user's.
    fn write_file(&self, name: &str, data: &str) -> Reply {
        let about = &self.session.run.extension.about;
        if about.grants.files.is_empty() {
            return Err("the manifest grants no folder".into());
        }
        if !is_file_name(name) {
            return Err(format!("{} is no plain name of a file", excerpt(name)));
        }
        let bytes = BASE64_STANDARD.decode(data).map_err(|error| error.to_string())?;
        let folder = Folder::given_or_named(self.session, None, &about.id);
        let written = folder.and_then(|folder| folder.write(name, bytes).map(|()| folder.place(name)));
        // The real cause may name a path of this machine, which is not the guest's to know.
        written.map_err(|error| {
            log(&about.id, &error.message);
            format!("{name} cannot be written")
        })
    }
}
