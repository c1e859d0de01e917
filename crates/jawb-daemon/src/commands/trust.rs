//! `extension trust`, `extension search`, and what a client needs in order to fetch an index or a package.

use jawb_extensions::{Package, index, signature};
use jawb_protocol::commands::{
    Clearance, EgressCheck, ExtensionSearch, IndexUpdate, Offers, TrustAdd, TrustList, TrustRemove, Trusted,
};
use jawb_protocol::text::{excerpt, line};
use jawb_protocol::{Code, Error, Result, Summary, hint};

use super::extensions::edit;
use crate::call::Call;
use crate::daemon::Daemon;
use crate::handler::Handler;
use crate::hold::hold_change;
use crate::state::holds::{NewHold, Subject};
use crate::state::trust::Signer;

const MOST_KEYS: usize = 20;

fn list(daemon: &Daemon) -> Result<Trusted> {
    daemon.trust.read(|trusted| Ok(Trusted { keys: trusted.keys.iter().map(Signer::shown).collect() }))
}

/// The place of the one key that begins with `given`.
fn place_of(keys: &[Signer], given: &str) -> Result<usize> {
    match (0..keys.len()).filter(|place| keys[*place].key.starts_with(given.trim())).collect::<Vec<_>>()[..] {
        [place] if !given.trim().is_empty() => Ok(place),
        _ => Err(Error::new(
            Code::NotFound,
            format!("no one trusted key begins with {}", excerpt(given)),
            hint![run("extension trust list"), "."],
        )),
    }
}

/// The whole address or path of an index, which may be given by its folder.
fn location(given: &str) -> Result<String> {
    let is_secure = |url: url::Url| url.scheme() == "https" && url.query().is_none() && url.username().is_empty();
    let fits = std::path::Path::new(given).is_absolute() || url::Url::parse(given).is_ok_and(is_secure);
    if !fits || given.len() > 1000 || line(given) != given {
        let hint = "Give an https:// address without a query or a user, or a path.";
        return Err(Error::new(Code::Usage, "that is no place for an index", hint));
    }
    Ok(if given.ends_with(".json") { given.into() } else { format!("{}/{}", given.trim_end_matches('/'), index::FILE) })
}

impl Handler for TrustAdd {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Trusted> {
        let key = signature::public_key(&self.key)?;
        let location = self.index.as_deref().map(location).transpose()?;
        let old = list(&call.daemon)?.keys.into_iter().find(|signer| signer.key == key).and_then(|signer| signer.index);
        let instead = old.filter(|old| Some(old) != location.as_ref()).map(|old| format!(" in the place of {old}"));
        let signs = location.as_ref().map(|index| {
            format!(", and the index {index}{}, whose packages are then listed", instead.unwrap_or_default())
        });
        let access = Some(format!("trust in the key {key}, to sign packages{}", signs.unwrap_or_default()));
        let summary = Summary { action: "trust-add".into(), access, ..Summary::default() };
        let digest = call.daemon.digest(&("trust", &key, &location));
        let store = move |daemon: &Daemon, _| {
            daemon.trust.change(|trusted| {
                match trusted.keys.iter().position(|signer| signer.key == key) {
                    // Its serial stays, wherever its index has moved.
                    Some(place) => trusted.keys[place].location = location.or(trusted.keys[place].location.take()),
                    None if trusted.keys.len() < MOST_KEYS => {
                        trusted.keys.push(Signer { key, location, ..Signer::default() })
                    }
                    None => return Err(Error::new(Code::Limit, "20 keys are trusted", "Remove one first.")),
                }
                Ok(())
            })
        };
        hold_change(call, NewHold::new(Subject::Install, summary, digest), store).await?;
        list(&call.daemon)
    }
}

impl Handler for TrustList {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Trusted> {
        list(&call.daemon)
    }
}

impl Handler for TrustRemove {
    async fn run(self, call: &Call) -> Result<Trusted> {
        call.daemon.trust.change(|trusted| {
            let place = place_of(&trusted.keys, &self.key)?;
            if trusted.keys[place].built_in {
                return Err(Error::new(Code::Usage, "that key is compiled in", "Use a build of jawb without it."));
            }
            trusted.keys.remove(place);
            Ok(())
        })?;
        list(&call.daemon)
    }
}

impl Handler for IndexUpdate {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Trusted> {
        let daemon = &call.daemon;
        daemon.trust.change(|trusted| {
            let place = place_of(&trusted.keys, &self.key)?;
            let mut new = trusted.keys[place].accept_index(&self.index, &self.signature)?.revocations.clone();
            new.retain(|revocation| !trusted.revocations.contains(revocation));
            trusted.revocations.extend(new);
            // This comes before the index is stored, so that a kill in between leaves nothing revoked enabled.
            for Package { extension, .. } in
                daemon.extensions.installed()?.packages.iter().filter(|package| package.extension.revoked.is_none())
            {
                if let Some(reason) = index::revoked(&trusted.revocations, &extension.about) {
                    edit(daemon, &extension.about.id, |extension| {
                        extension.enabled = false;
                        extension.revoked = Some(reason);
                    })?;
                }
            }
            Ok(())
        })?;
        list(daemon)
    }
}

impl Handler for ExtensionSearch {
    async fn run(self, call: &Call) -> Result<Offers> {
        let query = self.query.to_lowercase();
        call.daemon.trust.read(|trusted| {
            let mut offers = trusted.offers();
            offers.retain(|offer| {
                let text = format!("{} {}", offer.id, offer.purpose.to_lowercase());
                query.split_whitespace().all(|word| text.contains(word))
                    && !trusted
                        .revocations
                        .iter()
                        .any(|revocation| revocation.hits(&offer.id, &offer.version, &offer.sha256))
            });
            Ok(Offers { offers })
        })
    }
}

impl Handler for EgressCheck {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Clearance> {
        call.daemon.egress.clear(&self.url).await
    }
}
