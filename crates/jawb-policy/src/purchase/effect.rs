//! Decides what becomes of a request: layers 2 to 4 of the gate.

use std::collections::HashSet;

use jawb_protocol::HoldKind;
use jawb_protocol::facts::{ActFacts, Form, Request, Route};
use url::Url;

use super::calls::{CALLS, Call};
use super::content::Content;
use super::context::site_of;
use super::page::{Page, is_final_label, is_order_word};
use super::{card, path};
use crate::address::{self, Zone};
use crate::pack::{self, Pack};

const FOLLOW_UP_MS: u64 = 60_000;
const CHALLENGE_MS: u64 = 600_000;

/// What becomes of a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It is sent.
    Pass,
    /// It is not sent, and nobody is told.
    Drop,
    /// It is not sent, and the agent is warned.
    Refuse,
    /// It waits for a person, for this reason.
    Hold(HoldKind, &'static str),
}

/// What is known when a request is paused.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    /// The page that it comes from.
    pub page: &'a Page,
    /// The act in whose window it is.
    pub act: Option<&'a ActFacts>,
    /// Whether a site that it concerns is in payment context, with `strict` detection.
    pub in_context: bool,
    /// Whether a person has approved this act's steps, or this tab's.
    pub steps_approved: bool,
}

/// A request, read once.
pub struct Examined {
    url: Url,
    id: String,
    route: Route,
    is_write: bool,
    names: HashSet<String>,
    /// Why it is plainly an order, and which part of one it is.
    plain: Option<(&'static str, Part)>,
    /// Why it looks like the order by itself.
    order_sign: Option<&'static str>,
    has_order_word: bool,
    analytics: bool,
    /// Whether its fields cannot be read.
    opaque: bool,
    harmless: bool,
    /// Whether a policy pack calls it an order.
    listed: bool,
    /// Equal for two requests that do the same thing.
    shape: String,
}

/// One order can need each of these once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Order,
    Payment,
    CardForProvider,
}

impl Examined {
    /// Reads `request`, which the page at `page` sent. It is `None` if its address cannot be read.
    pub fn new(request: &Request, page: &str) -> Option<Self> {
        let url = Url::parse(&request.url).ok()?;
        let content = Content::of(request, &url);
        let call = Call::of(request, &url, &content);
        let is_write = !matches!(request.method.as_str(), "GET" | "HEAD" | "OPTIONS");
        let is_subresource = !is_write && request.route == Route::Fetch;
        let has_card = request.method != "OPTIONS"
            && content.fields.iter().any(|(name, value)| card::is_in(name, value, is_subresource));
        let elsewhere = Url::parse(page).is_ok_and(|page| site_of(&page) != site_of(&url));
        let plain = match call.order().filter(|_| is_write) {
            Some(platform) => Some(("order_call", if platform.provider { Part::Payment } else { Part::Order })),
            None => has_card.then_some(("card_number", if elsewhere { Part::CardForProvider } else { Part::Order })),
        };
        let has_order_word = content.fields.iter().take(2000).any(|(name, value)| is_order_word(name, value))
            || call
                .mutations
                .iter()
                .any(|name| ["order", "pay", "purchase", "complete"].iter().any(|word| name.contains(word)));
        let opaque = content.opaque || request.route == Route::Socket;
        let signs = [
            (has_order_word, "order_word"),
            (path::is_final(&url) || (is_write && path::is_order(&url)), "final_path"),
            (opaque, "unreadable"),
        ];
        let fixed =
            path::segments(url.path()).into_iter().filter(|segment| !segment.contains(|c: char| c.is_ascii_digit()));
        let routed = url.query_pairs().filter(|(name, _)| ["wc-ajax", "rest_route", "action"].contains(&&**name));
        Some(Self {
            id: request.id.clone(),
            route: request.route,
            is_write,
            names: content.fields.iter().map(|(name, _)| name.clone()).collect(),
            plain,
            order_sign: signs.into_iter().find_map(|(present, sign)| present.then_some(sign)),
            has_order_word,
            analytics: is_write && call.is_analytics(),
            opaque,
            harmless: call.only_queries
                || (is_write && call.only_updates())
                || is_oauth(request, &content)
                || is_hot_reload(request, &url),
            listed: false,
            shape: format!(
                "{:?}",
                (is_write, url.origin(), fixed.collect::<Vec<_>>(), routed.collect::<Vec<_>>(), &call.mutations)
            ),
            url,
        })
    }

