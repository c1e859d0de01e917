//! What a check of a hub has found.

use std::fmt::{self, Display};

use jawb_extensions::index::Revocation;
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Error, Reason};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Report {
    pub listings: usize,
    /// The serial of the index that they were compared with, if there was one.
    pub compared_with: Option<u64>,
    pub faults: Vec<Fault>,
    /// The new revocations that are against nothing listed, which may be mistyped.
    pub unmatched: Vec<Revocation>,
}

#[derive(Serialize)]
pub struct Fault {
    pub file: String,
    /// `listing`, `package`, `changed`, `ownership` or `flagged`.
    pub kind: &'static str,
    pub message: String,
}

impl Report {
    pub(crate) fn note(&mut self, file: &str, kind: &'static str, message: impl Display) {
        self.faults.push(Fault { file: line(file), kind, message: line(&message.to_string()) });
    }

    /// The error that goes with its faults, if it has any.
    pub fn error(&self) -> Option<Error> {
        let message =
            format!("the hub has {} fault{}", self.faults.len(), if self.faults.len() == 1 { "" } else { "s" });
        let error =
            Error::new(Code::RunFailed, message, "Correct each, and run this again.").with_reason(Reason::BadListing);
        (!self.faults.is_empty()).then_some(error)
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.faults.iter().try_for_each(|Fault { file, kind, message }| writeln!(f, "{file}: {kind}: {message}"))?;
        for Revocation { id, version, sha256, .. } in &self.unmatched {
            let named: Vec<_> = [id, version, sha256].into_iter().flatten().cloned().collect();
            writeln!(f, "note: {} is revoked for good, and is nothing that is listed", named.join(" "))?;
        }
        let compared = self
            .compared_with
            .map_or("no earlier index to compare with".into(), |serial| format!("compared with index {serial}"));
        writeln!(f, "checked {} listing{}; {compared}", self.listings, if self.listings == 1 { "" } else { "s" })
    }
}
