//! The calls that their callers have named, so that they can cancel them.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::owner::Owner;

const MOST_REMEMBERED: usize = 256;

#[derive(Default)]
pub struct Cancels(Mutex<VecDeque<NamedCalls>>);

/// The calls that one owner has sent under one name.
struct NamedCalls {
    owner: Owner,
    name: String,
    /// Each running call has a receiver. It is `None` if the cancel has overtaken the first call.
    running: Option<watch::Sender<bool>>,
}

impl Cancels {
    /// Notes that a call has begun. The receiver turns true when the call is canceled.
    pub fn register(&self, owner: &Owner, name: &str) -> watch::Receiver<bool> {
        let mut all = self.0.lock();
        let earlier = all.iter().position(|calls| calls.owner == *owner && calls.name == name);
        let earlier = earlier.and_then(|position| all.remove(position));
        let was_overtaken = earlier.as_ref().is_some_and(|calls| calls.running.is_none());
        let sender = earlier.and_then(|calls| calls.running).unwrap_or_default();
        let receiver = if was_overtaken { watch::Sender::new(true).subscribe() } else { sender.subscribe() };
        remember(&mut all, NamedCalls { owner: owner.clone(), name: name.into(), running: Some(sender) });
        receiver
    }

    /// Cancels the running calls of this name, and no later one. If there has been none yet, it cancels the first.
    pub fn cancel(&self, owner: &Owner, name: &str) {
        let mut all = self.0.lock();
        match all.iter_mut().find(|calls| calls.owner == *owner && calls.name == name) {
            Some(NamedCalls { running: Some(sender), .. }) => {
                std::mem::take(sender).send_replace(true);
            }
            Some(_) => {}
            None => remember(&mut all, NamedCalls { owner: owner.clone(), name: name.into(), running: None }),
        }
    }
}

fn remember(all: &mut VecDeque<NamedCalls>, calls: NamedCalls) {
    let is_idle = |calls: &NamedCalls| calls.running.as_ref().is_none_or(watch::Sender::is_closed);
    if all.len() >= MOST_REMEMBERED
        && let Some(oldest_idle) = all.iter().position(is_idle)
    {
        all.remove(oldest_idle);
    }
    all.push_back(calls);
}
