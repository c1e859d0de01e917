//! Which downloads may be kept without a confirm.

use std::collections::BTreeMap;
use std::sync::LazyLock;

/// The first bytes of executables and scripts. These identify a program regardless of its file name.
const PROGRAM_SIGNATURES: [&[u8]; 6] =
    [b"MZ\x90", b"\x7FELF", b"#!", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE", b"\xFE\xED\xFA"];

static TYPES: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| crate::words::built_in(include_str!("../data/downloads.toml")));

/// The media type of a file with this name and content, if the type is known to be harmless.
pub fn harmless_type(name: &str, bytes: &[u8]) -> Option<&'static str> {
    let (_, extension) = name.rsplit_once('.')?;
    if PROGRAM_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
        return None;
    }
    TYPES.get(&extension.to_lowercase()).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::harmless_type;

    #[test]
    fn only_a_known_type_that_is_no_program_is_harmless() {
        assert_eq!(harmless_type("Report.CSV", b"a,b"), Some("text/csv"));
        for (name, bytes) in
            [("setup.exe", "a"), ("report.pdf.sh", "a"), ("notes", "a"), ("notes.txt", "#!/bin/sh"), ("a.docm", "a")]
        {
            assert_eq!(harmless_type(name, bytes.as_bytes()), None, "{name}");
        }
    }
}
