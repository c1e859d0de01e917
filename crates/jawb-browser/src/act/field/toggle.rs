//! `check` and `uncheck`.

use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, Error, Reason, Result, hint};
use tokio::time::Instant;

use super::steps::Steps;
use super::{FieldKind, FieldPlan, Kind};
use crate::act::aim::Aim;
use crate::act::verify::Expect;
use crate::act::{Plan, Prepared};
use crate::tab::Node;
use crate::{Job, Tab};

pub fn parse_on_off(value: &str) -> Result<bool> {
    match value.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" | "1" => Ok(true),
        "false" | "off" | "no" | "unchecked" | "0" => Ok(false),
        _ => Err(Error::new(
            Code::Usage,
            "that is a box, which is on or off",
            hint!["Use ", command("check"), " or ", command("uncheck"), "."],
        )),
    }
}

impl Tab {
    pub(super) async fn prepare_toggle(&self, node: Node, field: &FieldKind, on: bool, job: &Job) -> Result<Prepared> {
        if field.checked == if on { "checked" } else { "unchecked" } {
            self.ask_of::<()>(node, "checkSeen", &[]).await?;
            let target = Some(self.describe(node).await?);
            return Ok(Prepared { facts: ActFacts::default(), target, plan: Plan::Nothing });
        }
        if field.kind == Kind::Radio && !on {
            let message = "a radio button cannot be unchecked";
            return Err(Error::new(Code::NotActionable, message, "Check another one in its group.")
                .with_reason(Reason::WrongKind));
        }
        Ok(self.aim(node, true, job).await?.prepared(|aim| Plan::Field(FieldPlan::Toggle(Box::new(aim), on))))
    }
}

impl Steps<'_> {
    /// Clicks a checkbox. A box in the mixed state may become either checked or unchecked, so it can need a second
    /// click.
    pub(super) async fn toggle(&self, aim: Aim, on: bool) -> Result<Expect> {
        let node = aim.item.node;
        let is_mixed = aim.item.element.states.iter().any(|state| state == "mixed");
        let began = Instant::now();
        self.tab.click(aim, self.vet, self.job).await?;
        if is_mixed {
            self.tab.settle(Some(node), began, self.job).await?;
            let now = self.tab.unless_leaving(self.tab.field_for(node)).await?;
            if now.is_some_and(|(_, now)| now.checked == if on { "unchecked" } else { "checked" }) {
                self.click(node).await?;
            }
        }
        Ok(Expect::Checked { on, clicked: Instant::now() })
    }
}
