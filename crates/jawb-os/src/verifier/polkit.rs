//! Linux: polkit, through its own `pkcheck`. That runs by its full path with an empty environment, so neither `PATH`
//! nor a bus address can put an impostor in its place.

use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::{Child, Command, Stdio};

use command_fds::{CommandFdExt, FdMapping};

use super::Unverified;

/// What the verifier is called.
pub const NAME: &str = "polkit";

const ACTION: &str = "app.jawb.approve";
const ACTION_FILE: &str = "/usr/share/polkit-1/actions/app.jawb.approve.policy";

/// Whether approvals must pass it. Once its action is installed they must, whether or not anyone can be asked.
pub fn is_available() -> bool {
    std::path::Path::new(ACTION_FILE).exists()
}

/// Installs the action for the user who ran `sudo`, and says where. It needs root.
pub fn install() -> io::Result<String> {
    let user = std::env::var("SUDO_UID").ok().and_then(|uid| uid.parse::<u32>().ok());
    // polkit lets only an action's owners put words, such as the amount, into its dialog.
    let before = std::fs::read_to_string(ACTION_FILE).unwrap_or_default();
    let known = before.split("unix-user:").skip(1).filter_map(|rest| rest.split([' ', '<']).next()?.parse().ok());
    let owners: std::collections::BTreeSet<u32> = known.chain(user).collect();
    let owners: Vec<_> = owners.iter().map(|uid| format!("unix-user:{uid}")).collect();
    std::fs::write(ACTION_FILE, include_str!("app.jawb.approve.policy").replace("OWNERS", &owners.join(" ")))?;
    std::fs::set_permissions(ACTION_FILE, std::fs::Permissions::from_mode(0o644))?;
    Ok(ACTION_FILE.into())
}

/// Asks the user to authenticate for `message`. Dropping the future withdraws the question.
pub async fn verify(message: &str) -> Result<(), Unverified> {
    let unavailable = |why: &str| Err(Unverified::Unavailable(why.into()));
    // Root, or a rule that says yes, is authorised without being asked, and that verifies nobody.
    if check(&[]).await?.0 == Some(0) {
        return unavailable("polkit authorises this user without asking, as it does root; run jawb as another user");
    }
    let mut answer =
        check(&["--allow-user-interaction", "--detail", "polkit.message", &message.replace("$(", "$ (")]).await?;
    if answer.1.contains("pass details") {
        answer = check(&["--allow-user-interaction"]).await?;
    }
    match answer {
        (Some(0), _) => Ok(()),
        (Some(1), _) => Err(Unverified::Failed),
        (Some(2), _) => unavailable("no polkit agent is running for the daemon"),
        (Some(3), _) => Err(Unverified::Canceled),
        (_, said) => unavailable(said.trim()),
    }
}

/// The exit code and the complaints of `pkcheck`, about this process.
async fn check(flags: &[&str]) -> Result<(Option<i32>, String), Unverified> {
    let run = async {
        let subject = format!("{},{}", process(std::process::id())?, std::fs::metadata("/proc/self")?.uid());
        let mut command = tokio::process::Command::new("/usr/bin/pkcheck");
        command.env_clear().args(["--action-id", ACTION, "--process", &subject]).args(flags);
        command.stdin(Stdio::null()).kill_on_drop(true).output().await
    };
    let output = run.await.map_err(|error| Unverified::Unavailable(format!("cannot run pkcheck: {error}")))?;
    Ok((output.status.code(), String::from_utf8_lossy(&output.stderr).into()))
}

/// A process as polkit names it: its id and its start time.
fn process(pid: u32) -> io::Result<String> {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let started = stat.rsplit_once(") ").and_then(|(_, fields)| fields.split(' ').nth(19));
    Ok(format!("{pid},{}", started.ok_or(io::ErrorKind::InvalidData)?))
}

/// While it lives, the daemon's questions are put on this terminal. A detached daemon has no agent of its own.
pub struct TerminalAgent(Child);

impl TerminalAgent {
    /// Registers one for the daemon with this process id, if that can be done.
    pub fn start(daemon: u32) -> Option<Self> {
        let (mut registered, its_end) = io::pipe().ok()?;
        let mut command = Command::new("/usr/bin/pkttyagent");
        command.args(["--process", &process(daemon).ok()?, "--notify-fd", "3"]);
        let agent =
            Self(command.fd_mappings(vec![FdMapping { parent_fd: its_end.into(), child_fd: 3 }]).ok()?.spawn().ok()?);
        drop(command);
        // It closes its end once it has registered.
        registered.read_to_end(&mut Vec::new()).ok().map(|_| agent)
    }
}

impl Drop for TerminalAgent {
    fn drop(&mut self) {
        // Asked to end, it puts the terminal's echo back first.
        crate::system::terminate(&mut self.0);
    }
}
