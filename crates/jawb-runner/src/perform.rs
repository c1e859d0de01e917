//! Takes one step of a workflow or a scenario.

use std::time::Instant;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_extensions::step::{Action, Screens, Step};
use jawb_sdk::protocol::commands::*;
use jawb_sdk::protocol::text::excerpt;
use jawb_sdk::protocol::{Code, Command, Error, Reason, Result, Target};
use url::Url;

use crate::folder::Folder;
use crate::session::Session;

/// The first page of a run has this much longer, in which the browser starts.
const TO_START_MS: u64 = 20_000;
/// A look at the page takes this long at most, however short the wait was.
const TO_LOOK_MS: u64 = 10_000;

/// Where a line of steps puts its pictures.
pub struct Album<'a> {
    pub folder: Option<&'a Folder>,
    /// How their names begin.
    pub name: &'a str,
    /// The names of those that it has.
    pub pictures: Vec<String>,
    pub max_side: Option<u32>,
}

impl Album<'_> {
    pub fn shoot(&mut self, session: &mut Session, suffix: &str, target: Option<Target>, full: bool) -> Result<()> {
        let png = self.picture(session, target, full)?;
        self.keep(suffix, &png).map(drop)
    }

    pub fn picture(&self, session: &mut Session, target: Option<Target>, full: bool) -> Result<Vec<u8>> {
        let image =
            session.send(&Screenshot { target, full, annotate: false, max_side: self.max_side }, 3 * TO_LOOK_MS)?;
        Ok(BASE64_STANDARD.decode(image.data).unwrap_or_default())
    }

    /// Writes a picture, and returns its path.
    pub fn keep(&mut self, suffix: &str, png: &[u8]) -> Result<String> {
        let name = format!("{}-{suffix}.png", self.name);
        self.folder.map_or(Ok(()), |folder| folder.write(&name, png))?;
        self.pictures.push(name.clone());
        Ok(self.folder.map_or(name.clone(), |folder| folder.place(&name)))
    }
}

pub fn unmet(message: String) -> Error {
    Error::new(Code::RunFailed, message, "Correct the page, or the step.").with_reason(Reason::ExpectationFailed)
}

/// A condition of `wait`, in words.
fn expectation(condition: &str, target: Option<&Target>) -> String {
    let (kind, rest) = condition.split_once(':').unwrap_or((condition, ""));
    let element =
        target.and_then(|own| own.selector().ok()).map_or(format!("selector {}", excerpt(rest)), |own| own.to_string());
    match kind.trim().to_lowercase().as_str() {
        "text" => format!("the text {}", excerpt(rest)),
        "no-text" => format!("not to see the text {}", excerpt(rest)),
        "element" => format!("an element with {element}"),
        "gone" => format!("no element with {element}"),
        "url" => format!("an address like {}", excerpt(rest)),
        _ => "the page to come to rest".into(),
    }
}

