//! `extension list`, `show`, `enable`, `disable` and `remove`.

use jawb_extensions::{Contents, Package, builtin, is_called};
use jawb_protocol::commands::{
    Extension, ExtensionDisable, ExtensionEnable, ExtensionList, ExtensionRemove, ExtensionShow, Extensions,
};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Change, Code, Error, Reason, Result, Summary, hint};

use super::runs::end_runs_of;
use crate::call::Call;
use crate::daemon::Daemon;
use crate::handler::Handler;
use crate::hold::{await_own_hold, raise_change};
use crate::state::extensions::find;
use crate::state::holds::{Held, NewHold, Subject};
use crate::state::trust::check_not_revoked;

/// The one of `packages` that is called `id`. `what` says in an error where it was looked for.
pub fn one_of<'a>(packages: impl Iterator<Item = &'a Package>, id: &str, what: &str) -> Result<Package> {
    let named = packages.map(|package| (package.extension.about.id.as_str(), package));
    find(named, id, "extension")?.cloned().ok_or_else(|| {
        let hint = hint![
            run("extension list"),
            " or `search`. For one in a folder, run ",
            command("extension load --dev DIR"),
            "."
        ];
        Error::new(Code::NotFound, format!("no {what} extension is called {}", excerpt(id)), hint)
            .with_reason(Reason::UnknownExtension)
    })
}

pub fn installed(daemon: &Daemon, id: &str) -> Result<Package> {
    one_of(daemon.extensions.installed()?.packages.iter(), id, "installed")
}

/// Puts what `change` makes of the extension `id` in its place. If it is different now, its runs end.
pub fn replace(
    daemon: &Daemon,
    id: &str,
    code: Option<&Contents>,
    change: impl FnOnce(Option<Package>) -> Option<Package>,
) -> Result<()> {
    if daemon.extensions.replace(id, code, change)? {
        end_runs_of(daemon, id);
    }
    Ok(())
}

pub fn edit(daemon: &Daemon, id: &str, change: impl FnOnce(&mut Extension)) -> Result<()> {
    replace(daemon, id, None, |package| {
        let mut package = package?;
        change(&mut package.extension);
        Some(package)
    })
}

fn list(call: &Call, removed: Option<String>) -> Result<Extensions> {
    let installed = call.daemon.extensions.installed()?;
    for unreadable in &installed.unreadable {
        call.job.warn(unreadable.warning());
    }
    let extensions: Vec<_> = installed.packages.iter().map(|package| package.extension.clone()).collect();
    let built_in = builtin::ALL.iter().map(|package| package.extension.about.clone());
    let available =
        built_in.filter(|about| extensions.iter().all(|extension| extension.about.id != about.id)).collect();
    Ok(Extensions { extensions, available, removed })
}

impl Handler for ExtensionList {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Extensions> {
        let mut list = list(call, None)?;
        if let Some(key) = call.caller.key() {
            for extension in &mut list.extensions {
                extension.tools.retain(|tool| key.has_tool(&tool.name));
            }
            list.extensions.retain(|extension| !extension.tools.is_empty());
        }
        Ok(list)
    }
}

impl Handler for ExtensionShow {
    async fn run(self, call: &Call) -> Result<Extension> {
        let all = call.daemon.extensions.installed()?;
        let available =
            builtin::ALL.iter().filter(|package| installed(&call.daemon, &package.extension.about.id).is_err());
        Ok(one_of(all.packages.iter().chain(available), &self.id, "known")?.extension)
    }
}

impl Handler for ExtensionEnable {
    async fn run(self, call: &Call) -> Result<Extension> {
        let Extension { about, revoked, .. } = installed(&call.daemon, &self.id)?.extension;
        check_not_revoked(&about, revoked.as_deref())?;
        edit(&call.daemon, &about.id, |extension| extension.enabled = extension.revoked.is_none())?;
        Ok(installed(&call.daemon, &about.id)?.extension)
    }
}

/// The two ways to take an extension out of use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Disable,
    Remove,
}

impl Ending {
    fn in_words(self) -> &'static str {
        match self {
            Self::Disable => "disabled",
            Self::Remove => "removed",
        }
    }

    fn apply(self, daemon: &Daemon, id: &str) -> Result<()> {
        if self == Self::Disable {
            return edit(daemon, id, |extension| extension.enabled = false);
        }
        replace(daemon, id, None, |_| None)?;
        if let Some(folder) = jawb_os::code_folder(id) {
            // Most extensions have never had this folder.
            let _ = std::fs::remove_dir_all(folder);
        }
        Ok(())
    }

    /// The id of the extension that `held` would end in this way, if that is called `given`.
    fn id_in(self, held: &Held, given: &str) -> Option<String> {
        let change =
            held.summary.changes.iter().find(|change| change.to == self.in_words() && is_called(&change.key, given));
        change.map(|change| change.key.clone())
    }
}

/// Ends the extension that is called `given`, and returns its id.
///
/// The guards are weaker without a policy pack, so ending one waits for a person.
async fn take_away(call: &Call, given: &str, ending: Ending) -> Result<String> {
    let daemon = &call.daemon;
    if let Some(pending) = &call.options.await_confirm {
        let held = await_own_hold(call, pending, |held| ending.id_in(held, given).is_some()).await?;
        return Ok(ending.id_in(&held, given).unwrap_or_default());
    }
    let all = daemon.extensions.installed()?;
    let unreadable = all.unreadable.iter().find(|unreadable| ending == Ending::Remove && unreadable.id == given.trim());
    let (id, digest, guard) = match unreadable {
        Some(entry) => (
            entry.id.clone(),
            String::new(),
            entry.may_be_in_force().then_some("unreadable, and perhaps a policy pack"),
        ),
        None => {
            let Package { extension, policy, .. } = installed(daemon, given)?;
            let is_pack_in_force = policy.is_some() && extension.enabled;
            (extension.about.id, extension.digest, is_pack_in_force.then_some("a policy pack in force"))
        }
    };
    let Some(guard) = guard else {
        ending.apply(daemon, &id)?;
        return Ok(id);
    };
    let changes = vec![Change { key: id.clone(), from: guard.into(), to: ending.in_words().into() }];
    let digest = daemon.digest(&(&changes, digest));
    let summary = Summary { action: "extension".into(), changes, ..Summary::default() };
    Err(raise_change(call, NewHold::new(Subject::Weakening, summary, digest), move |daemon: &Daemon, _| {
        ending.apply(daemon, &id)
    }))
}

impl Handler for ExtensionDisable {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Extension> {
        let id = take_away(call, &self.id, Ending::Disable).await?;
        Ok(installed(&call.daemon, &id)?.extension)
    }
}

impl Handler for ExtensionRemove {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Extensions> {
        let id = take_away(call, &self.id, Ending::Remove).await?;
        list(call, Some(id))
    }
}
