//! The ids that the agent acts on. Each id belongs to one node, and is never reused for another node.

use std::collections::HashMap;

use jawb_protocol::{Code, Error, Reason, Result, hint};

use crate::tab::Node;

/// One tab's ids. An element gets its id only when it is first reported, so the numbers stay small.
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
        if let Some(node) = self.nodes.get(&id) {
            return Ok(*node);
        }
        let hint = hint![run("observe"), " for the ids of the page as it is now."];
        if (1..=self.last).contains(&id) {
            Err(Error::new(Code::Stale, format!("id {id} was on an earlier page"), hint)
                .with_reason(Reason::DocumentGone))
        } else {
            Err(Error::new(Code::NotFound, format!("this tab has no id {id}"), hint).with_reason(Reason::UnknownId))
        }
    }

    /// Forgets every node for which `is_alive` returns false.
    pub fn retain(&mut self, is_alive: impl Fn(Node) -> bool) {
        self.of_node.retain(|node, _| is_alive(*node));
        self.nodes.retain(|_, node| is_alive(*node));
    }
}
