//! Windows.
#![expect(unsafe_code, reason = "the standard library has no safe form of these system calls")]

use std::fs::OpenOptions;
use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, PoisonError};

use windows::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, HANDLE_FLAGS, HLOCAL, LocalFree, SetHandleInformation};
use windows::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1, SE_FILE_OBJECT,
    SetNamedSecurityInfoW,
};
use windows::Win32::Security::{
    DACL_SECURITY_INFORMATION, GetSecurityDescriptorDacl, GetTokenInformation, PROTECTED_DACL_SECURITY_INFORMATION,
    PSECURITY_DESCRIPTOR, SECURITY_MAX_SID_SIZE, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    TerminateJobObject,
};
use windows::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, DETACHED_PROCESS, GetCurrentProcess, OpenProcessToken,
};
use windows::core::{BOOL, HSTRING, PCWSTR, PWSTR};

/// A child gets every inheritable handle, so nothing else may start while one Chromium's pipe is inheritable.
static SPAWNING: Mutex<()> = Mutex::new(());

/// Creates `dir` if it is missing, and closes it to everyone but its owner.
pub fn make_private_dir(dir: &Path) -> io::Result<()> {
    std::fs::create_dir_all(dir)?;
    // The canonical form has no limit on its length.
    let path = HSTRING::from(dir.canonicalize()?.as_path());
    // Nothing comes down from the parent, and this user's full access goes down to every file and folder inside.
    let rule = HSTRING::from(format!("D:P(A;OICI;FA;;;{})", user_sid()?));
    let what = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
    let mut descriptor = PSECURITY_DESCRIPTOR::default();
    let (mut present, mut dacl, mut defaulted) = (BOOL::default(), std::ptr::null_mut(), BOOL::default());
    // SAFETY: both strings end in NUL, and the DACL points into the descriptor, which is freed after its last use.
    unsafe {
        ConvertStringSecurityDescriptorToSecurityDescriptorW(&rule, SDDL_REVISION_1, &mut descriptor, None)?;
        let outcome = GetSecurityDescriptorDacl(descriptor, &mut present, &mut dacl, &mut defaulted)
            .and_then(|()| SetNamedSecurityInfoW(&path, SE_FILE_OBJECT, what, None, None, Some(dacl), None).ok());
        LocalFree(Some(HLOCAL(descriptor.0)));
        Ok(outcome?)
    }
}

/// This process's user. A folder's owner would not do: under elevation that is the whole Administrators group.
fn user_sid() -> io::Result<String> {
    // Words, so that it is aligned for the TOKEN_USER at its start.
    let mut buffer = [0usize; (size_of::<TOKEN_USER>() + SECURITY_MAX_SID_SIZE as usize).div_ceil(size_of::<usize>())];
    let (mut token, mut size, mut text) = (HANDLE::default(), size_of_val(&buffer) as u32, PWSTR::null());
    // SAFETY: the token is new and ours to close, the buffer is only read once it is filled and outlives the SID in
    // it, and the text is copied before it is freed.
    unsafe {
        OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token)?;
        let token = OwnedHandle::from_raw_handle(token.0);
        GetTokenInformation(handle(&token), TokenUser, Some(buffer.as_mut_ptr().cast()), size, &mut size)?;
        ConvertSidToStringSidW((*buffer.as_ptr().cast::<TOKEN_USER>()).User.Sid, &mut text)?;
        let sid = text.to_string();
        LocalFree(Some(HLOCAL(text.0.cast())));
        sid.map_err(io::Error::other)
    }
}

/// Changes nothing: here a file is private by being inside a folder from [`make_private_dir`].
pub fn make_private_file(options: &mut OpenOptions) -> &mut OpenOptions {
    options
}

/// Starts a program apart from this console, holding none of this process's stdio but what it is given.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    let _alone = SPAWNING.lock().unwrap_or_else(PoisonError::into_inner);
    // Whoever reads our output would otherwise wait for the program to end. A missing stream fails harmlessly.
    for stream in [&io::stdin() as &dyn AsRawHandle, &io::stdout(), &io::stderr()] {
        let _ = set_inheritance(stream, HANDLE_FLAGS(0));
    }
    let detached = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
    // The caller's job may kill its members when it ends, and may also forbid leaving it.
    match command.creation_flags((detached | CREATE_BREAKAWAY_FROM_JOB).0).spawn() {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => command.creation_flags(detached.0).spawn(),
        outcome => outcome,
    }
}

