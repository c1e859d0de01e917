//! `hub check`: all that can be told of a hub's listings without a person.

use std::path::{Path, PathBuf};
use std::time::Duration;

use jawb_extensions::index::{self, Index, Revocation};
use jawb_extensions::{Contents, Package, sha256};
use jawb_sdk::protocol::commands::Offer;
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Error, Result, limit};

use crate::fetch::{Fetcher, is_address};
use crate::listing::{self, Listing, Version};
use crate::report::Report;
use crate::{Services, flags, npm};

const FETCHER: Fetcher = Fetcher { client: None, allows_plain_loopback: false, timeout: Duration::from_secs(60) };

type Keep<'a> = &'a mut dyn FnMut(&Offer, Vec<u8>) -> Result<()>;

/// A hub's repository.
pub struct Hub {
    pub folder: PathBuf,
    /// Where its index and its copies of the packages are.
    pub site: PathBuf,
    /// The ids whose flags its keeper has found to be wrong.
    pub despite: Vec<String>,
    pub services: Services,
}

/// What a hub would publish.
#[derive(Default)]
pub(crate) struct Survey {
    pub report: Report,
    pub published: Index,
    pub listings: Vec<Listing>,
    pub offers: Vec<Offer>,
    pub revocations: Vec<Revocation>,
}

fn is_against(revocation: &Revocation, offer: &Offer) -> bool {
    revocation.hits(&offer.id, &offer.version, &offer.sha256)
}

fn file_of(id: &str) -> String {
    format!("listings/{id}.toml")
}

impl Hub {
    fn download(&self, Version { source, version, .. }: &Version) -> Result<Vec<u8>> {
        let Some(name) = source.strip_prefix("npm:") else {
            let path = self.folder.join(source).to_string_lossy().into_owned();
            return FETCHER.get(if is_address(source) { source } else { &path }, limit::PACKAGE_BYTES);
        };
        let wanted = npm::Wanted::parse(name, version)?;
        npm::fetch(&FETCHER, &self.services.npm_registry, &wanted).map(|fetched| fetched.archive)
    }

    /// The package of a version, and its bytes. With `copy`, those in that file will do if they are the right ones.
    fn package(&self, id: &str, version: &Version, copy: Option<&Path>) -> Result<(Package, Vec<u8>), String> {
        let copied = copy.and_then(|copy| std::fs::read(copy).ok()).filter(|bytes| sha256(bytes) == version.sha256);
        let bytes = copied.map_or_else(|| self.download(version), Ok).map_err(|error| error.message)?;
        if sha256(&bytes) != version.sha256 {
            return Err(format!("its source has the sha256 {}, and not the listed one", sha256(&bytes)));
        }
        let package = Contents::unpack(&bytes).and_then(|contents| Package::from_contents(&version.source, &contents));
        let package = package.and_then(|own| own.check_schemas().map(|()| own)).map_err(|error| error.message)?;
        match &package.extension.about {
            about if about.id == id && about.version == version.version => Ok((package, bytes)),
            about => Err(format!("its manifest says {} {}", about.id, about.version)),
        }
    }

    fn read(&self, survey: &mut Survey) -> Result<()> {
        let folder = self.folder.join("listings");
        let entries = std::fs::read_dir(&folder).map_err(|error| {
            Error::new(
                Code::Usage,
                line(&format!("cannot read {}: {error}", folder.display())),
                "Give a folder that has listings/ID.toml.",
            )
        })?;
        let mut names: Vec<_> =
            entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        for name in names.iter().filter(|name| name.to_lowercase().ends_with(".toml") && !name.starts_with('.')) {
            let is_new = |listing: Listing| match survey.listings.iter().any(|other| other.id == listing.id) {
                true => Err("another file lists this id".into()),
                false => Ok(listing),
            };
            match Listing::read(&folder.join(name)).and_then(is_new) {
                Ok(listing) => survey.listings.push(listing),
                Err(cause) => survey.report.note(&format!("listings/{name}"), "listing", cause),
            }
            survey.report.listings += 1;
        }
        survey.revocations = survey.listings.iter().flat_map(Listing::revocations).collect();
        for name in ["revocations.toml", "revocations.json"].into_iter().filter(|name| self.folder.join(name).exists())
        {
            match listing::revocations(&self.folder.join(name)) {
                Ok(more) => survey.revocations.extend(more),
                Err(cause) => survey.report.note(name, "listing", cause),
            }
        }
        if let Some(text) = FETCHER.look(&self.site.join(index::FILE).to_string_lossy(), "", limit::INDEX_BYTES)? {
            survey.published = Index::parse(&String::from_utf8_lossy(&text))?;
            survey.report.compared_with = Some(survey.published.serial);
        }
        Ok(())
    }

