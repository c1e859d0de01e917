//! Fills a vault secret, and closes the ways by which a command could then get it back in pieces.

use jawb_protocol::{Code, Error, Reason, Result, hint};

use super::verify::Expect;
use crate::Tab;
use crate::tab::Node;

impl Tab {
    pub(super) async fn insert_secret(&self, node: Node, secret: String) -> Result<Expect> {
        self.secrets.note_filled(node);
        self.focus(node, "all").await?;
        let before = self.raw_value(node).await?;
        self.ask_of::<()>(node, "insertSecret", &[secret.as_str().into()]).await?;
        Ok(Expect::Value { before, wanted: secret })
    }

    /// Notes that a person has used the tab, whose page may now hold what they typed.
    pub fn note_person(&self) {
        self.secrets.note_person();
    }

    /// Whether a person has used it, or a tab that is tied to it by opening.
    pub fn has_had_person(&self) -> bool {
        self.secrets.has_had_person()
    }

    /// Fails if the tab has had a secret, which `what` could take out past the mask.
    pub(crate) fn refuse_after_secret(&self, what: &str) -> Result<()> {
        if !self.secrets.has_had_secret() {
            return Ok(());
        }
        let message =
            format!("{what} is refused in a tab that has had a vault secret filled, or that a person has used");
        Err(Error::new(Code::PolicyDenied, message, hint!["Use ", command("observe"), ", `read` and ids instead."])
            .with_reason(Reason::SecretInTab))
    }
}
