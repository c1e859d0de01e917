//! Answering holds. This is behind the `approve` feature, so that a program that an agent drives need not link it.

use jawb_protocol::discovery::CONFIRM_TOKEN_FILE;
use jawb_protocol::{
    Approval, Code, Command, Confirmation, Denial, Envelope, Error, Options, PendingId, Result, header,
};

use crate::Client;
use crate::client::{Body, LONGEST, confirmation_route, exchange};

impl Client {
    /// Says that a person approved a hold, and waits for its action to run. Call it only after one has.
    pub fn approve(&self, pending: &PendingId, approval: &Approval) -> Result<Confirmation> {
        self.answer(pending, "approve", approval)
    }

    /// Denies a hold.
    pub fn deny(&self, pending: &PendingId, denial: &Denial) -> Result<Confirmation> {
        self.answer(pending, "deny", denial)
    }

    /// Sends `body` to any route under `/v1` for a person, who may pause a tab and use it. Call it only for one.
    pub fn as_person(&self, route: &str, body: &serde_json::Value) -> jawb_protocol::Envelope<serde_json::Value> {
        let sent = self.confirmer().and_then(|connection| exchange(&connection, route, Some(body), LONGEST));
        sent.unwrap_or_else(|error| jawb_protocol::Envelope::new(route, Err(error)))
    }

    /// Like [`Self::as_person`], for a typed command.
    pub fn call_as_person<C: Command>(&self, command: &C, options: &Options) -> Envelope<C::Output> {
        let sent = self
            .confirmer()
            .and_then(|connection| exchange(&connection, C::NAME, Some(&Body { command, options }), LONGEST));
        sent.unwrap_or_else(|error| Envelope::new(C::NAME, Err(error)))
    }

    /// The open holds and tabs, at each change and every second. While it is read, a device counts as online.
    pub fn desk(&self) -> Result<impl Iterator<Item = jawb_protocol::commands::Desk> + use<>> {
        crate::client::stream(&self.confirmer()?, "desk")
    }

    fn answer(&self, pending: &PendingId, verb: &str, body: &impl serde::Serialize) -> Result<Confirmation> {
        exchange(&self.confirmer()?, &format!("{}/{verb}", confirmation_route(pending)?), Some(body), LONGEST)?
            .into_result()
    }

    fn confirmer(&self) -> Result<crate::connection::Connection> {
        let connection = self.connect()?;
        let path = self.data_dir().join(CONFIRM_TOKEN_FILE);
        let token = std::fs::read_to_string(&path).map_err(|error| {
            let hint = "Answer holds as the user who runs the daemon, with the same JAWB_DATA_DIR.";
            Error::new(Code::Unauthorized, format!("cannot read {}: {error}", path.display()), hint)
        })?;
        Ok(connection.header(header::CONFIRMER, token.trim().to_owned()))
    }
}
