//! `report.json`. Two runs of one scenario give the same, but for the fields of time, duration and id.

use std::time::Instant;

use jawb_sdk::protocol::commands::Status;
use jawb_sdk::protocol::{Backing, Error, PendingId, Reason, RunId, TraceId};
use serde::Serialize;
use serde_json::{Value, json};

use crate::session::Session;
use crate::verdict::{Verdict, reason_of};

pub fn elapsed_ms(began: Instant) -> u64 {
    u64::try_from(began.elapsed().as_millis()).unwrap_or(u64::MAX)
}

/// One step that was taken.
#[derive(Serialize)]
pub struct Logged {
    pub n: usize,
    pub command: String,
    pub detail: String,
    /// A verdict in lower case, or `error` where the run ended.
    pub outcome: String,
    pub duration_ms: u64,
    pub trace_ids: Vec<TraceId>,
    pub evidence: Vec<String>,
}

#[derive(Serialize)]
pub struct Judged {
    pub id: String,
    pub text: String,
    /// None after harness drift.
    pub verdict: Option<Verdict>,
    pub reason: Option<String>,
    pub evidence: Vec<String>,
    pub trace_ids: Vec<TraceId>,
    pub steps: Vec<Logged>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending_confirmation: Option<PendingId>,
    /// The page at a failure. It may hold a time or a token of the site's, and so is not in the JSON.
    #[serde(skip)]
    pub showed: Option<String>,
}

/// What the reports of both built-ins begin with.
#[derive(Serialize)]
pub struct Header {
    v: u8,
    tool: String,
    extension: Value,
    pub run_id: RunId,
    attribution: &'static str,
    pub session: String,
    jawbd: Value,
    pub started_at: String,
    ended_at: String,
    pub duration_ms: u64,
    /// `completed`, `canceled` or `harness_drift`.
    pub run: &'static str,
    exit_code: u8,
    /// Why it did not complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    summary: Value,
    /// Which of them there are depends on timing, so they are not in the JSON.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

pub struct Clock(jiff::Timestamp, Instant);

impl Clock {
    pub fn start() -> Self {
        Self(jiff::Timestamp::now(), Instant::now())
    }
}

impl Header {
    /// `error` is the run's own, which may also be that of `fail_on`.
    pub fn new(session: &Session, clock: &Clock, verdicts: &[Verdict], error: Option<&Error>) -> Self {
        let (run, about) = (session.run, &session.run.extension.about);
        let status = session.client.clone().attached().run(&Status {}).ok();
        let stopped = error.filter(|error| !error.has_reason(Reason::FailOn));
        let count = |verdict: Verdict| (verdict.to_string(), verdicts.iter().filter(|own| **own == verdict).count());
        Self {
            v: 1,
            tool: run.tool.name.trim_start_matches("app.jawb.").into(),
            extension: json!({ "id": about.id, "version": about.version, "dev": run.extension.about.trust == Backing::Dev }),
            run_id: run.id.clone(),
            attribution: "client-claim",
            session: session.options.profile.as_ref().map_or("incognito".into(), |name| format!("profile:{name}")),
            jawbd: json!({ "version": status.as_ref().map(|own| &own.version), "api_level": status.as_ref().map(|own| own.api_level) }),
            started_at: format!("{:.3}", clock.0),
            ended_at: format!("{:.3}", jiff::Timestamp::now()),
            duration_ms: elapsed_ms(clock.1),
            run: stopped.map_or("completed", |error| {
                if error.has_reason(Reason::Canceled) { "canceled" } else { "harness_drift" }
            }),
            exit_code: error.map_or(0, |error| error.code.exit_code()),
            error: stopped.map(reason_of),
            warnings: session
                .warnings
                .iter()
                .filter(|own| own.code != "W_PROFILE_NOT_SAVED")
                .map(|own| own.message.clone())
                .collect(),
            summary: Verdict::ALL.into_iter().map(count).collect(),
        }
    }

    pub fn count(&self, verdict: Verdict) -> u64 {
        self.summary[verdict.to_string()].as_u64().unwrap_or(0)
    }

    /// Such as `3 PASS, 1 FAIL`.
    pub fn tally(&self) -> String {
        let counted = Verdict::ALL.into_iter().filter(|verdict| self.count(*verdict) > 0);
        let counts: Vec<_> = counted.map(|verdict| format!("{} {verdict}", self.count(verdict))).collect();
        match self.run {
            "harness_drift" => "no verdict".into(),
            "canceled" => format!("canceled ({})", counts.join(", ")),
            _ => counts.join(", "),
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub header: Header,
    pub scenario: Subject,
    pub criteria: Vec<Judged>,
}

#[derive(Serialize)]
pub struct Subject {
    pub id: String,
    pub issue: Option<String>,
    pub base_url: String,
    /// Its path, or `inline`.
    pub source: String,
}
