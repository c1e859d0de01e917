//! `trace --as-scenario`: what was done in one tab, as a scenario that does it again.

use jawb_extensions::step::written;
use jawb_sdk::protocol::commands::{Replay, Step};
use jawb_sdk::protocol::text::{MASK, line};
use jawb_sdk::protocol::{Class, Code, Error, Result, Target};
use serde_json::{Value, json};
use url::{Position, Url};

fn target(Target { text, role, css, nth, at, .. }: &Target) -> Value {
    if let Some(place) = at {
        return json!(place);
    }
    let (role, text) = match role.as_deref().and_then(|role| role.split_once(':')) {
        Some((role, name)) => (Some(role.trim()), Some(name.trim())),
        None => (role.as_deref(), text.as_deref()),
    };
    match without_blanks(json!({ "role": role, "text": text, "css": css, "nth": nth })) {
        Value::Object(only) if only.len() == 1 && text.is_some() => text.into(),
        table => table,
    }
}

fn without_blanks(mut table: Value) -> Value {
    table.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    table
}

/// The step that does `replay` again, if a scenario has one. `times` is how often a key was pressed.
fn step_of(command: &str, replay: &Replay, times: usize) -> Option<Value> {
    let destination = replay.to.as_ref().map(target);
    let (target, value) = (replay.target.as_ref().map(target), replay.values.first().map(String::as_str));
    let with = |key: &str, value: Value| Some(without_blanks(json!({ "target": target, key: value })));
    let given = match command {
        "click" | "dblclick" | "rightclick" if !replay.modifiers.is_empty() => {
            with("modifiers", json!(replay.modifiers))
        }
        "click" | "dblclick" | "rightclick" | "check" | "uncheck" | "hover" | "submit" => target.clone(),
        "drag" if replay.by.is_some() => with("by", json!(replay.by)),
        "drag" => with("to", destination?),
        // It is refused if the field is a secret one, and then says so.
        "fill" | "type" | "select" if replay.withheld => return Some(json!({ "fill": with("value", "".into())? })),
        "paste" if replay.withheld => with("text", "".into()),
        "paste" => with("text", value?.into()),
        "fill" => with("value", value?.into()),
        "type" => with("text", value?.into()),
        "select" => with("options", replay.values.clone().into()),
        "press" if times > 1 => Some(without_blanks(json!({ "target": target, "key": value?, "times": times }))),
        "press" if target.is_some() => with("key", value?.into()),
        "scroll" if target.is_some() => with("direction", value?.into()),
        "press" | "scroll" | "viewport" | "wait" => Some(value?.into()),
        "emulate" => serde_json::from_str(value?).ok().map(without_blanks),
        _ => None,
    };
    Some(without_blanks(json!({ command: given?, "dialog": replay.accepts.then_some("accept") })))
}

/// A page's path, with a star for each part that may differ next time.
fn glob_of(url: &Url) -> String {
    let varies =
        |part: &str| part.contains(|c: char| c.is_ascii_digit()) || part.len() > 40 || part.contains("%E2%80%A2");
    url.path().split('/').map(|part| if varies(part) { "*" } else { part }).collect::<Vec<_>>().join("/")
}

/// The scenario of the last tab in `trace` that no run opened.
pub fn scenario_of(trace: &[Step]) -> Result<String> {
    let page_of = |step: &Step| step.url.as_deref().and_then(|url| Url::parse(url).ok()).filter(|url| url.has_host());
    let tab = trace
        .iter()
        .rev()
        .filter(|step| step.run.is_none() && page_of(step).is_some())
        .find_map(|step| step.tab.as_ref());
    let steps: Vec<_> = trace
        .iter()
        .filter(|step| {
            step.tab.is_some() && step.tab.as_ref() == tab.or(trace.last().and_then(|last| last.tab.as_ref()))
        })
        .collect();
    let base = steps.iter().find_map(|step| page_of(step)).ok_or_else(|| {
        Error::new(
            Code::NotFound,
            "the trace has no tab that opened a page",
            "Run `jawb trace`, and give one of its tabs with --tab T.",
        )
    })?;
    let open = |url: &Url| json!({ "open": if url.origin() == base.origin() { &url[Position::BeforePath..] } else { url.as_str() } });
    let (mut lines, mut held, mut at) = (Vec::new(), Vec::new(), None::<Url>);
    for (index, step) in steps.iter().enumerate() {
        // A hold is replayed by the command that raised it, and not by a repeat, its approval or its collection.
        let raises =
            step.outcome == "E_CONFIRMATION_REQUIRED" && step.pending.is_some() && !held.contains(&&step.pending);
        held.extend(raises.then_some(&step.pending));
        let Some(page) = page_of(step).filter(|_| raises || (step.outcome == "ok" && step.pending.is_none())) else {
            continue;
        };
        let mut add = |step: Value, note: &str| {
            let text = written(&step);
            lines.push(format!(
                "  {text},{}",
                if text.contains(MASK) || text.contains("%E2%80%A2") { " # a secret in it is masked" } else { note }
            ));
        };
        if matches!(&*step.command, "back" | "forward" | "reload") {
            at = steps[index + 1..].iter().find_map(|next| page_of(next));
            at.iter().for_each(|next| add(open(next), ""));
            continue;
        }
        let opens = step.class >= Class::Navigate && matches!(&*step.command, "open" | "observe" | "read");
        match at.replace(page.clone()) {
            Some(last) if !opens && glob_of(&last) == glob_of(&page) => {}
            Some(_) if !opens => add(json!({ "expect_url": glob_of(&page) }), ""),
            _ => add(open(&page), ""),
        }
        // A repeated key has an entry for each press, and one step stands for them all.
        let times = if step.command == "press" { step.replay.len().max(1) } else { 1 };
        let replayed: Vec<_> = step
            .replay
            .iter()
            .step_by(times)
            .map(|replay| step_of(&step.command, replay, times).map(|own| (own, replay.withheld)))
            .collect();
        for (own, withheld) in replayed.iter().flatten() {
            add(
                own.clone(),
                if *withheld {
                    " # its value is left out, as secret or too long"
                } else if raises {
                    " # this was held for a person"
                } else {
                    ""
                },
            );
        }
        lines.extend(replayed.contains(&None).then(|| format!("  # {} cannot be replayed", line(&step.command))));
    }
    let base_url = written(&base.origin().ascii_serialization().into());
    Ok(format!(
        "[scenario]\nid = \"recorded\"\nbase_url = {base_url}\n\n[[criteria]]\nid = \"AC1\"\ntext = \"The recorded steps work again\"\nsteps = [\n{}\n]\n",
        lines.join("\n")
    ))
}
