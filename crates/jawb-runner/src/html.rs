//! `report.html`, which has its pictures in it. All text is escaped, and the page may run no script and load nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_safe;
use jawb_sdk::protocol::text::strip;

use crate::folder::Folder;
use crate::report::{Header, Judged, Report};
use crate::screens::Page;
use crate::verdict::Verdict;

const POLICY: &str = "default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'";

fn text(text: &str) -> String {
    encode_safe(&strip(text).0).into_owned()
}

fn document(name: &str, header: &Header, about: &str, body: &str) -> String {
    let title = text(&format!("{name}: {}", header.tally()));
    let seconds = header.duration_ms as f64 / 1000.0;
    let run = text(&format!("{about}{}, {}, {seconds:.1} s, run {}", header.session, header.started_at, header.run_id));
    let cause = header.error.iter().map(|error| format!("The run did not complete: {error}"));
    let notes: String =
        cause.chain(header.warnings.iter().cloned()).map(|note| format!("<p>{}</p>\n", text(&note))).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"content-security-policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<title>{title}</title>\n<style>\n{}</style>\n\
         <main>\n<h1>{title}</h1>\n<p><small>{run}</small></p>\n{notes}{body}</main>\n</html>\n",
        include_str!("report.css")
    )
}

fn evidence(names: &[String], folder: &Folder) -> String {
    let figure = |name: &String| {
        let (data, caption) = (BASE64_STANDARD.encode(std::fs::read(folder.place(name)).ok()?), text(name));
        let shown = if name.ends_with(".webm") {
            format!("<video controls src=\"data:video/webm;base64,{data}\"></video>")
        } else {
            format!("<img alt=\"The picture {caption}\" src=\"data:image/png;base64,{data}\">")
        };
        Some(format!("<figure><figcaption>{caption}</figcaption>{shown}</figure>\n"))
    };
    format!("<div class=\"evidence\">\n{}</div>\n", names.iter().filter_map(figure).collect::<String>())
}

fn section(verdict: Option<Verdict>, title: &str, reason: Option<&str>, is_open: bool, body: &str) -> String {
    let badge = verdict.map(|verdict| format!("<b class=\"verdict {verdict}\">{verdict}</b> ")).unwrap_or_default();
    let reason = reason.map(|reason| format!("<p><b>{}</b></p>\n", text(reason))).unwrap_or_default();
    format!(
        "<details{}>\n<summary>{badge}{}</summary>\n{reason}{body}</details>\n",
        if is_open { " open" } else { "" },
        text(title)
    )
}

fn criterion(judged: &Judged, folder: &Folder) -> String {
    let steps = judged.steps.iter().map(|step| {
        let what = text(format!("{} {}", step.command, step.detail).trim());
        format!("<li><code>{what}</code> <small>{}, {} ms</small></li>\n", text(&step.outcome), step.duration_ms)
    });
    let mut body = format!("<ol>\n{}</ol>\n{}", steps.collect::<String>(), evidence(&judged.evidence, folder));
    if let Some(showed) = &judged.showed {
        body += &format!("<details><summary>The page's text</summary><pre>{}</pre></details>\n", text(showed));
    }
    let is_open = judged.verdict != Some(Verdict::Pass) || !judged.evidence.is_empty();
    section(judged.verdict, &format!("{}: {}", judged.id, judged.text), judged.reason.as_deref(), is_open, &body)
}

pub fn of_scenario(Report { header, scenario, criteria }: &Report, folder: &Folder) -> String {
    let issue = scenario.issue.as_ref().map(|issue| format!("For {issue}. ")).unwrap_or_default();
    let body: String = criteria.iter().map(|judged| criterion(judged, folder)).collect();
    document(&scenario.id, header, &format!("{issue}Checked by jawb on {}: ", scenario.base_url), &body)
}

pub fn of_screens(name: &str, header: &Header, pages: &[Page], folder: &Folder) -> String {
    let of_page = |page: &Page| {
        section(page.verdict, &page.page, page.reason.as_deref(), true, &evidence(&page.evidence, folder))
    };
    document(name, header, "Taken by jawb: ", &pages.iter().map(of_page).collect::<String>())
}
