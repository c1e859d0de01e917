//! Uploads a folder.
//!
//! Only Chromium can give a file its path within a folder, and it does so only for a folder on disk. So the bytes that
//! the caller sent are written to a private copy, next to the unfinished downloads. The caller's own path is never used.

use std::io::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::commands::File;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, hint};
use serde::de::IgnoredAny;
use serde_json::json;

use crate::Tab;
use crate::chromium::FolderCopy;
use crate::tab::Node;

/// The name of the folder that `files` make up, or `None` if they are loose files.
pub fn folder_name(files: &[File]) -> Result<Option<&str>> {
    let Some(first) = files.iter().find_map(|file| file.folder.as_deref()) else { return Ok(None) };
    let name = first.split('/').next();
    for file in files {
        let folder = file.folder.as_deref().unwrap_or_default();
        let is_plain = folder.split('/').chain([file.name.as_str()]).all(is_plain_name);
        if !is_plain || folder.split('/').next() != name {
            let message = format!("{} is not a path within the folder", excerpt(&format!("{folder}/{}", file.name)));
            let hint = "Give each file a folder such as photos/2026, and begin them all with the same name.";
            return Err(Error::new(Code::Usage, message, hint));
        }
    }
    Ok(name)
}

/// Whether `name` names one entry of a folder, and cannot lead out of it.
fn is_plain_name(name: &str) -> bool {
    if cfg!(windows) && (name.contains(['\\', ':']) || name.ends_with(['.', ' '])) {
        return false;
    }
    !matches!(name, "" | "." | "..") && !name.contains(['/', '\0'])
}

fn write_files(root: &Path, files: &[File]) -> std::io::Result<()> {
    jawb_os::make_private_dir(root)?;
    for file in files {
        let folder: PathBuf = file.folder.iter().flat_map(|folder| folder.split('/')).collect();
        std::fs::create_dir_all(root.join(&folder))?;
        let bytes = BASE64_STANDARD.decode(&file.data).map_err(std::io::Error::other)?;
        std::fs::File::create_new(root.join(folder).join(&file.name))?.write_all(&bytes)?;
    }
    Ok(())
}

impl Tab {
    /// Gives the folder `name` to the input whose chooser is open, or else to the one that `node` stands for.
    pub(super) async fn deliver_folder(&self, node: Node, name: &str, files: &[File]) -> Result<()> {
        if !self.ask_of::<bool>(node, "expectFolder", &[]).await? {
            let hint = hint!["Give the files themselves, or a target that asks for a folder."];
            return Err(Error::new(Code::NotActionable, "that takes no folder", hint).with_reason(Reason::WrongKind));
        }
        let copy = FolderCopy::new(&self.session);
        let files_to_write = files.to_vec();
        let writing = tokio::task::spawn_blocking(move || write_files(copy.path(), &files_to_write).map(|()| copy));
        let copy = writing.await.map_err(std::io::Error::other).flatten().map_err(|error| {
            let message = format!("the folder cannot be made for the page: {}", error.kind());
            Error::new(Code::Usage, message, "Check that no two files have one path, and that the disk has room.")
                .with_reason(Reason::CannotWrite)
        })?;
        let path = copy.path().join(name);
        self.session.keep_folder(copy);

        let world = self.world_of(node)?;
        let objects = self.objects(&world);
        let input = objects.call("folderInput", json!([]), None).await?.object_id;
        let params = json!({ "objectId": input, "files": [path.to_string_lossy()] });
        self.call_in::<IgnoredAny>(&world.devtools, "DOM.setFileInputFiles", params).await?;
        match self.unless_leaving(self.ask::<bool>(&world, "folderArrived", json!([]))).await? {
            Some(false) => {
                let hint = hint![run("observe"), " before you repeat it."];
                Err(Error::new(Code::NoEffect, "the input did not get the folder", hint).with_reason(Reason::NoFiles))
            }
            _ => Ok(()),
        }
    }
}
