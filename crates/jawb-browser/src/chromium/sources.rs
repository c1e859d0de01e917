//! Tracks workers, sockets and redirects, in order to say where a request comes from.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};

use jawb_protocol::text::cut;

use super::targets::Targets;
use crate::{Source, Tab};

const REMEMBERED: usize = 2000;

/// The page or worker that started a request or a socket. It keeps neither a tab nor a session alive.
#[derive(Clone)]
pub struct Initiator {
    pub tab: Weak<Tab>,
    pub session: Option<u64>,
    pub url: String,
}

impl Initiator {
    fn source(&self) -> Source {
        Source {
            tab: self.tab.upgrade().filter(|tab| !tab.is_closed()),
            session: self.session,
            pages: vec![self.url.clone()],
        }
    }
}

struct Worker {
    target: String,
    initiator: Initiator,
}

struct Socket {
    id: String,
    url: url::Url,
    initiator: Initiator,
}

impl Socket {
    fn goes_to(&self, host: &str, port: u16) -> bool {
        self.url.host_str().map(|name| name.trim_matches(['[', ']'])) == Some(host)
            && self.url.port_or_known_default() == Some(port)
    }
}

/// One request in a chain of redirects.
struct Hop {
    id: String,
    /// The id of the first request in the chain.
    first_id: String,
    url: String,
}

#[derive(Default)]
pub struct Sources {
    /// The workers, by DevTools session.
    workers: HashMap<String, Worker>,
    /// The open sockets, newest first.
    sockets: VecDeque<Socket>,
    /// The recent requests, newest first.
    hops: VecDeque<Hop>,
}

impl Sources {
    pub fn add_worker(&mut self, devtools: &str, target: &str, initiator: Initiator) {
        self.workers.insert(devtools.into(), Worker { target: target.into(), initiator });
    }

    pub fn remove_worker(&mut self, devtools: &str) {
        self.workers.remove(devtools);
    }
}

impl Targets {
    /// The source of a request from this frame or worker.
    pub fn source_of(&self, frame: &str) -> Source {
        if let Some(worker) = self.sources.lock().workers.values().find(|worker| worker.target == frame) {
            return worker.initiator.source();
        }
        match self.tab_of_frame(frame) {
            Some(tab) => Source { session: Some(tab.session.id), pages: tab.addresses(frame), tab: Some(tab) },
            None => Source::default(),
        }
    }

    /// Records a request. Returns the id of the first request in its chain of redirects, and the previous hop's
    /// address.
    pub fn note_request(&self, id: &str, redirected: Option<&str>, url: &str) -> (String, Option<String>) {
        let hops = &mut self.sources.lock().hops;
        let previous = redirected.and_then(|earlier| hops.iter().find(|hop| hop.id == earlier));
        let first_id = previous.map_or(id, |hop| &hop.first_id).to_owned();
        let previous_url = previous.map(|hop| hop.url.clone());
        hops.push_front(Hop { id: id.into(), first_id: first_id.clone(), url: cut(url, 300) });
        hops.truncate(REMEMBERED);
        (first_id, previous_url)
    }

    /// Records that a socket to `url` has opened. Without a `url`, records that the socket has closed.
    pub fn note_socket(&self, devtools: &str, tab: Option<Arc<Tab>>, id: String, url: Option<url::Url>) {
        let mut sources = self.sources.lock();
        sources.sockets.retain(|socket| socket.id != id);
        let Some(url) = url else { return };
        let initiator = match tab {
            Some(tab) => Some(Initiator { tab: Arc::downgrade(&tab), session: Some(tab.session.id), url: tab.url() }),
            None => sources.workers.get(devtools).map(|worker| worker.initiator.clone()),
        };
        if let Some(initiator) = initiator {
            sources.sockets.push_front(Socket { id, url, initiator });
            sources.sockets.truncate(REMEMBERED);
        }
    }

    /// Every page and worker in a session that has a socket to this host and port. The proxy cannot tell which of them
    /// is writing.
    pub fn socket_sources(&self, session: u64, host: &str, port: u16) -> Vec<Source> {
        let sources = self.sources.lock();
        let sockets = sources
            .sockets
            .iter()
            .filter(|socket| socket.initiator.session == Some(session) && socket.goes_to(host, port));
        let found: Vec<_> = sockets.take(20).map(|socket| socket.initiator.source()).collect();
        if found.is_empty() { vec![Source { session: Some(session), ..Source::default() }] } else { found }
    }
}