/// Resolves when this process is asked to end. From this call on, such a request no longer kills it at once.
#[cfg(feature = "services")]
pub fn interrupted() -> impl Future<Output = ()> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};
    let (mut interrupt, mut stop, mut close, mut shutdown) = (ctrl_c(), ctrl_break(), ctrl_close(), ctrl_shutdown());
    std::future::poll_fn(move |context| {
        let asked = interrupt.as_mut().is_ok_and(|signal| signal.poll_recv(context).is_ready())
            || stop.as_mut().is_ok_and(|signal| signal.poll_recv(context).is_ready())
            || close.as_mut().is_ok_and(|signal| signal.poll_recv(context).is_ready())
            || shutdown.as_mut().is_ok_and(|signal| signal.poll_recv(context).is_ready());
        if asked { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
    })
}

pub(crate) fn chromium_places() -> Vec<PathBuf> {
    let programs = [
        r"Chromium\Application\chrome.exe",
        r"Google\Chrome\Application\chrome.exe",
        r"Microsoft\Edge\Application\msedge.exe",
    ];
    let roots = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"].into_iter().filter_map(std::env::var_os);
    let roots: Vec<_> = roots.map(PathBuf::from).filter(|root| root.is_absolute()).collect();
    programs.iter().flat_map(|program| roots.iter().map(move |root| root.join(program))).collect()
}

/// Words among which is Chromium's version. `--version` would open a window, but a file beside it has that name.
pub(crate) fn chromium_version_words(path: &Path) -> Option<String> {
    let entries = std::fs::read_dir(path.parent()?).ok()?.flatten();
    Some(entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect::<Vec<_>>().join(" "))
}

pub(crate) fn chromium_flags() -> Vec<&'static str> {
    // A browser that starts itself again loses the pipe.
    vec!["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"]
}

/// A child in a job of its own. Windows kills the job when its handle closes, however this process ends.
pub(crate) struct Tree {
    pub(crate) child: Child,
    job: OwnedHandle,
}

pub(crate) fn spawn_with_devtools(mut command: Command, input: PipeReader, output: PipeWriter) -> io::Result<Tree> {
    let job = job_that_kills_on_close()?;
    let child = {
        let _alone = SPAWNING.lock().unwrap_or_else(PoisonError::into_inner);
        // Moved here so that they close before the lock opens.
        let (input, output) = (input, output);
        set_inheritance(&input, HANDLE_FLAG_INHERIT)?;
        set_inheritance(&output, HANDLE_FLAG_INHERIT)?;
        // An inherited handle keeps its number.
        let (reads, writes) = (input.as_raw_handle().addr(), output.as_raw_handle().addr());
        command.arg(format!("--remote-debugging-io-pipes={reads},{writes}"));
        command.creation_flags(CREATE_NEW_PROCESS_GROUP.0).spawn()?
    };
    join(child, job)
}

pub(crate) fn spawn_tree(mut command: Command) -> io::Result<Tree> {
    let job = job_that_kills_on_close()?;
    let _alone = SPAWNING.lock().unwrap_or_else(PoisonError::into_inner);
    join(command.creation_flags(CREATE_NEW_PROCESS_GROUP.0).spawn()?, job)
}

fn join(mut child: Child, job: OwnedHandle) -> io::Result<Tree> {
    // In the moment before it joins the job, the closing of its pipe is what would end it.
    // SAFETY: both handles are open.
    if let Err(error) = unsafe { AssignProcessToJobObject(handle(&job), handle(&child)) } {
        let _ = child.kill();
        return Err(error.into());
    }
    Ok(Tree { child, job })
}

pub(crate) fn kill_tree(Tree { child, job }: &mut Tree) {
    // SAFETY: the job's handle is open.
    if unsafe { TerminateJobObject(handle(job), 1) }.is_ok() {
        let _ = child.wait();
    }
}

fn job_that_kills_on_close() -> io::Result<OwnedHandle> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let size = size_of_val(&limits) as u32;
    // SAFETY: the handle is new and ours to close, and the limits have the type and the size that their class names.
    unsafe {
        let job = OwnedHandle::from_raw_handle(CreateJobObjectW(None, PCWSTR::null())?.0);
        SetInformationJobObject(handle(&job), JobObjectExtendedLimitInformation, (&raw const limits).cast(), size)?;
        Ok(job)
    }
}

fn set_inheritance(object: &dyn AsRawHandle, flags: HANDLE_FLAGS) -> io::Result<()> {
    // SAFETY: this only changes a flag of a borrowed handle, and fails if that is null.
    Ok(unsafe { SetHandleInformation(handle(object), HANDLE_FLAG_INHERIT.0, flags) }?)
}

fn handle(object: &dyn AsRawHandle) -> HANDLE {
    HANDLE(object.as_raw_handle())
}
