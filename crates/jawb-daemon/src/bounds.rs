//! What a command is held to by its run and by its key. In a run, the tool's scope stands for the key's classes and tabs.

use jawb_browser::Tab;
use jawb_policy::always::Deed;
use jawb_protocol::commands::Step;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Result, TabId};

use crate::Daemon;
use crate::call::{Call, Caller};
use crate::grants::Use;
use crate::holds::Held;
use crate::keys::{Key, outside_scope};
use crate::runs::Run;

impl Caller {
    pub fn owns(&self, daemon: &Daemon, tab: &TabId) -> bool {
        self.key.as_ref().is_none_or(|key| daemon.key_of(tab).is_some_and(|own| own.hash == key.hash))
    }

    pub fn sees(&self, held: &Held) -> bool {
        // Until its installation is approved, it can only wait for that.
        let is_admitted =
            |key: &Key| key.info.installations.contains(&self.installation) || held.subject.class == Class::Access;
        self.key.as_ref().is_none_or(|key| held.key.get() == Some(&key.info.id) && is_admitted(key))
    }

    /// `step` as the trace keeps it: of a key's, unless that has opted in, little more than its command and outcome.
    pub fn traced(&self, step: Step) -> Step {
        let step = Step { key: self.key.as_ref().map(|key| key.info.id.clone()), ..step };
        match &self.key {
            _ if self.is_person => Step { replay: Vec::new(), ..step },
            Some(key) if !key.info.terms.full_trace => Step {
                tab: None,
                profile: None,
                target: None,
                url: None,
                reason: None,
                duration_ms: 0,
                client: None,
                agent: None,
                run: None,
                extension: None,
                attribution: None,
                replay: Vec::new(),
                ..step
            },
            _ => step,
        }
    }
}

impl Call {
    /// Checks something against its run, if it is in one.
    pub fn in_run(&self, check: impl FnOnce(&Run) -> Result<()>) -> Result<()> {
        self.caller.run.as_deref().map_or(Ok(()), check)
    }

    /// Checks something against its key, if it has one.
    pub fn with_key(&self, check: impl FnOnce(&Key) -> Result<()>) -> Result<()> {
        self.caller.key.as_deref().map_or(Ok(()), check)
    }

    pub fn check_url(&self, url: &str) -> Result<()> {
        self.in_run(|run| run.check_url(url)).and(self.with_key(|key| key.check_url(url)))
    }

    pub fn check_class(&self, class: Class) -> Result<()> {
        self.caller
            .run
            .as_ref()
            .map_or_else(|| self.with_key(|key| key.check_class(class)), |run| run.check_effect(class))
    }

    /// `session` is `incognito`, `profile:NAME` or `session:NAME`.
    pub fn check_session(&self, session: &str) -> Result<()> {
        self.in_run(|run| run.check_session(session))?;
        self.with_key(|key| {
            let is_its_profile = session
                .strip_prefix("profile:")
                .is_some_and(|name| key.info.terms.use_profile.as_deref() == Some(name));
            (session == "incognito" || is_its_profile)
                .then_some(())
                .ok_or_else(|| outside_scope(format_args!("use the session {}", excerpt(session))))
        })
    }

    pub fn check_secret(&self, name: &str) -> Result<()> {
        let Some(run) = &self.caller.run else {
            return self.with_key(|_| Err(outside_scope("fill the vault's secrets")));
        };
        run.check_secret(name)?;
        let mut granted = run.granted.lock();
        let how = if granted.contains(name) { Use::GoOn } else { Use::Spend };
        self.check_grants(&run.digest, &run.tool, &[name.into()].into(), how)?;
        granted.insert(name.into());
        Ok(())
    }

    pub fn check_tab(&self, tab: &Tab) -> Result<()> {
        self.in_run(|run| run.check_tab(&self.daemon, tab))?;
        self.caller
            .owns(&self.daemon, &tab.id)
            .then_some(())
            .ok_or_else(|| outside_scope("use a tab that it did not open"))
    }
}

impl Daemon {
    /// Whether a rule holds what is of `class` at any of `urls`.
    pub fn is_ruled(&self, class: Class, urls: Vec<String>) -> bool {
        let deed = Deed { classes: vec![class], urls, ..Deed::default() };
        self.settings().always_confirm.iter().any(|rule| rule.holds(&deed))
    }

    /// Whether `reload`, `back` or `forward` may send a form to `url` again. That is no act, so nothing could count or hold it.
    pub fn check_resend(&self, tab: &Tab, url: &str) -> Result<()> {
        let is_bound = tab.has_had_person()
            || self.key_of(&tab.id).is_some()
            || self.is_ruled(Class::Submit, vec![tab.url(), url.into()]);
        if !is_bound || self.desk.is_taken(tab) {
            return Ok(());
        }
        let message = "that would send a form again, which a key, a rule or a person's use of the tab forbids";
        Err(Error::new(Code::PolicyDenied, message, "Open the page by its address instead.").reason("resend"))
    }

    /// Whether the run and the key that `tab` belongs to let it go to `url`.
    pub fn check_course(&self, tab: &Tab, url: &str) -> Result<()> {
        self.run_of(tab).map_or(Ok(()), |run| run.check_url(url))?;
        self.key_of(&tab.id).map_or(Ok(()), |key| key.check_url(url))
    }
}
