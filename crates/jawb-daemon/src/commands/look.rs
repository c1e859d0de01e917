//! Looking at a page.

use futures_util::FutureExt;
use jawb_browser::{Readable, Tab, parse_url};
use jawb_protocol::commands::{Image, Media, MediaList, Observe, Pdf, Printed, Read, Reading, Screenshot};
use jawb_protocol::facts::FileText;
use jawb_protocol::{Code, Error, Observation, Reason, Result, hint};

use super::readers::Reader;
use super::tabs::{Blank, tab_for};
use crate::call::Call;
use crate::call::Place;
use crate::gate;
use crate::handler::Handler;
use crate::names::without_credentials;

fn check_element(url: Option<&str>, element: Option<u32>) -> Result<()> {
    if url.is_some() && element.is_some() {
        let hint = hint!["Give a URL or ", flag("element"), ", not both."];
        return Err(Error::new(Code::Usage, "an id belongs to a page that is already open", hint));
    }
    Ok(())
}

impl Handler for Observe {
    async fn run(self, call: &Call) -> Result<Observation> {
        check_element(self.url.as_deref(), self.element)?;
        let Some(url) = &self.url else {
            let tab = call.tab().await?;
            let observation = tab.observe(&self, &call.job).await?;
            // None of these three needs another's result, so the page is asked for them together.
            call.tab_use.begin_saving(tab.tab.clone(), &call.daemon.fleet);
            let examining = gate::examine(&call.daemon, &tab, gate::Depth::Signs);
            let (warned, _) = tokio::join!(tab.warn_if_loading(&call.job), examining);
            warned?;
            return Ok(observation);
        };
        let (go, tab, mut new) = tab_for(call, url, Place::Profile, Blank::New).await?;
        let observing = async {
            let observation = tab.observe(&self, &call.job).await?;
            tab.warn_if_loading(&call.job).await?;
            Ok(observation)
        };
        let observation = gate::navigate(call, &tab, go, observing).await?;
        new.keep(&tab);
        Ok(observation)
    }

    fn from_memory(tab: &Tab) -> Option<Observation> {
        Some(tab.last_observation())
    }
}

impl Handler for Read {
    async fn run(self, call: &Call) -> Result<Reading> {
        check_element(self.url.as_deref(), self.element)?;
        let reader = Reader::of(call, &self)?;
        let reading = read(call, &self).await?;
        match reader {
            Some(reader) => reader.apply(call, &self, reading).await,
            None => Ok(reading),
        }
    }
}

async fn read(call: &Call, request: &Read) -> Result<Reading> {
    let show_hidden = request.show_hidden;
    let parse_pdf = move |bytes: Vec<u8>| async move { crate::pdf::read(&bytes, show_hidden).await }.boxed();
    let Some(url) = &request.url else {
        let tab = call.tab().await?;
        let found = tab.read(request, &parse_pdf, &call.job).await;
        return finish(call, &tab, request, tab.url(), found).await;
    };
    let mut scriptless = !request.js && call.options.tab.is_none();
    let address = parse_url(url)?;
    // With a fragment, a used tab might not load the page anew. A password in the address stays with its tab.
    let may_share = address.fragment().is_none() && address.username().is_empty() && address.password().is_none();
    loop {
        let blank = if scriptless && may_share { Blank::NewOrSpare } else { Blank::New };
        let (go, tab, mut new) = tab_for(call, url, Place::Profile, blank).await?;
        let url = address.to_string();
        tab.set_scriptless(scriptless);
        let found = gate::navigate(call, &tab, go, tab.read(request, &parse_pdf, &call.job)).await;
        if blank == Blank::NewOrSpare && matches!(found, Ok(Readable::Page(_))) && new.leave_spare() {
            return finish(call, &tab, request, url, found).await;
        }
        // If a hold keeps this tab open, its next page must have scripts.
        tab.set_scriptless(false);
        let needs_scripts = scriptless && matches!(found, Ok(Readable::Shell));
        if !needs_scripts {
            return finish(call, &tab, request, url, found).await;
        }
        scriptless = false;
    }
}

/// The reading of a page, or of the file that came in its place.
async fn finish(call: &Call, tab: &Tab, request: &Read, url: String, found: Result<Readable>) -> Result<Reading> {
    match found {
        Ok(Readable::Page(reading)) => return Ok(reading),
        Ok(Readable::Pdf | Readable::Shell) => tab.save_page().await?,
        Err(error) if error.has_reason(Reason::Download) => {}
        Err(error) => return Err(error),
    }
    let unreadable = || {
        Error::new(Code::Navigation, "that is a file, and no PDF or plain UTF-8 text", hint![run("download URL"), "."])
            .with_reason(Reason::Download)
    };
    let bytes = tab.session.consume_download(&tab.await_download(&call.job).await?, &call.job).await?;
    let is_pdf = bytes.windows(5).take(1024).any(|start| start == b"%PDF-");
    let text = if is_pdf {
        crate::pdf::read(&bytes, request.show_hidden).await?
    } else {
        let text = String::from_utf8(bytes)
            .ok()
            .filter(|text| !text.contains('\0') && !is_markup(text))
            .ok_or_else(unreadable)?;
        FileText { paragraphs: vec![(text.trim_start_matches('\u{FEFF}').into(), None)], ..FileText::default() }
    };
    tab.read_file(text, without_credentials(&url), !is_pdf, request)
}

/// Whether a file is a page that has not been drawn, of which it cannot be told what a person would see.
fn is_markup(text: &str) -> bool {
    let start =
        text[..text.floor_char_boundary(2000)].trim_start_matches(['\u{FEFF}', ' ', '\t', '\r', '\n']).to_lowercase();
    start.starts_with('<')
        && ["html", "<svg", "<body", "<div", "<p>", "<p ", "<style"].iter().any(|sign| start.contains(sign))
}

impl Handler for Screenshot {
    async fn run(self, call: &Call) -> Result<Image> {
        call.tab().await?.screenshot(&self, &call.job).await
    }
}

impl Handler for Pdf {
    async fn run(self, call: &Call) -> Result<Printed> {
        call.tab().await?.pdf(&call.job).await
    }
}

impl Handler for Media {
    async fn run(self, call: &Call) -> Result<MediaList> {
        call.tab().await?.media(self.page.unwrap_or(1), &call.job).await
    }
}
