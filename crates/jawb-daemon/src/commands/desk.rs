//! `handoff`, and what only a person's app may ask.

use std::time::Duration;

use jawb_protocol::commands::{Console, Glance, Glimpse, Handoff, Network, Opened, Pause, Resume, TabList};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Code, Error, Reason, Result};

use crate::call::Call;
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
        let answer = tokio::select! {
            answer = call.daemon.desk.ask(&tab, reason) => answer,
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
        let tab = call.tab().await?.tab.clone();
        let desk = &call.daemon.desk;
        let root = desk.root_of(&tab);
        for used in call.daemon.fleet.tabs() {
            if desk.is_taken(&used) && desk.root_of(&used) == root {
                // What the person typed may be in a request's body, or in what the page logged.
                used.note_person();
                used.console(&Console { all: true, clear: true, ..Console::default() });
                used.network(&Network { all: true, clear: true, ..Network::default() }).await?;
            }
        }
        desk.hand_back(&root, if self.declined { HandoverAnswer::Declined } else { HandoverAnswer::Done });
        Ok(TabList { tabs: vec![tab.info()] })
    }
}

impl Handler for Glance {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Glimpse> {
        call.tab_without_waiting()?.glance(self.outline).await
    }
}
