//! Joins the modules in `page` into the scripts that jawb runs in a frame.
//!
//! The modules of one script share a scope, so their top-level names must differ.

use std::collections::HashSet;
use std::io::{Error, Result};
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=page");
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(folder.join("main.js"), script("main.js", "api")?)?;
    fs::write(folder.join("audit.js"), script("audit.js", "{audit}")?)?;
    fs::write(folder.join("encoder.js"), script("encoder.js", "{addFrame, finish}")?)?;
    let oversize =
        script("oversize.js", "{pauseDrawing, pauseDrawingOnceHeavy, cutOrResume, stopAndCut, stopIfParsing}")?;
    fs::write(folder.join("oversize.js"), oversize)?;
    fs::write(folder.join("site-tool.js"), script("site-tool.js", "{run, end}")?)?;
    fs::write(folder.join("storage.js"), script("storage.js", "{dumpStorage, restoreStorage}")?)
}

/// An expression that runs the module `entry`, and then gives `value`.
fn script(entry: &str, value: &str) -> Result<String> {
    let mut code = String::new();
    append(entry, &mut Vec::new(), &mut code)?;
    check_names(&code)?;
    Ok(format!("(() => {{'use strict';\n{}return {value};}})()", as_ascii(&code)))
}

/// Writes every other character as an escape. Chromium passes a script on in half the bytes if it is all ASCII.
fn as_ascii(code: &str) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    code.encode_utf16().map(escape).collect()
}

/// Fails if two modules declare the same function. JavaScript would silently keep the later one.
fn check_names(code: &str) -> Result<()> {
    let mut names = HashSet::new();
    for line in code.lines() {
        let declared = line.trim_start_matches("async ").strip_prefix("function");
        let name = declared.and_then(|rest| rest.trim_start_matches(['*', ' ']).split('(').next());
        if let Some(name) = name.filter(|name| !names.insert(*name)) {
            return Err(Error::other(format!("two modules in `page` declare `{name}`, so rename one")));
        }
    }
    Ok(())
}

/// Appends the module `name` to `code`, after the modules that it imports. It relies on Prettier's layout.
///
/// Comments are left out, because the script is sent to every document.
fn append(name: &str, appended: &mut Vec<String>, code: &mut String) -> Result<()> {
    if appended.iter().any(|earlier| earlier == name) {
        return Ok(());
    }
    appended.push(name.into());
    let mut is_in_import = false;
    let mut is_in_comment = false;
    for line in fs::read_to_string(format!("page/{name}"))?.lines() {
        if is_in_import || line.starts_with("import ") {
            is_in_import = !line.ends_with(';');
            if let Some((_, imported)) = line.split_once("from './") {
                append(imported.trim_end_matches("';"), appended, code)?;
            }
        } else if is_in_comment || line.trim_start().starts_with("/**") && !has_code_after_comment(line) {
            is_in_comment = !line.ends_with("*/");
        } else if !line.trim_start().starts_with("//") {
            code.push_str(line.trim_start().trim_start_matches("export "));
            code.push('\n');
        }
    }
    Ok(())
}

/// Whether a line that starts with a comment goes on with code, as a JSDoc cast does.
fn has_code_after_comment(line: &str) -> bool {
    line.split_once("*/").is_some_and(|(_, rest)| !rest.is_empty())
}
