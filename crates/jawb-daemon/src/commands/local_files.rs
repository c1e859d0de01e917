//! `open-files`: a page from a folder that the client has read.

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_browser::Go;
use jawb_protocol::commands::{OpenFiles, Opened};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Reason, Result, Summary, hint, limit};

use super::tabs::{Blank, new_tab};
use crate::call::{Call, Place};
use crate::confirm::{Question, confirm};
use crate::failure::internal;
use crate::handler::Handler;
use crate::{gate, rules};

impl Handler for OpenFiles {
    async fn run(self, call: &Call) -> Result<Opened> {
        check(call, &self)?;
        if self.allow_other_origins {
            confirm_other_origins(call, &self)?;
        }
        let (tab, mut new) = match call.options.tab {
            Some(_) => (call.tab().await?, None),
            None => new_tab(call, Place::Incognito(None), Blank::New).await.map(|(tab, new)| (tab, Some(new)))?,
        };
        // Connections that are open could not be taken back.
        if new.is_none() && (!tab.session.has_local_files() || (tab.session.is_unsealed() && !self.allow_other_origins))
        {
            let message = "that tab has reached the web, so it cannot be given local files";
            return Err(Error::new(Code::Usage, message, hint!["Leave ", flag("tab"), " out."]));
        }
        let url = tab.session.serve_files(&self.page, self.files.into_iter().collect(), self.allow_other_origins);
        let url = url.ok_or_else(|| internal("the page has no address"))?;
        call.note_url(url.as_str());
        call.caller.owner.check_url(url.as_str())?;
        let opened = gate::navigate(call, &tab, Go::To(url), tab.opened(&call.job)).await?;
        if let Some(new) = &mut new {
            new.keep(&tab);
        }
        Ok(opened)
    }
}

fn check(call: &Call, OpenFiles { page, files, .. }: &OpenFiles) -> Result<()> {
    let usage =
        |message: String| Err(Error::new(Code::Usage, message, "Give each file's bytes in base64, by its path."));
    if call.options.profile.is_some() {
        let hint = hint!["Leave ", flag("profile"), " out."];
        return Err(Error::new(Code::Usage, "local files open in an incognito tab", hint));
    }
    if files.len() > limit::FOLDER_FILES {
        return Err(Error::new(Code::Limit, "the folder has more than 5,000 files", "Give fewer."));
    }
    if !files.contains_key(page) {
        return usage(format!("the page {} is not among the files", excerpt(page)));
    }
    match files.iter().find(|(_, data)| BASE64_STANDARD.decode(data).is_err()) {
        Some((path, _)) => usage(format!("{} is not base64", excerpt(path))),
        None => Ok(()),
    }
}

fn confirm_other_origins(call: &Call, request: &OpenFiles) -> Result<()> {
    call.caller.owner.check_class(Class::Upload)?;
    rules::pass(call, &[Class::Upload], None, None)?;
    let question = Question {
        digest: "other origins",
        class: Class::Upload,
        reason: Reason::LocalFiles,
        summary: &Summary { action: "open".into(), ..Summary::default() },
        consequence: &format!(
            "would let a page send its folder's {} files anywhere, and has not run",
            request.files.len()
        ),
    };
    confirm(call, question).map(drop)
}
