//! Picks options in a widget that the page draws, and checks that the widget shows them once it has been left.

use std::time::Duration;

use jawb_protocol::text::excerpt;
use jawb_protocol::{Reason, Result, Warning, hint};
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::search::{Fit, Found};
use super::steps::{Steps, not_taken};
use crate::act::verify::Expect;
use crate::see::RawItem;
use crate::tab::Node;

/// A widget may draw its new value, or close its popup, this much later.
const TO_SHOW: Duration = Duration::from_millis(400);

/// What to do with words that name no option outright.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choosing {
    /// Look further for an option, and fail if there is none.
    Option,
    /// As `Option`, but enter the words if the widget offers nothing for them. This is `select` in a field for tags.
    OptionOrChip,
    /// Keep the words as they are. This is `fill` in a field that suggests.
    OptionOrText,
}

/// A pick that the widget does not show.
#[derive(Deserialize)]
struct Unshown {
    label: String,
    verdict: Verdict,
}

#[derive(PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Refused,
    Unknown,
}

impl Steps<'_> {
    pub(super) async fn choose(&self, widget: Node, options: &[String], choosing: Choosing) -> Result<Expect> {
        self.ask::<()>(widget, "beginChoosing", &[]).await?;
        let typed_before: String = self.ask(widget, "typedText", &[]).await?;
        for wanted in options {
            match self.pick(widget, wanted, choosing, &typed_before).await {
                Ok(None) => {}
                Ok(Some(expect)) => return Ok(expect),
                Err(error) => {
                    // The first error says more than one in tidying up would.
                    let _ = self.close(widget).await;
                    return Err(error);
                }
            }
        }
        if self.tab.unless_leaving(self.judge_picks(widget)).await?.is_none() {
            self.job.warn(Warning::unverified("the control was drawn anew, so its choice was not read back"));
        }
        Ok(Expect::Anything)
    }

    /// Picks one option. If the words are left as text in the field instead, returns what is expected of the field.
    pub(super) async fn pick(
        &self,
        widget: Node,
        wanted: &str,
        choosing: Choosing,
        typed_before: &str,
    ) -> Result<Option<Expect>> {
        let (field, fit) = match self.search_by_typing(widget, wanted).await? {
            Some(Found::Option(label)) => return self.press_option(widget, &label, &label).await.map(|()| None),
            Some(Found::Typed(field, fit)) => (Some(field), fit),
            None => (None, Fit::None),
        };
        // A select with several choices may leave those out of its list.
        if self.ask(widget, "hadChoice", &[wanted.into()]).await? {
            return self.ask_frame(widget, "noteEntered", json!([wanted])).await.map(|()| None);
        }
        if choosing != Choosing::Option
            && let Some(label) = self.ask::<Option<String>>(widget, "labelThatAdds", &[wanted.into()]).await?
        {
            return self.press_option(widget, &label, wanted).await.map(|()| None);
        }
        match (choosing, fit, field) {
            (Choosing::OptionOrText, ..) => return self.keep_text(widget, wanted, fit, typed_before).await.map(Some),
            (Choosing::OptionOrChip, Fit::Closed, _) => {
                self.enter().await?;
                self.rest(widget).await?;
                if self.ask(widget, "hasBecomeChips", &[wanted.into()]).await? {
                    return self.ask_frame(widget, "noteEntered", json!([wanted])).await.map(|()| None);
                }
            }
            _ => {}
        }
        // What was typed may have matched nothing because the widget searches by something other than its labels.
        if let Some(field) = field.filter(|_| fit != Fit::Partly) {
            self.retype(field, if field == widget { typed_before } else { "" }).await?;
            self.rest(widget).await?;
        }
        let label = self.search_by_scrolling(widget, wanted).await?;
        self.press_option(widget, &label, &label).await.map(|()| None)
    }

    /// Presses the option `label`, after which the widget should show `shown`.
    async fn press_option(&self, widget: Node, label: &str, shown: &str) -> Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct ToPress {
            option: RawItem,
            is_chosen: bool,
        }
        let began = Instant::now();
        // Scrolling to an option can make a virtual list reuse or replace its element, so the option is found again.
        for tries_left in (0..4).rev() {
            let ToPress { option, is_chosen } = self.ask(widget, "optionToPress", &[label.into()]).await?;
            if is_chosen {
                break;
            }
            let aim = match self.aim(Node { key: option.key, ..widget }).await {
                Err(error) if error.has_reason(Reason::Stale) && tries_left > 0 => continue,
                aim => aim?,
            };
            let again: ToPress = self.ask(widget, "optionToPress", &[label.into()]).await?;
            if again.option.key == option.key {
                self.begin_giving_value();
                self.tab.click(aim, self.vet, self.job).await?;
                break;
            }
        }
        self.tab.settle(Some(widget), began, self.job).await?;
        self.tab.unless_leaving(self.ask::<()>(widget, "notePressed", &[shown.into()])).await.map(drop)
    }

    /// Ends a `fill` whose text names no option. The field must keep the text, or make a chip of it.
    async fn keep_text(&self, field: Node, text: &str, fit: Fit, typed_before: &str) -> Result<Expect> {
        let is_chip = || async move { self.ask::<bool>(field, "hasBecomeChips", &[text.into()]).await };
        if is_chip().await? {
            return Ok(Expect::Anything);
        }
        if self.is_date_for_calendar(field, text).await? {
            self.commit_date_text(field, text, typed_before).await?;
            return Ok(Expect::Value { before: typed_before.into(), wanted: text.into() });
        }
        if fit != Fit::Closed {
            // Enter would take whichever suggestion is first, so the list stays open for the caller.
            self.job.warn(Warning::unverified(hint![
                "the text is typed, and none of the suggestions is chosen; the page may need one, which ",
                command("select"),
                " picks, or may take the text with ",
                command("press Enter")
            ]));
            return Ok(Expect::Value { before: typed_before.into(), wanted: text.into() });
        }
        let found_nothing: bool = self.ask(field, "saysNothingFound", &[]).await?;
        self.enter_if_harmless().await?;
        self.rest(field).await?;
        let had_focus = self.leave(field).await?;
        let is_kept = is_chip().await? || self.ask::<String>(field, "typedText", &[]).await?.trim() == text.trim();
        if !is_kept {
            return Err(not_taken(format!("the field has no option {}, and did not keep the text", excerpt(text))));
        }
        if found_nothing && !is_chip().await? {
            self.job.warn(Warning::unverified(
                "the text is typed, and the field has no option for it; the page may need one",
            ));
        }
        self.come_back(field, had_focus).await.map(|()| Expect::Anything)
    }

    async fn judge_picks(&self, widget: Node) -> Result<()> {
        if let Some(button) = self.find(widget, "listConfirmation").await? {
            self.click(button).await?;
            self.rest(widget).await?;
        }
        let had_focus = self.close(widget).await?;
        let unshown = || async move { self.ask::<Option<Unshown>>(widget, "firstUnshownPick", &[]).await };
        if unshown().await?.is_some() {
            self.until(widget, TO_SHOW, || async { Ok(unshown().await?.is_none()) }).await?;
        }
        match unshown().await? {
            Some(Unshown { label, verdict: Verdict::Refused }) => {
                let message = format!("the option {} was clicked, and the control does not show it", excerpt(&label));
                return Err(not_taken(message));
            }
            Some(Unshown { label, verdict: Verdict::Unknown }) => {
                let message =
                    format!("{} was clicked, and the control does not say whether it took it", excerpt(&label));
                self.job.warn(Warning::unverified(message));
            }
            None => {}
        }
        self.come_back(widget, had_focus).await
    }

    /// Leaves the widget, and closes its popup if that stays open. Returns whether the widget had the focus.
    pub(super) async fn close(&self, widget: Node) -> Result<bool> {
        let is_closed = || async move { Ok(!self.ask::<bool>(widget, "isOpen", &[]).await?) };
        let had_focus = self.leave(widget).await?;
        // Escape would close the dialog around a widget whose popup is closing by itself, so that gets its time first.
        if is_closed().await? || self.until(widget, TO_SHOW / 2, is_closed).await? {
            return Ok(had_focus);
        }
        if had_focus {
            self.tab.focus(widget, "end").await?;
        }
        self.key("Escape").await?;
        if !self.until(widget, TO_SHOW, is_closed).await? {
            // If the popup covers the widget, it stays open, and the diff shows it.
            let _ = self.click(widget).await;
        }
        self.leave(widget).await.map(|_| had_focus)
    }

    /// Gives the focus back, so that a later `press Enter` goes to this field. Some fields open on focus, and lose it again.
    async fn come_back(&self, widget: Node, had_focus: bool) -> Result<()> {
        if had_focus && self.tab.focus(widget, "end").await.is_ok() {
            self.rest(widget).await?;
            if self.ask(widget, "isOpen", &[]).await? {
                self.close(widget).await?;
            }
        }
        Ok(())
    }
}
