//! `setup keyfile`, and the offer of it on a machine without a key store.

use std::path::Path;

use jawb_protocol::commands::Status;
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Result};
use jawb_store::{DataDir, keyfile};

use crate::confirm;
use crate::output::{Text, tell};
use crate::run::Cli;

const KEEP_A_COPY: &str = "Keep a copy: without it, nothing that is saved can be opened.";

/// Makes a keyfile for `JAWB_VAULT_KEYFILE` to name.
pub fn make_at(cli: &Cli, path: &Path) -> Result<Text> {
    keyfile::create(path, cli.client.data_dir())?;
    let path = line(&std::path::absolute(path).unwrap_or(path.into()).to_string_lossy());
    if has_store(cli) {
        let text = format!(
            "made {path}, a new key. It does NOT open what this data directory has saved already.\n\
             To move the key that is in use, move its own file, and set JAWB_VAULT_KEYFILE to the new place.\n"
        );
        return Ok(Text { text });
    }
    let text = format!(
        "made {path}. {KEEP_A_COPY}\n\
         Put the first line in your shell's profile, and run both:\n  export JAWB_VAULT_KEYFILE={}\n  jawb daemon restart\n",
        shlex::try_quote(&path).unwrap_or_default()
    );
    Ok(Text { text })
}

fn has_store(cli: &Cli) -> bool {
    let path = cli.client.data_dir();
    path.exists() && DataDir::open(path).is_ok_and(|dir| dir.database_path().exists())
}

/// Makes a keyfile in the usual place, unless one is there, and has the daemon use it from now on.
pub fn make_and_use(cli: &Cli) -> Result<Text> {
    let dir = DataDir::open(cli.client.data_dir())?;
    if dir.database_path().exists() {
        let text = "jawb has a key for this data directory already, so nothing was changed. `jawb doctor` checks it.\n";
        return Ok(Text { text: text.into() });
    }
    let path = jawb_os::usual_keyfile()
        .ok_or_else(|| Error::new(Code::Config, "this user has no home folder", "Run `jawb setup keyfile PATH`."))?;
    let is_new = !path.exists();
    if is_new {
        keyfile::create(&path, dir.path())?;
    }
    keyfile::remember(&dir, &path)?;
    let has_tabs = cli.client.clone().attached().run(&Status {}).is_ok_and(|status| status.tabs > 0);
    let next = if has_tabs {
        "Logins last once you have run `jawb daemon restart`, which closes the open tabs and ends their logins."
    } else {
        cli.client.stop()?;
        "Logins last from now on."
    };
    let verb = if is_new { "made" } else { "using" };
    Ok(Text { text: format!("{verb} {}. {KEEP_A_COPY}\n{next}\n", line(&path.to_string_lossy())) })
}

/// Asks the person at the terminal whether to make a keyfile, if nothing would be saved without one.
pub fn offer_keyfile(cli: &Cli) {
    let saves_nothing = || cli.client.run(&Status {}).is_ok_and(|status| status.vault_store == "none");
    if !confirm::can_ask(cli) || !saves_nothing() {
        return;
    }
    if confirm::agrees("This machine has no key store, so logins would not be saved. Make a keyfile for them?") {
        match make_and_use(cli) {
            Ok(made) => tell(made),
            Err(error) => tell(format_args!("{error}\n")),
        }
    }
}
