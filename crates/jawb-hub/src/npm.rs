//! Fetches a package from an npm registry. npm itself is not run, and so none of the package's scripts is.

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_sdk::protocol::text::excerpt;
use jawb_sdk::protocol::{Code, Error, Reason, Result, limit};
use serde_json::Value;
use sha2::{Digest, Sha512};

use crate::fetch::{Fetched, Fetcher, is_address};

const PUBLIC_REGISTRY: &str = "https://registry.npmjs.org";

pub struct Wanted<'a> {
    name: &'a str,
    /// A version or a tag.
    version: &'a str,
}

fn is_word(word: &str) -> bool {
    !word.is_empty() && !word.starts_with('.') && word.chars().all(|c| c.is_ascii_alphanumeric() || "-._~+".contains(c))
}

impl<'a> Wanted<'a> {
    /// Reads `NAME` or `NAME@VERSION`. The name may have a scope.
    pub fn parse(given: &'a str, usual_version: &'a str) -> Result<Self> {
        let given = given.trim();
        let (name, version) =
            given.rsplit_once('@').filter(|(name, _)| !name.is_empty()).unwrap_or((given, usual_version));
        let is_name = match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
            Some((scope, rest)) => is_word(scope) && is_word(rest),
            None => is_word(name),
        };
        if !is_name || !is_word(version) || version.starts_with('~') {
            let message = format!("{} is no npm package with one version or tag", excerpt(given));
            return Err(Error::new(Code::Usage, message, "Give it as npm:NAME@1.2.0. A range is not taken."));
        }
        Ok(Self { name, version })
    }

    /// The registry that the user has told npm to use for it.
    pub fn registry(&self) -> String {
        let files = [Some(".npmrc".into()), jawb_os::home_dir().map(|home| home.join(".npmrc"))];
        let texts: Vec<_> = files.into_iter().flatten().flat_map(std::fs::read_to_string).collect();
        let setting = |key: &str| {
            let lines = texts.iter().flat_map(|text| text.trim_start_matches('\u{FEFF}').lines());
            let (_, value) = lines.filter_map(|line| line.split_once('=')).find(|(name, _)| name.trim() == key)?;
            Some(value.trim().trim_matches('"').to_owned())
        };
        let of_scope = self.name.split_once('/').and_then(|(scope, _)| setting(&format!("{scope}:registry")));
        let variable =
            ["npm_config_registry", "NPM_CONFIG_REGISTRY"].into_iter().find_map(|name| std::env::var(name).ok());
        of_scope.or(variable).or_else(|| setting("registry")).unwrap_or(PUBLIC_REGISTRY.into())
    }
}

pub fn fetch(fetcher: &Fetcher, registry: &str, Wanted { name, version }: &Wanted) -> Result<Fetched> {
    if !is_address(registry) {
        let message = format!("the npm registry {} is no address", excerpt(registry));
        return Err(Error::new(Code::Config, message, "Correct npm_config_registry, or .npmrc."));
    }
    let url = format!("{}/{}/{version}", registry.trim_end_matches('/'), name.replace('/', "%2F"));
    let missing = || {
        let message =
            format!("the registry {} has no package {name} with the version or tag {version}", excerpt(registry));
        Error::new(Code::NotFound, message, format!("Run `npm view {name} versions` to see what it has."))
    };
    let about = fetcher.look(&url, "*/*", limit::INDEX_BYTES)?.ok_or_else(missing)?;
    let about: Value = serde_json::from_slice(&about).unwrap_or_default();
    let no_tarball = || Error::new(Code::NotFound, format!("{url} names no tarball"), "Check the package's name.");
    let tarball = about["dist"]["tarball"].as_str().filter(|own| is_address(own)).ok_or_else(no_tarball)?;
    let archive = fetcher.get(tarball, limit::PACKAGE_BYTES)?;
    let stated =
        about["dist"]["integrity"].as_str().and_then(|all| all.split(' ').find_map(|one| one.strip_prefix("sha512-")));
    if stated.is_some_and(|stated| stated != BASE64_STANDARD.encode(Sha512::digest(&archive))) {
        let message = format!("the tarball of {name} is not the one that its registry describes");
        let error = Error::new(Code::PolicyDenied, message, "Tell whoever runs the registry. Nothing was installed.");
        return Err(error.with_reason(Reason::DigestMismatch));
    }
    let version = about["version"].as_str().filter(|own| is_word(own)).unwrap_or(version);
    Ok(Fetched { archive, source: format!("npm:{name}@{version}") })
}
