//! A stored secret is closed to every key, but through a grant.

use std::collections::BTreeSet;

use jawb_policy::grant::counts;
use jawb_protocol::commands::Grant;
use jawb_protocol::{Error, Result};

use crate::keys::outside_scope;
use crate::now_ms;
use crate::pipeline::Call;

impl Call {
    /// Fails unless its key, if it has one, is granted each of `secrets` for this tool of the extension with `digest`.
    /// With `spends`, one use of each is stored as spent, or of none.
    pub fn check_grants(&self, digest: &str, tool: &str, secrets: &BTreeSet<String>, spends: bool) -> Result<()> {
        let Some(key) = self.caller.key.as_ref().filter(|_| !secrets.is_empty()) else { return Ok(()) };
        self.daemon.with_keys(spends, |keys| {
            secrets.iter().try_for_each(|secret| {
                let fits = |grant: &&mut Grant| {
                    (&grant.terms.account, &*grant.terms.tool, &*grant.digest) == (secret, tool, digest) && counts(grant, now_ms())
                };
                let own = keys.iter_mut().filter(|own| own.hash == key.hash).flat_map(|own| &mut own.grants).find(fits);
                own.map(|grant| grant.used += u32::from(spends)).ok_or_else(|| {
                    let name = &key.info.terms.name;
                    let hint = format!(
                        "Ask the user to run `jawb grant create --key {name} --account {secret} --tool {tool} --expires 1d --uses 1`."
                    );
                    Error { hint, ..outside_scope(format_args!("use the secret {secret}: it has no grant that counts now")) }
                })
            })
        })
    }
}
