//! Compiles a component, and keeps the machine code. A component with an interpreter in it takes many seconds to compile.

use std::path::Path;

use wasmtime::component::Component;
use wasmtime::{Config, Engine, OptLevel, Result};

pub fn engine() -> Result<Engine> {
    let mut config = Config::new();
    // A tool mostly waits for pages, so a short compilation is worth more than fast code.
    config.cranelift_opt_level(OptLevel::None);
    config.epoch_interruption(true);
    Engine::new(&config)
}

/// The component in the file `source`. Its machine code is taken from the file `compiled`, or else is put there.
pub fn load(engine: &Engine, source: &Path, compiled: &Path) -> Result<Component> {
    #[expect(unsafe_code, reason = "Wasmtime cannot check machine code")]
    // SAFETY: Only the lines below write that file. It is in the user's private cache folder, under a hidden name that
    // no guest can give a file. Wasmtime refuses a file from another version of itself.
    if let Ok(component) = unsafe { Component::deserialize_file(engine, compiled) } {
        return Ok(component);
    }
    // A hostile file can make the compiler itself take much memory or time.
    jawb_os::limit_this_process(4 << 30, 300);
    let component = Component::from_binary(engine, &std::fs::read(source)?)?;
    // Another process may have the old file mapped, so that is replaced and not overwritten.
    let unfinished = compiled.with_extension(std::process::id().to_string());
    std::fs::write(&unfinished, component.serialize()?)?;
    std::fs::rename(&unfinished, compiled)?;
    Ok(component)
}
