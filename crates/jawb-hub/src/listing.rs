//! `listings/ID.toml`, and the files of revocations.

use std::path::Path;

use jawb_extensions::index::{Revocation, is_sha256};
use jawb_extensions::{Document, Mistake, is_file_name, is_id};
use jawb_sdk::protocol::limit;
use jawb_sdk::protocol::text::line;
use serde::Deserialize;

use crate::hub_form;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    pub id: String,
    /// GitHub logins.
    pub owners: Vec<String>,
    pub homepage: Option<String>,
    pub versions: Vec<Version>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    pub version: String,
    /// An HTTPS address, `npm:NAME`, `npm:NAME@VERSION`, or a path in the hub.
    pub source: String,
    pub sha256: String,
    /// Why it is revoked.
    pub revoked: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Revocations {
    #[serde(default)]
    revocations: Vec<Revocation>,
}

fn text_of(path: &Path) -> Result<String, String> {
    jawb_sdk::files::text(std::fs::File::open(path), "it", limit::VALUE_BYTES).map_err(|error| error.message)
}

fn read(path: &Path) -> Result<Document, String> {
    Document::parse(&text_of(path)?).map_err(|mistake| mistake.to_string())
}

fn fold(text: &mut String) {
    *text = text.trim().to_lowercase();
}

fn is_prose(text: &str) -> bool {
    (1..=200).contains(&text.trim().chars().count()) && line(text) == text
}

fn first_fault(
    document: &Document,
    rules: impl IntoIterator<Item = (bool, String, &'static str)>,
) -> Result<(), String> {
    rules
        .into_iter()
        .find(|(holds, ..)| !holds)
        .map_or(Ok(()), |(_, at, rule)| Err(document.mistake(&at, rule).to_string()))
}

impl Listing {
    pub fn read(path: &Path) -> Result<Self, String> {
        let mut document = read(path)?;
        hub_form::translate_listing(&mut document).map_err(|mistake| mistake.to_string())?;
        let mut listing: Self = document.typed().map_err(|mistake: Mistake| mistake.to_string())?;
        fold(&mut listing.id);
        for owner in &mut listing.owners {
            *owner = owner.trim().to_lowercase().trim_start_matches("github:").trim_start_matches('@').into();
        }
        for own in &mut listing.versions {
            fold(&mut own.sha256);
            own.source = own.source.trim().replace('\\', "/").trim_start_matches("./").into();
        }
        let Self { id, owners, homepage, versions } = &listing;
        let is_login = |own: &String| is_file_name(own) && !own.contains('.');
        let is_page = |own: &String| is_prose(own) && own.starts_with("https://");
        let whole = [
            (is_id(id), "/id", "an id is a reversed domain and a name, such as com.example.notes"),
            (
                path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(id)),
                "/id",
                "the file's name is the id and .toml",
            ),
            (
                (1..=10).contains(&owners.len()) && owners.iter().all(is_login),
                "/owners",
                "the owners are 1 to 10 GitHub logins",
            ),
            (homepage.as_ref().is_none_or(is_page), "/homepage", "the homepage is an https:// address"),
            ((1..=1000).contains(&versions.len()), "/versions", "a listing has 1 to 1000 [[versions]]"),
        ];
        let each = versions.iter().enumerate().flat_map(|(index, Version { version, source, sha256, revoked })| {
            let is_inside = source.split('/').flat_map(|part| part.split('.')).all(is_file_name);
            [
                (
                    is_file_name(version) && versions[..index].iter().all(|other| other.version != *version),
                    "version",
                    "each version is one such as 1.0.0, and is there once",
                ),
                (
                    is_inside || source.starts_with("https://") || source.starts_with("npm:"),
                    "source",
                    "a source is an https:// address, npm:NAME, or a path in the hub",
                ),
                (is_sha256(sha256), "sha256", "a sha256 has 64 hex digits"),
                (
                    revoked.as_deref().is_none_or(is_prose),
                    "revoked",
                    "revoked is the reason, in one line of 200 characters at most",
                ),
            ]
            .map(|(holds, key, rule)| (holds, format!("/versions/{index}/{key}"), rule))
        });
        first_fault(&document, whole.map(|(holds, at, rule)| (holds, at.into(), rule)).into_iter().chain(each))?;
        Ok(listing)
    }

    pub fn revocations(&self) -> impl Iterator<Item = Revocation> {
        self.versions.iter().filter_map(|own| {
            let (id, version, sha256) = (Some(self.id.clone()), Some(own.version.clone()), Some(own.sha256.clone()));
            Some(Revocation { id, version, sha256, reason: own.revoked.clone()? })
        })
    }
}

const REVOCATION_RULE: &str = "a revocation has a reason, and a sha256, an id, or an id and a version such as 1.2.0";

fn is_sound(revocation: &mut Revocation) -> bool {
    [&mut revocation.id, &mut revocation.sha256].into_iter().flatten().for_each(fold);
    let Revocation { id, version, sha256, reason } = revocation;
    let names_one = id.as_deref().map_or(sha256.is_some() && version.is_none(), is_id);
    let is_version = version.as_deref().is_none_or(|own| semver::Version::parse(own).is_ok());
    names_one && is_version && sha256.as_deref().is_none_or(is_sha256) && is_prose(reason)
}

/// The revocations in `revocations.toml` or `revocations.json`. They are of packages that need not be listed.
pub fn revocations(path: &Path) -> Result<Vec<Revocation>, String> {
    if path.extension().is_some_and(|ending| ending == "json") {
        let mut revocations = hub_form::revocations_in(&text_of(path)?)?;
        return revocations.iter_mut().all(is_sound).then_some(revocations).ok_or(REVOCATION_RULE.into());
    }
    let document = read(path)?;
    let Revocations { mut revocations } = document.typed().map_err(|mistake| mistake.to_string())?;
    match revocations.iter_mut().position(|revocation| !is_sound(revocation)) {
        Some(index) => Err(document.mistake(&format!("/revocations/{index}"), REVOCATION_RULE).to_string()),
        None => Ok(revocations),
    }
}
