//! Gets a page ready for `screenshot --full`, and warns of whatever the picture will still lack.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use jawb_protocol::{Result, Warning, hint};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::LONGEST_SIDE;
use crate::tab::World;
use crate::{Job, Tab};

const TO_VISIT: Duration = Duration::from_secs(4);
const FOR_PICTURES: Duration = Duration::from_secs(3);
/// A hold's picture is at most this much taller than the viewport.
const MOST_EXTRA_HEIGHT: u32 = 2400;

/// The scroller that hides the most, as `innerOverflow` in `whole-page.js` reports it.
#[derive(Deserialize)]
struct Overflow {
    /// How many pixels of its content it hides, or 0 if no scroller hides any.
    hidden: u32,
    /// Whether it scrolls in place of the page, as an application's main pane does.
    main: bool,
}

/// When dropped, puts the page back as it was. This also covers an abandoned screenshot.
pub struct WholePage<'a> {
    tab: &'a Tab,
    world: Arc<World>,
    is_stretched: bool,
}

impl WholePage<'_> {
    /// Puts the page back, and waits until it has been drawn that way.
    pub async fn restore(self) {
        let (tab, is_stretched) = (self.tab, self.is_stretched);
        drop(self);
        if is_stretched {
            let _ = tab.unless_leaving(tab.at_rest(None)).await;
        }
    }

    async fn overflow(&self) -> Result<Overflow> {
        self.tab.ask(&self.world, "innerOverflow", json!([])).await
    }

    /// A main pane is as tall as the viewport, so a taller viewport shows all of it without any change to the page.
    async fn stretch(&mut self, hidden: u32) -> Result<()> {
        let room = (LONGEST_SIDE as u32).saturating_sub(self.tab.state().emulation.device().height);
        self.is_stretched = true;
        self.tab.stretch_viewport(hidden.min(room)).await?;
        self.tab.at_rest(None).await?;
        if self.overflow().await?.hidden >= hidden {
            self.tab.stretch_viewport(0).await?;
            self.tab.at_rest(None).await?;
        }
        Ok(())
    }
}

impl Drop for WholePage<'_> {
    fn drop(&mut self) {
        if self.is_stretched {
            // The call is sent before `stretch_viewport` returns, so its answer need not be awaited.
            let _answer = self.tab.stretch_viewport(0);
        }
        self.tab.tell(&self.world, "restoreScrolling", json!([]));
        self.tab.tell(&self.world, "renderAll", json!([false]));
    }
}

fn ms_until(deadline: Instant) -> u128 {
    deadline.saturating_duration_since(Instant::now()).as_millis()
}

impl Tab {
    /// Makes the viewport take in these heights too, counted from its top. Returns `None` if it has them already.
    pub(in crate::see) async fn take_in(&self, rows: RangeInclusive<i32>) -> Result<Option<WholePage<'_>>> {
        let height = self.state().emulation.device().height;
        let above = (*rows.start()).min(0).unsigned_abs().min(MOST_EXTRA_HEIGHT);
        let below = (*rows.end()).max(0).unsigned_abs().saturating_sub(height).min(MOST_EXTRA_HEIGHT - above);
        if above + below == 0 {
            return Ok(None);
        }
        let world = self.main_world().await?;
        self.ask::<()>(&world, "rememberScrolling", json!([])).await?;
        let taller = WholePage { tab: self, world: world.clone(), is_stretched: true };
        self.ask::<()>(&world, "scrollUp", json!([above])).await?;
        self.stretch_viewport(above + below).await?;
        self.at_rest(None).await?;
        Ok(Some(taller))
    }

    /// Has the page draw all that a person would see by scrolling through it.
    pub(super) async fn show_whole_page(&self, job: &Job) -> Result<WholePage<'_>> {
        let world = self.main_world().await?;
        let mut whole = WholePage { tab: self, world: world.clone(), is_stretched: false };
        self.ask::<()>(&world, "rememberScrolling", json!([])).await?;
        self.ask::<()>(&world, "renderAll", json!([true])).await?;
        let overflow = whole.overflow().await?;
        if overflow.main {
            whole.stretch(overflow.hidden).await?;
        }
        if !self.is_scriptless() {
            self.ask::<()>(&world, "visitEachScreen", json!([LONGEST_SIDE, ms_until(job.patience(TO_VISIT))])).await?;
            let patience = ms_until(job.patience(FOR_PICTURES));
            let missing: u32 = self.ask(&world, "awaitPictures", json!([LONGEST_SIDE, patience])).await?;
            if missing > 0 {
                job.warn(Warning::still_loading(format!("{missing} of the page's pictures had not loaded")));
            }
        }
        let hidden = whole.overflow().await?.hidden;
        if hidden > 0 {
            job.warn(Warning::truncated(hint![
                "a part of the page scrolls by itself, and the picture lacks {hidden} pixels of it; ",
                command("scroll"),
                " that part, and take another"
            ]));
        }
        Ok(whole)
    }
}
