//! The daemon's hints name the CLI's commands and flags. This rewords them for a model that has only the tools.

/// Whole phrases that a change of names alone would leave wrong.
const PHRASES: [(&str, &str); 9] = [
    ("--text T, --role ROLE[:NAME] and --css SELECTOR", "text, role (ROLE or ROLE:NAME) and css"),
    (
        "TARGET VALUE, TARGET --secret-ref vault:NAME, or --field ID=VALUE for each",
        "target with value or secret_ref, or else fields",
    ),
    ("`jawb check` or `jawb uncheck`", "`jawb check`"),
    ("`jawb reload`", "`jawb history --op reload`"),
    ("`jawb wait idle`", "`jawb wait --condition idle`"),
    ("Run `jawb confirm` to list the holds", "Give the pc_… id from the result that was held"),
    ("the command to ask again", "the act to ask again"),
    ("repeat the command", "repeat the call"),
    ("Use scroll,", "Use `jawb scroll`, or `jawb observe` with"),
];
const AWAIT: &str = "Repeat this command with --await-confirm ";

/// `text` for a server that offers the tools which `offers` says. What is in double quotes is the page's, and stays.
pub fn reword(text: &str, offers: &dyn Fn(&str) -> bool) -> String {
    let (mut reworded, mut start, mut quoted, mut escaped) = (String::new(), 0, false, false);
    for (at, c) in text.char_indices().chain([(text.len(), '"')]) {
        if c == '"' && (!escaped || at == text.len()) {
            let piece = &text[start..at];
            match quoted || !(piece.contains("--") || piece.contains("`jawb") || piece.contains("the command")) {
                true => reworded.push_str(piece),
                false => reworded.push_str(&reword_own(piece, offers)),
            }
            (start, quoted) = (at, !quoted);
        }
        escaped = quoted && c == '\\' && !escaped;
    }
    reworded
}

fn reword_own(text: &str, offers: &dyn Fn(&str) -> bool) -> String {
    let mut text = PHRASES.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    if let Some((before, after)) = text.split_once(AWAIT)
        && let Some((pending, rest)) = after.split_once(' ')
    {
        text = format!("{before}Then call jawb_confirmation with pending {pending} and timeout_ms 50000 {rest}");
    }
    if text.matches('`').count() % 2 == 1 {
        return text;
    }
    let mut reworded = String::new();
    for (index, piece) in text.split('`').enumerate() {
        let command = piece.strip_prefix("jawb ").filter(|_| index % 2 == 1);
        let (name, rest) = command.map(|command| command.split_once(' ').unwrap_or((command, ""))).unwrap_or_default();
        let (tool, verb) =
            (format!("jawb_{name}"), ["Run ", "; run ", "or run "].into_iter().find(|verb| reworded.ends_with(verb)));
        let mut say = |word: &str, capital: &str| {
            if let Some(verb) = verb {
                reworded.truncate(reworded.len() - 4);
                reworded.push_str(if verb == "Run " { capital } else { word });
            }
        };
        let piece = if index % 2 == 0 {
            without_dashes(piece)
        } else if command.is_none() {
            format!("`{piece}`")
        } else if offers(&tool) {
            say("call ", "Call ");
            if rest.is_empty() { tool } else { format!("{tool} with{}", without_dashes(&format!(" {rest}"))) }
        } else {
            say("ask the user to run ", "Ask the user to run ");
            format!("`{piece}`")
        };
        reworded.push_str(&piece);
    }
    reworded
}

/// `--timeout-ms` as `timeout_ms`.
fn without_dashes(text: &str) -> String {
    let word = |word: &str| match word.strip_prefix("--").filter(|name| name.starts_with(char::is_alphabetic)) {
        Some(name) => name.replace('-', "_"),
        None => word.into(),
    };
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    fn reword(text: &str) -> String {
        super::reword(text, &|tool| ["jawb_observe", "jawb_wait"].contains(&tool))
    }

    #[test]
    fn a_hint_names_tools_and_arguments_and_leaves_the_rest_to_the_user() {
        for (hint, reworded) in [
            (
                "Run `jawb observe --find TEXT`, or give --timeout-ms.",
                "Call jawb_observe with find TEXT, or give timeout_ms.",
            ),
            ("it loads; run `jawb wait idle` first", "it loads; call jawb_wait with condition idle first"),
            ("Try again, or run `jawb daemon restart`.", "Try again, or ask the user to run `jawb daemon restart`."),
            (
                "Ask the user to run `jawb confirm pc_1`. Repeat this command with --await-confirm pc_1 for the outcome.",
                "Ask the user to run `jawb confirm pc_1`. Then call jawb_confirmation with pending pc_1 and timeout_ms 50000 for the outcome.",
            ),
        ] {
            assert_eq!(reword(hint), reworded);
        }
    }

    #[test]
    fn what_the_page_wrote_stays() {
        let page = r#"[1] link "cargo --all-targets \" `jawb observe` \\" http://a/b--c"#;
        assert_eq!(reword(&format!("{page} --full")), format!("{page} full"));
    }
}
