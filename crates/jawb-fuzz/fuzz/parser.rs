//! Runs the check that `JAWB_FUZZ` names.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let check = std::env::var("JAWB_FUZZ").ok().and_then(|name| jawb_fuzz::check_of(&name));
    check.expect("JAWB_FUZZ names a parser")(bytes);
});
