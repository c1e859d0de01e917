//! Reads a request's path into segments, and its query and body into named values.

use std::collections::HashSet;

use jawb_protocol::facts::{Body, Request};
use serde_json::Value;
use url::Url;

/// A body past this is not read, and so counts as one that cannot be.
const LARGEST_BODY: usize = 4 << 20;
const DEEPEST: usize = 6;

/// What a request carries.
#[derive(Default)]
pub struct Content {
    /// From the query and the body. In JSON, a value's name is the path to it, with dots.
    pub fields: Vec<(String, String)>,
    /// Every name in it, also those of the objects and forms that hold other values.
    pub names: HashSet<String>,
    /// Whether some of the body could not be read.
    pub opaque: bool,
}

impl Content {
    pub fn of(request: &Request, url: &Url) -> Self {
        let mut content = Self::default();
        content.add_form(url.query().unwrap_or_default(), 0);
        match &request.body {
            Body::None => {}
            Body::Bytes(bytes) if bytes.len() <= LARGEST_BODY => {
                content.add_body(request.header("content-type"), bytes)
            }
            Body::Bytes(_) | Body::Opaque => content.opaque = true,
        }
        content
    }

    /// The values whose name, or the last part of it, is `name`.
    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.fields
            .iter()
            .filter(move |(path, _)| path.rsplit('.').next() == Some(name))
            .map(|(_, value)| value.as_str())
    }

    fn add_body(&mut self, media: &str, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        let text = text.trim_start_matches('\u{FEFF}');
        if let Some((_, boundary)) = media.split_once("boundary=") {
            let boundary = format!("--{}", boundary.split(';').next().unwrap_or_default().trim_matches('"'));
            for (head, value) in text.split(&boundary).filter_map(|part| part.split_once("\r\n\r\n")) {
                let name = head.split_once(" name=\"").and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default();
                self.opaque |= is_binary(value);
                self.add(name, if is_binary(value) { "" } else { value.trim_end() }, 0);
            }
        } else if is_binary(text) {
            self.opaque = true;
            // JSON may have such characters in one field, and a card number in the next.
            if let Ok(json) = serde_json::from_str(text) {
                self.add_json("", &json, 1);
            }
        } else if media.contains("graphql") && !text.trim_start().starts_with("{\"") {
            self.add("query", text, 0);
        } else if !text.trim_start().starts_with(['{', '[', '<']) && text.contains('=') {
            // The media type is not believed, because a beacon sends every string as plain text.
            self.add_form(text, 0);
        } else {
            self.add("", text, 0);
        }
    }

    fn add_form(&mut self, form: &str, depth: usize) {
        url::form_urlencoded::parse(form.as_bytes()).for_each(|(name, value)| self.add(&name, &value, depth));
    }

    /// Adds a value, or what it holds if it is itself JSON or a form.
    fn add(&mut self, name: &str, value: &str, depth: usize) {
        self.names.insert(name.into());
        if depth < DEEPEST
            && value.trim_start().starts_with(['{', '['])
            && let Ok(json) = serde_json::from_str(value)
        {
            return self.add_json(name, &json, depth + 1);
        }
        if depth < DEEPEST && value.contains('&') && value.contains('=') && !value.contains([' ', '?']) {
            return self.add_form(value, depth + 1);
        }
        self.fields.push((name.into(), value.into()));
    }

    fn add_json(&mut self, name: &str, json: &Value, depth: usize) {
        match json {
            Value::Object(fields) => {
                // Only the nearest names say what a value is.
                let outer = name.rsplit('.').next().filter(|outer| !outer.is_empty() && outer.len() < 100);
                for (key, value) in fields {
                    self.names.insert(key.clone());
                    self.add_json(&outer.map_or(key.clone(), |outer| format!("{outer}.{key}")), value, depth);
                }
            }
            Value::Array(items) => {
                items.iter().for_each(|item| self.add_json(jawb_protocol::text::cut(name, 200).as_str(), item, depth))
            }
            Value::String(text) => self.add(name, text, depth),
            other => self.fields.push((name.into(), other.to_string())),
        }
    }
}

/// The segments of a path, decoded and in lower case.
pub fn segments(path: &str) -> Vec<String> {
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy().to_lowercase();
    decoded
        .split('/')
        .filter(|segment| !segment.is_empty())
        .map(|segment| segment.split(';').next().unwrap_or_default().into())
        .collect()
}

/// Text in an old encoding has a few bytes that are not UTF-8. Compressed or packed data has many, or control codes.
fn is_binary(text: &str) -> bool {
    text.chars().any(|c| c.is_control() && !c.is_whitespace()) || text.matches('\u{FFFD}').count() * 8 > text.len()
}
