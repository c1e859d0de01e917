//! What must hold before an extension's code starts: a Node.js that will do, and the files that a person agreed to.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use jawb_extensions::Contents;
use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{Extension, Runtime};
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Backing, Code, Error, Reason, Result, hint};
use semver::{Version, VersionReq};

const OLDEST: u64 = 22;

/// The program itself, since a version manager's shim would not work without the user's environment.
pub fn find(runtime: &Runtime) -> Result<PathBuf> {
    let named = std::env::var_os("JAWB_NODE").filter(|own| !own.is_empty()).unwrap_or("node".into());
    let missing = |found: String| {
        let message = format!("the extension needs Node.js {}, and {OLDEST} at least, but {found}", runtime.node);
        Error::new(Code::Config, line(&message), "Install that, and put it on PATH or in JAWB_NODE.")
            .with_reason(Reason::RuntimeMissing)
    };
    let mut ask = Command::new(&named);
    ask.args(["-p", "process.versions.node + ' ' + process.execPath"]).env_remove("NODE_OPTIONS").stdin(Stdio::null());
    let said = ask.output().map_err(|error| missing(format!("{} cannot be run: {error}", named.display())))?.stdout;
    let said = String::from_utf8_lossy(&said);
    let found = said.trim().split_once(' ').and_then(|(version, path)| Some((Version::parse(version).ok()?, path)));
    let (version, path) = found.ok_or_else(|| missing(format!("{} is no Node.js", named.display())))?;
    let fits = version.major >= OLDEST && VersionReq::parse(&runtime.node).is_ok_and(|range| range.matches(&version));
    fits.then(|| path.into()).ok_or_else(|| missing(format!("{path} is {version}")))
}

/// The folder of its installed files, if neither they nor those that it was loaded from have changed.
pub fn checked_folder(client: &Client, Extension { about, digest, .. }: &Extension) -> Result<PathBuf> {
    let folder = client.data_dir().join("extensions").join(digest);
    let check = |contents: Result<Contents>, place: &str| {
        let cause = contents.as_ref().err().map(|error| format!(" ({})", error.message)).unwrap_or_default();
        contents.ok().filter(|own| own.digest() == *digest).map(drop).ok_or_else(|| {
            let message =
                line(&format!("the files of {} in {place} are not those that were approved{cause}", about.id));
            Error::new(Code::PolicyDenied, message, hint![run("extension update {}", about.id), "."])
                .with_reason(Reason::PackageModified)
        })
    };
    check(Contents::of_folder(&folder), "the data directory")?;
    if about.trust == Backing::Dev {
        check(crate::read_contents(about), &about.source)?;
    }
    Ok(folder)
}
