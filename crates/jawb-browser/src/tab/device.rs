//! `viewport` and `emulate`.

use futures_util::future::try_join_all;
use jawb_protocol::commands::{Device, Emulate, Emulated};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::state::desktop;
use super::{HeaderValue, Tab};
use crate::Job;
use crate::chromium::cdp::BROWSER;

const SIDES: std::ops::RangeInclusive<u32> = 100..=8000;

fn usage(given: &str, what: &str, examples: &str) -> Error {
    Error::new(Code::Usage, format!("{} is not {what}", excerpt(given)), format!("Give {examples}."))
}

fn metrics(Device { width, height, mobile, .. }: &Device) -> Value {
    json!({
        "width": width,
        "height": height,
        "screenWidth": width,
        "screenHeight": height,
        "deviceScaleFactor": 1,
        "mobile": mobile,
    })
}

/// The calls that each of a tab's processes needs to become `device`.
fn emulation_calls(device: &Device) -> [(&'static str, Value); 7] {
    let or_empty = |setting: &Option<String>| setting.clone().unwrap_or_default();
    let features = [("prefers-color-scheme", &device.color_scheme), ("prefers-reduced-motion", &device.reduced_motion)];
    let place = device
        .geolocation
        .map(|[latitude, longitude]| json!({ "latitude": latitude, "longitude": longitude, "accuracy": 10 }));
    let bytes_a_second = device.throttle.map_or(-1, |[kilobits, _]| i64::from(kilobits) * 125);
    let network = json!({
        "offline": device.offline,
        "latency": device.throttle.map_or(0, |[_, latency]| latency),
        "downloadThroughput": bytes_a_second,
        "uploadThroughput": bytes_a_second,
    });
    [
        ("Emulation.setTouchEmulationEnabled", json!({ "enabled": device.mobile })),
        (
            "Emulation.setEmulatedMedia",
            json!({ "features": features.map(|(name, value)| json!({ "name": name, "value": or_empty(value) })) }),
        ),
        ("Emulation.setLocaleOverride", json!({ "locale": or_empty(&device.locale) })),
        (
            "Emulation.setUserAgentOverride",
            json!({ "userAgent": or_empty(&device.user_agent), "acceptLanguage": or_empty(&device.locale) }),
        ),
        ("Emulation.setTimezoneOverride", json!({ "timezoneId": or_empty(&device.timezone) })),
        ("Emulation.setGeolocationOverride", place.unwrap_or(json!({}))),
        ("Network.emulateNetworkConditions", network),
    ]
}

/// The kilobits a second and the latency of a kind of network, or of `KILOBITS,LATENCY`.
fn parse_throttle(given: &str) -> Option<[u32; 2]> {
    match given.to_lowercase().as_str() {
        "slow-3g" | "3g" => Some([400, 2000]),
        "slow-4g" | "fast-3g" => Some([1440, 560]),
        "4g" | "fast-4g" => Some([8100, 165]),
        given => {
            let (kilobits, latency) = given.split_once(',').unwrap_or((given, "0"));
            let kilobits = kilobits.trim().parse().ok().filter(|kilobits| *kilobits > 0)?;
            Some([kilobits, latency.trim().parse().ok().filter(|latency| *latency <= 60_000)?])
        }
    }
}

impl Tab {
    /// Applies the tab's emulation to a new DevTools session: the page's, a frame's or a worker's.
    pub(crate) fn apply_emulation(&self, devtools: &str) {
        if self.session.is_persons {
            return;
        }
        let device = self.state().emulation.device();
        let post = |method, params| self.session.cdp.post(devtools, method, params);
        if devtools == self.devtools {
            post("Emulation.setDeviceMetricsOverride", metrics(&device));
            post("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
            // `emulate` in another tab grants geolocation to the whole session. This stops the page from then learning
            // the real location.
            post("Emulation.setGeolocationOverride", json!({}));
        }
        if device != desktop() {
            for (method, params) in emulation_calls(&device) {
                post(method, params);
            }
        }
        if self.is_scriptless() {
            post("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
        }
    }

    /// Makes the viewport `extra` pixels taller than the device's, until this is called again with 0.
    pub(crate) fn stretch_viewport(&self, extra: u32) -> impl Future<Output = Result<Value>> + use<'_> {
        let device = self.state().emulation.device();
        self.call("Emulation.setDeviceMetricsOverride", metrics(&Device { height: device.height + extra, ..device }))
    }

    /// Gives the viewport the size of a person's screen, until [`Self::stretch_viewport`] is called with 0.
    pub(crate) fn fit_viewport(&self, [width, height]: [u32; 2]) {
        let within = |side: u32| side.clamp(*SIDES.start(), *SIDES.end());
        let device = Device { width: within(width), height: within(height), ..self.state().emulation.device() };
        self.session.cdp.post(&self.devtools, "Emulation.setDeviceMetricsOverride", metrics(&device));
    }

    /// Turns scripts, pictures, fonts and media off or on again, starting with the next page.
    pub fn set_scriptless(&self, scriptless: bool) {
        self.update(|state| state.emulation.set_scriptless(scriptless));
        self.session.cdp.post(&self.devtools, "Emulation.setScriptExecutionDisabled", json!({ "value": scriptless }));
    }

    /// Sets the viewport and the colour scheme, where given, for the page that is about to be opened.
    pub async fn prepare_device(&self, size: Option<&str>, color_scheme: Option<String>, job: &Job) -> Result<()> {
        if let Some(size) = size {
            self.viewport(size, job).await?;
        }
        if color_scheme.is_some() {
            self.emulate(&Emulate { color_scheme, ..Emulate::default() }, Vec::new(), job).await?;
        }
        Ok(())
    }

    /// Sets the viewport to `mobile`, `desktop` or `WxH`.
    pub async fn viewport(&self, size: &str, job: &Job) -> Result<Emulated> {
        let side = |side: &str| side.trim().parse().ok().filter(|side| SIDES.contains(side));
        let (width, height, mobile) = match size.trim().to_lowercase().as_str() {
            "mobile" => Some((390, 844, true)),
            "desktop" => Some((desktop().width, desktop().height, false)),
            given => {
                given.split_once(['x', '×']).and_then(|(width, height)| Some((side(width)?, side(height)?, false)))
            }
        }
        .ok_or_else(|| {
            usage(size, "a viewport", "mobile, desktop, or a size such as 1024x768 with sides of 100 to 8000")
        })?;
        let device = Device { width, height, mobile, ..self.state().emulation.device() };
        self.apply_device(device, job).await
    }

    /// Changes what the tab tells its pages about the user. `headers` stands for those of `request`.
    pub async fn emulate(&self, request: &Emulate, headers: Vec<HeaderValue>, job: &Job) -> Result<Emulated> {
        /// Parses `given` into `setting`. The word `default` clears the setting.
        fn set<T>(
            setting: &mut Option<T>,
            given: &Option<String>,
            what: &str,
            examples: &str,
            parse: impl Fn(&str) -> Option<T>,
        ) -> Result<()> {
            match given.as_deref().map(str::trim) {
                None => {}
                Some(given) if given.eq_ignore_ascii_case("default") => *setting = None,
                Some(given) => {
                    *setting = Some(parse(given).ok_or_else(|| usage(given, what, &format!("{examples}, or default")))?)
                }
            }
            Ok(())
        }
        let one_of = |choices: [&'static str; 2]| {
            move |given: &str| Some(given.to_lowercase()).filter(|given| choices.contains(&given.as_str()))
        };
        let mut device = self.state().emulation.device();
        if request.reset {
            device = Device { width: device.width, height: device.height, mobile: device.mobile, ..desktop() };
        }
        set(
            &mut device.color_scheme,
            &request.color_scheme,
            "a colour scheme",
            "light, dark",
            one_of(["light", "dark"]),
        )?;
        set(
            &mut device.reduced_motion,
            &request.reduced_motion,
            "a preference on motion",
            "reduce, no-preference",
            one_of(["reduce", "no-preference"]),
        )?;
        set(&mut device.locale, &request.locale, "a locale", "a tag such as de-DE", |given| {
            let parts: Vec<_> = given.split(['-', '_']).collect();
            let plain = |part: &&str| (2..=8).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric());
            (parts[0].len() <= 3 && parts.iter().all(plain)).then(|| parts.join("-"))
        })?;
        set(&mut device.timezone, &request.timezone, "a time zone", "a name such as Europe/Berlin", |given| {
            (!given.is_empty()).then(|| given.into())
        })?;
        set(
            &mut device.geolocation,
            &request.geolocation,
            "a place",
            "latitude and longitude, such as 52.52,13.40",
            |given| {
                let within = |degrees: &str, most: f64| {
                    degrees.trim().parse().ok().filter(|degrees: &f64| degrees.abs() <= most)
                };
                given
                    .split_once(',')
                    .and_then(|(latitude, longitude)| Some([within(latitude, 90.0)?, within(longitude, 180.0)?]))
            },
        )?;
        device.offline = request.offline.unwrap_or(device.offline);
        set(&mut device.user_agent, &request.user_agent, "a user agent", "up to 500 characters of ASCII", |given| {
            let is_plain = given.bytes().all(|byte| (b' '..=b'~').contains(&byte));
            (is_plain && (1..=500).contains(&given.len())).then(|| given.into())
        })?;
        let networks = "slow-3g, slow-4g, 4g, kilobits a second and latency such as 1000,150";
        set(&mut device.throttle, &request.throttle, "a kind of network", networks, parse_throttle)?;
        self.await_commit(job).await?;
        if let Some(zone) = device.timezone.as_ref().filter(|_| request.timezone.is_some())
            && !self.ask::<bool>(&*self.main_world().await?, "isZone", json!([zone])).await?
        {
            return Err(usage(zone, "a time zone", "a name such as Europe/Berlin"));
        }
        device.headers = self.set_headers(headers, request.reset)?;
        device.permissions = self.set_permissions(request).await?;
        self.apply_device(device, job).await
    }

    async fn apply_device(&self, device: Device, job: &Job) -> Result<Emulated> {
        self.await_commit(job).await?;
        let (cdp, began) = (&self.session.cdp, Instant::now());
        if device.geolocation.is_some() {
            let grant = json!({
                "permission": { "name": "geolocation" },
                "setting": "granted",
                "browserContextId": self.session.context,
            });
            let _ = cdp.run(BROWSER, "Browser.setPermission", grant).await;
        }
        self.update(|state| state.emulation.set_device(device.clone()));
        let sessions = self.state().frames.devtools_sessions();
        for session in sessions.iter().filter(|session| **session != self.devtools) {
            for (method, params) in emulation_calls(&device) {
                cdp.post(session, method, params);
            }
        }
        try_join_all(emulation_calls(&device).map(|(method, params)| self.call::<Value>(method, params))).await?;
        self.call::<Value>("Emulation.setDeviceMetricsOverride", metrics(&device)).await?;
        self.settle(None, began, job).await?;
        Ok(Emulated { tab: self.id.clone(), device, diff: self.diff(true, job).await? })
    }
}
