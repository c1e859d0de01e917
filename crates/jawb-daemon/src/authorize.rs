//! Decides whether a command may run at all, from its row in the command table. No handler repeats these checks.

use std::sync::Arc;

use jawb_browser::{Tab, parse_url};
use jawb_protocol::access::{Access, Loads, PageText, Sender, senders_of};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Reason, Result, Summary, TabId};

use crate::call::Call;
use crate::confirm::{Question, confirm};
use crate::hold::raise_change;
use crate::names::name_of;
use crate::rules;
use crate::state::holds::{NewHold, Subject};
use crate::state::keys::{Key, outside_scope};
use crate::state::runs;

/// What a request has shown of who sends it.
pub struct Credentials {
    pub has_key: bool,
    pub names_run: bool,
    /// Whether it has both the daemon's token and the confirmer's, and neither a key nor a run.
    pub is_person: bool,
}

/// Fails unless a caller with these credentials may use `route`. This comes before the request's body is read.
pub fn check_sender(route: &str, credentials: &Credentials) -> Result<()> {
    let senders = senders_of(route);
    let allows_key = senders.iter().any(|sender| matches!(sender, Sender::Key | Sender::AnyKey | Sender::NewKey));
    if credentials.has_key && !allows_key {
        return Err(outside_scope(format_args!("use {}", excerpt(route))));
    }
    if credentials.names_run && !senders.contains(&Sender::Run) {
        return Err(runs::refusal(Reason::OutsideRunScope, format!("a run cannot use {}", excerpt(route))));
    }
    let is_bounded = credentials.has_key || credentials.names_run;
    if is_bounded || senders.contains(&Sender::Token) || (credentials.is_person && senders.contains(&Sender::Person)) {
        return Ok(());
    }
    let hint = "A person does this, with `jawb confirm` on a terminal or in `jawb desktop`.";
    Err(Error::new(Code::Unauthorized, "the confirmer's token is missing or wrong", hint)
        .with_reason(Reason::ConfirmerRequired))
}

/// The tab and the profile that a command is for. `address` is the one that it was told to load.
pub fn place_of(call: &Call, access: &Access, address: Option<&str>) -> (Option<TabId>, Option<String>) {
    if access.page_text != PageText::Shows {
        return (call.options.tab.clone(), call.named_profile());
    }
    // A download uses the cookies of the current tab. Any other command with an address opens a tab of its own.
    let opens_tab = address.is_some() && call.options.tab.is_none() && access.class != Class::Download;
    match usable_tab(call).filter(|_| !opens_tab) {
        Some(tab) => (Some(tab.id.clone()), tab.session.profile().map(String::from)),
        None => (None, Some(call.named_profile().unwrap_or_else(|| call.usual_profile()))),
    }
}

/// Fails unless the command may run. `address` is the one that it was told to load.
pub async fn authorize(call: &Call, access: &Access, address: Option<&str>) -> Result<()> {
    let owner = &call.caller.owner;
    if let Some(key) = owner.key().filter(|_| !access.senders.contains(&Sender::NewKey)) {
        check_installation(call, key)?;
    }
    if let Some(run) = owner.run() {
        run.count_step()?;
    }
    if owner.run().is_some() || access.senders.contains(&Sender::Key) {
        owner.check_class(if call.options.allow_local_network { Class::LocalNetwork } else { access.class })?;
    }
    if let Some(name) = call.named_profile() {
        owner.check_session(&format!("profile:{name}"))?;
        call.store().await?.profile(&name_of("profile", &name, "")?)?;
    }

    if let Some(pending) = &call.options.await_confirm {
        // The command only waits for a hold, which has been through all of the rest.
        if owner.run().is_some() {
            let held = call.daemon.holds.get(pending)?;
            call.check_may_use(&*call.daemon.fleet.tab_or_current(held.subject.tab(), owner)?)?;
        }
        return Ok(());
    }
    check_page_rules(call, access, address).await?;
    if call.options.allow_local_network {
        confirm_local_network(call)?;
    }
    Ok(())
}

