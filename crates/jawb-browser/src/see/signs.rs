//! Gathers the signs that a tab is showing a checkout, from all its visible frames.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use jawb_protocol::facts::{Form, Line, Signs};
use jawb_protocol::text::MASK;
use jawb_protocol::{Reason, Result};
use serde::Deserialize;
use serde_json::json;

use super::snapshot::{Item, Scope};
use crate::tab::{FrameEntry, World};
use crate::{Job, Tab};

/// One frame reports at most 16, so this leaves room for those of the frames inside it.
const MOST_HEADINGS: usize = 24;

impl Tab {
    /// The page's current fields, forms, frames and headings. Returns `None` if the page is being left. `cue` is the
    /// source of a regular expression, which is sought in the page's text without regard to letter case.
    pub async fn signs(&self, cue: Option<&str>, job: &Job) -> Result<Option<Signs>> {
        if self.is_navigating() {
            return Ok(None);
        }
        self.unless_leaving(async { self.signs_in(self.main_world().await?, cue, 0, job).await }).await
    }

    /// Every line that a person can read, in order. Of a very large page, only those near the viewport. This is for the
    /// policy only: the vault's secrets are not masked.
    pub async fn lines(&self, job: &Job) -> Result<Vec<Line>> {
        let scope = Scope { unmasked: true, places: true, ..Scope::default() };
        let snapshot = match self.snapshot(scope, job).await {
            Err(error) if error.has_reason(Reason::TooLarge) => {
                self.snapshot(Scope { near: true, ..scope }, job).await?
            }
            whole => whole?,
        };
        Ok(snapshot.items.into_iter().map(line_of).collect())
    }

    /// The forms that this page has begun to send, by any means.
    pub fn sent_forms(&self) -> Vec<Form> {
        self.state().sent_forms.to_vec()
    }

    fn signs_in<'a>(
        &'a self,
        world: Arc<World>,
        cue: Option<&'a str>,
        depth: usize,
        job: &'a Job,
    ) -> BoxFuture<'a, Result<Signs>> {
        #[derive(Deserialize)]
        struct Found {
            #[serde(flatten)]
            signs: Signs,
            #[serde(default)]
            keys: Vec<u32>,
            #[serde(default)]
            empty_frames: Vec<u32>,
            is_quick: bool,
        }
        async move {
            // Without the counts, the page always looks anew.
            let looks_anew = world.had_quick_signs.load(Ordering::Relaxed);
            let drawn = if looks_anew { None } else { self.times_drawn(&world).await };
            let Found { mut signs, mut keys, empty_frames, is_quick } =
                self.ask(&world, "signs", json!([cue, drawn])).await?;
            world.had_quick_signs.store(is_quick, Ordering::Relaxed);
            // Entering a frame is slow. One that was entered before may have a closed shadow root, and only seem empty.
            keys.retain(|key| !empty_frames.contains(key) || world.has_entered_frame(*key));
            let frames = keys.iter().map(|key| async {
                match self.enter_frame((&world, *key, depth), job).await {
                    FrameEntry::Entered(inner) => self.signs_in(inner, cue, depth + 1, job).await,
                    FrameEntry::Absent | FrameEntry::Leaving => Ok(Signs::default()),
                    FrameEntry::Silent => Ok(Signs { is_incomplete: true, ..Signs::default() }),
                }
            });
            for inner in join_all(frames.collect::<Vec<_>>()).await {
                // A frame that is there and cannot be examined may be the one with the card's field.
                let inner = match inner {
                    Err(error) if error.has_reason(Reason::DocumentGone) => continue,
                    inner => inner?,
                };
                signs.fields.extend(inner.fields);
                signs.forms.extend(inner.forms);
                signs.headings.extend(inner.headings);
                signs.has_cue |= inner.has_cue;
                signs.is_incomplete |= inner.is_incomplete;
                signs.frames.extend(inner.frames);
            }
            signs.headings.truncate(MOST_HEADINGS);
            signs.is_incomplete |= self.was_cut_short();
            if world.owner.is_some() {
                // The first address is the page's, and the second is this frame's.
                signs.frames.extend(self.addresses(&world.frame).into_iter().skip(1));
            }
            Ok(signs)
        }
        .boxed()
    }
}

fn line_of(Item { element, place, .. }: Item) -> Line {
    let value = match element.value {
        // The field holds only invisible characters, which have been removed.
        Some(value) if value.is_empty() => MASK.into(),
        value => value.unwrap_or_default(),
    };
    Line { role: element.role, text: element.label, value, states: element.states, place }
}
