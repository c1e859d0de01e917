//! `extension.toml`, the form of a manifest that jawb's public hub documents. It is read into the same type as ours.

use std::collections::BTreeMap;

use jawb_protocol::API_LEVEL;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::document::{Document, Mistake};
use crate::manifest::LONGEST_RUN_SECONDS;

/// Where each key of our form is written in the hub's.
const PLACES: [(&str, &str); 10] = [
    ("/id", "/extension/id"),
    ("/version", "/extension/version"),
    ("/shape", "/extension/shape"),
    ("/purpose", "/extension/purpose"),
    ("/publisher", "/extension/publisher"),
    ("/browser_sessions", "/capabilities/browser_sessions"),
    ("/secrets", "/capabilities/secrets"),
    ("/files", "/capabilities/filesystem"),
    ("/why", "/capabilities/why"),
    ("/limits/max_steps", "/limits/max_steps_per_run"),
];
/// The hub's name for each grant, and ours.
const GRANTS: [(&str, &str); 3] =
    [("browser_sessions", "browser_sessions"), ("secrets", "secrets"), ("filesystem", "files")];
/// The hub allows a run a day.
const LONGEST_HUB_RUN_SECONDS: u64 = 86_400;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HubManifest {
    extension: Header,
    matches: Value,
    #[serde(default)]
    capabilities: Capabilities,
    limits: Limits,
    tools: Vec<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    id: String,
    version: String,
    shape: String,
    purpose: String,
    publisher: String,
    min_api_level: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Capabilities {
    browser_sessions: Value,
    secrets: Value,
    filesystem: Value,
    network_domains: Vec<String>,
    user_identity: bool,
    why: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Limits {
    max_steps_per_run: u32,
    max_run_seconds: u64,
}

fn is_none(word: &Value) -> bool {
    word.as_str().is_some_and(|word| word.trim().eq_ignore_ascii_case("none"))
}

/// A grant may be left out, or be `"none"`, one entry or a list.
fn as_list(grant: &Value) -> Vec<Value> {
    match grant {
        Value::Array(entries) => entries.clone(),
        _ if grant.is_null() || is_none(grant) => Vec::new(),
        entry => vec![entry.clone()],
    }
}

/// Rewrites `document` in the form of `jawb-extension.toml`. A mistake that is found later still names the hub form's line.
pub fn translate(document: &mut Document) -> Result<(), Mistake> {
    // A manifest for a newer jawb may have keys that this one does not know, so its level is checked first.
    if let Some(level) = document.root["extension"]["min_api_level"].as_u64().filter(|level| *level > API_LEVEL.into())
    {
        let message = format!("it needs API level {level}, and this jawb has {API_LEVEL}; upgrade jawb");
        return Err(document.mistake("/extension/min_api_level", message));
    }
    let HubManifest { extension, matches, mut capabilities, limits, mut tools } = document.typed()?;
    let rules = [
        (extension.min_api_level > 0, "/extension/min_api_level", "min_api_level is 1 or more"),
        (
            extension.shape.trim().eq_ignore_ascii_case("workflow"),
            "/extension/shape",
            "this form is for the shape workflow; write any other in jawb-extension.toml",
        ),
        (
            capabilities.network_domains.is_empty(),
            "/capabilities/network_domains",
            "network_domains is reserved, and must be empty",
        ),
        (!capabilities.user_identity, "/capabilities/user_identity", "user_identity is reserved, and must be false"),
        (
            limits.max_run_seconds <= LONGEST_HUB_RUN_SECONDS,
            "/limits/max_run_seconds",
            "max_run_seconds is 86400 at most",
        ),
    ];
    if let Some((_, at, rule)) = rules.into_iter().find(|(holds, ..)| !holds) {
        return Err(document.mistake(at, rule));
    }
    for tool in &mut tools {
        for key in ["effect", "max_effect"] {
            if let Some(effect) = tool.get_mut(key).filter(|effect| is_none(effect)) {
                *effect = "read".into();
            }
        }
    }
    let Header { id, version, shape, purpose, publisher, .. } = extension;
    let max_run_seconds = limits.max_run_seconds.min(LONGEST_RUN_SECONDS);
    let mut ours = json!({
        "id": id, "version": version, "shape": shape, "purpose": purpose, "publisher": publisher,
        "matches": matches, "tools": tools, "why": {},
        "limits": { "max_steps": limits.max_steps_per_run, "max_run_seconds": max_run_seconds },
    });
    let granted = [&capabilities.browser_sessions, &capabilities.secrets, &capabilities.filesystem].map(as_list);
    for ((theirs, key), entries) in GRANTS.into_iter().zip(granted) {
        if !entries.is_empty() {
            let unexplained = format!("{theirs} needs its reason under [capabilities.why]");
            let reason = capabilities.why.remove(theirs);
            ours["why"][key] =
                reason.ok_or_else(|| document.mistake(&format!("/capabilities/{theirs}"), unexplained))?.into();
        }
        ours[key] = entries.into();
    }
    document.replace(ours, &PLACES);
    Ok(())
}
