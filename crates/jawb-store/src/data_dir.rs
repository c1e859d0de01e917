//! The data directory. Only its owner can enter it, and a write to it is whole or absent.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use jawb_protocol::discovery::{ADDRESS_FILE, Address, CONFIRM_TOKEN_FILE, LOG_FILE, TOKEN_FILE};
use jawb_protocol::{Code, Error, Result, random_hex};

use crate::DownloadFolder;

/// The layout that this build reads and writes. `format` holds it.
const FORMAT: u32 = 1;
const KEPT_RULES: &str = "rules.toml";

const DATABASE: &str = "state.db";
const DOWNLOADS: &str = "downloads";
/// How the name of a file begins until it is whole.
const DRAFT: &str = ".jawb-draft-";
const LOG_BYTES: u64 = 4 << 20;

/// A data directory.
#[derive(Debug, Clone)]
pub struct DataDir(PathBuf);

/// Proof of being this directory's one daemon. The operating system releases it when the process ends.
pub struct Lock {
    _file: File,
}

/// The daemon's two credentials.
pub struct Tokens {
    /// Opens the API.
    pub daemon: String,
    /// Answers holds.
    pub confirm: String,
}

impl DataDir {
    /// Opens the directory at `path`, creating it if need be. One from a newer jawb is refused untouched.
    pub fn open(path: &Path) -> Result<Self> {
        let dir = Self(path.to_owned());
        jawb_os::make_private_dir(path).map_err(|error| unusable(path, &error))?;
        match dir.read("format")?.map(|format| format.trim().parse()) {
            None | Some(Ok(FORMAT)) => Ok(dir),
            Some(_) => {
                let message = format!("{} is not in format {FORMAT}, the newest that this jawb knows", path.display());
                Err(Error::new(Code::Config, message, "Upgrade jawb, or set JAWB_DATA_DIR to another folder."))
            }
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Takes the daemon's lock, or returns `None` when another daemon has it.
    pub fn lock(&self) -> Result<Option<Lock>> {
        let path = self.0.join("daemon.lock");
        let file = jawb_os::make_private_file(OpenOptions::new().create(true).append(true))
            .open(&path)
            .map_err(|error| unusable(&path, &error))?;
        match file.try_lock() {
            Ok(()) if self.0.join("format").exists() => Ok(Some(Lock { _file: file })),
            Ok(()) => self.write("format", &format!("{FORMAT}\n")).map(|()| Some(Lock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(unusable(&path, &error)),
        }
    }

    /// Reads the tokens, and makes any that is missing.
    pub fn tokens(&self, _: &Lock) -> Result<Tokens> {
        let token = |name| match self.read(name)?.filter(|token| token.trim().len() >= 32) {
            Some(token) => Ok(token.trim().to_owned()),
            None => {
                let token = random_hex(32);
                self.write(name, &token).map(|()| token)
            }
        };
        Ok(Tokens { daemon: token(TOKEN_FILE)?, confirm: token(CONFIRM_TOKEN_FILE)? })
    }

    /// Tells clients where the daemon is.
    pub fn publish(&self, address: &Address, _: &Lock) -> Result<()> {
        self.write(ADDRESS_FILE, &format!("{}\n", serde_json::json!(address)))
    }

    /// Tells clients that no daemon runs, and empties a log that has grown past its limit.
    pub fn unpublish(&self, _: &Lock) {
        let _ = std::fs::remove_file(self.0.join(ADDRESS_FILE));
        if let Ok(log) = OpenOptions::new().write(true).open(self.0.join(LOG_FILE))
            && log.metadata().is_ok_and(|log| log.len() > LOG_BYTES)
        {
            let _ = log.set_len(0);
        }
    }

    /// Whether the published address may be that of the process `pid`. It is false only if that is certainly not so.
    pub fn may_name(&self, pid: u32) -> bool {
        match std::fs::read(self.0.join(ADDRESS_FILE)) {
            Ok(json) => serde_json::from_slice::<Address>(&json).map_or(true, |address| address.pid == pid),
            Err(error) => error.kind() != std::io::ErrorKind::NotFound,
        }
    }

    /// The path of `config.toml`.
    pub fn config_path(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    /// The text of `config.toml`, which is empty if there is none.
    pub fn config(&self) -> Result<String> {
        Ok(self.read("config.toml")?.unwrap_or_default())
    }

    /// Replaces `config.toml`.
    pub fn write_config(&self, text: &str) -> Result<()> {
        self.write("config.toml", text)
    }

    /// The path of the lists of rules that were last in force.
    pub fn kept_rules_path(&self) -> PathBuf {
        self.0.join(KEPT_RULES)
    }

    /// The lists of rules that were last in force, in the form of `config.toml`.
    pub fn kept_rules(&self) -> Result<String> {
        Ok(self.read(KEPT_RULES)?.unwrap_or_default())
    }

    /// Remembers the lists of rules that are in force.
    pub fn keep_rules(&self, text: &str) -> Result<()> {
        if self.kept_rules()? == text { Ok(()) } else { self.write(KEPT_RULES, text) }
    }

    /// The JSON file `name` in this `format`, if there is one. One that is damaged or newer is an error, and stays as it is.
    pub fn load<T: serde::de::DeserializeOwned>(&self, name: &str, format: u32) -> Result<Option<T>> {
        let parse = |text: String| {
            let value: serde_json::Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
            (value["format"] == format)
                .then_some(())
                .ok_or(format!("it is not in format {format}, the newest that this jawb knows"))?;
            serde_json::from_value(value).map_err(|error| error.to_string())
        };
        self.read(name)?.map(parse).transpose().map_err(|cause| {
            let message = format!("{} cannot be used, and is left as it is: {cause}", self.0.join(name).display());
            Error::new(
                Code::Config,
                jawb_protocol::text::line(&message),
                "Upgrade jawb, or move the file away to start afresh.",
            )
        })
    }

    /// Replaces the JSON file `name`.
    pub fn store(&self, name: &str, value: &serde_json::Value) -> Result<()> {
        self.write(name, &format!("{value:#}\n"))
    }

    /// The folder that Chromium may write to while it runs.
    pub fn browser_scratch(&self) -> PathBuf {
        self.0.join("browser")
    }

    /// Where the profiles, the vault and the trace are.
    pub fn database_path(&self) -> PathBuf {
        self.0.join(DATABASE)
    }

    /// Removes the half-written files and the downloads that a killed daemon left, and gives an empty folder for those.
    pub fn tidy(&self, _: &Lock) -> DownloadFolder {
        let entries = std::fs::read_dir(&self.0).into_iter().flatten().flatten();
        for draft in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT)) {
            let _ = std::fs::remove_file(draft.path());
        }
        DownloadFolder::new(self.0.join(DOWNLOADS))
    }

    /// What jawb has put in the directory at `path`. Anything else there is somebody else's.
    pub fn contents(path: &Path) -> Vec<PathBuf> {
        let own = [
            "format",
            "daemon.lock",
            "config.toml",
            "browser",
            KEPT_RULES,
            "extensions.json",
            "extensions",
            "packs.json",
            jawb_protocol::commands::Audit::AXE_FILE,
            "trust.json",
            "keys.json",
            "desktop",
            "desktop.lock",
            "browser-login",
            crate::keyfile::POINTER,
            jawb_protocol::discovery::DESKTOP_FILE,
            jawb_protocol::discovery::DEVICES_FILE,
            DATABASE,
            "state.db-wal",
            DOWNLOADS,
            ADDRESS_FILE,
            TOKEN_FILE,
            CONFIRM_TOKEN_FILE,
            LOG_FILE,
        ];
        own.iter().map(|name| path.join(name)).filter(|entry| entry.exists()).collect()
    }

    fn read(&self, name: &str) -> Result<Option<String>> {
        let path = self.0.join(name);
        match std::fs::read_to_string(&path) {
            Ok(text) => Ok(Some(text)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                Err(Error::new(Code::Config, format!("{} is not UTF-8 text", path.display()), "Save it as UTF-8."))
            }
            Err(error) => Err(unusable(&path, &error)),
        }
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        // A settings file is often a link into a folder of dotfiles, and stays one.
        let path = std::fs::canonicalize(self.0.join(name)).unwrap_or_else(|_| self.0.join(name));
        let replace = || {
            let mut file = draft_of(&path)?;
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(&path)?;
            Ok(())
        };
        replace().map_err(|error| unusable(&path, &error))
    }
}

/// A private file beside `path`, to be put in its place once it is whole.
pub(crate) fn draft_of(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::NamedTempFile::with_prefix_in(DRAFT, path.parent().unwrap_or(path))
}

pub(crate) fn unusable(path: &Path, error: &io::Error) -> Error {
    let hint = "Check its owner, its permissions and the free space, or set JAWB_DATA_DIR to another folder.";
    Error::new(Code::Config, format!("cannot use {}: {error}", path.display()), hint)
}
