//! Reads a request's body, and says exactly what is wrong with one that does not fit.

use axum::extract::Request;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Code, Command, Error, Options, Result, limit};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// A command's own fields, and those that every command takes.
pub async fn command<C: Command>(request: Request) -> Result<(C, Options)> {
    let mut fields = object(request, limit::request_bytes(C::NAME)).await?;
    let options = take_options(&mut fields);
    Ok((typed(fields)?, typed(options)?))
}

fn take_options(fields: &mut Map<String, Value>) -> Map<String, Value> {
    Options::FIELDS.iter().filter_map(|name| fields.remove_entry(*name)).collect()
}

/// The body as a JSON object. No body is an empty one.
pub async fn object(request: Request, most: usize) -> Result<Map<String, Value>> {
    let bytes = axum::body::to_bytes(request.into_body(), most).await.map_err(|_| {
        let message = format!("the request is cut short, or larger than {} MB", most >> 20);
        Error::new(Code::Limit, message, "Send less at a time.")
    })?;
    match bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes).trim_ascii() {
        [] => Ok(Map::new()),
        json => {
            serde_json::from_slice(json).map_err(|error| malformed(format!("the body is not a JSON object: {error}")))
        }
    }
}

pub fn typed<T: DeserializeOwned>(fields: Map<String, Value>) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| malformed(error.to_string()))
}

fn malformed(message: String) -> Error {
    Error::new(Code::Usage, cut(&line(&message), 400), "GET /v1/openapi.json gives each command's fields.")
}
