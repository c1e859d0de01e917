//! `screenshot` and `pdf`.

mod whole_page;

use jawb_protocol::commands::{Glimpse, Image, Printed, Screenshot};
use jawb_protocol::{Code, Error, Result, Warning, hint};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::TargetKind;
use super::snapshot::Scope;
use crate::tab::{Node, World};
use crate::{Job, Tab};

/// Chromium draws no more than this on a side.
const LONGEST_SIDE: f64 = 16_384.0;

const FOR_A_GLANCE: std::time::Duration = std::time::Duration::from_secs(3);

/// Left, top, width and height.
type Rect = [f64; 4];

#[derive(Deserialize)]
struct Layout {
    rects: Vec<Option<Rect>>,
    scroll: [f64; 2],
    viewport: [f64; 2],
    page: [f64; 2],
    /// The page's zoom factor. A phone shrinks a page that was not made for phones.
    scale: f64,
}

#[derive(Deserialize)]
pub(super) struct Captured {
    pub data: String,
}

impl Tab {
    /// Prints the page, with its backgrounds.
    pub async fn pdf(&self, job: &Job) -> Result<Printed> {
        self.await_commit(job).await?;
        let _covers = self.cover_secrets(false, job).await?;
        let params = json!({ "printBackground": true, "preferCSSPageSize": true });
        let data = self.call::<Captured>("Page.printToPDF", params).await?.data;
        self.warn_if_partial(job);
        Ok(Printed { size: (data.trim_end_matches('=').len() * 3 / 4) as u64, data, path: None })
    }

    /// Takes a picture.
    pub async fn screenshot(&self, request: &Screenshot, job: &Job) -> Result<Image> {
        self.await_commit(job).await?;
        let target = match &request.target {
            Some(target) => Some(self.target_rect(self.locate(target, TargetKind::Pressable, job).await?).await?),
            None => None,
        };
        let main = self.main_world().await?;
        let whole = if request.full && target.is_none() { Some(self.show_whole_page(job).await?) } else { None };
        let Layout { scroll, viewport, page, scale, .. } = self.ask(&main, "rects", json!([[], false])).await?;
        let [left, top, width, height] = match target {
            Some(rect) => rect,
            None if request.full => [-scroll[0], -scroll[1], page[0].max(viewport[0]), page[1].max(viewport[1])],
            None => [0.0, 0.0, viewport[0], viewport[1]],
        };
        let most = request.max_side.map_or(LONGEST_SIDE, |most| f64::from(most.max(16)).min(LONGEST_SIDE));
        // Below half size, text can no longer be read.
        let shrink = request.max_side.map_or(1.0, |_| (most / (width.max(height) * scale)).clamp(0.5, 1.0));
        let scale = scale * shrink;
        let longest = (most / scale + 0.01).floor().min(LONGEST_SIDE);
        if width.max(height).round() > longest {
            let cut =
                format!("the picture stops {longest} pixels into the page; scroll, and take the rest by viewport");
            job.warn(Warning::truncated(cut));
        }
        let (width, height) = (width.round().clamp(1.0, longest), height.round().clamp(1.0, longest));
        let marks = if request.annotate {
            self.marks([left, top, width, height], request.full, job).await?
        } else {
            Vec::new()
        };
        let _covers = self.cover_secrets(!request.full && request.target.is_none(), job).await?;
        let params = json!({
            "clip": { "x": left + scroll[0], "y": top + scroll[1], "width": width, "height": height, "scale": scale },
            "captureBeyondViewport": left < 0.0 || top < 0.0 || left + width > viewport[0] || top + height > viewport[1],
        });
        let mut data = self.call::<Captured>("Page.captureScreenshot", params).await?.data;

        if !marks.is_empty() {
            data = self.ask(&main, "annotate", json!([data, marks, scale])).await?;
        }
        if let Some(whole) = whole {
            whole.restore().await;
        }
        self.warn_if_partial(job);
        Ok(Image {
            tab: self.id.clone(),
            width: (width * scale).round() as u32,
            height: (height * scale).round() as u32,
            data,
            path: None,
        })
    }

