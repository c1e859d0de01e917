//! Web origins.

/// The origin of an HTTP or HTTPS address.
pub fn origin_of(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?;
    Some(url.origin().ascii_serialization())
}

/// `url` without a user name or a password.
pub fn without_credentials(url: &str) -> String {
    let has_credentials = |url: &url::Url| !url.username().is_empty() || url.password().is_some();
    let Some(mut parsed) = url::Url::parse(url).ok().filter(has_credentials) else { return url.into() };
    // These fail only for an address that cannot have credentials.
    let _ = parsed.set_username("");
    let _ = parsed.set_password(None);
    parsed.into()
}
