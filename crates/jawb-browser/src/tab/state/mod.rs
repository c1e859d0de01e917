//! What Chromium's events have reported about a tab, in parts that each keep their own fields private.
//!
//! All the parts sit behind one `watch` channel. An event can therefore update several parts at once, and a command can
//! wait for a condition that involves several parts.

mod dialogs;
mod emulation;
mod forms;
mod frames;
mod input;
mod logs;
mod navigation;
mod origins;
mod person;
mod requests;
mod sockets;
mod tools;
mod unreported;
mod upload;
mod writes;

pub use self::dialogs::DialogAnswers;
use self::dialogs::Dialogs;
use self::emulation::Emulation;
pub use self::emulation::desktop;
use self::forms::SentForms;
use self::frames::Frames;
use self::input::Input;
use self::logs::Logs;
pub use self::logs::{Entry, LoggedRequest};
use self::navigation::Navigation;
pub use self::navigation::{BodyState, Drawing, Progress};
use self::origins::Origins;
use self::person::Person;
pub use self::person::{Asker, Picture, Pointer};
pub use self::requests::PendingRequest;
use self::requests::Requests;
use self::sockets::Sockets;
pub use self::tools::PageTool;
use self::tools::PageTools;
pub use self::unreported::Unreported;
pub use self::upload::FilesSent;
use self::upload::Upload;
use self::writes::Writes;

/// Why a tab can no longer be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Closed,
    Crashed,
    BrowserDied,
}

#[derive(Default)]
pub struct State {
    pub navigation: Navigation,
    pub requests: Requests,
    pub sockets: Sockets,
    pub writes: Writes,
    pub frames: Frames,
    pub dialogs: Dialogs,
    pub input: Input,
    pub upload: Upload,
    pub person: Person,
    pub sent_forms: SentForms,
    pub tools: PageTools,
    pub emulation: Emulation,
    pub origins: Origins,
    pub logs: Logs,
    pub unreported: Unreported,
    end: Option<End>,
}

impl State {
    /// The state of a blank tab.
    pub fn new(main_frame: &str, devtools: &str, opener_url: Option<String>) -> Self {
        let mut state = Self { navigation: Navigation::blank(opener_url), ..Self::default() };
        state.frames.attach(main_frame.into(), devtools);
        state
    }

    /// Why the tab has ended, if it has.
    pub fn end(&self) -> Option<End> {
        self.end
    }

    /// Records that the tab has ended. A closed tab stays closed, whatever happens to the browser later.
    pub fn set_end(&mut self, end: End) {
        if self.end != Some(End::Closed) {
            self.end = Some(end);
        }
    }
}
