//! The bounds on an extension's site tool: its origins and its ceiling.

use jawb_browser::{Prepared, SiteTool};
use jawb_protocol::facts::{Request, Route};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Effect, Reason, Result, wire_name};

use crate::daemon::Daemon;
use crate::state::runs::refusal;

/// Fails unless `tool` may run in the document that it was prepared for.
pub fn check_call(daemon: &Daemon, tool: &SiteTool, prepared: &Prepared, writes_secret: bool) -> Result<()> {
    // It may have been disabled or changed while its call was held.
    let installed = daemon.extensions.installed()?;
    if !installed.packages.iter().any(|package| package.extension.enabled && package.extension.digest == tool.digest) {
        return Err(refusal(Reason::NoRun, format!("{} was changed, disabled or removed", tool.name)));
    }
    check_origin(tool, prepared.site_tool_origin().unwrap_or_default())?;
    if writes_secret {
        check_ceiling(tool, Effect::Credential, "take a password or a card number")?;
    }
    Ok(())
}

/// Fails unless the tab may send `request` while `tool` runs in it. jawb cannot tell the tool's requests from the page's.
pub fn check_request(tool: &SiteTool, request: &Request) -> Result<()> {
    if request.route == Route::Navigation {
        check_origin(tool, &request.url)?;
    }
    let is_write = !matches!(request.method.as_str(), "GET" | "HEAD" | "OPTIONS");
    match request.route {
        Route::Navigation | Route::Frame if is_write => check_ceiling(tool, Effect::Submit, "send a form"),
        Route::Fetch if is_write => check_ceiling(tool, Effect::Act, &format!("send a {}", excerpt(&request.method))),
        Route::Socket => check_ceiling(tool, Effect::Act, "use a WebSocket"),
        _ => Ok(()),
    }
}

fn check_origin(tool: &SiteTool, url: &str) -> Result<()> {
    if jawb_policy::origin::covers(&tool.origins, url) {
        return Ok(());
    }
    let origin = url::Url::parse(url).map_or("null".into(), |url| url.origin().ascii_serialization());
    Err(refusal(Reason::OutsideMatches, format!("{} is not granted the origin {}", tool.name, excerpt(&origin))))
}

fn check_ceiling(tool: &SiteTool, needed: Effect, what: &str) -> Result<()> {
    if tool.ceiling.includes(needed) {
        return Ok(());
    }
    let message = format!("{} has the ceiling {}, so it cannot {what}", tool.name, wire_name(&tool.ceiling));
    Err(refusal(Reason::ExceedsMaxEffect, message))
}
