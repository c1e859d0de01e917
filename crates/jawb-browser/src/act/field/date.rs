//! Gives a date to a field that may have a calendar. The calendar is used where it can be, because the page then writes
//! the date in its own format, and refuses a day that it does not offer.

use std::time::Duration;

use jawb_protocol::text::{cut, quote};
use jawb_protocol::{Code, Element, Error, Reason, Result, Warning, hint};
use serde::Deserialize;
use serde_json::json;

use super::search::Fit;
use super::select::Choosing;
use super::steps::{Steps, not_taken};
use super::{FieldKind, Kind};
use crate::act::verify::Expect;
use crate::tab::Node;

const FOR_A_CALENDAR: Duration = Duration::from_millis(250);
const TO_FADE: Duration = Duration::from_millis(600);
pub(super) const TO_SHOW: Duration = Duration::from_millis(400);
/// A date that is more presses away than this is typed, if the field takes text.
const MOST_PRESSES: u32 = 18;
/// A date that is more presses away than this cannot be reached before the command's time is up.
pub(super) const MOST_PRESSES_AT_ALL: u32 = 240;
const MOST_STEPS: usize = 300;
/// A longer text is no date, and no range of dates.
const LONGEST_DATE: usize = 60;

/// What `nextCalendarStep` in `dates.js` says to do.
#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
enum Step {
    Closed,
    Scrolled,
    Pick { key: u32 },
    TypeYear { key: u32 },
    SelectYear { key: u32 },
    Turn { key: u32, presses: u32 },
}

/// Whether `value` has the form YYYY-MM-DD.
pub fn is_date(value: &str) -> bool {
    let is_number = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
    let parts: Vec<_> = value.trim().split('-').collect();
    parts.iter().all(is_number) && parts.iter().map(|part| part.len()).eq([4, 2, 2])
}

/// Whether `text` may be a date or a time in some format: it has a year and a day, three short numbers, or `HH:MM`.
pub fn looks_like_date(text: &str) -> bool {
    let numbers: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()).collect();
    let short = numbers.iter().filter(|number| number.len() <= 2).count();
    let has_year = numbers.iter().any(|number| number.len() == 4 && ("1800".."2200").contains(number));
    let is_amount = text.trim().parse::<f64>().is_ok();
    !is_amount
        && text.len() <= LONGEST_DATE
        && (short >= 3 || (has_year && short >= 1) || (short == 2 && text.contains(':')))
}

/// Whether `date`, which has the form YYYY-MM-DD, is another date with its day and its month swapped.
fn could_be_swapped(date: &str) -> bool {
    matches!(date.split('-').collect::<Vec<_>>()[..], [_, month, day] if day <= "12" && day != month)
}

