//! The scripts that `build.rs` makes of the modules in `page`.

/// An expression whose value is the `api` of `main.js`.
pub const SCRIPT: &str = include_str!(concat!(env!("OUT_DIR"), "/main.js"));
/// An expression whose value has the functions of `storage.js`.
pub const STORAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/storage.js"));
/// An expression whose value has the functions of `site-tool.js`.
pub const SITE_TOOL: &str = include_str!(concat!(env!("OUT_DIR"), "/site-tool.js"));
/// An expression whose value has the functions of `audit.js`.
pub const AUDIT: &str = include_str!(concat!(env!("OUT_DIR"), "/audit.js"));
/// An expression whose value has the functions of `encoder.js`.
pub const ENCODER: &str = include_str!(concat!(env!("OUT_DIR"), "/encoder.js"));
/// An expression whose value has the functions of `oversize.js`.
const OVERSIZE: &str = include_str!(concat!(env!("OUT_DIR"), "/oversize.js"));

/// A script that runs `oversize.js`, and defines a function which runs `main.js` when it is called.
///
/// Their keys are symbols, because an element's id could shadow a name.
pub fn prepared_script() -> String {
    format!("globalThis[Symbol.for('jawb')] = () => {SCRIPT}; globalThis[Symbol.for('jawb-oversize')] = {OVERSIZE}")
}

/// An expression that calls a function of `oversize.js`.
pub fn call_oversize(function: &str) -> String {
    format!("globalThis[Symbol.for('jawb-oversize')].{function}()")
}

/// An expression that runs the prepared `main.js`. Its value is undefined in a world that has none.
pub const RUN_PREPARED: &str = "globalThis[Symbol.for('jawb')]?.()";
