//! What the agent is shown of a tab.

mod audit;
mod blackout;
mod budget;
mod compare;
mod cover;
mod diff;
mod discover;
mod find;
mod ids;
mod inspect;
mod locate;
mod logs;
mod media;
mod memory;
mod observe;
mod popups;
mod read;
mod recycled;
mod rerender;
mod screenshot;
mod signs;
mod snapshot;
mod target_words;
mod video;
mod wait;

pub(crate) use self::budget::BUDGET;
pub(crate) use self::locate::TargetKind;
pub(crate) use self::memory::Memory;
pub use self::read::{Readable, page_of};
pub(crate) use self::snapshot::{Item, RawItem};
pub use self::video::Encoder;
pub(crate) use self::wait::url_matches;
