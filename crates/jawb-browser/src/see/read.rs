//! `read`: a page's content as a document.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jawb_protocol::commands::{Format, Read, Reading};
use jawb_protocol::facts::{FileText, Link, View, ViewBlock};
use jawb_protocol::text::{MASK, excerpt, line};
use jawb_protocol::{Hidden, Result, Warning};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::observe::check_page;
use super::snapshot::{add_hidden, clean};
use crate::tab::World;
use crate::{Job, Tab};

const PAGE_BYTES: usize = 40_000;

/// Gives the text of a PDF from its bytes.
type PdfParser<'a> = &'a (dyn Fn(Vec<u8>) -> BoxFuture<'static, Result<FileText>> + Sync);

/// What stays the same in all the frames of one reading.
struct Reader<'a> {
    /// The page's own origin.
    origin: String,
    parse_pdf: PdfParser<'a>,
    job: &'a Job,
}

/// The `Block` of `blocks.js`. The serialised fields make up the `json` format of `read`.
#[derive(Default, Clone, Serialize, Deserialize)]
#[serde(default)]
struct Block {
    #[serde(rename = "type")]
    kind: String,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    level: Option<u8>,
    /// The origin of the block's frame, if that differs from the page's origin.
    #[serde(skip_serializing_if = "Option::is_none")]
    frame: Option<String>,
    #[serde(skip_serializing)]
    markdown: String,
    #[serde(skip_serializing)]
    joined: bool,
    #[serde(skip_serializing)]
    key: u32,
    #[serde(skip_serializing)]
    name: String,
    #[serde(skip_serializing)]
    framing: Value,
    /// This and the next three are there only for a reader.
    #[serde(skip_serializing)]
    links: Vec<Link>,
    #[serde(skip_serializing)]
    cells: Vec<String>,
    /// Tells a row's table from the others in its document.
    #[serde(skip_serializing)]
    table: Option<u32>,
    #[serde(skip_serializing)]
    header: bool,
    /// The world of its document.
    #[serde(skip)]
    world: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Content {
    title: String,
    blocks: Vec<Block>,
    hidden: Hidden,
    hosts: usize,
    /// Why there is no content: `pdf` for a PDF, or `shell` for a page that needs its scripts to make its content.
    instead: Option<String>,
    /// Whether the document has few words outside its frames.
    thin: bool,
    /// Whether only an article was kept, and the page has other content besides its navigation.
    trimmed: bool,
}

/// The outcome of reading a page.
pub enum Readable {
    /// The page's content.
    Page(Reading),
    /// The page has no content unless its scripts run.
    Shell,
    /// The page is a PDF, which has to be read from its bytes.
    Pdf,
}

impl Tab {
    /// Reads the page that the tab is on. A PDF in one of its frames is read in its place, with `parse_pdf`.
    ///
    /// If the request names a reader, the content is the [`View`] for that reader, as JSON.
    pub async fn read(&self, request: &Read, parse_pdf: PdfParser<'_>, job: &Job) -> Result<Readable> {
        let scriptless = self.is_scriptless();
        let root = request.element.map(|id| self.memory.lock().ids.node(id)).transpose()?;
        let look = || async {
            let world = self.world_for(root).await?;
            let reader = Reader { origin: self.main_world().await?.origin.clone(), parse_pdf, job };
            let ask = json!({
                "full": request.full || request.reader.is_some(),
                "forReader": request.reader.is_some(),
                "showHidden": request.show_hidden,
                "root": root.map(|root| root.key),
                "scriptless": scriptless,
                "wasStopped": self.was_load_stopped(),
            });
            self.read_frame(world, ask, 0, &reader).await
        };
        let mut content = self.on_stable_page(job, look).await?;
        match content.instead.as_deref() {
            Some("pdf") => return Ok(Readable::Pdf),
            Some(_) => return Ok(Readable::Shell),
            None => {}
        }
        self.report_warnings(job);
        self.warn_if_partial(job);
        content.title = if root.is_some() { self.info().title } else { self.set_title(&content.title) };
        let status = self.state().navigation.status();
        reading(content, self.url(), status, if scriptless { "static" } else { "js" }, request).map(Readable::Page)
    }

    /// Reads a file that came from `url`. If `plain` is true, the file's text is not escaped for Markdown.
    pub fn read_file(
        &self,
        FileText { title, paragraphs, mut hidden }: FileText,
        url: String,
        plain: bool,
        request: &Read,
    ) -> Result<Reading> {
        let blocks = self.file_blocks(paragraphs, plain, &mut hidden);
        let content = Content { title: self.set_title(&title), blocks, hidden, ..Content::default() };
        reading(content, url, Some(200), "static", request)
    }

