//! Linux and macOS.
#![expect(unsafe_code, reason = "the standard library has no safe form of these system calls")]

use std::fs::{DirBuilder, OpenOptions, Permissions};
use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use command_fds::{CommandFdExt, FdMapping};

/// Creates `dir` if it is missing, and closes it to everyone but its owner.
pub fn make_private_dir(dir: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
    // One that its owner has made read-only stays so.
    let mode = std::fs::metadata(dir)?.permissions().mode();
    if mode & 0o077 == 0 { Ok(()) } else { std::fs::set_permissions(dir, Permissions::from_mode(mode & 0o700)) }
}

/// Makes a file that `options` creates readable by its owner alone.
pub fn make_private_file(options: &mut OpenOptions) -> &mut OpenOptions {
    options.mode(0o600)
}

/// Starts a program in a session of its own, holding none of this process's files but the stdio that it is given.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    let inherited: Vec<i32> = std::fs::read_dir("/dev/fd")?
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .filter(|fd| *fd > 2)
        .collect();
    // SAFETY: between fork and exec this only makes async-signal-safe calls, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            libc::setsid();
            for fd in &inherited {
                libc::fcntl(*fd, libc::F_SETFD, libc::FD_CLOEXEC);
            }
            Ok(())
        });
    }
    command.spawn()
}

/// Resolves when this process is asked to end. From this call on, such a request no longer kills it.
#[cfg(feature = "services")]
pub fn interrupted() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    let mut signals: Vec<_> = kinds.into_iter().filter_map(|kind| signal(kind).ok()).collect();
    std::future::poll_fn(move |context| match signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready()) {
        true => std::task::Poll::Ready(()),
        false => std::task::Poll::Pending,
    })
}

pub(crate) fn chromium_places() -> Vec<PathBuf> {
    let places: &[&str] = if cfg!(target_os = "macos") {
        &[
            "/Applications/Chromium.app/Contents/MacOS/Chromium",
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
            "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        ]
    } else {
        // The executable itself: Debian's wrapper script is slower, and loads the machine's extensions.
        &["/usr/lib/chromium/chromium"]
    };
    places.iter().map(PathBuf::from).collect()
}

/// Words among which is Chromium's version.
pub(crate) fn chromium_version_words(path: &Path) -> Option<String> {
    String::from_utf8(Command::new(path).arg("--version").output().ok()?.stdout).ok()
}

pub(crate) fn chromium_flags() -> Vec<&'static str> {
    let mut flags = Vec::new();
    if user_id() == 0 {
        // Chromium refuses to start as root with its sandbox on.
        flags.push("--no-sandbox");
    }
    if cfg!(target_os = "linux") && !crate::memory_folder::has_shared_memory() {
        // A container's 64 MB of /dev/shm crashes renderers.
        flags.push("--disable-dev-shm-usage");
    }
    flags
}

pub(crate) fn user_id() -> u32 {
    // SAFETY: geteuid takes no arguments and cannot fail.
    unsafe { libc::geteuid() }
}

/// The bytes that are free in `/dev/shm`. This is 0 on a system without that folder.
pub(crate) fn free_shared_memory() -> u64 {
    // SAFETY: all zeroes is a valid statvfs, the path ends in NUL, and a failed call leaves the zeroes.
    let space = unsafe {
        let mut space: libc::statvfs = std::mem::zeroed();
        libc::statvfs(c"/dev/shm".as_ptr(), &mut space);
        space
    };
    u64::try_from(u128::from(space.f_bavail) * u128::from(space.f_frsize)).unwrap_or(u64::MAX)
}

/// A child that leads a process group of its own.
pub(crate) struct Tree {
    pub(crate) child: Child,
}

/// Consumes the command: it holds the child's ends of the pipe, and the child's exit is only seen once they are closed.
pub(crate) fn spawn_with_devtools(mut command: Command, input: PipeReader, output: PipeWriter) -> io::Result<Tree> {
    let pipe =
        vec![FdMapping { parent_fd: input.into(), child_fd: 3 }, FdMapping { parent_fd: output.into(), child_fd: 4 }];
    command.fd_mappings(pipe).map_err(io::Error::other)?.process_group(0);
    // SAFETY: between fork and exec this only makes async-signal-safe calls.
    unsafe {
        command.pre_exec(|| {
            libc::umask(0o077);
            // Layout recurses, and the usual 8 MB of stack ends a page that is nested a few thousand deep.
            let mut stack = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            if libc::getrlimit(libc::RLIMIT_STACK, &mut stack) == 0 {
                stack.rlim_cur = stack.rlim_cur.max(64 << 20).min(stack.rlim_max);
                libc::setrlimit(libc::RLIMIT_STACK, &stack);
            }
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
    Ok(Tree { child: command.spawn()? })
}

pub(crate) fn spawn_tree(mut command: Command) -> io::Result<Tree> {
    #[cfg(target_os = "linux")]
    // SAFETY: between fork and exec this only makes an async-signal-safe call.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
            Ok(())
        });
    }
    Ok(Tree { child: command.process_group(0).spawn()? })
}

pub(crate) fn kill_tree(Tree { child }: &mut Tree) {
    // SAFETY: the child leads its own group and has not been waited for, so the id is still that group's.
    unsafe { libc::killpg(child.id().cast_signed(), libc::SIGKILL) };
    let _ = child.wait();
}

#[cfg(all(target_os = "linux", feature = "services"))]
pub(crate) fn terminate(child: &mut Child) {
    // SAFETY: the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id().cast_signed(), libc::SIGTERM) };
    let _ = child.wait();
}

pub fn set_limits(bytes: u64, seconds: u64) {
    for (resource, most) in [(libc::RLIMIT_DATA, bytes), (libc::RLIMIT_CPU, seconds)] {
        // SAFETY: the pointer is to a live value of the type that the call reads.
        unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) };
    }
}

/// Keeps this process's memory, which holds logins, from being written out when it crashes.
pub(crate) fn forbid_core_dumps() {
    // SAFETY: the pointer is to a live value of the type that the call reads.
    unsafe { libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 }) };
}
