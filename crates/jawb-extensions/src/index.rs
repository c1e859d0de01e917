//! `index.json`: the packages that a hub lists, and those that it has revoked.

use std::cmp::Reverse;

use jawb_protocol::commands::Offer;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{About, Code, Error, Reason, Result};
use serde::{Deserialize, Serialize};

use crate::{is_file_name, is_id};

pub const FILE: &str = "index.json";
pub const FORMAT: u32 = 1;
pub const MOST_DAYS: u64 = 31;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Index {
    pub format: u32,
    /// Higher in each new one.
    pub serial: u64,
    /// In seconds since 1970.
    pub expires: u64,
    pub packages: Vec<Offer>,
    pub revocations: Vec<Revocation>,
}

/// Of a version of an id, of all its versions, or of a package's bytes under any id.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Revocation {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
    pub reason: String,
}

impl Revocation {
    pub fn hits(&self, id: &str, version: &str, sha256: &str) -> bool {
        self.sha256.as_deref() == Some(sha256)
            || (self.id.as_deref() == Some(id) && self.version.as_deref().is_none_or(|own| own == version))
    }
}

/// Why one of `revocations` is against an extension that came in a package.
pub fn revoked(revocations: &[Revocation], about: &About) -> Option<String> {
    let sha256 = about.sha256.as_deref()?;
    revocations.iter().find(|own| own.hits(&about.id, &about.version, sha256)).map(|own| cut(&line(&own.reason), 200))
}

pub fn is_sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// By id, with the newest release first, and pre-releases after all releases.
pub fn sort(offers: &mut [Offer]) {
    offers.sort_by_cached_key(|offer| {
        let version = semver::Version::parse(&offer.version).ok();
        (offer.id.clone(), offer.version.contains('-'), Reverse(version))
    });
}

impl Index {
    pub fn parse(text: &str) -> Result<Self> {
        let unusable = |cause: String| {
            let message = cut(&line(&format!("the index cannot be used: {cause}")), 300);
            Error::new(Code::Config, message, "Upgrade jawb, or tell whoever runs the hub.")
                .with_reason(Reason::BadIndex)
        };
        let index: Self = serde_json::from_str(text).map_err(|error| unusable(error.to_string()))?;
        if index.format != FORMAT {
            return Err(unusable(format!("it is not in format {FORMAT}")));
        }
        // A package is beside its index, so an index cannot send a client anywhere else.
        let is_beside = |source: &str| source.split('/').all(|part| part.split('.').all(is_file_name));
        match index.packages.iter().find(|own| !(is_id(&own.id) && is_sha256(&own.sha256) && is_beside(&own.source))) {
            Some(wrong) => Err(unusable(format!("{} has a wrong id, sha256 or source", wrong.id))),
            None => Ok(index),
        }
    }
}
