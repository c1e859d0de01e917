//! Input with keys such as Shift held down.

use std::time::Duration;

use jawb_protocol::Result;
use jawb_protocol::commands::Modifier;
use serde::de::IgnoredAny;
use tokio::time::timeout_at;

use super::aim::Aim;
use super::keys::{modifier_bits, modifier_events};
use super::{Vet, needs_own_decision};
use crate::{Job, Tab};

const FOR_A_NEW_TAB: Duration = Duration::from_secs(2);

/// While this exists, a new page without an opener is taken for this tab's.
struct ModifiedAct<'a>(&'a Tab);

impl Drop for ModifiedAct<'_> {
    fn drop(&mut self) {
        self.0.update(|state| state.input.set_modified(false));
    }
}

/// The keys stay down until this guard is dropped, so an act that fails or times out releases them too.
pub struct HeldKeys<'a> {
    tab: &'a Tab,
    bits: u8,
}

impl Drop for HeldKeys<'_> {
    fn drop(&mut self) {
        self.tab.update(|state| state.input.set_modifiers(0));
        for event in modifier_events(self.bits, false) {
            self.tab.session.cdp.post(&self.tab.devtools, "Input.dispatchKeyEvent", event);
        }
    }
}

impl Tab {
    /// Runs `input`, which uses a modifier key and may therefore open a new tab. Chromium does not say where such a tab
    /// comes from, so the tabs of a session take turns, and a turn lasts until its new tab has appeared.
    pub(super) async fn send_modified<T>(&self, input: impl Future<Output = Result<T>>, job: &Job) -> Result<T> {
        let _turn = self.session.modified_input.lock().await;
        let _act = ModifiedAct(self);
        self.update(|state| state.input.set_modified(true));
        let sent = input.await?;
        self.unless_leaving(self.at_rest(None)).await?;
        let opened = self.wait_until(|state| !state.navigation.is_expected());
        let _ = timeout_at(job.patience(FOR_A_NEW_TAB), opened).await;
        Ok(sent)
    }

    /// Presses `keys` before a gesture at `aim`. The pointer's events report the keys until the result is dropped.
    pub(super) async fn hold_keys(&self, keys: &[Modifier], aim: &Aim, vet: Vet<'_>) -> Result<Option<HeldKeys<'_>>> {
        if keys.is_empty() {
            return Ok(None);
        }
        let before = self.aim_at_point(aim.x, aim.y).await?.facts;
        let held = HeldKeys { tab: self, bits: modifier_bits(keys) };
        self.update(|state| state.input.set_modifiers(held.bits));
        for event in modifier_events(held.bits, true) {
            self.call::<IgnoredAny>("Input.dispatchKeyEvent", event).await?;
        }
        // A control can turn into another while a key is down, and the act was allowed for the first.
        self.at_rest(Some(aim.item.node)).await?;
        let now = self.aim_at_point(aim.x, aim.y).await?.facts;
        if now != before && !vet(&now) {
            return Err(needs_own_decision("what the control became while the keys were down"));
        }
        Ok(Some(held))
    }
}
