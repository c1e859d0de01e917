//! Runs an act or a navigation. Until shortly after that ends, the page's requests count as caused by it.

use std::sync::Arc;

use jawb_browser::{Go, Tab};
use jawb_protocol::{Code, Result, Summary, Warning};
use tokio::time::Instant;

use super::examine::{Depth, examine};
use crate::call::Call;
use crate::failure::internal;
use crate::names::without_credentials;
use crate::state::gate::{RunningCommand, TabCommand, view_of};

/// Runs `work`, unless something that the command caused is held or refused. That is then the command's answer.
pub async fn watch<T>(
    call: &Call,
    tab: &Tab,
    command: RunningCommand<'_>,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let finished = async {
        let outcome = work.await;
        if outcome.is_ok() {
            examine(&call.daemon, tab, Depth::Signs).await;
        }
        command.requests_judged().await;
        outcome
    };
    tokio::select! {
        biased;
        error = command.stopped() => Err(error),
        outcome = finished => outcome,
    }
}

/// Takes the tab somewhere at the agent's own wish, and gives what `then` makes of the new page.
pub async fn navigate<T>(call: &Call, tab: &Tab, go: Go, then: impl Future<Output = Result<T>>) -> Result<T> {
    if !call.may_load {
        return Err(internal(format_args!("the command table does not let {} load a page", call.record.command())));
    }
    let url = match &go {
        Go::To(url) | Go::Follow(url) => url.to_string(),
        Go::Back | Go::Forward | Go::Reload => tab.url(),
    };
    // A new tab can still be canceled: it is closed then, and leaves nothing half done.
    if call.options.tab.is_some() || tab.url() != "about:blank" {
        call.note_effect();
    }
    let command = TabCommand {
        caller: call.caller.clone(),
        fingerprint: call.fingerprint.clone(),
        summary: Summary { action: call.record.command(), url: Some(without_credentials(&url)), ..Summary::default() },
        is_navigation: true,
        control: None,
        picture: None,
        sent: Default::default(),
    };
    let running = call.daemon.gate.begin_navigation(&view_of(tab), Arc::new(command));
    let work = async {
        tab.go(go, &call.job).await?;
        then.await
    };
    watch(call, tab, running, work).await
}

/// Says so if a write of the order that was approved at `began` has had no answer. The shop may well have read it.
pub fn note_unanswered<T>(call: &Call, tab: &Tab, began: Instant, outcome: Result<T>) -> Result<T> {
    let is_held_again = outcome.as_ref().is_err_and(|error| error.code == Code::ConfirmationRequired);
    let Some(request) = tab.unanswered_write_since(began).filter(|_| !is_held_again) else { return outcome };
    call.job.warn(Warning::order_unanswered(format!(
        "{request} was sent and got no answer, so the order may have been placed"
    )));
    outcome
        .map_err(|error| error.with_hint("The order may have been placed. Check with the shop before you order again."))
}
