//! `upload`, and making a download.

use std::time::Duration;

use jawb_protocol::commands::File;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, DownloadId, Error, Result};
use serde_json::json;
use tokio::time::timeout_at;

use super::pointer::Aim;
use super::{FieldKind, Plan, Prepared, Vet};
use crate::tab::{Node, World};
use crate::{Job, Tab};

/// A multiple of four, so that each part is base64 by itself.
const PART_CHARS: usize = 4 << 20;
const FOR_A_CHOOSER: Duration = Duration::from_millis(700);
const FOR_A_DOWNLOAD: Duration = Duration::from_secs(5);

impl Tab {
    pub(super) async fn prepare_upload(&self, node: Node, field: &FieldKind, job: &Job) -> Result<Prepared> {
        // Most pages hide the input itself, behind a button of their own.
        let mut prepared = match field.kind.as_str() {
            "file" => {
                let input = Node { key: field.key, ..node };
                Prepared {
                    facts: ActFacts::default(),
                    target: Some(self.describe(input).await?),
                    plan: Plan::Upload(input, None),
                }
            }
            _ => self.aim(node, true, job).await?.prepared(|aim| Plan::Upload(node, Some(aim))),
        };
        if prepared.facts.sends.is_some() || prepared.facts.activates.iter().any(|control| control.href.is_some()) {
            let hint = "Give the file input, with --css input[type=file] if it is hidden.";
            return Err(Error::new(
                Code::NotActionable,
                "that sends a form or leaves the page, and takes no files",
                hint,
            )
            .reason("wrong_kind"));
        }
        prepared.facts.uploads = true;
        Ok(prepared)
    }

    /// Gives `files` to the input, or to the chooser that a click at `aim` opens, or else drops them there.
    pub(super) async fn upload(
        &self,
        node: Node,
        aim: Option<Aim>,
        files: &[File],
        vet: Vet<'_>,
        job: &Job,
    ) -> Result<()> {
        let world = self.world_of(node)?;
        let mut chooser = None;
        if let Some(aim) = aim {
            self.state.send_modify(|state| state.chooser = None);
            self.click(aim, vet, job).await?;
            let _ = timeout_at(job.patience(FOR_A_CHOOSER), self.until(|state| state.chooser.is_some())).await;
            chooser = self.state.borrow().chooser;
        }
        for (index, File { name, media, data }) in files.iter().enumerate() {
            let parts = data
                .as_bytes()
                .chunks(PART_CHARS)
                .map(String::from_utf8_lossy)
                .chain(data.is_empty().then(Default::default));
            for (part, data) in parts.enumerate() {
                self.ask::<()>(&world, "receiveFile", json!([index, part, name, media, data])).await?;
            }
        }
        self.hand_in(&world, "adoptChooser", chooser.as_slice()).await?;
        self.ask_of(node, "deliverFiles", &[]).await
    }

    /// Makes a download of the document that the tab is showing.
    pub async fn save_page(&self) -> Result<()> {
        if let Some(status @ 400..) = { self.state.borrow().status } {
            let message = format!("the server answered HTTP {status}");
            return Err(Error::new(Code::Navigation, message, "Check the address, and that the tab is signed in.")
                .reason("http_error"));
        }
        self.start_download(&*self.main_world().await?, None).await
    }

    /// Has `world` download `url`, or its own document. One that the page began earlier is then not taken for it.
    pub(crate) async fn start_download(&self, world: &World, url: Option<&str>) -> Result<()> {
        self.state.send_modify(|state| state.happenings.download = None);
        self.ask(world, "save", json!(url.as_slice())).await
    }

    /// The download that the page starts next, if it does so soon.
    pub async fn await_download(&self, job: &Job) -> Result<DownloadId> {
        let _ = timeout_at(job.patience(FOR_A_DOWNLOAD), self.until(|state| state.happenings.download.is_some())).await;
        let mut begun = None;
        self.state.send_modify(|state| begun = state.happenings.download.take());
        begun.ok_or_else(|| {
            Error::new(Code::NoEffect, "no download began", "To save a page or a picture, give its URL.")
                .reason("no_download")
        })
    }
}
