//! `extension list`, `show`, `enable`, `disable` and `remove`.

use jawb_extensions::{Package, builtin};
use jawb_protocol::commands::{
    Extension, ExtensionDisable, ExtensionEnable, ExtensionList, ExtensionRemove, ExtensionShow, Extensions,
};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Change, Class, Code, Error, Result, Summary};

use crate::Daemon;
use crate::call::Call;
use crate::extensions::find;
use crate::pipeline::Handler;

pub fn one_of<'a>(packages: impl Iterator<Item = &'a Package>, id: &str, what: &str) -> Result<Package> {
    find(packages.map(|own| (own.extension.about.id.as_str(), own)), id, "extension")?.cloned().ok_or_else(|| {
        let hint = "Run `jawb extension list` or `search`. For one in a folder, run `jawb extension load --dev DIR`.";
        Error::new(Code::NotFound, format!("no {what} extension is called {}", excerpt(id)), hint)
            .reason("unknown_extension")
    })
}

pub fn installed(daemon: &Daemon, id: &str) -> Result<Package> {
    one_of(daemon.installed()?.iter(), id, "installed")
}

fn list(daemon: &Daemon, removed: Option<String>) -> Result<Extensions> {
    let extensions: Vec<_> = daemon.installed()?.iter().map(|own| own.extension.clone()).collect();
    let built_in = builtin::ALL.iter().map(|own| own.extension.about.clone());
    let available = built_in.filter(|about| extensions.iter().all(|own| own.about.id != about.id)).collect();
    Ok(Extensions { extensions, available, removed })
}

impl Handler for ExtensionList {
    const CLASS: Class = Class::Read;
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Extensions> {
        let mut list = list(&call.daemon, None)?;
        if let Some(key) = &call.caller.key {
            list.extensions.iter_mut().for_each(|own| own.tools.retain(|tool| key.has_tool(&tool.name)));
            list.extensions.retain(|own| !own.tools.is_empty());
        }
        Ok(list)
    }
}

impl Handler for ExtensionShow {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Extension> {
        let all = call.daemon.installed()?;
        Ok(one_of(
            all.iter()
                .chain(builtin::ALL.iter().filter(|own| installed(&call.daemon, &own.extension.about.id).is_err())),
            &self.id,
            "known",
        )?
        .extension)
    }
}

impl Handler for ExtensionEnable {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Extension> {
        let Extension { about, revoked, .. } = installed(&call.daemon, &self.id)?.extension;
        crate::trust::check_not_revoked(&about, revoked.as_deref())?;
        call.daemon.alter_extension(&about.id, |own| own.enabled = own.revoked.is_none())?;
        Ok(installed(&call.daemon, &about.id)?.extension)
    }
}

/// Has `end` make the extension `given` what `to` says, and gives its id. Without a policy pack the guards are weaker, so
/// that waits for a person.
async fn take_away(call: &Call, given: &str, to: &str, end: fn(&Daemon, &str) -> Result<()>) -> Result<String> {
    let daemon = &call.daemon;
    if let Some(pending) = &call.options.await_confirm {
        let held = daemon.holds.get(pending)?;
        let own = held.subject.summary.changes.iter().filter(|change| change.to == to);
        let id = own.map(|change| change.key.clone()).find(|id| jawb_extensions::is_called(id, given));
        let other = || Error::new(Code::Usage, format!("{pending} does not hold this"), "Leave --await-confirm out.");
        let id = id.ok_or_else(other)?;
        return call.collect(pending, None).await.map(|_| id);
    }
    let Package { extension, policy, .. } = installed(daemon, given)?;
    let id = extension.about.id;
    if policy.is_none() || !extension.enabled {
        return end(daemon, &id).map(|()| id);
    }
    let changes = vec![Change { key: id.clone(), from: "a policy pack in force".into(), to: to.into() }];
    let summary = Summary { action: "extension".into(), changes, ..Summary::default() };
    let (digest, own) = (daemon.digest(&(&extension.digest, to)), id.clone());
    call.hold_change((Class::Config, summary, digest), move |daemon, _| end(daemon, &own)).await.map(|()| id)
}

impl Handler for ExtensionDisable {
    const CLASS: Class = Class::Interact;

    fn collects(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Extension> {
        let disable = |daemon: &Daemon, id: &str| daemon.alter_extension(id, |own| own.enabled = false);
        Ok(installed(&call.daemon, &take_away(call, &self.id, "disabled", disable).await?)?.extension)
    }
}

impl Handler for ExtensionRemove {
    const CLASS: Class = Class::Interact;

    fn collects(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Extensions> {
        let remove = |daemon: &Daemon, id: &str| {
            daemon.change_extension(id, None, |_| None)?;
            jawb_os::code_folder(id).inspect(|folder| drop(std::fs::remove_dir_all(folder)));
            Ok(())
        };
        list(&call.daemon, Some(take_away(call, &self.id, "removed", remove).await?))
    }
}
