//! The extensions that come with jawb. Their manifests pass the same checks as anyone's.

use std::sync::LazyLock;

use crate::{BUILT_IN, Package};

macro_rules! folder {
    ($folder:literal: $($file:literal)*) => { &[$(($file, include_str!(concat!("../builtin/", $folder, "/", $file)))),*] };
}

const FOLDERS: [&[(&str, &str)]; 2] = [
    folder!("screens": "jawb-extension.toml" "capture.json"),
    folder!("uat": "jawb-extension.toml" "run.json" "validate.json"),
];

pub static ALL: LazyLock<[Package; 2]> = LazyLock::new(|| {
    FOLDERS.map(|files| {
        let read = |path: &str| Ok(files.iter().filter(|(name, _)| *name == path).map(|(_, text)| *text).collect());
        Package::read(BUILT_IN, true, read).expect("a built-in extension is valid")
    })
});

/// The built-in that has a tool of this name or ending.
pub fn with_tool(name: &str) -> Option<&'static Package> {
    ALL.iter().find(|package| package.bodies.keys().any(|own| crate::is_called(own, name)))
}
