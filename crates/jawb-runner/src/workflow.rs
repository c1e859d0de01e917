//! A workflow's tool: its steps in order, and then the page that they have led to.

use std::time::Instant;

use jawb_extensions::step::Step;
use jawb_extensions::template;
use jawb_sdk::protocol::commands::Read;
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Error, Reason, Result};
use serde_json::json;

use crate::folder::Folder;
use crate::perform::Album;
use crate::report::elapsed_ms;
use crate::session::{STEP_TIMEOUT_MS, Session};
use crate::verdict::{Verdict, ended_by};
use crate::{Ending, bad_input};

const MOST_BYTES: usize = 6000;

/// The error of a run whose step `n` of `count` has failed with `cause`.
fn stopped(cause: Error, step: &Step, n: usize, count: usize) -> Error {
    let mut error = match Verdict::of(&cause, step.name == "open") {
        None if cause.has_reason(Reason::Canceled)
            || cause.has_reason(Reason::NoRun)
            || cause.code == Code::Navigation =>
        {
            ended_by(cause.clone())
        }
        _ if cause.code == Code::Timeout => Error { code: Code::RunFailed, ..cause.clone() },
        _ => cause.clone(),
    };
    if error.details.confirm_token.take().is_some() {
        error.hint = "If the user wants this, they can run `jawb tool call` in a terminal, or with `--yes`.".into();
    } else if let Some(pending) = error.details.pending.as_ref().filter(|_| error.code == Code::ConfirmationRequired) {
        error.hint = format!(
            "Ask the user to run `jawb confirm {pending}` in a terminal. Its tab stays open, and no later step runs."
        );
    }
    Error { message: format!("step {n} of {count} ({}): {}", step.name, cause.message), ..error }
        .with(|details| details.step = Some(n))
}

pub fn run(session: &mut Session) -> Result<Ending> {
    let run = session.run;
    let parse = |(step, n): (_, usize)| {
        let step = template::fill(step, &run.input).and_then(|step| Step::parse(&step));
        step.map_err(|cause| bad_input(format!("step {n}: {cause}"), "Correct the input. Nothing ran."))
    };
    let steps = run.steps.iter().zip(1..).map(parse).collect::<Result<Vec<_>>>()?;
    let grants = &run.extension.about.grants;
    let folder = grants.folders().next().map(|granted| Folder::new(session, granted)).transpose()?;
    let usual = grants.sessions.first().and_then(|own| own.strip_prefix("profile:")).map(String::from);
    (session.options.profile, session.asks) = (session.options.profile.take().or(usual), true);
    let (name, timeout_ms) =
        (run.tool.name.rsplit('.').next().unwrap_or_default(), session.options.timeout_ms.unwrap_or(STEP_TIMEOUT_MS));
    let (mut album, mut log) =
        (Album { folder: folder.as_ref(), name, pictures: Vec::new(), max_side: None }, Vec::new());
    session.expect_steps(steps.len());
    // A step's input may be a password, so the log has only its name.
    let outcome = steps.iter().zip(1..).try_for_each(|(step, n)| {
        session.announce(&format!("step {n}: {}", step.name));
        let (began, outcome) = (Instant::now(), session.perform(step, n, None, timeout_ms, &mut album));
        let trace_ids = std::mem::take(&mut session.trace_ids);
        log.push(json!({ "n": n, "command": step.name, "ok": outcome.is_ok(), "duration_ms": elapsed_ms(began), "trace_ids": trace_ids }));
        outcome.map_err(|cause| stopped(cause, step, n, steps.len()))
    });
    let files: Vec<_> = folder.iter().flat_map(|folder| album.pictures.iter().map(|name| folder.place(name))).collect();
    let mut text: String = files.iter().map(|path| format!("saved {}\n", line(path))).collect();
    if outcome.as_ref().is_err_and(|error| error.code.exit_code() == 1) {
        text.extend(
            session.showing().map(|page| format!("the page showed: {}", &page[..page.floor_char_boundary(MOST_BYTES)])),
        );
    }
    let page = outcome.and_then(|()| session.send(&Read::default(), timeout_ms)).map(|mut page| {
        let truncated = page.content.len() > MOST_BYTES;
        page.content.truncate(page.content.floor_char_boundary(MOST_BYTES));
        (page.pages, page.article) = (1, false);
        text += &format!("{page}{}", if truncated { "the page goes on\n" } else { "" });
        json!({ "url": page.url, "title": page.title, "content": page.content, "truncated": truncated })
    });
    Ok(Ending(json!({ "steps": log, "files": files, "page": page.as_ref().ok() }), text, page.err()))
}
