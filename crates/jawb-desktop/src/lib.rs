//! `jawb desktop`: serves the app on its own loopback port, and speaks to the daemon for its paired devices.
//!
//! The page never has the daemon's tokens. All that it learns and asks goes over one WebSocket, once it is paired.

mod devices;
mod requests;
mod socket;
mod web;
mod window;

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use jawb_sdk::Client;
use jawb_sdk::protocol::commands::Status;
use jawb_sdk::protocol::discovery::DESKTOP_FILE;
use jawb_sdk::protocol::{Code, Error, Result, VERSION};
use jawb_store::DataDir;
use parking_lot::Mutex;
use tokio::net::TcpListener;

use self::devices::Devices;
pub use self::window::ask_for_window;

const USUAL_PORT: u16 = 4181;
const LOCK_FILE: &str = "desktop.lock";

/// The running app.
pub struct App {
    client: Client,
    devices: Devices,
    /// Such as `http://127.0.0.1:4181`.
    pub url: String,
    /// The Chromium that shows its own window.
    window: Mutex<Option<std::process::Child>>,
    _lock: std::fs::File,
}

fn failed(what: &str, error: &std::io::Error, hint: &str) -> Error {
    Error::new(Code::Config, format!("cannot {what}: {error}"), hint)
}

impl App {
    /// Begins to serve, on the runtime that it is called in.
    pub async fn start(client: &Client, port: Option<u16>) -> Result<Arc<Self>> {
        let (client, dir) =
            (client.clone().named(format!("jawb-desktop/{VERSION}")), DataDir::open(client.data_dir())?);
        let lock = jawb_os::open_log(&dir.path().join(LOCK_FILE))
            .map_err(|error| failed("lock the app", &error, "Check the data directory."))?;
        if lock.try_lock().is_err() {
            let address = Self::running_address(&client).unwrap_or("some address".into());
            let message = format!("the app is already running, at {address}");
            return Err(Error::new(Code::Usage, message, "Open that address, or end the other one first."));
        }
        let ports = port.map_or(vec![USUAL_PORT, 0], |port| vec![port]);
        let addresses: Vec<SocketAddr> = ports.into_iter().map(|port| (Ipv4Addr::LOCALHOST, port).into()).collect();
        let bound = TcpListener::bind(&addresses[..]).await.and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) = bound.map_err(|error| failed("listen there", &error, "Give another --port."))?;
        let url = format!("http://{address}");
        // The daemon reads this before each command, so no tab can reach the port by the time that anything answers on it.
        dir.store(DESKTOP_FILE, &serde_json::json!({ "format": 1, "url": url, "pid": std::process::id() }))?;
        client.run(&Status {})?;
        let app = Arc::new(Self { client, devices: Devices::load(dir)?, url, window: Mutex::default(), _lock: lock });
        tokio::spawn(axum::serve(listener, web::routes(app.clone())).into_future());
        Ok(app)
    }

    /// The address of the app that another process runs for this data directory.
    pub fn running_address(client: &Client) -> Option<String> {
        let dir = DataDir::open(client.data_dir()).ok()?;
        // An app that was killed leaves its address behind, but not its lock.
        jawb_os::open_log(&dir.path().join(LOCK_FILE)).ok()?.try_lock().err()?;
        let published = dir.load::<serde_json::Value>(DESKTOP_FILE, 1).ok()??;
        published["url"].as_str().map(String::from)
    }

    /// Whether something is held, or somebody has the app open.
    pub fn is_in_use(&self) -> bool {
        let is_held = || self.client.clone().attached().confirmations().is_ok_and(|holds| !holds.is_empty());
        self.has_window() || self.devices.paired.receiver_count() > 0 || is_held()
    }

    /// Pairs the browser that shows `code`, and gives its name.
    pub fn pair(&self, code: &str) -> Result<String> {
        self.devices.pair(code)
    }

    /// Closes its window, and lets tabs reach its port again.
    pub fn stop(&self) {
        self.close_window();
        let _ = std::fs::remove_file(self.client.data_dir().join(DESKTOP_FILE));
    }
}
