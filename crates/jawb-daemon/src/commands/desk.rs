//! `handoff`, and what only a person's app may ask.

use std::time::Duration;

use jawb_protocol::commands::{
    Console, Glance, Glimpse, Handoff, HeldPage, HoldPage, Input, InputEvent, InputTaken, LiveView, Network, Opened,
    Pause, Resume, TabList, Watch,
};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Code, Error, Reason, Result, hint, limit};

use super::act::check_files;
use crate::call::Call;
use crate::daemon::Daemon;
use crate::gate;
use crate::handler::Handler;
use crate::state::desk::HandoverAnswer;

/// A handoff ends this long before its deadline, so that it can say that it still waits.
const RESERVE: Duration = Duration::from_millis(20);

impl Handler for Handoff {
    async fn run(self, call: &Call) -> Result<Opened> {
        let tab = call.tab_even_if_handed_over()?;
        let reason = cut(&line(self.reason.trim()), 300);
        if reason.is_empty() {
            return Err(Error::new(Code::Usage, "the reason is empty", "Say what the person is to do."));
        }
        if tab.is_mocked() {
            let message = "a person is not asked to use a tab that is mocked, since its page may not be the site's";
            let hint = hint![run("open URL"), " in a new tab."];
            return Err(Error::new(Code::PolicyDenied, message, hint).with_reason(Reason::ScriptInPage));
        }
        let answer = tokio::select! {
            answer = call.daemon.desk.ask(&tab, reason) => answer,
            () = abandoned(call) => return Err(still_waiting(call)),
            _ = tab.ended() => HandoverAnswer::Done,
            () = tokio::time::sleep_until(call.job.deadline() - RESERVE) => return Err(still_waiting(call)),
        };
        if answer == HandoverAnswer::Declined {
            let hint = "Do not ask again unless the user says so.";
            return Err(Error::new(Code::PolicyDenied, "the person declined", hint).with_reason(Reason::Denied));
        }
        call.tab().await?.opened(&call.job).await
    }
}

/// Resolves once the caller has gone. Its request would otherwise keep everybody from the tab until the deadline.
async fn abandoned(call: &Call) {
    while !call.is_abandoned() {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

fn still_waiting(call: &Call) -> Error {
    let hint = if call.daemon.desk.is_online() {
        "Repeat this command to go on waiting."
    } else {
        "Ask the user to run `jawb desktop`, and repeat this command."
    };
    Error::new(Code::Timeout, "no person has handed the tab back yet", hint).with_reason(Reason::Pending)
}

impl Handler for Pause {
    async fn run(self, call: &Call) -> Result<TabList> {
        let tab = call.tab_without_waiting()?;
        call.daemon.desk.take(&tab);
        Ok(TabList { tabs: vec![tab.info()] })
    }
}

impl Handler for Resume {
    async fn run(self, call: &Call) -> Result<TabList> {
        let tab = call.tab_without_waiting()?;
        let Daemon { desk, typing, fleet, .. } = &*call.daemon;
        let root = desk.root_of(&tab);
        let mut used = fleet.tabs();
        used.retain(|other| desk.is_taken(other) && desk.root_of(other) == root);
        for tab in &used {
            tab.end_persons_use(typing.has_typed_in(&tab.id), &call.job).await?;
            // What the person typed may be in a request's body, or in what the page logged.
            tab.console(&Console { all: true, clear: true, ..Console::default() });
            tab.network(&Network { all: true, clear: true, ..Network::default() }).await?;
            typing.forget(&tab.id);
            call.save(tab.clone()).await;
        }
        desk.hand_back(&root, if self.declined { HandoverAnswer::Declined } else { HandoverAnswer::Done });
        Ok(TabList { tabs: vec![tab.info()] })
    }
}

impl Handler for Watch {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<LiveView> {
        call.tab_without_waiting()?.watch(self.after).await
    }
}

impl Handler for Input {
    async fn run(self, call: &Call) -> Result<InputTaken> {
        let tab = call.tab_without_waiting()?;
        if !call.daemon.desk.is_taken(&tab) {
            return Err(Error::new(Code::Usage, "that tab has not been taken over", "Take it over first."));
        }
        self.events.iter().try_for_each(check_event)?;
        for event in &self.events {
            gate::person_input(call, &tab, event).await?;
        }
        Ok(InputTaken {})
    }
}

fn check_event(event: &InputEvent) -> Result<()> {
    match event {
        InputEvent::Files { files } => check_files(files),
        InputEvent::Text { text } | InputEvent::Answer { text } if text.len() > limit::PERSONS_TEXT_BYTES => {
            Err(Error::new(Code::Limit, "the text is larger than 64 KB", "Paste less at a time."))
        }
        _ => Ok(()),
    }
}

impl Handler for HoldPage {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<HeldPage> {
        Ok(call.daemon.holds.get(&self.pending)?.page())
    }
}

impl Handler for Glance {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Glimpse> {
        call.tab_without_waiting()?.glance(self.outline).await
    }
}
