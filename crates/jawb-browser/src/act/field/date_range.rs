//! Gives two dates to a field whose calendar takes a range: a person presses the first day, and then the last.

use jawb_protocol::Result;
use serde_json::json;

use super::date::{MOST_PRESSES_AT_ALL, TO_SHOW, is_date};
use super::search::Fit;
use super::select::Choosing;
use super::steps::{Steps, not_taken};
use super::{FieldKind, Kind};
use crate::act::verify::Expect;
use crate::tab::Node;

/// What may stand between the two dates.
const SEPARATORS: [&str; 8] = ["/", "-", "–", "~", "..", ",", "to", ""];

pub struct DateRange {
    first: String,
    last: String,
    /// The text as it was given, for a field that turns out to have no calendar.
    given: String,
}

impl DateRange {
    /// Reads two dates of the form YYYY-MM-DD, such as `2027-03-14/2027-03-20`.
    pub fn parse(value: &str) -> Option<Self> {
        let length = "YYYY-MM-DD".len();
        let (first, rest) = value.trim().split_at_checked(length)?;
        let (separator, last) = rest.split_at_checked(rest.len().checked_sub(length)?)?;
        let is_range =
            is_date(first) && is_date(last) && !separator.is_empty() && SEPARATORS.contains(&separator.trim());
        is_range.then(|| Self { first: first.into(), last: last.into(), given: value.trim().into() })
    }
}

impl Steps<'_> {
    pub(super) async fn set_date_range(&self, node: Node, field: &FieldKind, range: DateRange) -> Result<Expect> {
        let before = self.tab.describe(node).await?.element;
        self.ask::<()>(node, "beginChoosing", &[]).await?;
        if !self.open_calendar(node).await? {
            // The range may simply be the label of an option.
            if field.kind == Kind::Choice || self.fit(node, &range.given).await? == Fit::Exactly {
                return self.choose(node, &[range.given], Choosing::Option).await;
            }
            self.ask::<()>(node, "checkWritable", &[json!(null)]).await?;
            // The press may have opened a list of ranges, which `fill_text` would take for part of the page.
            self.warn_of_open_picker(node).await?;
            return self.fill_text(node, range.given, true).await;
        }
        self.begin_giving_value();
        let picked = self.pick_both_days(node, &range).await;
        self.close_calendar(node).await?;
        let dates = [json!(range.first), json!(range.last)];
        let shows_both = || self.ask::<bool>(node, "showsRange", &dates);
        let error = match picked {
            Ok(()) if self.until(node, TO_SHOW, shows_both).await? => return Ok(Expect::Anything),
            Ok(()) => not_taken("both days were clicked, and the control does not show that range".into()),
            Err(error) => error,
        };
        Err(self.with_stray_value(error, node, &before).await)
    }

    async fn pick_both_days(&self, node: Node, DateRange { first, last, .. }: &DateRange) -> Result<()> {
        for date in [first, last] {
            if !self.pick_day(node, date, MOST_PRESSES_AT_ALL).await? {
                return Err(not_taken(format!(
                    "the calendar could not be brought to {date}; it may take only one date"
                )));
            }
        }
        self.confirm_calendar(node).await
    }
}

#[cfg(test)]
mod tests {
    use super::DateRange;

    #[test]
    fn two_dates_are_a_range_and_other_text_is_not() {
        for between in ["/", " to ", " - ", "–", " ~ ", "..", ", ", " "] {
            let range = DateRange::parse(&format!(" 2027-03-14{between}2027-03-20 ")).unwrap();
            assert_eq!([range.first, range.last], ["2027-03-14", "2027-03-20"]);
        }
        for text in ["2027-03-14", "2027-03-142027-03-20", "2027-03-14 or 2027-03-20", "ééééé€€€€€€", "2027-03-14/20"]
        {
            assert!(DateRange::parse(text).is_none(), "{text}");
        }
    }
}
