//! Makes a package of one commit of a git repository. Nothing is checked out, so no hook, filter or submodule runs.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_extensions::Contents;
use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{Clearance, EgressCheck};
use jawb_sdk::protocol::text::{cut, excerpt, line};
use jawb_sdk::protocol::{Code, Error, Reason, Result, limit};
use url::Url;

use crate::fetch::{Fetched, trusted_certificates};

const GIT_PORT: u16 = 9418;
/// A redirect would go around the egress rules. A server that sends next to nothing for 30 s is given up.
const FETCH_SETTINGS: [&str; 5] = [
    "protocol.allow=never",
    "http.followRedirects=false",
    "http.lowSpeedLimit=100",
    "http.lowSpeedTime=30",
    "transfer.fsckObjects=true",
];

fn usage(message: String) -> Error {
    Error::new(Code::Usage, message, "Give it as git+https://HOST/PATH#REV, with a branch, a tag or a whole commit id.")
}

fn failed(cause: impl std::fmt::Display) -> Error {
    let message = cut(&line(&format!("cannot fetch the repository: {cause}")), 400);
    let hint = "Check the address, and that REV is a branch, a tag or a whole commit id.";
    Error::new(Code::Navigation, message, hint).with_reason(Reason::FetchFailed)
}

/// Asks the daemon whether the egress rules allow `url`.
fn clear(client: &Client, url: &Url) -> Result<Clearance> {
    let (Some(host), "https" | "http" | "git", "", None) =
        (url.host_str(), url.scheme(), url.username(), url.password())
    else {
        return Err(usage("a repository's address is HTTPS, and has no user".into()));
    };
    let port = url.port_or_known_default().unwrap_or(GIT_PORT);
    let clearance = client.run(&EgressCheck { url: format!("https://{host}:{port}/") })?;
    if url.scheme() != "https" && !clearance.loopback {
        return Err(usage(format!("{} is not HTTPS", excerpt(url.as_str()))).with_reason(Reason::NotHttps));
    }
    Ok(clearance)
}

/// git, for the bare repository in `folder`.
fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.args(["-c", "core.hooksPath=/dev/null"]);
    command.env("GIT_DIR", folder).env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null());
    command.env_remove("GIT_WORK_TREE").env_remove("GIT_OBJECT_DIRECTORY").env_remove("GIT_INDEX_FILE");
    command
}

fn output_of(command: &mut Command) -> Result<String> {
    let missing =
        |error| Error::new(Code::Config, format!("cannot run git: {error}"), "Install git, and put it on PATH.");
    let output = command.output().map_err(missing)?;
    if !output.status.success() {
        return Err(failed(String::from_utf8_lossy(&output.stderr)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().into())
}

/// Fetches `revision` into `folder`. The user's own configuration applies, since it has their credentials.
fn download(folder: &Path, url: &Url, revision: &str, clearance: &Clearance) -> Result<()> {
    let mut command = git(folder);
    for setting in FETCH_SETTINGS {
        command.args(["-c", setting]);
    }
    command.env("GIT_ALLOW_PROTOCOL", url.scheme());
    if clearance.loopback {
        command.args(["-c", "http.proxy="]);
    }
    if !clearance.certificates.is_empty() {
        let as_pem =
            |der| format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", BASE64_STANDARD.encode(der));
        let roots = folder.join("roots.pem");
        std::fs::write(&roots, trusted_certificates(Some(clearance)).into_iter().map(as_pem).collect::<String>())
            .map_err(failed)?;
        command.env("GIT_SSL_CAINFO", roots);
    }
    let flags = ["--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
    output_of(command.arg("fetch").args(flags).args(["--", url.as_str(), revision])).map(drop)
}

/// The files of `commit`, but for hidden ones. No configuration applies, so the repository can name no filter of the user's.
fn archive_of(folder: &Path, commit: &str) -> Result<Vec<u8>> {
    let mut command = git(folder);
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_COUNT", "0");
    command.args(["archive", "--format=tar.gz", commit, "--", ".", ":!.*", ":!*/.*"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(failed)?;
    let mut archive = Vec::new();
    if let Some(output) = child.stdout.take() {
        output.take(limit::PACKAGE_BYTES as u64 + 1).read_to_end(&mut archive).map_err(failed)?;
    }
    child.wait().map_err(failed)?;
    // Packed anew, the same files give the same digest with any version of git.
    Contents::unpack(&archive)?.pack()
}

/// Fetches `URL#REV`. Without `#REV`, that is the repository's default branch.
pub fn fetch(client: &Client, given: &str) -> Result<Fetched> {
    let (address, revision) = given.trim().split_once('#').unwrap_or((given.trim(), "HEAD"));
    let url = Url::parse(address).map_err(|error| usage(format!("the repository's address is wrong: {error}")))?;
    let is_plain = revision.chars().all(|c| c.is_ascii_alphanumeric() || "._/-".contains(c));
    if !is_plain || !revision.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return Err(usage(format!("{} is no branch, tag or commit", excerpt(revision))));
    }
    let clearance = clear(client, &url)?;
    let folder = tempfile::tempdir().map_err(failed)?;
    output_of(git(folder.path()).args(["init", "--quiet", "--bare", "--template="]))?;
    download(folder.path(), &url, revision, &clearance)?;
    let commit = output_of(git(folder.path()).args(["rev-parse", "FETCH_HEAD^{commit}"]))?;
    Ok(Fetched { archive: archive_of(folder.path(), &commit)?, source: format!("git+{url}#{commit}") })
}
