//! The OpenAPI document, generated from the protocol's types.

use jawb_protocol::discovery::Health;
use jawb_protocol::{
    API_LEVEL, Approval, Command, Confirmation, Confirmations, Envelope, Options, VERSION, commands, header,
    with_commands,
};
use schemars::generate::SchemaSettings;
use schemars::transform::ReplaceBoolSchemas;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

pub fn document() -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "/components/schemas".into());
    // `true` is a valid schema, and generators of clients do not take it.
    let mut plain = ReplaceBoolSchemas::default();
    plain.skip_additional_properties = true;
    let mut schemas = settings.with_transform(plain).into_generator();
    let mut paths = Map::new();
    macro_rules! describe {
        ($($command:ident, $name:literal, $output:ident, $page_text:literal;)*) => {
            $(paths.insert(concat!("/v1/", $name).into(), json!({ "post": command::<commands::$command>(&mut schemas) }));)*
        };
    }
    with_commands!(describe);

    let mut health = operation::<Health>(&mut schemas, "health", "Says that the daemon is up. It needs no token.");
    health["security"] = json!([]);
    health["parameters"] = json!([{ "name": "challenge", "in": "query", "schema": { "type": "string" } }]);
    let list = operation::<Confirmations>(&mut schemas, "confirmations", "Lists the holds that wait for a person.");
    let one = operation::<Confirmation>(&mut schemas, "confirmation", "Gives one hold, in any state.");
    let mut approve = operation::<Confirmation>(&mut schemas, "approve", "Approves a hold, and waits for it to run.");
    approve["requestBody"] =
        json!({ "required": true, "content": content(schemas.subschema_for::<Approval>().into()) });
    let mut deny = operation::<Confirmation>(&mut schemas, "deny", "Denies a hold.");
    for answer in [&mut approve, &mut deny] {
        answer["security"] = json!([{ "token": [], "confirmer": [] }]);
    }
    let id = json!([{ "name": "pending", "in": "path", "required": true, "schema": { "type": "string" } }]);
    let plain = |name: &str, summary: &str, media: &str| json!({ "operationId": name, "summary": summary, "responses": { "200": { "description": summary, "content": { media: {} } } } });
    let others = json!({
        "/v1/health": { "get": health },
        "/v1/confirmations": { "get": list },
        "/v1/confirmations/{pending}": { "parameters": id, "get": one },
        "/v1/confirmations/{pending}/approve": { "parameters": id, "post": approve },
        "/v1/confirmations/{pending}/deny": { "parameters": id, "post": deny },
        "/v1/files/{ticket}": {
            "parameters": [{ "name": "ticket", "in": "path", "required": true, "schema": { "type": "string" } }],
            "get": plain("file", "Streams the download that a ticket stands for.", "application/octet-stream"),
        },
        "/v1/events": { "get": plain("events", "Streams each step of the trace.", "text/event-stream") },
        "/v1/desk": { "get": plain("desk", "Streams the open holds and tabs. It needs the confirmer's token.", "text/event-stream") },
        "/v1/openapi.json": { "get": plain("openapi", "This document.", "application/json") },
    });
    paths.extend(others.as_object().cloned().unwrap_or_default());
    json!({
        "openapi": "3.1.0",
        "info": { "title": "jawb", "version": VERSION, "x-api-level": API_LEVEL },
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": {
                "token": { "type": "http", "scheme": "bearer" },
                "confirmer": { "type": "apiKey", "in": "header", "name": header::CONFIRMER },
            },
        },
    })
}

fn command<C: Command>(schemas: &mut SchemaGenerator) -> Value {
    let body = C::json_schema(schemas).into();
    command_with(schemas, C::NAME, body, operation::<C::Output>)
}

/// The part of [`command`] that does not depend on the command's type, and so is compiled only once.
fn command_with(
    schemas: &mut SchemaGenerator,
    name: &str,
    mut body: Value,
    operation: fn(&mut SchemaGenerator, &str, &str) -> Value,
) -> Value {
    let options: Value = Options::json_schema(schemas).into();
    for name in Options::FIELDS {
        body["properties"][name] = options["properties"][name].clone();
    }
    let mut operation = operation(schemas, name, body["description"].as_str().unwrap_or_default());
    let headers = [header::AGENT, header::CALL, header::RUN, header::INSTALLATION, header::TICKETS];
    operation["parameters"] =
        headers.map(|name| json!({ "name": name, "in": "header", "schema": { "type": "string" } })).into();
    operation["requestBody"] = json!({ "required": true, "content": content(body) });
    operation
}

fn operation<T: JsonSchema>(schemas: &mut SchemaGenerator, name: &str, summary: &str) -> Value {
    let envelope = content(schemas.subschema_for::<Envelope<T>>().into());
    json!({
        "operationId": name.replace('/', "-"),
        "summary": summary,
        "responses": {
            "200": { "description": "Done.", "content": envelope },
            "default": { "description": "`error` says why not.", "content": envelope },
        },
    })
}

fn content(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}
