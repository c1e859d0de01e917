//! Looks a request up in `data/calls.toml`, the table of the requests that platforms are known to send.

use std::sync::LazyLock;

use jawb_protocol::facts::{Body, Request};
use serde::Deserialize;
use serde_json::Value;
use url::Url;
use wildmatch::WildMatch;

use super::content::{Content, segments};
use super::graphql::mutation_fields;
use super::pattern::{Condition, Pattern};
use crate::words::built_in;

/// The header with which a request asks to be taken for one of another method.
pub const METHOD_OVERRIDE: &str = "x-http-method-override";

pub static CALLS: LazyLock<Calls> = LazyLock::new(|| built_in(include_str!("../../data/calls.toml")));

/// The tables of `data/calls.toml`, which says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calls {
    platform: Vec<Platform>,
    analytics: Analytics,
    pub frames: Frames,
    pub hot_reload: HotReload,
    pub parameters: Parameters,
    pub paths: Paths,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Platform {
    /// It is for the reader of the table.
    #[serde(rename = "name")]
    _name: String,
    provider: bool,
    orders: Vec<Pattern>,
    updates: Vec<Pattern>,
    batches: Vec<Pattern>,
}

#[derive(Deserialize)]
struct Analytics {
    hosts: Vec<String>,
    paths: Vec<Pattern>,
}

#[derive(Deserialize)]
pub struct Frames {
    pub hosts: Vec<String>,
    pub idle: Vec<String>,
    pub wallets: Vec<String>,
}

#[derive(Deserialize)]
pub struct HotReload {
    pub signs: Vec<String>,
}

#[derive(Deserialize)]
pub struct Parameters {
    pub routing: Vec<String>,
    pub viewing: Vec<String>,
}

#[derive(Deserialize)]
pub struct Paths {
    pub checkout: Vec<String>,
    pub order: Vec<String>,
    #[serde(rename = "final")]
    pub last: Vec<String>,
    pub ending: Vec<String>,
    pub cart: Vec<String>,
    pub delivery: Vec<String>,
    pub receipt: Vec<String>,
    pub back_office: Vec<String>,
    pub billing: Vec<String>,
    pub repository: Vec<String>,
}

/// Whether the host of `url` is one of `hosts`, or a subdomain of one.
pub fn is_on(hosts: &[String], url: &Url) -> bool {
    let name = url.host_str().unwrap_or_default().trim_end_matches('.');
    hosts.iter().any(|host| name.strip_suffix(host).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')))
}

/// What the table says of a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Known {
    /// It places an order with a shop.
    Order,
    /// It pays for an order at a provider.
    Payment,
    /// It spends nothing.
    Update,
}

/// A request as the patterns see it.
pub struct Call<'a> {
    request: &'a Request,
    url: &'a Url,
    content: &'a Content,
    /// The method that the server will take it for.
    method: String,
    /// The segments of its path, and of WordPress's `rest_route`, which stands for a path.
    paths: Vec<Vec<String>>,
    /// What its GraphQL mutations call: their fields, or without a document, the names of its operations.
    pub mutations: Vec<String>,
    operation_names: Vec<String>,
    /// Whether it may send some operations as documents and others only as hashes.
    hides_an_operation: bool,
    /// Whether it is GraphQL and has no mutation.
    pub only_queries: bool,
}

impl<'a> Call<'a> {
    pub fn of(request: &'a Request, url: &'a Url, content: &'a Content) -> Self {
        let routes = content.values("rest_route").map(segments);
        let documents: Vec<_> = content.values("query").filter_map(mutation_fields).collect();
        let operation_names: Vec<String> = content.values("operationName").map(str::to_lowercase).collect();
        let mutations = if documents.is_empty() { operation_names.clone() } else { documents.concat() };
        // In a batch, an operation that is sent as a hash has no document, and may be anything.
        let is_list = matches!(&request.body, Body::Bytes(bytes) if bytes.trim_ascii_start().starts_with(b"["));
        let hides_an_operation = is_list && !documents.is_empty() && content.names.contains("sha256Hash");
        Self {
            request,
            url,
            content,
            method: overriding_method(request, url).unwrap_or_else(|| request.method.clone()),
            paths: routes.chain([segments(url.path())]).collect(),
            only_queries: !documents.is_empty() && !hides_an_operation && mutations.is_empty(),
            hides_an_operation,
            mutations,
            operation_names,
        }
    }

    /// Whether it is meant to change something, by its real method or by the one that it asks to be taken for.
    pub fn is_write(&self) -> bool {
        is_write(&self.request.method) || (self.request.method != "OPTIONS" && is_write(&self.method))
    }

