//! The trace: each command, and what was decided of it.

use std::fmt::{self, Display};

use crate::text::{line, quote};
use crate::{Class, ConfirmedVia, Decision, PendingId, SummaryTarget, TabId, TraceId, is_default, wire_name};

wire! {
    /// Lists the latest commands and decisions, of every tab or of `tab`.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Trace {
        /// How many steps. The default is 50.
        pub last: Option<usize>,
        /// Only those of this run.
        pub run: Option<crate::RunId>,
        /// Only those that have each of these words in their command, control, address, agent, amount or outcome.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub find: Option<String>,
        /// Only those of this kind.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub only: Option<StepKind>,
        /// Only those that began before this time, in milliseconds since 1970.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub until_ms: Option<u64>,
        /// Only those before this step. Giving the oldest step of an answer gives the page before it.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub before: Option<TraceId>,
    }

    /// Part of the trace.
    pub struct Steps {
        /// Oldest first.
        pub steps: Vec<Step>,
    }

    /// One command, or the end of a hold. What was put into a password or card field is never in it.
    pub struct Step {
        /// Its id.
        pub id: TraceId,
        /// When it began, in milliseconds since 1970.
        pub time_ms: u64,
        /// Its tab.
        pub tab: Option<TabId>,
        /// The profile that it used.
        #[serde(default)]
        pub profile: Option<String>,
        /// The command.
        pub command: String,
        /// The element that it acted on.
        pub target: Option<SummaryTarget>,
        /// The page that it opened or acted on.
        pub url: Option<String>,
        /// Its class.
        pub class: Class,
        /// The policy's answer.
        pub decision: Decision,
        /// How it was confirmed.
        pub confirmed_via: Option<ConfirmedVia>,
        /// The hold that it raised, ended or waited for.
        pub pending: Option<PendingId>,
        /// `ok`, or the error's code.
        pub outcome: String,
        /// The error's reason.
        #[serde(default, skip_serializing_if = "is_default")]
        pub reason: Option<String>,
        /// How long it took.
        pub duration_ms: u64,
        /// What the client called itself: an unverified claim.
        pub client: Option<String>,
        /// What the agent called itself: an unverified claim.
        pub agent: Option<String>,
        /// The run that it is a step of.
        #[serde(default, skip_serializing_if = "is_default")]
        pub run: Option<crate::RunId>,
        /// That run's extension.
        #[serde(default, skip_serializing_if = "is_default")]
        pub extension: Option<String>,
        /// With a run, `client-claim`: the daemon cannot tell which program sent the run's id.
        #[serde(default, skip_serializing_if = "is_default")]
        pub attribution: Option<String>,
        /// The id of the scoped key that sent it.
        #[serde(default, skip_serializing_if = "is_default")]
        pub key: Option<String>,
        /// At the end of a hold: who answered it.
        #[serde(default, skip_serializing_if = "is_default")]
        pub answered_by: Option<String>,
        /// What it takes to do it again: one entry, or one for each field of a `fill` and each repeat of a `press`.
        #[serde(default, skip_serializing_if = "is_default")]
        pub replay: Vec<Replay>,
        /// The amount of the purchase that it raised or ended.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub amount: Option<String>,
        /// The setting, the key or the extension that it was about.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub about: Option<String>,
        /// At the end of a hold: what came of it.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub ending: Option<crate::Ending>,
    }

    /// A command's input, in a form that outlasts its page.
    #[derive(Default)]
    #[serde(default)]
    pub struct Replay {
        /// Its target, by name in place of an id.
        #[serde(skip_serializing_if = "is_default")]
        pub target: Option<crate::Target>,
        /// Its text, key, options, direction, size or condition.
        #[serde(skip_serializing_if = "is_default")]
        pub values: Vec<String>,
        /// Whether those are left out, as secret or too long.
        #[serde(skip_serializing_if = "is_default")]
        pub withheld: bool,
        /// Whether it accepted dialogs.
        #[serde(skip_serializing_if = "is_default")]
        pub accepts: bool,
        /// The keys that a click held down.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub modifiers: Vec<super::Modifier>,
        /// Where a drag ended, by name in place of an id.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub to: Option<crate::Target>,
        /// How far a drag moved.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub by: Option<[i32; 2]>,
    }

    /// Forgets the trace.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct TraceClear {
        /// Only the steps of the key with this name or id.
        pub key: Option<String>,
    }

    /// How much was forgotten.
    pub struct Cleared {
        /// The number of steps.
        pub cleared: usize,
    }
}

/// A kind of step that `trace` can be narrowed to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StepKind {
    /// Those that raised or ended a hold.
    Holds,
    /// Those that failed or were refused.
    Failures,
    /// Those about settings, keys and extensions.
    Settings,
}

impl Display for Steps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.steps.is_empty() {
            return writeln!(f, "no steps");
        }
        self.steps.iter().try_for_each(|step| writeln!(f, "{step}"))
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.time_ms / 1000;
        write!(f, "{:02}:{:02}:{:02}Z ", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)?;
        write!(f, "{:<10} {}", self.tab.as_ref().map_or("-".into(), TabId::to_string), self.command)?;
        match (&self.target, &self.url) {
            (Some(target), _) => write!(f, " {} {}", target.role, quote(&target.label))?,
            (None, Some(url)) => write!(f, " {}", line(url))?,
            (None, None) => {}
        }
        write!(f, " [{}: {}", wire_name(&self.class), wire_name(&self.decision))?;
        self.pending.iter().try_for_each(|pending| write!(f, ", {pending}"))?;
        self.confirmed_via.iter().try_for_each(|via| write!(f, ", {}", wire_name(via)))?;
        write!(f, "] {}", self.outcome)?;
        self.reason.iter().try_for_each(|reason| write!(f, " ({reason})"))?;
        write!(f, " {} ms", self.duration_ms)?;
        self.key.iter().try_for_each(|key| write!(f, " by key {key}"))?;
        self.extension.iter().zip(&self.run).try_for_each(|(extension, run)| write!(f, " in {run} of {extension}"))
    }
}

impl Display for Cleared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "cleared {} steps", self.cleared)
    }
}
