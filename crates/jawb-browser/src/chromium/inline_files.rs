//! Turns a file that Chromium would show, such as a PDF, into a download. This happens only during a `download`.
//!
//! The response itself is changed, so the file is not requested twice. It may be the answer to a form, or come from an
//! address that works only once.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::cdp::BROWSER;
use super::targets::Targets;

#[derive(Serialize, Deserialize)]
pub struct Header {
    name: String,
    value: String,
}

fn take_header(headers: &mut Vec<Header>, name: &str) -> Option<String> {
    let taken: Vec<_> = headers.extract_if(.., |header| header.name.eq_ignore_ascii_case(name)).collect();
    taken.into_iter().next().map(|header| header.value)
}

impl Targets {
    /// Lets the paused response to a document's request go on: as a download if it is a file, or else unchanged.
    pub fn continue_response(&self, id: &str, frame: &str, status: Option<u16>, mut headers: Vec<Header>) {
        let media = headers.iter().find(|header| header.name.eq_ignore_ascii_case("content-type"));
        let media = media.map(|header| header.value.to_lowercase()).unwrap_or_default();
        let is_page = self.tab_of_frame(frame).is_some_and(|tab| tab.target == frame);
        // A frame may load a picture or a text for the page's own use.
        let is_file = if is_page { !media.is_empty() && !media.contains("html") } else { media.contains("/pdf") };
        if status != Some(200) || !is_file {
            return self.cdp.post(BROWSER, "Fetch.continueRequest", json!({ "requestId": id }));
        }
        let disposition = take_header(&mut headers, "content-disposition").unwrap_or_default();
        let value = match disposition.find("filename") {
            Some(start) => format!("attachment; {}", &disposition[start..]),
            None => "attachment".into(),
        };
        headers.push(Header { name: "content-disposition".into(), value });
        let response = json!({ "requestId": id, "responseCode": 200, "responseHeaders": headers });
        self.cdp.post(BROWSER, "Fetch.continueResponse", response);
    }
}
