//! What a paired device may ask for.

use jawb_sdk::protocol::access::{Sender, senders_of};
use jawb_sdk::protocol::{Approval, Class, Code, Confirmation, Denial, Envelope, Error, HoldKind, PendingId, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::App;

#[derive(Deserialize)]
pub struct Request {
    pub id: u64,
    pub call: String,
    body: Value,
}

/// A hold as the person was shown it.
#[derive(Deserialize)]
struct Shown {
    pending: PendingId,
    #[serde(default)]
    digest: String,
    #[serde(default)]
    steps: bool,
}

/// A built-in or listed extension. A device names no file or address.
#[derive(Deserialize)]
struct Wanted {
    id: String,
    await_confirm: Option<PendingId>,
}

fn typed<T: serde::de::DeserializeOwned>(body: Value) -> Result<T> {
    serde_json::from_value(body).map_err(|error| Error::new(Code::Usage, error.to_string(), "Load the app again."))
}

/// Whether it may be approved without being looked at by itself.
fn is_routine(hold: &Confirmation) -> bool {
    hold.kind != Some(HoldKind::Order) && !matches!(hold.class, Class::Access | Class::Extension | Class::Config)
}

fn approve(app: &App, device: &str, Shown { pending, digest, steps }: Shown) -> Result<Value> {
    app.client.approve(&pending, &Approval { digest, steps, device: Some(device.into()) }).map(|hold| json!(hold))
}

fn deny(app: &App, device: &str, Shown { pending, .. }: Shown) -> Result<Value> {
    app.client.deny(&pending, &Denial { device: Some(device.into()) }).map(|hold| json!(hold))
}

/// Approves, each by its own digest, those of one agent's holds that are routine. It says what came of each.
fn approve_all(app: &App, device: &str, shown: Vec<Shown>) -> Result<Value> {
    let holds = app.client.confirmations()?;
    let held = |wanted: &Shown| holds.iter().find(|hold| hold.pending == wanted.pending);
    let agent = shown.iter().filter_map(held).find(|hold| is_routine(hold)).map(|first| &first.agent);
    let approve_one = |wanted: Shown| {
        let pending = wanted.pending.clone();
        let refusal = match held(&wanted) {
            None => Some("it no longer waits".into()),
            Some(hold) if !is_routine(hold) || Some(&hold.agent) != agent => Some("it needs its own answer".into()),
            Some(_) => approve(app, device, Shown { steps: false, ..wanted }).err().map(|error| error.message),
        };
        json!({ "pending": pending, "refusal": refusal })
    };
    Ok(shown.into_iter().map(approve_one).collect())
}

/// Denies a hold that only a page which has gone could have collected.
pub fn give_up(app: &App, pending: &PendingId) {
    // This fails only if the hold has ended already.
    let _ = app.client.deny(pending, &Denial { device: Some("the page that asked, which was closed".into()) });
}

pub fn answer(app: &App, device: &str, Request { call, body, .. }: Request) -> Envelope<Value> {
    let outcome = match call.as_str() {
        "approve" => typed(body).and_then(|shown| approve(app, device, shown)),
        "deny" => typed(body).and_then(|shown| deny(app, device, shown)),
        "approve-all" => typed(body).and_then(|shown| approve_all(app, device, shown)),
        "device-revoke" => typed::<String>(body).and_then(|name| app.devices.revoke(&name)).map(|()| true.into()),
        "extension-search" => {
            let warnings = jawb_hub::refresh(&app.client, None);
            return Envelope { warnings, ..app.client.as_person(&call, &body) };
        }
        "extension-install" => typed(body).and_then(|Wanted { id, await_confirm }| {
            let mut body = json!(jawb_hub::to_install(&app.client, &id)?);
            body["await_confirm"] = json!(await_confirm);
            app.client.as_person(&call, &body).into_result()
        }),
        command if senders_of(command).contains(&Sender::App) => return app.client.as_person(command, &body),
        _ => Err(Error::new(Code::Usage, "the app has no such request", "Load the app again.")),
    };
    Envelope::new(&call, outcome)
}
