//! What a manifest of each shape must have, and what it must not.

use jawb_policy::pack::Pack;
use jawb_protocol::{Effect, Shape};

use crate::SharedRunner;
use crate::document::{Document, Mistake};
use crate::manifest::{Manifest, Tool, is_relative};

impl Manifest {
    /// The runner of its tools. Where a shape has two, the first tool chooses for all.
    pub fn runner(&self) -> &'static str {
        let is_component = self.tools.first().is_some_and(|tool| tool.runner == "wasm");
        match self.shape {
            Shape::Code | Shape::Reader if is_component => "wasm",
            Shape::Code => "exec",
            Shape::Reader => "fields",
            Shape::Workflow => "steps",
            Shape::SiteTools => "script",
            Shape::ApiTools => "http",
            Shape::PolicyPack => "",
        }
    }

    /// Checks that it has what its shape needs, and nothing that only another shape uses.
    pub fn check_shape(&self, document: &Document) -> Result<(), Mistake> {
        let is_pack = self.shape == Shape::PolicyPack;
        let has_right_count = |count: usize| if is_pack { count == 0 } else { (1..=20).contains(&count) };
        let reads_any_page = self.shape == Shape::Reader && self.matches.origins.is_empty();
        let start = self.runtime.as_ref();
        let node = start.and_then(|start| start.node.as_ref());
        let rules = [
            (
                has_right_count(self.matches.origins.len()) || reads_any_page,
                "/matches/origins",
                "an extension has 1 to 20 [matches] origins, and a policy pack none",
            ),
            (has_right_count(self.tools.len()), "/tools", "an extension has 1 to 20 [[tools]], and a policy pack none"),
            (
                self.sessions().is_empty() != self.has_pages() || self.only_validates(),
                "/browser_sessions",
                "a workflow or code needs a session, such as incognito, and no other shape has one",
            ),
            (self.has_pages() || self.files.is_empty(), "/files", "only a workflow or code writes files"),
            (
                self.has_pages() || self.shape == Shape::ApiTools || self.secrets.is_empty(),
                "/secrets",
                "a policy pack has no secrets, and neither have site tools and readers",
            ),
            (
                is_pack == self.policy.as_ref().is_some_and(|pack| *pack != Pack::default()),
                "/policy",
                "a policy pack has rules under [policy], and no other shape does",
            ),
            (
                matches!(self.runner(), "exec" | "wasm" | "script") == start.is_some(),
                "/runtime",
                "code has a [runtime] with its entry, as do site tools and a component, and nothing else does",
            ),
            (
                start.is_none_or(|start| is_relative(&start.entry)),
                "/runtime/entry",
                "the entry is a file in the extension's folder",
            ),
            (node.is_none() || self.runner() == "exec", "/runtime/node", r#"node is only for runner = "exec""#),
            (
                node.is_none_or(|range| semver::VersionReq::parse(range).is_ok()),
                "/runtime/node",
                r#"node is a range such as ">=22" or ">=22, <25""#,
            ),
        ];
        if let Some((_, at, rule)) = rules.into_iter().find(|(holds, ..)| !holds) {
            return Err(document.mistake(at, rule));
        }
        match self.policy.as_ref().and_then(Pack::fault) {
            Some((key, cause)) => Err(document.mistake(&format!("/policy/{key}"), cause)),
            None => Ok(()),
        }
    }

    /// Checks that `tool` has the shape's runner, and what that runner needs. An error has the key and the rule.
    pub fn check_runner(&self, tool: &Tool, built_in: bool) -> Result<(), (&'static str, String)> {
        let runner = self.runner();
        let shared = tool.shared_runner().filter(|_| self.shape == Shape::Workflow);
        if tool.runner != runner && !built_in && shared.is_none() {
            let others = match runner {
                "steps" => ", scenario.validate, scenario.run or screens.capture",
                "exec" | "fields" => r#", unless every tool has "wasm""#,
                _ => "",
            };
            return Err(("runner", format!("a tool of this shape has runner = {runner:?}{others}")));
        }
        let is_reader = self.shape == Shape::Reader;
        let rules = [
            (
                !self.files.is_empty() || !shared.is_some_and(SharedRunner::opens_pages),
                "runner",
                "this runner writes reports, so it needs the grant write:FOLDER",
            ),
            (tool.steps.is_empty() || tool.runner == "steps", "steps", "only a workflow's tool has steps"),
            (tool.request.is_some() == (runner == "http"), "request", "each API tool has a request, and no other tool"),
            (
                tool.fields.is_empty() != (runner == "fields") && tool.fields.len() <= 50,
                "fields",
                "a declarative reader has 1 to 50 [tools.fields], and no other tool has any",
            ),
            (!is_reader || tool.ceiling() == Effect::Read, "effect", r#"a reader cannot act, so its effect is "read""#),
            (!is_reader || tool.input_schema.is_none(), "input_schema", "a reader has no input but the page"),
            (!is_reader || tool.output_schema.is_some(), "output_schema", "a reader needs an output_schema"),
        ];
        match rules.into_iter().find(|(holds, ..)| !holds) {
            Some((_, key, rule)) => Err((key, rule.into())),
            None => Ok(()),
        }
    }

    fn only_validates(&self) -> bool {
        let validates = |tool: &Tool| tool.shared_runner() == Some(SharedRunner::ValidateScenario);
        self.has_pages() && self.tools.iter().all(validates)
    }
}
