//! Holds keys such as Shift down during a gesture of the pointer.

use jawb_protocol::Result;
use jawb_protocol::commands::Modifier;
use serde::de::IgnoredAny;

use super::aim::Aim;
use super::keys::{modifier_bits, modifier_events};
use super::{Vet, needs_own_decision};
use crate::Tab;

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
