//! The request of an API tool. Its input is data: it cannot change the host, add a header or climb the path.

use std::collections::{BTreeMap, BTreeSet};

use jawb_protocol::text::{cut, excerpt};
use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;

use crate::placeholder::{Piece, in_a_path, pieces, scalar};

const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];
/// They say where a request goes, or where it ends.
const OWN_HEADERS: [&str; 6] =
    ["host", "content-length", "transfer-encoding", "connection", "upgrade", "accept-encoding"];

/// `[tools.request]`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Template {
    method: Option<String>,
    url: String,
    query: Map<String, Value>,
    headers: Map<String, Value>,
    json: Option<Value>,
    form: Option<Map<String, Value>>,
}

/// A request that is ready to be sent.
#[derive(Clone)]
pub struct Request {
    pub method: String,
    pub url: Url,
    /// Their names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    /// Each value of its body, its query and its headers, by name. Those of nested objects have dotted names.
    pub fn fields(&self) -> Vec<(String, Value)> {
        fn flatten(name: &str, value: Value, fields: &mut Vec<(String, Value)>) {
            match value {
                Value::Object(inner) => inner
                    .into_iter()
                    .for_each(|(key, own)| flatten(format!("{name}.{key}").trim_start_matches('.'), own, fields)),
                other => fields.push((if name.is_empty() { "body" } else { name }.into(), other)),
            }
        }
        let pairs = |form| url::form_urlencoded::parse(form).map(|(name, own)| (name.into(), own.into()));
        let mut fields = Vec::new();
        match serde_json::from_slice(&self.body) {
            Ok(json) => flatten("", json, &mut fields),
            Err(_) => fields.extend(pairs(&self.body)),
        }
        fields.extend(pairs(self.url.query().unwrap_or_default().as_bytes()));
        let headers = self.headers.iter().filter(|(name, _)| name != "content-type");
        fields.extend(headers.map(|(name, own)| (name.clone(), own.as_str().into())));
        fields
    }
}

/// What fills the placeholders.
#[derive(Clone, Copy)]
struct Filling<'a> {
    input: &'a Map<String, Value>,
    /// Nothing where no secret may stand.
    secrets: Option<&'a BTreeMap<String, String>>,
}

impl Filling<'_> {
    fn text(self, text: &str, encode: impl Fn(&str, &str) -> Result<String, String>) -> Result<String, String> {
        let fill = |piece| match piece {
            Piece::Text(text) => Ok(text.to_owned()),
            Piece::Input(name) => {
                let given = self.input.get(name).ok_or_else(|| format!("the input has no {}", excerpt(name)))?;
                encode(&scalar(given, name)?, name)
            }
            Piece::Secret(name) => {
                let secret =
                    self.secrets.ok_or("a secret can stand only in headers and query")?.get(&name.to_lowercase());
                secret.cloned().ok_or_else(|| format!("{} is not among the manifest's secrets", excerpt(name)))
            }
        };
        pieces(text)?.into_iter().map(fill).collect()
    }

    /// An input that stands alone keeps its type, and is left out if it was not given.
    fn value(self, value: &Value) -> Result<Option<Value>, String> {
        Ok(Some(match value {
            Value::String(text) => match pieces(text)?[..] {
                [Piece::Text(""), Piece::Input(name), Piece::Text("")] => return Ok(self.input.get(name).cloned()),
                _ => self.text(text, |given, _| Ok(given.into()))?.into(),
            },
            Value::Array(items) => {
                items.iter().filter_map(|item| self.value(item).transpose()).collect::<Result<_, _>>()?
            }
            Value::Object(fields) => self.fields(fields)?.into(),
            other => other.clone(),
        }))
    }

    fn fields(self, fields: &Map<String, Value>) -> Result<Map<String, Value>, String> {
        fields
            .iter()
            .filter_map(|(name, own)| Some(self.value(own).transpose()?.map(|own| (name.clone(), own))))
            .collect()
    }

    /// A list gives its name once for each of its values.
    fn pairs(self, fields: &Map<String, Value>) -> Result<Vec<(String, String)>, String> {
        let each = |(name, value): (String, Value)| {
            let values = if let Value::Array(items) = value { items } else { vec![value] };
            values.into_iter().map(move |own| Ok((name.clone(), scalar(&own, &name)?)))
        };
        self.fields(fields)?.into_iter().flat_map(each).collect()
    }
}

impl Template {
    pub fn method(&self) -> String {
        self.method.as_deref().unwrap_or("GET").trim().to_uppercase()
    }

    pub fn is_write(&self) -> bool {
        !matches!(self.method().as_str(), "GET" | "HEAD")
    }

    /// What it sends, with the placeholders, for a person to read.
    pub fn in_words(&self) -> String {
        let table = |fields: &Map<String, Value>| (!fields.is_empty()).then(|| Value::from(fields.clone()));
        let body = self.json.clone().or(self.form.as_ref().and_then(table));
        let parts = [("query", table(&self.query)), ("headers", table(&self.headers)), ("body", body)];
        let parts = parts.into_iter().filter_map(|(name, own)| Some(format!(", {name} {}", own?)));
        cut(&format!("{} {}{}", self.method(), self.url, parts.collect::<String>()), 1000)
    }

    /// The names of the secrets that it sends.
    pub fn secrets(&self) -> BTreeSet<String> {
        let texts = self.headers.values().chain(self.query.values()).filter_map(Value::as_str);
        let named = |piece| if let Piece::Secret(name) = piece { Some(name.to_lowercase()) } else { None };
        texts.flat_map(pieces).flatten().filter_map(named).collect()
    }

