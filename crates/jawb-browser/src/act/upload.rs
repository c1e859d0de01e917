//! Uploads files to a page, and checks that the page did not lose them by leaving.

use std::time::Duration;

use jawb_protocol::commands::File;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, Error, Reason, Result, Warning, hint};
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use super::aim::Aim;
use super::folder::folder_name;
use super::{Plan, Prepared, Vet};
use crate::tab::{FilesSent, Node, State};
use crate::{Job, Tab};

/// A multiple of four, so that each part is base64 by itself.
const PART_CHARS: usize = 4 << 20;
const FOR_A_CHOOSER: Duration = Duration::from_millis(700);
/// A person takes a while to pick a file. Whatever else the click has set off, such as a reload, happens meanwhile.
const TO_PICK: Duration = Duration::from_millis(300);
const FOR_THE_CLICKS_REQUESTS: Duration = Duration::from_secs(3);
/// How long a page that has not sent the files is watched, in case it leaves without them.
const TO_USE: Duration = Duration::from_millis(500);

/// The document that an upload gives its files to.
#[derive(Clone)]
pub struct Delivery {
    page: u64,
    frame: String,
    world: u64,
}

impl Delivery {
    /// Whether another document has taken that one's place. A frame that the page has removed has not been replaced.
    fn is_replaced(&self, state: &State) -> bool {
        let in_frame = state.frames.document(&self.frame);
        state.navigation.document() != self.page || in_frame.is_some_and(|(_, document)| document != self.world)
    }

    fn is_going(&self, state: &State) -> bool {
        state.navigation.is_pending() || self.is_replaced(state)
    }
}

fn files_lost(message: &str) -> Error {
    let hint = hint![run("observe"), " to see the page as it is now, and upload again."];
    Error::new(Code::NoEffect, message, hint).with_reason(Reason::PageLeft)
}

impl Tab {
    pub(super) async fn prepare_upload(&self, node: Node, files: &[File], job: &Job) -> Result<Prepared> {
        let is_folder = folder_name(files)?.is_some();
        // Most pages hide the input itself, behind a button of their own.
        let mut prepared = match self.ask_of(node, "fileInput", &[is_folder.into()]).await? {
            Some(key) => {
                let input = Node { key, ..node };
                Prepared {
                    facts: ActFacts::default(),
                    target: Some(self.describe(input).await?),
                    plan: Plan::Upload(input, None),
                }
            }
            None => self.aim(node, true, job).await?.prepared(|aim| Plan::Upload(node, Some(aim))),
        };
        if prepared.facts.sends.is_some() || prepared.facts.activates.iter().any(|control| control.href.is_some()) {
            let hint = hint!["Give the file input, with ", flag("css"), " input[type=file] if it is hidden."];
            return Err(Error::new(
                Code::NotActionable,
                "that sends a form or leaves the page, and takes no files",
                hint,
            )
            .with_reason(Reason::WrongKind));
        }
        prepared.facts.uploads = true;
        Ok(prepared)
    }

    pub(super) fn delivery_to(&self, node: Node) -> Result<Delivery> {
        Ok(Delivery { page: self.document(), frame: self.world_of(node)?.frame.clone(), world: node.world })
    }

    /// Gives `files` to a file input. With an `aim`, this clicks there and answers the file chooser that opens. If no
    /// chooser opens, the files are dropped on the element, or given to the file input beside it.
    pub(super) async fn upload(
        &self,
        node: Node,
        aim: Option<Aim>,
        files: &[File],
        vet: Vet<'_>,
        job: &Job,
    ) -> Result<()> {
        let delivery = self.delivery_to(node)?;
        let ready = async {
            self.pass_nodes(&*self.world_of(node)?, "adoptChooser", &[]).await?;
            match aim {
                Some(aim) => self.open_chooser(aim, &delivery, vet, job).await,
                None => Ok(()),
            }
        };
        if self.unless_leaving(ready).await?.is_none() || delivery.is_going(&self.state()) {
            return Err(files_lost("the page reloaded or left before it got the files, so nothing was attached"));
        }
        self.update(|state| state.upload.watch_for(files));
        match folder_name(files)? {
            Some(name) => self.deliver_folder(node, name, files).await,
            None => self.deliver_files(node, files).await,
        }
    }

    /// Clicks, and tells the target's frame of the file input whose chooser has opened, if any has.
    async fn open_chooser(&self, aim: Aim, delivery: &Delivery, vet: Vet<'_>, job: &Job) -> Result<()> {
        let world = self.world_of(aim.item.node)?;
        let _picker = self.stand_in_for_picker(aim.item.node, "showOpenFilePicker").await?;
        let began = Instant::now();
        self.update(|state| state.input.set_file_chooser(None));
        self.click(aim, vet, job).await?;
        let opened = self.wait_until(|state| state.input.file_chooser().is_some());
        let _ = timeout_at(job.patience(FOR_A_CHOOSER), opened).await;
        let chooser = self.state().input.file_chooser();
        self.pass_nodes(&world, "adoptChooser", chooser.as_slice()).await?;
        self.await_requests(Some(began), job.patience(FOR_THE_CLICKS_REQUESTS)).await?;
        let _ = timeout_at(job.patience(TO_PICK), self.wait_until(|state| delivery.is_going(state))).await;
        Ok(())
    }

    pub(super) async fn deliver_files(&self, node: Node, files: &[File]) -> Result<()> {
        let world = self.world_of(node)?;
        for (index, File { name, media, data, .. }) in files.iter().enumerate() {
            let parts = data
                .as_bytes()
                .chunks(PART_CHARS)
                .map(String::from_utf8_lossy)
                .chain(data.is_empty().then(Default::default));
            for (part, data) in parts.enumerate() {
                self.ask::<()>(&world, "receiveFile", json!([index, part, name, media, data])).await?;
            }
        }
        self.ask_of(node, "deliverFiles", &[]).await
    }

    /// Waits briefly for the page to send the files or to leave.
    pub(super) async fn await_use_of_files(&self, delivery: &Delivery, job: &Job) {
        let used = self.wait_until(|state| state.upload.sent() == FilesSent::Yes || delivery.is_going(state));
        let _ = timeout_at(job.patience(TO_USE), used).await;
    }

    /// Fails if the document that got the files has gone without sending them.
    pub(super) fn check_files_not_lost(&self, delivery: &Delivery, began: Instant, job: &Job) -> Result<()> {
        if !delivery.is_replaced(&self.state()) {
            return Ok(());
        }
        let sent = self.state().upload.sent();
        let doubt = match (sent, self.unanswered_write_since(began)) {
            (FilesSent::No, _) => {
                return Err(files_lost("the page reloaded or left without sending the files, so nothing was attached"));
            }
            (FilesSent::Perhaps, _) => "the page left, and its requests may not have had the files".into(),
            (FilesSent::Yes, Some(request)) => format!("the page left before {request} was answered"),
            (FilesSent::Yes, None) => return Ok(()),
        };
        job.warn(Warning::unverified(format!("{doubt}; check that the files arrived")));
        Ok(())
    }
}
