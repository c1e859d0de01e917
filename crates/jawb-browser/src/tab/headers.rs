//! The headers that a tab adds to its requests for one origin.

use jawb_protocol::Result;
use jawb_protocol::commands::AddedHeader;
use jawb_protocol::facts::Route;

use super::Tab;
use crate::origin::origin_of;

/// A header with its value. An empty value removes the header.
#[derive(Clone)]
pub struct HeaderValue {
    pub header: AddedHeader,
    pub value: String,
    /// Whether the value has a secret from the vault.
    pub is_secret: bool,
}

impl Tab {
    /// Adds or removes headers. With `reset`, all others are removed first.
    pub(super) fn set_headers(&self, changes: Vec<HeaderValue>, reset: bool) -> Result<Vec<AddedHeader>> {
        // A server may give a header back, so the page may come to hold the secret.
        if changes.iter().any(|change| change.is_secret) {
            self.refuse_secret_after_foreign_script()?;
            self.secrets.note_sent();
        }
        let mut headers = self.headers.lock();
        if reset {
            headers.clear();
        }
        for change in changes {
            headers.retain(|earlier| earlier.header != change.header);
            if !change.value.is_empty() {
                headers.push(change);
            }
        }
        Ok(headers.iter().map(|added| added.header.clone()).collect())
    }

    /// Takes the headers of `other`, for which this tab fetches a file.
    pub fn copy_headers_of(&self, other: &Tab) {
        let headers = other.headers.lock().clone();
        *self.headers.lock() = headers;
    }

    /// The names and values to add to a request for `url`. Another site must not get to send them.
    ///
    /// `causes` has the addresses of the documents that made the request, and of the hop that redirected it.
    pub(crate) fn headers_for(&self, url: &str, route: Route, causes: &[String]) -> Vec<(String, String)> {
        if self.headers.lock().is_empty() {
            return Vec::new();
        }
        let origin = origin_of(url);
        let causes: Vec<_> = causes.iter().filter(|cause| !cause.starts_with("about:")).collect();
        let has_known_cause = route == Route::OwnNavigation || !causes.is_empty();
        if !has_known_cause || causes.iter().any(|cause| origin_of(cause) != origin) {
            return Vec::new();
        }
        let headers = self.headers.lock();
        let wanted = headers.iter().filter(|added| Some(&added.header.origin) == origin.as_ref());
        wanted.map(|added| (added.header.name.clone(), added.value.clone())).collect()
    }
}
