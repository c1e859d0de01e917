//! The output of jawb's runners, with the fields that the schemas of the public hub's extensions count on.

use serde_json::Value;

/// Adds those fields to `output`, and takes out the nulls, which those schemas do not allow.
pub fn adapt(output: &mut Value) {
    if let Some(folder) = output["out_dir"].as_str().map(String::from) {
        output["report_md"] = format!("{folder}/report.md").into();
        output["report_json"] = format!("{folder}/report.json").into();
    }
    for page in output.get_mut("pages").and_then(Value::as_array_mut).into_iter().flatten() {
        page["files"] = page["paths"].clone();
    }
    remove_nulls(output);
}

fn remove_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(remove_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_nulls),
        _ => {}
    }
}
