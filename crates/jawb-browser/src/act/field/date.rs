//! Gives a date to a field that may have a calendar. The calendar is used where it can be, because the page then writes
//! the date in its own format, and refuses a day that it does not offer.

use std::time::Duration;

use jawb_protocol::text::{cut, quote};
use jawb_protocol::{Code, Error, Reason, Result, hint};
use serde::Deserialize;
use serde_json::json;

use super::search::Fit;
use super::select::Choosing;
use super::steps::{Steps, not_taken};
use super::{FieldKind, Kind};
use crate::act::verify::Expect;
use crate::tab::Node;

const FOR_A_CALENDAR: Duration = Duration::from_millis(250);
const TO_SHOW: Duration = Duration::from_millis(400);
/// A date that is more presses away than this is typed, if the field takes text.
const MOST_PRESSES: u32 = 18;
const MOST_STEPS: usize = 400;

/// What `nextCalendarStep` in `dates.js` says to do.
#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
enum Step {
    Closed,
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

impl Steps<'_> {
    pub(super) async fn set_date(&self, node: Node, field: &FieldKind, date: String) -> Result<Expect> {
        let takes_text = field.kind == Kind::Line && !field.is_read_only;
        self.ask::<()>(node, "beginChoosing", &[]).await?;
        if !self.open_calendar(node).await? {
            // The date may simply be the label of an option.
            if field.kind == Kind::Choice || self.fit(node, &date).await? == Fit::Exactly {
                return self.choose(node, &[date], Choosing::Option).await;
            }
            self.ask::<()>(node, "checkWritable", &[json!(null)]).await?;
            self.type_date(node, &date).await?;
            return self.judge_date(node, &date).await;
        }
        let mut picked = self.pick_day(node, &date, takes_text).await;
        if matches!(picked, Ok(false)) {
            self.type_date(node, &date).await?;
            if !self.shows_date(node, &date).await? && self.open_calendar(node).await? {
                picked = self.pick_day(node, &date, false).await;
            }
        }
        self.close_calendar(node).await?;
        match picked {
            Err(error) if error.has_reason(Reason::DisabledOption) => {
                let message = format!("the calendar does not offer {date}");
                Err(Error::new(Code::NotActionable, message, hint!["Click the field to see which days it offers."])
                    .with_reason(Reason::DisabledOption))
            }
            Err(error) => Err(error),
            Ok(_) => self.judge_date(node, &date).await,
        }
    }

    async fn shows_calendar(&self, node: Node) -> Result<bool> {
        self.ask(node, "showsCalendar", &[]).await
    }

    async fn shows_date(&self, node: Node, date: &str) -> Result<bool> {
        self.ask(node, "showsDate", &[date.into()]).await
    }

    async fn open_calendar(&self, node: Node) -> Result<bool> {
        if !self.shows_calendar(node).await? {
            self.click(node).await?;
        }
        self.until(node, FOR_A_CALENDAR, || self.shows_calendar(node)).await
    }

    async fn close_calendar(&self, node: Node) -> Result<()> {
        let is_closed = || async move { Ok(!self.shows_calendar(node).await?) };
        self.leave(node).await?;
        if !self.until(node, FOR_A_CALENDAR, is_closed).await? && self.ask(node, "hasPopup", &[]).await? {
            let _ = self.tab.focus(node, "end").await;
            self.key("Escape").await?;
            self.leave(node).await?;
        }
        Ok(())
    }

    /// Turns the calendar to the date, and presses its day. With `may_type`, gives up on a date that is far away.
    async fn pick_day(&self, node: Node, date: &str, may_type: bool) -> Result<bool> {
        let year = date.split('-').next().unwrap_or_default();
        self.ask_frame::<()>(node, "beginTurning", json!([])).await?;
        for _ in 0..MOST_STEPS {
            match self.ask(node, "nextCalendarStep", &[date.into()]).await? {
                Step::Closed => return Ok(false),
                Step::Turn { presses, .. } if may_type && presses > MOST_PRESSES => return Ok(false),
                Step::Turn { key, .. } => self.click(Node { key, ..node }).await?,
                Step::TypeYear { key } => self.retype(Node { key, ..node }, year).await?,
                Step::SelectYear { key } => {
                    self.ask::<String>(Node { key, ..node }, "selectNative", &[json!([year])]).await?;
                }
                Step::Pick { key } => {
                    self.click(Node { key, ..node }).await?;
                    self.rest(node).await?;
                    if let Some(button) = self.find(node, "calendarConfirmation").await? {
                        self.click(button).await?;
                        self.rest(node).await?;
                    }
                    return Ok(true);
                }
            }
            self.rest(node).await?;
        }
        Ok(false)
    }

    /// Types the date and leaves the field. A field that drops the text then may want Enter first.
    async fn type_date(&self, node: Node, date: &str) -> Result<()> {
        let text: String = self.ask(node, "inFieldFormat", &[date.into()]).await?;
        self.replace_text(node, &text).await?;
        self.leave(node).await?;
        if !self.shows_date(node, date).await? {
            self.retype(node, &text).await?;
            self.enter().await?;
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
        Err(not_taken(format!("the field did not take that date, and shows {}", quote(&cut(&shown, 200)))))
    }
}
