//! Remembers enough of workers, sockets and redirects to say where a request comes from.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Weak};

use jawb_protocol::text::cut;

use super::targets::Targets;
use crate::{Source, Tab};

const REMEMBERED: usize = 2000;

/// Who made something. It keeps neither a tab nor a session alive.
#[derive(Clone)]
pub struct Maker {
    pub tab: Weak<Tab>,
    pub session: Option<u64>,
    pub url: String,
}

impl Maker {
    fn source(&self) -> Source {
        Source {
            tab: self.tab.upgrade().filter(|tab| !tab.is_closed()),
            session: self.session,
            pages: vec![self.url.clone()],
        }
    }
}

#[derive(Default)]
pub struct Sources {
    /// Each worker, by its DevTools session, with its target's id.
    pub workers: HashMap<String, (String, Maker)>,
    /// Each open socket's id and address.
    sockets: VecDeque<(String, url::Url, Maker)>,
    /// Each recent request's id, the id of its first hop, and its address.
    requests: VecDeque<(String, String, String)>,
}

impl Targets {
    /// The source of a request from this frame or worker.
    pub fn source_of(&self, frame: &str) -> Source {
        let worker =
            self.sources.lock().workers.values().find(|(target, _)| target == frame).map(|(_, maker)| maker.source());
        let framed = || {
            self.tab_of_frame(frame).map(|tab| Source {
                session: Some(tab.session.id),
                pages: tab.addresses(frame),
                tab: Some(tab),
            })
        };
        worker.or_else(framed).unwrap_or_default()
    }

    /// Notes a request, and returns the id of its first hop and the address of the hop before it.
    pub fn hop(&self, id: &str, redirected: Option<&str>, url: &str) -> (String, Option<String>) {
        let requests = &mut self.sources.lock().requests;
        let before = redirected.and_then(|earlier| requests.iter().find(|(own, ..)| own == earlier)).cloned();
        let (first, previous) = before.map_or((id.to_owned(), None), |(_, first, url)| (first, Some(url)));
        requests.push_front((id.into(), first.clone(), cut(url, 300)));
        requests.truncate(REMEMBERED);
        (first, previous)
    }

    /// Notes that a socket to `url` has been made, or without one that it has closed.
    pub fn note_socket(&self, devtools: &str, tab: Option<Arc<Tab>>, id: String, url: Option<url::Url>) {
        let mut sources = self.sources.lock();
        sources.sockets.retain(|(own, ..)| *own != id);
        let of_tab = tab.map(|tab| Maker { tab: Arc::downgrade(&tab), session: Some(tab.session.id), url: tab.url() });
        if let (Some(url), Some(maker)) =
            (url, of_tab.or_else(|| sources.workers.get(devtools).map(|(_, maker)| maker.clone())))
        {
            sources.sockets.push_front((id, url, maker));
            sources.sockets.truncate(REMEMBERED);
        }
    }

    /// Everything in a session that has a socket to this host and port. The proxy cannot tell which of them writes.
    pub fn socket_sources(&self, session: u64, host: &str, port: u16) -> Vec<Source> {
        let goes_there = |url: &url::Url| {
            url.host_str().map(|own| own.trim_matches(['[', ']'])) == Some(host)
                && url.port_or_known_default() == Some(port)
        };
        let sources = self.sources.lock();
        let sockets =
            sources.sockets.iter().filter(|(_, url, maker)| maker.session == Some(session) && goes_there(url));
        let found: Vec<_> = sockets.take(20).map(|(.., maker)| maker.source()).collect();
        if found.is_empty() { vec![Source { session: Some(session), ..Source::default() }] } else { found }
    }
}
