//! A stored secret is closed to every key, but through a grant.

use std::collections::BTreeSet;

use jawb_extensions::Package;
use jawb_policy::grant::{counts, untimely};
use jawb_protocol::commands::Grant;
use jawb_protocol::{Error, Result};

use crate::call::Call;
use crate::keys::outside_scope;
use crate::{Daemon, now_ms};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// There must be a use left.
    Check,
    /// One use of each is stored as spent, or of none.
    Spend,
    /// A run goes on with the use that it has spent.
    GoOn,
}

impl Call {
    /// Fails unless its key, if it has one, is granted each of `secrets` for this tool of the extension with `digest`.
    pub fn check_grants(&self, digest: &str, tool: &str, secrets: &BTreeSet<String>, how: Use) -> Result<()> {
        let Some(key) = self.caller.key.as_ref().filter(|_| !secrets.is_empty()) else { return Ok(()) };
        let (name, now) = (&key.info.terms.name, now_ms());
        self.daemon.with_keys(how == Use::Spend, |keys| {
            secrets.iter().try_for_each(|secret| {
                let mut cause = "it has no grant for this tool as the extension is now";
                for grant in keys.iter_mut().filter(|own| own.hash == key.hash).flat_map(|own| &mut own.grants) {
                    if (&grant.terms.account, &*grant.terms.tool, &*grant.digest) != (secret, tool, digest) {
                        continue;
                    }
                    let goes_on = grant.used > 0 && untimely(grant, now).is_none();
                    let fits = if how == Use::GoOn { goes_on } else { counts(grant, now) };
                    if fits {
                        grant.used += u32::from(how == Use::Spend);
                        return Ok(());
                    }
                    cause = untimely(grant, now).unwrap_or("its grant is used up");
                }
                let terms = format!("--key {name} --account {secret} --tool {tool} --expires 1d --uses 1");
                let hint = format!("Ask the user to run `jawb grant create {terms}`.");
                Err(Error { hint, ..outside_scope(format_args!("use the secret {secret}: {cause}")) })
            })
        })
    }
}

impl Daemon {
    /// Forgets the grants of extensions that have changed or gone, so that the same files do not bring them back.
    pub fn end_grants_but_those_of(&self, installed: &[Package]) -> Result<()> {
        let stands = |grant: &Grant| installed.iter().any(|own| own.extension.digest == grant.digest);
        if self.with_keys(false, |keys| Ok(keys.iter().flat_map(|key| &key.grants).all(stands)))? {
            return Ok(());
        }
        self.with_keys(true, |keys| {
            keys.iter_mut().for_each(|key| key.grants.retain(stands));
            Ok(())
        })
    }
}
