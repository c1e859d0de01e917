//! `config`.

use std::sync::Arc;

use jawb_protocol::commands::{ConfigGet, ConfigList, ConfigReload, ConfigSet, ConfigUnset, Configuration, Setting};
use jawb_protocol::{Class, Result, Warning};

use crate::call::Call;
use crate::holds::Held;
use crate::pipeline::Handler;

fn setting(call: &Call, key: &str) -> Result<Setting> {
    let (value, configured) = (call.daemon.config.in_force().get(key)?, call.daemon.config.wanted().get(key)?);
    Ok(Setting { key: key.trim().to_lowercase(), value, configured })
}

fn all(call: &Call) -> Result<Configuration> {
    let settings = call.daemon.config.wanted().names().iter().map(|key| setting(call, key)).collect::<Result<_>>()?;
    Ok(Configuration { path: call.daemon.dir.config_path().to_string_lossy().into(), settings })
}

/// Changes the settings, or with `--await-confirm` collects the hold that the change raised.
async fn change(call: &Call, key: Option<&str>, change: impl FnOnce() -> Result<Option<Arc<Held>>>) -> Result<()> {
    if let Some(pending) = &call.options.await_confirm {
        call.collect(pending, None).await?;
    } else if let Some(held) = change()? {
        // A stricter value is in force already, whatever else in the file still waits.
        let waits = |key: &str| setting(call, key).is_ok_and(|setting| setting.value != setting.configured);
        if key.is_none_or(waits) {
            return Err(held.required());
        }
        call.job.warn(held.announcement());
    }
    if !call.daemon.fleet.adopt_launch(&call.daemon.settings()) {
        call.job.warn(Warning::config_not_applied(
            "the browser that is running keeps its old settings; run `jawb daemon restart`",
        ));
    }
    Ok(())
}

impl Handler for ConfigList {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Configuration> {
        all(call)
    }
}

impl Handler for ConfigGet {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Setting> {
        setting(call, &self.key)
    }
}

impl Handler for ConfigSet {
    const CLASS: Class = Class::Config;

    async fn run(self, call: &Call) -> Result<Setting> {
        change(call, Some(&self.key), || call.daemon.edit_config(&self.key, Some(&self.value))).await?;
        setting(call, &self.key)
    }
}

impl Handler for ConfigUnset {
    const CLASS: Class = Class::Config;

    async fn run(self, call: &Call) -> Result<Setting> {
        change(call, Some(&self.key), || call.daemon.edit_config(&self.key, None)).await?;
        let gone = serde_json::Value::Null;
        Ok(setting(call, &self.key).unwrap_or(Setting { key: self.key, value: gone.clone(), configured: gone }))
    }
}

impl Handler for ConfigReload {
    const CLASS: Class = Class::Config;

    async fn run(self, call: &Call) -> Result<Configuration> {
        change(call, None, || call.daemon.load_config(true)).await?;
        all(call)
    }
}
