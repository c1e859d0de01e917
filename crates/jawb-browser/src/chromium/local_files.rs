//! A folder of the caller's that one session is served from memory, at an origin that no server has.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::{Code, Error, Reason, hint, random_hex};
use percent_encoding::percent_decode_str;
use url::Url;

use super::intercept::{Paused, Response};
use crate::Session;

/// A name under `localhost` is a secure context, so that a page there can use what it could on a developer's server.
const DOMAIN: &str = ".jawb-files.localhost";

const NOT_SERVED: &str = "There is no such file in the folder of the page that was opened. Hidden files and files above that \
    folder are not served. To reach those above it, open a page of the top folder first.";

pub(super) struct LocalFiles {
    host: String,
    /// The bytes of each file in base64, by its path.
    files: HashMap<String, String>,
}

/// Whether `host` is that of some session's folder. Nothing may connect to it.
pub fn is_local_files_host(host: &str) -> bool {
    host.ends_with(DOMAIN)
}

pub(super) fn sealed() -> Error {
    let message = "a page from local files reaches no other origin";
    let hint = hint!["If the user wants that, open it again with ", flag("allow-other-origins"), "."];
    Error::new(Code::PolicyDenied, message, hint).with_reason(Reason::LocalFiles)
}

impl Session {
    /// Serves `files` in place of any earlier ones, and returns the address of the file `page`.
    pub fn serve_files(&self, page: &str, files: HashMap<String, String>, allow_other_origins: bool) -> Option<Url> {
        self.proxy.set_sealed(!allow_other_origins);
        let mut served = self.local_files.lock();
        let host = served.take().map_or_else(|| format!("{}{DOMAIN}", random_hex(8)), |earlier| earlier.host);
        let mut url = Url::parse(&format!("http://{host}/")).ok()?;
        url.path_segments_mut().ok()?.clear().extend(page.split('/'));
        *served = Some(LocalFiles { host, files });
        Some(url)
    }

    /// Whether the session has been given a folder.
    pub fn has_local_files(&self) -> bool {
        self.local_files.lock().is_some()
    }

    /// Whether the session has a folder, and may reach other origins.
    pub fn is_unsealed(&self) -> bool {
        self.has_local_files() && !self.proxy.is_sealed()
    }

    /// Answers a request for one of the files, and refuses any other if the session is sealed. Otherwise it is returned.
    pub(super) fn answer_from_files(&self, paused: Paused) -> Option<Paused> {
        let served = self.local_files.lock();
        let Some(served) = served.as_ref() else { return Some(paused) };
        let Ok(url) = Url::parse(&paused.request.url) else { return None };
        if url.host_str() == Some(&served.host) {
            paused.answer(served.response_to(&url));
        } else if self.proxy.is_sealed() {
            let message = format!("{} was not reached: {}", url.host_str().unwrap_or_default(), sealed().message);
            paused.refuse(Error { message, ..sealed() });
        } else {
            return Some(paused);
        }
        None
    }
}

impl LocalFiles {
    fn response_to(&self, url: &Url) -> Response {
        let mut path = percent_decode_str(url.path().trim_start_matches('/')).decode_utf8_lossy().into_owned();
        if path.is_empty() || path.ends_with('/') {
            path += "index.html";
        }
        match self.files.get(&path) {
            Some(data) => {
                let media = mime_guess::from_path(&path).first_raw().unwrap_or("application/octet-stream");
                Response { status: 200, media: media.into(), data: data.clone() }
            }
            // Chromium asks for an icon by itself, and that is no fault of the page's.
            None if path == "favicon.ico" => Response { status: 204, ..Response::default() },
            None => Response { status: 404, media: "text/plain".into(), data: BASE64_STANDARD.encode(NOT_SERVED) },
        }
    }
}
