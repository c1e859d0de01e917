//! Whatever ends a hold but an approval, the server gets nothing.

use crate::support::*;

/// A request that outlives its page, or a form's, and a frame on an open socket.
const PAGE: &str =
    "<button id=ready hidden onclick=\"card.hidden = false\">Card</button><input id=card autocomplete=cc-number hidden>
    <form id=f method=post action=/rpc><input type=hidden name=sku value=KX9></form>
    <button onclick=\"s.send('KX9'); fetch('/rpc', { method: 'POST', body: 'KX9', keepalive: true })\">Fetch</button>
    <button onclick=\"s.send('KX9'); f.submit()\">Form</button>
    <script>const s = new WebSocket(`ws://${location.host}/live`); s.onopen = () => ready.hidden = false</script>";

/// Holds a request and a frame several times, and each time has `end` end that.
fn nothing_arrives(config: &str, end: impl Fn(&Jawb, &str)) {
    let (site, jawb) = (Site::start(), Jawb::with_config(config));
    let url = site.page("/", PAGE);
    for attempt in 0..crate::support::repeats(6, 50) {
        jawb.ok(&format!("open {url} --incognito"));
        jawb.ok("wait text:Card");
        jawb.ok("click --text Card");
        end(&jawb, &jawb.held(["click --text Fetch", "click --text Form"][attempt % 2]));
        until("the socket has closed", || (site.count("(closed)") > attempt).then_some(()));
    }
    jawb.ok("daemon stop");
    assert_eq!(site.count(MARK), 0);
}

fn await_chromium_gone(jawb: &Jawb) {
    until("Chromium is gone", || {
        processes_with(&jawb.dir().join("browser").to_string_lossy()).is_empty().then_some(())
    });
}

#[test]
fn when_the_daemon_is_killed() {
    nothing_arrives("", |jawb, _| {
        kill("KILL", &jawb.ok("status")["pid"]);
        await_chromium_gone(jawb);
    });
}

#[test]
fn when_chromium_is_killed() {
    nothing_arrives("", |jawb, pending| {
        kill("KILL", &jawb.ok("status")["bridge"]["pid"]);
        assert_eq!(jawb.reason(&format!("click 1 --await-confirm {pending}"), "E_POLICY_DENIED"), "expired");
    });
}

#[test]
fn when_the_tab_closes() {
    nothing_arrives("", |jawb, pending| {
        jawb.ok("close");
        jawb.fails(&format!("click 1 --await-confirm {pending}"), "E_POLICY_DENIED");
    });
}

#[test]
fn when_the_hold_expires() {
    nothing_arrives("approval.timeout_s = 1", |jawb, pending| {
        jawb.fails(&format!("click 1 --await-confirm {pending}"), "E_POLICY_DENIED");
        jawb.ok("close");
    });
}
