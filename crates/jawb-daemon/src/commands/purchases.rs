//! `purchases`.

use jawb_protocol::commands::{Purchase, PurchaseList, Purchases};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Ending, Error, Result, hint};

use crate::call::Call;
use crate::handler::Handler;
use crate::rules;

const USUAL_COUNT: usize = 50;

impl Handler for Purchases {
    async fn run(self, call: &Call) -> Result<PurchaseList> {
        if call.daemon.vault.has_store() {
            call.warn_if_unsaved(&*call.store().await?);
        }
        let mut purchases: Vec<_> = call.daemon.purchases.all()?.into_iter().map(|record| record.purchase).collect();
        for purchase in &mut purchases {
            note_if_lost(call, purchase);
        }
        let Some(pending) = self.pending else {
            let count = self.last.unwrap_or(USUAL_COUNT);
            let older = purchases.len().saturating_sub(count);
            purchases.truncate(count);
            return Ok(PurchaseList { purchases, older });
        };
        let Some(mut purchase) = purchases.into_iter().find(|purchase| purchase.pending == pending) else {
            let message = format!("no order was held as {}", excerpt(pending.as_str()));
            return Err(Error::new(Code::NotFound, message, hint![run("purchases"), " to list them."]));
        };
        // The picture shows the page, so a rule about reading that site applies.
        rules::pass(
            call,
            &[Class::Read],
            purchase.site.as_ref().map(|site| format!("https://{site}/")).as_deref(),
            None,
        )?;
        purchase.picture = call.daemon.purchases.picture(&pending)?;
        Ok(PurchaseList { purchases: vec![purchase], older: 0 })
    }
}

/// A hold ends with its daemon, which may have had no chance to write that down.
fn note_if_lost(call: &Call, purchase: &mut Purchase) {
    if purchase.answer == "waiting" && call.daemon.holds.get(&purchase.pending).is_err() {
        purchase.answer = "expired".into();
        purchase.outcome = "the daemon stopped before anybody answered; nothing was sent".into();
        purchase.ending = Some(Ending::NotSent);
    }
}
