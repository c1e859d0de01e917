//! An extension in its author's folder.

use std::path::Path;

use jawb_extensions::{Contents, HUB_MANIFEST, MANIFEST, Package};
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{About, Code, Error, Result, limit};

/// Its manifest, and the schemas that this names.
pub fn read_package(folder: &Path) -> Result<Package> {
    let folder =
        if folder.ends_with(MANIFEST) || folder.ends_with(HUB_MANIFEST) { &folder.with_file_name(".") } else { folder };
    let folder = folder.canonicalize().map_err(|error| {
        Error::new(
            Code::Usage,
            line(&format!("cannot use {}: {error}", folder.display())),
            "Give the extension's folder.",
        )
    })?;
    Package::from_folder(&folder.to_string_lossy(), |name| {
        let path = folder.join(name);
        jawb_sdk::files::text(std::fs::File::open(&path), &path.to_string_lossy(), limit::VALUE_BYTES)
    })
}

/// All the files of one whose manifest has been read.
pub fn read_contents(about: &About) -> Result<Contents> {
    Contents::of_source(about.source.as_ref(), about.grants.folders())
}
