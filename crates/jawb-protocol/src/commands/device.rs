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
        let Device { width, height, mobile, color_scheme, reduced_motion, locale, timezone, geolocation, offline } =
            &self.device;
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
        write!(f, "{}\n{}", line(&traits.into_iter().flatten().collect::<Vec<_>>().join(", ")), self.diff)
    }
}
