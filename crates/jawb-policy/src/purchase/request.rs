//! What can be told from a request alone, without its page or its cause.

use std::collections::HashSet;

use jawb_protocol::Reason;
use jawb_protocol::facts::{Form, Request, Route};
use url::Url;

use super::calls::{CALLS, Call, Known, METHOD_OVERRIDE};
use super::content::Content;
use super::{card, path};
use crate::pack::Pack;
use crate::words::{VOCABULARY, Words};

/// An unknown GraphQL mutation with one of these in its name may be the order.
const ORDER_MUTATION_WORDS: [&str; 5] = ["order", "pay", "purchase", "complete", "transaction"];

/// A request that has been read and looked up.
#[derive(Clone)]
pub struct ExaminedRequest {
    pub(super) url: Url,
    /// The same for each hop of a redirect.
    pub(super) id: String,
    pub(super) route: Route,
    pub(super) is_write: bool,
    pub(super) is_redirect: bool,
    /// Why it is an order on any page and at any time.
    pub(super) plain_order: Option<PlainOrder>,
    /// Whether it is known to spend nothing.
    pub(super) is_harmless: bool,
    pub(super) is_analytics: bool,
    /// Whether its query is that of a sign-in by OAuth.
    pub(super) is_sign_in: bool,
    /// Whether a field or a mutation has a name such as `place_order`.
    pub(super) has_order_word: bool,
    /// Whether some of what it carries cannot be read.
    pub(super) is_opaque: bool,
    /// Whether a policy pack calls it an order.
    pub(super) is_in_pack: bool,
    /// Equal for two requests that do the same thing, whatever ids they carry.
    pub(super) shape: String,
    field_names: HashSet<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PlainOrder {
    Call(Known),
    CardNumber,
}

impl PlainOrder {
    pub fn reason(self) -> Reason {
        match self {
            Self::Call(_) => Reason::OrderCall,
            Self::CardNumber => Reason::CardNumber,
        }
    }
}

/// Whether `request` only fetches a file. Nearly every request does, so this is told without reading it.
pub fn is_plain_read(request: &Request) -> bool {
    let is_plain_get = request.method == "GET" && !request.headers.contains_key(METHOD_OVERRIDE);
    if request.route != Route::Fetch || !is_plain_get || request.url.contains('?') {
        return false;
    }
    let Ok(url) = Url::parse(&request.url) else { return false };
    let is_known = Call::of(request, &url, &Content::default()).known().is_some();
    !is_known && !path::is_ending(&url)
}

impl ExaminedRequest {
    /// Reads `request`, with `pack` in force. It is `None` if the request's address cannot be read.
    pub fn new(request: &Request, pack: &Pack) -> Option<Self> {
        let url = Url::parse(&request.url).ok()?;
        let content = Content::of(request, &url);
        let call = Call::of(request, &url, &content);
        let known = call.known();
        let is_write = call.is_write();

        // Subresources have long random numbers in their queries, so there only a card's name makes one a card number.
        let is_subresource = !is_write && request.route == Route::Fetch;
        let has_card = request.method != "OPTIONS"
            && content.fields.iter().any(|(name, value)| card::is_in(name, value, is_subresource));
        let plain_order = match known {
            Some(known @ (Known::Order | Known::Payment)) => Some(PlainOrder::Call(known)),
            Some(Known::Update) | None => has_card.then_some(PlainOrder::CardNumber),
        };
        let is_harmless = known == Some(Known::Update) || call.only_queries || is_hot_reload(request, &url);
        let names_an_order = |name: &String| ORDER_MUTATION_WORDS.iter().any(|word| name.contains(word));
        let has_order_word = content.fields.iter().take(2000).any(|(name, value)| is_order_word(name, value))
            || call.mutations.iter().any(names_an_order);

        Some(Self {
            id: request.id.clone(),
            route: request.route,
            is_write,
            is_redirect: request.is_redirect,
            plain_order,
            is_harmless,
            is_analytics: is_write && is_analytics(&call, &url),
            is_sign_in: is_oauth(request, &content),
            has_order_word,
            is_opaque: content.opaque || request.route == Route::Socket,
            is_in_pack: is_write && pack.lists_call(&url),
            shape: shape(&url, is_write, &call),
            field_names: content.fields.iter().map(|(name, _)| name.clone()).collect(),
            url,
        })
    }

