//! `hub build`: writes the signed index, and a copy of each package beside it.

use std::fmt::{self, Display};
use std::io::Write;
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use jawb_extensions::index::{self, Index};
use jawb_extensions::signature;
use jawb_sdk::protocol::commands::Offer;
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Error, Result, limit};
use serde::Serialize;

use crate::check::Survey;
use crate::{Hub, Report};

#[derive(Serialize)]
pub struct Built {
    #[serde(flatten)]
    pub report: Report,
    /// The index's path, unless a fault kept it from being written.
    pub index: Option<String>,
    pub serial: u64,
    pub days: u64,
}

impl Display for Built {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { report, index, serial, days } = self;
        write!(f, "{report}")?;
        index
            .iter()
            .try_for_each(|index| writeln!(f, "signed {index}, serial {serial}. Build it again within {days} d"))
    }
}

fn unwritable(path: &Path, error: impl Display) -> Error {
    Error::new(
        Code::Config,
        line(&format!("cannot write {}: {error}", path.display())),
        "Check the path and the free space.",
    )
}

/// Makes a file that only its owner can read. It replaces none.
pub fn write_new(path: &Path, text: &str) -> Result<()> {
    let file = jawb_os::make_private_file(std::fs::OpenOptions::new().write(true).create_new(true)).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| unwritable(path, error))
}

/// `secret` is the text of the key's file. Nothing of the site changes unless every listing is sound.
pub fn build(hub: &Hub, secret: &str, days: u64) -> Result<Built> {
    if !(1..=index::MOST_DAYS).contains(&days) {
        return Err(Error::new(Code::Usage, "an index lasts 1 to 31 days", "Give --days within those."));
    }
    signature::sign(secret, b"")?;
    std::fs::create_dir_all(&hub.site).map_err(|error| unwritable(&hub.site, error))?;
    let drafts =
        tempfile::Builder::new().prefix(".draft").tempdir_in(&hub.site).map_err(|own| unwritable(&hub.site, own))?;
    let mut names = Vec::new();
    let mut draft = |name: &str, bytes: &[u8]| {
        let path = drafts.path().join(names.len().to_string());
        names.push(hub.site.join(name));
        std::fs::write(&path, bytes).map_err(|error| unwritable(&path, error))
    };
    let Survey { report, published, offers: mut packages, mut revocations, .. } =
        hub.survey(Some(&mut |offer: &Offer, bytes| draft(&offer.source, &bytes)))?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    // By the clock too, so that it still rises when the last index is not at hand.
    let serial = now.max(published.serial.saturating_add(1));
    if !report.faults.is_empty() {
        return Ok(Built { report, index: None, serial: published.serial, days });
    }
    // Those who have seen a revocation keep it, so the index does too.
    revocations.retain(|own| !published.revocations.contains(own));
    let revocations = [published.revocations, revocations].concat();
    index::sort(&mut packages);
    let text =
        serde_json::json!(Index { format: index::FORMAT, serial, expires: now + days * 86_400, packages, revocations });
    let text = format!("{text}\n");
    if text.len() > limit::INDEX_BYTES {
        return Err(Error::new(Code::Limit, "an index has 4 MB at most", "Split the hub in two."));
    }
    draft(index::FILE, text.as_bytes())?;
    draft(&format!("{}{}", index::FILE, signature::ENDING), signature::sign(secret, text.as_bytes())?.as_bytes())?;
    for (number, path) in names.iter().enumerate() {
        let folder = std::fs::create_dir_all(path.parent().unwrap_or(&hub.site));
        folder
            .and_then(|()| std::fs::rename(drafts.path().join(number.to_string()), path))
            .map_err(|own| unwritable(path, own))?;
    }
    Ok(Built { report, index: Some(line(&hub.site.join(index::FILE).to_string_lossy())), serial, days })
}
