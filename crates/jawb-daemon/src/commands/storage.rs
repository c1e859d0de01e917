//! `cookies` and `storage`.

use std::sync::Arc;

use jawb_browser::{Session, parse_url};
use jawb_protocol::commands::{
    Cookies, CookiesClear, CookiesList, Exported, StorageClear, StorageExport, StorageImport, Tally,
};
use jawb_protocol::state::{COOKIES, Cookie, Edit, LOCAL};
use jawb_protocol::text::{MASK, excerpt};
use jawb_protocol::{Code, Error, Reason, Result, Warning, limit};
use jawb_store::Profile;
use jawb_store::exchange::{State, keep_other_keys};

use super::access::permit_access;
use crate::call::Call;
use crate::call::Place;
use crate::clock::now_ms;
use crate::handler::Handler;

/// Less localStorage than this always fits.
const SURE_TO_FIT: usize = 1 << 20;

/// A host and its subdomains, or every host.
struct Hosts(Option<String>);

impl Hosts {
    fn parse(domain: Option<&str>) -> Result<Self> {
        let host = |given: &str| {
            let url = parse_url(given.trim().trim_start_matches(['*', '.'])).ok();
            url.and_then(|url| url.host_str().map(String::from)).ok_or_else(|| {
                Error::new(Code::Usage, format!("{} is no host", excerpt(given)), "Give one such as example.com.")
            })
        };
        domain.map(host).transpose().map(Self)
    }

    fn has(&self, host: &str) -> bool {
        let under =
            |domain: &String| host.strip_suffix(domain).is_some_and(|start| start.is_empty() || start.ends_with('.'));
        self.0.as_ref().is_none_or(under)
    }

    fn has_origin(&self, origin: &str) -> bool {
        url::Url::parse(origin).is_ok_and(|url| self.has(url.host_str().unwrap_or_default()))
    }

    /// For the person who is asked.
    fn logins(&self, profile: &str) -> String {
        let which = self.0.as_ref().map_or("every login".into(), |host| format!("the logins of {host}"));
        format!("{which} in profile {profile}")
    }
}

async fn session(call: &Call, place: Place) -> Result<Arc<Session>> {
    call.session(place).await.map(|(session, _)| session)
}

/// Brings what is saved of a profile up to date, if the browser has it.
pub async fn catch_up(call: &Call, name: &str) -> Result<()> {
    let fleet = &call.daemon.fleet;
    if let Some(session) = fleet.profiles().into_iter().find(|session| session.profile() == Some(name)) {
        for warning in session.save(None, &fleet.tabs()).await? {
            call.job.warn(warning);
        }
    }
    Ok(())
}

/// What is saved of `hosts`: their cookies, and with `storage` the rest.
fn saved(profile: &Profile, hosts: &Hosts, storage: bool) -> Result<State> {
    let mut origins = if storage { profile.read_all()? } else { [(COOKIES.into(), profile.read(COOKIES)?)].into() };
    let mut cookies = Cookie::list(&origins.remove(COOKIES).unwrap_or_default()).unwrap_or_default();
    let now = now_ms() as f64 / 1000.0;
    cookies.retain(|cookie| hosts.has(&cookie.domain) && (cookie.expires < 0.0 || cookie.expires > now));
    origins.retain(|origin, _| hosts.has_origin(origin));
    Ok(State { cookies, origins })
}

impl Handler for CookiesList {
    fn awaits_its_hold(&self) -> bool {
        self.show_values
    }

    async fn run(self, call: &Call) -> Result<Cookies> {
        let hosts = Hosts::parse(self.domain.as_deref())?;
        let (name, profile) = call.profile().await?;
        if self.show_values {
            permit_access(call, Some(&name), hosts.logins(&name)).await?;
        }
        catch_up(call, &name).await?;
        let mut cookies = saved(&profile, &hosts, false)?.cookies;
        cookies.sort_by_cached_key(|cookie| (cookie.domain.trim_start_matches('.').to_owned(), cookie.name.clone()));
        if !self.show_values {
            for cookie in &mut cookies {
                cookie.value = MASK.into();
            }
        }
        Ok(Cookies { profile: name, cookies })
    }
}

