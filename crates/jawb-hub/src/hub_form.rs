//! Listings and revocations in the form of jawb's public hub. They are rewritten in ours, and then pass the same checks.

use jawb_extensions::index::Revocation;
use jawb_extensions::{Document, Mistake};
use serde::Deserialize;
use serde_json::json;

const PLACES: [(&str, &str); 3] =
    [("/id", "/listing/id"), ("/owners", "/listing/owners"), ("/homepage", "/listing/homepage")];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct HubListing {
    listing: Header,
    versions: Vec<Version>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    id: String,
    owners: Vec<String>,
    homepage: String,
    #[serde(rename = "contact")]
    _contact: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Version {
    version: String,
    artifact_sha256: String,
    source: Source,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
enum Source {
    Url { url: String },
    Npm { package: String, version: String },
}

/// Rewrites `document` if it is a listing in the hub's form, which begins with `[listing]`.
pub fn translate_listing(document: &mut Document) -> Result<(), Mistake> {
    if document.root.get("listing").is_none() {
        return Ok(());
    }
    let HubListing { listing: Header { id, owners, homepage, .. }, versions } = document.typed()?;
    let versions = versions.into_iter().map(|Version { version, artifact_sha256, source }| {
        let source = match source {
            Source::Url { url } => url,
            Source::Npm { package, version } => format!("npm:{package}@{version}"),
        };
        json!({ "version": version, "sha256": artifact_sha256, "source": source })
    });
    let ours = json!({ "id": id, "owners": owners, "homepage": homepage, "versions": versions.collect::<Vec<_>>() });
    document.replace(ours, &PLACES);
    Ok(())
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct HubRevocations {
    revoked: Vec<Entry>,
    revoked_sha256: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: Option<String>,
    versions: Option<Versions>,
    sha256: Option<String>,
    kind: Kind,
    reason: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Versions {
    Listed(Vec<String>),
    /// `*`, or one version.
    Pattern(String),
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Security,
    /// The hub only records these. They disable nothing.
    Licence,
}

/// The revocations in the text of `revocations.json`.
pub fn revocations_in(text: &str) -> Result<Vec<Revocation>, String> {
    let HubRevocations { revoked, revoked_sha256 } = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut all = Vec::new();
    for Entry { id, versions, sha256, kind, reason } in revoked.into_iter().chain(revoked_sha256) {
        let versions = match versions {
            _ if kind == Kind::Licence => Vec::new(),
            Some(Versions::Listed(versions)) => versions.into_iter().map(Some).collect(),
            Some(Versions::Pattern(version)) if version != "*" => vec![Some(version)],
            Some(Versions::Pattern(_)) | None => vec![None],
        };
        for version in versions {
            all.push(Revocation { id: id.clone(), version, sha256: sha256.clone(), reason: reason.clone() });
        }
    }
    Ok(all)
}