    /// As it is with `pack` in force.
    pub fn under(self, pack: &Pack) -> Self {
        Self { listed: self.is_write && pack.lists_call(&self.url), ..self }
    }

    /// Whether it can be judged without knowing anything of its page.
    pub fn is_beyond_suspicion(&self) -> bool {
        !self.listed && self.looks_harmless()
    }

    fn looks_harmless(&self) -> bool {
        self.plain.is_none()
            && (self.harmless || (!self.is_write && self.route != Route::Socket && self.url.query().is_none()))
            || (self.plain.is_none() && !self.is_write && self.route == Route::Fetch)
    }

    /// Whether it has a card number, or is a known order call.
    pub fn is_plain_order(&self) -> bool {
        self.plain.is_some()
    }

    /// Whether it is a form that `reload` or `back` would send again.
    pub fn is_resent(&self) -> bool {
        self.is_write && self.route == Route::OwnNavigation
    }

    /// The site that it goes to.
    pub fn site(&self) -> Option<String> {
        site_of(&self.url)
    }

    /// What becomes of it, if no approved order covers it.
    pub fn judge(&self, situation: Situation) -> Effect {
        let is_listed =
            || self.listed || (!self.looks_harmless() && self.sends_unruled(&situation.page.listed, situation.act));
        match self.judge_without_packs(situation) {
            Effect::Pass | Effect::Hold(HoldKind::Step, _) if is_listed() => {
                Effect::Hold(HoldKind::Order, pack::REASON)
            }
            effect => effect,
        }
    }

    /// A form can have a harmless button beside its purchase, and layer 1 has ruled on the one that was pressed.
    fn sends_unruled(&self, forms: &[Form], act: Option<&ActFacts>) -> bool {
        let ruled = act.and_then(|act| act.sends.as_ref()).is_some_and(|form| self.goes_where(form));
        !ruled && forms.iter().any(|form| self.sends(form))
    }

    fn judge_without_packs(&self, Situation { page, act, in_context, steps_approved }: Situation) -> Effect {
        let to_checkout = self.is_write && (path::is_checkout(&self.url) || path::is_order(&self.url));
        // A script can press a purchase button unseen by layer 1, so where there is one, all that it sends is suspect.
        let in_context = in_context || (page.offers_purchase && act.is_some_and(|act| act.script));
        let suspect = (in_context && self.counts_in_context(page, act.is_some()))
            || ((to_checkout || (self.is_write && page.is_about_to_charge())) && act.is_some());
        match self.plain {
            Some(("card_number", _)) if self.analytics => return Effect::Drop,
            Some((reason, _)) => return Effect::Hold(HoldKind::Order, reason),
            None if self.looks_harmless() => return Effect::Pass,
            None => {}
        }
        if self.sends_unruled(&page.marked, act) {
            return Effect::Hold(HoldKind::Order, "marked_form");
        }
        match act {
            _ if !suspect => Effect::Pass,
            _ if self.analytics => Effect::Drop,
            None if self.route != Route::OwnNavigation => Effect::Refuse,
            _ => match self.order_sign.or(page.order_sign()).or(act.and_then(act_order_sign)) {
                Some(reason) => Effect::Hold(HoldKind::Order, reason),
                None if steps_approved => Effect::Pass,
                None => Effect::Hold(HoldKind::Step, if to_checkout { "checkout_path" } else { "payment_context" }),
            },
        }
    }

    fn counts_in_context(&self, page: &Page, in_window: bool) -> bool {
        let same_site = || page.url.as_ref().and_then(site_of) == self.site();
        match self.route {
            _ if self.is_write => true,
            Route::Socket | Route::Navigation => true,
            Route::OwnNavigation => self.has_order_word,
            // A checkout embeds other sites' frames, its provider's among them, and each has a query.
            Route::Frame => self.has_order_word || same_site() || (in_window && path::is_checkout(&self.url)),
            Route::Fetch => false,
        }
    }

