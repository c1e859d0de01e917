//! The in-page modules, joined into one script.

use std::sync::LazyLock;

macro_rules! modules {
    ($($name:literal)*) => { [$(include_str!(concat!("../../page/", $name, ".js"))),*] };
}

/// The modules share one scope, so their top-level names must differ. `main` runs code as it loads, so it comes last.
const MODULES: &[&str] = &modules!(
    "dom" "keys" "geometry" "colour" "box" "paint" "band" "scene" "visibility" "roles" "names" "describe" "changes"
    "hosts" "walk" "snapshot" "aim" "facts" "fields" "scroll" "annotate" "blocks" "content"
    "signs" "upload" "media" "reveal" "article" "lines" "pictures" "reuse" "veils" "edges" "copies" "clone" "storage" "secrets"
    "clickable" "icons" "frames" "sheets" "generated" "rows" "outcome" "passwords" "blackout" "main"
);

/// An expression whose value is the `api` of `main.js`.
pub static SCRIPT: LazyLock<String> = LazyLock::new(|| join(MODULES, "api"));
/// An expression whose value has the functions of `storage.js`.
pub static STORAGE: LazyLock<String> =
    LazyLock::new(|| join(&modules!("clone" "storage"), "{dumpStorage, restoreStorage}"));

fn join(modules: &[&str], value: &str) -> String {
    let mut script = String::from("(() => {'use strict';\n");
    let mut importing = false;
    for line in modules.iter().flat_map(|module| module.lines()) {
        let code = line.trim_start();
        if importing || line.starts_with("import ") {
            importing = !line.ends_with(';');
        } else if !code.starts_with("//") {
            script.extend([code.strip_prefix("export ").unwrap_or(code), "\n"]);
        }
    }
    format!("{script}return {value};}})()")
}
