//! Changes jawb's entry in a host's JSON or TOML file, and keeps the rest, with its comments and its layout.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

const NAME: &str = "jawb";
const BOM: &str = "\u{feff}";

pub struct HostFile {
    path: PathBuf,
    /// The key under which it lists its servers.
    servers: &'static str,
    document: Document,
    has_bom: bool,
    has_crlf: bool,
}

enum Document {
    Json(CstRootNode),
    Toml(DocumentMut),
}

impl HostFile {
    /// Reads the file at `path`. One that does not exist is empty.
    pub fn read(path: &Path, servers: &'static str) -> Result<Self> {
        let saved = read(path)?.unwrap_or_default();
        let text = saved.trim_start_matches(BOM).replace("\r\n", "\n");
        let document = if path.extension().is_some_and(|extension| extension == "toml") {
            Document::Toml(text.parse().map_err(|error| fault(path, format_args!("is not valid TOML: {error}")))?)
        } else {
            let parsed = CstRootNode::parse(&text, &ParseOptions::default());
            Document::Json(parsed.map_err(|error| fault(path, format_args!("is not valid JSON: {error}")))?)
        };
        Ok(Self {
            path: path.into(),
            servers,
            document,
            has_bom: saved.starts_with(BOM),
            has_crlf: saved.contains("\r\n"),
        })
    }

    /// jawb's entry, if there is one.
    pub fn entry(&self) -> Option<Value> {
        let whole: Value = match &self.document {
            Document::Json(root) => root.to_serde_value()?,
            Document::Toml(document) => toml_edit::de::from_document(document.clone()).ok()?,
        };
        whole.get(self.servers)?.get(NAME).cloned()
    }

    pub fn set_entry(&mut self, entry: &Value) -> Result<()> {
        let no_list = || fault(&self.path, format_args!("has something other than named servers at {}", self.servers));
        match &mut self.document {
            Document::Json(root) => {
                let servers = root.object_value_or_create().and_then(|top| top.object_value_or_create(self.servers));
                let servers = servers.ok_or_else(no_list)?;
                match servers.get(NAME) {
                    Some(earlier) => earlier.set_value(json_node(entry)),
                    None => _ = servers.append(NAME, json_node(entry)),
                }
            }
            Document::Toml(document) => {
                let entry = toml_edit::ser::to_document(entry).map_err(|error| fault(&self.path, error))?;
                let mut without_header = Table::new();
                without_header.set_implicit(true);
                let servers = document.entry(self.servers).or_insert(Item::Table(without_header));
                servers.as_table_like_mut().ok_or_else(no_list)?.insert(NAME, Item::Table(entry.into_table()));
            }
        }
        Ok(())
    }

    /// Removes jawb's entry, and with it a list of servers that has nothing else.
    pub fn remove_entry(&mut self) -> Option<()> {
        match &mut self.document {
            Document::Json(root) => {
                let list = root.object_value()?.get(self.servers)?;
                let servers = list.object_value()?;
                servers.get(NAME)?.remove();
                if servers.to_string().split_whitespace().collect::<String>() == "{}" {
                    list.remove();
                }
            }
            Document::Toml(document) => _ = document.get_mut(self.servers)?.as_table_like_mut()?.remove(NAME),
        }
        Some(())
    }

    pub fn save(&self) -> Result<()> {
        let mut text = match &self.document {
            Document::Json(root) => root.to_string(),
            Document::Toml(document) => document.to_string(),
        };
        if self.has_crlf {
            text = text.replace('\n', "\r\n");
        }
        if self.has_bom {
            text.insert_str(0, BOM);
        }
        write(&self.path, &text)
    }
}

fn json_node(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(json_node).collect()),
        Value::Object(fields) => {
            CstInputValue::Object(fields.iter().map(|(key, value)| (key.clone(), json_node(value))).collect())
        }
    }
}

pub fn fault(path: &Path, cause: impl Display) -> Error {
    let hint = "Nothing was changed. Correct the file, and run this again.";
    Error::new(Code::Config, line(&format!("{} {cause}", path.display())), hint)
}

/// The text of the file at `path`, if there is such a file.
pub fn read(path: &Path) -> Result<Option<String>> {
    match std::fs::read_to_string(path) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(fault(path, format_args!("cannot be read: {error}"))),
    }
}

/// Replaces a file in one step. It keeps its permissions, and a link to it stays a link.
pub fn write(path: &Path, text: &str) -> Result<()> {
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err(fault(path, "is read-only"));
    }
    let replace = || -> io::Result<()> {
        let target = path.canonicalize().unwrap_or(path.into());
        let folder = target.parent().unwrap_or(&target);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        if let Ok(earlier) = target.metadata() {
            file.as_file().set_permissions(earlier.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    replace().map_err(|error| fault(path, format_args!("cannot be written: {error}")))
}