/// Fails unless the command may show the page that its tab has come to, which a redirect or a script may have chosen.
///
/// An act's result is held in the gate instead, because an act must not be repeated.
pub fn authorize_answer(call: &Call, access: &Access) -> Result<()> {
    let may_be_repeated = matches!(access.class, Class::Read | Class::Navigate);
    if let Some(tab) = call.tab_use.tab().filter(|_| access.page_text == PageText::Shows && may_be_repeated) {
        rules::pass(call, &[Class::Read], Some(&tab.url()), None)?;
    }
    Ok(())
}

/// The command's tab, if it has one that the caller may use now. If not, the handler says why.
fn usable_tab(call: &Call) -> Option<Arc<Tab>> {
    let tab = call.daemon.fleet.tab_or_current(call.options.tab.as_ref(), &call.caller.owner).ok()?;
    (call.check_may_use(&tab).is_ok() && call.check_not_handed_over(&tab).is_ok()).then_some(tab)
}

/// Applies the caller's origins, the egress lists and the always-confirm rules to the page that is loaded or shown.
async fn check_page_rules(call: &Call, access: &Access, address: Option<&str>) -> Result<()> {
    let mut classes = Vec::new();
    if access.page_text == PageText::Shows {
        classes.push(Class::Read);
    }
    if access.class == Class::Download {
        classes.push(Class::Download);
    }
    if let Some(address) = address {
        return check_destination(call, &parse_url(address)?, &classes);
    }
    if classes.is_empty() || call.daemon.config.settings().always_confirm.is_empty() {
        return Ok(());
    }
    let tab = usable_tab(call);
    let mut url = tab.as_ref().map(|tab| tab.url());
    if matches!(access.loads, Loads::Previous | Loads::Next | Loads::Current) {
        classes.push(Class::Navigate);
    }
    match (&tab, access.loads) {
        (Some(tab), Loads::Previous) => url = tab.history_url(-1).await?,
        (Some(tab), Loads::Next) => url = tab.history_url(1).await?,
        _ => {}
    }
    rules::pass(call, &classes, url.as_deref(), None)?;
    Ok(())
}

/// Fails unless the command may load `url`, and do what is of `classes` with it.
pub fn check_destination(call: &Call, url: &url::Url, classes: &[Class]) -> Result<()> {
    call.note_url(url.as_str());
    call.record.note_class(Class::Navigate);
    call.caller.owner.check_url(url.as_str())?;
    call.daemon.egress.check_url(url.as_str())?;
    rules::pass(call, &[classes, &[Class::Navigate]].concat(), Some(url.as_str()), None)?;
    Ok(())
}

fn confirm_local_network(call: &Call) -> Result<()> {
    rules::pass(call, &[Class::LocalNetwork], None, None)?;
    let question = Question {
        digest: "local network",
        class: Class::LocalNetwork,
        reason: Reason::LocalNetwork,
        summary: &Summary { action: call.record.command(), ..Summary::default() },
        consequence: "would let a public page reach this machine and its network, and has not run",
    };
    confirm(call, question)?;
    Ok(())
}

/// Holds a key's first use from an installation.
fn check_installation(call: &Call, key: &Key) -> Result<()> {
    let (id, installation) = (key.info.id.clone(), call.caller.installation.clone());
    // The key is looked up again, since this very command may have waited for that approval.
    if call.daemon.keys.current(key).is_some_and(|key| key.info.installations.contains(&installation)) {
        return Ok(());
    }
    let client = call.caller.client.as_deref().unwrap_or("a program");
    let place = if installation.is_empty() { "no named installation" } else { &installation };
    let summary = Summary {
        action: "first use".into(),
        access: Some(format!("the key {}, to {client} at {place}", key.info.terms)),
        rule: Some("a key's first use from an installation".into()),
        ..Summary::default()
    };
    let request = NewHold {
        profile: key.info.terms.use_profile.clone(),
        ..NewHold::new(Subject::FirstUse, summary, call.daemon.digest(&(&id, &installation)))
    };
    Err(raise_change(call, request, move |daemon, _| daemon.keys.add_installation(&id, installation)))
}
