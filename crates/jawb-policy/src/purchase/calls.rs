//! The requests of `data/calls.toml`, which says what its patterns mean.

use std::sync::LazyLock;

use jawb_protocol::facts::Request;
use regex::Regex;
use serde::Deserialize;
use url::Url;

use super::content::Content;
use super::path::{is_checkout, segments};
use crate::words::built_in;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calls {
    platform: Vec<Platform>,
    analytics: Analytics,
    pub frames: Frames,
    pub hot_reload: HotReload,
    pub paths: Paths,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Platform {
    #[expect(dead_code, reason = "it is for the reader of the table")]
    name: String,
    #[serde(default)]
    pub provider: bool,
    orders: Vec<String>,
    updates: Vec<String>,
}

#[derive(Deserialize)]
struct Analytics {
    hosts: Vec<String>,
    paths: Vec<String>,
}

#[derive(Deserialize)]
pub struct Frames {
    pub hosts: Vec<String>,
    pub idle: Vec<String>,
}

#[derive(Deserialize)]
pub struct HotReload {
    pub signs: Vec<String>,
}

#[derive(Deserialize)]
pub struct Paths {
    pub checkout: Vec<String>,
    pub order: Vec<String>,
    #[serde(rename = "final")]
    pub last: Vec<String>,
}

pub static CALLS: LazyLock<Calls> = LazyLock::new(|| built_in(include_str!("../../data/calls.toml")));

/// Whether the host of `url` is one of `hosts`, or under one.
pub fn is_on(hosts: &[String], url: &Url) -> bool {
    let own = url.host_str().unwrap_or_default().trim_end_matches('.');
    hosts.iter().any(|host| own.strip_suffix(host).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')))
}

/// A request as the patterns see it.
pub struct Call<'a> {
    url: &'a Url,
    /// The method that the server will take it for.
    method: String,
    paths: Vec<Vec<String>>,
    /// What its GraphQL mutations do: their fields, or without a document, the operation's name.
    pub mutations: Vec<String>,
    /// Its operations' names.
    names: Vec<String>,
    /// Whether it is GraphQL, and only asks.
    pub only_queries: bool,
}

impl<'a> Call<'a> {
    pub fn of(request: &Request, url: &'a Url, content: &Content) -> Self {
        let claimed = Some(request.header("x-http-method-override"))
            .filter(|claimed| !claimed.is_empty() && request.method == "POST");
        let routes = url.query_pairs().filter(|(name, _)| name == "rest_route").map(|(_, route)| segments(&route));
        let documents: Vec<_> = content.values("query").filter_map(mutation_fields).collect();
        let names: Vec<String> = content.values("operationName").map(str::to_lowercase).collect();
        let mutations: Vec<String> = if documents.is_empty() { names.clone() } else { documents.concat() };
        Self {
            url,
            method: claimed.unwrap_or(&request.method).to_uppercase(),
            paths: routes.chain([segments(url.path())]).collect(),
            // In a batch, an operation without a document may be anything.
            only_queries: !documents.is_empty()
                && mutations.is_empty()
                && content.values("sha256Hash").count() <= documents.len(),
            mutations,
            names,
        }
    }

    /// The platform whose order call this is.
    pub fn order(&self) -> Option<&'static Platform> {
        let operations = || self.mutations.iter().chain(self.names.iter().filter(|_| !self.only_queries));
        let orders = |pattern: &String| self.goes_to(pattern) || operations().any(|name| is_operation(pattern, name));
        CALLS.platform.iter().find(|platform| platform.orders.iter().any(orders))
    }

    /// Whether it is known to spend nothing. Of several mutations, each must be.
    pub fn only_updates(&self) -> bool {
        let patterns = || CALLS.platform.iter().flat_map(|platform| &platform.updates);
        let known = |names: &[String]| {
            !names.is_empty() && names.iter().all(|name| patterns().any(|pattern| is_operation(pattern, name)))
        };
        patterns().any(|pattern| self.goes_to(pattern))
            || known(&self.mutations)
            || (self.mutations.len() == 1 && known(&self.names))
    }

    pub fn is_analytics(&self) -> bool {
        // `/payments/collect` collects money.
        let may_pay =
            is_checkout(self.url) && !["analytics", "telemetry"].iter().any(|word| self.url.path().contains(word));
        is_on(&CALLS.analytics.hosts, self.url)
            || (!may_pay && CALLS.analytics.paths.iter().any(|pattern| self.goes_to(pattern)))
    }

    fn goes_to(&self, pattern: &str) -> bool {
        let (method, place) = pattern.split_once(' ').unwrap_or(("", pattern));
        if !method.is_empty() && method != self.method {
            return false;
        }
        if let Some((name, value)) = place.strip_prefix('?').and_then(|parameter| parameter.split_once('=')) {
            return self.url.query_pairs().any(|pair| pair.0 == name && pair.1.eq_ignore_ascii_case(value));
        }
        let Some(end) = place.strip_prefix('/') else { return false };
        self.paths.iter().any(|path| {
            let mut own = path.iter().rev();
            end.rsplit('/')
                .all(|wanted| own.next().is_some_and(|own| wanted == "*" || wanted.eq_ignore_ascii_case(own)))
        })
    }
}

