//! Takes a tab to another page.

use jawb_protocol::commands::Opened;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, hint};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::time::Instant;
use url::{Host, Url};

use super::Tab;
use super::problem::load_failed;
use super::state::{DialogAnswers, State};
use crate::Job;

/// Where to go.
pub enum Go {
    /// To an address.
    To(Url),
    /// To an address that a page chose. The policy judges this as a navigation by that page.
    Follow(Url),
    /// One page back.
    Back,
    /// One page forward.
    Forward,
    /// To the same page.
    Reload,
}

#[derive(Deserialize)]
struct HistoryEntry {
    id: i64,
    url: String,
}

/// Parses an address as a person would mean it. Without a scheme, a local host gets HTTP and any other host HTTPS.
pub fn parse_url(typed: &str) -> Result<Url> {
    let typed = typed.trim();
    let usage = |cause: String| {
        let hint = "Give an address such as example.com or http://localhost:3000. A local page must be opened in a tab first, by a path such as ./page.html.";
        Error::new(Code::Usage, format!("cannot open {}: {cause}", excerpt(typed)), hint)
    };
    let after_colon = typed.split_once(':').map_or("", |(_, rest)| rest.split(['/', '?', '#']).next().unwrap_or(""));
    let has_port = !after_colon.is_empty() && after_colon.bytes().all(|byte| byte.is_ascii_digit());
    let url = match Url::parse(typed) {
        Ok(url) if !has_port => url,
        Err(error) if error != url::ParseError::RelativeUrlWithoutBase => return Err(usage(error.to_string())),
        _ if typed.starts_with(['/', '.']) => return Err(usage("it is a path, not an address".into())),
        _ => {
            let plain = Url::parse(&format!("http://{typed}")).map_err(|error| usage(error.to_string()))?;
            let named =
                matches!(plain.host(), Some(Host::Domain(name)) if name.contains('.') && !name.ends_with(".localhost"));
            let secure = plain.port().map_or(named, |port| port == 443);
            if secure { Url::parse(&format!("https://{typed}")).unwrap_or(plain) } else { plain }
        }
    };
    if matches!(url.scheme(), "http" | "https") || url.as_str() == "about:blank" {
        Ok(url)
    } else {
        Err(usage("only http, https and about:blank are opened".into()).with_reason(Reason::SchemeNotAllowed))
    }
}

impl Tab {
    /// Waits for the page of a navigation that was held, and observes it.
    pub async fn resume_open(&self, job: &Job) -> Result<Opened> {
        self.settle(None, Instant::now(), job).await?;
        self.opened(job).await
    }

    /// Observes the page that the tab has arrived at.
    pub async fn opened(&self, job: &Job) -> Result<Opened> {
        let page = self.arrival(job).await?;
        let dialog = self.take_unreported(job).take_dialog();
        Ok(Opened { tab: self.id.clone(), page, dialog })
    }

    /// Navigates, and waits for the page.
    pub async fn go(&self, go: Go, job: &Job) -> Result<()> {
        // A navigation that the previous act started must finish before this one replaces it.
        self.await_commit(job).await?;
        let _answers = self.answer_dialogs(DialogAnswers { leaving: true, ..DialogAnswers::default() });
        let began = Instant::now();
        let before = self.state().navigation.position();
        self.update(|state| state.navigation.begin_command(!matches!(go, Go::Follow(_))));
        let started = match go {
            Go::To(url) | Go::Follow(url) => self.go_to(&url).await,
            Go::Back => self.step_history(-1).await,
            Go::Forward => self.step_history(1).await,
            Go::Reload => {
                self.update(|state| state.navigation.expect());
                self.call::<IgnoredAny>("Page.reload", json!({})).await.map(drop)
            }
        };
        if let Err(error) = started {
            self.update(|state| state.navigation.end_command());
            return Err(error);
        }
        self.wait_until(|State { navigation, .. }| {
            navigation.has_failed() || navigation.is_pending() || navigation.position() != before
        })
        .await?;
        self.settle(None, began, job).await
    }

    async fn go_to(&self, url: &Url) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Navigated {
            error_text: Option<String>,
            #[serde(default)]
            is_download: bool,
        }
        let navigated: Navigated = self.call("Page.navigate", json!({ "url": url })).await?;
        let error = match navigated.error_text.as_deref() {
            None | Some("net::ERR_HTTP_RESPONSE_CODE_FAILURE") => return Ok(()),
            Some(_) if navigated.is_download => {
                let message = format!("{} is a file to download, not a page", excerpt(url.as_str()));
                Error::new(
                    Code::Navigation,
                    message,
                    hint![run("download URL"), ", or for a PDF or a text ", command("read URL"), "."],
                )
                .with_reason(Reason::Download)
            }
            Some(text) => load_failed(url.as_str(), text),
        };
        let _ = tokio::time::timeout(
            std::time::Duration::from_secs(2),
            self.wait_until(|state| !state.navigation.is_pending()),
        )
        .await;
        let cause = self.update(|state| state.navigation.take_failure());
        Err(cause.unwrap_or(error))
    }

    /// The address that `back` (-1) or `forward` (1) would load.
    pub async fn history_url(&self, by: isize) -> Result<Option<String>> {
        Ok(self.history_entry(by).await?.map(|entry| entry.url))
    }

    async fn history_entry(&self, by: isize) -> Result<Option<HistoryEntry>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct History {
            current_index: usize,
            entries: Vec<HistoryEntry>,
        }
        let history: History = self.call("Page.getNavigationHistory", json!({})).await?;
        let Some(index) = history.current_index.checked_add_signed(by) else { return Ok(None) };
        // Every tab starts at `about:blank`, which does not count as a page to go back to.
        Ok(history.entries.into_iter().nth(index).filter(|entry| index > 0 || entry.url != "about:blank"))
    }

    async fn step_history(&self, by: isize) -> Result<()> {
        let Some(entry) = self.history_entry(by).await? else {
            let message = format!("this tab has no {} page", if by < 0 { "earlier" } else { "later" });
            return Err(
                Error::new(Code::Navigation, message, hint![run("open URL"), "."]).with_reason(Reason::NoHistory)
            );
        };
        self.call::<IgnoredAny>("Page.navigateToHistoryEntry", json!({ "entryId": entry.id })).await.map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::parse_url;

    #[test]
    fn an_address_without_a_scheme_gets_the_one_a_person_means() {
        for (typed, meant) in [
            ("example.com", "https://example.com/"),
            (" Example.com/a?b=c:d ", "https://example.com/a?b=c:d"),
            ("example.com:443", "https://example.com/"),
            ("example.com:8080/x", "http://example.com:8080/x"),
            ("localhost:3000", "http://localhost:3000/"),
            ("app.localhost", "http://app.localhost/"),
            ("127.0.0.1:81", "http://127.0.0.1:81/"),
            ("[::1]:81", "http://[::1]:81/"),
            ("HTTP://example.com", "http://example.com/"),
            ("about:blank", "about:blank"),
        ] {
            assert_eq!(parse_url(typed).unwrap().as_str(), meant);
        }
    }

    #[test]
    fn only_the_web_is_opened() {
        let local = ["file:///etc/passwd", "/etc/passwd", "./a.html", "chrome://version", "view-source:http://a.b"];
        for typed in
            local.into_iter().chain(["javascript:alert(1)", "data:text/html,x", "about:version", "", "a b", "http://"])
        {
            assert!(parse_url(typed).is_err(), "{typed}");
        }
    }
}
