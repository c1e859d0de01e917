//! `audit`.

use jawb_protocol::commands::{AccessibilityFault, AuditReport, Console, Level, Network, Overflow, Timings};
use jawb_protocol::text::cut;
use jawb_protocol::{Code, Error, Omitted, Result, hint};
use serde::Deserialize;
use serde_json::{Value, json};

use super::budget::BUDGET;
use crate::tab::AUDIT;
use crate::{Job, Tab};

const LONGEST_SELECTOR: usize = 120;

/// What `audit` in `audit.js` reports.
#[derive(Deserialize)]
struct Found {
    timings: Timings,
    overflow: Option<Overflow>,
    accessibility: Option<Vec<AccessibilityFault>>,
}

impl Tab {
    /// Audits the page. `axe` is the script of axe-core, without which accessibility is not checked.
    pub async fn audit(&self, axe: Option<&str>, job: &Job) -> Result<AuditReport> {
        self.await_commit(job).await?;
        let Found { timings, mut overflow, mut accessibility } = self.on_stable_page(job, || self.measure(axe)).await?;
        let of_faults = accessibility.iter_mut().flatten().flat_map(|fault| &mut fault.elements);
        for selector in overflow.iter_mut().flat_map(|overflow| &mut overflow.elements).chain(of_faults) {
            *selector = cut(&self.redact(selector), LONGEST_SELECTOR);
        }
        let network = self.network(&Network { failed: true, ..Network::default() }).await?;
        let console = self.console(&Console { level: Some(Level::Error), ..Console::default() });
        // A list that is cut counts the entries of earlier pages too, which are no part of this audit.
        let cut_off = |omitted: &Option<Omitted>, is_full: bool| {
            omitted.as_ref().filter(|_| is_full).map_or(0, |omitted| omitted.elements)
        };
        let mut report = AuditReport {
            tab: self.id.clone(),
            url: cut(&self.redact(&self.url()), 200),
            omitted: cut_off(&network.omitted, network.to_string().len() > BUDGET / 2)
                + cut_off(&console.omitted, console.to_string().len() > BUDGET / 2),
            timings,
            failed_requests: network.requests,
            console_errors: console.messages,
            overflow,
            accessibility,
        };
        shorten(&mut report);
        Ok(report)
    }

    async fn measure(&self, axe: Option<&str>) -> Result<Found> {
        let request = json!({ "frameId": self.target, "worldName": "jawb-audit" });
        let context = self.call::<Value>("Page.createIsolatedWorld", request).await?["executionContextId"].take();
        let width = self.state().emulation.device().width;
        let expression = format!(
            "if (!Object.hasOwn(globalThis, 'axe')) {{ {}\n}}\n{AUDIT}.audit({width})",
            axe.unwrap_or_default()
        );
        let params = json!({ "expression": expression, "contextId": context, "awaitPromise": true, "silent": true });
        let answer: Value = self.call("Runtime.evaluate", params).await?;
        serde_json::from_str(answer["result"]["value"].as_str().unwrap_or_default()).map_err(|_| {
            let cause = self.redact(answer["result"]["description"].as_str().unwrap_or_default());
            let message = format!("the audit failed in the page: {}", jawb_protocol::text::excerpt(&cause));
            Error::new(Code::NotActionable, message, hint![run("reload"), ", and try again."])
        })
    }
}

/// Drops entries from the end of the longest list, until the report fits.
fn shorten(report: &mut AuditReport) {
    fn bytes(entries: &[impl ToString]) -> usize {
        entries.iter().map(|entry| entry.to_string().len()).sum()
    }
    while report.to_string().len() > BUDGET {
        let (requests, errors) = (bytes(&report.failed_requests), bytes(&report.console_errors));
        let faults = report.accessibility.as_deref().map_or(0, bytes);
        match requests.max(errors).max(faults) {
            0 => return,
            most if most == requests => drop(report.failed_requests.pop()),
            most if most == errors => drop(report.console_errors.pop()),
            _ => drop(report.accessibility.as_mut().and_then(Vec::pop)),
        }
        report.omitted += 1;
    }
}
