//! What an approved order lets follow: all that its press sets off, but no second known order.

use std::collections::HashSet;

use super::calls::Known;
use super::request::{ExaminedRequest, PlainOrder};

/// Counts the requests of one approved order.
#[derive(Debug, Clone, Default)]
pub struct Allowance {
    /// The parts of the order that have been sent.
    sent: HashSet<Part>,
    /// The ids of the requests that it has let through, whose redirects pass too.
    request_ids: HashSet<String>,
}

/// Something that one order needs only once.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Part {
    /// The order call of a shop, or the payment call of a provider.
    Call(Known),
    /// A request of this shape that carries a card number.
    CardNumber(String),
    /// A request of this shape that a policy pack calls an order.
    PackCall(String),
}

impl Allowance {
    /// Whether the order covers `request`. If so, the request is counted against it.
    pub fn admit(&mut self, request: &ExaminedRequest) -> bool {
        let mut parts = Vec::new();
        match request.plain_order {
            Some(PlainOrder::Call(known)) => parts.push(Part::Call(known)),
            Some(PlainOrder::CardNumber) => parts.push(Part::CardNumber(request.shape.clone())),
            None => {}
        }
        if request.is_in_pack {
            parts.push(Part::PackCall(request.shape.clone()));
        }
        if parts.is_empty() {
            return true;
        }
        let goes_on_admitted_request = request.is_redirect && self.request_ids.contains(&request.id);
        if !goes_on_admitted_request && parts.iter().any(|part| self.sent.contains(part)) {
            return false;
        }
        self.sent.extend(parts);
        self.request_ids.insert(request.id.clone());
        true
    }
}
