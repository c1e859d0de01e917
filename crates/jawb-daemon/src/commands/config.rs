//! `config`.

use jawb_policy::settings::Settings;
use jawb_protocol::commands::{
    ConfigGet, ConfigList, ConfigReload, ConfigSet, ConfigUnset, Configuration, PackRule, Setting,
};
use jawb_protocol::{Result, Warning, hint};

use crate::call::Call;
use crate::handler::Handler;
use crate::hold::await_own_hold;
use crate::state::config::Edited;
use crate::state::holds::Subject;
use crate::weakening;

fn setting(call: &Call, key: &str) -> Result<Setting> {
    let value = call.daemon.config.allowed().get(key)?;
    let configured = call.daemon.config.wanted().get(key)?;
    let is_default = value == Settings::default().get(key)?;
    Ok(Setting { key: key.trim().to_lowercase(), value, configured, is_default })
}

fn all(call: &Call) -> Result<Configuration> {
    let settings = call.daemon.config.wanted().names().iter().map(|key| setting(call, key)).collect::<Result<_>>()?;
    let mut pack_rules = Vec::new();
    for (list, rules) in call.daemon.config.settings().pack.lists() {
        pack_rules.extend(rules.iter().map(|rule| PackRule { list: list.into(), rule: rule.clone() }));
    }
    Ok(Configuration { path: call.daemon.dir.config_path().to_string_lossy().into(), settings, pack_rules })
}

fn edit(call: &Call, key: &str, value: Option<&str>) -> Result<()> {
    match call.daemon.config.edit(key, value)? {
        Edited::Proposed(change) => Err(weakening::hold_proposal(call, change)?.required()),
        Edited::Written(waiting) => weakening::announce_file(call, waiting),
    }
}

fn reload(call: &Call) -> Result<()> {
    let holds = weakening::hold_file(&call.daemon, call.daemon.config.reload()?)?;
    let Some((first, others)) = holds.split_first() else { return Ok(()) };
    if let Some(second) = others.first() {
        call.job.warn(second.announcement(others.len() - 1));
    }
    Err(first.required())
}

/// Changes the settings, or with `--await-confirm` collects the hold that the change raised.
async fn change(call: &Call, change: impl FnOnce() -> Result<()>) -> Result<()> {
    match &call.options.await_confirm {
        Some(pending) => drop(await_own_hold(call, pending, |held| held.subject == Subject::Weakening).await?),
        None => change()?,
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
        change(call, || edit(call, &self.key, Some(&self.value))).await?;
        let setting = setting(call, &self.key)?;
        call.record.note_about(format!("{} = {}", setting.key, setting.value));
        Ok(setting)
    }
}

impl Handler for ConfigUnset {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Setting> {
        change(call, || edit(call, &self.key, None)).await?;
        call.record.note_about(self.key.clone());
        let gone = serde_json::Value::Null;
        Ok(setting(call, &self.key).unwrap_or(Setting {
            key: self.key,
            value: gone.clone(),
            configured: gone,
            is_default: true,
        }))
    }
}

impl Handler for ConfigReload {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Configuration> {
        change(call, || reload(call)).await?;
        all(call)
    }
}
