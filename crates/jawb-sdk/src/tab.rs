//! A tab as an object, whose commands give a hold as a value.

use jawb_protocol::commands::{
    Acted, Check, Click, Close, Closed, Fill, Observe, Open, Opened, Press, Read, Reading, Select, Wait, Waited,
};
use jawb_protocol::{Command, Envelope, Observation, Options, PendingId, Result, Summary, TabId, Target, Warning};

use crate::Client;

/// One tab. Its commands go to it, whichever tab is the agent's current one.
pub struct Tab {
    client: Client,
    /// The page as it was when the tab opened.
    pub opened: Opened,
    /// The warnings that came with that page.
    pub warnings: Vec<Warning>,
}

/// The answer to a command in a [`Tab`].
#[must_use = "the command may have failed, or may be held"]
pub struct Reply<T> {
    /// What the caller should know besides, also when the command failed.
    pub warnings: Vec<Warning>,
    /// Present if the command has not run, because it waits for a person.
    pub hold: Option<Hold<T>>,
    outcome: Result<T>,
}

/// A command that waits for a person.
pub struct Hold<T> {
    /// What the person gives to `jawb confirm`.
    pub pending: PendingId,
    /// What would happen.
    pub summary: Option<Summary>,
    ask_for_outcome: Box<dyn FnOnce() -> Reply<T> + Send>,
}

impl<T> Reply<T> {
    /// The command's result. If it is held, that is `E_CONFIRMATION_REQUIRED`.
    pub fn result(self) -> Result<T> {
        self.outcome
    }
}

impl<T> Hold<T> {
    /// Waits until the hold has ended, and gives the command's answer. A denied or expired hold is an error there.
    pub fn wait(self) -> Reply<T> {
        (self.ask_for_outcome)()
    }
}

impl Client {
    /// Opens `url` in a new tab. If that is held, as a key's first use is, this waits for the person.
    pub fn open(&self, url: impl Into<String>) -> Result<Tab> {
        self.open_with(&Open { url: url.into(), ..Open::default() }, &Options::default())
    }

    /// Like [`Self::open`], with a session, a viewport or a profile.
    pub fn open_with(&self, open: &Open, options: &Options) -> Result<Tab> {
        let mut reply = send(self.clone(), open.clone(), options.clone());
        while let Some(hold) = reply.hold.take() {
            reply = hold.wait();
        }
        Ok(Tab { client: self.clone(), opened: reply.outcome?, warnings: reply.warnings })
    }
}

fn send<C: Command + Send + 'static>(client: Client, command: C, options: Options) -> Reply<C::Output> {
    let mut envelope: Envelope<C::Output> = client.call(&command, &options);
    let warnings = std::mem::take(&mut envelope.warnings);
    let outcome = envelope.into_result();
    let held = outcome.as_ref().err().filter(|error| error.code == jawb_protocol::Code::ConfirmationRequired);
    let hold = held.and_then(|error| {
        let pending = error.details.pending.clone()?;
        let options = Options { await_confirm: Some(pending.clone()), timeout_ms: None, ..options };
        let ask_for_outcome = Box::new(move || send(client, command, options));
        Some(Hold { pending, summary: error.details.summary.clone(), ask_for_outcome })
    });
    Reply { warnings, hold, outcome }
}

impl Tab {
    /// Its id.
    pub fn id(&self) -> &TabId {
        &self.opened.tab
    }

    /// Runs any command in this tab.
    pub fn call<C: Command + Send + 'static>(&self, command: C) -> Reply<C::Output> {
        self.call_with(command, Options::default())
    }

    /// Like [`Self::call`], with a deadline or a confirm token.
    pub fn call_with<C: Command + Send + 'static>(&self, command: C, options: Options) -> Reply<C::Output> {
        send(self.client.clone(), command, Options { tab: Some(self.id().clone()), ..options })
    }

    /// Lists what a person sees.
    pub fn observe(&self) -> Reply<Observation> {
        self.call(Observe::default())
    }

    /// Gives the page's main content as Markdown.
    pub fn read(&self) -> Reply<Reading> {
        self.call(Read::default())
    }

    /// Clicks an element.
    pub fn click(&self, target: Target) -> Reply<Acted> {
        self.call(Click { target, ..Click::default() })
    }

    /// Sets a field.
    pub fn fill(&self, target: Target, value: impl Into<String>) -> Reply<Acted> {
        self.call(Fill { target: Some(target), value: Some(value.into()), ..Fill::default() })
    }

    /// Chooses an option by its label.
    pub fn select(&self, target: Target, option: impl Into<String>) -> Reply<Acted> {
        self.call(Select { target, options: vec![option.into()], ..Select::default() })
    }

    /// Ticks a checkbox, a radio button or a switch.
    pub fn check(&self, target: Target) -> Reply<Acted> {
        self.call(Check { target, ..Check::default() })
    }

    /// Presses a key, such as `Enter`.
    pub fn press(&self, key: impl Into<String>) -> Reply<Acted> {
        self.call(Press { key: key.into(), ..Press::default() })
    }

    /// Waits for a condition, such as `text:Results`.
    pub fn wait(&self, condition: impl Into<String>) -> Reply<Waited> {
        self.call(Wait { condition: condition.into(), target: None })
    }

    /// Closes it.
    pub fn close(self) -> Reply<Closed> {
        self.call(Close::default())
    }
}
