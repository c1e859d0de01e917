//! The runners `scenario.validate` and `scenario.run`, which `app.jawb.uat` has: a verdict on each criterion of a scenario.

use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_extensions::Mistake;
use jawb_extensions::scenario::{Criterion, Scenario};
use jawb_extensions::step::Action;
use jawb_sdk::protocol::commands::{RecordStart, RecordStop};
use jawb_sdk::protocol::text::{cut, excerpt, line};
use jawb_sdk::protocol::{Backing, Code, Effect, Error, Reason, Result, Warning, limit};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::folder::Folder;
use crate::perform::Album;
use crate::report::{Clock, Header, Judged, Logged, Report, Subject, elapsed_ms};
use crate::session::{STEP_TIMEOUT_MS, Session};
use crate::verdict::{Verdict, ended_by, reason_of};
use crate::{Ending, Progress, bad_input, html, junit, markdown};

const MOST_LINES: usize = 20;
/// Of the picture at a failure.
const LONGEST_SIDE: u32 = 3000;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    scenario: String,
    profile: Option<String>,
    incognito: Option<bool>,
    out_dir: Option<String>,
    stop_on_first_fail: bool,
    record: bool,
    step_timeout_ms: Option<u64>,
    fail_on: Vec<String>,
}

/// The scenario or its mistakes, and where it is from.
fn read(session: &mut Session, given: &str) -> Result<(Result<Scenario, Vec<Mistake>>, String)> {
    let (text, source) = if given.contains('\n') || given.contains('=') {
        (given.into(), "inline".into())
    } else {
        let place = session.client.local_file(given.as_ref())?;
        session.scenario_folder = place.parent().map(Into::into);
        let file = std::fs::File::open(place);
        (jawb_sdk::files::text(file, given, limit::VALUE_BYTES)?, line(&given.replace('\\', "/")))
    };
    Ok((Scenario::parse(&text, &session.run.extension.about.grants), source))
}

fn invalid(source: &str, mistakes: &[Mistake]) -> Ending {
    let text = mistakes.iter().skip(1).map(|mistake| format!("{source}, {mistake}\n")).collect();
    let first = mistakes.first().map(ToString::to_string).unwrap_or_default();
    let error = bad_input(format!("{source}, {first}"), "Correct the scenario. Nothing ran.")
        .with_reason(Reason::InvalidScenario);
    Ending(json!({ "ok": false, "errors": mistakes, "unsupported_steps": [] }), text, Some(error))
}

pub fn validate(session: &mut Session) -> Result<Ending> {
    let input: Input = session.input()?;
    let (scenario, source) = read(session, &input.scenario)?;
    Ok(scenario.map_or_else(
        |mistakes| invalid(&source, &mistakes),
        |Scenario { criteria, unsupported_steps, .. }| {
            let unsupported = unsupported_steps.iter().map(|own| {
                format!("line {}: {} is not supported, so {} will be UNCERTAIN\n", own.line, own.step, own.criterion)
            });
            let text = format!("{source} is valid; criteria: {}\n{}", criteria.len(), unsupported.collect::<String>());
            Ending(json!({ "ok": true, "errors": [], "unsupported_steps": unsupported_steps }), text, None)
        },
    ))
}

