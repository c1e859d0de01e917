//! Notes in the trace what it takes to do a command again, and nothing that is secret.

use jawb_browser::{Act, Action, Prepared, Tab};
use jawb_protocol::commands::{DialogAnswer, Replay};
use jawb_protocol::text::cut;
use jawb_protocol::wire_name;

use crate::Daemon;
use crate::call::Call;

const MOST_BYTES: usize = 2000;

pub fn of(tab: &Tab, act: &Act, prepared: &Prepared) -> Replay {
    let values = match &act.action {
        Action::Fill(text) | Action::Type(text) | Action::Press(text) => vec![text.clone()],
        Action::Select(options) => options.clone(),
        Action::Scroll(direction) => vec![wire_name(direction)],
        _ => Vec::new(),
    };
    let is_secret = prepared.facts.writes.as_ref().is_some_and(|field| jawb_policy::field::kind(field).is_secret());
    let withheld = is_secret || matches!(act.action, Action::FillSecret(..));
    Replay { target: tab.replay_target(act, prepared), values, withheld, accepts: act.dialog == DialogAnswer::Accept }
}

impl Call {
    /// For a command that is no act.
    pub fn note_values(&self, values: impl IntoIterator<Item = String>) {
        self.step.lock().replay.push(Replay { values: values.into_iter().collect(), ..Replay::default() });
    }
}

impl Daemon {
    pub fn redact_replay(&self, replay: &mut Replay) {
        replay.withheld |= replay.values.iter().map(String::len).sum::<usize>() > MOST_BYTES
            || replay.values.iter().any(|value| self.redact(value) != *value);
        replay.values.retain(|_| !replay.withheld);
        let names = replay.target.iter_mut().flat_map(|target| [&mut target.text, &mut target.role, &mut target.css]);
        names.flatten().for_each(|name| *name = cut(&self.redact(name), 500));
    }
}
