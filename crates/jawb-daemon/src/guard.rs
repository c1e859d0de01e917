//! Answers the browser's questions with the policy. Once the daemon has been dropped, every answer is no.

use std::sync::{Arc, Weak};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jawb_browser::{Guard, KeptFile, Lane, Paused, Source, Stream, Tab};
use jawb_policy::credentials;
use jawb_protocol::Result;
use jawb_protocol::facts::{Field, Request};
use jawb_store::{DownloadFolder, SealedFile};

use crate::daemon::Daemon;
use crate::gate;
use jawb_egress::Egress;

pub struct PolicyGuard {
    pub daemon: Weak<Daemon>,
    pub egress: Arc<Egress>,
    pub downloads: Arc<DownloadFolder>,
}

/// Lets the browser, which knows nothing of the store, read a download.
struct StoredDownload(SealedFile);

impl KeptFile for StoredDownload {
    fn size(&self) -> u64 {
        self.0.size
    }

    fn piece(&self, index: u64) -> Result<Vec<u8>> {
        self.0.piece(index)
    }
}

impl Guard for PolicyGuard {
    fn request(&self, paused: Paused) {
        let Some(daemon) = self.daemon.upgrade() else { return };
        // What a mock answers is never sent, so no rule on where requests go applies to it.
        let Some(paused) = gate::apply_mocks(&daemon, paused) else { return };
        match self.egress.check_url(&paused.request.url) {
            Ok(()) => gate::request(daemon, paused),
            Err(refusal) => paused.refuse(refusal),
        }
    }

    fn socket(&self, request: Request, sources: Vec<Source>) -> BoxFuture<'static, bool> {
        let daemon = self.daemon.upgrade().filter(|_| self.egress.check_url(&request.url).is_ok());
        daemon.map_or(async { false }.boxed(), |daemon| gate::socket(daemon, request, sources).boxed())
    }

    fn dialog(&self, tab: Arc<Tab>, message: String) -> BoxFuture<'static, bool> {
        self.daemon.upgrade().map_or(async { false }.boxed(), |daemon| gate::dialog(daemon, tab, message).boxed())
    }

    fn is_with_person(&self, tab: &Tab) -> bool {
        self.daemon.upgrade().is_some_and(|daemon| daemon.desk.is_taken(tab))
    }

    fn connect(&self, host: String, port: u16, lane: Lane) -> BoxFuture<'static, Result<Box<dyn Stream>>> {
        let egress = self.egress.clone();
        async move { egress.connect(&host, port, lane).await }.boxed()
    }

    fn own_port(&self, port: u16, listening: bool) {
        self.egress.own_port(port, listening);
    }

    fn is_secret(&self, field: &Field) -> bool {
        jawb_policy::field::kind(field).is_secret()
    }

    fn names_credential(&self, name: &str) -> bool {
        credentials::is_named(name)
    }

    fn redact(&self, text: &str) -> String {
        self.daemon.upgrade().map_or(String::new(), |daemon| daemon.masks.redact(text))
    }

    fn conceal(&self, text: &str) -> String {
        self.daemon.upgrade().map_or(String::new(), |daemon| daemon.masks.conceal(text))
    }

    fn has_secrets(&self) -> bool {
        self.daemon.upgrade().is_none_or(|daemon| daemon.masks.has_secrets())
    }

    fn keep_download(&self, source: &mut dyn std::io::Read) -> Result<Arc<dyn KeptFile>> {
        Ok(Arc::new(StoredDownload(self.downloads.keep(source)?)))
    }

    fn harmless_type(&self, name: &str, bytes: &[u8]) -> Option<&'static str> {
        jawb_policy::download::harmless_type(name, bytes)
    }
}