    /// Whether it passes on any page, so that its page need not be examined.
    pub fn always_passes(&self) -> bool {
        self.plain_order.is_none() && !self.is_in_pack && self.spends_nothing()
    }

    /// Whether it is known to be harmless, or only loads something.
    pub(super) fn spends_nothing(&self) -> bool {
        if self.is_harmless {
            return true;
        }
        if self.is_write || self.route == Route::Socket {
            return false;
        }
        let may_send_data = self.route != Route::Fetch && self.url.query().is_some();
        !may_send_data && !path::is_ending(&self.url)
    }

    /// Whether it has a card number, or is a known order call.
    pub fn is_plain_order(&self) -> bool {
        self.plain_order.is_some()
    }

    /// The site that it goes to.
    pub fn site(&self) -> Option<String> {
        path::site_of(&self.url)
    }

    /// Whether it goes where `form` is sent, with the same kind of method.
    pub(super) fn goes_where(&self, form: &Form) -> bool {
        let Ok(action) = Url::parse(&form.action) else { return false };
        let is_post = form.method == "post";
        // A form that is sent by GET replaces the query of its action.
        let same_route = !is_post || path::routing_parameters(&action).eq(path::routing_parameters(&self.url));
        self.is_write == is_post
            && action.origin() == self.url.origin()
            && action.path() == self.url.path()
            && same_route
    }

    /// Whether it is the submission of `form`, by the browser or by a script.
    pub(super) fn submits(&self, form: &Form) -> bool {
        let has_its_fields =
            form.names.is_empty() || self.is_opaque || form.names.iter().any(|name| self.field_names.contains(name));
        self.route != Route::OwnNavigation && self.goes_where(form) && has_its_fields
    }
}

fn shape(url: &Url, is_write: bool, call: &Call) -> String {
    let fixed: Vec<_> =
        url.path().split('/').filter(|segment| !segment.contains(|c: char| c.is_ascii_digit())).collect();
    let routing: Vec<_> = path::routing_parameters(url).collect();
    format!("{:?}", (is_write, url.origin(), fixed, routing, &call.mutations))
}

fn is_analytics(call: &Call, url: &Url) -> bool {
    // `/payments/collect` collects money, and `/checkout/analytics/collect` does not.
    let may_pay = path::is_checkout(url) && !["analytics", "telemetry"].iter().any(|word| url.path().contains(word));
    call.goes_to_analytics_host() || (call.has_analytics_path() && !may_pay)
}

fn is_oauth(request: &Request, content: &Content) -> bool {
    let has = |name| content.values(name).next().is_some();
    let begins_sign_in = has("client_id") && (has("redirect_uri") || has("response_type"));
    let ends_sign_in = has("state") && (has("code") || has("error"));
    request.method == "GET" && (begins_sign_in || ends_sign_in)
}

fn is_hot_reload(request: &Request, url: &Url) -> bool {
    let shows = |sign: &String| url.path().contains(sign) || request.header("sec-websocket-protocol").contains(sign);
    request.route == Route::Socket && path::is_loopback(url) && CALLS.hot_reload.signs.iter().any(shows)
}

/// Whether a field's name or value says that the request is the order, as `action=place_order` does.
fn is_order_word(name: &str, value: &str) -> bool {
    const ALONE: [&str; 6] = ["order", "confirm", "complete", "charge", "placeorder", "finalize"];
    let says_order = |text: &str| {
        if text.len() > 40 {
            return false;
        }
        let words = Words::of_name(text);
        words.has_joined(&VOCABULARY.purchase) || (words.len() == 1 && ALONE.contains(&words.last()))
    };
    // `order=price` sorts a list.
    let sorts = name == "order" && !matches!(value, "" | "1" | "true" | "yes" | "now") && !says_order(value);
    // `confirm` is also the name of the field in which a password is typed again.
    let repeats_password = name == "confirm" && !matches!(value, "1" | "true" | "yes" | "on") && !says_order(value);
    !sorts && !repeats_password && (says_order(name.rsplit('.').next().unwrap_or(name)) || says_order(value))
}