    /// Checks it against the names of its tool's inputs and its extension's secrets, and gives an address that it goes to.
    pub(crate) fn check<'a>(
        &self,
        inputs: impl Iterator<Item = &'a String>,
        secrets: &[String],
    ) -> Result<Url, String> {
        let input: Map<_, _> = inputs.map(|name| (name.clone(), "a".into())).collect();
        let mut all = serde_json::json!([self.url, self.query, self.headers, self.json, self.form]);
        let mut unknown = None;
        jawb_protocol::text::map_strings(&mut all, &mut |text| {
            for piece in pieces(text).into_iter().flatten() {
                if let Piece::Input(name) = piece
                    && !input.contains_key(name)
                {
                    unknown = Some(format!("the input's schema has no {}", excerpt(name)));
                }
            }
            String::new()
        });
        let fixed = self.url.split("{{").next().unwrap_or_default();
        let is_name = |name: &String| {
            !name.is_empty()
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
                && !OWN_HEADERS.contains(&name.to_lowercase().as_str())
        };
        let faults = [
            (!METHODS.contains(&self.method().as_str())).then(|| format!("method is one of {}", METHODS.join(", "))),
            self.url.contains(char::is_control).then(|| "url has a control character".into()),
            (fixed != self.url
                && fixed.split_once("://").is_none_or(|(_, rest)| !rest.trim_start_matches(['/', '\\']).contains('/')))
            .then(|| "a placeholder cannot be part of the host".into()),
            (self.json.is_some() && self.form.is_some()).then(|| "a request has json or form, and not both".into()),
            (!self.is_write() && (self.json.is_some() || self.form.is_some())).then(|| "a GET has no body".into()),
            self.headers
                .keys()
                .find(|name| !is_name(name))
                .map(|name| format!("the header {} cannot be set", excerpt(name))),
            unknown,
        ];
        faults.into_iter().flatten().next().map_or(Ok(()), Err)?;
        let used = self.secrets();
        let secrets =
            secrets.iter().filter(|name| used.contains(*name)).map(|name| (name.clone(), "a".into())).collect();
        self.fill(&input, &secrets).map(|request| request.url)
    }

    /// The request for `input`, with the values that `secrets` has by name.
    pub fn fill(&self, input: &Map<String, Value>, secrets: &BTreeMap<String, String>) -> Result<Request, String> {
        let (open, keyed) = (Filling { input, secrets: None }, Filling { input, secrets: Some(secrets) });
        let url = Url::parse(&open.text(&self.url, in_a_path)?).ok();
        let url =
            url.filter(|url| url.scheme().starts_with("http") && url.username().is_empty() && url.password().is_none());
        let mut url = url.ok_or("url is a whole address without a user, such as https://api.example.com/v1/items")?;
        for (name, value) in keyed.pairs(&self.query)? {
            url.query_pairs_mut().append_pair(&name, &value);
        }
        let mut headers = Vec::new();
        for (name, value) in keyed.fields(&self.headers)? {
            let value = scalar(&value, &name)?;
            if value.contains(char::is_control) {
                return Err(format!("the header {name} cannot have a line break or a control character"));
            }
            headers.push((name.to_lowercase(), value));
        }
        let body = match (&self.json, &self.form) {
            (Some(json), _) => Some(("application/json", open.value(json)?.unwrap_or_default().to_string())),
            (_, Some(form)) => {
                let form =
                    url::form_urlencoded::Serializer::new(String::new()).extend_pairs(open.pairs(form)?).finish();
                Some(("application/x-www-form-urlencoded", form))
            }
            _ => None,
        };
        let (media, body) = body.unzip();
        let media = media.filter(|_| headers.iter().all(|(name, _)| name != "content-type"));
        headers.extend(media.map(|media| ("content-type".into(), media.into())));
        Ok(Request { method: self.method(), url, headers, body: body.unwrap_or_default().into() })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;

    proptest! {
            #![proptest_config(Config { rng_seed: RngSeed::Fixed(9), cases: 2000, failure_persistence: None, ..Config::default() })]

            #[test]
            fn input_stays_data(given in r#"(\.\./|[a-z/\\?#&=%@:;. "\r\n]|\{\{secret\.k\}\}){0,6}"#) {
                let template: Template = serde_json::from_value(json!({
                    "method": "post", "url": "https://api.example/a/{{input.q}}/z", "query": { "q": "{{input.q}}" },
                    "headers": { "X-Q": "q {{input.q}}", "X-Key": "{{secret.k}}" }, "json": { "q": ["{{input.q}}", "{{input.none}}"] },
                })).unwrap();
                let input = Map::from_iter([("q".into(), given.clone().into())]);
                match template.fill(&input, &[("k".into(), "SECRET".into())].into()) {
                    Err(_) => prop_assert!(given.is_empty() || given.contains(['.', '/', '\\', ';', '\r', '\n'])),
                    Ok(Request { url, headers, body, .. }) => {
                        let path = percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy().into_owned();
                        prop_assert_eq!((url.host_str(), url.path_segments().unwrap().count()), (Some("api.example"), 3));
                        prop_assert!(!path.contains("/../"));
    prop_assert_eq!(path, format!("/a/{}/z", given));
                        prop_assert_eq!(url.query_pairs().collect::<Vec<_>>(), [("q".into(), given.as_str().into())]);
                        prop_assert!(headers.len() == 3 && headers.iter().all(|(_, value)| !value.contains(['\r', '\n'])));
                        prop_assert_eq!(headers.iter().filter(|(_, value)| value.contains("SECRET")).count(), 1);
                        prop_assert_eq!(serde_json::from_slice::<Value>(&body).unwrap(), json!({ "q": [given] }));
                    }
                }
            }
        }
}
