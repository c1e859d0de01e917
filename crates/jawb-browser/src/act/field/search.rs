//! Makes a widget show an option: by opening it, by typing, by scrolling its list and by opening a tree's branches.

use std::time::Duration;

use jawb_protocol::{Reason, Result, Warning};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::steps::Steps;
use crate::tab::Node;

/// How long a list may take to open, or to answer what was typed, while no request is under way.
const FOR_OPTIONS: Duration = Duration::from_millis(1000);
const FOR_A_REQUEST: Duration = Duration::from_secs(5);
const FOR_A_LONG_LIST: Duration = Duration::from_secs(12);

/// How well the options that are showing fit the words that are wanted.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    /// No option is showing.
    Closed,
    None,
    /// The words are part of a label. A better option may be further down the list.
    Partly,
    Exactly,
}

/// What a search has come to.
pub enum Found {
    /// The option with this label is showing.
    Option(String),
    /// No option has the words, which are still in the widget's text field.
    Typed(Node, Fit),
}

impl Steps<'_> {
    pub(super) async fn fit(&self, widget: Node, wanted: &str) -> Result<Fit> {
        self.ask(widget, "fitOfOptions", &[wanted.into()]).await
    }

    /// Waits until `is_enough` holds for the options, and no request that may bring others is under way.
    async fn await_fit(
        &self,
        widget: Node,
        wanted: &str,
        patience: Duration,
        is_enough: fn(Fit) -> bool,
    ) -> Result<Fit> {
        let (began, latest) = (Instant::now(), self.job.patience(FOR_A_REQUEST));
        let give_up = self.job.patience(patience);
        loop {
            let is_loading = self.tab.state().requests.awaited(Some(began - FOR_OPTIONS)).next().is_some();
            self.rest(widget).await?;
            let fit = self.fit(widget, wanted).await?;
            let has_waited = !is_loading && (is_enough(fit) || Instant::now() >= give_up);
            if fit == Fit::Exactly || has_waited || Instant::now() >= latest {
                return Ok(fit);
            }
        }
    }

    /// Clicks the widget, unless it is showing options.
    async fn open(&self, widget: Node, wanted: &str) -> Result<Fit> {
        let fit = self.fit(widget, wanted).await?;
        if fit != Fit::Closed || self.ask(widget, "isOpen", &[]).await? {
            return Ok(fit);
        }
        self.click(widget).await?;
        self.rest(widget).await?;
        // A field that takes text may show nothing until something is typed.
        let can_type = self.find(widget, "searchFieldOf").await?.is_some();
        let patience = if can_type { Duration::ZERO } else { FOR_OPTIONS };
        self.await_fit(widget, wanted, patience, |fit| fit != Fit::Closed).await
    }

    /// Opens the widget, and types `wanted` if that is what it takes. Returns `None` if it has no text field.
    pub(super) async fn search_by_typing(&self, widget: Node, wanted: &str) -> Result<Option<Found>> {
        if self.open(widget, wanted).await? == Fit::Exactly {
            return self.label_named(widget, wanted).await.map(|label| Some(Found::Option(label)));
        }
        let Some(field) = self.find(widget, "searchFieldOf").await? else { return Ok(None) };
        self.retype(field, wanted).await?;
        let fit = self.await_fit(widget, wanted, FOR_OPTIONS, |fit| fit == Fit::Partly).await?;
        if fit == Fit::Exactly {
            return self.label_named(widget, wanted).await.map(|label| Some(Found::Option(label)));
        }
        Ok(Some(Found::Typed(field, fit)))
    }

    /// Goes through the whole list, and brings the option that `wanted` names into it.
    pub(super) async fn search_by_scrolling(&self, widget: Node, wanted: &str) -> Result<String> {
        let is_found = self.open(widget, wanted).await? == Fit::Exactly || self.scan(widget, wanted).await?;
        let label = self.label_named(widget, wanted).await?;
        if !is_found && self.fit(widget, &label).await? != Fit::Exactly {
            self.scan(widget, &label).await?;
        }
        Ok(label)
    }

    async fn label_named(&self, widget: Node, wanted: &str) -> Result<String> {
        self.ask_frame(widget, "labelNamed", json!([wanted])).await
    }

    /// Scrolls from the list's start, and opens a tree's branches on the way. Returns whether `wanted` has shown up.
    async fn scan(&self, widget: Node, wanted: &str) -> Result<bool> {
        let give_up = self.job.patience(FOR_A_LONG_LIST);
        self.ask::<bool>(widget, "scrollOptions", &[true.into()]).await?;
        while Instant::now() < give_up {
            // A virtual list may show nothing for a moment, and one without end loads more as it is scrolled.
            match self.await_fit(widget, wanted, Duration::from_millis(100), |fit| fit != Fit::Closed).await? {
                Fit::Exactly => return Ok(true),
                Fit::Closed => return Ok(false),
                Fit::None | Fit::Partly => {}
            }
            if let Some(arrow) = self.find(widget, "nextBranch").await? {
                match self.click(arrow).await {
                    // The tree has been drawn anew, and the next round finds the new arrow.
                    Err(error) if error.has_reason(Reason::Stale) => {}
                    clicked => clicked?,
                }
            } else if !self.ask::<bool>(widget, "scrollOptions", &[false.into()]).await? {
                return Ok(false);
            }
        }
        self.job.warn(Warning::truncated("the list is too long to go through, so only its start was searched"));
        Ok(false)
    }
}
