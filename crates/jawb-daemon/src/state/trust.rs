//! The trusted keys, the latest index of each, and what follows from them for a package.

use jawb_extensions::index::{self, Index, Revocation};
use jawb_extensions::signature;
use jawb_protocol::commands::{Offer, TrustedKey};
use jawb_protocol::text::quote;
use jawb_protocol::{About, Backing, Code, Error, Hint, Reason, Result, hint};
use jawb_store::DataDir;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::clock::now_ms;

const FILE: &str = "trust.json";
const FORMAT: u32 = 1;
/// Pairs of a public key and the address of its index, with white space between all of them.
const BUILT_IN: Option<&str> = option_env!("JAWB_BUILT_IN_INDEXES");
/// How far the clocks of a hub and of this machine may differ.
const SKEW_S: u64 = 86_400;

pub struct TrustStore {
    dir: DataDir,
    /// Held while the file is read and written.
    lock: Mutex<()>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Trusted {
    pub keys: Vec<Signer>,
    /// Every revocation that any index has ever had.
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

fn refused(reason: Reason, message: String, hint: impl Into<Hint>) -> Error {
    Error::new(Code::PolicyDenied, message, hint).with_reason(reason)
}

pub fn check_not_revoked(about: &About, reason: Option<&str>) -> Result<()> {
    let Some(reason) = reason else { return Ok(()) };
    let message = format!("{} {} is revoked: {}", about.id, about.version, quote(reason));
    Err(refused(Reason::Revoked, message, hint![run("extension update ID"), " for another version, or remove it."]))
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

    /// Makes `text` its index. An index that has expired is accepted too, because its revocations still count.
    pub fn accept_index(&mut self, text: &str, signed: &str) -> Result<&Index> {
        if self.location.is_none() {
            let hint = "Run `jawb extension trust add KEY --index PLACE`.";
            return Err(refused(
                Reason::BadIndex,
                "that key is trusted for packages, and not for an index".into(),
                hint,
            ));
        }
        let hint = "The last good one stays. Tell whoever runs the hub.";
        if signature::check(&self.key, signed, text.as_bytes()) != Some(true) {
            return Err(refused(Reason::BadSignature, "the index does not have its key's signature".into(), hint));
        }
        let index = Index::parse(text)?;
        let is_older = |old: &&Index| {
            index.serial < old.serial
                || (index.serial == old.serial && serde_json::json!(index) != serde_json::json!(old))
        };
        if let Some(old) = self.index.as_ref().filter(is_older) {
            let message = format!("the index has serial {}, and one with {} has been seen", index.serial, old.serial);
            return Err(refused(Reason::IndexRollback, message, hint));
        }
        if index.expires > now_ms() / 1000 + index::MOST_DAYS * 86_400 + SKEW_S {
            return Err(refused(
                Reason::BadIndex,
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
        let mut offers: Vec<Offer> = Vec::new();
        for signer in &self.keys {
            let (Some(location), Some(index)) = (&signer.location, &signer.index) else { continue };
            let folder = location.trim_end_matches(|c| c != '/' && c != '\\');
            // An id belongs to the first index that lists it. A later index can only mirror that one's packages.
            let may_offer = |offer: &&Offer| {
                offers.iter().all(|earlier| earlier.id != offer.id)
                    || offers.iter().any(|earlier| earlier.id == offer.id && earlier.sha256 == offer.sha256)
            };
            let placed = |offer: &Offer| Offer { source: format!("{folder}{}", offer.source), ..offer.clone() };
            let more: Vec<_> = index.packages.iter().filter(may_offer).map(placed).collect();
            offers.extend(more);
        }
        index::sort(&mut offers);
        offers
    }

    /// Whether an index lists `id`, or has revoked some version of it.
    pub fn knows(&self, id: &str) -> bool {
        self.offers().iter().any(|offer| offer.id == id)
            || self.revocations.iter().any(|revocation| revocation.id.as_deref() == Some(id))
    }

    /// Fails unless a package that `about` describes may be installed now.
    pub fn admit(&self, about: &About) -> Result<()> {
        let mut indexed = self.keys.iter().filter(|signer| signer.location.is_some()).peekable();
        if indexed.peek().is_none() {
            let message = "no index is trusted, so jawb cannot tell whether this package is revoked".into();
            let hint =
                "Run `jawb extension trust add KEY --index URL`; or for your own, `jawb extension load --dev DIR`.";
            return Err(refused(Reason::NotInIndex, message, hint));
        }
        if let Some(Signer { location: Some(location), .. }) = indexed.find(|signer| !signer.is_current()) {
            let message = format!("the index {} has expired or has not been fetched", quote(location));
            return Err(refused(
                Reason::NotInIndex,
                message,
                "Run `jawb extension update` to fetch it, or to see why that fails.",
            ));
        }
        check_not_revoked(about, index::revoked(&self.revocations, about).as_deref())
    }

    /// Gives `about` its trust, and for a listed package the listing's owners as its publisher.
    pub fn label(&self, about: &mut About, archive: &[u8], signed: Option<&str>) -> Result<()> {
        let sha256 = jawb_extensions::sha256(archive);
        let verdict = signed
            .and_then(|signed| self.keys.iter().find_map(|signer| signature::check(&signer.key, signed, archive)));
        if verdict == Some(false) {
            let message = "the package is not the one that its trusted key signed".into();
            return Err(refused(Reason::BadSignature, message, "Get it from its maker again. Nothing was installed."));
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
                return Err(refused(Reason::IdIsListed, message, hint![run("extension install {}", about.id), "."]));
            }
            None if verdict.is_some() => Backing::Signed,
            None => Backing::Unlisted,
        };
        about.sha256 = Some(sha256);
        Ok(())
    }
}

impl TrustStore {
    pub fn new(dir: DataDir) -> Self {
        Self { dir, lock: Mutex::default() }
    }

    /// Gives what is trusted to `look`. It does not change until `look` returns.
    pub fn read<T>(&self, look: impl FnOnce(&Trusted) -> Result<T>) -> Result<T> {
        let _lock = self.lock.lock();
        look(&self.load()?)
    }

    /// Stores what `change` makes of what is trusted, unless it fails.
    pub fn change<T>(&self, change: impl FnOnce(&mut Trusted) -> Result<T>) -> Result<T> {
        let _lock = self.lock.lock();
        let mut trusted = self.load()?;
        let outcome = change(&mut trusted)?;
        let Trusted { keys, revocations } = trusted;
        self.dir.store(FILE, &serde_json::json!({ "format": FORMAT, "keys": keys, "revocations": revocations }))?;
        Ok(outcome)
    }

    /// What the file has, with the keys that are compiled into this build and without those of other builds.
    fn load(&self) -> Result<Trusted> {
        let mut trusted: Trusted = self.dir.load(FILE, FORMAT)?.unwrap_or_default();
        let words: Vec<_> = BUILT_IN.unwrap_or_default().split_whitespace().collect();
        trusted.keys.retain(|signer| !signer.built_in || words.contains(&signer.key.as_str()));
        for [key, location] in words.as_chunks().0 {
            if trusted.keys.iter().all(|signer| signer.key != *key) {
                let location = Some((*location).into());
                trusted.keys.push(Signer { key: (*key).into(), location, built_in: true, ..Signer::default() });
            }
        }
        Ok(trusted)
    }
}