    fn goes_where(&self, form: &Form) -> bool {
        let same = |action: Url| (action.origin(), action.path()) == (self.url.origin(), self.url.path());
        self.is_write == (form.method == "post") && Url::parse(&form.action).is_ok_and(same)
    }

    /// Whether it is the submission of `form`, by the browser or by a script.
    fn sends(&self, form: &Form) -> bool {
        let same_fields =
            form.names.is_empty() || self.opaque || form.names.iter().any(|name| self.names.contains(name));
        self.route != Route::OwnNavigation && self.goes_where(form) && same_fields
    }
}

fn act_order_sign(act: &ActFacts) -> Option<&'static str> {
    act.script.then_some("script").or(act.activates.iter().any(is_final_label).then_some("final_label"))
}

fn is_oauth(request: &Request, content: &Content) -> bool {
    let has = |name| content.values(name).next().is_some();
    request.method == "GET"
        && ((has("client_id") && (has("redirect_uri") || has("response_type")))
            || (has("state") && (has("code") || has("error"))))
}

fn is_hot_reload(request: &Request, url: &Url) -> bool {
    let addresses = url.host_str().and_then(address::canonical).and_then(|host| address::literal(&host));
    let told = |sign: &String| url.path().contains(sign) || request.header("sec-websocket-protocol").contains(sign);
    request.route == Route::Socket
        && addresses.is_some_and(|ips| ips.iter().all(|ip| address::zone(*ip) == Zone::Loopback))
        && CALLS.hot_reload.signs.iter().any(told)
}

/// What an approved order lets follow: all that its page needs to finish it, but not the same thing twice.
#[derive(Debug, Clone)]
pub struct Allowance {
    began_ms: u64,
    ends_ms: u64,
    parts: HashSet<Part>,
    shapes: HashSet<String>,
    /// The shapes of what a pack calls an order. They are kept apart, so that they change nothing else.
    listed: HashSet<String>,
    /// The requests that it has let through, whose redirects go too.
    ids: HashSet<String>,
}

impl Allowance {
    /// The allowance of an order that is approved now.
    pub fn new(now_ms: u64) -> Self {
        Self {
            began_ms: now_ms,
            ends_ms: now_ms + FOLLOW_UP_MS,
            parts: HashSet::new(),
            shapes: HashSet::new(),
            listed: HashSet::new(),
            ids: HashSet::new(),
        }
    }

    /// A provider's or a bank's challenge is showing, which a person may take minutes over.
    pub fn challenge(&mut self, now_ms: u64) {
        self.ends_ms = self.ends_ms.max(now_ms + FOLLOW_UP_MS).min(self.began_ms + CHALLENGE_MS);
    }

    /// Whether its time has not yet run out.
    pub fn lasts(&self, now_ms: u64) -> bool {
        now_ms < self.ends_ms
    }

    /// Whether it covers `request`. What it covers is counted against it.
    pub fn admits(&mut self, request: &Examined, now_ms: u64) -> bool {
        if !self.lasts(now_ms) {
            return false;
        }
        if request.route == Route::Socket || self.ids.contains(&request.id) {
            return true;
        }
        let is_new = !request.listed || self.listed.insert(request.shape.clone());
        let is_covered = ((request.listed && request.looks_harmless()) || self.counts(request)) && is_new;
        self.ids.extend(is_covered.then(|| request.id.clone()));
        is_covered
    }

    fn counts(&mut self, request: &Examined) -> bool {
        let part = request.plain.map(|(_, part)| part);
        if self.shapes.contains(&request.shape) || part.is_some_and(|part| !self.parts.insert(part)) {
            return false;
        }
        // The first write may be the order without any sign of it.
        let polls = ["status", "poll"].iter().any(|word| request.url.path().contains(word));
        let signed = part.is_some() || (!polls && (request.order_sign.is_some() || path::is_checkout(&request.url)));
        if request.is_write && (signed || (self.shapes.is_empty() && !polls)) {
            self.shapes.insert(request.shape.clone());
            self.parts.extend((part.is_none() && request.order_sign.is_some()).then_some(Part::Order));
        }
        true
    }
}

#[cfg(test)]
#[path = "effect_tests.rs"]
mod tests;
