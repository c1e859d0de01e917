//! The device that a tab pretends to be.

use std::fmt::{self, Display};

use crate::text::line;
use crate::{Diff, TabId, is_default};

wire! {
    /// Sets the tab's viewport.
    #[serde(deny_unknown_fields)]
    pub struct Viewport {
        /// `mobile` (390x844, with touch), `desktop` (1280x800) or `WxH`.
        pub size: String,
    }

    /// Changes what the tab tells its pages of the user. What is left out stays as it is, and `default` undoes one.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Emulate {
        /// `light` or `dark`.
        pub color_scheme: Option<String>,
        /// `reduce` or `no-preference`.
        pub reduced_motion: Option<String>,
        /// Such as `de-DE`.
        pub locale: Option<String>,
        /// Such as `Europe/Berlin`.
        pub timezone: Option<String>,
        /// `LATITUDE,LONGITUDE`.
        pub geolocation: Option<String>,
        /// Whether the network is cut.
        pub offline: Option<bool>,
        /// `NAME: VALUE` for each header to send to the page's present origin. It needs a confirm. A value may end in
        /// `vault:NAME`, and an empty value removes the header.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub headers: Vec<String>,
        /// What the tab calls its browser.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub user_agent: Option<String>,
        /// `NAME` to grant each to the page's present origin, or `NAME=denied`, or `NAME=default`.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub permissions: Vec<String>,
        /// `slow-3g`, `slow-4g`, `4g`, or `KILOBITS_A_SECOND,LATENCY_MS`.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub throttle: Option<String>,
        /// Undo all of these first.
        pub reset: bool,
    }

    /// What a tab pretends to be.
    #[derive(Default)]
    #[serde(default)]
    pub struct Device {
        /// The viewport's, in pixels.
        pub width: u32,
        /// The viewport's, in pixels.
        pub height: u32,
        /// Whether it is a phone, with touch.
        pub mobile: bool,
        /// `light` or `dark`.
        pub color_scheme: Option<String>,
        /// `reduce` or `no-preference`.
        pub reduced_motion: Option<String>,
        /// Its language.
        pub locale: Option<String>,
        /// Its time zone.
        pub timezone: Option<String>,
        /// Its latitude and longitude.
        pub geolocation: Option<[f64; 2]>,
        /// Whether its network is cut.
        pub offline: bool,
        /// The headers that it adds. Their values are never given.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub headers: Vec<AddedHeader>,
        /// What it calls its browser.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub user_agent: Option<String>,
        /// The permissions that it has set.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub permissions: Vec<Permission>,
        /// The kilobits a second and the milliseconds of latency of its network.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub throttle: Option<[u32; 2]>,
    }

    /// A header that a tab sends to one origin.
    pub struct AddedHeader {
        /// In lower case.
        pub name: String,
        /// Where it goes.
        pub origin: String,
    }

    /// A permission of one origin. It holds in every tab of the session.
    pub struct Permission {
        /// Such as `notifications`.
        pub name: String,
        /// Whose it is.
        pub origin: String,
        /// Whether it is granted. Otherwise it is denied.
        pub granted: bool,
    }

    /// A tab's device, after a change.
    pub struct Emulated {
        /// The tab.
        pub tab: TabId,
        /// What is in force.
        #[serde(flatten)]
        pub device: Device,
        /// What that changed on the page.
        #[serde(default, skip_serializing_if = "is_default")]
        pub diff: Diff,
    }
}

impl Display for Emulated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Device {
            width, height, mobile, color_scheme, reduced_motion, locale, timezone, geolocation, offline, ..
        } = &self.device;
        let traits = [
            Some(format!("{width}x{height}")),
            mobile.then(|| "mobile".into()),
            color_scheme.clone(),
            reduced_motion.as_ref().map(|motion| format!("motion {motion}")),
            locale.clone(),
            timezone.clone(),
            geolocation.map(|[latitude, longitude]| format!("at {latitude},{longitude}")),
            offline.then(|| "offline".into()),
        ];
        let traits: Vec<_> = traits.into_iter().flatten().chain(self.device.network_traits()).collect();
        write!(f, "{}\n{}", line(&traits.join(", ")), self.diff)
    }
}

impl Device {
    #[cfg(feature = "latest")]
    fn network_traits(&self) -> Vec<String> {
        let mut traits: Vec<_> =
            self.user_agent.iter().map(|name| format!("user agent {}", crate::text::quote(name))).collect();
        traits
            .extend(self.throttle.map(|[kilobits, latency]| format!("{kilobits} kbit/s with {latency} ms of latency")));
        traits.extend(self.headers.iter().map(|AddedHeader { name, origin }| format!("header {name} to {origin}")));
        for Permission { name, origin, granted } in &self.permissions {
            traits.push(format!("{name} {} to {origin}", if *granted { "granted" } else { "denied" }));
        }
        traits
    }

    #[cfg(not(feature = "latest"))]
    fn network_traits(&self) -> Vec<String> {
        Vec::new()
    }
}
