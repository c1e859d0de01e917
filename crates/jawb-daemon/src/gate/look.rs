//! Keeps the ledger's idea of a page up to date, and with it the payment context.

use std::time::Duration;

use jawb_browser::{Job, Tab};
use jawb_policy::purchase::page::Page;

use super::ledger::site;
use crate::{Daemon, now_ms};

const PATIENCE: Duration = Duration::from_secs(10);

/// Looks for the signs of a checkout. In one, or with `read`, it reads the page's lines too.
///
/// It returns false if the page could not be asked. What was last seen of it then stands.
pub async fn look(daemon: &Daemon, tab: &Tab, read: bool) -> bool {
    let job = Job::new(PATIENCE);
    let (document, url) = (tab.document(), tab.url());
    let Ok(Some(signs)) = tab.signs(&job).await else { return false };
    let mut page = Page::new(&url, &signs).under(&daemon.settings().pack, &signs.forms);
    let session = tab.session.id;
    let in_context = daemon.ledger.change(|books| {
        let own = site(&url)?;
        if page.takes_payment {
            books.contexts.sign(session, own.clone(), now_ms());
        }
        books.contexts.holds(Some(session), &own, now_ms()).then_some(())
    });
    let scripted = daemon.ledger.with(&tab.id, |book| book.act().is_some_and(|act| act.script));
    let wanted = read
        || scripted
        || signs.names_card
        || in_context.is_some()
        || page.is_on_checkout_path()
        || !page.marked.is_empty();
    let lines = if wanted { tab.lines(&job).await.unwrap_or_default() } else { Vec::new() };
    page.read(&lines);
    daemon.ledger.change(|books| {
        site(&url)
            .filter(|_| page.starts_context())
            .into_iter()
            .for_each(|own| books.contexts.sign(session, own, now_ms()));
        let book = books.of(&tab.id);
        // The button that a script has pressed may by now be a spinner.
        page.offers_purchase |= scripted && book.page.offers_purchase;
        if let Some(order) = &mut book.order
            && (order.site != site(&url) || page.foreign_frames.iter().any(|frame| !order.frames.contains(frame)))
        {
            order.allowance.challenge(now_ms());
        }
        (book.page, book.lines, book.document, book.looked_ms) = (page, lines, Some(document), now_ms());
    });
    true
}

/// After an approved order: watches for a bank's challenge, which a person may answer while no command runs.
pub async fn watch_for_challenge(daemon: &Daemon, tab: &Tab) {
    while daemon.ledger.with(&tab.id, |book| book.order.as_ref().is_some_and(|order| order.allowance.lasts(now_ms()))) {
        tokio::select! {
            _ = tab.ended() => return,
            () = tokio::time::sleep(Duration::from_secs(5)) => drop(tokio::time::timeout(PATIENCE, look(daemon, tab, false)).await),
        }
    }
}
