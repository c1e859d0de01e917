//! `extension install` and `extension load`: what is checked, and what a person is asked, before anything is written.

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_extensions::{Contents, Package, builtin, is_called, sha256};
use jawb_protocol::commands::{Extension, ExtensionInstall, ExtensionLoad, PackageFile};
use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{Backing, Code, ConfirmedVia, Consent, Error, Reason, Result, Shape, Summary, hint};

use super::extensions::{installed, one_of, replace};
use crate::approval::must_verify;
use crate::call::Call;
use crate::daemon::Daemon;
use crate::handler::Handler;
use crate::hold::hold_change;
use crate::state::holds::{NewHold, Subject};

const PREAPPROVED: &str = "preapproved-extensions";

/// Whether the machine's owner has agreed to this built-in, for a machine that no person sits at.
fn is_preapproved(id: &str) -> Result<bool> {
    let Some((path, text)) = jawb_os::machine_file(PREAPPROVED) else { return Ok(false) };
    let text = text.map_err(|error| {
        Error::new(Code::Config, format!("cannot use {}: {error}", path.display()), "Correct it as root, or delete it.")
    })?;
    Ok(text.trim_start_matches('\u{FEFF}').lines().any(|line| line.trim().eq_ignore_ascii_case(id)))
}

fn needs_verification() -> Error {
    let message = "code has your full access, so only an approval that the system verifies installs it";
    Error::new(Code::PolicyDenied, message, hint![run("doctor"), " for how to set that up. Nothing was installed."])
        .with_reason(Reason::CodeInstallNeedsVerification)
}

/// Stores `package`, and if it has code the files of its `archive`.
fn put(daemon: &Daemon, mut package: Package, archive: Option<Vec<u8>>, consent: &str) -> Result<()> {
    if package.extension.runtime.is_some() && consent != "verified" {
        return Err(needs_verification());
    }
    let code =
        archive.filter(|_| package.extension.has_code_files()).map(|archive| Contents::unpack(&archive)).transpose()?;
    let about = package.extension.about.clone();
    let store = || {
        replace(daemon, &about.id, code.as_ref(), |old| {
            package.extension.consent = Some(consent.into());
            package.extension.enabled = old.is_none_or(|old| old.extension.enabled || old.extension.revoked.is_some());
            Some(package)
        })
    };
    // It may have been revoked while it waited.
    if about.sha256.is_some() {
        daemon.trust.read(|trusted| trusted.admit(&about).and_then(|()| store()))
    } else {
        store()
    }
}

/// The consent to `old`, if it stands for `new` too.
fn standing<'a>(old: &'a Extension, new: &Extension) -> Option<&'a str> {
    let is_same = (&old.digest, &old.about) == (&new.digest, &new.about);
    // The steps of a workflow that is jawb's or the user's own are bounded by its grants, whatever they are.
    let is_bounded =
        [old, new].iter().all(|extension| !extension.is_third_party() && extension.about.shape == Shape::Workflow)
            && old.about.source == new.about.source
            && new.about.grants.beyond(&old.about.grants).is_empty();
    old.consent.as_deref().filter(|_| is_same || is_bounded)
}

/// Installs `package` if its consent stands already, and otherwise holds it.
async fn install(call: &Call, package: Package, archive: Option<Vec<u8>>) -> Result<Extension> {
    package.check_schemas()?;
    let daemon = &call.daemon;
    let new = package.extension.clone();
    let id = new.about.id.clone();
    let all = daemon.extensions.installed()?;
    let old = all.packages.iter().map(|package| package.extension.clone()).find(|old| old.about.id == id);
    let consent = match old.as_ref().and_then(|old| standing(old, &new)) {
        _ if call.options.await_confirm.is_some() => None,
        None if new.about.trust == Backing::Builtin && is_preapproved(&id)? => Some("machine"),
        standing => standing,
    };
    if let Some(consent) = consent {
        put(daemon, package, archive, consent)?;
        return Ok(installed(daemon, &id)?.extension);
    }
    if new.runtime.is_some() && !(must_verify(&daemon.config.settings()) && jawb_os::verifier::is_available()) {
        return Err(needs_verification());
    }
    let mut wider = old.as_ref().map(|old| new.about.changes_from(&old.about)).unwrap_or_default();
    if wider.is_empty() && old.is_some_and(|old| old.digest != new.digest) {
        wider.push("its files have changed".into());
    }
    if new.about.trust == Backing::Dev && daemon.trust.read(|trusted| Ok(trusted.knows(&id)))? {
        wider.push("an index lists or revokes this id, and none of its checks apply to a folder".into());
    }
    let (digest, rows) = (daemon.digest(&new), new.about.rows());
    let extension = Some(Box::new(Consent { about: new.about, wider, rows }));
    let summary = Summary { action: "install".into(), extension, ..Summary::default() };
    let store = move |daemon: &Daemon, via| {
        let is_asserted = matches!(via, ConfirmedVia::TtyAsserted | ConfirmedVia::DesktopAsserted);
        put(daemon, package, archive, if is_asserted { "asserted" } else { "verified" })
    };
    hold_change(call, NewHold::new(Subject::Install, summary, digest), store).await?;
    Ok(installed(daemon, &id)?.extension)
}

fn decode(data: &str) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(data).map_err(|_| Error::new(Code::Usage, "the package is not base64", "Encode its bytes."))
}

fn open(source: &str, archive: &[u8]) -> Result<Package> {
    if !(source.contains(['/', '\\']) || source.contains('.')) {
        return Err(Error::new(Code::Usage, "the package's source is no path or address", "Say where it came from."));
    }
    tokio::task::block_in_place(|| Package::from_contents(&cut(&line(source), 1000), &Contents::unpack(archive)?))
}

impl Handler for ExtensionInstall {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Extension> {
        let Some(PackageFile { data, source, sha256: pinned, signature }) = self.package else {
            return install(call, one_of(builtin::ALL.iter(), &self.id, "built-in or listed")?, None).await;
        };
        let archive = decode(&data)?;
        let mismatch = |message: String, reason| {
            Err(Error::new(Code::PolicyDenied, message, "Tell whoever gave you it. Nothing was installed.")
                .with_reason(reason))
        };
        let actual = sha256(&archive);
        if pinned.is_some_and(|pinned| !pinned.trim().eq_ignore_ascii_case(&actual)) {
            return mismatch(
                format!("the package has the SHA-256 {actual}, and not the one expected"),
                Reason::DigestMismatch,
            );
        }
        let mut package = open(&source, &archive)?;
        let about = &mut package.extension.about;
        if !self.id.is_empty() && !is_called(&about.id, &self.id) {
            return mismatch(
                format!("the package is {}, and not {}", about.id, excerpt(&self.id)),
                Reason::OtherExtension,
            );
        }
        call.daemon.trust.read(|trusted| {
            trusted.label(about, &archive, signature.as_deref())?;
            trusted.admit(about)
        })?;
        install(call, package, Some(archive)).await
    }
}

impl Handler for ExtensionLoad {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Extension> {
        if !std::path::Path::new(&self.folder).is_absolute() {
            return Err(Error::new(Code::Usage, "the folder is not an absolute path", "Give its whole path."));
        }
        let archive = self.archive.as_deref().map(decode).transpose()?;
        let package = match &archive {
            Some(archive) => open(&self.folder, archive)?,
            None => Package::from_files(&cut(&line(&self.folder), 1000), &self.files)?,
        };
        if package.extension.has_code_files() && archive.is_none() {
            return Err(Error::new(Code::Usage, "code needs all of its files", "Give them as `archive`."));
        }
        install(call, package, archive).await
    }
}
