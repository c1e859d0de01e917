//! The real binaries, with a data directory of their own.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use rexpect::process::wait::WaitStatus;
use rexpect::session::PtySession;
use serde_json::Value;
use tempfile::TempDir;

/// Every browser in the tests reaches loopback and nothing else.
const LOOPBACK: &str = "egress.allow = ['127.0.0.1', 'localhost', '*.localhost']\n";

pub struct Jawb {
    /// This is `None` only while the value is dropped.
    dir: Option<TempDir>,
    pub(super) is_reused: bool,
    /// For what must not be in the data directory.
    outside: TempDir,
    /// The words before each program.
    pub prefix: Vec<String>,
    pub env: Vec<(&'static str, String)>,
}

impl Jawb {
    pub fn new() -> Self {
        Self::with_config("")
    }

    pub fn with_config(config: &str) -> Self {
        let jawb = Self::in_dir(tempfile::tempdir().unwrap());
        jawb.configure(config);
        jawb
    }

    pub(super) fn in_dir(dir: TempDir) -> Self {
        let outside = tempfile::tempdir().unwrap();
        Self { dir: Some(dir), is_reused: false, outside, prefix: Vec::new(), env: Vec::new() }
    }

    /// A daemon that trusts the secure sites.
    pub fn trusting(config: &str) -> Self {
        let jawb = Self::with_config(&format!("tls.trust = ['site.pem']\n{config}"));
        std::fs::write(jawb.dir().join("site.pem"), super::certificate()).unwrap();
        jawb
    }

    /// From now on it has a keyfile, and so saves its profiles.
    pub fn with_keyfile(mut self) -> Self {
        self.ok(&format!("setup keyfile {}", self.outside("key")));
        self.env.push(("JAWB_VAULT_KEYFILE", self.outside("key")));
        self
    }

    /// The path of a file outside the data directory.
    pub fn outside(&self, name: &str) -> String {
        self.outside.path().join(name).to_string_lossy().into()
    }

