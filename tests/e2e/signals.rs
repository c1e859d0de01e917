//! The daemon or one of Chromium's processes is killed or frozen, and the next command works.

use std::time::Duration;

use crate::support::*;

/// A word in the command line of each kind of Chromium's child processes.
const CHILDREN: [&str; 5] =
    ["--type=renderer", "network.mojom.NetworkService", "storage.mojom.StorageService", "--type=gpu", "--type=zygote"];

fn chromium_processes(jawb: &Jawb) -> Vec<String> {
    processes_with(&jawb.dir().join("browser").to_string_lossy())
}

fn children(jawb: &Jawb, kind: &str) -> Vec<String> {
    let ours = chromium_processes(jawb);
    processes_with(kind).into_iter().filter(|pid| ours.contains(pid)).collect()
}

#[test]
fn a_frozen_chromium_is_replaced_and_the_login_is_back() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.open(&site.keeper());
    jawb.keep("safe");
    kill("STOP", &jawb.ok("status")["bridge"]["pid"]);
    let error = jawb.fails("observe --timeout-ms 120000", "E_TAB_CRASHED");
    assert_has(error["message"].as_str().unwrap(), &["did not answer", "tabs are lost"]);
    assert_eq!(jawb.finds(&site.keeper()), everywhere("safe"));
}

#[test]
fn a_frozen_network_process_is_noticed_without_any_command() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.open(&site.keeper());
    jawb.keep("safe");
    kill("STOP", &children(&jawb, "network.mojom.NetworkService")[0]);
    until("Chromium has been stopped", || jawb.ok("status")["bridge"]["pid"].is_null().then_some(()));
    let opened = jawb.envelope(&format!("open {}", site.page("/next", "Next")));
    assert_has(&opened["warnings"].to_string(), &["W_TAB_CLOSED", "did not answer", "earlier tabs"]);
    assert_eq!(jawb.finds(&site.keeper()), everywhere("safe"));
}

#[test]
fn a_timeout_of_a_frozen_network_process_is_not_put_down_to_the_server() {
    let (site, jawb) = visit_alone("<h1>Still</h1>");
    kill("STOP", &children(&jawb, "network.mojom.NetworkService")[0]);
    let error = jawb.fails(&format!("open {} --timeout-ms 8000", site.url("/next")), "E_TIMEOUT").to_string();
    assert_has(&error, &["Chromium itself does not answer"]);
    assert_lacks(&error, &["server"]);
}

#[test]
fn a_page_whose_process_is_frozen_is_not_said_to_run_a_script() {
    let (_site, jawb) = visit_alone("<h1>Still</h1>");
    for pid in children(&jawb, "--type=renderer") {
        kill("STOP", pid);
    }
    let error = jawb.fails("observe --timeout-ms 500", "E_TIMEOUT").to_string();
    assert_has(&error, &["does not answer"]);
    assert_lacks(&error, &["script"]);
    jawb.ok("close");
}

#[test]
fn a_daemon_whose_data_directory_is_deleted_ends_with_its_chromium() {
    let (site, jawb) = visit_alone("<a href=/slow>Go</a>");
    let _never = site.withhold("/slow", Reply::html(""));
    let daemon = format!("/proc/{}/cmdline", jawb.ok("status")["pid"]);
    let memory = std::fs::read_link(jawb.dir().join("browser/memory"));
    std::thread::scope(|scope| {
        let click = scope.spawn(|| jawb.envelope("click --text Go")["error"].to_string());
        site.first("/slow");
        std::fs::rename(jawb.dir(), jawb.outside("gone")).unwrap();
        assert_has(&click.join().unwrap(), &["may have happened", "data directory was deleted"]);
    });
    until("the daemon has ended", || std::fs::read(&daemon).unwrap_or_default().is_empty().then_some(()));
    until("Chromium has ended", || chromium_processes(&jawb).is_empty().then_some(()));
    assert!(!memory.is_ok_and(|folder| folder.exists()), "Chromium's files are left in memory");
    std::fs::rename(jawb.outside("gone"), jawb.dir()).unwrap();
    jawb.ok("status");
}

