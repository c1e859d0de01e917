//! `trace`.

use jawb_protocol::commands::{Cleared, Step, StepKind, Steps, Trace, TraceClear};
use jawb_protocol::{Class, Decision, Ending, Reason, Result};

use super::daemon::peek_at_store;
use crate::call::Call;
use crate::handler::Handler;

const USUAL_COUNT: usize = 50;

fn is_of_kind(step: &Step, kind: StepKind) -> bool {
    match kind {
        StepKind::Holds => step.pending.is_some() && step.reason.as_deref() != Some(Reason::Collected.as_str()),
        StepKind::Failures => {
            let is_waiting = step.decision == Decision::Confirm && step.ending.is_none();
            (step.outcome != "ok" && !is_waiting) || step.ending.is_some_and(|ending| ending != Ending::Done)
        }
        StepKind::Settings => {
            matches!(step.class, Class::Config | Class::Access | Class::Extension) || step.about.is_some()
        }
    }
}

fn has_words(step: &Step, words: &str) -> bool {
    let label = step.target.as_ref().map(|target| &target.label);
    let optional = [&step.url, &step.agent, &step.amount, &step.about, &step.reason, &step.answered_by, &step.profile];
    let texts = [&step.command, &step.outcome].into_iter().chain(label).chain(optional.into_iter().flatten());
    let text = texts.map(|text| text.to_lowercase()).collect::<Vec<_>>().join(" ");
    words.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

impl Handler for Trace {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Steps> {
        if call.daemon.vault.has_store() {
            peek_at_store(call).await;
        }
        let (log, count) = (call.daemon.trace.log(), self.last.unwrap_or(USUAL_COUNT));
        let (tab, key) = (&call.options.tab, call.caller.key().map(|key| key.info.id.clone()));
        if tab.is_none() && key.is_none() && self == (Self { last: self.last, ..Self::default() }) {
            return Ok(Steps { steps: log.last(count, None)? });
        }
        // The words are looked for in the masked step. Otherwise an agent could guess a secret letter by letter.
        let masked = |step: &Step| call.daemon.masks.conceal_answer(step.clone());
        let is_wanted = |step: &Step| {
            (tab.is_none() || step.tab == *tab)
                && (self.run.is_none() || step.run == self.run)
                && (key.is_none() || step.key == key)
                && self.only.is_none_or(|kind| is_of_kind(step, kind))
                && self.until_ms.is_none_or(|until_ms| step.time_ms < until_ms)
                && self.find.as_ref().is_none_or(|words| masked(step).is_ok_and(|step| has_words(&step, words)))
        };
        let Some(before) = &self.before else { return Ok(Steps { steps: log.last(count, Some(&is_wanted))? }) };
        let mut steps = log.last(usize::MAX, Some(&|step| step.id == *before || is_wanted(step)))?;
        // A step that is no longer kept has none before it.
        steps.truncate(steps.iter().position(|step| step.id == *before).unwrap_or(0));
        Ok(Steps { steps: steps.split_off(steps.len().saturating_sub(count)) })
    }
}

impl Handler for TraceClear {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Cleared> {
        if call.daemon.vault.has_store() {
            call.store().await?;
        }
        let Some(name) = self.key.map(|name| name.trim().to_lowercase()) else {
            return Ok(Cleared { cleared: call.daemon.trace.log().clear()? });
        };
        let id = call.daemon.keys.find(|key| key.info.terms.name == name).map_or(name, |key| key.info.id.clone());
        Ok(Cleared { cleared: call.daemon.trace.log().forget(&|step| step.key.as_ref() == Some(&id))? })
    }
}
