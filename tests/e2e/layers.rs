//! No source file of the daemon, and no page script, imports itself by way of others. No unit test is left unrun.

use std::collections::{BTreeMap, BTreeSet};

use crate::support::*;

/// The text of each file, by its path under a source folder.
type Sources = BTreeMap<String, String>;
/// The files that each file imports.
type Imports = BTreeMap<String, BTreeSet<String>>;
/// A Rust path, split at each `::`.
type RustPath = Vec<String>;

#[test]
fn the_daemons_files_have_no_import_circle() {
    let imports = rust_imports(&sources("crates/jawb-daemon/src", ".rs"));
    // The pipeline names `crate::call::Call`, so this import is found only through a re-export.
    assert!(imports["pipeline.rs"].contains("call/context.rs"), "{imports:#?}");
    assert_eq!(find_circle(&imports), None);
}

#[test]
fn the_page_scripts_have_no_import_circle() {
    let imports = script_imports(&sources("crates/jawb-browser/page", ".js"));
    assert!(imports["view-calls.js"].contains("snapshot.js"), "{imports:#?}");
    assert_eq!(find_circle(&imports), None);
}

#[test]
fn no_unit_test_is_in_a_crate_that_runs_none() {
    let crates = std::fs::read_dir(source("crates")).unwrap().map(|entry| entry.unwrap().path());
    let without_unit_tests: Vec<_> = crates
        .filter(|folder| std::fs::read_to_string(folder.join("Cargo.toml")).unwrap().contains("\ntest = false"))
        .collect();
    assert!(without_unit_tests.contains(&source("crates/jawb-daemon")));
    let libraries = without_unit_tests.iter().flat_map(|folder| files_under(&folder.join("src")).into_keys());
    for path in libraries.chain(["src/bin/jawbd.rs", "src/bin/jawb-wasm.rs"].map(source)) {
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(!text.contains("#[cfg(test)]") && !text.contains("test]"), "{} would not be tested", path.display());
    }
}

#[test]
fn a_circle_is_found_in_made_up_rust_files() {
    let circle_with = |shelf: &str| {
        find_circle(&rust_imports(&made_up(&[
            ("lib.rs", "mod cart;\nmod store;"),
            ("cart.rs", "pub struct Cart;\nuse crate::{\n    store::{Till as Desk},\n};"),
            ("store/mod.rs", "mod shelf;\nmod till;\npub use self::till::Till;"),
            ("store/till.rs", "use super::shelf::{self, Shelf};"),
            ("store/shelf.rs", shelf),
        ])))
    };
    for shelf in ["use crate::cart::Cart;", "use super::super::cart::*;", "fn fill() { crate::cart::add(1) }"] {
        assert_eq!(circle_with(shelf).unwrap(), "cart.rs -> store/till.rs -> store/shelf.rs -> cart.rs", "{shelf}");
    }
    for shelf in ["", "// See crate::cart::Cart.", "#[cfg(test)]\nmod tests {\n    use crate::cart::Cart;\n}"] {
        assert_eq!(circle_with(shelf), None, "{shelf}");
    }
}

#[test]
fn a_circle_is_found_in_made_up_scripts() {
    let circle_with = |last: &str| {
        find_circle(&script_imports(&made_up(&[
            ("a.js", "import { b } from './b.js';\nimport { c } from './c.js';"),
            ("b.js", "import {\n  c,\n} from './c.js';"),
            ("c.js", last),
        ])))
    };
    for last in ["import './b.js';", "export { b } from './b.js';"] {
        assert_eq!(circle_with(last).unwrap(), "b.js -> c.js -> b.js", "{last}");
    }
    assert_eq!(circle_with("/** @typedef {import('./a.js').A} A */"), None);
}

fn sources(folder: &str, ending: &str) -> Sources {
    let folder = source(folder);
    let mut sources = Sources::new();
    for (path, bytes) in files_under(&folder) {
        let name = path.strip_prefix(&folder).unwrap().to_str().unwrap();
        if name.ends_with(ending) && !name.ends_with("tests.rs") {
            sources.insert(name.into(), String::from_utf8(bytes).unwrap());
        }
    }
    sources
}

fn made_up(files: &[(&str, &str)]) -> Sources {
    files.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect()
}