    fn file_blocks(&self, paragraphs: Vec<(String, Option<u8>)>, plain: bool, hidden: &mut Hidden) -> Vec<Block> {
        let blocks = paragraphs.into_iter().map(|(text, level)| {
            let text = self.session.guard.conceal(&clean(&text, hidden));
            let escaped = if plain { text.clone() } else { escape(&text) };
            let markdown = level.map_or(String::new(), |level| "#".repeat(level.into()) + " ") + &escaped;
            Block { kind: level.map_or("paragraph", |_| "heading").into(), text, markdown, level, ..Block::default() }
        });
        blocks.collect()
    }

    /// Reads the PDF that `world` shows, under a line with its `name`. If it cannot be read, a warning says why.
    async fn read_framed_pdf(&self, world: &World, name: &str, reader: &Reader<'_>) -> Content {
        let name = excerpt(&self.session.guard.conceal(&line(name)));
        let text = async {
            self.start_download(world, None).await?;
            let bytes = self.session.consume_download(&self.await_download(reader.job).await?, reader.job).await?;
            (reader.parse_pdf)(bytes).await
        };
        let FileText { mut paragraphs, mut hidden, .. } = text.await.unwrap_or_else(|error| {
            reader.job.warn(Warning::truncated(format!("the PDF {name} in a frame was not read: {}", error.message)));
            FileText::default()
        });
        paragraphs.insert(0, (format!("[PDF {name}]"), None));
        paragraphs.push(("[end of PDF]".into(), None));
        let mut blocks = self.file_blocks(paragraphs, false, &mut hidden);
        for block in &mut blocks {
            block.frame = (world.origin != reader.origin).then(|| line(&world.origin));
        }
        Content { blocks, hidden, ..Content::default() }
    }

    fn read_frame<'a>(
        &'a self,
        world: Arc<World>,
        ask: Value,
        depth: usize,
        reader: &'a Reader<'a>,
    ) -> BoxFuture<'a, Result<Content>> {
        async move {
            let mut content: Content =
                self.ask_with_roots(&world, "readPage", json!([ask]), |c: &Content| c.hosts).await?;
            for mut block in std::mem::take(&mut content.blocks) {
                if block.kind == "frame" {
                    let mut ask = ask.clone();
                    ask["root"] = Value::Null;
                    ask["wasStopped"] = false.into();
                    ask["framing"] = block.framing;
                    let name = &block.name;
                    let inner = self.in_frame((&world, block.key, depth), reader.job, |world| async move {
                        let content = self.read_frame(world.clone(), ask, depth + 1, reader).await?;
                        if content.instead.as_deref() == Some("pdf") {
                            return Ok(self.read_framed_pdf(&world, name, reader).await);
                        }
                        Ok(content)
                    });
                    let inner = inner.await.unwrap_or_default();
                    add_hidden(&mut content.hidden, inner.hidden);
                    // A frame that fills itself in by script may be all that the page has.
                    content.instead =
                        content.instead.or(inner.instead.filter(|instead| instead == "shell" && content.thin));
                    content.blocks.extend(inner.blocks);
                } else {
                    block.text = self.session.guard.conceal(&clean(&block.text, &mut content.hidden));
                    block.markdown = self.session.guard.conceal(&clean(&block.markdown, &mut Hidden::new()));
                    // Markup in the middle of a secret hides the secret from the mask. Use the masked plain text then.
                    if block.markdown.matches(MASK).count() < block.text.matches(MASK).count() {
                        block.markdown = escape(&block.text);
                    }
                    let link_texts = block.links.iter_mut().flat_map(|link| [&mut link.text, &mut link.url]);
                    for text in block.cells.iter_mut().chain(link_texts) {
                        *text = self.session.guard.conceal(&clean(text, &mut Hidden::new()));
                    }
                    block.world = world.id;
                    block.frame = (world.origin != reader.origin).then(|| line(&world.origin));
                    if !block.text.trim().is_empty() || !block.links.is_empty() {
                        content.blocks.push(block);
                    }
                }
            }
            Ok(content)
        }
        .boxed()
    }
}

/// Escapes `text`, so that as Markdown it holds no link or tag.
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('<', "\\<").replace("](", "\\](")
}

