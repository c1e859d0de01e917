//! Whatever a program could use of the released jawb is still there. `tests/samples/release-1` has what that was.

use std::collections::BTreeSet;

use jawb_protocol::Reason;
use serde_json::Value;

use crate::support::*;

/// Statements such as `jawb open has --incognito`, each of which a program may depend on.
type Facts = BTreeSet<String>;

/// Fails if a released fact is gone, or if something released now requires more than it did.
#[track_caller]
fn assert_keeps(file: &str, current: &Facts) {
    let text = std::fs::read_to_string(source("tests/samples/release-1").join(file)).unwrap();
    // A value that ended a line of the released help is listed with its comma.
    let released: Facts = text.lines().map(|fact| fact.trim_end_matches(',').into()).collect();
    assert!(released.len() > 100, "{file} is cut short");

    let gone: Vec<_> = released.difference(current).filter(|fact| !fact.contains(" requires ")).collect();
    assert!(gone.is_empty(), "released, and now gone: {gone:#?}");

    let of_released = |fact: &&String| {
        let subject = fact.split_once(" requires ").map(|(subject, _)| subject);
        subject.is_some_and(|subject| released.contains(&format!("{subject} exists")))
    };
    let stricter: Vec<_> = current.difference(&released).filter(of_released).collect();
    assert!(stricter.is_empty(), "newly required: {stricter:#?}");
}

/// Adds what `schema` says of `subject`: its fields, their types and their values. With `is_input`, a required field
/// is a demand on the caller; otherwise it is a promise.
fn describe(facts: &mut Facts, subject: &str, schema: &Value, is_input: bool) {
    let list = |key: &str| schema[key].as_array().cloned().unwrap_or_else(|| vec![schema[key].clone()]);
    let strings = |key: &str| list(key).into_iter().filter_map(|value| value.as_str().map(String::from));
    for kind in strings("type").chain(strings("$ref")).filter(|kind| kind != "null") {
        facts.insert(format!("{subject} is {}", kind.rsplit('/').next().unwrap()));
    }
    for value in strings("enum").chain(strings("const")) {
        facts.insert(format!("{subject} can be {value}"));
    }
    for field in strings("required") {
        facts.insert(format!("{subject} {} {field}", if is_input { "requires" } else { "always has" }));
    }
    if let Some(fields) = schema["properties"].as_object() {
        facts.insert(format!("{subject} exists"));
        for (name, field) in fields {
            facts.insert(format!("{subject} has {name}"));
            describe(facts, &format!("{subject}.{name}"), field, is_input);
        }
    }
    for inner in ["oneOf", "anyOf", "allOf", "items"].into_iter().flat_map(list).filter(Value::is_object) {
        describe(facts, subject, &inner, is_input);
    }
}

/// The names of the named schemas that `schema` refers to, at any depth.
fn referred_to(schema: &Value, all: &Value, names: &mut BTreeSet<String>) {
    for reference in schema.to_string().split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        if names.insert(name.into()) {
            referred_to(&all[name], all, names);
        }
    }
}

#[test]
fn every_route_field_and_error_code() {
    let document = Jawb::new().api("GET", "/v1/openapi.json", "");
    let schemas = &document["components"]["schemas"];
    let (mut facts, mut inputs) = (Facts::new(), BTreeSet::new());
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap().iter().filter(|(_, operation)| operation.is_object()) {
            let route = format!("{method} {path}");
            let body = &operation["requestBody"]["content"]["application/json"]["schema"];
            let answer = &operation["responses"]["200"]["content"]["application/json"]["schema"];
            facts.insert(format!("{route} exists"));
            describe(&mut facts, &route, body, true);
            describe(&mut facts, &format!("{route} answer"), answer, false);
            referred_to(body, schemas, &mut inputs);
        }
    }
    for (name, schema) in schemas.as_object().unwrap() {
        describe(&mut facts, name, schema, inputs.contains(name));
    }
    assert_keeps("api.txt", &facts);
}

#[test]
fn every_mcp_tool_and_argument() {
    let (jawb, mut facts) = (Jawb::new(), Facts::new());
    for tool in Mcp::ready(&jawb, "").tools() {
        facts.insert(format!("{} is offered by default", tool["name"].as_str().unwrap()));
    }
    for tool in Mcp::ready(&jawb, "--tools all").tools() {
        describe(&mut facts, tool["name"].as_str().unwrap(), &tool["inputSchema"], true);
    }
    assert_keeps("mcp.txt", &facts);
}

/// Adds what the help of `jawb WORDS` says, and that of each command under it.
fn describe_command(facts: &mut Facts, jawb: &Jawb, words: &str) {
    let help = stdout_of(jawb.command(&format!("{words} --help")).env("COLUMNS", "1000"));
    // A long description goes on in a line that is indented further than any name.
    let help = help.replace(&format!("\n{}", " ".repeat(12)), " ");
    let command = format!("jawb{words}");
    facts.insert(format!("{command} exists"));
    let mut section = "";
    for line in help.lines() {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        let evenly_spaced = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let listed =
            |label: &str| evenly_spaced.split_once(label).map(|(_, rest)| rest.split(']').next().unwrap().split(", "));
        if let Some(usage) = line.strip_prefix("Usage: ") {
            let required = usage.split(' ').filter(|word| word.starts_with('<') && *word != "<COMMAND>");
            facts.extend((1..=required.count()).map(|count| format!("{command} requires value {count}")));
        } else if !line.starts_with(' ') {
            section = line;
        } else if lists_commands(section) && first_word != "help" {
            describe_command(facts, jawb, &format!("{words} {first_word}"));
            facts.extend(listed("[alias: ").into_iter().flatten().map(|alias| format!("{command} has {alias}")));
        } else if section == "Arguments:" {
            facts.insert(format!("{command} takes {}", first_word.replace(['<', '>', '[', ']'], "")));
        } else if (section == "Options:" || words.is_empty()) && first_word.starts_with("--") {
            facts.insert(format!("{command} has {first_word}"));
            for value in listed("[possible values: ").into_iter().flatten() {
                facts.insert(format!("{command} {first_word} can be {value}"));
            }
        }
    }
}

#[test]
fn every_command_and_flag() {
    let mut facts = Facts::new();
    describe_command(&mut facts, &Jawb::new(), "");
    assert_keeps("cli.txt", &facts);
}

#[test]
fn every_reason_and_warning() {
    let files = files_under(&source("crates")).into_iter().chain(files_under(&source("src")));
    let code: String = files.map(|(_, bytes)| String::from_utf8_lossy(&bytes).into_owned()).collect();
    // A reason counts only while something gives it, in Rust or as a page script's `Problem`.
    let is_given = |reason: &&Reason| {
        code.contains(&format!("Reason::{reason:?}")) || code.contains(&format!("Problem('{reason}'"))
    };
    let mut facts: Facts = Reason::ALL.iter().filter(is_given).map(Reason::to_string).collect();
    facts.extend(code.split(" = \"W_").skip(1).map(|rest| format!("W_{}", rest.split('"').next().unwrap())));
    assert_keeps("reasons.txt", &facts);
}

#[test]
fn a_program_written_against_the_released_sdk_compiles_and_runs() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let program = source("target/debug/released-sdk-program");
    assert!(program.exists(), "run scripts/test, which builds tests/samples/release-1/program");
    jawb.ok("status");
    let printed = stdout_of(jawb.program(&program.to_string_lossy()).arg(site.page("/", CHECKOUT)));
    assert_has(&printed, &["no such element", "an order of $28.50", "Completed"]);
    assert_eq!(site.received("/placed").len(), 1);
}
