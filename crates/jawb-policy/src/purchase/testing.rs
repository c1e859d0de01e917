//! Short ways to write the requests, acts and pages that the gate's tests share.

use std::sync::atomic::{AtomicU64, Ordering};

use jawb_protocol::facts::{ActFacts, Body, Control, Field, Form, Line, Place, Request, Signs};
use url::Url;

use super::page::Page;
use super::request::ExaminedRequest;
use crate::pack::Pack;

pub const SHOP: &str = "https://shop.example";

/// A path stands for an address of the shop.
pub fn address(path: &str) -> String {
    Url::parse(SHOP).unwrap().join(path).unwrap().into()
}

/// A script's request, written as `METHOD ADDRESS BODY`. Each further line is a header, written as `name: value`.
pub fn request(text: &str) -> Request {
    static REQUESTS_MADE: AtomicU64 = AtomicU64::new(0);
    let mut lines = text.lines();
    let mut words = lines.next().unwrap().splitn(3, ' ');
    let headers = lines.map(|line| line.split_once(": ").unwrap());
    Request {
        id: REQUESTS_MADE.fetch_add(1, Ordering::Relaxed).to_string(),
        method: words.next().unwrap().into(),
        url: address(words.next().unwrap()),
        body: words.next().map_or(Body::None, |body| Body::Bytes(body.into())),
        headers: headers.map(|(name, value)| (name.into(), value.into())).collect(),
        ..Request::default()
    }
}

pub fn examined(request: &Request) -> ExaminedRequest {
    ExaminedRequest::new(request, &Pack::default()).unwrap()
}

pub fn control(role: &str, label: &str) -> Control {
    let href = (role == "link").then(|| address("/elsewhere"));
    Control { role: role.into(), labels: vec![label.into()], href, ..Control::default() }
}

/// The facts of pressing a control with this role and label.
pub fn pressing(role: &str, label: &str) -> ActFacts {
    ActFacts { activates: vec![control(role, label)], ..ActFacts::default() }
}

/// A page that has been read. Its `parts` have `|` between them, and each is plain text or one of these:
///
/// - `heading:TEXT`, `frame:ADDRESS`, or a role and a label such as `button:Continue`
/// - `field:AUTOCOMPLETE=VALUE`, a required text field
/// - `form:ACTION,NAME,BUTTON`, a form that posts one value
pub fn page(path: &str, parts: &str) -> Page {
    let mut signs = Signs::default();
    let mut lines = Vec::new();
    for (row, part) in (0..).zip(parts.split('|').filter(|part| !part.is_empty())) {
        let (kind, text) = part.split_once(':').unwrap_or(("text", part));
        let place = Place { left: 0, top: row * 40, right: 300, bottom: row * 40 + 20 };
        let line = |role: &str, text: &str| Line { role: role.into(), text: text.into(), place, ..Line::default() };
        match kind {
            "frame" => signs.frames.push(text.into()),
            "heading" => {
                signs.headings.push(text.into());
                lines.push(line("text", text));
            }
            "field" => {
                let (purpose, value) = text.split_once('=').unwrap();
                let autocomplete = purpose.into();
                signs.fields.push(Field { kind: "text".into(), autocomplete, visible: true, ..Field::default() });
                lines.push(Line { value: value.into(), states: vec!["required".into()], ..line("textbox", purpose) });
            }
            "form" => {
                let [action, name, button] = text.split(',').collect::<Vec<_>>()[..] else { panic!("{part}") };
                signs.forms.push(Form {
                    action: address(action),
                    method: "post".into(),
                    names: vec![name.into()],
                    buttons: vec![control("button", button)],
                    ..Form::default()
                });
                lines.push(line("button", button));
            }
            role => lines.push(line(role, text)),
        }
    }
    let mut page = Page::new(&address(path), &signs, &Pack::default());
    page.read(&lines);
    page
}
