//! Something that a page wants to send, and that stays where it is until it is released. Dropping it refuses it.

use jawb_browser::{Paused, Tab};
use jawb_policy::purchase::gate::Attempt;
use jawb_policy::purchase::path::shown;
use jawb_policy::purchase::request::ExaminedRequest;
use jawb_protocol::facts::{Request, Route};
use jawb_protocol::text::{cut, line};
use tokio::sync::oneshot;

pub enum Outgoing {
    Request(Box<Paused>, ExaminedRequest),
    /// Bytes for a WebSocket, which wait in the proxy.
    Socket(Box<Request>, ExaminedRequest, oneshot::Sender<()>),
    /// The acceptance of a dialog with this text.
    Dialog(String, oneshot::Sender<()>),
}

impl Outgoing {
    pub fn attempt(&self) -> Attempt<'_> {
        match self {
            Self::Request(_, examined) | Self::Socket(_, examined, _) => Attempt::Request(examined),
            Self::Dialog(text, _) => Attempt::Dialog(text),
        }
    }

    pub fn request(&self) -> Option<&Request> {
        match self {
            Self::Request(paused, _) => Some(&paused.request),
            Self::Socket(request, ..) => Some(request),
            Self::Dialog(..) => None,
        }
    }

    pub fn route(&self) -> Option<Route> {
        self.request().map(|request| request.route)
    }

    /// Its method and its address, for a person.
    pub fn description(&self) -> Option<String> {
        let request = self.request()?;
        let place = cut(&line(&shown(&request.url)), 200);
        Some(match request.route {
            Route::Socket => format!("WebSocket traffic to {place}"),
            _ => format!("{} {place}", request.method),
        })
    }

    pub fn dialog_text(&self) -> Option<&str> {
        if let Self::Dialog(text, _) = self { Some(text) } else { None }
    }

    /// Resolves if the page gives it up. Chromium does not tell of that for a request.
    pub async fn abandoned(&mut self) {
        match self {
            Self::Request(..) => std::future::pending().await,
            Self::Socket(.., sender) | Self::Dialog(_, sender) => sender.closed().await,
        }
    }

    /// Lets it go, and returns whether the page still wanted it.
    pub async fn release(self) -> bool {
        match self {
            Self::Request(paused, _) => paused.proceed().await,
            Self::Socket(.., sender) | Self::Dialog(_, sender) => sender.send(()).is_ok(),
        }
    }

    /// Does not send it, and tells the page that it arrived.
    pub fn swallow(self) {
        if let Self::Request(paused, _) = self {
            paused.swallow();
        }
    }

    /// Makes sure that it will not travel on a connection that has been used before.
    ///
    /// Chromium silently repeats a request if a reused connection closes without an answer, which would order twice.
    pub fn use_fresh_connection(&self, tab: &Tab) {
        if let Self::Request(paused, _) = self {
            tab.session.retire_connections(&paused.request.url);
        }
    }
}
