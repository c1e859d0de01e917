//! Verified approval, against the real dbus-daemon, polkitd and pkttyagent in a mount namespace. It needs root or sudo.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::*;

/// A system with polkit, and a user of it who runs jawb.
struct System {
    folder: tempfile::TempDir,
    script: Child,
    pid: String,
}

fn as_root(program: &str) -> Command {
    let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.arg(program);
    command
}

impl System {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::set_permissions(&folder, std::fs::Permissions::from_mode(0o755)).unwrap();
        for (name, built) in [("jawb", env!("CARGO_BIN_EXE_jawb")), ("jawbd", env!("CARGO_BIN_EXE_jawbd"))] {
            assert!(Command::new("install").arg(built).arg(folder.path().join(name)).status().unwrap().success());
        }
        std::fs::create_dir(folder.path().join("home")).unwrap();
        std::fs::write(folder.path().join("home/config.toml"), "egress.allow = ['127.0.0.1']\n").unwrap();
        let mut command = as_root("unshare");
        command.args(["--mount", "sh", "-c", include_str!("support/polkit.sh"), "polkit.sh"]).arg(folder.path());
        let mut script = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let pid = BufReader::new(script.stdout.take().unwrap()).lines().next().expect("polkit starts").unwrap();
        Self { folder, script, pid }
    }

    /// A shell's line, run as the user with this id. jawb's data directory is the working directory.
    fn shell(&self, user: &str, line: &str) -> Command {
        let folder = self.folder.path().display();
        let mut command = as_root("nsenter");
        // The user must be able to open the terminal that the test has made.
        let enter = format!(
            "! tty -s || chmod 666 $(tty); exec setpriv --reuid {user} --regid {user} --clear-groups env -i \"$@\""
        );
        command.args(["--mount", "--target", &self.pid, "sh", "-c", &enter, "enter"]);
        command.args([
            format!("PATH={folder}:/usr/bin:/bin"),
            format!("JAWB_DATA_DIR={folder}/home"),
            format!("HOME={folder}/home"),
        ]);
        command.args(["sh", "-c", &format!("cd && {line}")]);
        command
    }

    fn text(&self, line: &str) -> String {
        String::from_utf8(self.shell("51234", line).stdin(Stdio::null()).output().unwrap().stdout).unwrap()
    }

    fn jawb(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("jawb --json {line}"))).unwrap()
    }

    fn terminal(&self, line: &str) -> Terminal {
        Terminal(rexpect::session::spawn_command(self.shell("51234", line), Some(60_000)).unwrap())
    }

    /// What a program gets that reads both tokens and calls the route.
    fn forge(&self, pending: &str) -> Value {
        let holds = self.jawb("confirm")["result"]["confirmations"].take();
        let digest = &holds.as_array().unwrap().iter().find(|hold| hold["pending"] == pending).unwrap()["digest"];
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let request = agent.post(format!(
            "{}/v1/confirmations/{pending}/approve",
            self.jawb("status")["result"]["url"].as_str().unwrap()
        ));
        let request = request
            .header("authorization", format!("Bearer {}", self.text("cat daemon.token")))
            .header("x-jawb-confirmer", self.text("cat confirm.token"));
        serde_json::from_slice(
            &request.send(json!({ "digest": digest }).to_string()).unwrap().body_mut().read_to_vec().unwrap(),
        )
        .unwrap()
    }

    fn held(&self, line: &str) -> String {
        self.jawb(line)["error"]["details"]["pending"].as_str().unwrap().into()
    }
}

impl Drop for System {
    fn drop(&mut self) {
        self.text("jawb daemon stop");
        drop(self.script.stdin.take());
        self.script.wait().unwrap();
    }
}

const WEAKEN: &str = "config set purchase.gate allow";

#[test]
fn only_the_users_password_approves_and_the_confirmers_token_does_not() {
    let system = System::start();
    let gate = || system.jawb("config get purchase.gate")["result"]["value"].take();
    assert_eq!(system.jawb("status")["result"]["approval_assurance"], "verified");
    let pending = system.held(WEAKEN);
    assert_eq!(system.forge(&pending)["error"]["details"]["reason"], "verification_unavailable");
    for (password, ending, code, value) in
        [("wrong", "did not verify", 5, "approve"), ("right", "confirmed_via: tty-verified", 0, "allow")]
    {
        let mut terminal = system.terminal(&format!("jawb confirm {pending}"));
        terminal.answer("or deny:", "weaken");
        assert_has(&terminal.answer("Password:", password), &["purchase.gate = allow"]);
        let (rest, status) = terminal.end();
        assert_has(&rest, &[ending]);
        assert_eq!((status, gate()), (code, json!(value)));
    }
    // The password is never kept.
    assert_eq!(system.forge(&system.held("config set approval.assurance asserted"))["ok"], false);
}

