//! Prepares an act: finds its target, and gathers the facts that the policy judges. No input is sent.

use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::{MASK, line};
use jawb_protocol::{Code, Element, Error, Result, SummaryTarget, Target, hint};
use serde::Deserialize;

use super::keys::Stroke;
use super::{Act, Action, Destination, DragEnd, Gesture, Plan, Prepared};
use crate::tab::Node;
use crate::{Job, Tab};

impl Tab {
    async fn prepare_submit(&self, node: Node, job: &Job) -> Result<Prepared> {
        #[derive(Deserialize)]
        struct Sender {
            key: u32,
            facts: Option<ActFacts>,
        }
        let sender: Sender = self.ask_of(node, "sender", &[]).await?;
        let sending = Node { key: sender.key, ..node };
        match sender.facts {
            None => Ok(self.aim(sending, true, job).await?.prepared(|aim| Plan::Pointer(Gesture::Click, aim))),
            Some(facts) => {
                Ok(Prepared { facts, target: Some(self.describe(node).await?), plan: Plan::RequestSubmit(sending) })
            }
        }
    }

    /// Finds the target, scrolls to it, and waits until it can be used.
    pub async fn prepare(&self, act: &Act, job: &Job) -> Result<Prepared> {
        let stroke = if let Action::Press(key) = &act.action { Stroke::parse(key)? } else { Stroke::default() };
        if matches!(act.action, Action::Eval(_)) {
            self.refuse_after_secret("eval")?;
        } else if matches!(act.action, Action::FillSecret(..)) {
            self.refuse_secret_after_foreign_script()?;
        } else if stroke.copies() {
            self.refuse_after_secret("copying")?;
        }
        let want = act.action.target_kind();
        self.await_commit(job).await?;
        let place = act.target.as_ref().and_then(|target| target.at);

        let node = match &act.target {
            Some(target) => Some(self.locate(target, want, job).await?),
            None => None,
        };
        let mut prepared = match (&act.action, node) {
            (Action::Press(_), node) => self.prepare_press(node, stroke, job).await?,
            (Action::Scroll(direction), node) => {
                Prepared { facts: ActFacts::default(), target: None, plan: Plan::Scroll(node, *direction) }
            }
            (Action::Type(text), None) => self.prepare_type(text, job).await?,
            (Action::Paste(text), None) => self.prepare_paste(None, text, job).await?,
            (Action::Eval(script), _) => Prepared {
                facts: ActFacts { script: true, ..ActFacts::default() },
                target: None,
                plan: Plan::Eval(script.clone()),
            },
            (Action::Tool(name, input), _) => self.prepare_tool(name, input, job).await?,
            (Action::SiteTool(tool), _) => self.prepare_site_tool(tool).await?,
            (_, None) => {
                return Err(Error::new(
                    Code::Usage,
                    "this act needs a target",
                    hint!["Give an id from ", command("observe"), "."],
                ));
            }
            (Action::Pointer(gesture), Some(node)) => self.prepare_gesture(*gesture, node, place, job).await?,
            (Action::Drag(to), Some(node)) => self.prepare_drag(node, place, to, job).await?,
            (Action::Submit, Some(node)) => self.prepare_submit(node, job).await?,
            (Action::Upload(files), Some(node)) => self.prepare_upload(node, files, job).await?,
            (action, Some(node)) => self.prepare_field(action, node, job).await?,
        };
        let is_by_id = act.target.as_ref().is_some_and(|target| target.id.is_some());
        if is_by_id && let Some(item) = &prepared.target {
            self.check_not_recycled(item).await?;
        }
        let guard = &self.session.guard;
        for field in prepared.facts.sends.iter_mut().flat_map(|form| &mut form.fields) {
            field.value =
                if guard.is_secret(field) && !field.value.is_empty() { MASK.into() } else { line(&field.value) };
        }
        Ok(prepared)
    }

    /// The origin of the document that the target of `prepared` is in.
    pub fn origin_of(&self, prepared: &Prepared) -> Option<String> {
        Some(self.world_of(prepared.target.as_ref()?.node).ok()?.origin.clone())
    }

    /// A target that can find the same element on a later visit. An id or a position is replaced with a name.
    pub fn replay_target(&self, act: &Act, prepared: &Prepared) -> Option<Target> {
        let given = act.target.as_ref()?;
        let by_name = given.id.is_none() && given.at.is_none();
        // Where a drag begins is part of what it does.
        let is_drag_from_place = matches!(act.action, Action::Drag(_)) && given.at.is_some();
        if by_name || is_drag_from_place {
            Some(given.clone())
        } else {
            Some(self.lasting_target(prepared.target.as_ref()?, act.action.target_kind()))
        }
    }

    /// Like [`Self::replay_target`], for the element or the place at which a drag ends.
    pub fn replay_destination(&self, act: &Act, prepared: &Prepared) -> Option<Target> {
        let (Action::Drag(Destination::To(given)), Plan::Drag(_, end)) = (&act.action, &prepared.plan) else {
            return None;
        };
        match end {
            DragEnd::Element(item) if given.id.is_some() => Some(self.lasting_target(item, act.action.target_kind())),
            _ => Some(given.clone()),
        }
    }

    /// The target of `prepared`, for a summary or the trace.
    pub fn summary_target(&self, prepared: &Prepared) -> Option<SummaryTarget> {
        if let Plan::Tool(tool, ..) = &prepared.plan {
            return Some(SummaryTarget { id: None, role: "tool".into(), label: tool.display_name() });
        }
        if let Plan::SiteTool(tool, _) = &prepared.plan {
            return Some(SummaryTarget { id: None, role: "tool".into(), label: tool.name.clone() });
        }
        let Element { id, role, label, .. } = self.present(prepared.target.as_ref()?);
        Some(SummaryTarget { id, role, label })
    }
}
