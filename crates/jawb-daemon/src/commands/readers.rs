//! `read --reader`: finds the reader, gives it the page's view, and checks what it makes of that.

use std::sync::Arc;

use jawb_extensions::component::{GrantsNothing, Guest};
use jawb_extensions::reader::{self, BuiltIn};
use jawb_protocol::commands::{Format, Read, Reading};
use jawb_protocol::component::Work;
use jawb_protocol::facts::View;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, Shape, hint};
use serde_json::{Map, Value};

use super::tool_lookup::{Chosen, choose, misfit};
use crate::call::Call;
use crate::failure::internal;
use crate::state::extensions::find;
use crate::state::runs::refusal;

pub enum Reader {
    BuiltIn(&'static str, BuiltIn),
    Installed(Box<Chosen>),
}

impl Reader {
    /// The reader that `request` names, if any.
    pub fn of(call: &Call, request: &Read) -> Result<Option<Self>> {
        let Some(name) = &request.reader else {
            if request.format == Format::Csv {
                let hint = hint!["Give ", flag("reader tables"), " too."];
                return Err(Error::new(Code::Usage, "only a reader gives CSV", hint));
            }
            return Ok(None);
        };
        if request.show_hidden {
            let hint = hint!["Leave ", flag("show-hidden"), " out."];
            return Err(Error::new(Code::Usage, "a reader gets only what a person sees", hint));
        }
        if let Some((name, read)) = reader::BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim())) {
            return Ok(Some(Self::BuiltIn(name, *read)));
        }
        let installed = call.daemon.extensions.installed()?;
        let extensions = installed.packages.iter().map(|package| &package.extension);
        let readers = extensions.filter(|extension| extension.about.shape == Shape::Reader);
        // A run is granted no other extension's readers.
        let readers = readers.filter(|_| call.caller.run().is_none());
        let names: Vec<&str> = readers.flat_map(|extension| &extension.tools).map(|tool| tool.name.as_str()).collect();
        match find(names.iter().map(|name| (*name, *name)), name, "reader")? {
            Some(name) => Ok(Some(Self::Installed(Box::new(choose(call, name, Map::new())?)))),
            None => Err(unknown(name, &names)),
        }
    }

    /// Replaces the view that is the content of `reading` with this reader's output.
    pub async fn apply(self, call: &Call, request: &Read, reading: Reading) -> Result<Reading> {
        let (name, data) = match self {
            Self::BuiltIn(name, read) => (name.to_owned(), read(&parse(&reading.content)?)),
            Self::Installed(chosen) => (chosen.tool.name.clone(), run_installed(call, *chosen, &reading).await?),
        };
        let is_csv = request.format == Format::Csv;
        let whole = if is_csv { reader::to_csv(&data)? } else { one_record_a_line(&data, 0) + "\n" };
        let (content, pages) = match request.page {
            Some(page) => jawb_browser::page_of(&whole, page)?,
            None => (whole, 1),
        };
        let data = Some(data).filter(|_| !is_csv && request.page.is_none());
        Ok(Reading { content, pages, page: request.page.unwrap_or(1), reader: Some(name), data, ..reading })
    }
}

fn unknown(name: &str, installed: &[&str]) -> Error {
    let built_in = reader::BUILT_IN.iter().map(|(name, _)| name);
    let names: Vec<String> = built_in.chain(installed).map(|name| (*name).into()).collect();
    let hint = format!("Give one of: {}.", names.join(", "));
    let error = Error::new(Code::NotFound, format!("there is no reader {}", excerpt(name)), hint);
    error.with_reason(Reason::UnknownReader).with(|details| details.options = names)
}

fn parse(view: &str) -> Result<View> {
    serde_json::from_str(view).map_err(internal)
}

async fn run_installed(call: &Call, Chosen { extension, tool, body, .. }: Chosen, reading: &Reading) -> Result<Value> {
    let origins = &extension.about.grants.origins;
    if !origins.is_empty() && !jawb_policy::origin::covers(origins, &reading.url) {
        return Err(refusal(
            Reason::OutsideMatches,
            format!("{} reads only pages of {}", tool.name, origins.join(", ")),
        ));
    }
    // An extension's code could return a secret in another form, so the view is masked before it gets it.
    let page = call.daemon.masks.conceal(&reading.content);
    let guest = Guest::of(&extension, call.daemon.dir.path());
    let name = tool.name.rsplit('.').next().unwrap_or_default().to_owned();
    // A deadline or a cancellation drops this, and that stops the component.
    let waiting = Arc::new(());
    let is_waited_for = Arc::downgrade(&waiting);
    let data = tokio::task::spawn_blocking(move || {
        let Some(guest) = guest else { return Ok(reader::apply(&body.fields, &parse(&page)?)) };
        // Compiling goes on past the deadline, so that a later call finds it done.
        guest.compile(&mut GrantsNothing(|| Ok(())))?;
        let check_waiting = || is_waited_for.upgrade().map(drop).ok_or_else(|| internal("nobody waits for the reader"));
        guest.run(Work::Read { name, page }, &mut GrantsNothing(check_waiting))
    });
    let data = data.await.map_err(internal)??;
    match misfit(&body.output_schema.unwrap_or_default(), &data, "output")? {
        Some(fault) => {
            let hint = hint![
                "The page may not be one that it was made for. ",
                run("read --full"),
                " to see what it was given."
            ];
            Err(Error::new(Code::RunFailed, format!("{}: {fault}", tool.name), hint).with_reason(Reason::InvalidOutput))
        }
        None => Ok(data),
    }
}

/// JSON in which each entry of a list of rows or records has a line. That is shorter than one line for each value.
fn one_record_a_line(value: &Value, depth: usize) -> String {
    let is_nested = |value: &Value| value.is_array() || value.is_object();
    let (entries, brackets): (Vec<String>, _) = match value {
        Value::Array(items) if items.iter().any(is_nested) => {
            (items.iter().map(|item| one_record_a_line(item, depth + 1)).collect(), ['[', ']'])
        }
        Value::Object(fields) if fields.values().any(is_nested) => {
            let entry = |(key, field): (&String, _)| {
                format!("{}: {}", Value::from(key.as_str()), one_record_a_line(field, depth + 1))
            };
            (fields.iter().map(entry).collect(), ['{', '}'])
        }
        _ => return value.to_string(),
    };
    let indent = "  ".repeat(depth);
    format!("{}\n{indent}  {}\n{indent}{}", brackets[0], entries.join(&format!(",\n{indent}  ")), brackets[1])
}
