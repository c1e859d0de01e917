//! When a grant of a secret to a key counts.

use jawb_protocol::commands::Grant;

const DAY_MINUTES: u64 = 24 * 60;

/// The first minute of the day in `HH:MM-HH:MM`, and the first after it. It may reach over midnight.
pub fn window(written: &str) -> Option<(u64, u64)> {
    let minute = |time: &str| {
        let (hours, minutes) = time.trim().split_once(':')?;
        let (hours, minutes) =
            (u64::from(hours.parse::<u8>().ok()?), minutes.parse::<u64>().ok().filter(|own| *own < 60)?);
        Some(hours * 60 + minutes).filter(|minute| *minute <= DAY_MINUTES).map(|minute| minute % DAY_MINUTES)
    };
    let (from, to) = written.split_once('-')?;
    Some((minute(from)?, minute(to)?)).filter(|(from, to)| from != to)
}

/// Whether it has neither expired nor been used up.
pub fn lasts(grant: &Grant, now_ms: u64) -> bool {
    grant.used < grant.terms.uses && now_ms < grant.created_ms + grant.terms.expires_in_s * 1000
}

/// Why its time is not now, whatever its uses.
pub fn untimely(grant: &Grant, now_ms: u64) -> Option<&'static str> {
    let since = |minute: u64, from: u64| (minute + DAY_MINUTES - from) % DAY_MINUTES;
    let is_within = |(from, to)| since(now_ms / 60_000, from) < since(to, from);
    if now_ms >= grant.created_ms + grant.terms.expires_in_s * 1000 {
        return Some("its grant has expired");
    }
    let is_outside = grant.terms.window.as_deref().is_some_and(|own| !window(own).is_some_and(is_within));
    is_outside.then_some("its grant is for another time of day")
}

/// Whether it can be used now.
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
        fn it_counts_only_in_its_window_before_it_expires_with_a_use_left(
            from in 0..1440_u64, length in 1..1440_u64, minute in 0..4000_u64, used in 0..3_u32,
        ) {
            let time = |minute: u64| format!("{}:{:02}", minute / 60 % 24, minute % 60);
            let window = Some(format!("{}-{}", time(from), time(from + length)));
            let [key, account, tool, id, digest] = Default::default();
            let terms = GrantCreate { key, account, tool, window, expires_in_s: 3000 * 60, uses: 2 };
            let is_within = (from..from + length).any(|own| own % 1440 == minute % 1440);
            let grant = Grant { id, terms, digest, created_ms: 0, used };
            prop_assert_eq!(counts(&grant, minute * 60_000), is_within && minute < 3000 && used < 2);
        }
    }
}
