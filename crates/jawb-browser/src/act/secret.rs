//! Fills in a vault secret. Afterwards, commands that could read the secret back in pieces are refused.

use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, hint};

use super::verify::Expect;
use crate::Tab;
use crate::tab::{Credentials, Node};

impl Tab {
    pub(super) async fn insert_secret(&self, node: Node, secret: String) -> Result<Expect> {
        self.secrets.note_filled(node);
        self.focus(node, "all").await?;
        let before = self.raw_value(node).await?;
        self.ask_of::<()>(node, "insertSecret", &[secret.as_str().into()]).await?;
        Ok(Expect::Value { before, wanted: secret })
    }

    /// Has the tab answer HTTP Basic and Digest challenges with `credentials` from now on.
    ///
    /// It fails if the session has answered as another user, since Chromium would go on sending that user's password.
    pub fn set_credentials(&self, credentials: Credentials) -> Result<()> {
        for (origin, earlier_user) in self.session.http_users.lock().iter() {
            if credentials(origin).is_some_and(|(user, _)| user != *earlier_user) {
                let message = format!("this session is signed in to {} as another user", excerpt(origin));
                let hint = hint!["The browser keeps that until it exits. Give this user a ", flag("session NAME"), "."];
                return Err(Error::new(Code::Usage, message, hint));
            }
        }
        self.secrets.set_credentials(credentials);
        Ok(())
    }

    /// Records that a person has used the tab. The page may now hold what the person typed.
    pub fn note_person(&self) {
        self.secrets.note_person();
    }

    /// Whether a person has used this tab, or any tab that is related to it as an opener or a popup.
    pub fn has_had_person(&self) -> bool {
        self.secrets.has_had_person()
    }

    /// Fails if a mock or an extension may have a script in the page, where it could read a secret.
    pub(crate) fn refuse_secret_after_foreign_script(&self) -> Result<()> {
        let (cause, hint) = if self.family.is_mocked() || self.family.has_had_site_tool() {
            ("whose popup or opener has had a mock or a site tool", hint![run("open URL"), " in a new tab."])
        } else if self.is_mocked() {
            ("that is mocked", hint![run("mock clear"), ", and load the page again."])
        } else if self.secrets.has_had_site_tool(self.document()) {
            ("in which a site tool has run", hint![run("reload"), " first."])
        } else {
            return Ok(());
        };
        let message = format!("a secret is not given to a page {cause}");
        Err(Error::new(Code::PolicyDenied, message, hint).with_reason(Reason::ScriptInPage))
    }

    /// Fails if the tab has held a secret. `what` names the operation, which could get the secret past the mask.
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
