//! `inspect`.

use std::collections::BTreeMap;

use jawb_protocol::commands::{Inspect, Inspection};
use jawb_protocol::text::{MASK, cut, excerpt};
use jawb_protocol::{Code, Error, Result, Selector, Target};
use serde::Deserialize;
use serde_json::json;

use super::locate::{TargetKind, best, pick};
use super::snapshot::Scope;
use crate::tab::Node;
use crate::{Job, Tab};

const MOST_STYLES: usize = 40;
const LONGEST_NAME: usize = 40;
const LONGEST_VALUE: usize = 120;

/// What `inspect` in `inspect.js` reports.
#[derive(Deserialize)]
struct Found {
    selector: String,
    #[serde(rename = "box")]
    bounds: [f64; 4],
    viewport: [f64; 2],
    styles: BTreeMap<String, String>,
    attributes: BTreeMap<String, String>,
    hidden: Option<String>,
    hidden_by: Option<String>,
    covered_by: Option<String>,
    overflow: Vec<String>,
}

impl Tab {
    pub async fn inspect(&self, request: &Inspect, job: &Job) -> Result<Inspection> {
        if request.styles.len() > MOST_STYLES {
            return Err(Error::new(Code::Limit, "one inspect gives 40 styles at most", "Ask for fewer."));
        }
        // A custom property's name is case-sensitive, and no other is.
        let normal = |name: &str| if name.starts_with("--") { name.to_owned() } else { name.to_lowercase() };
        let wanted: Vec<_> = request.styles.iter().map(|name| normal(name.trim())).collect();
        let node = self.locate_even_if_hidden(&request.target, job).await?;
        let found: Found = self.ask_of(node, "inspect", &[json!(wanted)]).await?;
        if let Some((name, _)) = found
            .styles
            .iter()
            .find(|(name, value)| value.is_empty() && !name.starts_with("--") && wanted.contains(name))
        {
            let message = format!("{} is no CSS property, or has no single value here", excerpt(name));
            return Err(Error::new(Code::Usage, message, "Write it as in a style sheet, such as margin-top."));
        }
        let safe = |text: &str| cut(&self.redact(text), 3 * LONGEST_VALUE);
        Ok(Inspection {
            tab: self.id.clone(),
            element: self.present(&self.describe(node).await?),
            selector: safe(&found.selector),
            bounds: found.bounds,
            viewport: found.viewport,
            styles: self.masked_entries(found.styles),
            attributes: self.masked_entries(found.attributes),
            hidden: found.hidden,
            hidden_by: found.hidden_by.as_deref().map(safe),
            covered_by: found.covered_by.as_deref().map(safe),
            overflow: found.overflow,
        })
    }

    fn masked_entries(&self, entries: BTreeMap<String, String>) -> BTreeMap<String, String> {
        let guard = &self.session.guard;
        // In `<meta name="csrf-token" content="…">`, one attribute says what another holds.
        let mut names = ["name", "property", "id"].iter().filter_map(|attribute| entries.get(*attribute));
        let holds_credential = names.any(|name| guard.names_credential(name));
        let masked = entries.into_iter().map(|(name, value)| {
            let is_payload = name == "content" || name == "value";
            let is_credential = guard.names_credential(&name) || (holds_credential && is_payload);
            let value = if is_credential { MASK.into() } else { self.redact(&value) };
            (cut(&self.redact(&name), LONGEST_NAME), cut(&value, LONGEST_VALUE))
        });
        masked.collect()
    }

    /// Looks among the hidden elements too, if nothing that a person can see fits `target`.
    async fn locate_even_if_hidden(&self, target: &Target, job: &Job) -> Result<Node> {
        let not_found = match self.locate(target, TargetKind::Pressable, job).await {
            Err(error) if error.code == Code::NotFound => error,
            located => return located,
        };
        let nth = target.nth.or(Some(1));
        let hidden = match target.selector()? {
            Selector::Css(css) => pick(&self.query(css, job).await?.unseen, nth),
            selector => {
                let items = self.snapshot(Scope { show_hidden: true, ..Scope::default() }, job).await?.items;
                pick(&best(&items, selector, TargetKind::Pressable), nth).map(|item| item.node)
            }
        };
        hidden.ok_or(not_found)
    }
}
