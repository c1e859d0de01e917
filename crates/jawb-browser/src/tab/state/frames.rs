//! A tab's frames: the process that each is in, its address, and jawb's isolated world in its document.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::tab::World;

struct Frame {
    /// The DevTools session of the frame's process.
    devtools: String,
    /// A number that no other document in any tab has had.
    document: u64,
    url: String,
    /// The world is created when a command first needs it.
    world: Option<Arc<World>>,
    /// Chromium's id of that world's context. It is known before the world is ready.
    context: Option<i64>,
    /// Whether it waits for another document. A frame in a process of its own answers no call meanwhile.
    is_navigating: bool,
}

/// The frames of a tab, by Chromium's frame id.
#[derive(Default)]
pub struct Frames {
    by_id: HashMap<String, Frame>,
}

impl Frames {
    /// Records a frame that is new, or that has moved to another process. Its address is not yet known.
    pub fn attach(&mut self, id: String, devtools: &str) {
        self.commit(id, devtools, String::new());
    }

    /// Records that a frame has a new document.
    pub fn commit(&mut self, id: String, devtools: &str, url: String) {
        static LAST_DOCUMENT: AtomicU64 = AtomicU64::new(0);
        let document = LAST_DOCUMENT.fetch_add(1, Ordering::Relaxed);
        let frame =
            Frame { devtools: devtools.into(), document, url, world: None, context: None, is_navigating: false };
        self.by_id.insert(id, frame);
    }

    pub fn set_navigating(&mut self, id: &str, is_navigating: bool) {
        if let Some(frame) = self.by_id.get_mut(id) {
            frame.is_navigating = is_navigating;
        }
    }

    pub fn is_navigating(&self, id: &str) -> bool {
        self.by_id.get(id).is_some_and(|frame| frame.is_navigating)
    }

    pub fn note_context(&mut self, id: &str, document: u64, context: i64) {
        if let Some(frame) = self.by_id.get_mut(id).filter(|frame| frame.document == document) {
            frame.context = Some(context);
        }
    }

    /// Records that a context of a process has gone, or with `None` that all have. Nothing else tells that a
    /// `javascript:` address has replaced a document.
    pub fn lose_context(&mut self, devtools: &str, context: Option<i64>) {
        let is_lost = |frame: &Frame| {
            frame.devtools == devtools && frame.context.is_some() && (context.is_none() || frame.context == context)
        };
        let lost = self.by_id.iter().filter(|(_, frame)| is_lost(frame));
        let lost: Vec<_> = lost.map(|(id, frame)| (id.clone(), frame.url.clone())).collect();
        for (id, url) in lost {
            self.commit(id, devtools, url);
        }
    }

    pub fn detach(&mut self, id: &str) {
        self.by_id.remove(id);
    }

    pub fn clear(&mut self) {
        self.by_id.clear();
    }

    pub fn contains(&self, id: &str) -> bool {
        self.by_id.contains_key(id)
    }

    pub fn url(&self, id: &str) -> Option<&str> {
        Some(&self.by_id.get(id)?.url)
    }

    pub fn urls(&self) -> impl Iterator<Item = &str> {
        self.by_id.values().map(|frame| frame.url.as_str())
    }

    /// The DevTools session and the document number of a frame.
    pub fn document(&self, id: &str) -> Option<(String, u64)> {
        self.by_id.get(id).map(|frame| (frame.devtools.clone(), frame.document))
    }

    /// One DevTools session for each process that the frames are in.
    pub fn devtools_sessions(&self) -> Vec<String> {
        let mut sessions: Vec<_> = self.by_id.values().map(|frame| frame.devtools.clone()).collect();
        sessions.sort();
        sessions.dedup();
        sessions
    }

    pub fn world_of_frame(&self, id: &str) -> Option<Arc<World>> {
        self.by_id.get(id)?.world.clone()
    }

    pub fn world_by_id(&self, id: u64) -> Option<Arc<World>> {
        self.by_id.values().filter_map(|frame| frame.world.as_ref()).find(|world| world.id == id).cloned()
    }

    /// Stores a new world, unless another command has stored one first, and returns the world that the frame now has.
    /// Returns `None` if the document that the world was made for has gone.
    pub fn keep_world(&mut self, world: Arc<World>) -> Option<Arc<World>> {
        let frame = self.by_id.get_mut(&world.frame).filter(|frame| frame.document == world.id)?;
        Some(frame.world.get_or_insert(world).clone())
    }
}
