//! Keeps the record of every order that was held. Unlike the trace, it does not expire.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use jawb_protocol::{PendingId, Result};
use jawb_store::StoredPurchase;
use parking_lot::Mutex;

use super::vault::Vault;

/// A store that is still locked after this does not keep a hold waiting. The record is written once it opens.
const FOR_THE_STORE: Duration = Duration::from_secs(2);

pub struct PurchaseLog {
    vault: Arc<Vault>,
    /// The records that have changed since they were last written.
    unsaved: Mutex<BTreeMap<PendingId, StoredPurchase>>,
}

impl PurchaseLog {
    pub fn new(vault: Arc<Vault>) -> Self {
        Self { vault, unsaved: Mutex::default() }
    }

    /// Adds a record or replaces it, and waits a moment for it to reach the disk.
    pub async fn record(self: &Arc<Self>, mut record: StoredPurchase) {
        {
            let mut unsaved = self.unsaved.lock();
            let unsaved_picture = unsaved.remove(&record.purchase.pending).and_then(|old| old.purchase.picture);
            record.purchase.picture = record.purchase.picture.or(unsaved_picture);
            unsaved.insert(record.purchase.pending.clone(), record);
        }
        let log = self.clone();
        let saving = tokio::task::spawn_blocking(move || {
            if let Err(error) = log.save() {
                tracing::warn!("a purchase is not saved yet: {}", error.message);
            }
        });
        let _ = tokio::time::timeout(FOR_THE_STORE, saving).await;
    }

    fn save(&self) -> Result<()> {
        let store = self.vault.open_blocking()?;
        let mut unsaved = self.unsaved.lock();
        while let Some(entry) = unsaved.first_entry() {
            store.put_purchase(entry.get())?;
            entry.remove();
        }
        Ok(())
    }

    /// Every record, newest first and without its picture.
    pub fn all(&self) -> Result<Vec<StoredPurchase>> {
        let unsaved = self.unsaved.lock();
        let mut records = self.vault.opened().map(|store| store.purchases()).transpose()?.unwrap_or_default();
        records.retain(|record| !unsaved.contains_key(&record.purchase.pending));
        records.extend(unsaved.values().cloned());
        for record in &mut records {
            record.purchase.picture = None;
        }
        records.sort_by_key(|record| std::cmp::Reverse(record.purchase.time_ms));
        Ok(records)
    }

    pub fn picture(&self, pending: &PendingId) -> Result<Option<String>> {
        if let Some(picture) = self.unsaved.lock().get(pending).and_then(|record| record.purchase.picture.clone()) {
            return Ok(Some(picture));
        }
        self.vault.opened().map_or(Ok(None), |store| store.purchase_picture(pending))
    }
}
