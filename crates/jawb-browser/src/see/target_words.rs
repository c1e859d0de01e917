//! The words by which the latest targets were found, so that a press on a long text can land on them.

use crate::tab::Node;

/// A drag has two targets.
const KEPT: usize = 2;

#[derive(Default)]
pub struct TargetWords {
    /// Newest first.
    latest: Vec<(Node, Option<String>)>,
}

impl TargetWords {
    /// Notes that `node` has been found by these words, or by something other than its text.
    pub fn note(&mut self, node: Node, words: Option<String>) {
        self.latest.insert(0, (node, words));
        self.latest.truncate(KEPT);
    }

    pub fn of(&self, node: Node) -> Option<String> {
        self.latest.iter().find(|(found, _)| *found == node)?.1.clone()
    }
}
