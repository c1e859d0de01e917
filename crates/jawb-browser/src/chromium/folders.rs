//! The folders that one Chromium writes to. They are in memory where the system has room.
//!
//! A download is unencrypted until it has finished, so it is better kept off the disk. Chromium also starts by making
//! dozens of databases that jawb never uses, and on a disk it waits for each of them.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use jawb_os::MemoryFolder;

const PROFILE: &str = "Default";

/// Where the folders should be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    MemoryIfPossible,
    Disk,
}

#[derive(Clone, Default)]
pub struct Folders {
    scratch: PathBuf,
    memory: Option<Arc<MemoryFolder>>,
}

impl Folders {
    /// Makes the folders, after removing what an earlier Chromium has left in `scratch`.
    pub fn create(scratch: &Path, storage: Storage) -> io::Result<Self> {
        jawb_os::remove_scratch(scratch)?;
        jawb_os::make_private_dir(scratch)?;
        let memory = match storage {
            Storage::MemoryIfPossible => MemoryFolder::create(scratch, &jawb_protocol::random_hex(8)).map(Arc::new),
            Storage::Disk => None,
        };
        let folders = Self { scratch: scratch.to_owned(), memory };
        jawb_os::make_private_dir(&folders.downloads())?;
        jawb_os::make_private_dir(&folders.user_data().join(PROFILE))?;
        Ok(folders)
    }

    /// The folder in memory that holds all the others, if there is one.
    pub fn memory(&self) -> Option<&Path> {
        self.memory.as_deref().map(MemoryFolder::path)
    }

    /// Whether something else has removed the folder in memory.
    pub fn is_memory_lost(&self) -> bool {
        self.memory.as_ref().is_some_and(|memory| !memory.is_there())
    }

    /// Chromium's user data directory. It ends with the scratch folder's path, so that `ps` shows whose Chromium this is.
    ///
    /// It is not named through the scratch folder's link. Chromium takes the user's own profile if a link leads nowhere.
    pub fn user_data(&self) -> PathBuf {
        let Some(memory) = self.memory() else { return self.scratch.clone() };
        let names = self.scratch.components().filter(|component| matches!(component, Component::Normal(_)));
        memory.join(names.collect::<PathBuf>())
    }

    pub fn preferences(&self) -> PathBuf {
        self.user_data().join(PROFILE).join("Preferences")
    }

    pub fn downloads(&self) -> PathBuf {
        self.memory().unwrap_or(&self.scratch).join("downloads")
    }

    pub fn crashes(&self) -> PathBuf {
        self.user_data().join("crashes")
    }

    /// Whether a Chromium that has started does not see the folder in memory, and so has not read jawb's preferences.
    /// A sandbox such as Flatpak's gives it a `/dev/shm` of its own.
    pub fn is_memory_unseen(&self) -> bool {
        let has_chromiums_files = std::fs::read_dir(self.user_data())
            .is_ok_and(|entries| entries.flatten().any(|entry| entry.file_name() != PROFILE));
        self.memory.is_some() && !has_chromiums_files
    }

    /// Removes the folder for crash reports, because a report holds a page's memory. No flag turns the reports off, but
    /// a running Chromium does not create the folder again.
    pub fn prevent_crash_reports(&self) {
        let _ = std::fs::remove_dir_all(self.crashes());
    }

    pub fn remove(&self) {
        self.remove_memory();
        keep_trying(|| jawb_os::remove_scratch(&self.scratch).is_ok());
    }

    /// Removes only the folder in memory. Unlike the scratch folder, that can never be another daemon's.
    pub fn remove_memory(&self) {
        if let Some(memory) = &self.memory {
            keep_trying(|| !memory.is_there() || std::fs::remove_dir_all(memory.path()).is_ok());
        }
    }
}

/// A child process that is still exiting can write one last file, so a removal is tried several times.
fn keep_trying(remove: impl Fn() -> bool) {
    for _ in 0..20 {
        if remove() {
            break;
        }
    }
}
