//! `console` and `network`. Each text is masked before it is searched or cut.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::Display;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::commands::{Console, Exchange, Message, Messages, Network, Payload, Requests};
use jawb_protocol::text::{MASK, cut, excerpt, strip};
use jawb_protocol::{Code, Error, Omitted, Result, hint};
use serde_json::{Value, json};

use super::budget::BUDGET;
use super::locate::normalize;
use crate::Tab;
use crate::tab::Entry;

const KINDS: &str =
    "document, fetch, script, stylesheet, image, media, font, eventsource, ping, preflight, manifest, other";
const LONGEST_MESSAGE: usize = 600;
const LONGEST_URL: usize = 200;
const LONGEST_HEADER: usize = 200;
const BODY_BYTES: [usize; 2] = [1500, 3000];

/// The options that narrow a list of log entries.
struct LogFilter<'a> {
    filter: Option<&'a str>,
    last: Option<usize>,
    /// The first document whose entries count.
    since: u64,
}

impl LogFilter<'_> {
    /// Chooses the entries to show. `pick` returns an entry's rank, its shown form and the text to search, or `None` to
    /// skip the entry. Lower ranks are chosen first. Within a rank, the newest entries that fit are chosen.
    fn choose<T, U: Display, R: Ord + Copy>(
        &self,
        entries: &VecDeque<Entry<T>>,
        pick: impl Fn(&T) -> Option<(R, U, String)>,
    ) -> (Vec<U>, Option<Omitted>) {
        let filter = self.filter.map(normalize);
        let matching = entries.iter().rev().filter_map(|entry| Some((entry.document, pick(&entry.value)?)));
        let matching =
            matching.filter(|(_, (.., text))| filter.as_ref().is_none_or(|filter| normalize(text).contains(filter)));
        let (current, earlier): (Vec<_>, Vec<_>) = matching.partition(|(document, _)| *document >= self.since);
        let count = current.len();
        let mut chosen: Vec<_> = current
            .into_iter()
            .take(self.last.unwrap_or(count))
            .enumerate()
            .map(|(age, (_, (rank, shown, _)))| (rank, age, shown))
            .collect();
        chosen.sort_by_key(|(rank, age, _)| (*rank, *age));
        let mut room = Some(BUDGET);
        chosen.retain(|(.., shown)| {
            room = room.and_then(|room| room.checked_sub(shown.to_string().len()));
            room.is_some()
        });
        chosen.sort_by_key(|(rank, age, _)| (*rank, std::cmp::Reverse(*age)));
        let (more, of_earlier_pages) = (count - chosen.len(), earlier.len());
        let narrow = hint!["{more} more; narrow them with ", flag("filter TEXT")];
        let widen = hint!["{of_earlier_pages} of earlier pages; add ", flag("all")];
        let hint = match (more, of_earlier_pages) {
            (_, 0) => narrow,
            (0, _) => widen,
            _ => narrow.and(". ").and(widen),
        };
        let omitted = Omitted::new(more + of_earlier_pages, hint);
        (chosen.into_iter().map(|(.., shown)| shown).collect(), (omitted.elements > 0).then_some(omitted))
    }
}

impl Tab {
    /// Removes credentials and invisible characters from `text`.
    pub(crate) fn redact(&self, text: &str) -> String {
        self.session.guard.redact(&strip(text).0)
    }

