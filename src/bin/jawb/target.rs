//! Sorts an act's words into its target and the rest.

use clap::Args;
use jawb_protocol::commands::FieldValue;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result, Target};

#[derive(Args)]
pub struct TargetArgs {
    /// An id from `observe`, unless a flag names the target, and what the command takes besides
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    pub words: Vec<String>,
    /// The target's label or text. An exact match beats a partial one
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    text: Option<String>,
    /// The target's role, such as button or "link:Sign in"
    #[arg(long, value_name = "ROLE[:NAME]")]
    role: Option<String>,
    /// A CSS selector for the target
    #[arg(long, value_name = "SELECTOR")]
    css: Option<String>,
    /// Whatever lies at this place in the viewport
    #[arg(long, value_name = "X,Y", value_parser = place)]
    at: Option<[u32; 2]>,
    /// Which of several matches, from 1
    #[arg(long, value_name = "N")]
    nth: Option<usize>,
    /// With an id: fail unless the page is still at this revision
    #[arg(long, value_name = "N")]
    id_revision: Option<u64>,
}

pub fn place(written: &str) -> Result<[u32; 2], &'static str> {
    let pair = written.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pair.ok_or("it takes two whole numbers of pixels, such as 120,340")
}

pub fn distance(written: &str) -> Result<[i32; 2], &'static str> {
    let pair = written.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pair.ok_or("it takes whole pixels to the right and down, such as 80,0 or 0,-40")
}

impl TargetArgs {
    /// The target, which takes the first word unless a flag names it.
    pub fn required(&mut self) -> Result<Target> {
        let Self { text, role, css, at, nth, id_revision, .. } = self;
        let mut target = Target {
            id: None,
            id_revision: id_revision.take(),
            at: at.take(),
            text: text.take(),
            role: role.take(),
            css: css.take(),
            nth: nth.take(),
        };
        if target.text.is_none()
            && target.role.is_none()
            && target.css.is_none()
            && target.at.is_none()
            && !self.words.is_empty()
        {
            let word = self.words.remove(0);
            target.id = Some(word.trim().trim_matches(['[', ']']).parse().map_err(|_| {
                let hint = "Give a number from `jawb observe`. For words use --text, and for a selector --css.";
                Error::new(Code::Usage, format!("{} is not an id", excerpt(&word)), hint)
            })?);
        }
        target.selector()?;
        Ok(target)
    }

    /// The target, if there is one. No word may be left over.
    pub fn optional(&mut self) -> Result<Option<Target>> {
        let given = !self.words.is_empty() || self.is_named() || self.nth.is_some();
        given.then(|| self.alone()).transpose()
    }

    /// The target, with no word left over.
    pub fn alone(&mut self) -> Result<Target> {
        let target = self.required()?;
        self.end().map(|()| target)
    }

    /// The target, and the one word after it.
    pub fn with_one(&mut self, what: &str) -> Result<(Target, String)> {
        Ok((self.required()?, self.with_none_after(what)?))
    }

    /// The one word that is left.
    pub fn with_none_after(&mut self, what: &str) -> Result<String> {
        let word = self.first(what)?;
        self.end().map(|()| word)
    }

    /// The last word.
    pub fn last(&mut self, what: &str) -> Result<String> {
        if matches!(&self.words[..], [word] if word.parse::<u32>().is_ok()) && !self.is_named() {
            let hint = "A number alone counts as an id. If the number is the text, put the field's id before it.";
            return Err(Error::new(Code::Usage, format!("{what} is missing"), hint));
        }
        self.words.pop().map_or_else(|| self.first(what), Ok)
    }

    fn is_named(&self) -> bool {
        self.text.is_some() || self.role.is_some() || self.css.is_some() || self.at.is_some()
    }

    /// The first word.
    pub fn first(&mut self, what: &str) -> Result<String> {
        if self.words.is_empty() {
            return Err(Error::new(
                Code::Usage,
                format!("{what} is missing"),
                "Add --help to see what the command takes.",
            ));
        }
        Ok(self.words.remove(0))
    }

    fn end(&self) -> Result<()> {
        // The word is not repeated, since it may be part of a password.
        let hint = "Put quotes around a value that has spaces, and name the target in one way only.";
        self.words.is_empty().then_some(()).ok_or_else(|| Error::new(Code::Usage, "there are too many arguments", hint))
    }
}

/// A number is an id, and anything else a label.
pub fn id_or_text(word: &str) -> Target {
    word.trim().parse().map_or_else(|_| Target::text(word), Target::id)
}

/// `ID=VALUE` or `LABEL=VALUE`.
pub fn field_value(written: &str) -> Result<FieldValue> {
    let usage = || Error::new(Code::Usage, "a --field has no =", "Give ID=VALUE, in quotes if it has spaces.");
    let (name, value) = written.split_once('=').ok_or_else(usage)?;
    Ok(FieldValue { target: id_or_text(name), value: value.into() })
}
