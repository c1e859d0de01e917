//! `jawb-wasm`: runs an extension's WebAssembly component. `jawb` and `jawbd` start it when they need it.

use std::process::ExitCode;

fn main() -> ExitCode {
    match jawb_wasm::serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("jawb-wasm is started by jawb, and got no task from it: {error}");
            ExitCode::from(2)
        }
    }
}
