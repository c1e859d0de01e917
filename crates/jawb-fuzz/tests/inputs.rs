//! The inputs that the fuzzer starts from, and those with which it has found a fault.

#[test]
fn each_kept_input_passes_its_parsers_check() -> std::io::Result<()> {
    for parser in std::fs::read_dir("inputs")? {
        let parser = parser?;
        let check = jawb_fuzz::check_of(&parser.file_name().to_string_lossy()).expect("a parser of that name");
        for input in std::fs::read_dir(parser.path())? {
            let path = input?.path();
            println!("{}", path.display());
            check(&std::fs::read(path)?);
        }
    }
    Ok(())
}
