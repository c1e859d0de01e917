//! `app.jawb.screens`: each page in each viewport and colour scheme, loaded anew and without cookies each time.

use jawb_extensions::scenario::{base_url, page_url};
use jawb_extensions::step::Screens;
use jawb_sdk::protocol::commands::Open;
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use crate::folder::Folder;
use crate::perform::Album;
use crate::report::{Clock, Header};
use crate::session::{STEP_TIMEOUT_MS, Session};
use crate::verdict::{Verdict, ended_by, reason_of};
use crate::{Ending, Progress, bad_input, html, markdown};

const MOST_PAGES: usize = 20;

#[derive(Deserialize)]
struct Input {
    base_url: String,
    pages: Option<Vec<String>>,
    viewports: Option<Vec<String>>,
    schemes: Option<Vec<String>>,
    name: Option<String>,
    out_dir: Option<String>,
    step_timeout_ms: Option<u64>,
}

#[derive(Serialize)]
pub struct Page {
    pub page: String,
    url: String,
    /// None after harness drift.
    pub verdict: Option<Verdict>,
    pub reason: Option<String>,
    /// The pictures, from the output folder.
    pub evidence: Vec<String>,
    /// The same, from the working directory.
    paths: Vec<String>,
}

/// The start of the names of a page's pictures, which is none of `taken`.
fn name_of(url: &Url, taken: &[String]) -> String {
    let words =
        url[url::Position::BeforePath..].split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(60).collect();
    let name = if name.is_empty() { "home".into() } else { name };
    let mut choices = [name.clone()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
    choices.find(|choice| !taken.contains(choice)).unwrap_or_default()
}

fn photograph(
    session: &mut Session,
    url: &Url,
    Screens(screens): &Screens,
    timeout_ms: u64,
    album: &mut Album,
) -> Result<()> {
    let mut status = None;
    for (size, scheme) in screens {
        session.announce(&format!("{} {size} {scheme}", album.name));
        let open = Open {
            url: url.to_string(),
            viewport: Some(size.clone()),
            color_scheme: Some(scheme.clone()),
            ..Open::default()
        };
        let shot = session.open(open, timeout_ms).and_then(|opened| {
            status = status.max(opened.page.status);
            album.shoot(session, &format!("{size}-{scheme}"), None, true)
        });
        session.close_tabs();
        shot?;
    }
    let refused =
        |status| Error::new(Code::RunFailed, format!("the server answered HTTP {status}"), "Check the page's path.");
    status.filter(|status| *status >= 400).map(refused).map_or(Ok(()), Err)
}

pub fn capture(session: &mut Session) -> Result<Ending> {
    let (input, clock, grants) = (session.input::<Input>()?, Clock::start(), &session.run.extension.about.grants);
    let wrong = |cause| bad_input(cause, "Correct the input. Nothing was opened.");
    let (base, screens) = (
        base_url(&input.base_url, grants).map_err(wrong)?,
        Screens::new(input.viewports, input.schemes).map_err(wrong)?,
    );
    let given = input.pages.unwrap_or_else(|| vec!["/".into()]);
    if !(1..=MOST_PAGES).contains(&given.len()) {
        return Err(wrong(format!("pages has 1 to {MOST_PAGES} entries")));
    }
    let urls = given.iter().map(|page| page_url(&base, page, grants)).collect::<Result<Vec<_>, _>>().map_err(wrong)?;
    let name = Some(input.name.unwrap_or("screens".into())).filter(|name| jawb_extensions::is_file_name(name));
    let name = name.ok_or_else(|| wrong("name has 1 to 64 letters, digits, -, _ and .".into()))?;
    let folder = Folder::given_or_named(session, input.out_dir.as_deref(), &name)?;
    folder.clear_last_run();
    session.options.profile = session.usual_profile();
    session.expect_steps(urls.len() * screens.0.len());
    let (mut pages, mut names, mut error) = (Vec::new(), Vec::new(), None);
    for (page, url) in given.iter().zip(urls) {
        let own = name_of(&url, &names);
        let mut album = Album { folder: Some(&folder), name: &own, pictures: Vec::new(), max_side: None };
        let reason = match error
            .is_none()
            .then(|| photograph(session, &url, &screens, input.step_timeout_ms.unwrap_or(STEP_TIMEOUT_MS), &mut album))
        {
            Some(Ok(())) => None,
            Some(Err(cause)) if Verdict::of(&cause, true).is_some() => Some(reason_of(&cause)),
            stopped => {
                error = error.or(stopped.and_then(Result::err).map(ended_by));
                Some("not run".into())
            }
        };
        let verdict = if reason.is_none() { Verdict::Pass } else { Verdict::Uncertain };
        error.is_none().then(|| session.host.progress(Progress::Judged(&format!("{verdict:<9} {}", line(page)))));
        let paths = album.pictures.iter().map(|name| folder.place(name)).collect();
        pages.push(Page {
            page: line(page),
            url: url.into(),
            verdict: Some(verdict),
            reason,
            evidence: album.pictures,
            paths,
        });
        names.push(own);
    }
    if let Some(error) = error.take_if(|error| error.code == Code::Config) {
        return Err(error);
    }
    if error.as_ref().is_some_and(|error| error.code == Code::HarnessDrift) {
        pages.iter_mut().for_each(|page| (page.verdict, page.reason) = (None, None));
    }
    let header =
        Header::new(session, &clock, &pages.iter().filter_map(|page| page.verdict).collect::<Vec<_>>(), error.as_ref());
    let mut output = json!(header);
    (output["base_url"], output["pages"]) = (base.as_str().trim_end_matches('/').into(), json!(pages));
    folder.write("report.json", format!("{output:#}\n"))?;
    folder.write("report.html", html::of_screens(&name, &header, &pages, &folder))?;
    folder.write("report.md", markdown::of_screens(&name, &header, &pages))?;
    for (index, name) in names.into_iter().enumerate() {
        output["pages"][index]["id"] = name.into();
    }
    (output["out_dir"], output["report"]) = (folder.path.clone().into(), folder.place("report.md").into());
    let unmet: String = pages
        .iter()
        .filter_map(|own| Some(format!("{} {}: {}\n", own.verdict?, own.page, own.reason.as_ref()?)))
        .collect();
    let count: usize = pages.iter().map(|page| page.evidence.len()).sum();
    let noun = if count == 1 { "picture" } else { "pictures" };
    let example = pages
        .iter()
        .find_map(|page| page.paths.first())
        .map(|first| format!(", such as {}", line(first)))
        .unwrap_or_default();
    let text = format!(
        "{name}: {}\n{unmet}{count} {noun}{example}\nreport: {}\n",
        header.tally(),
        line(&folder.place("report.md"))
    );
    Ok(Ending(output, text, error))
}
