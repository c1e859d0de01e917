//! The trusted keys, the latest index of each, and what follows from them for a package.

use jawb_extensions::index::{self, Index, Revocation};
use jawb_extensions::signature;
use jawb_protocol::commands::{Offer, TrustedKey};
use jawb_protocol::text::quote;
use jawb_protocol::{About, Backing, Code, Error, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::{Daemon, now_ms};

const FILE: &str = "trust.json";
const FORMAT: u32 = 1;
/// Pairs of a public key and the address of its index, with white space between all of them.
const BUILT_IN: Option<&str> = option_env!("JAWB_BUILT_IN_INDEXES");
/// How far the clocks of a hub and of this machine may differ.
const SKEW_S: u64 = 86_400;

/// Held while the file is read and written.
#[derive(Default)]
pub struct Signers(Mutex<()>);

#[derive(Default, Serialize, Deserialize)]
pub struct Trusted {
    pub keys: Vec<Signer>,
    /// All that any index has ever had.
    pub revocations: Vec<Revocation>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Signer {
    pub key: String,
    /// Where its index is.
    pub location: Option<String>,
    pub index: Option<Index>,
    pub fetched_s: u64,
    pub built_in: bool,
}

fn refused(reason: &str, message: String, hint: &str) -> Error {
    Error::new(Code::PolicyDenied, message, hint).reason(reason)
}

pub fn check_not_revoked(about: &About, reason: Option<&str>) -> Result<()> {
    reason.map_or(Ok(()), |reason| {
        let message = format!("{} {} is revoked: {}", about.id, about.version, quote(reason));
        Err(refused("revoked", message, "Run `jawb extension update ID` for another version, or remove it."))
    })
}

impl Signer {
    fn is_current(&self) -> bool {
        self.index.as_ref().is_some_and(|index| now_ms() / 1000 < index.expires)
    }

    pub fn shown(&self) -> TrustedKey {
        TrustedKey {
            key: self.key.clone(),
            index: self.location.clone(),
            built_in: self.built_in,
            serial: self.index.as_ref().map(|index| index.serial),
            current: self.is_current(),
            age_s: self.index.as_ref().map(|_| (now_ms() / 1000).saturating_sub(self.fetched_s)),
        }
    }

    /// Takes `text` as its index. One that has expired is taken too, for what it revokes.
    pub fn take(&mut self, text: &str, signed: &str) -> Result<&Index> {
        if self.location.is_none() {
            let hint = "Run `jawb extension trust add KEY --index PLACE`.";
            return Err(refused("bad_index", "that key is trusted for packages, and not for an index".into(), hint));
        }
        let hint = "The last good one stays. Tell whoever runs the hub.";
        if signature::check(&self.key, signed, text.as_bytes()) != Some(true) {
            return Err(refused("bad_signature", "the index does not have its key's signature".into(), hint));
        }
        let index = Index::parse(text)?;
        let is_older = |old: &&Index| {
            index.serial < old.serial
                || (index.serial == old.serial && serde_json::json!(index) != serde_json::json!(old))
        };
        if let Some(old) = self.index.as_ref().filter(is_older) {
            let message = format!("the index has serial {}, and one with {} has been seen", index.serial, old.serial);
            return Err(refused("index_rollback", message, hint));
        }
        if index.expires > now_ms() / 1000 + index::MOST_DAYS * 86_400 + SKEW_S {
            return Err(refused(
                "bad_index",
                "the index claims to last over 31 days, or this clock is wrong".into(),
                hint,
            ));
        }
        self.fetched_s = now_ms() / 1000;
        Ok(self.index.insert(index))
    }
}

impl Trusted {
    /// All that is listed, each with the whole address or path of its package.
    pub fn offers(&self) -> Vec<Offer> {
        let indexes = self.keys.iter().filter_map(|own| Some((own.location.as_deref()?, own.index.as_ref()?)));
        let placed = indexes.flat_map(|(location, index)| {
            let folder = location.trim_end_matches(|c| c != '/' && c != '\\');
            index.packages.iter().map(move |own| Offer { source: format!("{folder}{}", own.source), ..own.clone() })
        });
        let mut offers: Vec<_> = placed.collect();
        // An id is that of the first index that lists it.
        let first = |id: &str| {
            self.keys
                .iter()
                .find_map(|own| own.index.as_ref().filter(|index| index.packages.iter().any(|own| own.id == id)))
        };
        offers.retain(|offer| {
            first(&offer.id).is_some_and(|index| index.packages.iter().any(|own| own.sha256 == offer.sha256))
        });
        index::sort(&mut offers);
        offers
    }

    /// Whether an index lists `id`, or has revoked some version of it.
    pub fn knows(&self, id: &str) -> bool {
        self.offers().iter().any(|own| own.id == id) || self.revocations.iter().any(|own| own.id.as_deref() == Some(id))
    }

    /// Fails unless a package that `about` describes may be installed now.
    pub fn admit(&self, about: &About) -> Result<()> {
        let mut indexed = self.keys.iter().filter(|own| own.location.is_some()).peekable();
        if indexed.peek().is_none() {
            let message = "no index is trusted, so jawb cannot tell whether this package is revoked".into();
            let hint =
                "Run `jawb extension trust add KEY --index URL`; or for your own, `jawb extension load --dev DIR`.";
            return Err(refused("not_in_index", message, hint));
        }
        if let Some(Signer { location: Some(location), .. }) = indexed.find(|own| !own.is_current()) {
            let message = format!("the index {} has expired or has not been fetched", quote(location));
            return Err(refused(
                "not_in_index",
                message,
                "Run `jawb extension update` to fetch it, or to see why that fails.",
            ));
        }
        check_not_revoked(about, index::revoked(&self.revocations, about).as_deref())
    }

    /// Gives `about` its trust, and for a listed package the listing's owners as its publisher.
    pub fn label(&self, about: &mut About, archive: &[u8], signed: Option<&str>) -> Result<()> {
        let sha256 = jawb_extensions::sha256(archive);
        let verdict =
            signed.and_then(|signed| self.keys.iter().find_map(|own| signature::check(&own.key, signed, archive)));
        if verdict == Some(false) {
            let message = "the package is not the one that its trusted key signed".into();
            return Err(refused("bad_signature", message, "Get it from its maker again. Nothing was installed."));
        }
        let listed: Vec<_> = self.offers().into_iter().filter(|offer| offer.id == about.id).collect();
        about.trust = match listed.iter().find(|offer| offer.sha256 == sha256 && offer.version == about.version) {
            Some(offer) => {
                about.publisher =
                    offer.owners.iter().map(|owner| format!("github:{owner}")).collect::<Vec<_>>().join(", ");
                Backing::Listed
            }
            None if !listed.is_empty() => {
                let message = format!("{} is a listed id, and the index does not have these bytes", about.id);
                return Err(refused("id_is_listed", message, &format!("Run `jawb extension install {}`.", about.id)));
            }
            None if verdict.is_some() => Backing::Signed,
            None => Backing::Unlisted,
        };
        about.sha256 = Some(sha256);
        Ok(())
    }
}

impl Daemon {
    /// Gives what is trusted to `change`, and with `writes` stores what it leaves.
    pub fn with_trust<T>(&self, writes: bool, change: impl FnOnce(&mut Trusted) -> Result<T>) -> Result<T> {
        let _alone = self.trust.0.lock();
        let mut trusted: Trusted = self.dir.load(FILE, FORMAT)?.unwrap_or_default();
        let words: Vec<_> = BUILT_IN.unwrap_or_default().split_whitespace().collect();
        trusted.keys.retain(|own| !own.built_in || words.contains(&own.key.as_str()));
        for [key, location] in words.as_chunks().0 {
            if trusted.keys.iter().all(|own| own.key != *key) {
                trusted.keys.push(Signer {
                    key: (*key).into(),
                    location: Some((*location).into()),
                    built_in: true,
                    ..Signer::default()
                });
            }
        }
        let outcome = change(&mut trusted)?;
        if writes {
            let Trusted { keys, revocations } = trusted;
            self.dir.store(FILE, &serde_json::json!({ "format": FORMAT, "keys": keys, "revocations": revocations }))?;
        }
        Ok(outcome)
    }
}
