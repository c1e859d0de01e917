//! The confirm tokens that have been given out, and the downloads that wait for one.

use std::collections::VecDeque;

use jawb_policy::token::ConfirmTokens;
use jawb_protocol::{ConfirmToken, Download, DownloadId};
use parking_lot::Mutex;

use crate::clock::now_ms;

const MOST_DOWNLOADS: usize = 100;

#[derive(Default)]
pub struct Confirms {
    tokens: Mutex<ConfirmTokens>,
    downloads: Mutex<VecDeque<WaitingDownload>>,
}

/// A download that has arrived and needs a confirm. The command that is repeated to confirm it must not run again.
struct WaitingDownload {
    token: ConfirmToken,
    fingerprint: String,
    download: Download,
}

impl Confirms {
    /// A new token for the request that `digest` stands for.
    pub fn issue(&self, digest: String) -> ConfirmToken {
        let token = ConfirmToken::random();
        self.tokens.lock().issue(token.clone(), digest, now_ms());
        token
    }

    /// Whether `token` confirms the request that `digest` stands for. If so, it is spent.
    pub fn redeem(&self, token: &ConfirmToken, digest: &str) -> bool {
        self.tokens.lock().redeem(token, digest, now_ms())
    }

    pub fn keep_download(&self, token: ConfirmToken, fingerprint: &str, download: Download) {
        let mut downloads = self.downloads.lock();
        downloads.push_front(WaitingDownload { token, fingerprint: fingerprint.into(), download });
        downloads.truncate(MOST_DOWNLOADS);
    }

    /// The download that the command with `fingerprint` brought when it was given `token`.
    pub fn waiting_download(&self, token: &ConfirmToken, fingerprint: &str) -> Option<Download> {
        let downloads = self.downloads.lock();
        let waiting = downloads.iter().find(|waiting| waiting.token == *token && waiting.fingerprint == fingerprint)?;
        Some(waiting.download.clone())
    }

    pub fn forget_download(&self, id: &DownloadId) {
        self.downloads.lock().retain(|waiting| waiting.download.id != *id);
    }
}
