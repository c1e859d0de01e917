//! Answering holds. This is behind the `approve` feature, so that a program that an agent drives need not link it.

use jawb_protocol::discovery::CONFIRM_TOKEN_FILE;
use jawb_protocol::{Approval, Code, Confirmation, Error, PendingId, Result, header};

use crate::Client;
use crate::client::{LONGEST, confirmation_route, exchange};

impl Client {
    /// Says that a person approved a hold, and waits for its action to run. Call it only after one has.
    pub fn approve(&self, pending: &PendingId, approval: &Approval) -> Result<Confirmation> {
        self.answer(pending, "approve", approval)
    }

    /// Denies a hold.
    pub fn deny(&self, pending: &PendingId) -> Result<Confirmation> {
        self.answer(pending, "deny", &serde_json::Map::new())
    }

    fn answer(&self, pending: &PendingId, verb: &str, body: &impl serde::Serialize) -> Result<Confirmation> {
        let path = self.data_dir().join(CONFIRM_TOKEN_FILE);
        let token = std::fs::read_to_string(&path).map_err(|error| {
            let hint = "Answer holds as the user who runs the daemon, with the same JAWB_DATA_DIR.";
            Error::new(Code::Unauthorized, format!("cannot read {}: {error}", path.display()), hint)
        })?;
        let connection = self.connect()?.header(header::CONFIRMER, token.trim().to_owned());
        exchange(&connection, &format!("{}/{verb}", confirmation_route(pending)?), Some(body), LONGEST)?.into_result()
    }
}