#[test]
fn with_an_agent_running_the_daemon_raises_the_prompt_itself_one_at_a_time() {
    let system = System::start();
    let daemon = system.jawb("status")["result"]["pid"].take();
    let mut agent = system.terminal(&format!(
        "mkfifo ready; (cat ready; echo Ready) & exec pkttyagent --process {daemon} --notify-fd 3 3>ready"
    ));
    agent.0.exp_string("Ready").unwrap();
    let pending = system.held(WEAKEN);
    agent.0.exp_string("Password:").unwrap();
    assert_eq!(system.forge(&pending)["error"]["details"]["reason"], "verification_in_progress");
    agent.0.send_line("right").unwrap();
    assert_eq!(system.jawb(&format!("{WEAKEN} --await-confirm {pending}"))["result"]["value"], "allow");
    assert_has(&system.text("jawb trace"), &["prompt-verified"]);
}

#[test]
fn root_whom_polkit_never_asks_is_not_called_verified() {
    let system = System::start();
    let mut terminal = Terminal(
        rexpect::session::spawn_command(
            system.shell("0", &format!("jawb {WEAKEN}; jawb config get purchase.gate; jawb daemon stop")),
            Some(60_000),
        )
        .unwrap(),
    );
    terminal.answer("or deny:", "weaken");
    assert_has(&terminal.end().0, &["without asking", "purchase.gate = \"approve\""]);
}

#[test]
fn an_approval_in_the_desktop_app_is_verified_too() {
    let system = System::start();
    let pending = system.held(WEAKEN);
    let mut agent = system.terminal(&format!("pkttyagent --process {}", system.jawb("status")["result"]["pid"]));
    let app = system.terminal("jawb desktop --no-open --port 0");
    crate::desktop::person(&Jawb::new(), app, "verified", "", |_| drop(agent.answer("Password:", "right")));
    let step = system.jawb("trace")["result"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .rfind(|step| step["pending"] == *pending)
        .cloned();
    assert_eq!(step.unwrap()["confirmed_via"], "desktop-verified");
    assert_eq!(system.jawb("config get purchase.gate")["result"]["value"], "allow");
}

#[test]
fn code_is_installed_only_by_the_users_password_and_a_changed_file_asks_again() {
    let system = System::start();
    let program = stdout_of(Command::new(node()).args(["-p", "process.execPath"]));
    // The user may not be able to enter the folder that it is in.
    let (prefix, place) = (program.trim().trim_end_matches("/bin/node"), system.folder.path().join("node"));
    std::fs::create_dir(&place).unwrap();
    stdout_of(as_root("nsenter").args(["--mount", "--target", &system.pid, "mount", "--bind", prefix]).arg(&place));
    system.jawb("extension new hello --shape code");
    let answer = |checked: u32| {
        let tool = format!("ctx.registerTool(`check`, () => ({{ checked: {checked}, unchecked: 0, broken: [] }}))");
        system.text(&format!("echo 'export const activate = (ctx) => {tool}' > hello/extension.mjs"))
    };
    let call = || {
        system.text(&format!(
            r#"JAWB_NODE={}/bin/node jawb --json tool call check --input '{{"url": ""}}'"#,
            place.display()
        ))
    };
    answer(1);
    let pending = system.held("extension load --dev hello --yes");
    assert_eq!(system.forge(&pending)["ok"], false);
    assert_eq!(system.text("ls extensions extensions.json"), "");
    for (line, shown, checked) in [("load --dev", "FULL ACCESS", 1), ("update", "its files have changed", 2)] {
        let mut terminal = system.terminal(&format!("jawb extension {line} hello"));
        assert_has(&terminal.answer("or deny:", "install"), &[shown]);
        terminal.answer("Password:", "right");
        assert_has(&terminal.end().0, &["dev, consent verified, code with your full access"]);
        assert_has(&call(), &[&format!("\"checked\":{checked}")]);
        answer(checked + 1);
        assert_has(&call(), &["package_modified"]);
    }
}