    /// Writes a file under the working directory of its commands.
    pub fn write(&self, name: &str, text: &str) {
        let path = self.outside.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, text)).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.outside(name)).unwrap()
    }

    /// The envelope of a call of a tool.
    #[track_caller]
    pub fn tool(&self, name: &str, input: Value) -> Value {
        Self::envelope_of(self.command(&format!("--json tool call {name} --input")).arg(input.to_string()))
    }

    /// Loads the workflow `com.example.NAME`. `grants` are top-level keys, and `tool` ends its one tool, `go`.
    #[track_caller]
    pub fn workflow(&self, name: &str, grants: &str, tool: &str) {
        self.write(&format!("{name}/jawb-extension.toml"), &super::manifest(name, grants, tool));
        self.write(
            &format!("{name}/in.json"),
            r#"{"type": "object", "properties": {"url": {"type": "string"}, "q": {"default": "tea"}}}"#,
        );
        self.approved(&format!("extension load --dev {name}"));
    }

    /// The envelope of a command that reads `input` on stdin.
    #[track_caller]
    pub fn given(&self, line: &str, input: &str) -> Value {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
        Self::envelope_of(self.command(&format!("--json {line}")).stdin(file))
    }

    /// The result of a command that is held, once that has been approved.
    #[track_caller]
    pub fn approved(&self, line: &str) -> Value {
        let pending = self.held(line);
        assert_eq!(self.approve(&pending)["ok"], true);
        self.ok(&format!("{line} --await-confirm {pending}"))
    }

    /// Kills the daemon, and waits until its Chromium has gone too.
    pub fn kill(&self) {
        let pid = serde_json::from_str::<Value>(&self.file("daemon.json")).unwrap()["pid"].take();
        super::kill("KILL", pid);
        let mark = self.dir().join("browser").to_string_lossy().into_owned();
        super::until("Chromium is gone", || super::processes_with(&mark).is_empty().then_some(()));
    }

    /// Writes `config.toml`, with the loopback rule before `config`.
    pub fn configure(&self, config: &str) {
        assert!(!self.is_reused, "a test that changes the config needs `Jawb::new()`");
        std::fs::write(self.dir().join("config.toml"), format!("{LOOPBACK}{config}")).unwrap();
    }

    pub fn dir(&self) -> &Path {
        self.dir.as_ref().unwrap().path()
    }

    pub fn file(&self, name: &str) -> String {
        std::fs::read_to_string(self.dir().join(name)).unwrap()
    }

    /// `jawb`, with `line` split as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_jawb"));
        let words = shlex::split(line).unwrap();
        if self.is_reused {
            super::pool::check_command(&words);
        }
        command.args(words);
        command
    }

    pub fn program(&self, program: &str) -> Command {
        let words: Vec<_> = self.prefix.iter().map(String::as_str).chain([program]).collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]);
        for name in ["JAWB_AGENT", "JAWB_DAEMON", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"] {
            command.env_remove(name).env_remove(name.to_lowercase());
        }
        // No test reaches the key store of whoever runs it.
        command.env_remove("JAWB_VAULT_KEYFILE").env("DBUS_SESSION_BUS_ADDRESS", "unix:path=/nonexistent");
        command.env("JAWB_DATA_DIR", self.dir()).envs(self.env.iter().cloned());
        command.current_dir(self.outside.path());
        command
    }

    pub fn output(&self, line: &str) -> Output {
        self.command(line).stdin(Stdio::null()).output().unwrap()
    }

    /// The text form of a command that succeeds.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(output.status.success(), "jawb {line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// A command's envelope, checked against its exit code.
    #[track_caller]
    pub fn envelope(&self, line: &str) -> Value {
        Self::envelope_of(&mut self.command(&format!("--json {line}")))
    }

    #[track_caller]
    pub fn envelope_of(command: &mut Command) -> Value {
        let output = command.output().unwrap();
        let envelope: Value = serde_json::from_slice(&output.stdout).unwrap();
        let code = serde_json::from_value::<jawb_protocol::Code>(envelope["error"]["code"].clone());
        assert_eq!(output.status.code(), Some(code.map_or(0, |code| code.exit_code().into())), "{envelope}");
        assert_eq!(envelope["ok"], output.status.success());
        envelope
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Value {
        let mut envelope = self.envelope(line);
        assert_eq!(envelope["ok"], true, "jawb {line}: {envelope}");
        envelope["result"].take()
    }

    /// The error of a command that fails with `code`.
    #[track_caller]
    pub fn fails(&self, line: &str, code: &str) -> Value {
        let mut envelope = self.envelope(line);
        assert_eq!(envelope["error"]["code"], code, "jawb {line}: {envelope}");
        assert_ne!(envelope["error"]["hint"].as_str().unwrap(), "");
        envelope["error"].take()
    }

    /// The reason of a command that fails with `code`.
    #[track_caller]
    pub fn reason(&self, line: &str, code: &str) -> String {
        self.fails(line, code)["details"]["reason"].as_str().unwrap_or_default().into()
    }

    /// The codes of the warnings of a command that succeeds.
    #[track_caller]
    pub fn warnings(&self, line: &str) -> Vec<String> {
        let envelope = self.envelope(line);
        assert_eq!(envelope["ok"], true, "jawb {line}: {envelope}");
        envelope["warnings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|warning| warning["code"].as_str().unwrap().into())
            .collect()
    }

    /// Opens `url`, and returns its tab.
    #[track_caller]
    pub fn open(&self, url: &str) -> String {
        self.ok(&format!("open '{url}'"))["tab"].as_str().unwrap().into()
    }

    /// Opens `url` in the only tab, and gives the envelope. A new tab costs Chromium several times what a page does.
    pub fn open_in_only_tab(&self, url: &str) -> Value {
        match self.api("POST", "/v1/tabs", "{}")["result"]["tabs"].as_array().unwrap().as_slice() {
            [only] => self.envelope(&format!("open '{url}' --tab {}", only["tab"])),
            _ => {
                self.ok("close --all");
                self.envelope(&format!("open '{url}' --incognito"))
            }
        }
    }

    /// The id of the one element with this label.
    #[track_caller]
    pub fn id(&self, label: &str) -> u64 {
        let page = self.ok("observe --full");
        let ids: Vec<_> = page["elements"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|e| e["label"] == label)
            .filter_map(|e| e["id"].as_u64())
            .collect();
        assert_eq!(ids.len(), 1, "{label} in {page}");
        ids[0]
    }

    /// The hold that a command raises.
    #[track_caller]
    pub fn held(&self, line: &str) -> String {
        let error = self.fails(line, "E_CONFIRMATION_REQUIRED");
        assert_eq!(error["details"].get("confirm_token"), None);
        error["details"]["pending"].as_str().unwrap().into()
    }

    /// Runs a command on a real terminal.
    pub fn terminal(&self, line: &str) -> Terminal {
        Terminal(rexpect::session::spawn_command(self.command(line), Some(60_000)).unwrap())
    }

    /// The daemon's URL. It is started if need be.
    pub fn url(&self) -> String {
        let published = std::fs::read(self.dir().join("daemon.json"))
            .ok()
            .and_then(|json| serde_json::from_slice::<Value>(&json).ok());
        published.unwrap_or_else(|| self.ok("status"))["url"].as_str().unwrap().into()
    }

    /// One request with exactly these headers: its status, its body and its API level.
    pub fn http(&self, method: &str, route: &str, headers: &[(&str, &str)], body: &str) -> (u16, Value, String) {
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{route}", self.url()));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let mut response = agent.run(request.body(body).unwrap()).unwrap();
        let level = response.headers()["x-jawb-api"].to_str().unwrap().into();
        (
            response.status().as_u16(),
            serde_json::from_slice(&response.body_mut().read_to_vec().unwrap()).unwrap(),
            level,
        )
    }

    pub fn bearer(&self) -> String {
        self.url();
        format!("Bearer {}", self.file("daemon.token"))
    }

    /// A request with the daemon's token, and its envelope.
    pub fn api(&self, method: &str, route: &str, body: &str) -> Value {
        self.http(method, route, &[("authorization", &self.bearer())], body).1
    }

    /// The holds that wait, oldest first.
    pub fn pending(&self) -> Vec<Value> {
        self.api("GET", "/v1/confirmations", "")["result"]["confirmations"].as_array().unwrap().clone()
    }

    /// The oldest hold, once there is one.
    #[track_caller]
    pub fn next_hold(&self) -> String {
        super::until("something is held", || Some(self.pending().first()?["pending"].as_str()?.into()))
    }

    /// Sets a weaker value, and approves that.
    pub fn weaken(&self, setting: &str) {
        assert_eq!(self.approve(&self.held(&format!("config set {setting}")))["ok"], true);
    }

    pub fn record(&self, pending: &str) -> Value {
        self.api("GET", &format!("/v1/confirmations/{pending}"), "")["result"].take()
    }

    /// Answers a hold as a confirmer does, with `body`.
    pub fn answer(&self, pending: &str, verb: &str, body: &Value) -> Value {
        let headers = [("authorization", &*self.bearer()), ("x-jawb-confirmer", &*self.file("confirm.token"))];
        self.http("POST", &format!("/v1/confirmations/{pending}/{verb}"), &headers, &body.to_string()).1
    }

    pub fn approve(&self, pending: &str) -> Value {
        self.answer(pending, "approve", &serde_json::json!({ "digest": self.record(pending)["digest"] }))
    }

    pub fn deny(&self, pending: &str) -> Value {
        self.answer(pending, "deny", &serde_json::json!({}))
    }
}

impl Drop for Jawb {
    fn drop(&mut self) {
        let was_reused = std::mem::take(&mut self.is_reused);
        if was_reused && !std::thread::panicking() {
            self.ok("close --all");
            super::pool::give_back(self.dir.take().unwrap());
        } else {
            self.output("daemon stop");
            // A daemon that the test has killed could not remove its Chromium's folder in memory.
            let _ = jawb_os::remove_scratch(&self.dir().join("browser"));
        }
    }
}

/// A command on a pseudo-terminal.
pub struct Terminal(pub PtySession);

impl Terminal {
    /// Waits for `prompt`, types `answer`, and returns what was shown before the prompt.
    #[track_caller]
    pub fn answer(&mut self, prompt: &str, answer: &str) -> String {
        let shown = self.0.exp_string(prompt).unwrap();
        self.0.send_line(answer).unwrap();
        shown
    }

    /// The rest of its output, and its exit code.
    #[track_caller]
    pub fn end(mut self) -> (String, i32) {
        let rest = self.0.exp_eof().unwrap();
        let Ok(WaitStatus::Exited(_, code)) = self.0.process.wait() else { panic!("it was killed: {rest}") };
        (rest, code)
    }
}
