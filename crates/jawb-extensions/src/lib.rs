//! What an extension is made of, and the steps that workflows and scenarios share. Nothing here reaches a page.

pub mod builtin;
pub mod component;
pub mod index;
pub mod reader;
pub mod request;
pub mod scenario;
pub mod signature;
pub mod step;
pub mod template;

mod archive;
mod document;
mod hub_manifest;
mod manifest;
mod package;
mod placeholder;
mod runners;
mod shapes;

pub use archive::{Contents, sha256};
pub use document::{Document, Mistake};
pub use package::{BUILT_IN, Body, HUB_MANIFEST, MANIFEST, Package, validator};
pub use runners::SharedRunner;

/// Whether `given` is `name`, or an ending of it that begins after a dot.
pub fn is_called(name: &str, given: &str) -> bool {
    name.strip_suffix(&given.trim().to_lowercase()).is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

/// Whether `id` is a reversed domain and a name, in lower case.
pub fn is_id(id: &str) -> bool {
    id.len() <= 100 && id.split('.').all(is_file_name) && id.split('.').count() >= 3 && id == id.to_lowercase()
}

/// Whether `name` can be one part of a path on every system.
pub fn is_file_name(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        && !name.ends_with('.')
}
