//! Runs a script in a way that lets it only read: V8 stops it before any step that may have a side effect.

use jawb_protocol::commands::Acted;
use jawb_protocol::{Diff, Result};
use serde_json::{Value, json};

use super::eval::{plain_value, returned};
use crate::Tab;
use crate::chromium::cdp::Failure;
use crate::chromium::json::repair;

const LONGEST_RUN_MS: u32 = 500;
const OBJECT_GROUP: &str = "read-only-eval";

/// V8 checks only what runs at once. An async function that returns an object with a `then` method passes the check,
/// and V8 calls that method afterwards, unchecked. A script with any of these words is therefore not tried.
const DEFERRING_WORDS: [&str; 3] = ["async", "await", "then"];

/// Gives `null` for a promise, because its value would have to be awaited.
const AS_JSON: &str = "function() { return typeof this.then === 'function' ? null : JSON.stringify(this) ?? 'null' }";

enum Outcome {
    Returned(Value),
    /// Chromium's details of the exception.
    Threw(Value),
    /// The script may have a side effect, has to await something, or took too long.
    Refused,
}

impl Tab {
    /// Runs `script` as `eval` does, but only if it has no side effects. Returns `None` if it may have one, or has to
    /// await something.
    pub async fn eval_without_side_effects(&self, script: &str) -> Result<Option<Acted>> {
        match self.try_reading(script).await? {
            Outcome::Returned(value) => Ok(Some(Acted { returned: returned(value)?, ..self.acted(Diff::default()) })),
            Outcome::Threw(details) => Err(self.script_threw(&details)),
            Outcome::Refused => Ok(None),
        }
    }

    /// Whether `script` has just run to its end, or thrown, without a side effect. A later run may take another path,
    /// so the script must then be run by [`Self::eval_without_side_effects`].
    pub async fn is_free_of_side_effects(&self, script: &str) -> Result<bool> {
        Ok(!matches!(self.try_reading(script).await?, Outcome::Refused))
    }

    async fn try_reading(&self, script: &str) -> Result<Outcome> {
        self.refuse_after_secret("eval")?;
        if script.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| DEFERRING_WORDS.contains(&word)) {
            return Ok(Outcome::Refused);
        }
        let outcome = self.unless_leaving(self.read_as_json(script)).await;
        self.session.cdp.post(&self.devtools, "Runtime.releaseObjectGroup", json!({ "objectGroup": OBJECT_GROUP }));
        Ok(outcome?.unwrap_or(Outcome::Refused))
    }

    async fn read_as_json(&self, script: &str) -> Result<Outcome> {
        let Some(answer) = self.evaluate_checked(script, true).await? else {
            // In REPL mode, V8 reports every exception as a side effect. An ordinary run tells the two apart, but it
            // forbids some declarations that REPL mode allows, so its syntax errors prove nothing.
            let answer = self.evaluate_checked(script, false).await?.unwrap_or_default();
            return Ok(match answer.get("exceptionDetails") {
                Some(details) if details["exception"]["className"] != "SyntaxError" => Outcome::Threw(details.clone()),
                _ => Outcome::Refused,
            });
        };
        if let Some(details) = answer.get("exceptionDetails") {
            return Ok(Outcome::Threw(details.clone()));
        }
        let Some(object) = answer["result"].get("objectId") else { return Ok(Outcome::Returned(plain_value(&answer))) };

        // The JSON comes back as a string. `returnByValue` would run the object's getters unchecked.
        let params = json!({ "objectId": object, "functionDeclaration": AS_JSON });
        let Some(answer) = self.call_checked("Runtime.callFunctionOn", params).await? else {
            return Ok(Outcome::Refused);
        };
        if let Some(details) = answer.get("exceptionDetails") {
            return Ok(Outcome::Threw(details.clone()));
        }
        let value = answer["result"]["value"].as_str().and_then(|json| serde_json::from_str(&repair(json.into())).ok());
        Ok(value.map_or(Outcome::Refused, Outcome::Returned))
    }

    async fn evaluate_checked(&self, script: &str, repl_mode: bool) -> Result<Option<Value>> {
        let params = json!({ "expression": script, "replMode": repl_mode, "timeout": LONGEST_RUN_MS });
        self.call_checked("Runtime.evaluate", params).await
    }

    /// Makes a call that runs script, under V8's check for side effects. Returns `None` if V8 stopped the script.
    async fn call_checked(&self, method: &str, mut params: Value) -> Result<Option<Value>> {
        params["throwOnSideEffect"] = true.into();
        params["silent"] = true.into();
        params["objectGroup"] = OBJECT_GROUP.into();
        let answer: Value = match self.session.cdp.call(&self.devtools, method, params).await {
            Ok(answer) => answer,
            // This is how Chromium reports that the time ran out.
            Err(Failure::Refused(_)) => return Ok(None),
            // If the tab has ended, this fails with the reason.
            Err(Failure::Gone) => return self.wait_until(|_| true).await.map(|()| None),
        };
        let thrown = answer["exceptionDetails"]["exception"]["description"].as_str().unwrap_or_default();
        Ok(if thrown.starts_with("EvalError: Possible side-effect") { None } else { Some(answer) })
    }
}