    /// Captures the viewport as it is drawn now. This does not scroll or pause the page, so it may run during a
    /// command.
    pub async fn glance(&self, outline: Option<u32>) -> Result<Glimpse> {
        let place = self.place_of_id(outline);
        let capture = self.call::<Captured>("Page.captureScreenshot", json!({ "format": "jpeg", "quality": 70 }));
        let (captured, outline) = tokio::join!(timeout(FOR_A_GLANCE, capture), timeout(FOR_A_GLANCE / 4, place));
        let busy = |_| Error::new(Code::Timeout, "the page draws nothing just now", "Look again in a moment.");
        Ok(Glimpse { data: captured.map_err(busy)??.data, outline: outline.ok().flatten() })
    }

    /// Where the element with this id is in the viewport.
    pub(super) async fn place_of_id(&self, id: Option<u32>) -> Option<Rect> {
        let node = self.memory.lock().ids.node(id?).ok()?;
        self.rects(&*self.world_of(node).ok()?, &[node.key]).await.ok()?.pop().flatten()
    }

    /// The pixels of an area of the viewport, in a form that is only good for comparing.
    pub(crate) async fn picture_of(&self, [left, top, width, height]: Rect) -> Result<String> {
        let Layout { scroll, .. } = self.ask(&*self.main_world().await?, "rects", json!([[], false])).await?;
        let clip = json!({ "x": left + scroll[0], "y": top + scroll[1], "width": width, "height": height, "scale": 1 });
        let params = json!({ "clip": clip, "optimizeForSpeed": true });
        Ok(self.call::<Captured>("Page.captureScreenshot", params).await?.data)
    }

    /// Scrolls to `node`, and returns its rectangle in the main frame's viewport.
    pub(crate) async fn target_rect(&self, node: Node) -> Result<Rect> {
        let world = self.world_of(node)?;
        self.ask_of::<()>(node, "checkSeen", &[]).await?;
        self.ask::<Layout>(&world, "rects", json!([[node.key], true])).await?;
        self.at_rest(Some(node)).await?;
        let rect = self.rects(&world, &[node.key]).await?.pop().flatten();
        rect.ok_or_else(|| Error::new(Code::Stale, "that element is no longer on the page", hint![run("observe"), "."]))
    }

    /// Where elements of `world` are in the main frame's viewport.
    async fn rects(&self, world: &World, keys: &[u32]) -> Result<Vec<Option<Rect>>> {
        let mut rects = self.ask::<Layout>(world, "rects", json!([keys, false])).await?.rects;
        let mut owner = world.owner;
        while let Some(frame) = owner {
            let outer = self.world_of(frame)?;
            let layout: Layout = self.ask(&outer, "rects", json!([[frame.key], false])).await?;
            let [x, y, width, height] = layout.rects.first().copied().flatten().unwrap_or_default();
            let inside =
                |rect: &Rect| rect[0] < width && rect[1] < height && rect[0] + rect[2] > 0.0 && rect[1] + rect[3] > 0.0;
            for rect in &mut rects {
                *rect = rect.filter(inside).map(|[left, top, w, h]| [left + x, top + y, w, h]);
            }
            owner = outer.owner;
        }
        Ok(rects)
    }

    /// The ids and boxes of the controls in `area`.
    async fn marks(&self, area: Rect, whole: bool, job: &Job) -> Result<Vec<Value>> {
        let mut items = self.snapshot(Scope { near: !whole, ..Scope::default() }, job).await?.items;
        items.retain(|item| item.is_control() && !item.covered);
        let mut marks = Vec::new();
        for run in items.chunk_by(|a, b| a.node.world == b.node.world) {
            let keys: Vec<u32> = run.iter().map(|item| item.node.key).collect();
            for (item, rect) in run.iter().zip(self.rects(&*self.world_of(run[0].node)?, &keys).await?) {
                let Some([x, y, width, height]) = rect.map(|[x, y, w, h]| [x - area[0], y - area[1], w, h]) else {
                    continue;
                };
                if x < area[2] && y < area[3] && x + width > 0.0 && y + height > 0.0 {
                    marks
                        .push(json!({ "id": self.present(item).id, "x": x, "y": y, "width": width, "height": height }));
                }
            }
        }
        Ok(marks)
    }
}
