//! How a tab answers `alert`, `confirm`, `prompt` and `beforeunload` dialogs.

/// The answers that a command has chosen. The default dismisses every dialog.
#[derive(Default, Clone)]
pub struct DialogAnswers {
    pub accept: bool,
    /// What to type into a prompt.
    pub text: Option<String>,
    /// Whether the agent itself is leaving the page, so that `beforeunload` must not stop the navigation.
    pub leaving: bool,
}

#[derive(Default)]
pub struct Dialogs {
    answers: DialogAnswers,
}

impl Dialogs {
    pub fn answer_with(&mut self, answers: DialogAnswers) {
        self.answers = answers;
    }

    pub fn accepts(&self, kind: &str) -> bool {
        self.answers.accept || (kind == "beforeunload" && self.answers.leaving)
    }

    /// The text for a prompt that the page has prefilled with `default`.
    pub fn prompt_text(&self, default: String) -> String {
        self.answers.text.clone().unwrap_or(default)
    }
}
