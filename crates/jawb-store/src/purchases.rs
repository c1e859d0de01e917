//! The record of held orders. It is under the store's own key, so it outlasts the profile that an order was made in.

use jawb_protocol::commands::Purchase;
use jawb_protocol::state::Edit;
use jawb_protocol::{PendingId, Result};
use serde::{Deserialize, Serialize};

use crate::Store;

const GROUP: &str = "purchases";
const PICTURE: &str = "picture";
/// Older records stay, without their pictures.
const MOST_PICTURES: usize = 200;

/// One held order, as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredPurchase {
    /// What `jawb purchases` shows.
    #[serde(flatten)]
    pub purchase: Purchase,
    /// When a person approved it, in milliseconds since 1970.
    pub approved_ms: Option<u64>,
}

/// Each picture is a group of its own, so that listing the records reads none of them.
fn picture_edit(pending: &PendingId, picture: Option<String>) -> Edit {
    Edit { group: picture_group(pending), part: PICTURE.into(), json: picture }
}

fn picture_group(pending: &PendingId) -> String {
    format!("{GROUP} {pending}")
}

impl Store {
    /// Every record, without its picture.
    pub fn purchases(&self) -> Result<Vec<StoredPurchase>> {
        let parse = |json: &String| {
            serde_json::from_str(json).map_err(|_| self.root.database.damaged("a purchase cannot be read"))
        };
        self.root.read(GROUP)?.values().map(parse).collect()
    }

    /// The picture of one record, if it has one.
    pub fn purchase_picture(&self, pending: &PendingId) -> Result<Option<String>> {
        Ok(self.root.read(&picture_group(pending))?.get(PICTURE).and_then(|json| serde_json::from_str(json).ok()))
    }

    /// Adds a record or replaces it. A record without a picture keeps the picture that is stored.
    pub fn put_purchase(&self, record: &StoredPurchase) -> Result<()> {
        let mut record = record.clone();
        let pending = record.purchase.pending.clone();
        let mut edits = Vec::new();
        if let Some(picture) = record.purchase.picture.take() {
            edits.push(picture_edit(&pending, Some(serde_json::json!(picture).to_string())));
            let mut earlier = self.purchases()?;
            earlier.sort_by_key(|earlier| std::cmp::Reverse(earlier.purchase.time_ms));
            edits.extend(earlier.iter().skip(MOST_PICTURES - 1).map(|old| picture_edit(&old.purchase.pending, None)));
        }
        edits.push(Edit {
            group: GROUP.into(),
            part: pending.to_string(),
            json: Some(serde_json::json!(record).to_string()),
        });
        self.root.write(&edits)
    }
}
