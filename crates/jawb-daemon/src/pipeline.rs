//! What every command goes through, from its admission to its masked envelope.

use std::any::TypeId;
use std::sync::Arc;

use jawb_browser::{Job, Tab};
use jawb_protocol::{Class, Code, Command, Envelope, Error, Options, Result, Warning, limit};
use serde_json::value::RawValue;

use crate::call::{Call, Caller};
use crate::runs::Run;
use crate::{Daemon, gate};

/// An envelope whose result is already JSON.
pub type Answer = Envelope<Box<RawValue>>;

/// A command that the daemon can run. One without a class does not compile.
pub trait Handler: Command {
    /// The least that it is. The gate may find an act to be more.
    const CLASS: Class;
    /// Whether it leaves a step in the trace.
    const TRACED: bool = true;
    /// Whether only a person's app may send it.
    const PERSON: bool = false;

    fn run(self, call: &Call) -> impl Future<Output = Result<Self::Output>> + Send;

    /// Whether it takes `--await-confirm` itself, and then answers with what holds at that time.
    fn collects(&self) -> bool {
        matches!(Self::CLASS, Class::Config | Class::Extension)
    }

    /// The address that it is about, if that is not its tab's.
    fn address(&self) -> Option<&str> {
        None
    }

    /// Its result without the page, for when a hold keeps the page from answering.
    fn from_memory(_: &Tab) -> Option<Self::Output> {
        None
    }
}

/// Runs a command to its end, even if its caller goes away: half an act is worse than a whole one.
pub async fn execute<C: Handler>(daemon: Arc<Daemon>, caller: Caller, options: Options, command: C) -> Answer {
    let shared = daemon.clone();
    let running = tokio::spawn(async move {
        let mut call = Call::new(shared, caller, options, C::NAME, C::CLASS);
        call.fingerprint = call.daemon.digest(&(C::NAME, &command, call.options.allow_local_network));
        let admitted = await_pass(&mut call).await;
        match (
            if admitted.is_ok() { admit::<C>(&call, command.address().map(String::from)).await } else { admitted },
            &call.options.await_confirm,
        ) {
            (Err(error), _) => call.answer(Err::<(), _>(error), C::TRACED),
            (Ok(()), Some(_)) if command.collects() => call.answer(command.run(&call).await, C::TRACED),
            (Ok(()), Some(pending)) => {
                call.answer(call.collect(pending, Some(TypeId::of::<C::Output>())).await, C::TRACED)
            }
            (Ok(()), None) => {
                let outcome = call.in_time(command.run(&call)).await.or_else(|error| {
                    let tab = call.using.lock().clone().filter(|_| error.details.pending.is_some());
                    let remembered = tab.and_then(|tab| C::from_memory(&tab)).ok_or_else(|| error.clone())?;
                    call.step.lock().pending.clone_from(&error.details.pending);
                    call.job.warn(Warning::hold_pending(format!(
                        "this is the page as it was last seen: {}. {}",
                        error.message, error.hint
                    )));
                    Ok(remembered)
                });
                call.answer(outcome, C::TRACED)
            }
        }
    });
    let answer = running.await.unwrap_or_else(|error| Envelope::new(C::NAME, Err(broken(error))));
    if !C::PAGE_TEXT {
        return answer;
    }
    daemon.vault.concealed(answer).unwrap_or_else(|error| Envelope::new(C::NAME, Err(error))).untrusted()
}

/// With `--await-confirm` of a hold whose approval is a pass, waits for that, so that the command can then run.
async fn await_pass(call: &mut Call) -> Result<()> {
    let held =
        call.options.await_confirm.as_ref().and_then(|pending| call.daemon.holds.seen_by(pending, &call.caller).ok());
    if let Some(held) = held.filter(|held| held.is_pass()) {
        call.collect(&held.id, None).await?;
        (call.options.await_confirm, call.job) = (None, Job::new(call.job.timeout()));
        call.step.lock().reason = None;
    }
    Ok(())
}

/// What comes before any command: the settings as they are now, and its options.
async fn admit<C: Handler>(call: &Call, address: Option<String>) -> Result<()> {
    // What is polled would take the warning away from a command whose answer is read.
    match (C::CLASS != Class::Config && C::TRACED).then(|| call.daemon.load_config(false)) {
        Some(Ok(Some(held))) => call.job.warn(held.announcement()),
        Some(Err(error)) => call.job.warn(Warning::config_not_applied(format!(
            "{}. {} The settings in force stay.",
            error.message, error.hint
        ))),
        _ => {}
    }
    check(&call.options)?;
    call.daemon.shield_desktop();
    if C::PERSON && !call.caller.is_person {
        return Err(crate::http::confirmer_required());
    }
    // A key can wait for its own hold, and give a call up, from anywhere.
    call.with_key(|key| if matches!(C::NAME, "outcome" | "cancel") { Ok(()) } else { call.check_installation(key) })?;
    call.in_run(Run::admit)?;
    // `tools` checks this itself, since a key without `read` may list its extensions' tools.
    if (crate::runs::check_scope(C::NAME).is_ok() && C::NAME != "tools") || C::NAME == "handoff" {
        call.check_class(if call.options.allow_local_network { Class::LocalNetwork } else { C::CLASS })?;
    }
    call.options
        .profile
        .iter()
        .try_for_each(|name| call.check_session(&format!("profile:{}", name.trim().to_lowercase())))?;
    if matches!(C::CLASS, Class::Read | Class::Download) && crate::runs::check_scope(C::NAME).is_ok()
        || C::NAME == "downloads-save"
    {
        let tab = call.daemon.fleet.tab(call.options.tab.as_ref(), &call.caller.agent).ok();
        let url = match address {
            Some(address) => Some(jawb_browser::parse_url(&address)?.into()),
            None => tab.filter(|tab| call.check_tab(tab).is_ok() && !call.is_kept_from(tab)).map(|tab| tab.url()),
        };
        call.pass(C::CLASS, url.as_deref(), None)?;
    }
    call.in_run(|run| {
        let held = call.options.await_confirm.as_ref().map(|pending| call.daemon.holds.get(pending)).transpose()?;
        held.map_or(Ok(()), |held| run.check_tab(&call.daemon, &*call.daemon.fleet.tab(held.subject.tab.as_ref(), "")?))
    })?;
    if let Some(name) = &call.options.profile {
        call.store().await?.profile(&crate::vault::name_of("profile", name, "")?)?;
    }
    if call.options.allow_local_network && call.options.await_confirm.is_none() {
        gate::allow_local_network(call)?;
    }
    Ok(())
}

fn check(options: &Options) -> Result<()> {
    match options.timeout_ms {
        Some(0) => Err(Error::new(Code::Usage, "a deadline of 0 ms cannot be met", "Give --timeout-ms 1 or more.")),
        Some(ms) if ms > limit::TIMEOUT_MS => {
            let hint = format!("Give --timeout-ms {} or less.", limit::TIMEOUT_MS);
            Err(Error::new(Code::Limit, "a deadline is an hour at most", hint))
        }
        _ => Ok(()),
    }
}

pub fn broken(cause: impl std::fmt::Display) -> Error {
    tracing::error!("a command failed inside the daemon: {cause}");
    Error::new(
        Code::DaemonUnavailable,
        "the command failed inside the daemon",
        "Run `jawb daemon logs`, and report it.",
    )
}
