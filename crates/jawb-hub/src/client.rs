//! Fetches what the daemon needs in order to install a package.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_extensions::{builtin, is_called, signature};
use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{
    ExtensionInstall, ExtensionList, ExtensionSearch, IndexUpdate, Offer, PackageFile, TrustList, TrustedKey,
};
use jawb_sdk::protocol::text::{cut, excerpt, line};
use jawb_sdk::protocol::{Backing, Code, Error, Reason, Result, Warning, limit};

use crate::fetch::{Fetched, Fetcher, is_address};
use crate::{git, npm};

const SIGNATURE_BYTES: usize = 4096;
const FOR_A_PACKAGE: Duration = Duration::from_secs(300);

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into()
}

/// Hands the daemon each index, or with `older_than` those that it has had for so long. That is for the way to something
/// else, so it waits only a moment. Each failure is a warning, since the last good index stays.
pub fn refresh(client: &Client, older_than: Option<Duration>) -> Vec<Warning> {
    let fetcher = Fetcher {
        client: Some(client),
        allows_plain_loopback: false,
        timeout: Duration::from_secs(older_than.map_or(20, |_| 3)),
    };
    let keys = client.run(&TrustList {}).map(|trusted| trusted.keys).unwrap_or_default();
    let is_due = |own: &TrustedKey| own.age_s.zip(older_than).is_none_or(|(age, most)| age >= most.as_secs());
    let update = |TrustedKey { key, index, .. }| {
        let location = index?;
        let fetch = || {
            let index = text(fetcher.get(&location, limit::INDEX_BYTES)?);
            let signature = text(fetcher.get(&format!("{location}{}", signature::ENDING), SIGNATURE_BYTES)?);
            client.run(&IndexUpdate { key, index, signature })
        };
        let Error { message, details, .. } = fetch().err()?;
        let reason = details.reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        Some(Warning::index_not_updated(line(&format!("{location} was not taken in{reason}: {message}"))))
    };
    keys.into_iter().filter(is_due).filter_map(update).collect()
}

fn package(client: &Client, source: String, sha256: Option<String>, may_be_signed: bool) -> Result<PackageFile> {
    let fetcher = Fetcher { client: Some(client), allows_plain_loopback: false, timeout: FOR_A_PACKAGE };
    let data = BASE64_STANDARD.encode(fetcher.get(&source, limit::PACKAGE_BYTES)?);
    // Without its signature a package is only less trusted, and some servers answer 403 for what they do not have.
    let beside = may_be_signed.then(|| fetcher.get(&format!("{source}{}", signature::ENDING), SIGNATURE_BYTES).ok());
    Ok(PackageFile { data, source, sha256, signature: beside.flatten().map(text) })
}

/// What follows `prefix` in `source`, in any letter case of the prefix.
fn after<'a>(source: &'a str, prefix: &str) -> Option<&'a str> {
    source
        .trim()
        .split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

/// Whether `given` says where a package is, and so is no extension's id.
pub fn is_source(given: &str) -> bool {
    is_address(given) || after(given, "npm:").is_some() || after(given, "git+").is_some()
}

/// The command that installs the package at a path, an address, `npm:NAME@VERSION` or `git+URL#REV`.
pub fn from_source(client: &Client, source: String, sha256: Option<String>) -> Result<ExtensionInstall> {
    let Fetched { archive, source } = if let Some(name) = after(&source, "npm:") {
        let wanted = npm::Wanted::parse(name, "latest")?;
        let fetcher = Fetcher { client: Some(client), allows_plain_loopback: true, timeout: FOR_A_PACKAGE };
        npm::fetch(&fetcher, &wanted.registry(), &wanted)?
    } else if let Some(repository) = after(&source, "git+") {
        git::fetch(client, repository)?
    } else {
        return Ok(ExtensionInstall { id: String::new(), package: Some(package(client, source, sha256, true)?) });
    };
    let package = PackageFile { data: BASE64_STANDARD.encode(archive), source, sha256, signature: None };
    Ok(ExtensionInstall { id: String::new(), package: Some(package) })
}

/// The command that installs a built-in extension, or the listed `ID` or `ID@VERSION`.
pub fn to_install(client: &Client, wanted: &str) -> Result<ExtensionInstall> {
    let (id, version) = wanted.split_once('@').map_or((wanted, None), |(id, version)| (id, Some(version.trim())));
    if builtin::ALL.iter().any(|own| is_called(&own.extension.about.id, id)) {
        let fixed = || Error::new(Code::Usage, "a built-in extension has the version of jawb", "Leave @VERSION out.");
        return version.map_or(Ok(ExtensionInstall { id: id.into(), package: None }), |_| Err(fixed()));
    }
    let mut offers = client.run(&ExtensionSearch { query: String::new() })?.offers;
    let is_whole = offers.iter().any(|own| own.id.eq_ignore_ascii_case(id.trim()));
    offers.retain(|own| if is_whole { own.id.eq_ignore_ascii_case(id.trim()) } else { is_called(&own.id, id) });
    let mut ids: Vec<_> = offers.iter().map(|own| own.id.clone()).collect();
    ids.dedup();
    if ids.len() > 1 {
        let message = format!("{} listed extensions end in {}: {}", ids.len(), excerpt(id), ids.join(", "));
        return Err(Error::new(Code::Usage, message, "Give its whole id.").with_reason(Reason::AmbiguousName));
    }
    let versions = offers.iter().map(|own| own.version.as_str()).collect::<Vec<_>>().join(", ");
    let offer = offers.into_iter().find(|own| version.is_none_or(|version| version == own.version)).ok_or_else(|| {
        let others = if versions.is_empty() { String::new() } else { format!("; there is {}", cut(&versions, 200)) };
        let message = format!("{} is not built in, and no index lists it unrevoked{others}", excerpt(wanted));
        let hint = "Run `jawb extension search`. For a package, add --file; for a folder, run `jawb extension load --dev DIR`.";
        Error::new(Code::NotFound, message, hint).with_reason(Reason::NotInIndex)
    })?;
    Ok(ExtensionInstall { id: offer.id, package: Some(package(client, offer.source, Some(offer.sha256), false)?) })
}

/// A warning for each listed extension that is installed, and has another version as its newest.
pub fn outdated(client: &Client) -> Vec<Warning> {
    let offers = client.run(&ExtensionSearch { query: String::new() }).map(|own| own.offers).unwrap_or_default();
    let installed = client.run(&ExtensionList {}).map(|own| own.extensions).unwrap_or_default();
    let newest = installed.iter().filter(|own| own.about.trust == Backing::Listed).filter_map(|own| {
        offers.iter().find(|offer| offer.id == own.about.id).filter(|offer| offer.version != own.about.version)
    });
    let warn =
        |Offer { id, version, .. }: &Offer| format!("{id} {version} is listed; run `jawb extension update {id}`");
    newest.map(warn).map(Warning::not_updated).collect()
}
