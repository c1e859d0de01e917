//! What must hold for any input to each of jawb's own parsers. A check panics if it does not.

// These are private to jawb-browser.
#[path = "../../jawb-browser/src/chromium"]
#[expect(dead_code, reason = "only their parsing is used")]
mod chromium {
    pub mod cdp;
    mod json;
    pub mod socks;
}

use std::io::{Read, Write};

use futures_util::FutureExt;
use jawb_extensions::scenario::Scenario;
use jawb_extensions::{Contents, MANIFEST, Package, builtin};
use jawb_policy::pack::Pack;
use jawb_policy::purchase::request::ExaminedRequest;
use jawb_protocol::Target;
use jawb_protocol::facts::{Body, Request};
use serde_json::{Value, json};

/// The check of a parser, which has the name of its folder in `inputs`.
pub fn check_of(parser: &str) -> Option<fn(&[u8])> {
    Some(match parser {
        "cdp" => cdp,
        "socks" => socks,
        "body" => body,
        "target" => target,
        "manifest" => manifest,
        "scenario" => scenario,
        "archive" => archive,
        _ => return None,
    })
}

/// No message keeps the next from being read.
fn cdp(bytes: &[u8]) {
    static CDP: std::sync::LazyLock<chromium::cdp::Cdp> =
        std::sync::LazyLock::new(|| chromium::cdp::Cdp::new(std::io::pipe().expect("a pipe").1));
    let mut last = None;
    let stream = bytes.chain(&b"\0{\"method\":\"A.last\",\"params\":[7]}\0"[..]);
    CDP.listen(stream, |event| last = Some((event.method.to_owned(), event.params::<Value>())));
    assert_eq!(last, Some(("A.last".into(), Some(json!([7])))));
}

/// Nothing is read past the request, which ends with its port.
fn socks(bytes: &[u8]) {
    let mut client = tokio::io::join(bytes, Vec::new());
    if let Ok((_, port)) = chromium::socks::destination(&mut client).now_or_never().expect("it never waits") {
        assert!(bytes[..bytes.len() - client.reader().len()].ends_with(&port.to_be_bytes()));
    }
}

/// Any body can be read, and no other field hides a card number.
fn body(bytes: &[u8]) {
    const CARD: &str = "4242424242424242";
    let is_order = |media: &str, body: &[u8]| {
        let request = Request {
            method: "POST".into(),
            url: "https://shop.example/api".into(),
            headers: [("content-type".into(), media.into())].into(),
            body: Body::Bytes(body.into()),
            ..Request::default()
        };
        ExaminedRequest::new(&request, &Pack::default()).is_some_and(|request| request.is_plain_order())
    };
    let text = String::from_utf8_lossy(bytes);
    let (media, rest) = text.split_once('\n').unwrap_or(("", &text));
    is_order(media, rest.as_bytes());
    let object = json!({ "about": text, "card_number": CARD }).to_string();
    assert!(is_order("application/json", object.as_bytes()), "{object}");
    let mut form = url::form_urlencoded::Serializer::new(String::new());
    let form = form.append_pair("about", &text).append_pair("card_number", CARD).finish();
    assert!(is_order("application/x-www-form-urlencoded", form.as_bytes()), "{form}");
    let part = |name, value| format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n");
    let parts = part("about", &*text) + &part("card_number", CARD) + "--b--\r\n";
    assert!(is_order("multipart/form-data; boundary=b", parts.as_bytes()), "{parts}");
}

/// A target is the same after it is sent, and is safe to print.
fn target(bytes: &[u8]) {
    let Ok(target) = serde_json::from_slice::<Target>(bytes) else { return };
    assert_eq!(serde_json::from_value(json!(target)).ok().as_ref(), Some(&target));
    is_one_line(&target.selector().map_or_else(|error| error.message, |selector| selector.to_string()));
}

/// Its tools are named under its id, or its mistake is safe to print.
fn manifest(bytes: &[u8]) {
    as_people_save_it(bytes, |text| {
        let read = |path: &str| Ok(if path == MANIFEST { text } else { r#"{"type": "object"}"# }.to_owned());
        let Package { extension, .. } = Package::from_folder("folder", read).map_err(|error| error.message)?;
        assert!(extension.tools.iter().all(|tool| tool.name.starts_with(&format!("{}.", extension.about.id))));
        Ok(())
    });
}

fn scenario(bytes: &[u8]) {
    let grants = &builtin::with_tool("uat.run").expect("it is built in").extension.about.grants;
    as_people_save_it(bytes, |text| {
        Scenario::parse(text, grants).map(drop).map_err(|all| all.iter().map(ToString::to_string).collect())
    });
}

/// No path of a package leads out of its folder.
fn archive(tar: &[u8]) {
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    let zipped = zipped.write_all(tar).and_then(|()| zipped.finish()).expect("it is in memory");
    match Contents::unpack(&zipped) {
        Ok(contents) => {
            assert!(contents.paths().flat_map(|path| path.split(['/', '\\'])).all(|part| !["", ".."].contains(&part)));
        }
        Err(error) => is_one_line(&error.message),
    }
}

/// A byte order mark and CRLF change nothing.
fn as_people_save_it(bytes: &[u8], parse: impl Fn(&str) -> Result<(), String>) {
    let text = String::from_utf8_lossy(bytes).replace('\r', "");
    let outcome = parse(&text).inspect_err(|mistake| is_one_line(mistake));
    assert_eq!(parse(&format!("\u{FEFF}{}", text.replace('\n', "\r\n"))), outcome);
}

fn is_one_line(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
}
