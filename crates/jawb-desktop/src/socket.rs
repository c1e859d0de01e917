//! One browser's connection: pairing, then what the daemon tells and what the person asks.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use jawb_sdk::protocol::PendingId;
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::App;
use crate::devices::Device;
use crate::requests::{Request, answer, give_up};

const TO_GREET: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_millis(500);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Greeting {
    token: String,
    ticket: String,
    name: String,
}

async fn send(socket: &mut WebSocket, message: Value) -> Option<()> {
    socket.send(Message::text(message.to_string())).await.ok()
}

async fn receive<T: DeserializeOwned>(socket: &mut WebSocket) -> Option<T> {
    loop {
        if let Message::Text(text) = socket.recv().await?.ok()? {
            return serde_json::from_str(&text).ok();
        }
    }
}

/// The device, once it is paired. Until then it is told nothing but its code, and anything that it sends ends it.
async fn identify(app: &App, socket: &mut WebSocket) -> Option<Device> {
    let Greeting { token, ticket, name } = tokio::time::timeout(TO_GREET, receive(socket)).await.ok()??;
    if let Some(device) = app.devices.find(&token) {
        return Some(device);
    }
    let token = match app.devices.redeem(&ticket) {
        Some(token) => token,
        None => {
            let (code, token) = app.devices.offer(&name)?;
            send(socket, json!({ "code": code, "was_paired": !token.is_empty() })).await?;
            tokio::select! {
                token = token => token.ok()?,
                _ = receive::<Value>(socket) => return None,
            }
        }
    };
    send(socket, json!({ "token": token })).await?;
    app.devices.find(&token)
}

/// Passes the daemon's state on until the device has gone. It starts no daemon that somebody has stopped.
fn follow(app: &App, news: &mpsc::Sender<Value>) -> Option<()> {
    loop {
        let mut desks = app.client.clone().attached().desk().into_iter().flatten();
        desks.try_for_each(|desk| news.blocking_send(json!({ "desk": desk })).ok())?;
        news.blocking_send(json!({ "desk": null })).ok()?;
        std::thread::sleep(RETRY);
    }
}

/// The holds on the keys that a page has asked for. A key's secret is shown only by that page, so they end with it.
#[derive(Clone, Default)]
struct AskedKeys(Arc<Mutex<Vec<PendingId>>>);

/// Answers `request` on another thread, since the daemon may take long over it.
fn begin_answer(app: Arc<App>, device: String, request: Request, replies: mpsc::Sender<Value>, keys: AskedKeys) {
    tokio::task::spawn_blocking(move || {
        let (id, asks_for_key) = (request.id, request.call == "key-create");
        let reply = answer(&app, &device, request);
        let pending = reply.error.as_ref().and_then(|error| error.details.pending.clone());
        keys.0.lock().extend(pending.filter(|_| asks_for_key));
        replies.blocking_send(json!({ "id": id, "reply": reply }))
    });
}

/// Passes news and answers on until the page has gone or its device is revoked.
async fn converse(app: &Arc<App>, socket: &mut WebSocket, device: &Device, keys: &AskedKeys) -> Option<()> {
    let (sender, mut outgoing) = mpsc::channel(16);
    let mut paired = app.devices.paired.subscribe();
    let (following, news) = (app.clone(), sender.clone());
    std::thread::spawn(move || follow(&following, &news));
    paired.mark_changed();
    while app.devices.paired.borrow().contains(device) {
        tokio::select! {
            biased;
            _ = paired.changed() => {
                let names: Vec<_> = paired.borrow().iter().map(|other| other.name.clone()).collect();
                send(socket, json!({ "devices": names, "me": device.name })).await?;
            }
            Some(message) = outgoing.recv() => send(socket, message).await?,
            request = receive::<Request>(socket) => {
                begin_answer(app.clone(), device.name.clone(), request?, sender.clone(), keys.clone());
            }
        }
    }
    send(socket, json!({ "revoked": true })).await
}

pub async fn serve(app: Arc<App>, mut socket: WebSocket) {
    let Some(device) = identify(&app, &mut socket).await else { return };
    let keys = AskedKeys::default();
    converse(&app, &mut socket, &device, &keys).await;
    let unclaimed = std::mem::take(&mut *keys.0.lock());
    tokio::task::spawn_blocking(move || unclaimed.iter().for_each(|pending| give_up(&app, pending)));
}
