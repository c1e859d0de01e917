//! `eval`.

use jawb_protocol::text::{excerpt, map_strings, strip};
use jawb_protocol::{Code, Error, Reason, Result, limit};
use serde_json::{Value, json};

use crate::Tab;

impl Tab {
    /// Runs `script` in the page's own world, and returns its value as JSON.
    pub(super) async fn eval(&self, script: &str) -> Result<Option<Value>> {
        let params = json!({ "expression": script, "replMode": true, "awaitPromise": true, "objectGroup": "eval" });
        let running = async {
            let first: Value = self.call("Runtime.evaluate", params).await?;
            let Some(object) = first["result"].get("objectId").filter(|_| first.get("exceptionDetails").is_none())
            else {
                return Ok(first);
            };
            let as_json = "async function() { return JSON.parse(JSON.stringify(await this) ?? 'null') }";
            let params = json!({
                "objectId": object,
                "functionDeclaration": as_json,
                "awaitPromise": true,
                "returnByValue": true,
            });
            self.call::<Value>("Runtime.callFunctionOn", params).await
        };
        // A script that navigates away returns no value.
        let answer = self.unless_leaving(running).await?.unwrap_or_default();
        self.session.cdp.post(&self.devtools, "Runtime.releaseObjectGroup", json!({ "objectGroup": "eval" }));
        if let Some(details) = answer.get("exceptionDetails") {
            return Err(self.script_threw(details));
        }
        returned(plain_value(&answer))
    }

    pub(super) fn script_threw(&self, details: &Value) -> Error {
        let thrown = self.error_excerpt([
            &details["exception"]["description"],
            &details["exception"]["value"],
            &details["text"],
        ]);
        Error::new(Code::NoEffect, format!("the script threw {thrown}"), "Correct it. What it did before that stands.")
            .with_reason(Reason::ScriptThrew)
    }

    /// Picks the first of `candidates` that holds text, and returns its first line, redacted for an error message.
    pub(super) fn error_excerpt(&self, candidates: [&Value; 3]) -> String {
        excerpt(&self.redact(candidates.into_iter().find_map(|text| text.as_str()?.lines().next()).unwrap_or_default()))
    }
}

/// The value in Chromium's answer to an evaluation, unless that is a handle to an object.
pub fn plain_value(answer: &Value) -> Value {
    answer["result"].get("value").or(answer["result"].get("unserializableValue")).cloned().unwrap_or_default()
}

/// Checks the size of the value that a script or a tool returned, and removes its invisible characters.
pub fn returned(mut value: Value) -> Result<Option<Value>> {
    if value.to_string().len() > limit::VALUE_BYTES {
        return Err(Error::new(Code::Limit, "it ran, and its result is larger than 1 MB", "Ask for less."));
    }
    map_strings(&mut value, &mut |text| strip(text).0);
    Ok(Some(value).filter(|value| !value.is_null()))
}
