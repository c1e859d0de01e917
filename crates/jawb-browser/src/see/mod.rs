//! What the agent is shown of a tab.

mod budget;
mod compare;
mod cover;
mod diff;
mod discover;
mod ids;
mod locate;
mod logs;
mod media;
mod observe;
mod read;
mod screenshot;
mod signs;
mod snapshot;
mod wait;

pub(crate) use self::budget::BUDGET;
pub(crate) use self::locate::Want;
pub use self::read::Readable;
pub(crate) use self::snapshot::{Item, RawItem};

/// What the agent has been told of a tab.
#[derive(Default)]
pub(crate) struct Memory {
    pub ids: ids::Ids,
    pub revision: u64,
    /// The document that `baseline` is of.
    pub document: Option<u64>,
    url: String,
    baseline: compare::Baseline,
}
