//! Web origins.

/// The origin of an HTTP or HTTPS address.
pub fn origin_of(url: &str) -> Option<String> {
    let url = url::Url::parse(url).ok().filter(|url| url.scheme().starts_with("http"))?;
    Some(url.origin().ascii_serialization())
}
