//! Faults on the DevTools pipe, with the test in the place of Chromium.

use std::io::{BufRead, BufReader, PipeReader, Write};
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jawb_protocol::facts::{Field, Request};
use jawb_protocol::{Reason, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::cdp::{BROWSER, Cdp, Failure};
use super::targets::Targets;
use super::watchdog::Watchdog;
use super::{Browser, Kind, Launch, Windows, read_until_closed};
use crate::{Guard, KeptFile, Lane, Paused, Source, Stream, Tab};

/// A connection, and the end of the pipe that its calls arrive at.
fn connection() -> (Cdp, PipeReader) {
    let (calls, writer) = std::io::pipe().unwrap();
    (Cdp::new(writer), calls)
}

/// Makes calls 1 and 2, and has Chromium send `message` and then answer call 2. Returns the outcome of call 1.
fn outcome_after(message: &str) -> Result<Value, Failure> {
    let (cdp, _calls) = connection();
    let first = cdp.call::<Value>(BROWSER, "First", json!({}));
    let second = cdp.call::<Value>(BROWSER, "Second", json!({}));
    cdp.listen(format!("{message}\0{{\"id\":2,\"result\":{{}}}}\0").as_bytes(), |_| {});
    assert!(second.now_or_never().unwrap().is_ok(), "a later reply is still read");
    first.now_or_never().unwrap()
}

#[test]
fn a_reply_that_cannot_be_parsed_fails_its_call() {
    let (open, close) = ("[".repeat(100_000), "]".repeat(100_000));
    for reply in [
        r#"{"id":1,"result":{"value":"cut short"#,
        r#"{"id":1,"result":{"value":NaN}}"#,
        r#"{"id":1,"result":{}} and more"#,
        r#"{"sessionId":7,"id":1,"result":{}}"#,
        &format!(r#"{{"id":1,"result":{open}{close}}}"#),
        &format!(r#"{{"id":1,"result":{open}}}"#),
    ] {
        // A call that was left waiting would end as `Gone`, when the pipe closes.
        assert!(matches!(outcome_after(reply), Err(Failure::Refused(_))), "{reply:.50}");
    }
}

#[test]
fn an_id_inside_a_broken_event_fails_no_call() {
    let event = r#"{"method":"Page.event","params":{"id":1,"value":NaN}}"#;
    assert!(outcome_after(&format!("{event}\0{{\"id\":1,\"result\":{{}}}}")).is_ok());
}

/// Panics when it is asked anything, as a fault in a handler would.
struct PanickingGuard;

impl Guard for PanickingGuard {
    fn request(&self, _: Paused) {
        panic!("a fault in a handler")
    }
    fn socket(&self, _: Request, _: Vec<Source>) -> BoxFuture<'static, bool> {
        unreachable!()
    }
    fn dialog(&self, _: Arc<Tab>, _: String) -> BoxFuture<'static, bool> {
        unreachable!()
    }
    fn connect(&self, _: String, _: u16, _: Lane) -> BoxFuture<'static, Result<Box<dyn Stream>>> {
        unreachable!()
    }
    fn own_port(&self, _: u16, _: bool) {}
    fn is_secret(&self, _: &Field) -> bool {
        unreachable!()
    }
    fn names_credential(&self, _: &str) -> bool {
        unreachable!()
    }
    fn redact(&self, _: &str) -> String {
        unreachable!()
    }
    fn conceal(&self, _: &str) -> String {
        unreachable!()
    }
    fn is_with_person(&self, _: &Tab) -> bool {
        unreachable!()
    }
    fn has_secrets(&self) -> bool {
        unreachable!()
    }
    fn keep_download(&self, _: &mut dyn std::io::Read) -> Result<Arc<dyn KeptFile>> {
        unreachable!()
    }
    fn harmless_type(&self, _: &str, _: &[u8]) -> Option<&'static str> {
        unreachable!()
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_panic_in_an_event_handler_ends_the_browser() {
    let (cdp, calls) = connection();
    let targets = Arc::new(Targets::new(cdp.clone(), Arc::new(PanickingGuard)));
    let browser = Browser {
        targets: targets.clone(),
        process: Arc::default(),
        watchdog: Arc::new(Watchdog::new(cdp.clone(), Arc::default())),
        scratch_removed: std::sync::Once::new(),
        launch: Launch {
            path: "".into(),
            windows: Windows::None,
            third_party_cookies: true,
            scratch: "".into(),
            trusted_key: String::new(),
        },
        folders: Default::default(),
        version: String::new(),
    };
    // This browser has no scratch folder to remove.
    browser.scratch_removed.call_once(|| {});

    let (messages, mut chromium) = std::io::pipe().unwrap();
    let mut send = move |message: Value| write!(chromium, "{message}\0").unwrap();
    let runtime = tokio::runtime::Handle::current();
    let reading = std::thread::spawn(move || {
        let _runtime = runtime.enter();
        let process = Mutex::new(Some("Chromium"));
        read_until_closed(&targets, messages, &process);
        process.into_inner()
    });
    let mut calls = BufReader::new(calls).split(0);
    let (session, ()) = tokio::join!(browser.session(Kind::Incognito(None)), async {
        calls.next().unwrap().unwrap();
        send(json!({ "id": 1, "result": { "browserContextId": "context" } }));
    });
    let _session = session.unwrap();
    let page = json!({ "targetId": "page", "type": "page", "title": "", "url": "", "browserContextId": "context" });
    send(json!({ "method": "Target.attachedToTarget", "params": { "sessionId": "devtools", "targetInfo": page } }));

    let waiting = cdp.run(BROWSER, "Browser.getVersion", json!({}));
    let request = json!({ "url": "http://localhost/", "method": "GET", "headers": {} });
    let paused = json!({ "requestId": "1", "request": request, "resourceType": "Fetch" });
    send(json!({ "method": "Fetch.requestPaused", "params": paused }));

    assert_eq!(reading.join().unwrap(), None, "the process is dropped, which kills it");
    assert!(!cdp.is_open());
    assert!(matches!(waiting.now_or_never(), Some(Err(Failure::Gone))));
    assert!(matches!(cdp.run(BROWSER, "Later", json!({})).now_or_never(), Some(Err(Failure::Gone))));
    assert!(browser.tabs()[0].ended().now_or_never().unwrap().has_reason(Reason::BrowserExited));
}
