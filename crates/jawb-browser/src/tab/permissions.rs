//! `emulate --permission`.

use jawb_protocol::commands::{Emulate, Permission};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result, hint};
use serde_json::{Value, json};

use super::Tab;
use crate::chromium::cdp::BROWSER;
use crate::origin::origin_of;

/// The permissions that can be set, each with whether it opens something of the user's to the page.
const PERMISSIONS: [(&str, bool); 7] = [
    ("camera", true),
    ("clipboard-read", true),
    ("clipboard-write", true),
    ("geolocation", false),
    ("microphone", true),
    ("notifications", false),
    ("persistent-storage", false),
];

/// One entry of `permissions`. `granted` is `None` for the default.
struct Change {
    name: &'static str,
    granted: Option<bool>,
    is_private: bool,
}

fn parse(written: &str) -> Result<Change> {
    let written = written.to_lowercase();
    let (name, state) = written.split_once('=').unwrap_or((&written, "granted"));
    let known = PERMISSIONS.iter().find(|(known, _)| *known == name.trim());
    let granted = match state.trim() {
        "granted" => Some(Some(true)),
        "denied" => Some(Some(false)),
        "default" | "prompt" => Some(None),
        _ => None,
    };
    let Some(((name, is_private), granted)) = known.copied().zip(granted) else {
        let names = PERMISSIONS.map(|(name, _)| name).join(", ");
        let hint = format!("Give one of {names}; and after it =denied or =default, unless you grant it.");
        return Err(Error::new(Code::Usage, format!("{} is no permission", excerpt(&written)), hint));
    };
    Ok(Change { name, granted, is_private })
}

impl Tab {
    /// The permissions of `request` that open the user's devices or clipboard to the page.
    pub fn private_permissions(request: &Emulate) -> Result<Vec<&'static str>> {
        let changes = request.permissions.iter().map(|written| parse(written)).collect::<Result<Vec<_>>>()?;
        let private = changes.into_iter().filter(|change| change.is_private && change.granted == Some(true));
        Ok(private.map(|change| change.name).collect())
    }

    /// The origin of the page, for a setting that is only for that origin.
    pub fn present_origin(&self) -> Result<String> {
        origin_of(&self.url()).ok_or_else(|| {
            let hint = hint![run("open URL"), " of the site first. Then set it, and reload."];
            Error::new(Code::Usage, "that setting is for the page's origin, and this page has none", hint)
        })
    }

    /// Applies the permissions of `request`, and returns all that the tab has set.
    pub(super) async fn set_permissions(&self, request: &Emulate) -> Result<Vec<Permission>> {
        let mut set = self.state().emulation.device().permissions;
        if request.reset {
            for Permission { name, origin, .. } in std::mem::take(&mut set) {
                self.set_permission(&name, &origin, None).await?;
            }
        }
        for written in &request.permissions {
            let (Change { name, granted, .. }, origin) = (parse(written)?, self.present_origin()?);
            self.set_permission(name, &origin, granted).await?;
            if granted.is_some() && !set.iter().any(|earlier| earlier.name == name && earlier.origin == origin) {
                self.undo_when_ended(name, &origin);
            }
            set.retain(|earlier| earlier.name != name || earlier.origin != origin);
            set.extend(granted.map(|granted| Permission { name: name.into(), origin, granted }));
        }
        Ok(set)
    }

    async fn set_permission(&self, name: &str, origin: &str, granted: Option<bool>) -> Result<()> {
        let setting = self.permission_setting(name, origin, granted);
        self.call_in::<serde::de::IgnoredAny>(BROWSER, "Browser.setPermission", setting).await.map(drop)
    }

    /// Chromium keeps a permission for the whole session, but only this tab lists it and can undo it.
    fn undo_when_ended(&self, name: &str, origin: &str) {
        let (Some(tab), default) = (self.shared(), self.permission_setting(name, origin, None)) else { return };
        tokio::spawn(async move {
            tab.ended().await;
            tab.session.cdp.post(BROWSER, "Browser.setPermission", default);
        });
    }

    fn permission_setting(&self, name: &str, origin: &str, granted: Option<bool>) -> Value {
        json!({
            "permission": { "name": name },
            "setting": granted.map_or("prompt", |granted| if granted { "granted" } else { "denied" }),
            "origin": origin,
            "browserContextId": self.session.context,
        })
    }
}
