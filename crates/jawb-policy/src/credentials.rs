//! Masks the credentials in a header, an address, a body or a log line, by their names and their shapes.

use std::sync::LazyLock;

use jawb_protocol::facts::Field;
use jawb_protocol::text::MASK;
use regex::{Captures, Regex};
use serde_json::Value;

use crate::field;
use crate::purchase::card;
use crate::words::Words;

/// A name that contains one of these strings names a credential.
const NAME_PARTS: [&str; 14] = [
    "token",
    "secret",
    "passw",
    "passphrase",
    "passcode",
    "credential",
    "signature",
    "cookie",
    "apikey",
    "authoriz",
    "csrf",
    "xsrf",
    "sessid",
    "sessionid",
];
/// A name whose last word is one of these names a credential.
const NAME_ENDINGS: [&str; 15] = [
    "auth",
    "authentication",
    "key",
    "session",
    "sid",
    "sig",
    "jwt",
    "bearer",
    "otp",
    "pin",
    "pwd",
    "pw",
    "pass",
    "assertion",
    "verifier",
];

fn pattern(fixed: &str) -> Regex {
    Regex::new(fixed).expect("the pattern is fixed, and the tests use it")
}

/// Values whose format shows that they are credentials. The first group, `Bearer` or `Basic`, is kept.
static KNOWN_FORMATS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"((?-u:\b)(?:Bearer|Basic) )[A-Za-z0-9._~+/=-]*[A-Z0-9._~+/=-][A-Za-z0-9._~+/=-]{3,}",
        r"|eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{4,}\.[A-Za-z0-9_-]*",
        r"|(?-u:\b)(?:[sr]k_(?:live|test)_|sk-|gh[opsu]_|xox[abp]-|AKIA)[A-Za-z0-9_-]{16,}",
    ))
});
static USER_INFO: LazyLock<Regex> = LazyLock::new(|| pattern(r"://[^/\s@?#]+@"));
/// Matches the name in front of a value in a query, a form, a multipart body, an HTML tag, or JSON-like text.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r#"name=["']([^"']{1,80})["'](?:\r\n\r\n|[^<>]{0,200}?(?:value|content)=)"#,
        r#"|([A-Za-z0-9_.%•\[\]-]{1,80})(?:=|\\?["']?[ \t]*[:=][ \t]*)"#,
    ))
});
static VALUE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\\"[^\\]*(?:\\")?|(?:Bearer |Basic )?[^\s&#"'<>]+)"#));
static DIGITS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9](?:[ +-]?[0-9]){12,18}"));

/// Whether a header, parameter or field called `name` holds a credential.
pub fn is_named(name: &str) -> bool {
    let name = percent_encoding::percent_decode_str(name).decode_utf8_lossy();
    let words = Words::of_name(&name);
    let joined: String = words.iter().collect();
    !joined.starts_with("accesscontrol")
        && (NAME_PARTS.iter().any(|part| joined.contains(part))
            || NAME_ENDINGS.contains(&words.last())
            || field::kind(&Field { kind: "text".into(), name: name.into(), ..Field::default() }).is_secret())
}

/// Returns `text` with every recognised credential masked.
pub fn mask(text: &str) -> String {
    match serde_json::from_str::<Value>(text) {
        Ok(original @ (Value::Object(_) | Value::Array(_))) => {
            let mut masked = original.clone();
            mask_json(&mut masked);
            if masked == original { text.into() } else { masked.to_string() }
        }
        _ => mask_text(text),
    }
}

/// Known secrets are masked first. One that is part of a name, as `word` is of `password`, leaves that name unreadable.
fn may_be_named(name: &str) -> bool {
    name.contains(MASK) || is_named(name)
}

fn mask_json(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::Null | Value::Bool(_) => {}
                    _ if may_be_named(name) => *field = MASK.into(),
                    _ => mask_json(field),
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(mask_json),
        Value::String(text) => *text = mask_text(text),
        Value::Number(number) if card::is_in("", &number.to_string(), false) => *value = MASK.into(),
        _ => {}
    }
}

fn mask_text(text: &str) -> String {
    let mut masked = String::new();
    let mut from = 0;
    while let Some(found) = NAMED.captures_at(text, from) {
        let (whole, [name]) = found.extract();
        let end = found.get_match().end();
        // In a query, `code` is an OAuth credential. Elsewhere `code` is usually an error code.
        let secret = may_be_named(name) || (whole == "code=" && text[..end - whole.len()].ends_with(['?', '&', '#']));
        masked += &text[from..end];
        from = end;
        if secret && let Some(value) = VALUE.find(&text[end..]) {
            masked += MASK;
            from += value.len();
        }
    }
    masked += &text[from..];
    let masked = KNOWN_FORMATS.replace_all(&masked, format!("${{1}}{MASK}"));
    let masked = USER_INFO.replace_all(&masked, format!("://{MASK}@"));
    let cards = |run: &Captures| {
        if card::is_in("", &run[0].replace('+', " "), false) { MASK.into() } else { run[0].to_owned() }
    };
    DIGITS.replace_all(&masked, cards).into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn credentials_go_and_what_is_beside_them_stays() {
        for (text, masked) in [
            (
                "https://u:pw@a.example/x?token=abc&page=2#access_token=q",
                "https://••••@a.example/x?token=••••&page=2#access_token=••••",
            ),
            ("/cb?code=abc&apiKey=1&author=ann&keyword=tea", "/cb?code=••••&apiKey=••••&author=ann&keyword=tea"),
            ("pass••••=hush&n=1", "pass••••=••••&n=1"),
            (r#"{"pass••••":"hush"}"#, r#"{"pass••••":"••••"}"#),
            ("user%5Bpassword%5D=a+b&card=4242+4242+4242+4242", "user%5Bpassword%5D=••••&card=••••"),
            (
                r#"{"code":7,"session":{"id":1},"user":{"cvc":123,"name":"Ann"}}"#,
                r#"{"code":7,"session":"••••","user":{"cvc":"••••","name":"Ann"}}"#,
            ),
            (r#"got {refresh_token: "a b", n: 1}"#, "got {refresh_token: ••••, n: 1}"),
            ("name=\"password\"\r\n\r\nhunter2\r\n--x", "name=\"password\"\r\n\r\n••••\r\n--x"),
            (r#"<input name="csrf" type=hidden value="abc">"#, r#"<input name="csrf" type=hidden value=••••>"#),
            ("sent Bearer abc123xyz and eyJhbGciOiJub25l.eyJhIjoxfQ.c2ln", "sent Bearer •••• and ••••"),
            ("Basic plans start at 1700000000000", "Basic plans start at 1700000000000"),
        ] {
            assert_eq!(super::mask(text), masked);
        }
    }
}