/// Keeps one number after another until a command fails or warns, and returns the last that was acknowledged.
fn keep_until_disturbed(jawb: &Jawb, numbers: std::ops::Range<u32>) -> Option<u32> {
    let is_kept = |number: &u32| {
        let lines =
            [format!("fill --text Word {number}"), "click --text Keep".into(), format!("wait text:database={number}.")];
        lines.iter().all(|line| {
            let answer = jawb.envelope(&format!("{line} --timeout-ms 5000"));
            answer["ok"] == true && answer["warnings"] == serde_json::json!([])
        })
    };
    numbers.take_while(is_kept).last()
}

#[test]
fn after_a_signal_to_any_process_nothing_acknowledged_is_lost_and_nothing_held_is_sent() {
    std::thread::scope(|scope| {
        for _ in 0..repeats(1, 4) {
            scope.spawn(|| send_signals(repeats(7, 250)));
        }
    });
}

fn send_signals(rounds: u32) {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let checkout =
        "<input autocomplete=cc-number><button onclick=\"fetch('/placed', { method: 'POST' })\">Continue</button>";
    site.page("/checkout", checkout);
    jawb.open(&site.keeper());
    jawb.keep("1000");
    let mut acknowledged = 1000;
    for round in 0..rounds {
        jawb.ok(&format!("open {} --incognito", site.url("/checkout")));
        jawb.held("click --text Continue");
        jawb.open(&site.keeper());
        let status = jawb.ok("status");
        let victims = match round as usize % (CHILDREN.len() + 2) {
            0 => vec![status["pid"].to_string()],
            1 => vec![status["bridge"]["pid"].to_string()],
            kind => children(&jawb, CHILDREN[kind - 2]),
        };
        assert!(!victims.is_empty(), "round {round}");
        let first = 1010 + 10 * round;
        std::thread::scope(|scope| {
            let keeping = scope.spawn(|| keep_until_disturbed(&jawb, first..first + 3));
            // This spreads the signals over the acts and their saves.
            std::thread::sleep(Duration::from_millis(u64::from(round) * 7919 % 700));
            // A process may have ended with the one before it.
            let _ = jawb
                .program("sh")
                .args(["-c", "kill -s $0 $@", ["KILL", "TERM"][round as usize / 7 % 2]])
                .args(&victims)
                .output();
            acknowledged = keeping.join().unwrap().unwrap_or(acknowledged);
        });
        // A signal that arrives after the last write may take a moment to be noticed.
        let found = until(&format!("a new tab works in round {round}"), || {
            jawb.envelope("close --all");
            let is_open = jawb.envelope(&format!("open {}", site.keeper()))["ok"] == true;
            let is_loaded = is_open && jawb.envelope("wait text:. --timeout-ms 5000")["ok"] == true;
            let page = jawb.envelope("observe");
            Some(page["result"]["elements"].as_array().filter(|_| is_loaded)?.last()?["label"].to_string())
        });
        let numbers: Vec<u32> = found.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
        assert!(
            numbers.len() == 3 && numbers.iter().all(|kept| *kept >= acknowledged),
            "round {round}: {found} {acknowledged}"
        );
        assert!(site.received("/placed").is_empty(), "round {round}");
        jawb.ok("close --all");
        // An orphan would stay, so it is enough to look for one once each kind of process has had its signal.
        if round % 7 == 6 || round + 1 == rounds {
            jawb.ok("daemon stop");
            until("Chromium has ended", || chromium_processes(&jawb).is_empty().then_some(()));
        }
    }
}

#[test]
fn a_command_ends_at_its_deadline_without_waiting_for_a_save_from_a_frozen_browser() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.open(&site.keeper());
    let network = &children(&jawb, "network.mojom.NetworkService")[0];
    kill("STOP", network);
    jawb.fails("wait text:Never --timeout-ms 300", "E_TIMEOUT");
    // Had the command waited for its save, jawb would have replaced Chromium by now.
    assert!(children(&jawb, "network.mojom.NetworkService").contains(network));
    kill("CONT", network);
}

#[test]
fn an_act_during_which_the_daemon_dies_may_have_happened() {
    let (site, jawb) = visit_alone("<button onclick=\"fetch('/sent')\">Send</button>");
    let _release = site.withhold("/sent", Reply::html(""));
    std::thread::scope(|scope| {
        let clicking = scope.spawn(|| jawb.fails("click --text Send", "E_DAEMON_UNAVAILABLE"));
        site.first("/sent");
        jawb.kill();
        assert_has(clicking.join().unwrap()["message"].as_str().unwrap(), &["may have happened"]);
    });
}
