//! The input of a person who has taken a tab over. A press gets the ruling that an agent's would, so an order is held.

use std::sync::Arc;
use std::time::Duration;

use jawb_browser::{Act, Action, Tab};
use jawb_policy::purchase::gate;
use jawb_policy::purchase::page::Stage;
use jawb_policy::settings::Gate;
use jawb_protocol::commands::InputEvent;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, Error, Result, Summary};
use tokio::time::timeout;

use super::case::Case;
use super::held_act::hold_act;
use super::held_page::picture_of_viewport;
use super::perform::is_press;
use super::source::gate_of_tab;
use crate::call::Call;
use crate::hold::purchase_denied;
use crate::names::without_credentials;
use crate::state::gate::{RunningCommand, TabCommand, view_of};

/// A press on a page that cannot be examined within this is dropped, so that it does not land on a later page.
const TO_EXAMINE: Duration = Duration::from_secs(3);

pub async fn person_input(call: &Call, tab: &Arc<Tab>, event: &InputEvent) -> Result<()> {
    let Some(act) = tab.act_in(event)? else {
        let is_idle = matches!(event, InputEvent::Move { .. } | InputEvent::Resize { .. });
        let _running = (!is_idle).then(|| begin_without_press(call, tab, event));
        return note_typing(call, tab, event, tab.take_input(event, None)).await;
    };
    let case = match examine_press(call, tab, &act).await {
        Ok(case) => case,
        Err(error) => {
            tab.cancel_press();
            return Err(error);
        }
    };
    let gate = gate_of_tab(&call.daemon, tab);
    if case.ruling.is_order() && gate != Gate::Allow {
        tab.cancel_press();
        return match gate {
            // A swipe that happens to begin on the button does not ask for an order.
            _ if matches!(event, InputEvent::Touch { .. }) => Ok(()),
            Gate::Deny => Err(purchase_denied(&case.summary)),
            _ => Err(hold_act(call, tab, act, case, None).await),
        };
    }
    let Case { prepared, page, control, summary, .. } = case;
    let is_press = is_press(&act.action, &prepared.facts);
    let is_last_of_press = matches!(event, InputEvent::Release { .. } | InputEvent::Key { .. });
    let may_raise_order = is_press && is_last_of_press && matches!(page.stage(), Stage::Paying(_));
    let command = TabCommand {
        picture: if may_raise_order { picture_of_viewport(tab, &summary).await } else { None },
        control: control.filter(|_| is_press),
        ..command_of(call, summary)
    };
    let view = view_of(tab);
    let facts = gate::Act { facts: &prepared.facts, is_press, url: &view.url, frame: prepared.frame() };
    let _running = call.daemon.gate.begin_act(&view, &facts, Arc::new(command), false);
    note_typing(call, tab, event, tab.take_input(event, Some(&prepared))).await
}

async fn examine_press(call: &Call, tab: &Tab, act: &Act) -> Result<Case> {
    let Ok(case) = timeout(TO_EXAMINE, Case::of(call, tab, act, &call.fingerprint)).await else {
        let message = "the page is loading, is busy or waits for an approval, so it was not pressed";
        return Err(Error::new(Code::NotActionable, message, "Press again in a moment."));
    };
    let mut case = case?;
    case.summary.action = if matches!(act.action, Action::Press(_)) { "press" } else { "click" }.into();
    call.daemon
        .gate
        .check_not_repeated(&tab.id, |earlier| case.control.is_some() && earlier.control == case.control)?;
    Ok(case)
}

fn command_of(call: &Call, summary: Summary) -> TabCommand {
    TabCommand {
        caller: call.caller.clone(),
        fingerprint: call.fingerprint.clone(),
        summary,
        is_navigation: false,
        control: None,
        picture: None,
        sent: Default::default(),
    }
}

/// Tells the gate of input that presses no control.
fn begin_without_press<'a>(call: &'a Call, tab: &Tab, event: &InputEvent) -> RunningCommand<'a> {
    // A dialog's answer and the end of a swipe belong to the press that began them.
    if tab.has_dialog() || matches!(event, InputEvent::Release { .. }) {
        return call.daemon.gate.resume_command(&tab.id);
    }
    let view = view_of(tab);
    let summary = Summary { action: "edit".into(), url: Some(without_credentials(&view.url)), ..Summary::default() };
    let edit = gate::Act { facts: &ActFacts::default(), is_press: false, url: &view.url, frame: None };
    call.daemon.gate.begin_act(&view, &edit, Arc::new(command_of(call, summary)), false)
}

/// Runs `send`, and has whatever `event` types masked from before it is sent.
async fn note_typing<T>(
    call: &Call,
    tab: &Tab,
    event: &InputEvent,
    send: impl Future<Output = Result<T>>,
) -> Result<T> {
    let typing = &call.daemon.typing;
    let mut edits_field = false;
    match event {
        InputEvent::Key { key } => match key.as_str() {
            "Backspace" => {
                typing.erase(&tab.id);
                edits_field = true;
            }
            "Space" => typing.add(&tab.id, " "),
            character if character.chars().count() == 1 => {
                typing.add(&tab.id, character);
                edits_field = true;
            }
            other => {
                typing.end_run(&tab.id);
                edits_field = other == "Delete" || other.to_lowercase().ends_with("+z");
            }
        },
        InputEvent::Text { text } => {
            typing.add(&tab.id, text);
            edits_field = true;
        }
        InputEvent::Answer { text } if !text.is_empty() => {
            typing.add_whole(&tab.id, text);
            edits_field = true;
        }
        InputEvent::Credentials { user, password } => {
            typing.add_whole(&tab.id, &format!("{user}\n{password}\n{user}:{password}"));
        }
        InputEvent::Press { .. } => typing.end_run(&tab.id),
        _ => {}
    }
    let field = if edits_field { tab.begin_typing().await? } else { None };
    let sent = send.await;
    if let Some(field) = field
        && let Some(value) = tab.typed_into(field).await
    {
        typing.note_field(&tab.id, field.identity(), &value);
    }
    sent
}

/// Runs `act`, which a person has sent as an ordinary command, and has whatever it types masked.
pub async fn while_typing<T>(
    call: &Call,
    tab: &Tab,
    action: Action,
    act: impl Future<Output = Result<T>>,
) -> Result<T> {
    let event = match action {
        Action::Press(key) => InputEvent::Key { key },
        Action::Fill(text) | Action::Type(text) | Action::Paste(text) => InputEvent::Text { text },
        _ => {
            call.daemon.typing.end_run(&tab.id);
            return act.await;
        }
    };
    note_typing(call, tab, &event, act).await
}
