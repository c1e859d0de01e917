//! Has the host offer the person a link to the app while a hold waits. MCP calls this URL elicitation.
//!
//! The link has no token, so neither the host nor the model can answer the hold with it.

use std::collections::{BTreeMap, HashSet};

use jawb_sdk::Client;
use jawb_sdk::protocol::commands::Status;
use jawb_sdk::protocol::{HoldState, PendingId};
use parking_lot::Mutex;
use rmcp::RoleServer;
use rmcp::model::*;
use rmcp::service::RequestContext;
use serde_json::json;

use crate::Setup;

/// The holds that a link has been offered for. Each gets one.
#[derive(Default)]
pub struct Invitations(Mutex<HashSet<PendingId>>);

impl Invitations {
    /// Offers the link for `pending`, if the host can show one and no app is open.
    ///
    /// On revision 2026-07-28 the offer is the call's answer, which this returns. The host then sends the call again.
    pub async fn offer(
        &self,
        setup: &Setup,
        pending: PendingId,
        context: &RequestContext<RoleServer>,
    ) -> Option<InputRequiredResult> {
        context.client_capabilities()?.elicitation?.url?;
        if !self.0.lock().insert(pending.clone()) {
            return None;
        }
        let (client, address_of_app) = (setup.client.clone(), setup.address_of_app);
        let hold = pending.clone();
        let request = tokio::task::spawn_blocking(move || request_for(&client, address_of_app, &hold)).await.ok()??;
        if context.protocol_version() == Some(ProtocolVersion::V_2026_07_28) {
            let requests = BTreeMap::from([("app".to_owned(), InputRequest::Elicitation(request))]);
            return Some(InputRequiredResult::from_input_requests(requests));
        }
        let peer = context.peer.clone();
        // Whatever the person answers to the link, the hold is answered only in the app.
        tokio::spawn(async move { peer.send_request(ServerRequest::ElicitRequest(request)).await });
        None
    }

    /// Tells the host that the link for `pending` is of no more use, so that it can take it away.
    pub async fn withdraw(&self, pending: &PendingId, context: &RequestContext<RoleServer>) {
        let was_offered = self.0.lock().remove(pending);
        if was_offered && context.protocol_version() != Some(ProtocolVersion::V_2026_07_28) {
            let complete = CustomNotification::new(
                "notifications/elicitation/complete",
                Some(json!({ "elicitationId": pending })),
            );
            // This fails only if the host has gone.
            let _ = context.peer.send_notification(ServerNotification::CustomNotification(complete)).await;
        }
    }
}

fn request_for(client: &Client, address_of_app: crate::AddressOfApp, pending: &PendingId) -> Option<ElicitRequest> {
    let hold = client.confirmation(pending).ok().filter(|hold| hold.state == HoldState::Pending)?;
    if client.run(&Status {}).ok()?.app_is_open {
        return None;
    }
    // A page's own words stay out of what the host shows as jawb's.
    let what = hold.summary.amount.map_or("Something".into(), |amount| format!("A payment of {amount}"));
    Some(ElicitRequest::new(ElicitRequestParams::UrlElicitationParams {
        meta: None,
        message: format!("{what} waits for your approval. Open jawb's app to look at it, and answer there."),
        url: format!("{}/#approvals/{pending}", address_of_app(client, pending)?),
        elicitation_id: pending.to_string(),
    }))
}
