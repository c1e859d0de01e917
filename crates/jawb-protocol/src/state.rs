//! What a profile keeps, as it passes between the browser and the store.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The group that holds a profile's cookies, as its one part. Every other group is an origin.
pub const COOKIES: &str = "cookies";
/// The part of an origin that holds its localStorage. Every other part is a database, under its name as JSON.
pub const LOCAL: &str = "localStorage";

/// A group's parts, each as JSON in the form of Playwright's storage state. A page's strings need not be Unicode, so
/// they are never parsed.
pub type Parts = BTreeMap<String, String>;

/// A change of one part.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// Its group.
    pub group: String,
    /// Its name.
    pub part: String,
    /// What it now holds, or `None` once it is gone.
    pub json: Option<String>,
}

/// A cookie, with the field names of Playwright's storage state.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    /// Its name.
    pub name: String,
    /// Its value.
    pub value: String,
    /// Its host. With a dot before it, that host's subdomains too.
    pub domain: String,
    /// Its path.
    #[serde(default = "root")]
    pub path: String,
    /// Seconds since 1970, or -1 for a session cookie.
    #[serde(default = "never")]
    pub expires: f64,
    /// Whether scripts cannot read it.
    #[serde(default)]
    pub http_only: bool,
    /// Whether it needs HTTPS.
    #[serde(default)]
    pub secure: bool,
    /// `Strict`, `Lax` or `None`, if the site said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
    /// For a partitioned cookie, the top-level site.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<String>,
    /// For a partitioned cookie, whether it was set in another site's frame.
    #[serde(default, rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    pub cross_site: Option<bool>,
}

fn root() -> String {
    "/".into()
}

fn never() -> f64 {
    -1.0
}

impl Cookie {
    /// What tells it from every other. A cookie with the same replaces it.
    pub fn identity(&self) -> (&str, &str, &str, Option<&str>, Option<bool>) {
        (&self.domain, &self.path, &self.name, self.partition_key.as_deref(), self.cross_site)
    }

    /// The cookies in a profile's [`COOKIES`] group, or `None` if that cannot be read.
    pub fn list(parts: &Parts) -> Option<Vec<Self>> {
        parts.get(COOKIES).map_or(Some(Vec::new()), |json| serde_json::from_str(json).ok())
    }
}
