//! Which browsers are paired, and which wait with a code. Only the hash of a device's token is stored.

use std::collections::HashMap;

use jawb_sdk::protocol::discovery::{DEVICES_FILE, hash_of};
use jawb_sdk::protocol::text::{cut, line};
use jawb_sdk::protocol::{Code, Error, Result, random_hex};
use jawb_store::DataDir;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::{oneshot, watch};

const FORMAT: u32 = 1;
const MOST_WAITING: usize = 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Device {
    pub name: String,
    pub hash: String,
}

#[derive(Deserialize)]
struct File {
    devices: Vec<Device>,
}

/// What a browser calls itself, and where its token goes.
type Waiting = (String, oneshot::Sender<String>);

pub struct Devices {
    dir: DataDir,
    pub paired: watch::Sender<Vec<Device>>,
    waiting: Mutex<HashMap<String, Waiting>>,
    /// What the app's own window shows, once, in place of a code.
    ticket: Mutex<Option<String>>,
}

impl Devices {
    pub fn load(dir: DataDir) -> Result<Self> {
        let paired = dir.load::<File>(DEVICES_FILE, FORMAT)?.map(|file| file.devices).unwrap_or_default();
        Ok(Self { dir, paired: watch::Sender::new(paired), waiting: Mutex::default(), ticket: Mutex::default() })
    }

    pub fn find(&self, token: &str) -> Option<Device> {
        let hash = hash_of(token);
        self.paired.borrow().iter().find(|device| device.hash == hash).cloned()
    }

    fn change(&self, change: impl FnOnce(&mut Vec<Device>)) -> Result<()> {
        let mut stored = Ok(());
        self.paired.send_modify(|devices| {
            change(devices);
            stored = self.dir.store(DEVICES_FILE, &serde_json::json!({ "format": FORMAT, "devices": devices }));
        });
        stored
    }

    pub fn revoke(&self, name: &str) -> Result<()> {
        self.change(|devices| devices.retain(|device| device.name != name))
    }

    /// Pairs a device in place of any of the same name, and gives its token.
    fn add(&self, name: &str) -> Result<String> {
        let token = random_hex(32);
        self.change(|devices| {
            devices.retain(|device| device.name != name);
            devices.push(Device { name: name.into(), hash: hash_of(&token) });
        })?;
        Ok(token)
    }

    pub fn new_ticket(&self) -> String {
        self.ticket.lock().insert(random_hex(32)).clone()
    }

    pub fn redeem(&self, ticket: &str) -> Option<String> {
        self.ticket
            .lock()
            .take_if(|own| hash_of(own) == hash_of(ticket))
            .and_then(|_| self.add("The app's window").ok())
    }

    /// A code for a browser to show, and the token that it gets once a person has typed that.
    pub fn offer(&self, claim: &str) -> Option<(String, oneshot::Receiver<String>)> {
        let (mut waiting, code, (sender, token)) =
            (self.waiting.lock(), random_hex(4).to_uppercase(), oneshot::channel());
        waiting.retain(|_, (_, sender)| !sender.is_closed());
        (waiting.len() < MOST_WAITING).then(|| waiting.insert(code.clone(), (cut(&line(claim), 40), sender)))?;
        Some((format!("{}-{}", &code[..4], &code[4..]), token))
    }

    pub fn pair(&self, typed: &str) -> Result<String> {
        let code: String = typed.to_uppercase().replace('O', "0").chars().filter(char::is_ascii_alphanumeric).collect();
        let (claim, sender) =
            self.waiting.lock().remove(&code).filter(|(_, sender)| !sender.is_closed()).ok_or_else(|| {
                Error::new(Code::NotFound, "no browser shows that code", "Type the code that is on its page now.")
            })?;
        let name = format!("{claim} {}", &code[..4]);
        let _ = sender.send(self.add(&name)?);
        Ok(name)
    }
}
