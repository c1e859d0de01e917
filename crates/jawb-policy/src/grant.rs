//! Decides when a grant, which lets a key use a stored secret, is valid.

use jawb_protocol::commands::Grant;

const DAY_MINUTES: u64 = 24 * 60;

/// Parses `HH:MM-HH:MM` into its start and its exclusive end, in minutes after midnight. The window may span midnight.
pub fn window(written: &str) -> Option<(u64, u64)> {
    let (start, end) = written.split_once('-')?;
    let start = minute_of_day(start)?;
    let end = minute_of_day(end)?;
    if start == end { None } else { Some((start, end)) }
}

/// Parses `HH:MM`. `24:00` is the same as `00:00`.
fn minute_of_day(time: &str) -> Option<u64> {
    let (hours, minutes) = time.trim().split_once(':')?;
    let hours = u64::from(hours.parse::<u8>().ok()?);
    let minutes = minutes.parse::<u64>().ok().filter(|minutes| *minutes < 60)?;
    let total = hours * 60 + minutes;
    if total > DAY_MINUTES { None } else { Some(total % DAY_MINUTES) }
}

fn has_expired(grant: &Grant, now_ms: u64) -> bool {
    now_ms >= grant.created_ms + grant.terms.expires_in_s * 1000
}

/// Whether the grant has neither expired nor been used up.
pub fn lasts(grant: &Grant, now_ms: u64) -> bool {
    grant.used < grant.terms.uses && !has_expired(grant, now_ms)
}

/// The reason why the grant is not valid at this time, if there is one. The number of uses is not checked.
pub fn untimely(grant: &Grant, now_ms: u64) -> Option<&'static str> {
    if has_expired(grant, now_ms) {
        return Some("its grant has expired");
    }
    let minutes_since = |start: u64, minute: u64| (minute + DAY_MINUTES - start) % DAY_MINUTES;
    let contains_now = |(start, end)| minutes_since(start, now_ms / 60_000) < minutes_since(start, end);
    if let Some(written) = &grant.terms.window
        && !window(written).is_some_and(contains_now)
    {
        return Some("its grant is for another time of day");
    }
    None
}

/// Whether the grant can be used now.
pub fn counts(grant: &Grant, now_ms: u64) -> bool {
    grant.used < grant.terms.uses && untimely(grant, now_ms).is_none()
}

#[cfg(test)]
mod tests {
    use jawb_protocol::commands::GrantCreate;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_grant_counts_only_in_its_window_before_it_expires_with_a_use_left(
            from in 0..1440_u64, length in 1..1440_u64, minute in 0..4000_u64, used in 0..3_u32,
        ) {
            let time = |minute: u64| format!("{}:{:02}", minute / 60 % 24, minute % 60);
            let window = Some(format!("{}-{}", time(from), time(from + length)));
            let [key, account, tool, id, digest] = Default::default();
            let terms = GrantCreate { key, account, tool, window, expires_in_s: 3000 * 60, uses: 2 };
            let is_within = (from..from + length).any(|allowed| allowed % 1440 == minute % 1440);
            let grant = Grant { id, terms, digest, created_ms: 0, used };
            prop_assert_eq!(counts(&grant, minute * 60_000), is_within && minute < 3000 && used < 2);
        }
    }
}
