//! The forms that the current page has begun to send, as `watcher.js` reports them.

use std::collections::VecDeque;

use jawb_protocol::facts::Form;

const MOST_FORMS: usize = 20;

#[derive(Default)]
pub struct SentForms {
    newest_first: VecDeque<Form>,
}

impl SentForms {
    pub fn add(&mut self, form: Form) {
        self.newest_first.push_front(form);
        self.newest_first.truncate(MOST_FORMS);
    }

    pub fn clear(&mut self) {
        self.newest_first.clear();
    }

    /// The forms, newest first.
    pub fn to_vec(&self) -> Vec<Form> {
        self.newest_first.iter().cloned().collect()
    }
}
