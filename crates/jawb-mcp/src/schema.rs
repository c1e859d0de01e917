//! A tool's input schema, from its command's type: flat, and without a byte that tells a model nothing.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

/// The schema of `T`. Its fields' descriptions are left to the tool's own.
pub fn of<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = lean(&generator.into_root_schema_for::<T>().into());
    if schema["type"] == "object" && schema.get("properties").is_none() {
        schema["properties"] = json!({});
    }
    schema
}

fn lean(schema: &Value) -> Value {
    let is_null = |own: &&Value| **own == "null" || own.is_null() || own["type"] == "null";
    let choices = schema.get("anyOf").or(schema.get("oneOf")).and_then(Value::as_array);
    match choices.map(|choices| choices.iter().filter(|own| !is_null(own)).collect::<Vec<_>>()).as_deref() {
        Some([only]) => return lean(only),
        Some(words) => {
            return json!({ "type": "string", "enum": words.iter().map(|word| &word["const"]).collect::<Vec<_>>() });
        }
        None => {}
    }
    let kept = schema.as_object().into_iter().flatten().filter_map(|(key, value)| {
        let value = match (key.as_str(), value) {
            ("type", Value::Array(kinds)) => kinds.iter().find(|kind| !is_null(kind))?.clone(),
            ("type" | "required" | "enum", _) => value.clone(),
            ("items", _) => lean(value),
            ("properties", Value::Object(fields)) => {
                fields.iter().map(|(name, field)| (name.clone(), lean(field))).collect::<Map<_, _>>().into()
            }
            _ => return None,
        };
        Some((key.clone(), value))
    });
    Value::Object(kept.collect())
}

/// Takes the property `name` out of `schema`, at every depth.
pub fn remove(schema: &mut Value, name: &str) {
    if let Some(items) = schema.get_mut("items") {
        remove(items, name);
    }
    if let Some(fields) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        fields.remove(name);
        fields.values_mut().for_each(|field| remove(field, name));
    }
    schema
        .get_mut("required")
        .and_then(Value::as_array_mut)
        .into_iter()
        .for_each(|names| names.retain(|own| own != name));
}
