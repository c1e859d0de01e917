//! Sends a prepared act's input, and reports the outcome.

use jawb_protocol::commands::{Acted, DialogAnswer};
use jawb_protocol::text::{cut, excerpt};
use jawb_protocol::{Diff, Element, Error, Reason, Result, Warning, hint};
use tokio::time::Instant;

use super::verify::Expect;
use super::{Act, Action, Plan, Prepared, Sent, Vet};
use crate::tab::DialogAnswers;
use crate::{Job, Tab};

impl Tab {
    /// Sends the input.
    pub async fn perform(&self, act: &Act, prepared: Prepared, vet: Vet<'_>, job: &Job) -> Result<Sent> {
        let answers =
            DialogAnswers { accept: act.dialog == DialogAnswer::Accept, text: act.dialog_text.clone(), leaving: false };
        let _answering = self.answer_dialogs(answers.clone());
        let Prepared { target, plan, .. } = prepared;
        let frame = target.as_ref().and_then(|item| self.world_of(item.node).ok()).map(|world| world.frame.clone());
        self.update(|state| {
            state.navigation.take_failure();
            // Stopping the load would also cut off the requests of this act.
            state.navigation.set_lower_limit(false);
            state.input.begin_act(frame, matches!(plan, Plan::Upload(..)));
        });
        let sent = Sent {
            is_key: matches!(plan, Plan::Press(..)),
            delivery: if let Plan::Upload(node, _) = plan { Some(self.delivery_to(node)?) } else { None },
            target,
            looks_around: matches!(plan, Plan::Scroll(..) | Plan::Press(..)),
            answers,
            more: act.more,
            ..Sent::default()
        };
        let is_modified = !act.modifiers.is_empty() || matches!(&plan, Plan::Press(_, stroke) if stroke.is_chord());
        let input = Box::pin(self.send_input(act, plan, vet, job));
        let outcome = if is_modified { self.send_modified(input, job).await } else { input.await };
        match outcome {
            Err(error) if error.has_reason(Reason::TabClosed) => Ok(sent),
            expect => Ok(Sent { expect: expect?, ..sent }),
        }
    }

    /// Waits for an act's effects, checks that the page took the input, and reports what changed.
    pub async fn conclude(&self, sent: Sent, job: &Job) -> Result<Acted> {
        let Sent { mut target, expect, began, looks_around, answers, more, delivery, .. } = sent;
        let _answering = self.answer_dialogs(answers);
        let outcome = async {
            if let Some(delivery) = &delivery {
                self.await_use_of_files(delivery, job).await;
            }
            self.settle(target.as_ref().map(|item| item.node), began, job).await?;
            if let Some(delivery) = &delivery {
                self.check_files_not_lost(delivery, began, job)?;
            }
            let value = match &mut target {
                Some(item) => self.read_back(item, &expect, job).await?,
                None => None,
            };
            let diff = if more { Diff::default() } else { self.diff(looks_around, job).await? };
            if matches!(expect, Expect::Change | Expect::LastingChange(_)) && diff == Diff::default() {
                job.warn(self.unchanged_since(began));
            }
            Ok((value, diff))
        };
        let (value, diff) = match outcome.await {
            Err::<_, Error>(error) if error.has_reason(Reason::TabClosed) => {
                job.warn(Warning::tab_closed(hint![
                    text("tab {} closed; ", self.id),
                    run("tabs"),
                    " to see the open ones"
                ]));
                (None, Diff::default())
            }
            outcome => outcome?,
        };
        let target = target.map(|mut item| {
            item.element.value = item.element.value.map(|value| cut(&value, 200));
            Element { id: self.memory.lock().ids.known(item.node), ..item.element }
        });
        let returned = if let Expect::Returned(value) = expect { value } else { None };
        Ok(Acted { target, value, returned, ..self.acted(diff) })
    }

    /// The warning for input that changed nothing on the page. The warning names any request that the input caused, so
    /// that the agent does not send that request again by mistake.
    fn unchanged_since(&self, began: Instant) -> Warning {
        let sent = self.state().logs.write_since(began).cloned();
        let more = sent.map_or("only a screenshot shows a change of look".into(), |sent| {
            let request = self.redact(&format!("{} {}", sent.method, sent.url.split('?').next().unwrap_or_default()));
            format!("it sent {}, and got HTTP {}", excerpt(&request), sent.status.unwrap_or_default())
        });
        Warning::no_change(format!("the page got the input, and no text or control changed; {more}"))
    }

    /// The result of an act without a target.
    pub fn acted(&self, diff: Diff) -> Acted {
        let revision = self.memory.lock().revision;
        Acted {
            tab: self.id.clone(),
            url: self.url(),
            revision,
            target: None,
            value: None,
            fields: Vec::new(),
            returned: None,
            confirmed_via: None,
            diff,
        }
    }

    async fn send_input(&self, act: &Act, plan: Plan, vet: Vet<'_>, job: &Job) -> Result<Expect> {
        match plan {
            Plan::Nothing => Ok(Expect::Anything),
            Plan::Pointer(gesture, aim) => {
                let _held = self.hold_keys(&act.modifiers, &aim, vet).await?;
                self.perform_gesture(gesture, aim, vet, job).await
            }
            Plan::Drag(aim, end) => self.drag(aim, &end, vet, job).await.map(|()| Expect::Change),
            Plan::Eval(script) => self.eval(&script).await.map(Expect::Returned),
            Plan::Tool(tool, world, input) => self.call_tool(&tool, &world, input, job).await.map(Expect::Returned),
            Plan::SiteTool(tool, world) => self.call_site_tool(&tool, &world).await.map(Expect::Returned),
            Plan::RequestSubmit(form) => {
                let send = self.unless_leaving(self.ask_of::<()>(form, "requestSubmit", &[]));
                self.watch_input(form, false, true, async { send.await.map(drop) }).await.map(|_| Expect::Change)
            }
            Plan::Field(plan) => self.set_field(plan, act.commit, vet, job).await,
            Plan::Press(node, stroke) => self.press(node, &stroke, vet).await.map(|()| Expect::Anything),
            Plan::Upload(node, aim) => {
                let files = if let Action::Upload(files) = &act.action { files.as_slice() } else { &[] };
                self.upload(node, aim, files, vet, job).await.map(|()| Expect::Change)
            }
            Plan::Scroll(node, direction) => self.scroll(node, direction, job).await.map(|()| Expect::Anything),
        }
    }
}
