//! Cookies and storage as other programs write them: Playwright's storage state, Netscape's `cookies.txt`, and the
//! JSON list of a browser extension.

use std::collections::BTreeMap;

use jawb_protocol::state::{Cookie, LOCAL, Parts};
use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// A profile's state, or part of it.
#[derive(Debug, Default, PartialEq)]
pub struct State {
    /// Its cookies.
    pub cookies: Vec<Cookie>,
    /// Its storage, by origin.
    pub origins: BTreeMap<String, Parts>,
}

#[derive(Serialize, Deserialize)]
struct File<'a> {
    cookies: Option<Vec<Cookie>>,
    #[serde(borrow)]
    origins: Option<Vec<Origin<'a>>>,
}

#[derive(Serialize, Deserialize)]
struct Origin<'a> {
    origin: String,
    #[serde(default, borrow, rename = "localStorage")]
    local: Vec<Item<'a>>,
    #[serde(default, borrow, rename = "indexedDB", skip_serializing_if = "Vec::is_empty")]
    databases: Vec<&'a RawValue>,
}

#[derive(Serialize, Deserialize)]
struct Item<'a> {
    #[serde(borrow)]
    name: &'a RawValue,
    #[serde(borrow)]
    value: &'a RawValue,
}

/// A cookie as a browser's extension API gives it, and so as the extensions that export cookies write it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedCookie {
    name: String,
    value: String,
    domain: String,
    path: Option<String>,
    host_only: Option<bool>,
    /// A list that DevTools has written calls this `expires`.
    #[serde(alias = "expires")]
    expiration_date: Option<f64>,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    same_site: Option<String>,
    partition_key: Option<ListedPartition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ListedPartition {
    top_level_site: Option<String>,
    has_cross_site_ancestor: Option<bool>,
}

impl From<ListedCookie> for Cookie {
    fn from(listed: ListedCookie) -> Self {
        let host = listed.domain.trim_start_matches('.');
        let domain = match listed.host_only {
            Some(true) => host.into(),
            Some(false) => format!(".{host}"),
            None => listed.domain.clone(),
        };
        let same_site = match listed.same_site.map(|word| word.to_lowercase()).as_deref() {
            None | Some("unspecified") => None,
            // Firefox writes this for a cookie that says nothing, and Chromium takes `None` only if it is secure.
            Some("no_restriction") if !listed.secure => None,
            Some("no_restriction") => Some("None".into()),
            Some(word) => Some(word.into()),
        };
        let partition = listed.partition_key.as_ref();
        Self {
            name: listed.name,
            value: listed.value,
            domain,
            path: listed.path.unwrap_or("/".into()),
            expires: listed.expiration_date.unwrap_or(-1.0),
            http_only: listed.http_only,
            secure: listed.secure,
            same_site,
            partition_key: partition.and_then(|key| key.top_level_site.clone()),
            cross_site: partition.and_then(|key| key.has_cross_site_ancestor),
        }
    }
}

fn unfit(cause: impl std::fmt::Display) -> Error {
    let hint = "Give Playwright's storage-state JSON, a Netscape cookies.txt, or the JSON list of a cookie extension.";
    Error::new(Code::Usage, format!("nothing was imported: {}", cut(&line(&cause.to_string()), 300)), hint)
}

fn items(parts: &Parts) -> Vec<Item<'_>> {
    parts.get(LOCAL).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

/// Gives `new` the localStorage keys of `old` that it does not have.
pub fn keep_other_keys(new: &mut Parts, old: &Parts) {
    let mut all = items(new);
    let names: std::collections::HashSet<_> = all.iter().map(|item| item.name.get()).collect();
    all.splice(..0, items(old).into_iter().filter(|item| !names.contains(item.name.get())));
    let json = serde_json::to_string(&all).ok().filter(|_| !all.is_empty());
    new.extend(json.map(|json| (LOCAL.into(), json)));
}