/// The files of one circle, in the order in which they import each other.
fn find_circle(imports: &Imports) -> Option<String> {
    fn search<'a>(
        imports: &'a Imports,
        file: &'a str,
        trail: &mut Vec<&'a str>,
        seen: &mut BTreeSet<&'a str>,
    ) -> Option<String> {
        if let Some(start) = trail.iter().position(|earlier| *earlier == file) {
            return Some(format!("{} -> {file}", trail[start..].join(" -> ")));
        }
        if !seen.insert(file) {
            return None;
        }
        trail.push(file);
        let circle = imports[file].iter().find_map(|next| search(imports, next, trail, seen));
        trail.pop();
        circle
    }
    let mut seen = BTreeSet::new();
    imports.keys().find_map(|file| search(imports, file, &mut Vec::new(), &mut seen))
}

/// A type that a comment names with `import(…)` is not an import: it is gone when the script runs.
fn script_imports(sources: &Sources) -> Imports {
    let imported_by = |line: &str| {
        let (_, rest) = line.split_once(" from './").or_else(|| line.split_once("import './"))?;
        Some(rest.split_once('\'')?.0.to_owned())
    };
    sources.iter().map(|(file, text)| (file.clone(), text.lines().filter_map(imported_by).collect())).collect()
}

/// What one Rust file takes from its own crate. Every path starts at the crate's root.
struct Module {
    file: String,
    used: Vec<RustPath>,
    re_exported: Vec<RustPath>,
}

/// Follows every path that begins with `crate`, `super` or `self` to the file that defines the item.
///
/// A module that calls its own child by its bare name, as in `child::run()`, does not count as importing it.
fn rust_imports(sources: &Sources) -> Imports {
    let modules: BTreeMap<RustPath, Module> = sources.iter().map(|(file, text)| read_module(file, text)).collect();
    let mut imports = Imports::new();
    for module in modules.values() {
        let files = module.used.iter().map(|path| defining_file(&modules, path));
        imports.insert(module.file.clone(), files.filter(|file| *file != module.file).collect());
    }
    imports
}

fn defining_file(modules: &BTreeMap<RustPath, Module>, path: &[String]) -> String {
    let depth = (0..=path.len()).rev().find(|depth| modules.contains_key(&path[..*depth])).unwrap();
    let module = &modules[&path[..depth]];
    match module.re_exported.iter().find(|original| original.last() == path.get(depth)) {
        Some(original) => defining_file(modules, original),
        None => module.file.clone(),
    }
}

fn read_module(file: &str, text: &str) -> (RustPath, Module) {
    let names = file.trim_end_matches(".rs").split('/');
    let location: RustPath = names.filter(|name| !matches!(*name, "lib" | "mod")).map(String::from).collect();
    let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code: String = before_tests.lines().flat_map(|line| [line.split("//").next().unwrap(), "\n"]).collect();

    let mut module = Module { file: file.into(), used: Vec::new(), re_exported: Vec::new() };
    let mut rest = code.as_str();
    while let Some(start) = ["crate::", "super::", "self::"].iter().filter_map(|word| rest.find(word)).min() {
        let is_re_export = rest[..start].ends_with("pub use ") || rest[..start].ends_with(") use ");
        rest = &rest[start..];
        let paths = if is_re_export { &mut module.re_exported } else { &mut module.used };
        read_paths(&mut rest, location.clone(), paths);
    }
    (location, module)
}

/// Takes a path such as `super::a::{b, c::D}` off the start of `text`. It is read from the module `path`.
fn read_paths(text: &mut &str, mut path: RustPath, paths: &mut Vec<RustPath>) {
    loop {
        *text = text.trim_start();
        if text.starts_with('{') {
            while !text.starts_with('}') {
                *text = text[1..].trim_start();
                if !text.starts_with('}') {
                    read_paths(text, path.clone(), paths);
                    *text = &text[text.find([',', '}']).unwrap()..];
                }
            }
            *text = &text[1..];
            return;
        }
        let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
        match name {
            "crate" => path.clear(),
            "super" => path.truncate(path.len() - 1),
            "self" | "" => {}
            _ => path.push(name.into()),
        }
        *text = rest.strip_prefix("::").unwrap_or(rest);
        if !rest.starts_with("::") {
            paths.push(path);
            return;
        }
    }
}
