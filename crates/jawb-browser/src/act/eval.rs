//! `eval`.

use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result, limit};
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
            let params = json!({ "objectId": object, "functionDeclaration": as_json, "awaitPromise": true, "returnByValue": true });
            self.call::<Value>("Runtime.callFunctionOn", params).await
        };
        // A script that leaves the page has no page to return to.
        let answer = self.unless_leaving(running).await?.unwrap_or_default();
        self.session.cdp.post(&self.devtools, "Runtime.releaseObjectGroup", json!({ "objectGroup": "eval" }));
        if let Some(details) = answer.get("exceptionDetails") {
            let thrown = [&details["exception"]["description"], &details["exception"]["value"], &details["text"]]
                .into_iter()
                .find_map(Value::as_str);
            let message = format!(
                "the script threw {}",
                excerpt(thrown.and_then(|text| text.lines().next()).unwrap_or_default())
            );
            return Err(Error::new(Code::NoEffect, message, "Correct it. What it did before that stands.")
                .reason("script_threw"));
        }
        let value = answer["result"]
            .get("value")
            .or(answer["result"].get("unserializableValue"))
            .filter(|value| !value.is_null());
        if value.is_some_and(|value| value.to_string().len() > limit::VALUE_BYTES) {
            return Err(Error::new(Code::Limit, "the script ran, and its result is larger than 1 MB", "Return less."));
        }
        Ok(value.cloned())
    }
}
