//! Checks the names that callers give, and tidies the addresses that are shown.

pub use jawb_browser::without_credentials;
use jawb_protocol::{Code, Error, Result};

/// The name of a profile, a key or a secret, in lower case. `also` has the characters that are allowed besides `-` and `_`.
pub fn name_of(what: &str, given: &str, also: &str) -> Result<String> {
    let name = given.trim().to_ascii_lowercase();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c) || also.contains(c);
    if (1..=64).contains(&name.len()) && name.chars().all(is_allowed) {
        return Ok(name);
    }
    // The message does not repeat what was given, since that may be a secret in the wrong place.
    let hint = format!("Give 1 to 64 letters, digits and any of {also}-_");
    Err(Error::new(Code::Usage, format!("that is no name for a {what}"), hint))
}

/// The name in `vault:NAME`, or a name by itself.
pub fn secret_name(given: &str) -> Result<String> {
    name_of("secret", given.trim().to_lowercase().trim_start_matches("vault:"), ".")
}