impl Session<'_> {
    /// Opens a page in the run's tab, or in a new one.
    pub fn open(&mut self, open: Open, timeout_ms: u64) -> Result<Opened> {
        let incognito = self.options.tab.is_none() && self.options.profile.is_none();
        let opened = self
            .send(&Open { incognito, ..open }, timeout_ms.saturating_add(if self.is_warm { 0 } else { TO_START_MS }))?;
        (self.options.tab, self.is_warm) = (Some(opened.tab.clone()), true);
        Ok(opened)
    }

    /// Sends an act. If its target is not there yet, it waits for that and sends it again.
    fn act<C: Command<Output = Acted>>(&mut self, command: &C, target: Option<&Target>, timeout_ms: u64) -> Result<()> {
        let began = Instant::now();
        let missed = match self.send(command, timeout_ms) {
            Err(error) if target.is_some() && matches!(error.code, Code::NotFound | Code::Stale) => error,
            outcome => return outcome.map(|acted| self.note_popups(&acted.diff)),
        };
        let left = timeout_ms.saturating_sub(u64::try_from(began.elapsed().as_millis()).unwrap_or(u64::MAX));
        match self.send(&Wait { condition: "element".into(), target: target.cloned() }, left.max(1)) {
            Err(error) if error.code == Code::Timeout => Err(missed),
            appeared => {
                appeared.and_then(|_| self.send(command, timeout_ms)).map(|acted| self.note_popups(&acted.diff))
            }
        }
    }

    fn drag(&mut self, drag: &Drag, timeout_ms: u64) -> Result<()> {
        // A place cannot be waited for.
        self.act(drag, Some(&drag.target).filter(|target| target.at.is_none()), timeout_ms)
    }

    fn screens(&mut self, Screens(screens): &Screens, n: usize, album: &mut Album) -> Result<()> {
        let before = self.send(&Emulate::default(), TO_LOOK_MS)?.device;
        let again = if album.pictures.iter().any(|name| name.ends_with("light.png") || name.ends_with("dark.png")) {
            format!("step{n}-")
        } else {
            String::new()
        };
        let turn = |session: &mut Self, size: String, scheme: String| {
            session.send(&Viewport { size }, TO_LOOK_MS)?;
            session.send(&Emulate { color_scheme: Some(scheme), ..Emulate::default() }, TO_LOOK_MS).map(drop)
        };
        for (size, scheme) in screens {
            turn(self, size.clone(), scheme.clone())?;
            album.shoot(self, &format!("{again}{size}-{scheme}"), None, true)?;
        }
        let size = if before.mobile { "mobile".into() } else { format!("{}x{}", before.width, before.height) };
        turn(self, size, before.color_scheme.unwrap_or("default".into()))
    }

    fn expect_accessible(&mut self) -> Result<()> {
        let without_axe = jawb_hub::provide_axe(self.client);
        let Some(faults) = self.send(&Audit {}, 6 * TO_LOOK_MS)?.accessibility else {
            let message = without_axe.map_or("axe-core is missing".into(), |warning| warning.message);
            return Err(Error::new(Code::Config, message, "Run `jawb audit` to see how to get it."));
        };
        let Some(worst) = faults.first() else { return Ok(()) };
        Err(unmet(format!(
            "expected no accessibility faults, and the worst of {} is {}",
            faults.len(),
            worst.to_string().trim()
        )))
    }

    /// Takes step `n`, from 1. An address may be relative to `base`.
    pub fn perform(
        &mut self,
        step: &Step,
        n: usize,
        base: Option<&Url>,
        usual_ms: u64,
        album: &mut Album,
    ) -> Result<()> {
        let (ms, dialog, dialog_text) = (step.timeout_ms.unwrap_or(usual_ms), step.dialog, None);
        macro_rules! act {
            ($command:ident, $target:ident $(, $field:ident)*) => {
                self.act(&$command { target: $target.clone().into(), $($field,)* dialog, dialog_text }, Option::from(&$target), ms)
            };
        }
        let fill = |target: &Target| Fill { target: Some(target.clone()), dialog, ..Fill::default() };
        match step.action.clone() {
            Action::Open(url) => {
                let url = base.and_then(|base| base.join(&url).ok()).map_or(url, String::from);
                self.open(Open { url, ..Open::default() }, ms)
                    .map(|opened| self.bad_status = opened.page.status.filter(|status| *status >= 400))
            }
            Action::Click(target, modifiers) => act!(Click, target, modifiers),
            Action::Dblclick(target, modifiers) => act!(Dblclick, target, modifiers),
            Action::Rightclick(target, modifiers) => act!(Rightclick, target, modifiers),
            Action::DragTo(target, to) => self.drag(&Drag { target, to, dialog, ..Drag::default() }, ms),
            Action::DragBy(target, by) => self.drag(&Drag { target, by: Some(by), dialog, ..Drag::default() }, ms),
            Action::Check(target) => act!(Check, target),
            Action::Uncheck(target) => act!(Uncheck, target),
            Action::Hover(target) => act!(Hover, target),
            Action::Submit(target) => act!(Submit, target),
            Action::Type(target, text) => act!(Type, target, text),
            Action::Select(target, options) => act!(Select, target, options),
            Action::Paste(target, text) => act!(Paste, target, text),
            Action::Press(target, key, times) => act!(Press, target, key, times),
            Action::Scroll(target, direction) => act!(Scroll, target, direction),
            Action::Fill(target, value) => self.act(&Fill { value: Some(value), ..fill(&target) }, Some(&target), ms),
            Action::FillSecret(target, name) => {
                self.act(&Fill { secret_ref: Some(name), ..fill(&target) }, Some(&target), ms)
            }
            Action::Upload(target, names) => {
                let files = self.files_to_upload(&names)?;
                act!(Upload, target, files)
            }
            Action::Viewport(size) => self.send(&Viewport { size }, ms).map(drop),
            Action::Emulate(emulate) => self.send(&*emulate, ms).map(drop),
            Action::Mock(mock) => self.send(&mock, ms).map(drop),
            Action::Switch(to) => self.switch(to, ms),
            Action::ExpectScreenshot(stored) => self.expect_picture(&stored, n, ms, album),
            Action::ExpectAccessible => self.expect_accessible(),
            Action::Screenshot { target, full } => album.shoot(self, &format!("step{n}"), target, full),
            Action::Screens(screens) => self.screens(&screens, n, album),
            Action::Expect(condition, target) => {
                let message = format!("expected {} within {ms} ms", expectation(&condition, target.as_ref()));
                let wait = Wait { condition, target };
                // A page that there was no time to look at has not failed.
                let waited = self.send(&wait, ms).or_else(|error| {
                    match error.code == Code::Timeout && !error.has_reason(Reason::NotMet) {
                        true => self.send(&wait, TO_LOOK_MS / 4),
                        false => Err(error),
                    }
                });
                waited
                    .map(|waited| self.note_popups(&waited.diff))
                    .map_err(|error| if error.has_reason(Reason::NotMet) { unmet(message) } else { error })
            }
            Action::ExpectNoConsoleErrors => {
                let console = self.send(&Console { level: Some(Level::Error), all: true, ..Console::default() }, ms)?;
                let first = console.messages.first().map(|first| {
                    let source = first.source.iter().map(|source| format!(" at {}", excerpt(source)));
                    excerpt(first.text.lines().next().unwrap_or_default()) + &source.collect::<String>()
                });
                first
                    .map_or(Ok(()), |first| Err(unmet(format!("expected no console errors, and the first is {first}"))))
            }
            Action::Unsupported => {
                let message = format!("{} is above the ceiling of this extension, and so is not supported", step.name);
                Err(Error::new(Code::Usage, message, "Check that by other means.").with_reason(Reason::UnsupportedStep))
            }
        }
    }

    /// The page as a person sees it now, without ids; or nothing if it cannot be asked.
    pub fn showing(&mut self) -> Option<String> {
        let page = self.options.tab.clone().and_then(|_| self.send(&Observe::default(), TO_LOOK_MS).ok())?;
        let lines = page
            .elements
            .into_iter()
            .map(|element| format!("{}\n", jawb_sdk::protocol::Element { id: None, ..element }));
        Some(format!(
            "{} {}\n{}",
            excerpt(&page.title),
            jawb_sdk::protocol::text::line(&page.url),
            lines.collect::<String>()
        ))
    }
}