/// Takes a criterion's steps until one does not hold. An error is one that ends the run.
fn judge(
    session: &mut Session,
    criterion: &Criterion,
    base: &Url,
    input: &Input,
    folder: &Folder,
    judged: &mut Judged,
) -> Result<()> {
    let timeout_ms = input.step_timeout_ms.unwrap_or(STEP_TIMEOUT_MS);
    let mut album = Album { folder: Some(folder), name: &criterion.id, pictures: Vec::new(), max_side: None };
    for (step, n) in criterion.steps.iter().zip(1..) {
        session.announce(&format!("{} step {n}: {}", criterion.id, step.name));
        let began = Instant::now();
        let outcome = session.perform(step, n, Some(base), timeout_ms, &mut album);
        if input.record && n == 1 && outcome.is_ok() {
            session.send(&RecordStart {}, timeout_ms)?;
        }
        let verdict =
            outcome.as_ref().map_or_else(|error| Verdict::of(error, step.name == "open"), |()| Some(Verdict::Pass));
        let (duration_ms, trace_ids) = (elapsed_ms(began), std::mem::take(&mut session.trace_ids));
        let has_own_pictures =
            album.pictures.len() > judged.evidence.len() && matches!(step.action, Action::ExpectScreenshot(_));
        if verdict.is_some_and(|verdict| verdict != Verdict::Pass) && session.options.tab.is_some() && !has_own_pictures
        {
            // A page that is stuck gives neither, and the verdict stands without.
            judged.showed = session.showing();
            album.max_side = Some(LONGEST_SIDE);
            let _ = album.shoot(session, &format!("step{n}"), None, true);
            session.trace_ids.clear();
        }
        let evidence = album.pictures[judged.evidence.len()..].to_vec();
        judged.evidence.clone_from(&album.pictures);
        judged.trace_ids.extend(trace_ids.clone());
        let detail = match &step.action {
            // The field may have been a password's.
            Action::Fill(target, _)
            | Action::Type(target, _)
            | Action::Paste(Some(target), _)
            | Action::Press(Some(target), ..)
                if outcome.is_err() =>
            {
                target.selector().map(|own| own.to_string()).unwrap_or_default()
            }
            Action::Paste(None, _) if outcome.is_err() => String::new(),
            _ => step.detail.clone(),
        };
        let status = session.bad_status.take().map(|status| format!(" (HTTP {status})")).unwrap_or_default();
        let (command, detail) = (step.name.clone(), cut(&line(&detail), 300) + &status);
        (!status.is_empty())
            .then(|| session.warnings.push(Warning::http_error(format!("{} step {n} opened {detail}", criterion.id))));
        let name = verdict.map_or("error".into(), |verdict| verdict.to_string().to_lowercase());
        judged.steps.push(Logged { n, command, detail, outcome: name, duration_ms, trace_ids, evidence });
        if let Err(error) = outcome {
            judged.verdict = Some(verdict.ok_or_else(|| error.clone())?);
            (judged.reason, judged.pending_confirmation) =
                (Some(format!("step {n}: {}", reason_of(&error))), error.details.pending);
            return Ok(());
        }
    }
    (judged.verdict, judged.reason) = (Some(Verdict::Pass), None);
    Ok(())
}

/// Ends the video of a criterion's first tab. A verdict stands without its video.
fn keep_video(session: &mut Session, folder: &Folder, judged: &mut Judged) {
    session.options.tab = session.openers.first().cloned().or(session.options.tab.take());
    let name = format!("{}.webm", judged.id);
    let video = session.send(&RecordStop {}, STEP_TIMEOUT_MS);
    session.trace_ids.clear();
    match video.and_then(|video| folder.write(&name, BASE64_STANDARD.decode(video.data).unwrap_or_default())) {
        Ok(()) => judged.evidence.push(name),
        Err(error) => {
            session.warnings.push(Warning::truncated(format!("{} has no video: {}", judged.id, error.message)))
        }
    }
}

