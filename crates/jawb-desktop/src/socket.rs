//! One browser's connection: pairing, then what the daemon tells and what the person asks.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::App;
use crate::devices::Device;
use crate::requests::{Request, answer};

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
            send(socket, json!({ "code": code })).await?;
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

pub async fn serve(app: Arc<App>, mut socket: WebSocket) {
    let Some(device) = identify(&app, &mut socket).await else { return };
    let ((sender, mut outgoing), mut paired) = (mpsc::channel(16), app.devices.paired.subscribe());
    let (own, news) = (app.clone(), sender.clone());
    std::thread::spawn(move || follow(&own, &news));
    paired.mark_changed();
    while app.devices.paired.borrow().contains(&device) {
        let going = tokio::select! {
            biased;
            _ = paired.changed() => {
                let names: Vec<_> = paired.borrow().iter().map(|own| own.name.clone()).collect();
                send(&mut socket, json!({ "devices": names, "me": device.name })).await
            }
            Some(message) = outgoing.recv() => send(&mut socket, message).await,
            request = receive::<Request>(&mut socket) => request.map(|request| {
                let (app, name, sender) = (app.clone(), device.name.clone(), sender.clone());
                tokio::task::spawn_blocking(move || sender.blocking_send(json!({ "id": request.id, "reply": answer(&app, &name, request) })));
            }),
        };
        if going.is_none() {
            return;
        }
    }
}
