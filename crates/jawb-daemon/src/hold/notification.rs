//! Tells the person of a hold while no app is open, with a notification that opens the app at that hold.

use std::process::{Command, Stdio};
use std::sync::Arc;

use jawb_policy::settings::Channel;
use jawb_protocol::HoldKind;
use jawb_protocol::text::{cut, line};

use crate::daemon::Daemon;
use crate::state::holds::{Held, Subject};

pub async fn notify(daemon: Arc<Daemon>, held: Arc<Held>) {
    // These come from a command that the person has typed, and are asked about there.
    let is_agents = !matches!(held.subject, Subject::Access | Subject::Install | Subject::Weakening);
    if !is_agents || daemon.desk.is_online() || !daemon.config.settings().channels.contains(&Channel::Desktop) {
        return;
    }
    if jawb_os::notify(&title_of(&held), "Click to look at it, and to approve or deny it.", held.answered()).await
        && let Err(error) = open_app(&daemon, &held)
    {
        tracing::warn!("cannot open the app: {error}");
    }
}

fn title_of(held: &Held) -> String {
    let what = match (held.subject.kind(), &held.summary.amount) {
        (Some(HoldKind::Order), Some(amount)) => format!("An order of {amount}"),
        (Some(HoldKind::Order), None) => "An order".into(),
        (Some(HoldKind::Step), _) => "A step of a checkout".into(),
        (None, _) => "An agent's action".into(),
    };
    cut(&line(&format!("{what} waits for you at {}", held.site().unwrap_or("an unknown site".into()))), 200)
}

fn open_app(daemon: &Daemon, held: &Held) -> std::io::Result<()> {
    let mut command = Command::new(jawb_os::find_cli().ok_or(std::io::ErrorKind::NotFound)?);
    command.args(["desktop", "--hold", held.id.as_str()]).env("JAWB_DATA_DIR", daemon.dir.path());
    // Its errors go to the daemon's log.
    let mut app = jawb_os::spawn_detached(command.stdin(Stdio::null()).stdout(Stdio::null()))?;
    std::thread::spawn(move || app.wait());
    Ok(())
}