    fn log_filter<'a>(&self, filter: Option<&'a str>, last: Option<usize>, all: bool) -> LogFilter<'a> {
        LogFilter { filter, last, since: if all { 0 } else { self.document() } }
    }

    /// Lists the page's console messages. This makes no call into the page.
    pub fn console(&self, request: &Console) -> Messages {
        let filter = self.log_filter(request.filter.as_deref(), request.last, request.all);
        let (messages, omitted) = filter.choose(self.state().logs.messages(), |message| {
            if request.level.is_some_and(|least| message.level > least) {
                return None;
            }
            let text = self.redact(&message.text);
            let source = message.source.as_deref().map(|source| cut(&self.redact(source), LONGEST_URL));
            Some((message.level, Message { text: cut(&text, LONGEST_MESSAGE), source, ..*message }, text))
        });
        if request.clear {
            self.update(|state| state.logs.clear_messages());
        }
        Messages { tab: self.id.clone(), messages, omitted }
    }

    /// Lists the page's requests, or shows one request in full.
    pub async fn network(&self, request: &Network) -> Result<Requests> {
        if let Some(id) = request.id {
            return Ok(Requests { tab: self.id.clone(), requests: vec![self.exchange(id).await?], omitted: None });
        }
        let filter = self.log_filter(request.filter.as_deref(), request.last, request.all);
        let canonical = |kind: &str| kind.to_lowercase().replace("xhr", "fetch");
        if let Some(kind) =
            request.kind.as_deref().filter(|kind| !KINDS.split(", ").any(|known| known == canonical(kind)))
        {
            return Err(Error::new(
                Code::Usage,
                format!("there is no type {}", excerpt(kind)),
                format!("Give one of {KINDS}."),
            ));
        }
        let (requests, omitted) = filter.choose(self.state().logs.requests(), |recorded| {
            let of_kind =
                request.kind.as_deref().is_none_or(|kind| canonical(kind) == canonical(&recorded.exchange.kind));
            if !of_kind || (request.failed && recorded.rank() != 0) {
                return None;
            }
            let whole = Exchange { url: self.redact(&recorded.exchange.url), ..recorded.exchange.clone() };
            let text = whole.to_string();
            Some((recorded.rank(), Exchange { url: cut(&whole.url, LONGEST_URL), ..whole }, text))
        });
        if request.clear {
            self.update(|state| state.logs.clear_requests());
        }
        Ok(Requests { tab: self.id.clone(), requests, omitted })
    }

    async fn exchange(&self, id: u32) -> Result<Exchange> {
        let (mut exchange, headers, mut sent, asking) = {
            let state = self.state();
            let logged = state.logs.request(id).ok_or_else(|| {
                Error::new(
                    Code::NotFound,
                    format!("this tab has no request {id}"),
                    hint![run("network"), " to list them."],
                )
            })?;
            let asking = (logged.devtools.clone(), json!({ "requestId": logged.chromium_id }), logged.has_body);
            (
                logged.exchange.clone(),
                [logged.request_headers.clone(), logged.response_headers.clone()],
                logged.body.clone(),
                asking,
            )
        };
        let (devtools, params, has_body) = asking;
        let ask = async |method| {
            self.unless_leaving(self.call_in::<Value>(&devtools, method, params.clone()))
                .await
                .ok()
                .flatten()
                .unwrap_or_default()
        };
        if has_body && sent.is_none() {
            sent = ask("Network.getRequestPostData").await["postData"].as_str().map(String::from);
        }
        if self.has_had_person() {
            sent = sent.map(|_| "(not shown, since a person has used this tab)".into());
        }
        let answer = ask("Network.getResponseBody").await;
        let received = answer["body"].as_str().and_then(|body| {
            if answer["base64Encoded"] == true {
                String::from_utf8(BASE64_STANDARD.decode(body).ok()?).ok()
            } else {
                Some(body.into())
            }
        });
        let payload = |side: usize, body: Option<String>| {
            let headers: BTreeMap<String, String> = serde_json::from_str(headers[side].as_ref()?.get()).ok()?;
            // The headers that only describe the browser are left out.
            let relevant = headers
                .iter()
                .map(|(name, value)| (name.to_lowercase(), value))
                .filter(|(name, _)| !name.starts_with("sec-ch-") && name != "user-agent");
            let mut room = 1400usize;
            let headers = relevant.filter_map(|(name, value)| {
                let value = if self.session.guard.names_credential(&name) {
                    MASK.into()
                } else {
                    cut(&self.redact(value), LONGEST_HEADER)
                };
                room = room.checked_sub(name.len() + value.len() + 8)?;
                Some((name, value))
            });
            let body = body.filter(|body| !body.is_empty()).map(|body| {
                // A multipart body needs its carriage returns until it is masked.
                let body = self.redact(&self.session.guard.redact(&body));
                let kept = &body[..body.floor_char_boundary(BODY_BYTES[side])];
                if kept.len() < body.len() { format!("{kept}… ({} bytes in all)", body.len()) } else { body }
            });
            Some(Payload { headers: headers.collect(), body })
        };
        exchange.request = payload(0, sent);
        exchange.response = payload(1, received);
        exchange.url = cut(&self.redact(&exchange.url), 3 * LONGEST_URL);
        Ok(exchange)
    }
}
