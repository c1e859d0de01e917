//! What every command goes through, from its parsed body to its masked envelope.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jawb_browser::Job;
use jawb_protocol::access::{Access, Loads, PageText};
use jawb_protocol::{Class, Code, Envelope, Error, Options, PendingId, Result, Warning, hint, limit};
use serde_json::value::{RawValue, to_raw_value};

use crate::authorize::{authorize, authorize_answer, place_of};
use crate::call::{Answer, Call};
use crate::daemon::Daemon;
use crate::failure::internal;
use crate::handler::Handler;
use crate::state::caller::Caller;
use crate::weakening;

/// Runs a command to its end, even if its caller goes away: half an act is worse than a whole one.
pub async fn execute<C: Handler>(daemon: Arc<Daemon>, caller: Caller, options: Options, command: C) -> Answer {
    let mut call = Call::new(daemon.clone(), caller, options, C::NAME, C::ACCESS.class);
    // The server drops this function's future when the caller goes away.
    let _caller = call.follow_caller();
    let work = async move {
        let outcome = run(&mut call, command).await.and_then(as_json);
        finish(call, outcome, C::TRACED)
    };
    run_as_task(&daemon, C::NAME, &C::ACCESS, work.boxed()).await
}

/// Runs `work` in a task of its own, and masks its answer. It is boxed so that this is compiled once for all commands.
async fn run_as_task(daemon: &Daemon, name: &str, access: &Access, work: BoxFuture<'static, Answer>) -> Answer {
    let answer = tokio::spawn(work).await.unwrap_or_else(|panic| Envelope::new(name, Err(internal(panic))));
    if access.page_text == PageText::Never {
        return answer;
    }
    daemon.masks.conceal_answer(answer).unwrap_or_else(|error| Envelope::new(name, Err(error))).untrusted()
}

fn finish(call: Call, outcome: Result<Box<RawValue>>, is_traced: bool) -> Answer {
    let (spare, daemon) = (call.tab_use.take_spare(), call.daemon.clone());
    let answer = call.answer(outcome, is_traced);
    if let Some(spare) = spare {
        daemon.spare_tabs.offer(spare);
    }
    answer
}

fn as_json(result: impl serde::Serialize) -> Result<Box<RawValue>> {
    to_raw_value(&result).map_err(internal)
}

async fn run<C: Handler>(call: &mut Call, command: C) -> Result<C::Output> {
    call.fingerprint = call.daemon.digest(&(C::NAME, &command, call.options.allow_local_network));
    admit(call, &C::ACCESS, C::TRACED, command.address()).await?;
    let call = &*call;
    match &call.options.await_confirm {
        Some(_) if command.awaits_its_hold() => command.run(call).await,
        Some(pending) => collect::<C>(call, pending).await,
        None => {
            let result = call.in_time(command.run(call)).await.or_else(|error| answer_from_memory::<C>(call, error))?;
            authorize_answer(call, &C::ACCESS)?;
            Ok(result)
        }
    }
}

/// Everything that comes before a command's own work. It ends with the decision on whether the command may run.
async fn admit(call: &mut Call, access: &Access, is_traced: bool, address: Option<&str>) -> Result<()> {
    check_timeout(&call.options)?;
    await_pass(call).await?;
    // Polling commands are skipped: they would consume a warning that the agent never sees.
    if is_traced && access.class != Class::Config {
        follow_config_file(call);
    }
    call.daemon.desk.block_app_port();
    call.place = place_of(call, access, address);
    call.may_load = access.loads != Loads::Nothing;
    authorize(call, access, address).await
}

fn check_timeout(options: &Options) -> Result<()> {
    match options.timeout_ms {
        Some(0) => Err(Error::new(
            Code::Usage,
            "a deadline of 0 ms cannot be met",
            hint!["Give ", flag("timeout-ms 1"), " or more."],
        )),
        Some(ms) if ms > limit::TIMEOUT_MS => {
            let hint = hint!["Give ", flag("timeout-ms {}", limit::TIMEOUT_MS), " or less."];
            Err(Error::new(Code::Limit, "a deadline is an hour at most", hint))
        }
        _ => Ok(()),
    }
}

/// If the command waits for a hold whose approval is only a pass, this waits for it. The command then runs as usual.
async fn await_pass(call: &mut Call) -> Result<()> {
    let Some(pending) = &call.options.await_confirm else { return Ok(()) };
    if call.daemon.holds.seen_by(pending, &call.caller).is_ok_and(|held| held.subject.is_pass()) {
        call.await_hold(pending).await?;
        call.record.note_reason(None);
        call.options.await_confirm = None;
        call.job = Job::new(call.job.timeout());
    }
    Ok(())
}

/// Applies any edit of `config.toml`, and warns of what is not in force.
fn follow_config_file(call: &Call) {
    let applied = call.daemon.config.reload_if_changed().and_then(|changes| weakening::announce_file(call, changes));
    if let Err(error) = applied {
        call.job.warn(Warning::config_not_applied(error.explanation().and(" The settings in force stay.")));
    }
}

/// For `--await-confirm`: the result that the command would have had, if it had not been held.
async fn collect<C: Handler>(call: &Call, pending: &PendingId) -> Result<C::Output> {
    let (held, result) = call.await_hold(pending).await?;
    C::from_hold(result).filter(|_| !held.is_bystander(&call.fingerprint)).ok_or_else(|| {
        let message = format!("{pending} was approved and has run, but it held {} and not this command", held.summary);
        Error::new(
            Code::Usage,
            message,
            hint!["Run this command without ", flag("await-confirm"), ", or see ", command("trace"), "."],
        )
    })
}

/// While a hold keeps a page from answering, a command that can do so answers with the page as it was last seen.
fn answer_from_memory<C: Handler>(call: &Call, error: Error) -> Result<C::Output> {
    let blocked_tab = call.tab_use.tab().filter(|_| error.details.pending.is_some());
    let Some(remembered) = blocked_tab.and_then(|tab| C::from_memory(&tab)) else { return Err(error) };
    call.record.note_pending(error.details.pending.clone());
    call.job.warn(Warning::hold_pending(hint!["this is the page as it was last seen: ", hint(error.explanation())]));
    Ok(remembered)
}