fn is_operation(pattern: &str, name: &str) -> bool {
    pattern.strip_prefix("op:").map(str::to_lowercase).is_some_and(|pattern| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    })
}

/// The fields that a GraphQL document's mutations call, in lower case, or `None` if `text` is no such document.
fn mutation_fields(text: &str) -> Option<Vec<String>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s:""".*?""")|"(?:[^"\\]|\\.)*"|#[^\r\n]*|[@$]?\w+\s*:?|\.\.\.|[{}()]"#)
            .expect("the pattern is fixed")
    });
    let mut tokens = TOKEN
        .find_iter(text)
        .map(|token| token.as_str().trim())
        .filter(|token| !token.starts_with(['"', '#']))
        .peekable();
    if !text.contains('{') || !matches!(*tokens.peek()?, "query" | "mutation" | "subscription" | "fragment" | "{") {
        return None;
    }
    let (mut depth, mut arguments, mut mutating, mut spread) = (0usize, 0usize, false, false);
    let mut fields = Vec::new();
    for token in tokens {
        match token {
            "(" => arguments += 1,
            ")" => arguments = arguments.saturating_sub(1),
            _ if arguments > 0 => {}
            "{" => depth += 1,
            "}" => {
                depth = depth.saturating_sub(1);
                mutating &= depth > 0;
            }
            "mutation" if depth == 0 => mutating = true,
            "..." if mutating && depth == 1 => spread = true,
            _ if mutating && depth == 1 && !token.ends_with(':') && !token.starts_with('@') => {
                fields.push(token.to_lowercase())
            }
            _ => {}
        }
    }
    // A fragment can hide what a mutation calls, so then every word counts.
    if spread {
        fields.extend(TOKEN.find_iter(text).map(|token| token.as_str().trim().to_lowercase()));
    }
    Some(fields)
}

#[cfg(test)]
mod tests {
    use super::mutation_fields;

    #[test]
    fn a_mutation_is_known_by_its_fields_whatever_it_is_called() {
        let fields = |text| mutation_fields(text).map(|fields| fields.join(" "));
        assert_eq!(
            fields("# query\nmutation Q($a: In = {b: 1}) { x: placeOrder(c: \"}\") @skip(if: false) { id } other }")
                .unwrap(),
            "placeorder other"
        );
        assert_eq!(fields("query A { mutation { placeOrder } }").unwrap(), "");
        assert_eq!(fields("query A { a } mutation B { pay }").unwrap(), "pay");
        assert!(fields("mutation { ...F } fragment F on Mutation { placeOrder }").unwrap().contains("placeorder"));
        assert_eq!(fields("red shoes"), None);
    }
}
