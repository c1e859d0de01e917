//! What Chromium's events have told of a tab.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use jawb_protocol::commands::Device;
use jawb_protocol::facts::Form;
use jawb_protocol::{Dialog, DownloadId, Error, Warning};
use tokio::time::Instant;

use super::logs::Logs;
use super::{Node, Tab, World};
use crate::act::PageTool;

const MOST_OF_A_KIND: usize = 5;

/// Why a tab can no longer be used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Closed,
    Crashed,
    BrowserDied,
}

/// How far the main frame's document has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Committed,
    Parsed,
    Loaded,
}

pub struct Frame {
    /// The DevTools session of the process that it is in.
    pub devtools: String,
    /// Tells its document from the ones before and after.
    pub document: u64,
    pub url: String,
    pub world: Option<Arc<World>>,
}

impl Frame {
    /// A frame with a new document.
    pub fn new(devtools: &str) -> Self {
        static LAST_DOCUMENT: AtomicU64 = AtomicU64::new(0);
        Self {
            devtools: devtools.into(),
            document: LAST_DOCUMENT.fetch_add(1, Ordering::Relaxed),
            url: String::new(),
            world: None,
        }
    }
}

/// A request that has not ended.
pub struct Flight {
    pub method: String,
    pub url: String,
    pub frame: String,
    pub began: Instant,
    /// When its response began to arrive.
    pub answered: Option<Instant>,
    /// Whether the page is likely to change when it ends. A picture or a beacon is not waited for.
    pub awaited: bool,
}

impl Flight {
    /// Its method and address, without the query, which may hold a secret.
    pub fn name(&self) -> String {
        jawb_protocol::text::cut(&format!("{} {}", self.method, self.url.split('?').next().unwrap_or_default()), 160)
    }
}

/// What the page has done that the next result should report.
#[derive(Default)]
pub struct Happenings {
    pub dialog: Option<Dialog>,
    pub download: Option<DownloadId>,
    pub console_errors: Vec<String>,
    pub opened: Vec<Weak<Tab>>,
    pub warnings: Vec<Warning>,
}

impl Happenings {
    pub fn console_error(&mut self, error: String) {
        if self.console_errors.len() < MOST_OF_A_KIND && !self.console_errors.contains(&error) {
            self.console_errors.push(error);
        }
    }

    pub fn refused(&mut self, refusal: &Error) {
        let warning = Warning::egress_refused(format!("the page's request was refused: {}", refusal.message));
        if self.warnings.len() < 3 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// How to answer the dialogs that open now.
#[derive(Default, Clone)]
pub struct Answers {
    pub accept: bool,
    pub text: Option<String>,
    /// The agent itself is leaving the page, so `beforeunload` does not stop it.
    pub leaving: bool,
}

pub struct State {
    pub frames: HashMap<String, Frame>,
    pub url: String,
    pub title: String,
    pub status: Option<u16>,
    /// How many documents the main frame has had.
    pub document: u64,
    /// How many times its address has changed within a document.
    pub moves: u64,
    pub progress: Progress,
    /// The page has asked to navigate or to open a window, and Chromium has not yet begun to.
    pub asked: bool,
    /// The loader of the main frame's navigation that has not yet committed or failed.
    pub pending: Option<String>,
    /// The last response to a navigation of the main frame: its loader and status.
    pub response: Option<(String, u16)>,
    /// Why the last navigation failed.
    pub failure: Option<Error>,
    pub flights: HashMap<String, Flight>,
    /// How many awaited requests have ended.
    pub landed: u64,
    /// Whether the navigation under way is the agent's own.
    pub own_navigation: bool,
    /// The address of the page that opened this tab.
    pub opener_url: Option<String>,
    /// The frame that the last act was in.
    pub acting_frame: String,
    pub sent_forms: VecDeque<Form>,
    /// The file input whose chooser the page last opened, by Chromium's id.
    pub chooser: Option<i64>,
    /// What the page has begun to drag.
    pub dragged: Option<serde_json::Value>,
    pub device: Device,
    /// Whether it runs no scripts, and loads no pictures, fonts or media.
    pub scriptless: bool,
    pub logs: Logs,
    pub tools: Vec<PageTool>,
    /// How the last call of a tool ended.
    pub tool_answer: serde_json::Value,
    /// The origins whose databases Chromium reports on.
    pub tracked: HashSet<String>,
    /// The origins that its frames have had since it was last saved.
    pub visited: HashSet<String>,
    /// The fields that have been given a vault secret.
    pub secret_fields: HashSet<Node>,
    pub answers: Answers,
    pub happenings: Happenings,
    pub end: Option<End>,
}

impl State {
    pub fn new(target: &str, devtools: &str) -> Self {
        Self {
            frames: HashMap::from([(target.into(), Frame::new(devtools))]),
            url: "about:blank".into(),
            title: String::new(),
            status: None,
            document: 0,
            moves: 0,
            progress: Progress::Loaded,
            asked: false,
            pending: None,
            response: None,
            failure: None,
            flights: HashMap::new(),
            landed: 0,
            own_navigation: false,
            opener_url: None,
            acting_frame: String::new(),
            sent_forms: VecDeque::new(),
            chooser: None,
            dragged: None,
            device: super::device::desktop(),
            scriptless: false,
            logs: Logs::default(),
            tools: Vec::new(),
            tool_answer: serde_json::Value::Null,
            tracked: HashSet::new(),
            visited: HashSet::new(),
            secret_fields: HashSet::new(),
            answers: Answers::default(),
            happenings: Happenings::default(),
            end: None,
        }
    }

    pub fn opened(&mut self, tab: &Arc<Tab>) {
        self.asked = false;
        self.happenings.opened.push(Arc::downgrade(tab));
    }

    pub fn is_parsed(&self) -> bool {
        self.progress >= Progress::Parsed
    }

    pub fn is_loaded(&self) -> bool {
        self.progress == Progress::Loaded
    }

    /// One DevTools session for each process that the tab's frames are in.
    pub fn devtools_sessions(&self) -> Vec<String> {
        let mut sessions: Vec<_> = self.frames.values().map(|frame| frame.devtools.clone()).collect();
        sessions.sort();
        sessions.dedup();
        sessions
    }
}
