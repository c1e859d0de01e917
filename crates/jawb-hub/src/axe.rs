//! Puts axe-core into the data directory, for `audit`. It is no part of jawb's programs.

use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use jawb_extensions::sha256;
use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{Audit, Status};
use jawb_sdk::protocol::{Code, Error, Reason, Result, Warning, limit};

use crate::fetch::Fetcher;
use crate::npm;

const FOR_A_REQUEST: Duration = Duration::from_secs(20);

fn is_axe(script: &[u8]) -> bool {
    sha256(script) == Audit::AXE_SHA256
}

/// Makes sure that the daemon has axe-core. If that fails, the warning says why, and the audit can go on without it.
pub fn provide_axe(client: &Client) -> Option<Warning> {
    let place = client.data_dir().join(Audit::AXE_FILE);
    if std::fs::read(&place).is_ok_and(|script| is_axe(&script)) {
        return None;
    }
    // This starts the daemon, which makes the data directory. If it cannot, the audit itself says why.
    client.run(&Status {}).ok()?;
    let cause = match installed_nearby().map_or_else(|| fetch(client), Ok) {
        Ok(script) => store(&place, &script).err()?.to_string(),
        Err(error) => error.message,
    };
    Some(Warning::unverified(format!("axe-core could not be fetched: {cause}")))
}

/// The copy that npm has installed for the working directory, if that is the right one.
fn installed_nearby() -> Option<Vec<u8>> {
    let folder = std::env::current_dir().ok()?;
    let mut copies = folder.ancestors().flat_map(|up| std::fs::read(up.join("node_modules/axe-core/axe.min.js")));
    copies.find(|script| is_axe(script))
}

fn fetch(client: &Client) -> Result<Vec<u8>> {
    let wanted = npm::Wanted::parse("axe-core", Audit::AXE_VERSION)?;
    let fetcher = Fetcher { client: Some(client), allows_plain_loopback: true, timeout: FOR_A_REQUEST };
    let archive = npm::fetch(&fetcher, &wanted.registry(), &wanted)?.archive;
    script_in(&archive).filter(|script| is_axe(script)).ok_or_else(|| {
        let message = "the registry's package is not the one that jawb was built for";
        Error::new(Code::PolicyDenied, message, "Tell whoever runs the registry.").with_reason(Reason::DigestMismatch)
    })
}

fn script_in(archive: &[u8]) -> Option<Vec<u8>> {
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(archive).take(limit::FILE_BYTES as u64));
    let mut entries = archive.entries().ok()?.map_while(std::io::Result::ok);
    let mut entry = entries.find(|entry| *entry.path_bytes() == *b"package/axe.min.js")?;
    let mut script = Vec::new();
    entry.read_to_end(&mut script).ok().map(|_| script)
}

fn store(place: &Path, script: &[u8]) -> std::io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(place.with_file_name(""))?;
    draft.write_all(script)?;
    Ok(draft.persist(place).map(drop)?)
}