impl Handler for CookiesClear {
    async fn run(self, call: &Call) -> Result<Tally> {
        let hosts = Hosts::parse(self.domain.as_deref())?;
        let session = session(call, Place::Profile).await?;
        let [had, has] = session.change_cookies(|cookie| hosts.has(&cookie.domain), &[]).await?;
        let is_gone = |old: &&Cookie| has.iter().all(|cookie| cookie.identity() != old.identity());
        let profile = session.profile().unwrap_or_default().into();
        Ok(Tally { done: "cleared".into(), profile, cookies: had.iter().filter(is_gone).count(), origins: 0 })
    }
}

impl Handler for StorageClear {
    async fn run(self, call: &Call) -> Result<Tally> {
        let hosts = Hosts::parse(self.domain.as_deref())?;
        let (name, profile) = call.profile().await?;
        catch_up(call, &name).await?;
        let origins = saved(&profile, &hosts, true)?.origins;
        let edits = origins.iter().flat_map(|(origin, parts)| {
            parts.keys().map(|part| Edit { group: origin.clone(), part: part.clone(), json: None })
        });
        let edits: Vec<_> = edits.collect();
        session(call, Place::Profile).await?.change_storage(&edits).await?;
        Ok(Tally { done: "cleared".into(), profile: name, cookies: 0, origins: origins.len() })
    }
}

impl Handler for StorageExport {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Exported> {
        let hosts = Hosts::parse(self.domain.as_deref())?;
        let (name, profile) = call.profile().await?;
        permit_access(call, Some(&name), hosts.logins(&name)).await?;
        catch_up(call, &name).await?;
        let state = saved(&profile, &hosts, true)?;
        let tally = Tally {
            done: "exported".into(),
            profile: name,
            cookies: state.cookies.len(),
            origins: state.origins.len(),
        };
        Ok(Exported { tally, content: state.to_json(), path: None })
    }
}

fn nothing_imported(error: Error) -> Error {
    let code = if error.has_reason(Reason::RestoreFailed) { Code::Usage } else { error.code };
    let message = format!("nothing was imported: {}", error.message);
    Error { code, message, ..error }.with_hint("Export the file again, or take that origin out of it.")
}

impl Handler for StorageImport {
    async fn run(self, call: &Call) -> Result<Tally> {
        if self.content.len() > limit::IMPORT_BYTES {
            return Err(Error::new(Code::Limit, "the file is larger than 64 MB", "Import less at a time."));
        }
        let State { mut cookies, mut origins } = State::parse(&self.content)?;
        let (name, profile) = call.profile().await?;
        let session = session(call, Place::Profile).await?;
        call.warn_if_unsaved(&*call.store().await?);
        catch_up(call, &name).await?;
        for (origin, parts) in &mut origins {
            keep_other_keys(parts, &profile.read(origin)?);
            // What the browser would refuse must not take the place of what it has.
            if parts.iter().any(|(part, json)| part != LOCAL || json.len() > SURE_TO_FIT) {
                let trial = self::session(call, Place::Incognito(None)).await?;
                trial.place_storage(origin, parts, true).await.map_err(nothing_imported)?;
            }
        }
        let count = origins.len();
        let edits = origins.into_iter().flat_map(|(group, parts)| {
            parts.into_iter().map(move |(part, json)| Edit { group: group.clone(), part, json: Some(json) })
        });
        session.change_storage(&edits.collect::<Vec<_>>()).await?;

        // Setting one that has expired would remove the profile's own.
        let now = now_ms() as f64 / 1000.0;
        let mut left: Vec<_> = cookies.extract_if(.., |cookie| (0.0..now).contains(&cookie.expires)).collect();
        let [_, has] = session.change_cookies(|_| false, &cookies).await?;
        let has: std::collections::HashSet<_> = has.iter().map(|cookie| (cookie.identity(), &cookie.value)).collect();
        left.extend(cookies.extract_if(.., |cookie| !has.contains(&(cookie.identity(), &cookie.value))));
        if let Some(Cookie { name, domain, .. }) = left.first() {
            let first = format!("{} of {}", excerpt(name), excerpt(domain));
            let message =
                format!("{} of the cookies have expired or are refused by the browser, such as {first}", left.len());
            if cookies.is_empty() && count == 0 {
                let hint = "Sign in to the site again in your browser, and export its cookies anew.";
                return Err(Error::new(Code::Usage, format!("nothing was imported: {message}"), hint));
            }
            call.job.warn(Warning::not_imported(message));
        }
        Ok(Tally { done: "imported".into(), profile: name, cookies: cookies.len(), origins: count })
    }
}
