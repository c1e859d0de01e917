//! The headers that a tab adds to its requests for one origin.

use jawb_protocol::Result;
use jawb_protocol::commands::AddedHeader;
use jawb_protocol::facts::Route;

use super::Tab;
use crate::origin::origin_of;

/// A header with its value. An empty value removes the header.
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

    /// The names and values to add to a request for `url`. Another site's page must not get to send them.
    pub(crate) fn headers_for(&self, url: &str, route: Route) -> Vec<(String, String)> {
        if self.headers.lock().is_empty() {
            return Vec::new();
        }
        let origin = origin_of(url)
            .filter(|origin| route == Route::OwnNavigation || origin_of(&self.url()).as_ref() == Some(origin));
        let headers = self.headers.lock();
        let wanted = headers.iter().filter(|added| Some(&added.header.origin) == origin.as_ref());
        wanted.map(|added| (added.header.name.clone(), added.value.clone())).collect()
    }
}
