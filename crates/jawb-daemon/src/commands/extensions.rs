//! `extension`.

use jawb_extensions::{Package, builtin};
use jawb_protocol::commands::{
    Extension, ExtensionDisable, ExtensionEnable, ExtensionInstall, ExtensionList, ExtensionLoad, ExtensionRemove,
    ExtensionShow, Extensions,
};
use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{Class, Code, ConfirmedVia, Consent, Error, Result, Summary};

use crate::Daemon;
use crate::extensions::find;
use crate::holds::Subject;
use crate::pipeline::{Call, Handler};

const PREAPPROVED: &str = "preapproved-extensions";

fn one_of<'a>(packages: impl Iterator<Item = &'a Package>, id: &str, what: &str) -> Result<Package> {
    find(packages.map(|own| (own.extension.about.id.as_str(), own)), id, "extension")?.cloned().ok_or_else(|| {
        let hint = "Run `jawb extension list`. For one in a folder, run `jawb extension load --dev DIR`.";
        Error::new(Code::NotFound, format!("no {what} extension is called {}", excerpt(id)), hint)
            .reason("unknown_extension")
    })
}

fn installed(daemon: &Daemon, id: &str) -> Result<Package> {
    one_of(daemon.installed()?.iter(), id, "installed")
}

/// Whether the machine's owner has agreed to this built-in, for a machine that no person sits at.
fn is_preapproved(id: &str) -> Result<bool> {
    let Some((path, text)) = jawb_os::machine_file(PREAPPROVED) else { return Ok(false) };
    let text = text.map_err(|error| {
        Error::new(Code::Config, format!("cannot use {}: {error}", path.display()), "Correct it as root, or delete it.")
    })?;
    Ok(text.trim_start_matches('\u{FEFF}').lines().any(|own| own.trim().eq_ignore_ascii_case(id)))
}

fn put(daemon: &Daemon, mut package: Package, consent: String) -> Result<()> {
    daemon.change_extension(&package.extension.about.id.clone(), |old| {
        package.extension.consent = Some(consent);
        package.extension.enabled = old.is_none_or(|old| old.extension.enabled);
        Some(package)
    })
}

/// Installs `package` if its consent stands already, and otherwise holds it. Nothing is written before.
async fn install(call: &Call, package: Package) -> Result<Extension> {
    let (daemon, about) = (&call.daemon, package.extension.about.clone());
    let (id, digest) = (about.id.clone(), daemon.digest(&package.extension));
    if let Some(pending) = &call.options.await_confirm {
        if daemon.holds.get(pending)?.subject.digest != digest {
            let message = format!("{pending} does not hold {id} as it is now");
            return Err(Error::new(Code::Usage, message, "Run the command without --await-confirm, to ask anew."));
        }
        call.collect(pending, None).await?;
        return Ok(installed(daemon, &id)?.extension);
    }
    let old = daemon.installed()?.iter().find(|own| own.extension.about.id == id).map(|own| own.extension.clone());
    let mut wider = old.as_ref().map(|old| about.grants.beyond(&old.about.grants)).unwrap_or_default();
    wider.extend(old.iter().filter(|old| old.about.source != about.source).map(|_| format!("source {}", about.source)));
    let consent = match old.filter(|_| wider.is_empty()).and_then(|old| old.consent) {
        None if package.extension.trust == "builtin" && is_preapproved(&id)? => Some("machine".into()),
        standing => standing,
    };
    if let Some(consent) = consent {
        put(daemon, package, consent)?;
        return Ok(installed(daemon, &id)?.extension);
    }
    let summary =
        Summary { action: "install".into(), extension: Some(Box::new(Consent { about, wider })), ..Summary::default() };
    let subject =
        Subject { class: Class::Extension, kind: None, tab: None, summary, digest, profile: None, result: None };
    let (held, new) = daemon.raise(subject, daemon.settings())?;
    let (daemon, caller, required) = (daemon.clone(), call.caller.clone(), held.required());
    if new {
        tokio::spawn(async move {
            let verdict = held.verdict(std::future::pending()).await;
            let call = held.call(&daemon, caller, verdict.as_ref().ok().copied());
            let consent = verdict.map(|via| {
                if matches!(via, ConfirmedVia::TtyAsserted | ConfirmedVia::DesktopAsserted) {
                    "asserted"
                } else {
                    "verified"
                }
            });
            held.finish(call.answer(consent.and_then(|consent| put(&daemon, package, consent.into())), true));
        });
    }
    Err(required)
}

impl Handler for ExtensionInstall {
    const CLASS: Class = Class::Extension;

    async fn run(self, call: &Call) -> Result<Extension> {
        install(call, one_of(builtin::ALL.iter(), &self.id, "built-in")?).await
    }
}

impl Handler for ExtensionLoad {
    const CLASS: Class = Class::Extension;

    async fn run(self, call: &Call) -> Result<Extension> {
        if !std::path::Path::new(&self.folder).is_absolute() {
            return Err(Error::new(Code::Usage, "the folder is not an absolute path", "Give its whole path."));
        }
        let package = Package::from_files(&cut(&line(&self.folder), 1000), &self.files)?;
        let outputs = package.bodies.values().filter_map(|(_, schema)| schema.as_ref());
        let mut schemas = package.extension.tools.iter().map(|tool| &tool.input_schema).chain(outputs);
        schemas.try_for_each(|schema| super::runs::validator(schema).map(drop))?;
        install(call, package).await
    }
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

fn switch(daemon: &Daemon, id: &str, enabled: bool) -> Result<Extension> {
    let id = installed(daemon, id)?.extension.about.id;
    daemon.change_extension(&id, |old| {
        old.map(|old| Package { extension: Extension { enabled, ..old.extension }, ..old })
    })?;
    Ok(installed(daemon, &id)?.extension)
}

impl Handler for ExtensionEnable {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Extension> {
        switch(&call.daemon, &self.id, true)
    }
}

impl Handler for ExtensionDisable {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Extension> {
        switch(&call.daemon, &self.id, false)
    }
}

impl Handler for ExtensionRemove {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Extensions> {
        let id = installed(&call.daemon, &self.id)?.extension.about.id;
        call.daemon.change_extension(&id, |_| None)?;
        list(&call.daemon, Some(id))
    }
}
