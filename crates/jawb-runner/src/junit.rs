//! `junit.xml`. FAIL is a failure, UNCERTAIN and BLOCKED are skipped, and a run without a verdict is errors.

use jawb_sdk::protocol::text::strip;

use crate::report::Report;
use crate::verdict::Verdict;

fn escape(text: &str) -> String {
    let text = strip(text).0.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn of(Report { header, scenario, criteria }: &Report) -> String {
    let (suite, seconds) = (escape(&scenario.id), |ms: u64| format!("{:.3}", ms as f64 / 1000.0));
    let cases = criteria.iter().map(|judged| {
        let reason = escape(judged.reason.as_ref().or(header.error.as_ref()).map_or("", String::as_str));
        let body = match judged.verdict {
            Some(Verdict::Pass) => String::new(),
            Some(Verdict::Fail) => format!(
                "<failure message=\"{reason}\">{}</failure>",
                escape(judged.showed.as_deref().unwrap_or_default())
            ),
            Some(verdict) => format!("<skipped message=\"{verdict}: {reason}\"/>"),
            None => format!("<error message=\"{reason}\"/>"),
        };
        let (name, time) = (
            escape(&format!("{}: {}", judged.id, judged.text)),
            seconds(judged.steps.iter().map(|step| step.duration_ms).sum()),
        );
        format!("    <testcase classname=\"{suite}\" name=\"{name}\" time=\"{time}\">{body}</testcase>\n")
    });
    let counts = format!(
        "tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" time=\"{}\"",
        criteria.len(),
        header.count(Verdict::Fail),
        criteria.iter().filter(|judged| judged.verdict.is_none()).count(),
        header.count(Verdict::Uncertain) + header.count(Verdict::Blocked),
        seconds(header.duration_ms),
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"{suite}\" {counts}>\n{}  </testsuite>\n</testsuites>\n",
        cases.collect::<String>()
    )
}
