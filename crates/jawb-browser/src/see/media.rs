//! `media`.

use jawb_protocol::commands::{MediaList, Medium};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Code, Error, Reason, Result, Warning};
use serde::Deserialize;
use serde_json::{Value, json};

use super::observe::check_page;
use crate::tab::{Node, World};
use crate::{Job, Tab};

/// This many entries fit in a result even if each has the longest possible line.
const PER_PAGE: usize = 25;
const LONGEST_URL: usize = 170;

/// The answer of `mediumOf` in `media.js`.
#[derive(Deserialize)]
struct Found {
    kind: String,
    label: String,
    url: String,
    width: u32,
    height: u32,
}

impl Tab {
    /// Lists one page of the visible pictures and videos, and of the sounds.
    pub async fn media(&self, page: usize, job: &Job) -> Result<MediaList> {
        let nodes = self.query("img, video, audio", job).await?.seen;
        let pages = nodes.len().div_ceil(PER_PAGE).max(1);
        check_page(page, pages)?;
        let mut media = Vec::new();
        for node in nodes.iter().skip((page - 1) * PER_PAGE).take(PER_PAGE) {
            let Found { kind, label, url, width, height } = self.ask_of(*node, "medium", &[]).await?;
            let url = cut(&self.redact(&url), if url.starts_with("data:") { 30 } else { LONGEST_URL });
            media.push(Medium { id: self.memory.lock().ids.of(*node), kind, label: line(&label), url, width, height });
        }
        let omitted = super::observe::other_pages(page, pages, nodes.len() - media.len());
        Ok(MediaList { media, omitted })
    }

    /// The address of a picture, a sound or a video. If the data exists only inside the page, this starts a download of
    /// the data and returns `None`.
    pub async fn medium_url(&self, id: u32, job: &Job) -> Result<Option<String>> {
        let node = self.memory.lock().ids.node(id)?;
        let Found { kind, url, .. } = self.ask_of(node, "medium", &[]).await?;
        if url.starts_with("http") {
            return Ok(Some(url));
        }
        if url.is_empty() {
            let message = "that element has no file: it is a live stream, or has not loaded";
            return Err(Error::new(Code::NotActionable, message, "Scroll to it, or take a screenshot of it.")
                .with_reason(Reason::WrongKind));
        }
        if kind == "image" && url.starts_with("blob:") {
            return self.save_blob_picture(node, &url, job).await.map(|()| None);
        }
        self.start_download(&*self.world_of(node)?, Some(&url)).await.map(|()| None)
    }

    /// Starts a download of a picture that was loaded from a blob. Pages often revoke a blob once it has been drawn.
    async fn save_blob_picture(&self, node: Node, url: &str, job: &Job) -> Result<()> {
        let cached = self.cached_file(&*self.world_of(node)?, url).await;
        self.forget_download();
        if !self.ask_of::<bool>(node, "savePicture", &[json!(cached)]).await? {
            job.warn(Warning::value_differs("the page no longer has the picture's own file, so this is a PNG of it"));
        }
        Ok(())
    }

    /// The media type and the base64 of a file that Chromium still holds because the document shows it.
    async fn cached_file(&self, world: &World, url: &str) -> Option<(String, String)> {
        fn media_type(tree: &Value, url: &str) -> Option<String> {
            let list = |name: &str| tree[name].as_array().into_iter().flatten();
            match list("resources").find(|resource| resource["url"] == url) {
                Some(resource) => resource["mimeType"].as_str().map(String::from),
                None => list("childFrames").find_map(|frame| media_type(frame, url)),
            }
        }
        let resources: Value = self.call_in(&world.devtools, "Page.getResourceTree", json!({})).await.ok()?;
        let media = media_type(&resources["frameTree"], url)?;
        let wanted = json!({ "frameId": world.frame, "url": url });
        let file: Value = self.call_in(&world.devtools, "Page.getResourceContent", wanted).await.ok()?;
        let content =
            file["content"].as_str().filter(|content| !content.is_empty() && file["base64Encoded"] == true)?;
        Some((media, content.into()))
    }
}