impl State {
    /// Reads a file in any of the three forms.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        let mut state = match text.trim_start().chars().next() {
            None => return Err(unfit("the file is empty")),
            Some('{') => Self::from_json(text)?,
            Some('[') => {
                let listed: Vec<ListedCookie> = serde_json::from_str(text).map_err(unfit)?;
                Self { cookies: listed.into_iter().map(Cookie::from).collect(), ..Self::default() }
            }
            Some(_) => {
                let cookies = text.lines().zip(1..).filter_map(|(row, number)| netscape(row, number).transpose());
                Self { cookies: cookies.collect::<Result<_>>()?, ..Self::default() }
            }
        };
        if state == Self::default() {
            return Err(unfit("the file has no cookie and no storage"));
        }
        for cookie in &mut state.cookies {
            cookie.domain.make_ascii_lowercase();
            cookie.expires = if cookie.expires > 0.0 { cookie.expires } else { -1.0 };
            cookie.cross_site = cookie.partition_key.as_ref().map(|_| cookie.cross_site.unwrap_or(true));
            if let Some(given) = &mut cookie.same_site {
                let known = ["Strict", "Lax", "None"].into_iter().find(|own| own.eq_ignore_ascii_case(given));
                *given = known
                    .ok_or_else(|| unfit(format!("sameSite is {}, and not Strict, Lax or None", excerpt(given))))?
                    .into();
            }
        }
        Ok(state)
    }

    fn from_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Named {
            name: String,
        }
        let File { cookies, origins } = serde_json::from_str(text).map_err(unfit)?;
        if cookies.is_none() && origins.is_none() {
            return Err(unfit(r#"the file has neither "cookies" nor "origins""#));
        }
        let mut state = Self { cookies: cookies.unwrap_or_default(), ..Self::default() };
        for Origin { origin, local, databases } in origins.unwrap_or_default() {
            let url = url::Url::parse(&origin).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
            let origin = url.ok_or_else(|| unfit(format!("{} is no http or https origin", excerpt(&origin))))?.origin();
            let origin = origin.ascii_serialization();
            if local.iter().flat_map(|item| [item.name, item.value]).any(|json| !json.get().starts_with('"')) {
                return Err(unfit(format!("a name or value in the localStorage of {origin} is not a string")));
            }
            let mut parts = Parts::from_iter(
                serde_json::to_string(&local).ok().filter(|_| !local.is_empty()).map(|json| (LOCAL.into(), json)),
            );
            for database in databases {
                let Named { name } = serde_json::from_str(database.get())
                    .map_err(|_| unfit(format!("a database of {origin} has no name")))?;
                parts.insert(serde_json::json!(name).to_string(), database.get().into());
            }
            let earlier = state.origins.entry(origin).or_default();
            keep_other_keys(&mut parts, earlier);
            earlier.extend(parts);
        }
        state.origins.retain(|_, parts| !parts.is_empty());
        Ok(state)
    }

    /// As Playwright's storage state.
    pub fn to_json(&self) -> String {
        // Playwright's cookies always say, and this is what Chromium takes silence for.
        let said =
            |cookie: &Cookie| Cookie { same_site: cookie.same_site.clone().or(Some("Lax".into())), ..cookie.clone() };
        let origins = self.origins.iter().map(|(origin, parts)| {
            let databases =
                parts.iter().filter(|(part, _)| *part != LOCAL).filter_map(|(_, json)| serde_json::from_str(json).ok());
            Origin { origin: origin.clone(), local: items(parts), databases: databases.collect() }
        });
        let file = File { cookies: Some(self.cookies.iter().map(said).collect()), origins: Some(origins.collect()) };
        serde_json::to_string_pretty(&file).unwrap_or_default() + "\n"
    }
}

