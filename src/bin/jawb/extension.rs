//! `extension`.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use jawb_extensions::{BUILT_IN, MANIFEST, Package};
use jawb_protocol::commands::*;
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Result};

use crate::chores::Text;
use crate::run::Cli;

const TEMPLATE: [(&str, &str); 2] =
    [(MANIFEST, include_str!("template/jawb-extension.toml")), ("look.json", include_str!("template/look.json"))];

#[derive(Subcommand)]
pub enum ExtensionVerb {
    /// Install a built-in extension, such as app.jawb.uat. It waits for a person
    Install { id: String },
    /// Install an extension from its folder. It waits for a person
    Load {
        /// The folder that has jawb-extension.toml
        #[arg(long, value_name = "DIR")]
        dev: PathBuf,
    },
    /// List the installed extensions, and the built-in ones
    List,
    /// Show an extension's grants and tools
    Show { id: String },
    /// Offer a disabled extension's tools again
    Enable { id: String },
    /// End an extension's runs, and take its tools away
    Disable { id: String },
    /// Take in an extension's changes. Wider grants wait for a person
    Update { id: String },
    /// Forget an extension and its consent
    Remove { id: String },
    /// Make a workflow that loads and runs as it stands
    New {
        /// A new folder. Its name is the extension's id, or the end of it
        #[arg(default_value = "my-workflow")]
        dir: PathBuf,
    },
}

pub fn run(cli: &Cli, verb: ExtensionVerb) -> u8 {
    let load = |folder: &Path| {
        let package = jawb_runner::read_package(folder);
        cli.try_send(
            package.map(|Package { extension, files, .. }| ExtensionLoad { folder: extension.about.source, files }),
        )
    };
    match verb {
        ExtensionVerb::Install { id } => cli.send(&ExtensionInstall { id }),
        ExtensionVerb::Load { dev } => load(&dev),
        ExtensionVerb::List => cli.send(&ExtensionList {}),
        ExtensionVerb::Show { id } => cli.send(&ExtensionShow { id }),
        ExtensionVerb::Enable { id } => cli.send(&ExtensionEnable { id }),
        ExtensionVerb::Disable { id } => cli.send(&ExtensionDisable { id }),
        ExtensionVerb::Remove { id } => cli.send(&ExtensionRemove { id }),
        ExtensionVerb::Update { id } => match cli.client.run(&ExtensionShow { id }).map(|own| own.about) {
            Ok(about) if about.source == BUILT_IN => cli.send(&ExtensionInstall { id: about.id }),
            Ok(about) => load(about.source.as_ref()),
            Err(error) => cli.output.fail("extension", error),
        },
        ExtensionVerb::New { dir } => cli.output.finish("extension", scaffold(&dir)),
    }
}

fn scaffold(folder: &Path) -> Result<Text> {
    let shown = line(&folder.to_string_lossy());
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "-");
    let id = if name.split('.').count() >= 3 { name } else { format!("com.example.{name}") };
    let files = TEMPLATE.map(|(path, text)| (path.to_owned(), text.replace("com.example.new", &id))).into();
    let refused = |cause: &dyn std::fmt::Display| {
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
    let written = std::fs::create_dir_all(folder)
        .and_then(|()| files.iter().try_for_each(|(path, text)| std::fs::write(folder.join(path), text)));
    written.map_err(|error| refused(&error))?;
    let quoted = shlex::try_quote(&shown).unwrap_or_default();
    let next = format!(
        "  jawb extension load --dev {quoted}\n  jawb tool call {id}.look --input '{{\"url\": \"localhost:3000\"}}'\n"
    );
    Ok(Text { text: format!("made {shown}/{MANIFEST}. To try it:\n{next}") })
}
