//! Gives the text that a person can read in a PDF. A hostile file can exhaust its process, so run it in one of its own.

mod canvas;

use std::collections::HashMap;

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::kurbo::Rect;
use hayro_interpret::{Context, InterpreterCache, InterpreterSettings, TransformExt, interpret_page};
use icu_normalizer::ComposingNormalizer;
use jawb_protocol::facts::FileText;
use jawb_protocol::{Code, Error, Reason, Result};

use self::canvas::{Canvas, Letter};

/// A paragraph, and the size of its type in tenths of a point.
type Sized = (String, u32);

/// Reads `bytes`. With `show_hidden`, what a person could not read is kept, and marked.
pub fn read(bytes: Vec<u8>, show_hidden: bool) -> Result<FileText> {
    let pdf = Pdf::new(bytes).map_err(|_| {
        Error::new(Code::Navigation, "that PDF is damaged, or needs a password", "Save it with `jawb download URL`.")
            .with_reason(Reason::UnreadableFile)
    })?;
    let (cache, mut text, mut sized) = (InterpreterCache::new(), FileText::default(), Vec::new());
    for page in pdf.pages().iter() {
        let (width, height) = page.render_dimensions();
        let sheet = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut context = Context::new(
            page.initial_transform(true).to_kurbo(),
            sheet,
            &cache,
            pdf.xref(),
            InterpreterSettings::default(),
        );
        let mut canvas = Canvas::new(sheet);
        interpret_page(page, &mut context, &mut canvas);
        let mut letters = Vec::new();
        for run in canvas.letters().chunk_by(|a, b| a.hidden == b.hidden) {
            let mut run = run.to_vec();
            if let Some(reason) = run[0].hidden {
                *text.hidden.entry(reason.into()).or_default() +=
                    u32::from(run.iter().any(|letter| !letter.text.trim().is_empty()));
                run[0].text.insert_str(0, &format!(" [hidden: {reason}] "));
                run.last_mut().into_iter().for_each(|last| last.text += " [/hidden] ");
                run.retain(|_| show_hidden);
            }
            letters.append(&mut run);
        }
        sized.extend(paragraphs(&letters));
    }
    text.hidden.retain(|_, count| *count > 0);
    text.paragraphs = with_levels(sized);
    text.title =
        text.paragraphs.iter().find(|(_, level)| level.is_some()).map(|(title, _)| title.clone()).unwrap_or_default();
    Ok(text)
}

/// Joins letters in the order in which they were drawn, with a break wherever a person sees one.
fn paragraphs(letters: &[Letter]) -> Vec<Sized> {
    let mut found: Vec<Sized> = Vec::new();
    let mut last: Option<&Letter> = None;
    for letter in letters {
        let gap = last.replace(letter).map(|last| {
            let (step, size) = (letter.start - last.end, last.size.max(letter.size));
            let (ahead, down) = (step.dot(last.forward) / size, last.forward.cross(step) / size);
            let resized = (last.size - letter.size).abs() > size / 10.0;
            match down.abs() {
                ..0.6 if ahead > 2.0 => Some(" | "),
                ..0.6 => Some(if (-1.0..0.16).contains(&ahead) { "" } else { " " }),
                ..1.7 if down > 0.0 && !resized => Some("\n"),
                _ => None,
            }
        });
        match (gap.flatten(), found.last_mut()) {
            (Some(gap), Some((text, _))) => text.extend([gap, &letter.text]),
            _ => found.push((letter.text.clone(), (letter.size * 10.0) as u32)),
        }
    }
    let tidy = |text: &str| {
        // Ligatures become their letters. Only the rows of a table keep their lines.
        let plain: String = text
            .chars()
            .map(|c| match c {
                '\u{FB00}'..='\u{FB06}' => ComposingNormalizer::new_nfkc().normalize(&c.to_string()).into_owned(),
                _ => c.into(),
            })
            .collect();
        let lines: Vec<_> = plain.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        lines.join(if text.contains(" | ") { "\n" } else { " " })
    };
    found.iter().map(|(text, size)| (tidy(text), *size)).filter(|(text, _)| !text.trim().is_empty()).collect()
}

/// A short paragraph in larger type than most of the text is a heading.
fn with_levels(paragraphs: Vec<Sized>) -> Vec<(String, Option<u8>)> {
    let mut lengths: HashMap<u32, usize> = HashMap::new();
    paragraphs.iter().for_each(|(text, size)| *lengths.entry(*size).or_default() += text.len());
    let body = lengths.into_iter().max_by_key(|(size, length)| (*length, *size)).map_or(1, |(size, _)| size.max(1));
    let level = |size: u32| {
        [(17, 1), (14, 2), (12, 3)].into_iter().find(|(tenths, _)| size.saturating_mul(10) / body >= *tenths)
    };
    paragraphs
        .into_iter()
        .map(|(text, size)| {
            let level = level(size).filter(|_| text.len() < 200).map(|(_, level)| level);
            (text, level)
        })
        .collect()
}