/// The cookie on one line of a `cookies.txt`, if that is no comment.
fn netscape(row: &str, number: usize) -> Result<Option<Cookie>> {
    const HTTP_ONLY: &str = "#HttpOnly_";
    let row = row.trim_start().trim_end_matches('\r');
    let http_only = row.get(..HTTP_ONLY.len()).is_some_and(|start| start.eq_ignore_ascii_case(HTTP_ONLY));
    if row.is_empty() || (row.starts_with('#') && !http_only) {
        return Ok(None);
    }
    let wrong = |cause: &str| unfit(format!("line {number} {cause}"));
    let fields: Vec<_> = row[if http_only { HTTP_ONLY.len() } else { 0 }..].splitn(7, '\t').collect();
    let [domain, subdomains, path, secure, expires, name, ref value @ ..] = fields[..] else {
        return Err(wrong(
            "is neither JSON nor seven fields with tabs between them; an editor may have made those spaces",
        ));
    };
    let flag =
        |word: &str| word.to_lowercase().parse::<bool>().map_err(|_| wrong("has a flag that is not TRUE or FALSE"));
    let expires =
        if expires.is_empty() { Some(0.0) } else { expires.parse().ok().filter(|time: &f64| time.is_finite()) };
    let host = domain.trim_start_matches('.');
    let has_subdomains = flag(subdomains)? && host.contains('.') && host.parse::<std::net::IpAddr>().is_err();
    Ok(Some(Cookie {
        name: name.into(),
        value: value.concat(),
        domain: format!("{}{host}", if has_subdomains { "." } else { "" }),
        path: path.into(),
        expires: expires.ok_or_else(|| wrong("has an expiry that is no number of seconds"))?,
        http_only,
        secure: flag(secure)?,
        ..Cookie::default()
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookies_file_reads_the_same_however_it_was_saved() {
        let clean = "# Netscape HTTP Cookie File\n\n#HttpOnly_example.com\tTRUE\t/\tTRUE\t1900000000\tid\t1 2\nlocalhost\tFALSE\t/a\tFALSE\t0\tempty\t\n";
        let state = State::parse(clean).unwrap();
        let shown: Vec<_> = state.cookies.iter().map(ToString::to_string).collect();
        assert_eq!(
            shown,
            [
                "\".example.com/\" \"id\" = \"1 2\" (lasting, HttpOnly, Secure)\n",
                "\"localhost/a\" \"empty\" = \"\" (session)\n"
            ]
        );
        let recased = clean.replace("TRUE", "true").replace("HttpOnly_example", "httponly_Example");
        for saved in [format!("\u{FEFF}{}", clean.replace('\n', "\r\n")), clean.trim_end().into(), recased] {
            assert_eq!(State::parse(&saved).unwrap(), state);
        }
    }

    #[test]
    fn a_wrong_file_is_refused_with_the_cause() {
        let files = [
            ("#\na.com TRUE / FALSE 0 a b", "line 2"),
            ("a.com\tTRUE\t/\tFALSE\tsoon\ta\tb", "expiry"),
            (" ", "empty"),
            (r#"{"Cookies": []}"#, "neither"),
            (r#"{"cookies": [{"name": "a", "value": "b"}]}"#, "domain"),
            (r#"{"origins": [{"origin": "file:///x"}]}"#, "no http"),
            (
                r#"{"origins": [{"origin": "http://a.com", "localStorage": [{"name": "a", "value": 1}]}]}"#,
                "not a string",
            ),
        ];
        for (file, cause) in files {
            assert!(State::parse(file).unwrap_err().message.contains(cause), "{file}");
        }
    }

    #[test]
    fn storage_that_is_not_unicode_passes_through_and_keys_are_merged() {
        let file =
            |items: &str| format!(r#"{{"origins": [{{"origin": "HTTP://A.com/", "localStorage": [{items}]}}]}}"#);
        let old = State::parse(&file(r#"{"name": "a", "value": "\ud800"}, {"name": "b", "value": "old"}"#)).unwrap();
        assert_eq!(State::parse(&old.to_json()).unwrap(), old);
        let mut new =
            State::parse(&file(r#"{"name": "b", "value": "new"}"#)).unwrap().origins.remove("http://a.com").unwrap();
        keep_other_keys(&mut new, &old.origins["http://a.com"]);
        assert_eq!(new[LOCAL], r#"[{"name":"a","value":"\ud800"},{"name":"b","value":"new"}]"#);
    }
}
