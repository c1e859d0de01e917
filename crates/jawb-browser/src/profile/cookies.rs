//! A profile's cookies. Chromium does not report changes to cookies, so jawb fetches them all and compares them.

use jawb_protocol::state::{COOKIES, Cookie, Edit};
use jawb_protocol::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::origins::FOR_LOCAL;
use super::{SavedProfile, browser_failed};
use crate::chromium::Fault;
use crate::chromium::cdp::{BROWSER, Failure};
use crate::{Session, Tab};

/// jawb sets one extra cookie for this host, which cannot exist. If that cookie disappears, Chromium's network process
/// has crashed and lost every cookie. The empty jar must not be saved then, and the session cannot go on.
const CANARY: &str = "jawb.invalid";

/// Fetching more cookies than this slows a command, so they are fetched only when something may have changed them.
const MANY: usize = 300;

/// What stays the same for as long as no server and no script of the acting page has set a cookie.
#[derive(PartialEq, Eq)]
struct Fingerprint {
    bytes_received: u64,
    page_sum: String,
}

#[derive(Default)]
pub struct Jar {
    /// The fingerprints before the last two readings of a large jar. The earlier reading may have overtaken a response.
    fingerprints: [Option<Fingerprint>; 2],
    saved: Vec<Cookie>,
    /// Saved cookies that this Chromium refuses to set. They stay in the profile.
    refused: Vec<Cookie>,
}

/// A cookie in the format of DevTools.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ChromiumCookie {
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<Partition>,
    #[serde(default, skip_serializing)]
    partition_key_opaque: bool,
    #[serde(flatten)]
    cookie: Cookie,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Partition {
    top_level_site: String,
    has_cross_site_ancestor: bool,
}

fn for_chromium(cookie: &Cookie) -> Value {
    let mut cookie = cookie.clone();
    let has_cross_site_ancestor = cookie.cross_site.take().unwrap_or(true);
    let partition_key =
        cookie.partition_key.take().map(|top_level_site| Partition { top_level_site, has_cross_site_ancestor });
    json!(ChromiumCookie { partition_key, partition_key_opaque: false, cookie })
}

impl Session {
    /// Sets `cookies`, and returns those that Chromium refuses.
    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<Vec<Cookie>> {
        let set = |cookies: &[Cookie]| {
            let cookies: Vec<_> = cookies.iter().map(for_chromium).collect();
            self.cdp.run(BROWSER, "Storage.setCookies", json!({ "cookies": cookies, "browserContextId": self.context }))
        };
        match set(cookies).await {
            Ok(()) => Ok(Vec::new()),
            Err(Failure::Gone) => Err(browser_failed("Chromium exited")),
            // One bad cookie makes Chromium refuse the whole list, so set the cookies one by one.
            Err(Failure::Refused(_)) => {
                let each = futures_util::future::join_all(cookies.chunks(1).map(set).collect::<Vec<_>>()).await;
                Ok(cookies.iter().zip(each).filter(|(_, set)| set.is_err()).map(|(cookie, _)| cookie.clone()).collect())
            }
        }
    }

    pub(crate) async fn restore_cookies(&self) -> Result<()> {
        let Some(saving) = &self.saving else { return Ok(()) };
        let mut jar = saving.jar.lock().await;
        let unreadable = || Error::new(Code::Config, "the saved cookies cannot be read", "Upgrade jawb.");
        jar.saved = Cookie::list(&saving.read(COOKIES).await?).ok_or_else(unreadable)?;
        // The canary is set first. If it were last, a crash in between would leave a jar that has only the canary.
        let canary =
            Cookie { name: "jawb".into(), domain: CANARY.into(), path: "/".into(), expires: -1.0, ..Cookie::default() };
        self.set_cookies(&[canary]).await?;
        jar.refused = self.set_cookies(&jar.saved).await?;
        Ok(())
    }

    /// Saves the cookies after a command in `acting_tab`. A large jar is left alone if nothing suggests a change.
    pub(super) async fn save_cookies_after(&self, saving: &SavedProfile, acting_tab: Option<&Tab>) -> Result<()> {
        let mut jar = saving.jar.lock().await;
        let fingerprint = match acting_tab {
            Some(tab) if jar.saved.len() > MANY => tab.cookie_fingerprint().await,
            _ => None,
        };
        if fingerprint.is_some() && jar.fingerprints.iter().all(|earlier| *earlier == fingerprint) {
            return Ok(());
        }
        self.save_cookies(saving, &mut jar).await?;
        if fingerprint.is_some() {
            jar.fingerprints = [jar.fingerprints[1].take(), fingerprint];
        }
        Ok(())
    }

    async fn save_cookies(&self, saving: &SavedProfile, jar: &mut Jar) -> Result<()> {
        #[derive(Deserialize)]
        struct Listed {
            cookies: Vec<ChromiumCookie>,
        }
        let listed =
            self.cdp.call::<Listed>(BROWSER, "Storage.getCookies", json!({ "browserContextId": self.context }));
        let mut live = listed.await.map_err(|_| browser_failed("it gave no cookies"))?.cookies;
        if live.extract_if(.., |entry| entry.cookie.domain == CANARY).count() == 0 {
            self.watchdog.stop_chromium(Fault::NetworkDied);
            return Err(browser_failed("its network process died"));
        }
        let lasting = live.into_iter().filter(|entry| !entry.partition_key_opaque).map(
            |ChromiumCookie { partition_key, cookie, .. }| {
                let (partition_key, cross_site) =
                    partition_key.map(|key| (key.top_level_site, key.has_cross_site_ancestor)).unzip();
                Cookie { partition_key, cross_site, ..cookie }
            },
        );
        let mut cookies: Vec<_> = lasting.collect();
        jar.refused.retain(|old| cookies.iter().all(|cookie| cookie.identity() != old.identity()));
        cookies.extend(jar.refused.iter().cloned());
        if cookies != jar.saved {
            saving.write(&[Edit {
                group: COOKIES.into(),
                part: COOKIES.into(),
                json: serde_json::to_string(&cookies).ok(),
            }])?;
            jar.saved = cookies;
        }
        Ok(())
    }

    /// Removes the cookies that `should_remove` picks, and adds `new`. Returns the profile's cookies before and after.
    pub async fn change_cookies(
        &self,
        should_remove: impl Fn(&Cookie) -> bool,
        new: &[Cookie],
    ) -> Result<[Vec<Cookie>; 2]> {
        let Some(saving) = &self.saving else { return Ok(Default::default()) };
        let mut jar = saving.jar.lock().await;
        self.save_cookies(saving, &mut jar).await?;
        let before = jar.saved.clone();
        jar.refused.retain(|cookie| !should_remove(cookie));
        let expired = before
            .iter()
            .filter(|cookie| should_remove(cookie))
            .map(|cookie| Cookie { expires: 1.0, ..cookie.clone() });
        self.set_cookies(&expired.chain(new.iter().cloned()).collect::<Vec<_>>()).await?;
        self.save_cookies(saving, &mut jar).await?;
        Ok([before, jar.saved.clone()])
    }
}

impl Tab {
    /// This is `None` if the page cannot tell, or has frames whose scripts may set cookies of their own.
    async fn cookie_fingerprint(&self) -> Option<Fingerprint> {
        if self.state().frames.urls().count() > 1 {
            return None;
        }
        let asking = async { self.ask(&*self.main_world().await?, "cookieSum", json!([])).await };
        let page_sum = tokio::time::timeout(FOR_LOCAL, self.unless_leaving(asking)).await.ok()?.ok()??;
        Some(Fingerprint { bytes_received: self.session.proxy.bytes_received(), page_sum })
    }
}