    /// What the table says of it. An order's pattern wins over any other.
    pub fn known(&self) -> Option<Known> {
        let names = self.operation_names.iter().filter(|_| !self.only_queries);
        let operations: Vec<_> = self.mutations.iter().chain(names).map(|name| Some(&**name)).chain([None]).collect();
        let is_order = |pattern: &Pattern| operations.iter().any(|operation| self.matches(pattern, *operation));
        if let Some(platform) = CALLS.platform.iter().find(|platform| platform.orders.iter().any(is_order)) {
            return Some(if platform.provider { Known::Payment } else { Known::Order });
        }
        if CALLS.platform.iter().flat_map(|platform| &platform.batches).any(|pattern| self.matches(pattern, None)) {
            return self.known_batch();
        }
        self.only_updates().then_some(Known::Update)
    }

    /// A request with several mutations is an update only if each of them is.
    fn only_updates(&self) -> bool {
        let is_update = |operation: Option<&str>| {
            let mut patterns = CALLS.platform.iter().flat_map(|platform| &platform.updates);
            patterns.any(|pattern| self.matches(pattern, operation))
        };
        let knows_its_mutations = !self.mutations.is_empty() && !self.hides_an_operation;
        is_update(None) || (knows_its_mutations && self.mutations.iter().all(|name| is_update(Some(name))))
    }

    /// A batch is an order if any call in it is one, and an update if all of them are.
    fn known_batch(&self) -> Option<Known> {
        #[derive(Deserialize)]
        struct Batch {
            requests: Vec<Inner>,
        }
        #[derive(Deserialize)]
        struct Inner {
            path: String,
            method: Option<String>,
            #[serde(default)]
            body: Value,
        }
        let Body::Bytes(bytes) = &self.request.body else { return None };
        let batch: Batch = serde_json::from_slice(bytes).ok()?;
        let known_inner = |inner: &Inner| {
            let url = self.url.join(&inner.path).ok()?;
            let method = inner.method.as_deref().unwrap_or("POST").to_uppercase();
            let request = Request { method, body: Body::Bytes(inner.body.to_string().into()), ..Request::default() };
            let content = Content::of(&request, &url);
            // Inside a batch, nothing overrides a call's method.
            Call { method: request.method.clone(), ..Call::of(&request, &url, &content) }.known()
        };
        let calls: Vec<_> = batch.requests.iter().map(known_inner).collect();
        let order = calls.iter().flatten().copied().find(|known| *known != Known::Update);
        order.or(calls.iter().all(Option::is_some).then_some(Known::Update))
    }

    /// Whether it goes to a known collector of analytics.
    pub fn goes_to_analytics_host(&self) -> bool {
        is_on(&CALLS.analytics.hosts, self.url)
    }

    /// Whether its path is one at which sites commonly collect analytics themselves.
    pub fn has_analytics_path(&self) -> bool {
        CALLS.analytics.paths.iter().any(|pattern| self.matches(pattern, None))
    }

    /// Whether `pattern` matches, when `operation` is the GraphQL operation that is being asked about.
    fn matches(&self, pattern: &Pattern, operation: Option<&str>) -> bool {
        let method_matches = match &pattern.method {
            // A server that ignores overrides takes a GET for a GET, and no write may pass as one.
            Some(method) if method == "GET" => self.request.method == "GET",
            Some(method) => *method == self.method,
            None => self.is_write(),
        };
        method_matches && pattern.conditions.iter().all(|condition| self.meets(condition, operation))
    }

    fn meets(&self, condition: &Condition, operation: Option<&str>) -> bool {
        match condition {
            Condition::PathEnd(end) => {
                self.paths.iter().filter_map(|path| path.windows(end.len()).next_back()).any(|run| fits(end, run))
            }
            Condition::PathPart(part) => {
                self.paths.iter().flat_map(|path| path.windows(part.len())).any(|run| fits(part, run))
            }
            Condition::Parameter(name, wanted) => {
                // Servers take the last of several parameters with one name.
                let value = self.url.query_pairs().filter(|(given, _)| given == name).last();
                value.is_some_and(|(_, value)| wanted.matches(&value))
            }
            Condition::Field(name, wanted) => self.content.values(name).any(|value| wanted.matches(value)),
            Condition::HasField(name) => self.content.names.contains(name),
            Condition::NoField(name) => !self.content.opaque && !self.content.names.contains(name),
            Condition::Header(name, wanted) => {
                self.request.headers.get(name).is_some_and(|value| wanted.matches(value))
            }
            Condition::Operation(wanted) => operation.is_some_and(|operation| wanted.matches(operation)),
        }
    }
}

fn fits(wanted: &[WildMatch], segments: &[String]) -> bool {
    wanted.iter().zip(segments).all(|(wanted, segment)| wanted.matches(segment))
}

/// The method that `request` asks to be taken for. As in WordPress, the parameter wins over the header.
fn overriding_method(request: &Request, url: &Url) -> Option<String> {
    let parameter = url.query_pairs().filter(|(name, _)| name == "_method").last();
    match parameter {
        Some((_, method)) => Some(method.to_uppercase()),
        None => request.headers.get(METHOD_OVERRIDE).map(|method| method.to_uppercase()),
    }
}

/// Whether a request with this method is meant to change something.
pub fn is_write(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS")
}
