//! How a person's approval reaches a hold: through the terminal or the system's own dialog, and through the verifier.

use std::sync::Arc;
use std::time::Duration;

use jawb_os::verifier::{self, Unverified};
use jawb_policy::settings::{Assurance, Channel, Settings};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Approval, Code, Confirmation, ConfirmedVia, Error, HoldKind, Result};

use crate::Daemon;
use crate::holds::{Held, Subject};

/// A check that finds nobody to ask is over by then.
const FOR_THE_VERIFIER: Duration = Duration::from_secs(2);

/// Whether approvals must pass the system's verifier.
pub fn must_verify(settings: &Settings) -> bool {
    settings.assurance == Assurance::Verified || (settings.assurance != Assurance::Asserted && verifier::is_available())
}

impl Daemon {
    /// The open hold on `subject`, and whether it is new. Whoever makes one must see it to its `finish`.
    pub fn raise(self: &Arc<Self>, mut subject: Subject, settings: Arc<Settings>) -> Result<(Arc<Held>, bool)> {
        let (owner, key) =
            subject.tab.as_ref().map(|tab| (self.fleet.owner_of(tab), self.key_of(tab))).unwrap_or_default();
        let tab = subject.tab.as_ref().and_then(|tab| self.fleet.tab(Some(tab), "").ok());
        // Any holder of the token can list holds, so one that a person raises has nothing that they typed.
        let is_persons = tab.is_some_and(|tab| self.desk.is_taken(&tab));
        if is_persons {
            subject.summary.form.clear();
        }
        let (held, new) = self.holds.raise(subject, settings.approval_timeout_s, self.desk.is_online())?;
        if is_persons && new {
            held.claim_for_person();
        } else if !held.is_persons() {
            held.name_asker(&owner.unwrap_or_default(), key.as_deref());
        }
        if new {
            tokio::spawn(self.clone().prompt(held.clone(), settings));
        }
        Ok((held, new))
    }

    /// An approval that a terminal or the desktop app passes on.
    pub async fn approve(&self, held: &Held, approval: &Approval) -> Result<Confirmation> {
        let (settings, refusal) = (self.settings(), |reason| held.about(jawb_protocol::refusal(&held.id, reason)));
        held.can_approve(&approval.digest)?;
        if approval.steps && held.subject.kind != Some(HoldKind::Step) {
            return Err(Error::new(
                Code::Usage,
                "only a step can be approved with `steps`",
                "Approve it by itself, or deny it.",
            ));
        }
        let (channel, asserted, verified_via) = match approval.device {
            Some(_) => (Channel::Desktop, ConfirmedVia::DesktopAsserted, ConfirmedVia::DesktopVerified),
            None => (Channel::Terminal, ConfirmedVia::TtyAsserted, ConfirmedVia::TtyVerified),
        };
        if !settings.channels.contains(&channel) {
            return Err(refusal("channel_disabled"));
        }
        if !must_verify(&settings) {
            return held.approve(approval, asserted).await;
        }
        if approval.steps {
            // That dialog asks about one step only.
            held.unprompt.notify_one();
        }
        let asking = tokio::time::timeout(FOR_THE_VERIFIER, self.verifying.lock())
            .await
            .map_err(|_| refusal("verification_in_progress"))?;
        let verified = verify(held, approval.steps).await;
        drop(asking);
        held.can_approve(&approval.digest)?;
        match verified {
            Ok(()) => held.approve(approval, verified_via).await,
            Err(Unverified::Canceled) => Err(refusal("verification_canceled")),
            Err(Unverified::Failed) => Err(refusal("verification_failed")),
            Err(Unverified::Unavailable(why)) => {
                let error = refusal("verification_unavailable");
                Err(Error { message: format!("{}: {}", error.message, line(&why)), ..error })
            }
        }
    }

    /// The `prompt` channel: raises the system's dialog, one at a time.
    async fn prompt(self: Arc<Self>, held: Arc<Held>, settings: Arc<Settings>) {
        let in_app = self.desk.is_online()
            && settings.channels.contains(&Channel::Desktop)
            && settings.channels.first() != Some(&Channel::Prompt);
        if in_app || !settings.channels.contains(&Channel::Prompt) || !must_verify(&settings) {
            return;
        }
        let asking = self.verifying.lock().await;
        // A page that asks again at once cannot wear a person down.
        if self.holds.was_just_denied(held.subject.tab.as_ref()) {
            return;
        }
        let verified = tokio::select! {
         verified = verify(&held, false) => verified,
         () = held.unprompt.notified() => return,
        };
        if verified == Err(Unverified::Canceled) {
            let _ = held.deny("prompt").await;
        }
        drop(asking);
        if verified.is_ok() {
            let _ = held
                .approve(
                    &Approval { digest: held.subject.digest.clone(), steps: false, device: None },
                    ConfirmedVia::PromptVerified,
                )
                .await;
        }
    }
}

/// Asks the system, for as long as `held` waits.
async fn verify(held: &Held, steps: bool) -> Result<(), Unverified> {
    if !verifier::is_available() {
        return Err(Unverified::Unavailable(format!("{} is not set up", verifier::NAME)));
    }
    let Subject { summary, kind, profile, .. } = &held.subject;
    let host = held.subject.site().unwrap_or("an unknown site".into());
    let amount = summary.amount.as_deref().unwrap_or("an amount that the page does not make clear");
    let profile = profile.as_ref().map_or("incognito".into(), |name| format!("profile {name}"));
    let message = match kind {
        Some(HoldKind::Order) => format!("jawb: approve a purchase on {host} of {amount} ({profile})"),
        Some(HoldKind::Step) if steps => format!("jawb: approve the steps of a checkout on {host} ({profile})"),
        Some(HoldKind::Step) => format!("jawb: approve one step of a checkout on {host} ({profile})"),
        None => format!("jawb: approve {summary}"),
    };
    let message = cut(&line(&message), 400);
    tokio::select! {
        biased;
        () = held.answered() => Err(Unverified::Failed),
        verified = verifier::verify(&message) => verified,
    }
}
