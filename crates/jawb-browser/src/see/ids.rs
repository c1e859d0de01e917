//! The ids that the agent acts on. Each belongs to one node, and is never given to another.

use std::collections::HashMap;

use jawb_protocol::{Code, Error, Reason, Result, hint};

use crate::tab::Node;

/// One tab's ids. They are given out as elements are reported, so they stay small.
#[derive(Default)]
pub struct Ids {
    of_node: HashMap<Node, u32>,
    nodes: HashMap<u32, Node>,
    last: u32,
}

impl Ids {
    pub fn of(&mut self, node: Node) -> u32 {
        *self.of_node.entry(node).or_insert_with(|| {
            self.last += 1;
            self.nodes.insert(self.last, node);
            self.last
        })
    }

    pub fn known(&self, node: Node) -> Option<u32> {
        self.of_node.get(&node).copied()
    }

    pub fn node(&self, id: u32) -> Result<Node> {
        let hint = hint![run("observe"), " for the ids of the page as it is now."];
        self.nodes.get(&id).copied().ok_or_else(|| match (1..=self.last).contains(&id) {
            true => Error::new(Code::Stale, format!("id {id} was on an earlier page"), hint)
                .with_reason(Reason::DocumentGone),
            false => {
                Error::new(Code::NotFound, format!("this tab has no id {id}"), hint).with_reason(Reason::UnknownId)
            }
        })
    }

    /// Forgets the nodes of every world that `lives` does not pick.
    pub fn retain(&mut self, lives: impl Fn(Node) -> bool) {
        self.of_node.retain(|node, _| lives(*node));
        self.nodes.retain(|_, node| lives(*node));
    }
}
