//! `handoff`, and what only a person's app may ask.

use std::time::Duration;

use jawb_browser::Tab;
use jawb_protocol::commands::{Console, Glance, Glimpse, Handoff, Network, Opened, Pause, Resume, TabList};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Class, Code, Error, Result, TabId};

use crate::Daemon;
use crate::call::Call;
use crate::desk::Lent;
use crate::pipeline::Handler;

/// Takes a request back that no person has taken up, once nobody waits for it.
struct Asking<'a>(&'a Daemon, TabId);

impl Drop for Asking<'_> {
    fn drop(&mut self) {
        let is_wanted = |lent: &Lent| lent.is_taken || lent.returned.receiver_count() > 0;
        self.0.desk.lent.send_modify(|all| all.retain(|id, lent| *id != self.1 || is_wanted(lent)));
    }
}

/// Asks a person to take `tab`, which is lent as `id`, and gives whether they declined.
async fn ask(call: &Call, tab: &Tab, id: TabId, reason: String) -> Result<bool> {
    let desk = &call.daemon.desk;
    desk.lent.send_modify(|all| all.entry(id.clone()).or_default().reason = Some(reason));
    let _asking = Asking(&call.daemon, id);
    let mut returned = desk.lent(tab).map(|(_, lent)| lent.returned).unwrap_or_default().subscribe();
    let declined = async { returned.wait_for(Option::is_some).await.is_ok_and(|own| *own == Some(true)) };
    tokio::select! {
        declined = declined => return Ok(declined),
        _ = tab.ended() => return Ok(false),
        () = tokio::time::sleep_until(call.job.deadline() - Duration::from_millis(20)) => {}
    }
    let hint = if desk.is_online() {
        "Repeat this command to go on waiting."
    } else {
        "Ask the user to run `jawb desktop`, and repeat this command."
    };
    Err(Error::new(Code::Timeout, "no person has handed the tab back yet", hint).reason("pending"))
}

impl Handler for Handoff {
    const CLASS: Class = Class::Navigate;

    async fn run(self, call: &Call) -> Result<Opened> {
        let (tab, desk, reason) = (call.reach_tab()?, &call.daemon.desk, cut(&line(self.reason.trim()), 300));
        if reason.is_empty() {
            return Err(Error::new(Code::Usage, "the reason is empty", "Say what the person is to do."));
        }
        let id = desk.lent(&tab).map_or(tab.id.clone(), |(id, _)| id);
        let unheard =
            desk.unheard.lock().remove(&id).filter(|(asked, _)| *asked == reason && desk.lent(&tab).is_none());
        let declined = match unheard {
            Some((_, declined)) => declined,
            None => ask(call, &tab, id, reason).await?,
        };
        if declined {
            return Err(Error::new(
                Code::PolicyDenied,
                "the person declined",
                "Do not ask again unless the user says so.",
            )
            .reason("denied"));
        }
        call.tab().await?.opened(&call.job).await
    }
}

impl Handler for Pause {
    const CLASS: Class = Class::Read;
    const PERSON: bool = true;

    async fn run(self, call: &Call) -> Result<TabList> {
        let tab = call.find_tab()?;
        call.daemon.desk.lent.send_modify(|all| all.entry(tab.id.clone()).or_default().is_taken = true);
        Ok(TabList { tabs: vec![tab.info()] })
    }
}

impl Handler for Resume {
    const CLASS: Class = Class::Read;
    const PERSON: bool = true;

    async fn run(self, call: &Call) -> Result<TabList> {
        let (tab, desk) = (call.tab().await?.tab.clone(), &call.daemon.desk);
        // A popup hands back the tab that it came from, which may have closed.
        let root = desk.lent(&tab).map_or(tab.id.clone(), |(id, _)| id);
        let used = call
            .daemon
            .fleet
            .tabs()
            .into_iter()
            .filter(|own| desk.lent(own).is_some_and(|(id, lent)| id == root && lent.is_taken));
        for own in used.collect::<Vec<_>>() {
            // What the person typed may be in a request's body, or in what the page logged.
            own.note_person();
            own.console(&Console { all: true, clear: true, ..Console::default() });
            own.network(&Network { all: true, clear: true, ..Network::default() }).await?;
        }
        desk.lent.send_modify(|all| {
            if let Some(lent) = all.remove(&root)
                && lent.returned.send(Some(self.declined)).is_err()
            {
                desk.unheard.lock().extend(lent.reason.map(|reason| (root, (reason, self.declined))));
            }
        });
        Ok(TabList { tabs: vec![tab.info()] })
    }
}

impl Handler for Glance {
    const CLASS: Class = Class::Read;
    const TRACED: bool = false;
    const PERSON: bool = true;

    async fn run(self, call: &Call) -> Result<Glimpse> {
        call.find_tab()?.glance(self.outline).await
    }
}
