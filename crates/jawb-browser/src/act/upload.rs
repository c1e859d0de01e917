//! Uploads files to a page.

use std::time::Duration;

use jawb_protocol::commands::File;
use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Code, Error, Reason, Result, hint};
use serde_json::json;
use tokio::time::timeout_at;

use super::aim::Aim;
use super::{FieldKind, Plan, Prepared, Vet};
use crate::tab::Node;
use crate::{Job, Tab};

/// A multiple of four, so that each part is base64 by itself.
const PART_CHARS: usize = 4 << 20;
const FOR_A_CHOOSER: Duration = Duration::from_millis(700);

impl Tab {
    pub(super) async fn prepare_upload(&self, node: Node, field: &FieldKind, job: &Job) -> Result<Prepared> {
        // Most pages hide the input itself, behind a button of their own.
        let mut prepared = match field.kind {
            super::field::Kind::File => {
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

    /// Gives `files` to a file input. With an `aim`, this clicks there and answers the file chooser that opens. If no
    /// chooser opens, the files are dropped on the element.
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
            self.update(|state| state.input.set_file_chooser(None));
            self.click(aim, vet, job).await?;
            let _ =
                timeout_at(job.patience(FOR_A_CHOOSER), self.wait_until(|state| state.input.file_chooser().is_some()))
                    .await;
            chooser = self.state().input.file_chooser();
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
        self.pass_nodes(&world, "adoptChooser", chooser.as_slice()).await?;
        self.ask_of(node, "deliverFiles", &[]).await
    }
}
