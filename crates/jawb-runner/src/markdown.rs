//! `report.md`, for a pull request. What a page wrote is always in a code span or block, and so stays text.

use jawb_sdk::protocol::text::{cut, line, strip};

use crate::report::{Header, Judged, Report};
use crate::screens::Page;
use crate::verdict::Verdict;

const MOST_SHOWN: usize = 50;

/// More backticks than `text` has in a row, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(0).max(least))
}

fn code(text: &str) -> String {
    let (text, fence) = (line(text), fence(&line(text), 1));
    let space = if text.contains('`') || text.is_empty() { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// The user's own words.
fn plain(text: &str) -> String {
    line(text).chars().flat_map(|c| r"\`*_[]<>&|~!$@".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

fn links(names: &[String]) -> String {
    names.iter().map(|name| format!("[{}]({name})", plain(name))).collect::<Vec<_>>().join(", ")
}

fn heading(name: &str, header: &Header) -> String {
    let cause = header.error.iter().map(|error| format!("The run did not complete: {}\n\n", code(error)));
    format!("# {}: {}\n\n{}", plain(name), header.tally(), cause.collect::<String>())
}

fn footer(header: &Header) -> String {
    let seconds = header.duration_ms as f64 / 1000.0;
    format!("{}, {}, {seconds:.1} s, run {}", header.session, header.started_at, code(header.run_id.as_str()))
}

fn failure(judged: &Judged) -> Option<String> {
    let (verdict, step) = (judged.verdict.filter(|own| *own != Verdict::Pass)?, judged.steps.last()?);
    let reason = judged.reason.as_ref()?.split_once(": ")?.1;
    let mut text = format!("## {verdict} {}: {}\n\n", plain(&judged.id), plain(&judged.text));
    text += &format!(
        "Step {} was {}.\n\nResult: {}\n\n",
        step.n,
        code(format!("{} {}", step.command, step.detail).trim()),
        code(reason)
    );
    if let Some(showed) = &judged.showed {
        let mut lines: Vec<_> = strip(showed).0.lines().map(|own| cut(own, 160)).collect();
        if lines.len() > MOST_SHOWN {
            let more = format!("… and {} more lines", lines.len() - MOST_SHOWN);
            lines.splice(MOST_SHOWN.., [more]);
        }
        let fence = fence(showed, 3);
        text += &format!("The page showed:\n\n{fence}text\n{}\n{fence}\n\n", lines.join("\n"));
    }
    text.extend(step.evidence.last().map(|name| format!("![{} at step {}]({name})\n\n", plain(&judged.id), step.n)));
    Some(text)
}

pub fn of_scenario(Report { header, scenario, criteria }: &Report) -> String {
    let mut text = heading(&scenario.id, header);
    if header.run != "harness_drift" {
        text += "| Verdict | Criterion | Evidence | Trace |\n|---|---|---|---|\n";
        for judged in criteria {
            let Some(verdict) = judged.verdict else { continue };
            let verdict = if verdict == Verdict::Pass { verdict.to_string() } else { format!("**{verdict}**") };
            let note = if judged.steps.is_empty() { " (not run)" } else { "" };
            let last = judged.trace_ids.last().map(|id| code(id.as_str())).unwrap_or_default();
            text += &format!(
                "| {verdict}{note} | {}: {} | {} | {last} |\n",
                plain(&judged.id),
                plain(&judged.text),
                links(&judged.evidence)
            );
        }
        text += "\n";
    }
    text.extend(scenario.issue.iter().map(|issue| format!("For {}. ", plain(issue))));
    text += &format!("Checked by jawb on {}: {}.\n\n", code(&scenario.base_url), footer(header));
    text.extend(header.warnings.iter().map(|warning| format!("Note: {}\n\n", code(warning))));
    text.extend(criteria.iter().filter_map(failure));
    text += "<details><summary>Step logs</summary>\n";
    for judged in criteria.iter().filter(|judged| !judged.steps.is_empty()) {
        text += &format!("\n**{}**\n\n", plain(&judged.id));
        for step in &judged.steps {
            let ids: String = step.trace_ids.iter().map(|id| format!(", {}", code(id.as_str()))).collect();
            let what = code(format!("{} {}", step.command, step.detail).trim());
            text += &format!("{}. {what}: {}, {} ms{ids}\n", step.n, step.outcome, step.duration_ms);
        }
    }
    text + "\n</details>\n"
}

pub fn of_screens(name: &str, header: &Header, pages: &[Page]) -> String {
    let mut text = format!("{}Taken by jawb: {}.\n", heading(name, header), footer(header));
    for Page { page, verdict, reason, evidence, .. } in pages {
        let Some(verdict) = verdict else { continue };
        text += &format!("\n## {verdict} {}\n\n", code(page));
        text.extend(reason.iter().map(|reason| format!("{}\n\n", code(reason))));
        for pair in evidence.chunks(2) {
            let row = |cell: &dyn Fn(&String) -> String| {
                format!("| {} |\n", pair.iter().map(cell).collect::<Vec<_>>().join(" | "))
            };
            text +=
                &[row(&|name| plain(name)), row(&|_| "---".into()), row(&|name| format!("![]({name})")), "\n".into()]
                    .concat();
        }
    }
    text
}
