//! `check`, `uncheck` and `select`.

use std::time::Duration;

use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, Warning, hint};
use serde_json::json;
use tokio::time::Instant;

use super::{FieldKind, FieldPlan};
use crate::act::aim::Aim;
use crate::act::keys::Stroke;
use crate::act::{Plan, Prepared, Vet, needs_own_decision};
use crate::see::RawItem;
use crate::tab::Node;
use crate::{Job, Tab};

const FOR_OPTIONS: Duration = Duration::from_millis(1500);

impl Tab {
    pub(super) async fn prepare_toggle(&self, node: Node, field: &FieldKind, on: bool, job: &Job) -> Result<Prepared> {
        if field.checked == if on { "checked" } else { "unchecked" } {
            self.ask_of::<()>(node, "checkSeen", &[]).await?;
            return Ok(Prepared {
                facts: ActFacts::default(),
                target: Some(self.describe(node).await?),
                plan: Plan::Nothing,
            });
        }
        if field.kind == "radio" && !on {
            let message = "a radio button cannot be unchecked";
            return Err(Error::new(Code::NotActionable, message, "Check another one in its group.")
                .with_reason(Reason::WrongKind));
        }
        Ok(self.aim(node, true, job).await?.prepared(|aim| Plan::Field(FieldPlan::Toggle(aim, on))))
    }

    /// Clicks a checkbox. A box in the mixed state may become either checked or unchecked, so it can need a second
    /// click.
    pub(super) async fn toggle(&self, aim: Aim, on: bool, vet: Vet<'_>, job: &Job) -> Result<()> {
        let node = aim.item.node;
        let is_mixed = aim.item.element.states.iter().any(|state| state == "mixed");
        let began = Instant::now();
        self.click(aim, vet, job).await?;
        if !is_mixed {
            return Ok(());
        }
        self.settle(Some(node), began, job).await?;
        let now = self.unless_leaving(self.ask_of::<FieldKind>(node, "field", &[])).await?;
        if now.is_none_or(|now| now.checked != if on { "unchecked" } else { "checked" }) {
            return Ok(());
        }
        let aim = self.aim(node, true, job).await?;
        if vet(&aim.facts) { self.click(aim, vet, job).await } else { Err(needs_own_decision("a second click")) }
    }

    pub(super) async fn prepare_select(
        &self,
        node: Node,
        field: &FieldKind,
        options: &[String],
        job: &Job,
    ) -> Result<Prepared> {
        let aim = self.aim(node, true, job).await?;
        if field.kind != "select" {
            return Ok(aim.prepared(|aim| Plan::Field(FieldPlan::SelectAria(aim, options.to_vec()))));
        }
        self.ask_of::<usize>(node, "checkChoices", &[options.into()]).await?;
        Ok(Prepared {
            facts: ActFacts::default(),
            target: Some(aim.item),
            plan: Plan::Field(FieldPlan::SelectNative(node, options.to_vec())),
        })
    }

    /// Opens an ARIA widget, clicks each option, and checks that the widget shows the choice.
    pub(super) async fn select_aria(&self, aim: Aim, options: &[String], vet: Vet<'_>, job: &Job) -> Result<()> {
        let widget = aim.item.node;
        for wanted in options {
            let option = self.show_option(widget, wanted, vet, job).await?;
            let node = Node { key: option.key, ..widget };
            // In a list with multiple selection, clicking a selected option would deselect it.
            if options.len() > 1 && is_chosen(&option) {
                continue;
            }
            let aim = self.aim(node, true, job).await?;
            if !vet(&aim.facts) {
                return Err(needs_own_decision(&format!("the option {}", excerpt(&option.label))));
            }
            let began = Instant::now();
            let document = self.document();
            self.click(aim, vet, job).await?;
            self.settle(Some(widget), began, job).await?;
            let choice = [option.key.into(), option.label.as_str().into()];
            let taken = self.unless_leaving(self.ask_of(widget, "showsChoice", &choice));
            let taken = taken.await?;
            if taken.is_none() && self.document() == document {
                job.warn(Warning::unverified("the control was drawn anew, so its choice was not read back"));
            }
            if taken == Some(false) {
                let message =
                    format!("the option {} was clicked, and the control does not show it", excerpt(&option.label));
                return Err(Error::new(Code::NoEffect, message, hint![run("observe"), " to see why."])
                    .with_reason(Reason::ValueUnchanged));
            }
        }
        Ok(())
    }

    /// Makes the widget show the option `wanted`. If the option is not showing, this clicks the widget, and then types
    /// the option's name to narrow the list.
    async fn show_option(&self, widget: Node, wanted: &str, vet: Vet<'_>, job: &Job) -> Result<RawItem> {
        let mut found = self.await_option(widget, wanted, Duration::ZERO, job).await;
        let takes_text = self.ask_of::<FieldKind>(widget, "field", &[]).await?.kind == "line";
        let opened = found.as_ref().is_err_and(|error| error.has_reason(Reason::NoOptions));
        if opened {
            self.click(self.aim(widget, true, job).await?, vet, job).await?;
            found = self.await_option(widget, wanted, if takes_text { Duration::ZERO } else { FOR_OPTIONS }, job).await;
        }
        let Err(missed) = found else { return found };
        if takes_text
            && (missed.has_reason(Reason::NoOptions) || missed.has_reason(Reason::NoOption))
            && self.ask_of::<()>(widget, "checkWritable", &[json!(null)]).await.is_ok()
        {
            let before = self.raw_value(widget).await?;
            self.insert(widget, wanted.into(), vet).await?;
            match self.await_option(widget, wanted, FOR_OPTIONS, job).await {
                Ok(option) => return Ok(option),
                Err(_) => self.insert(widget, before, vet).await?,
            };
        }
        // The option was not found. If jawb opened the list, close it again with Escape, or failing that with a click.
        let is_open = async || {
            self.await_option(widget, wanted, Duration::ZERO, job)
                .await
                .is_err_and(|error| !error.has_reason(Reason::NoOptions))
        };
        if opened && is_open().await {
            self.send_stroke(&Stroke::parse("Escape")?).await?;
            if is_open().await
                && let Ok(aim) = self.aim(widget, true, job).await
            {
                self.click(aim, vet, job).await?;
            }
        }
        Err(missed)
    }

    async fn await_option(&self, widget: Node, wanted: &str, patience: Duration, job: &Job) -> Result<RawItem> {
        let give_up = job.patience(patience);
        loop {
            self.at_rest(Some(widget)).await?;
            let found = self.ask_of(widget, "ariaChoice", &[wanted.into()]).await;
            let loading = !self.state().requests.is_idle();
            match found {
                Err(error)
                    if (error.has_reason(Reason::NoOptions) || (loading && error.has_reason(Reason::NoOption)))
                        && Instant::now() < give_up => {}
                found => return found,
            }
        }
    }
}

fn is_chosen(option: &RawItem) -> bool {
    option.states.iter().any(|state| state == "selected" || state == "checked")
}
