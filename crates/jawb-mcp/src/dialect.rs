//! Words hints for a model that has jawb's tools and no command line.

use jawb_sdk::protocol::{Hint, HintPart};

use crate::tools::{HOW_TO_OFFER, LONGEST_WAIT_MS, is_further};

/// `hint` for a server that has the tools for which `offers` is true.
pub fn word(hint: &Hint, offers: &dyn Fn(&str) -> bool) -> String {
    hint.worded(|part| match part {
        HintPart::Run(command) => match tool_call(command, offers) {
            Some(call) => format!("call {call}"),
            None => format!("ask the user to {part}"),
        },
        HintPart::Command(command) => tool_call(command, offers).unwrap_or_else(|| part.to_string()),
        HintPart::Flag(flag) => argument(flag),
        HintPart::Await(pending) => {
            format!("then call jawb_confirmation with pending {pending} and timeout_ms {LONGEST_WAIT_MS}")
        }
        _ => part.to_string(),
    })
}

/// The tool and the arguments that do what a command line does, if there is such a tool.
fn tool_call(command: &str, offers: &dyn Fn(&str) -> bool) -> Option<String> {
    let (name, rest) = command.split_once(' ').unwrap_or((command, ""));
    let (name, arguments) = match name {
        "back" | "forward" | "reload" => ("history", format!("op {name}")),
        "mock" | "record" if !rest.is_empty() => return tool_call(&format!("{name}_{rest}"), offers),
        "uncheck" => ("check", "checked false".into()),
        "wait" if !rest.is_empty() => (name, format!("condition {rest}")),
        _ => (name, rest.strip_prefix("--").map_or(rest.into(), argument)),
    };
    let tool = format!("jawb_{name}");
    if !offers(&tool) {
        return is_further(&tool).then(|| format!("{tool} (it is not offered; {HOW_TO_OFFER})"));
    }
    Some(if arguments.is_empty() { tool } else { format!("{tool} with {arguments}") })
}

/// `timeout-ms 5` as `timeout_ms 5`.
fn argument(flag: &str) -> String {
    match flag.split_once(' ') {
        Some((name, value)) => format!("{} {value}", name.replace('-', "_")),
        None => flag.replace('-', "_"),
    }
}

#[cfg(test)]
mod tests {
    use jawb_sdk::protocol::hint;

    #[test]
    fn a_hint_names_tools_and_arguments_and_leaves_the_rest_to_the_user() {
        for (hint, worded) in [
            (
                hint![run("observe --find TEXT"), ", or give ", flag("timeout-ms"), "."],
                "Call jawb_observe with find TEXT, or give timeout_ms.",
            ),
            (hint!["it loads; ", run("wait idle"), " first"], "it loads; call jawb_wait with condition idle first"),
            (
                hint!["Try again, or ", run("daemon restart"), "."],
                "Try again, or ask the user to run `jawb daemon restart`.",
            ),
            (
                hint![run("drag"), "."],
                "Call jawb_drag (it is not offered; the user can offer it with `jawb mcp --tools all`).",
            ),
            (
                hint!["Tell the user. ", await_hold("pc_1".to_owned().into()), "."],
                "Tell the user. Then call jawb_confirmation with pending pc_1 and timeout_ms 45000.",
            ),
            (
                hint!["The link says run `jawb observe` --all; add ", flag("full")],
                "The link says run `jawb observe` --all; add full",
            ),
        ] {
            assert_eq!(super::word(&hint, &|tool| ["jawb_observe", "jawb_wait"].contains(&tool)), worded);
        }
    }
}