impl Steps<'_> {
    pub(super) async fn set_date(&self, node: Node, field: &FieldKind, date: String) -> Result<Expect> {
        let before = self.tab.describe(node).await?.element;
        let expect = match self.give_date(node, field, date.clone()).await {
            Ok(expect) => expect,
            Err(error) => return Err(self.with_stray_value(error, node, &before).await),
        };
        if !could_be_swapped(&date) {
            return Ok(expect);
        }
        let after = self.tab.unless_leaving(self.tab.describe(node)).await?.map(|item| item.element);
        let is_unchanged = after.is_some_and(|after| after.value == before.value && after.label == before.label);
        if is_unchanged && before.value.as_deref() != Some(&date) {
            let message = "the field shows what it showed before, and its day and its month may be the other way round";
            self.job.warn(Warning::unverified(message));
        }
        Ok(expect)
    }

    /// Adds to `error` what the field shows, if the steps before the error have left it with another value.
    pub(super) async fn with_stray_value(&self, mut error: Error, node: Node, before: &Element) -> Error {
        if let Ok(item) = self.tab.describe(node).await
            && item.element.value != before.value
        {
            let shown = quote(&cut(item.element.value.as_deref().unwrap_or_default(), 200));
            if !error.message.contains(&shown) {
                error.message = format!("{}; the field has changed, and now shows {shown}", error.message);
            }
        }
        error
    }

    /// Whether `text` looks like a date, and `field` has a calendar open, or a clock with a button that confirms it.
    pub(super) async fn is_date_for_calendar(&self, field: Node, text: &str) -> Result<bool> {
        if !looks_like_date(text) {
            return Ok(false);
        }
        let is_open = || async move {
            Ok(self.shows_calendar(field).await? || self.find(field, "calendarConfirmation").await?.is_some())
        };
        let looking = self.until(field, FOR_A_CALENDAR, is_open);
        Ok(self.tab.unless_leaving(looking).await?.unwrap_or(false))
    }

    /// Fills a plain field with a date or a time in the field's own format. `leaves` is as for [`Self::fill_text`].
    pub(super) async fn fill_date_text(&self, field: Node, text: String, leaves: bool) -> Result<Expect> {
        let before = self.note_before(field).await?;
        self.replace_text(field, &text).await?;
        if self.is_date_for_calendar(field, &text).await? {
            self.commit_date_text(field, &text, &before).await?;
        } else if leaves {
            self.ask::<()>(field, "commit", &[]).await?;
        }
        self.warn_of_open_picker(field).await?;
        Ok(Expect::Value { before, wanted: text })
    }

    /// Confirms and leaves a field with a calendar, which takes or drops its text only then. One that goes back to what
    /// it had `before` may want Enter first.
    pub(super) async fn commit_date_text(&self, field: Node, text: &str, before: &str) -> Result<()> {
        self.confirm_calendar(field).await?;
        self.close_calendar(field).await?;
        let kept: String = self.ask(field, "typedText", &[]).await?;
        if kept != text && (kept.is_empty() || kept == before) {
            self.retype(field, text).await?;
            self.enter_if_harmless().await?;
            self.close_calendar(field).await?;
        }
        Ok(())
    }

    /// Warns that text which was typed or pasted is still only in a field whose calendar is open.
    pub(super) async fn warn_of_open_calendar(&self, field: Node, text: &str) -> Result<()> {
        if self.is_date_for_calendar(field, text).await? {
            self.job.warn(Warning::unverified(hint![
                "the field's calendar is open, and the page may take the date only once the field is left; ",
                command("fill"),
                " does that"
            ]));
        }
        Ok(())
    }

    async fn give_date(&self, node: Node, field: &FieldKind, date: String) -> Result<Expect> {
        let takes_text = field.kind == Kind::Line && !field.is_read_only;
        self.ask::<()>(node, "beginChoosing", &[]).await?;
        if !self.open_calendar(node).await? {
            // The date may simply be the label of an option.
            if field.kind == Kind::Choice || self.fit(node, &date).await? == Fit::Exactly {
                return self.choose(node, &[date], Choosing::Option).await;
            }
            self.ask::<()>(node, "checkWritable", &[json!(null)]).await?;
            let forms = self.forms_of_date(node, &date).await?;
            self.type_date(node, forms.first().unwrap_or(&date), &date).await?;
            return self.judge_date(node, &date).await;
        }
        self.begin_giving_value();
        let mut picked =
            self.pick_only_day(node, &date, if takes_text { MOST_PRESSES } else { MOST_PRESSES_AT_ALL }).await;
        if takes_text && matches!(picked, Ok(false)) {
            picked = self.type_for_calendar(node, &date).await;
        }
        self.close_calendar(node).await?;
        match picked {
            Err(error) if error.has_reason(Reason::DisabledOption) => {
                let message = format!("the calendar does not offer {date}");
                Err(Error::new(Code::NotActionable, message, hint!["Click the field to see which days it offers."])
                    .with_reason(Reason::DisabledOption))
            }
            Err(error) => Err(error),
            Ok(true) => self.judge_date(node, &date).await,
            Ok(false) => Err(not_taken(format!("the calendar could not be brought to {date}"))),
        }
    }

    async fn forms_of_date(&self, node: Node, date: &str) -> Result<Vec<String>> {
        self.ask(node, "formsOfDate", &[date.into()]).await
    }

    /// Types the date in one form after another. A field may keep text that its picker has not understood, so a form
    /// counts only if the calendar then opens at that month. If none does, the calendar is turned all the way.
    async fn type_for_calendar(&self, node: Node, date: &str) -> Result<bool> {
        let before: String = self.ask(node, "typedText", &[]).await?;
        self.close_calendar(node).await?;
        for text in self.forms_of_date(node, date).await? {
            self.type_date(node, &text, date).await?;
            // A calendar that stays open may go on showing the month of an earlier text.
            self.close_calendar(node).await?;
            if self.shows_date(node, date).await? {
                let is_there = || async move { self.ask::<bool>(node, "showsMonthOf", &[date.into()]).await };
                if self.open_calendar(node).await? && self.until(node, FOR_A_CALENDAR, is_there).await? {
                    return Ok(true);
                }
            }
        }
        self.retype(node, &before).await?;
        self.leave(node).await?;
        Ok(self.open_calendar(node).await? && self.pick_only_day(node, date, MOST_PRESSES_AT_ALL).await?)
    }

    pub(super) async fn shows_calendar(&self, node: Node) -> Result<bool> {
        self.ask(node, "showsCalendar", &[]).await
    }

    async fn shows_date(&self, node: Node, date: &str) -> Result<bool> {
        self.ask(node, "showsDate", &[date.into()]).await
    }

    pub(super) async fn open_calendar(&self, node: Node) -> Result<bool> {
        if !self.shows_calendar(node).await? {
            self.click(node).await?;
        }
        self.until(node, FOR_A_CALENDAR, || self.shows_calendar(node)).await
    }

    pub(super) async fn close_calendar(&self, node: Node) -> Result<()> {
        let is_closed = || async move { Ok(!self.shows_calendar(node).await?) };
        self.leave(node).await?;
        if !self.until(node, FOR_A_CALENDAR, is_closed).await? && self.ask(node, "hasPopup", &[]).await? {
            let _ = self.tab.focus(node, "end").await;
            self.key("Escape").await?;
            self.leave(node).await?;
            self.until(node, TO_FADE, is_closed).await?;
        }
        Ok(())
    }

    /// Turns the calendar to the date, and presses its day. Gives up on a date that is more than `most_presses` away.
    pub(super) async fn pick_day(&self, node: Node, date: &str, most_presses: u32) -> Result<bool> {
        let year = date.split('-').next().unwrap_or_default();
        self.ask_frame::<()>(node, "beginTurning", json!([])).await?;
        for _ in 0..MOST_STEPS {
            match self.ask(node, "nextCalendarStep", &[date.into()]).await? {
                Step::Closed => return Ok(false),
                Step::Scrolled => {}
                Step::Turn { presses, .. } if presses > most_presses => return Ok(false),
                Step::Turn { key, .. } => self.click(Node { key, ..node }).await?,
                Step::TypeYear { key } => self.retype(Node { key, ..node }, year).await?,
                Step::SelectYear { key } => {
                    self.ask::<String>(Node { key, ..node }, "selectNative", &[json!([year])]).await?;
                }
                Step::Pick { key } => {
                    match self.click(Node { key, ..node }).await {
                        // Scrolling to the day has had the calendar draw it anew.
                        Err(error) if error.has_reason(Reason::Stale) => continue,
                        clicked => clicked?,
                    }
                    self.rest(node).await?;
                    return Ok(true);
                }
            }
            self.rest(node).await?;
        }
        Ok(false)
    }

    /// Presses the button with which the calendar takes what has been picked, if it has one.
    pub(super) async fn confirm_calendar(&self, node: Node) -> Result<()> {
        if let Some(button) = self.find(node, "calendarConfirmation").await? {
            self.click(button).await?;
            self.rest(node).await?;
        }
        Ok(())
    }

    /// Like [`Self::pick_day`], for a calendar that takes one date.
    async fn pick_only_day(&self, node: Node, date: &str, most_presses: u32) -> Result<bool> {
        let is_picked = self.pick_day(node, date, most_presses).await?;
        if is_picked {
            self.confirm_calendar(node).await?;
        }
        Ok(is_picked)
    }

    /// Types `text`, which is a form of `date`, and leaves the field. A field that drops the text then may want Enter first.
    async fn type_date(&self, node: Node, text: &str, date: &str) -> Result<()> {
        self.replace_text(node, text).await?;
        self.leave(node).await?;
        if !self.shows_date(node, date).await? {
            self.retype(node, text).await?;
            self.enter_if_harmless().await?;
            self.leave(node).await?;
        }
        Ok(())
    }

    async fn judge_date(&self, node: Node, date: &str) -> Result<Expect> {
        if self.until(node, TO_SHOW, || self.shows_date(node, date)).await? {
            return Ok(Expect::Anything);
        }
        let element = self.tab.describe(node).await?.element;
        let shown = element.value.unwrap_or(if element.role == "button" { element.label } else { String::new() });
        let message = format!("the field did not take that date, and shows {}", quote(&cut(&shown, 200)));
        let hint = hint![
            "If the field takes a range, give both dates as YYYY-MM-DD/YYYY-MM-DD. Otherwise ",
            run("observe"),
            " before you repeat it."
        ];
        Err(Error::new(Code::NoEffect, message, hint).with_reason(Reason::ValueUnchanged))
    }
}