fn reading(
    Content { title, blocks, hidden, trimmed, .. }: Content,
    url: String,
    status: Option<u16>,
    route: &str,
    request: &Read,
) -> Result<Reading> {
    let (mut pages, page) = match request.reader {
        Some(_) => (vec![json!(view_of(blocks, &url, &title)).to_string()], 1),
        None => (paginate(&blocks, request.format), request.page.unwrap_or(1)),
    };
    let count = pages.len();
    check_page(page, count)?;
    Ok(Reading {
        url,
        title,
        status,
        route: route.into(),
        page,
        pages: count,
        article: trimmed,
        content: pages.swap_remove(page - 1),
        hidden,
        reader: None,
        data: None,
    })
}

fn view_of(blocks: Vec<Block>, url: &str, title: &str) -> View {
    let mut tables = std::collections::HashMap::new();
    let blocks = blocks.into_iter().map(|block| {
        let next = tables.len() + 1;
        let table = block.table.map(|table| *tables.entry((block.world, table)).or_insert(next));
        let Block { kind, text, level, links, cells, header, frame, .. } = block;
        ViewBlock { kind, text, level, links, cells, table, header, frame }
    });
    View { url: crate::without_credentials(url), title: title.into(), blocks: blocks.collect() }
}

/// One page of a reader's output, and how many there are.
pub fn page_of(output: &str, page: usize) -> Result<(String, usize)> {
    let pages: Vec<_> = split(output, PAGE_BYTES).collect();
    let count = pages.len().max(1);
    check_page(page, count)?;
    Ok((pages.get(page - 1).copied().unwrap_or_default().into(), count))
}

/// Renders `blocks` in `format`, and splits the result into pages. Pages end between blocks where possible.
fn paginate(blocks: &[Block], format: Format) -> Vec<String> {
    let mut pages = Vec::new();
    let mut page = String::new();
    let mut frame = None;
    for block in blocks {
        let whole = if format == Format::Md { &block.markdown } else { &block.text };
        // JSON's escapes can make a text six times as long.
        for (index, piece) in
            split(whole, if format == Format::Json { PAGE_BYTES / 7 } else { PAGE_BYTES - 400 }).enumerate()
        {
            let body = match format {
                Format::Json => json!(Block {
                    text: piece.into(),
                    kind: block.kind.clone(),
                    level: block.level,
                    frame: block.frame.clone(),
                    ..Block::default()
                })
                .to_string(),
                Format::Md | Format::Text | Format::Csv => piece.into(),
            };
            if page.len() + body.len() + 300 > PAGE_BYTES {
                pages.push(std::mem::take(&mut page));
                frame = None;
            }
            if !page.is_empty() {
                page += if format == Format::Json {
                    ",\n"
                } else if block.joined || index > 0 {
                    "\n"
                } else {
                    "\n\n"
                };
            }
            if format != Format::Json && frame != block.frame.as_ref() {
                frame = block.frame.as_ref();
                page += &frame.map_or("[end of frame]\n\n".into(), |origin| format!("[frame from {origin}]\n\n"));
            }
            page += &body;
        }
    }
    pages.push(page);
    pages.into_iter().map(|page| if format == Format::Json { format!("[{page}]") } else { page }).collect()
}

/// Splits `text` into pieces of at most `most` bytes. A piece ends at a line break or a space where possible.
fn split(mut text: &str, most: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let head = &text[..text.floor_char_boundary(most)];
        let gap = || head.rfind('\n').filter(|at| *at > most / 2).or(head.rfind(' ')).map(|at| at + 1);
        let (piece, rest) =
            text.split_at(if head.len() < text.len() { gap().unwrap_or(head.len()) } else { head.len() });
        text = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 32, ..crate::seeded() })]

        #[test]
        fn pages_fit_and_lose_no_words(texts in prop::collection::vec(("[a é\"]{1,9}", 1..20_000usize), 0..8)) {
            let texts: Vec<String> = texts.iter().map(|(word, times)| word.repeat(*times)).collect();
            let blocks: Vec<_> = texts.iter().map(|text| Block { text: text.clone(), ..Block::default() }).collect();
            let (plain, json) = (paginate(&blocks, Format::Text), paginate(&blocks, Format::Json));
            prop_assert!(plain.iter().chain(&json).all(|page| page.len() <= PAGE_BYTES));
            prop_assert_eq!(plain.concat().replace('\n', ""), texts.concat());
            let parsed = json.iter().flat_map(|page| serde_json::from_str::<Vec<Block>>(page).unwrap());
            prop_assert_eq!(parsed.map(|block| block.text).collect::<String>(), texts.concat());
        }
    }
}
