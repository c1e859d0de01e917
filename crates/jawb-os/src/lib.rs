//! What jawb does differently on each operating system. It has no C dependencies, so it type-checks for any target.

use std::path::PathBuf;

#[cfg(feature = "services")]
pub mod keystore;
#[cfg(feature = "services")]
pub mod verifier;

mod chromium;
mod memory_folder;
#[cfg(feature = "services")]
mod notification;
mod program;
mod scratch;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use chromium::{
    BrowserProcess, find_chromium, flags_for_this_machine, has_display, is_snap, major_in, remember_version,
    spawn_chromium, usual_user_agent,
};
pub use dirs::{config_dir, home_dir};
pub use memory_folder::{MemoryFolder, would_fill_memory};
#[cfg(feature = "services")]
pub use notification::notify;
pub use program::{Program, code_folder};
pub use scratch::{remove_scratch, scratch_for};
#[cfg(feature = "services")]
pub use system::interrupted;
pub use system::{make_private_dir, make_private_file, spawn_detached};

/// `JAWB_DATA_DIR`, or else the platform's data directory for `jawb`.
pub fn data_dir() -> Option<PathBuf> {
    match std::env::var_os("JAWB_DATA_DIR").filter(|dir| !dir.is_empty()) {
        Some(dir) => std::path::absolute(dir).ok(),
        None => dirs::data_local_dir().map(|dir| dir.join("jawb")),
    }
}

/// Where `jawb setup keyfile` puts a keyfile unless it is given a path.
pub fn usual_keyfile() -> Option<PathBuf> {
    Some(config_dir()?.join("jawb.key"))
}

/// The `jawbd` beside the running program, or else the one on `PATH`.
pub fn find_daemon() -> Option<PathBuf> {
    find_own_program("jawbd")
}

/// The `jawb` beside the running program, or else the one on `PATH`.
pub fn find_cli() -> Option<PathBuf> {
    find_own_program("jawb")
}

/// The `jawb-wasm` beside the running program, or else the one on `PATH`.
pub fn find_wasm_host() -> Option<PathBuf> {
    find_own_program("jawb-wasm")
}

fn find_own_program(name: &str) -> Option<PathBuf> {
    let beside = std::env::current_exe().ok()?.with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX));
    if beside.is_file() { Some(beside) } else { which::which(name).ok() }
}

/// Sends a program's log to `path`, which only its owner can read.
pub fn open_log(path: &std::path::Path) -> std::io::Result<std::fs::File> {
    make_private_file(std::fs::OpenOptions::new().create(true).append(true)).open(path)
}

/// The running program. On Linux this still starts it after an upgrade has replaced its file.
pub fn this_program() -> std::io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// Has this process end if it takes more than `bytes` of memory, or `seconds` of a processor. Windows sets no limit.
pub fn limit_this_process(bytes: u64, seconds: u64) {
    #[cfg(unix)]
    system::set_limits(bytes, seconds);
    let _ = (bytes, seconds);
}

/// Keeps the memory of this process and its children from being written out in a crash. On Windows it does nothing.
pub fn forbid_core_dumps() {
    #[cfg(unix)]
    system::forbid_core_dumps();
}

/// The path and the text of a file in the system's configuration folder, if only root can have written it.
pub fn machine_file(name: &str) -> Option<(PathBuf, std::io::Result<String>)> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        let folder = if cfg!(target_os = "macos") { "/Library/Application Support/jawb" } else { "/etc/jawb" };
        let path = std::path::Path::new(folder).join(name);
        let is_roots =
            |path: &std::path::Path| path.metadata().is_ok_and(|own| own.uid() == 0 && own.mode() & 0o022 == 0);
        let text = match path.ancestors().take(2).all(is_roots) {
            true => std::fs::read_to_string(&path),
            false => Err(std::io::Error::other("it and its folder must be root's, and writable by nobody else")),
        };
        path.exists().then_some((path, text))
    }
    #[cfg(not(unix))]
    (name, None).1
}

/// A name for this user's jawb on this machine, which it keeps in the cache folder. Where it cannot, it has none.
pub fn installation() -> String {
    let keep = || {
        let folder = dirs::cache_dir()?.join("jawb");
        let new = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::process::id());
        let made =
            std::fs::create_dir_all(&folder).and_then(|()| std::fs::File::create_new(folder.join("installation")));
        let _ = made.and_then(|mut file| std::io::Write::write_all(&mut file, format!("{new:016x}").as_bytes()));
        std::fs::read_to_string(folder.join("installation")).ok()
    };
    keep().unwrap_or_default()
}
