//! Finds out what a GraphQL document changes.

use std::sync::LazyLock;

use regex::Regex;

/// The fields that a GraphQL document's mutations call, in lower case, or `None` if `text` is no such document.
pub fn mutation_fields(text: &str) -> Option<Vec<String>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s:""".*?""")|"(?:[^"\\]|\\.)*"|#[^\r\n]*|[@$]?\w+\s*:?|\.\.\.|[{}()]"#)
            .expect("the pattern is fixed")
    });
    let mut tokens = TOKEN
        .find_iter(text)
        .map(|token| token.as_str().trim())
        .filter(|token| !token.starts_with(['"', '#']))
        .peekable();
    if !text.contains('{') || !matches!(*tokens.peek()?, "query" | "mutation" | "subscription" | "fragment" | "{") {
        return None;
    }
    let (mut depth, mut arguments, mut mutating, mut spread) = (0usize, 0usize, false, false);
    let mut fields = Vec::new();
    for token in tokens {
        match token {
            "(" => arguments += 1,
            ")" => arguments = arguments.saturating_sub(1),
            _ if arguments > 0 => {}
            "{" => depth += 1,
            "}" => {
                depth = depth.saturating_sub(1);
                mutating &= depth > 0;
            }
            "mutation" if depth == 0 => mutating = true,
            "..." if mutating && depth == 1 => spread = true,
            _ if mutating && depth == 1 && !token.ends_with(':') && !token.starts_with('@') => {
                fields.push(token.to_lowercase())
            }
            _ => {}
        }
    }
    // A fragment can hide what a mutation calls, so then every word counts.
    if spread {
        fields.extend(TOKEN.find_iter(text).map(|token| token.as_str().trim().to_lowercase()));
    }
    Some(fields)
}

#[cfg(test)]
mod tests {
    use super::mutation_fields;

    #[test]
    fn a_mutation_is_known_by_its_fields_whatever_it_is_called() {
        let fields = |text| mutation_fields(text).map(|fields| fields.join(" "));
        assert_eq!(
            fields("# query\nmutation Q($a: In = {b: 1}) { x: placeOrder(c: \"}\") @skip(if: false) { id } other }")
                .unwrap(),
            "placeorder other"
        );
        assert_eq!(fields("query A { mutation { placeOrder } }").unwrap(), "");
        assert_eq!(fields("query A { a } mutation B { pay }").unwrap(), "pay");
        assert!(fields("mutation { ...F } fragment F on Mutation { placeOrder }").unwrap().contains("placeorder"));
        assert_eq!(fields("red shoes"), None);
    }
}
