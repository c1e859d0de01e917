//! `config`.

use jawb_protocol::commands::{ConfigGet, ConfigList, ConfigReload, ConfigSet, ConfigUnset, Configuration, Setting};
use jawb_protocol::{Change, Result, Warning, hint};

use crate::call::Call;
use crate::handler::Handler;
use crate::hold::await_own_hold;
use crate::state::holds::Subject;
use crate::weakening;

fn setting(call: &Call, key: &str) -> Result<Setting> {
    let value = call.daemon.config.allowed().get(key)?;
    let configured = call.daemon.config.wanted().get(key)?;
    Ok(Setting { key: key.trim().to_lowercase(), value, configured })
}

fn all(call: &Call) -> Result<Configuration> {
    let settings = call.daemon.config.wanted().names().iter().map(|key| setting(call, key)).collect::<Result<_>>()?;
    Ok(Configuration { path: call.daemon.dir.config_path().to_string_lossy().into(), settings })
}

/// Changes the settings, or with `--await-confirm` collects the hold that the change raised.
async fn change(call: &Call, key: Option<&str>, change: impl FnOnce() -> Result<Vec<Change>>) -> Result<()> {
    if let Some(pending) = &call.options.await_confirm {
        await_own_hold(call, pending, |held| held.subject == Subject::Weakening).await?;
    } else if let Some(held) = weakening::hold(&call.daemon, change()?)? {
        // A stricter value is in force already, whatever else in the file still waits.
        let waits = |key: &str| setting(call, key).is_ok_and(|setting| setting.value != setting.configured);
        if key.is_none_or(waits) {
            return Err(held.required());
        }
        call.job.warn(held.announcement(0));
    }
    if !call.daemon.fleet.adopt_launch(&call.daemon.config.settings()) {
        call.job.warn(Warning::config_not_applied(hint![
            "the browser that is running keeps its old settings. ",
            run("daemon restart"),
            "."
        ]));
    }
    Ok(())
}

impl Handler for ConfigList {
    async fn run(self, call: &Call) -> Result<Configuration> {
        all(call)
    }
}

impl Handler for ConfigGet {
    async fn run(self, call: &Call) -> Result<Setting> {
        setting(call, &self.key)
    }
}

impl Handler for ConfigSet {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Setting> {
        change(call, Some(&self.key), || call.daemon.config.edit(&self.key, Some(&self.value))).await?;
        setting(call, &self.key)
    }
}

impl Handler for ConfigUnset {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Setting> {
        change(call, Some(&self.key), || call.daemon.config.edit(&self.key, None)).await?;
        let gone = serde_json::Value::Null;
        Ok(setting(call, &self.key).unwrap_or(Setting { key: self.key, value: gone.clone(), configured: gone }))
    }
}

impl Handler for ConfigReload {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Configuration> {
        change(call, None, || call.daemon.config.reload()).await?;
        all(call)
    }
}