/// Checks the input against the scenario, chooses the session, and gives the verdicts to fail on.
fn prepare(session: &mut Session, input: &Input, scenario: &Scenario) -> Result<Vec<Verdict>> {
    let profile = input.profile.as_ref().or(session.options.profile.as_ref()).map(|name| name.trim().to_lowercase());
    if profile.is_some() && input.incognito == Some(true) {
        return Err(bad_input("profile and incognito do not go together", "Give one of them."));
    }
    let usual = if input.incognito == Some(false) { session.granted_profile() } else { session.usual_profile() };
    let profile = profile.or(usual.filter(|_| input.incognito != Some(true)));
    let about = &session.run.extension.about;
    if profile.as_ref().is_some_and(|name| !about.grants.sessions.contains(&format!("profile:{name}"))) {
        let hint = session
            .granted_profile()
            .map_or("Give no profile.".into(), |name| format!("Give the profile {name}, or none."));
        let error = Error::new(Code::PolicyDenied, format!("{} is not granted that profile", about.id), hint);
        return Err(error.with_reason(Reason::SessionNotGranted));
    }
    let mut steps = scenario.criteria.iter().flat_map(|criterion| &criterion.steps);
    let fills_secret = steps.any(|step| matches!(step.action, Action::FillSecret(..)));
    if about.trust == Backing::Builtin && profile.is_none() && fills_secret {
        return Err(bad_input("fill_secret needs the profile uat", r#"Add "profile": "uat" to the input."#));
    }
    session.options.profile = profile;
    // Below this ceiling no step could use a confirm.
    session.asks = session.run.tool.max_effect.includes(Effect::Credential);
    session.options.yes &= session.asks;
    let named = |name: &String| {
        let verdict = Verdict::ALL.into_iter().find(|verdict| verdict.to_string().eq_ignore_ascii_case(name.trim()));
        verdict.ok_or_else(|| {
            bad_input(format!("{} in fail_on is no verdict", excerpt(name)), "Give FAIL, UNCERTAIN or BLOCKED.")
        })
    };
    input.fail_on.iter().map(named).collect()
}

pub fn run(session: &mut Session) -> Result<Ending> {
    let (input, clock) = (session.input::<Input>()?, Clock::start());
    let (scenario, source) = match read(session, &input.scenario)? {
        (Ok(scenario), source) => (scenario, source),
        (Err(mistakes), source) => return Ok(invalid(&source, &mistakes)),
    };
    let fail_on = prepare(session, &input, &scenario)?;
    let folder = Folder::given_or_named(session, input.out_dir.as_deref(), &scenario.id)?;
    folder.clear_last_run();
    session.expect_steps(scenario.criteria.iter().map(|criterion| criterion.steps.len()).sum());
    let (mut criteria, mut error, mut stopped) = (Vec::new(), None, false);
    for criterion in &scenario.criteria {
        let mut judged = Judged {
            id: criterion.id.clone(),
            text: line(&criterion.text),
            verdict: Some(Verdict::Uncertain),
            reason: Some("not run".into()),
            evidence: Vec::new(),
            trace_ids: Vec::new(),
            steps: Vec::new(),
            pending_confirmation: None,
            showed: None,
        };
        if !stopped {
            error = judge(session, criterion, &scenario.base_url, &input, &folder, &mut judged).err().map(ended_by);
            if input.record && error.is_none() && session.options.tab.is_some() {
                keep_video(session, &folder, &mut judged);
            }
            session.close_tabs();
            stopped = error.is_some() || (input.stop_on_first_fail && judged.verdict == Some(Verdict::Fail));
            if let Some(verdict) = judged.verdict.filter(|_| error.is_none()) {
                session.host.progress(Progress::Judged(&format!(
                    "{verdict:<9} {} {}",
                    judged.id,
                    cut(&judged.text, 100)
                )));
            }
        }
        criteria.push(judged);
    }
    if let Some(error) = error.take_if(|error| error.code == Code::Config) {
        return Err(error);
    }
    if error.as_ref().is_some_and(|error| error.code == Code::HarnessDrift) {
        criteria.iter_mut().for_each(|judged| (judged.verdict, judged.reason) = (None, None));
    }
    let verdicts: Vec<_> = criteria.iter().filter_map(|judged| judged.verdict).collect();
    let error = error.or_else(|| {
        let verdict = fail_on.iter().find(|verdict| verdicts.contains(verdict))?;
        let hint = format!("See {}.", folder.place("report.md"));
        Some(
            Error::new(Code::RunFailed, format!("a criterion is {verdict}, which fail_on names"), hint)
                .with_reason(Reason::FailOn),
        )
    });
    let Scenario { id, issue, base_url, .. } = scenario;
    let base_url = base_url.as_str().trim_end_matches('/').into();
    let scenario = Subject { id, issue: issue.as_deref().map(line), base_url, source };
    finish(
        &Report { header: Header::new(session, &clock, &verdicts, error.as_ref()), scenario, criteria },
        &folder,
        error,
    )
}

/// Writes the reports, and gives their gist.
fn finish(report: &Report, folder: &Folder, error: Option<Error>) -> Result<Ending> {
    let mut output = json!(report);
    folder.write("report.json", format!("{output:#}\n"))?;
    folder.write("report.md", markdown::of_scenario(report))?;
    folder.write("report.html", html::of_scenario(report, folder))?;
    folder.write("junit.xml", junit::of(report))?;
    // The step logs are in the files.
    for judged in output["criteria"].as_array_mut().into_iter().flatten().filter_map(|own| own.as_object_mut()) {
        judged.retain(|key, _| key != "steps" && key != "trace_ids");
    }
    (output["out_dir"], output["report"]) = (folder.path.clone().into(), folder.place("report.md").into());
    let unmet = report
        .criteria
        .iter()
        .filter_map(|own| Some(format!("{} {}: {}\n", own.verdict?, own.id, own.reason.as_ref()?)));
    let lines: String = unmet.take(MOST_LINES).map(|line| cut(&line, 350).trim_end().to_owned() + "\n").collect();
    let text = format!(
        "{}: {}\n{lines}report: {}\n",
        report.scenario.id,
        report.header.tally(),
        line(&folder.place("report.md"))
    );
    Ok(Ending(output, text, error))
}
