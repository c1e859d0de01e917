//! Asks the person at the terminal. No flag, pipe or variable stands in for them.

use std::fmt::{self, Display};
use std::io::IsTerminal;

use jawb_os::verifier::TerminalAgent;
use jawb_protocol::commands::Status;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{
    Approval, Code, Command, Confirmation, Denial, Envelope, Error, HoldKind, HoldState, Options, PendingId, Result,
    wire_name,
};
use serde::Serialize;

use crate::card::Card;
use crate::output::tell;
use crate::run::Cli;

/// Whether there is a person to ask.
pub fn can_ask(cli: &Cli) -> bool {
    !cli.output.json && !cli.options.yes && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
}

/// Shows `question`, and reads one line, in lower case.
pub fn ask(question: impl Display) -> String {
    tell(question);
    let mut answer = String::new();
    if std::io::stdin().read_line(&mut answer).unwrap_or(0) == 0 {
        tell("\n");
    }
    answer.trim().to_lowercase()
}

pub fn agrees(question: impl Display) -> bool {
    matches!(ask(format_args!("{question} [y/N] ")).as_str(), "y" | "yes")
}

/// Sends a command. If it needs a confirm or is held, and there is a person to ask, it asks and goes on.
pub fn call<C: Command>(cli: &Cli, command: &C) -> Envelope<C::Output> {
    let mut envelope = cli.client.call(command, &cli.options);
    while let Some(options) = envelope.error.as_ref().and_then(|error| go_on(cli, error)) {
        envelope = cli.client.call(command, &options);
    }
    envelope
}

/// Asks about `error`, if a person can settle it, and gives the options with which its command goes on.
pub fn go_on(cli: &Cli, error: &Error) -> Option<Options> {
    if error.code != Code::ConfirmationRequired || !can_ask(cli) {
        return None;
    }
    if let Some(token) = &error.details.confirm_token {
        let agreed = agrees(format_args!("{}. Go ahead?", error.message));
        return agreed.then(|| Options { confirm_token: Some(token.clone()), ..cli.options.clone() });
    }
    let pending = error.details.pending.as_ref()?;
    match put_to_person(cli, pending) {
        Err(why) if !has_ended(cli, pending) => {
            (why.code == Code::PolicyDenied).then(|| tell(format_args!("{why}\n")));
            None
        }
        // However it was answered, here or elsewhere, its outcome is the command's.
        _ => Some(Options { await_confirm: Some(pending.clone()), ..cli.options.clone() }),
    }
}

fn has_ended(cli: &Cli, pending: &PendingId) -> bool {
    cli.client.confirmation(pending).is_ok_and(|record| record.state != HoldState::Pending)
}

/// `jawb confirm`.
pub fn command(cli: &Cli, pending: Option<PendingId>) -> u8 {
    match pending {
        None => cli.output.print(
            &Envelope::new("confirm", cli.client.confirmations().map(|confirmations| Pending { confirmations }))
                .untrusted(),
        ),
        Some(pending) => {
            cli.output.print(&Envelope::new("confirm", put_to_person(cli, &pending).map(Answered)).untrusted())
        }
    }
}

/// Shows a hold, and passes on what the person types. `confirm.token` is read only after that.
fn put_to_person(cli: &Cli, pending: &PendingId) -> Result<Confirmation> {
    let record = cli.client.confirmation(pending)?;
    let still_held = |message: &str| {
        let hint = format!("A person must run `jawb confirm {pending}` in a terminal, without --json or --yes.");
        Error::new(Code::ConfirmationRequired, message, hint).with(|details| {
            (details.pending, details.class, details.kind) = (Some(pending.clone()), Some(record.class), record.kind);
            details.summary = Some(record.summary.clone());
        })
    };
    if record.state != HoldState::Pending {
        let reason = record.reason.as_deref().unwrap_or("already_approved");
        return Err(jawb_protocol::refusal(pending, reason));
    }
    if !can_ask(cli) {
        return Err(still_held("only a person at a terminal can answer a hold"));
    }
    let (word, is_step) = (record.class.word(), record.kind == Some(HoldKind::Step));
    let steps = if is_step { " this step alone, steps to approve this tab's steps here for 10 minutes" } else { "" };
    let typed = ask(format_args!("{}\nType {word} to approve{steps}, or deny: ", Card(&record)));
    if typed == "deny" {
        return cli.client.deny(pending, &Denial { device: None });
    }
    if typed != word && !(is_step && typed == "steps") {
        return Err(still_held("that was none of the words, so it is still held")
            .with_hint(format!("Run `jawb confirm {pending}` again, and type {word} or deny.")));
    }
    let status = cli.client.run(&Status {})?;
    let _agent = (status.approval_assurance == "verified").then(|| TerminalAgent::start(status.pid));
    cli.client.approve(pending, &Approval { digest: record.digest.clone(), steps: typed == "steps", device: None })
}

#[derive(Serialize)]
struct Pending {
    confirmations: Vec<Confirmation>,
}

impl Display for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Confirmation { pending, summary, expires_in_ms, .. } in &self.confirmations {
            let url = cut(&line(summary.url.as_deref().unwrap_or_default()), 100);
            writeln!(f, "{pending} {summary} {url} ({} s left)", expires_in_ms / 1000)?;
        }
        writeln!(
            f,
            "{}",
            if self.confirmations.is_empty() { "nothing is held" } else { "Answer one with `jawb confirm PC`." }
        )
    }
}

#[derive(Serialize)]
#[serde(transparent)]
struct Answered(Confirmation);

impl Display for Answered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.confirmed_via {
            Some(via) => writeln!(f, "approved {}\nconfirmed_via: {}", self.0.pending, wire_name(&via)),
            None => writeln!(f, "denied {}; nothing ran", self.0.pending),
        }
    }
}
