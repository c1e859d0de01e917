//! `extension new` and `extension pack`.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use jawb_extensions::{Contents, HUB_MANIFEST, MANIFEST, Package, sha256, signature};
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Result};
use serde::Serialize;

use crate::output::Text;

const GZIP: &[u8] = b"\x1f\x8b";

/// One of the folders in `examples`.
pub struct Example {
    /// The value of `--shape` that chooses it.
    pub shape: &'static str,
    name: &'static str,
    /// The path and the text of each file.
    files: &'static [(&'static str, &'static str)],
    /// The commands that build it, if it needs any. In these and in `trial`, ID and FOLDER stand for its id and folder.
    build: &'static str,
    /// The commands that try it once it is loaded.
    trial: &'static str,
}

macro_rules! file_of {
    ($name:literal, $file:literal) => {
        ($file, include_str!(concat!("../../../examples/", $name, "/", $file)))
    };
}

macro_rules! example {
    ($shape:literal, $name:literal: $($file:literal)* $(, $more:expr)?; $build:literal, $trial:literal) => {
        Example { shape: $shape, name: $name, files: &[$(file_of!($name, $file),)* $($more)?], build: $build, trial: $trial }
    };
}

const WIT: (&str, &str) = ("extension.wit", include_str!("../../../crates/jawb-wasm/wit/extension.wit"));

pub const EXAMPLES: [Example; 8] = [
    example!("workflow", "snapshot": "jawb-extension.toml" "look.json";
        "", r#"jawb tool call ID.look --input '{"url": "localhost:3000"}'"#),
    example!("reader", "recipes": "jawb-extension.toml" "recipe.json";
        "", "jawb read URL --reader ID.recipe"),
    example!("site-tools", "todo-tools": "jawb-extension.toml" "tools.js" "jawb.d.ts" "add.json";
        "", "jawb open localhost:3000\n  jawb tool call ID.list"),
    example!("wasm", "outline": "jawb-extension.toml" "extension.js" "imports.d.ts" "package.json" "save.json", WIT;
        "npm --prefix FOLDER install\n  npm --prefix FOLDER run build\n  ",
        r#"jawb tool call ID.save --input '{"url": "localhost:3000"}'"#),
    example!("code", "link-check": "jawb-extension.toml" "extension.mjs" "jawb.d.ts" "check.in.json" "check.out.json";
        "", r#"jawb tool call ID.check --input '{"url": "localhost:3000"}'"#),
    example!("api-tools", "gitea-issues": "jawb-extension.toml" "list.json" "create.json";
        "", r#"jawb secret set gitea.token --origin http://localhost:3000
  jawb tool call ID.list --input '{"owner": "me", "repo": "notes"}'"#),
    example!("policy-pack", "bookings": "jawb-extension.toml";
        "", "jawb extension show ID"),
    example!("scenarios", "staging-checks": "extension.toml" "schemas/run.input.json" "schemas/run.output.json" "avatar.toml" "avatar.svg";
        "", r#"jawb secret set staging.password --origin https://staging.example.com
  jawb tool call ID.run --input '{"scenario": "FOLDER/avatar.toml"}'"#),
];

pub fn scaffold(folder: &Path, shape: &str) -> Result<Text> {
    let chosen = EXAMPLES.iter().find(|example| example.shape.eq_ignore_ascii_case(shape));
    let Example { name: example, files, build, trial, .. } = chosen.unwrap_or(&EXAMPLES[0]);
    let shown = line(&folder.to_string_lossy());
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "-");
    let id = if name.split('.').count() >= 3 { name } else { format!("com.example.{name}") };
    let files = files
        .iter()
        .map(|(path, text)| ((*path).to_owned(), text.replace(&format!("com.example.{example}"), &id)))
        .collect();
    let refused = |cause: &dyn Display| {
        Error::new(
            Code::Usage,
            format!("cannot make {shown}: {cause}"),
            "Give a new folder, such as notes or com.example.notes.",
        )
    };
    Package::from_files(&shown, &files).map_err(|_| refused(&format!("{id} cannot be an extension's id")))?;
    if std::fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(refused(&"it is not empty"));
    }
    for (path, text) in &files {
        let path = folder.join(path);
        let written =
            std::fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| std::fs::write(&path, text));
        written.map_err(|error| refused(&error))?;
    }
    let quoted = shlex::try_quote(&shown).unwrap_or_default();
    let trial = trial.replace("ID", &id).replace("FOLDER", &shown);
    let build = build.replace("FOLDER", &quoted);
    let manifest = if files.contains_key(MANIFEST) { MANIFEST } else { HUB_MANIFEST };
    Ok(Text {
        text: format!("made {shown}/{manifest}. To try it:\n  {build}jawb extension load --dev {quoted}\n  {trial}\n"),
    })
}

#[derive(Serialize)]
pub struct Packed {
    id: String,
    version: String,
    path: String,
    sha256: String,
    files: Vec<String>,
    /// The path of its signature, if it has one.
    signature: Option<String>,
}

impl Display for Packed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { version, path, sha256, files, signature, .. } = self;
        writeln!(f, "packed {path}: {}", jawb_protocol::text::cut(&files.join(", "), 1000))?;
        signature.iter().try_for_each(|path| writeln!(f, "signed {path}"))?;
        writeln!(f, "For its listing, with its source:\n[[versions]]\nversion = \"{version}\"\nsha256 = \"{sha256}\"")
    }
}

pub fn read_key(path: &Path) -> Result<String> {
    jawb_sdk::files::text(std::fs::File::open(path), &path.to_string_lossy(), jawb_protocol::limit::VALUE_BYTES)
}

pub fn pack(folder: &Path, out: Option<PathBuf>, key: Option<&Path>) -> Result<Packed> {
    let about = jawb_runner::read_package(folder)?.extension.about;
    let archive = jawb_runner::read_contents(&about)?.pack()?;
    // As it will be met when it is installed.
    let contents = Contents::unpack(&archive)?;
    Package::from_contents(&about.source, &contents)?.check_schemas()?;
    let has_key = |path: &&str| contents.get(path).is_some_and(signature::is_secret_key);
    if let Some(path) = contents.paths().find(has_key) {
        return Err(Error::new(
            Code::Usage,
            format!("{path} is a secret key"),
            "Move it out of the extension's folder.",
        ));
    }
    let signed = key.map(|key| signature::sign(&read_key(key)?, &archive)).transpose()?;
    let path = out.unwrap_or(format!("{}-{}.tar.gz", about.id, about.version).into()).to_string_lossy().into_owned();
    if std::fs::read(&path).is_ok_and(|old| !old.is_empty() && !old.starts_with(GZIP)) {
        let message = line(&format!("{path} is there already, and is no package"));
        return Err(Error::new(Code::Usage, message, "Give another --out."));
    }
    let write = |path: &str, bytes: &[u8]| {
        let folder = Path::new(path).parent().map_or(Ok(()), std::fs::create_dir_all);
        let written = folder.and_then(|()| std::fs::write(path, bytes)).map(|()| line(path));
        written.map_err(|error| {
            Error::new(Code::Usage, line(&format!("cannot write {path}: {error}")), "Give another --out.")
        })
    };
    Ok(Packed {
        path: write(&path, &archive)?,
        signature: signed
            .map(|signed| write(&format!("{path}{}", signature::ENDING), signed.as_bytes()))
            .transpose()?,
        sha256: sha256(&archive),
        files: contents.paths().map(String::from).collect(),
        id: about.id,
        version: about.version,
    })
}
