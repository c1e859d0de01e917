//! `secret`.

use jawb_policy::mask::Mask;
use jawb_policy::origin::OriginPattern;
use jawb_protocol::commands::{SecretInfo, SecretList, SecretRm, SecretSet, Secrets};
use jawb_protocol::{Code, Error, Result, hint, limit};

use crate::call::Call;
use crate::handler::Handler;
use crate::names::secret_name;

const MOST_ORIGINS: usize = 100;

impl Handler for SecretSet {
    async fn run(self, call: &Call) -> Result<Secrets> {
        let name = secret_name(&self.name)?;
        if self.value.len() > limit::SECRET_BYTES || self.origins.len() > MOST_ORIGINS {
            return Err(Error::new(Code::Limit, "a secret has 4 KB and 100 origins at most", "Give less."));
        }
        if self.origins.is_empty() {
            return Err(Error::new(
                Code::Usage,
                "a secret needs an origin",
                hint!["Add ", flag("origin https://example.com"), "."],
            ));
        }
        let origins: Vec<_> =
            self.origins.iter().map(|origin| Ok(OriginPattern::parse(origin)?.to_string())).collect::<Result<_>>()?;
        // What the page hands back is stripped of invisible characters, and would then not be known for the secret.
        if jawb_protocol::text::strip(&self.value).0 != self.value || !Mask::default().add(&self.value) {
            return Err(Error::new(
                Code::Usage,
                "the value is blank, or has control or invisible characters",
                "Give it again, as plain text.",
            ));
        }
        let store = call.store().await?;
        store.set_secret(&name, self.value, origins.clone())?;
        Ok(Secrets { secrets: vec![SecretInfo { name, origins }], removed: None })
    }
}

impl Handler for SecretList {
    async fn run(self, call: &Call) -> Result<Secrets> {
        let store = call.store().await?;
        call.warn_if_unsaved(&store);
        let secrets = store.secrets().into_iter().map(|(name, secret)| SecretInfo { name, origins: secret.origins });
        Ok(Secrets { secrets: secrets.collect(), removed: None })
    }
}

impl Handler for SecretRm {
    async fn run(self, call: &Call) -> Result<Secrets> {
        let name = secret_name(&self.name)?;
        call.store().await?.remove_secret(&name)?;
        Ok(Secrets { secrets: Vec::new(), removed: Some(name) })
    }
}