    /// Checks all but ownership. With `keep`, which is given each package, the site's copies stand in for their sources.
    pub(crate) fn survey(&self, mut keep: Option<Keep>) -> Result<Survey> {
        let mut survey = Survey::default();
        self.read(&mut survey)?;
        let Survey { report, published, listings, offers, revocations } = &mut survey;
        for (Listing { id, owners, homepage, .. }, version) in
            listings.iter().flat_map(|own| own.versions.iter().map(move |version| (own, version)))
        {
            let old = published.packages.iter().find(|old| old.id == *id && old.version == version.version);
            let (purpose, shape) = old.map(|old| (old.purpose.clone(), old.shape.clone())).unwrap_or_default();
            let mut offer = Offer {
                id: id.clone(),
                version: version.version.clone(),
                owners: owners.clone(),
                purpose,
                shape,
                homepage: homepage.clone(),
                sha256: version.sha256.clone(),
                source: format!("packages/{}.tar.gz", version.sha256),
            };
            // A revoked one stays in the index, so that its id stays taken. Its source may be gone.
            let is_revoked = revocations.iter().any(|own| own.hits(id, &offer.version, &offer.sha256));
            let copy = keep.is_some().then(|| self.site.join(&offer.source));
            match (!is_revoked).then(|| self.package(id, version, copy.as_deref())) {
                Some(Ok((Package { extension, .. }, bytes))) => {
                    for kind in
                        flags::of(&extension).into_iter().filter(|_| old.is_none() && !self.despite.contains(id))
                    {
                        let message = format!(
                            "{} seems to be {kind}, which is never listed; if it is not, add --despite {id}",
                            offer.version
                        );
                        report.note(&file_of(id), "flagged", message);
                    }
                    (offer.purpose, offer.shape) = (extension.about.purpose, extension.about.shape.to_string());
                    keep.as_mut().map_or(Ok(()), |keep| keep(&offer, bytes))?;
                }
                Some(Err(cause)) => report.note(&file_of(id), "package", format!("{}: {cause}", offer.version)),
                None => {}
            }
            offers.push(offer);
        }
        let is_unmatched = |own: &&Revocation| !offers.iter().any(|offer| is_against(own, offer));
        report.unmatched = revocations
            .iter()
            .filter(|own| !published.revocations.contains(own))
            .filter(is_unmatched)
            .cloned()
            .collect();
        for Offer { id, version, sha256, .. } in &published.packages {
            let is_unread = report.faults.iter().any(|own| own.kind == "listing" && own.file == file_of(id));
            if !is_unread && !offers.iter().any(|own| (&own.id, &own.version, &own.sha256) == (id, version, sha256)) {
                let message = format!(
                    "{version} is listed with the sha256 {sha256}, and must stay so; revoke it, or add a new version"
                );
                report.note(&file_of(id), "changed", message);
            }
        }
        Ok(survey)
    }
}

/// Checks every listing. With `author`, that GitHub login must also own each that differs from the published index.
pub fn check(hub: &Hub, author: Option<&str>) -> Result<Report> {
    let Survey { mut report, published, listings, offers, revocations } = hub.survey(None)?;
    let new: Vec<_> = revocations.iter().filter(|own| !published.revocations.contains(own)).collect();
    for Listing { id, owners, .. } in &listings {
        for cause in owners.iter().filter_map(|owner| hub.services.disown(&FETCHER, id, owner)) {
            report.note(&file_of(id), "ownership", cause);
        }
        let is_changed = |offer| !published.packages.contains(offer) || new.iter().any(|own| is_against(own, offer));
        let has_changed = offers.iter().any(|own| own.id == *id && is_changed(own));
        let entitled = published.packages.iter().find(|old| old.id == *id).map_or(owners, |old| &old.owners);
        if let Some(author) = author.filter(|author| has_changed && !entitled.contains(&author.trim().to_lowercase())) {
            report.note(
                &file_of(id),
                "ownership",
                format!("{author} changes it, and only {} may", entitled.join(" or ")),
            );
        }
    }
    let is_listed = |own: &&Revocation| {
        offers.iter().any(|offer| is_against(own, offer) && own.sha256.as_ref().is_none_or(|own| *own == offer.sha256))
    };
    if let Some(author) = author.filter(|_| !new.iter().all(is_listed)) {
        let message = format!("{author} revokes what is not listed, and only the hub's keeper may, without --author");
        report.note("revocations.toml", "ownership", message);
    }
    Ok(report)
}
