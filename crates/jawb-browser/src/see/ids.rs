//! The ids that the agent acts on. Each id belongs to one thing, and is never reused for another. It passes to a new
//! node only when the page has replaced its node with a copy.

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
        // A node that comes back after its id has passed to a copy needs a new one.
        if let Some(id) = self.known(node).filter(|id| self.nodes.get(id) == Some(&node)) {
            return id;
        }
        self.last += 1;
        self.nodes.insert(self.last, node);
        self.of_node.insert(node, self.last);
        self.last
    }

    /// Passes the id of `original` to the `copy` that has replaced it.
    pub fn pass_on(&mut self, original: Node, copy: Node) {
        if let Some(id) = self.known(original).filter(|id| self.nodes.get(id) == Some(&original)) {
            self.nodes.insert(id, copy);
            self.of_node.insert(copy, id);
        }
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
