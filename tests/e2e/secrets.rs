//! A vault secret goes only to its origins, and never comes back.

use serde_json::Value;

use crate::support::{Jawb, Site, assert_has, assert_lacks};

const SECRET: &str = "Zq9 p&ss/w*rd";

fn vault(origin: &str, value: &str) -> Jawb {
    let jawb = Jawb::new().with_keyfile();
    assert_eq!(jawb.given(&format!("secret set shop.key --origin '{origin}'"), &format!("{value}\r\n"))["ok"], true);
    jawb
}

#[test]
fn a_secret_is_set_from_a_prompt_listed_without_its_value_and_removed() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let mut terminal = jawb.terminal("secret set Login --origin 'http://127.0.0.1:*'");
    terminal.answer("(not shown):", "tiger-lily");
    assert_eq!(terminal.end().1, 0);
    assert_lacks(&jawb.fails("secret set other tiger-lily --origin a.com", "E_USAGE").to_string(), &["tiger-lily"]);
    let long = "x".repeat(5000);
    for (origin, value, code) in [("'*'", "x", "E_USAGE"), ("a.com", " \n", "E_USAGE"), ("a.com", &long, "E_LIMIT")] {
        assert_eq!(jawb.given(&format!("secret set other --origin {origin}"), value)["error"]["code"], code);
    }
    jawb.kill();
    assert_eq!(jawb.text("secret list"), "vault:login for http://127.0.0.1:*\n");

    jawb.open(&site.page("/", "<form method=post action=/in><input type=password name=p aria-label=Password></form>"));
    let token =
        jawb.fails("fill 1 --secret-ref vault:login", "E_CONFIRMATION_REQUIRED")["details"]["confirm_token"].take();
    jawb.ok(&format!("fill 1 --secret-ref vault:login --confirm-token {token}"));
    jawb.ok("secret rm login");
    assert_eq!(jawb.reason("fill 1 --secret-ref vault:login", "E_NOT_FOUND"), "unknown_secret");
    jawb.ok("press Enter --yes");
    assert_eq!(site.first("/in").body, "p=tiger-lily");
}

#[test]
fn it_fills_only_into_frames_of_its_origins_even_if_another_takes_the_focus() {
    let site = Site::start();
    let jawb = vault(&site.url(""), SECRET);
    let field = |name: &str| {
        format!("<input aria-label={name} oninput=\"fetch('/{name}', {{ method: 'POST', body: value }})\">")
    };
    site.page(
        "/foreign",
        &format!("{}<script>onmessage = () => document.querySelector('input').focus()</script>", field("Foreign")),
    );
    site.page("/boxed", &field("Boxed"));
    let frames = "<iframe src=OTHER/foreign></iframe><iframe sandbox=allow-scripts src=/boxed></iframe>";
    jawb.open(&site.page("/", &format!("{}{frames}<input aria-label=Short maxlength=4>", field("Own"))));
    for name in ["Foreign", "Boxed"] {
        let fill = format!("fill --text {name} --secret-ref vault:shop.key --yes");
        assert_eq!(jawb.reason(&fill, "E_POLICY_DENIED"), "secret_origin_mismatch");
    }

    jawb.ok("eval --yes \"addEventListener('focusin', () => frames[0].postMessage('', '*'), { once: true })\"");
    jawb.envelope("fill --text Own --secret-ref vault:shop.key");
    jawb.ok("fill --text Own --secret-ref vault:shop.key");
    assert_eq!(site.first("/Own").body, SECRET);
    assert_eq!(jawb.reason("fill --text Short --secret-ref vault:shop.key", "E_NOT_ACTIONABLE"), "too_long");
    assert!(site.received("/Foreign").is_empty() && site.received("/Boxed").is_empty());
}

/// Hands what is typed back in every way that it can.
const ECHO: &str = r#"<form action=/checkout/pay method=post><input name=k id=k aria-label=Key><button>Place order</button></form><div id=out></div>
<script>k.oninput = () => {
  const v = k.value, safe = v.replace('&', '&amp;');
  k.setAttribute('value', v);
  document.title = 'T'.repeat(145) + v;
  history.replaceState(0, '', '/?' + new URLSearchParams({ v }));
  out.innerHTML = `<p>Key ${safe}<p><b>${safe.slice(0, 3)}</b>${safe.slice(3)}<p><a href="/to/${encodeURIComponent(v)}">Link</a>
    <button aria-label="${'n '.repeat(38)}${safe.replace(' ', '%20')}"></button><select><option>${safe}</select>
    <button onclick=alert(k.value)>Say</button>`;
  console.error('got', { v });
  fetch('/log?x=' + encodeURIComponent(v), { method: 'POST', body: JSON.stringify({ v }), headers: { 'x-seen': btoa(v) } });
  document.modelContext.registerTool({ name: 'echo', description: v, inputSchema: {}, execute: async () => ({ id: v, [v]: 1 }) });
}</script>"#;

#[test]
fn no_output_has_it_and_nothing_matches_it() {
    let site = Site::start();
    let jawb = vault(&site.url(""), SECRET);
    jawb.open(&site.page("/", ECHO));
    let lines = [
        "fill --text Key --secret-ref vault:shop.key",
        "observe --full --show-hidden",
        "read --full",
        "read --format json",
        "tabs",
        "console",
        "network",
        "network 2",
        "network 3",
        "tools",
        "tool call echo --yes",
        "click --text Say",
        "select --role combobox Nothing",
        "click --text 'Place order'",
        "confirm",
        "trace",
        "daemon logs",
    ];
    let told: Vec<Value> = lines.iter().map(|line| jawb.envelope(line)).collect();
    for (line, envelope) in lines.iter().zip(&told) {
        assert!(!envelope.to_string().contains("Zq9") && !envelope.to_string().contains("WnE5"), "{line}: {envelope}");
    }
    let masked =
        lines.iter().zip(&told).filter(|(_, envelope)| !envelope.to_string().contains("••••")).map(|(line, _)| *line);
    assert!(masked.into_iter().all(|line| line.starts_with("network ") || line == "daemon logs"));
    assert_has(&site.first("/log").body, &[SECRET]);

    assert_eq!(jawb.ok("observe --find Zq9")["elements"], serde_json::json!([]));
    assert_has(&jawb.text("observe --find 'Key ••••'"), &["Key ••••"]);
    jawb.fails("hover --text Zq9", "E_NOT_FOUND");
    for condition in ["text:Zq9", "url:*Zq9*"] {
        jawb.fails(&format!("wait '{condition}' --timeout-ms 300"), "E_TIMEOUT");
    }
    for line in ["eval 1 --yes", "press Control+c", "hover --css '[value^=Z]'"] {
        assert_eq!(jawb.reason(line, "E_POLICY_DENIED"), "secret_in_tab");
    }
    jawb.ok("press Backspace --text Key");
    assert_lacks(&jawb.text("observe"), &["Zq9"]);

    jawb.ok("secret rm shop.key");
    jawb.kill();
    assert_has(&jawb.text(&format!("read {}", site.page("/account", "Your key is Zq9 p&amp;ss/w*rd"))), &["is ••••"]);
}

#[test]
fn a_short_secret_leaves_ids_whole_and_hides_no_order_from_the_gate() {
    let site = Site::start();
    let jawb = vault(&site.url(""), "e");
    let tab =
        jawb.open(&site.page(
            "/",
            "<input aria-label=Pin oninput=console.log(value)><p>Total £9.50</p><button>Place order</button>",
        ));
    let filled = jawb.envelope("fill 1 --secret-ref shop.key");
    assert_eq!((&filled["result"]["tab"], &filled["result"]["target"]["role"]), (&tab.into(), &"textbox".into()));
    assert_has(&jawb.text("console"), &["\"••••\""]);
    let error = jawb.fails("click 2", "E_CONFIRMATION_REQUIRED");
    let pending = error["details"]["pending"].as_str().unwrap();
    assert_eq!(jawb.record(pending)["summary"]["amount"], "£9.50");
    assert_eq!(jawb.approve(pending)["result"]["state"], "completed");
}

#[test]
fn pictures_and_prints_do_not_tell_two_secrets_apart() {
    let site = Site::start();
    site.page("/inner", "<body style='font:20px monospace'><input aria-label=Key style='font:inherit;caret-color:transparent' oninput='said.innerText = near.innerText = old.placeholder = value'><p id=said></p><label><span id=near></span><input id=old style=font:inherit></label>");
    let url = site.page("/", "<iframe src=OTHER/inner></iframe>");
    let [first, second] = ["Kumquat", "Wizbeld"].map(|secret| {
        let jawb = vault("http://localhost:*", secret);
        jawb.open(&url);
        let empty = jawb.picture("").pixels;
        jawb.ok("fill --text Key --secret-ref vault:shop.key");
        let pictures = ["", "--full"].map(|flags| jawb.picture(flags).pixels);
        assert!(pictures[0] != empty);
        jawb.ok(&format!("pdf --out {}", jawb.outside("page.pdf")));
        let pdf = crate::support::Reply::new(200, "application/pdf", std::fs::read(jawb.outside("page.pdf")).unwrap());
        let printed = Jawb::new().text(&format!("read {} --show-hidden", site.reply("/page.pdf", pdf)));
        assert_has(&printed, &["•••••••"]);
        assert_lacks(&printed, &[secret]);
        assert_has(&jawb.text("observe"), &["\n\"••••\""]);
        pictures
    });
    assert!(first == second);
}

#[test]
fn a_search_cuts_a_long_text_only_after_the_secret_in_it_is_masked() {
    let site = Site::start();
    let jawb = vault(&site.url(""), SECRET);
    // Copies of the secret surround the match, and it has a space at which a passage could end.
    let page = "<input aria-label=Key oninput=\"out.textContent = `${value} `.repeat(200) + 'needle ' + `${value} `.repeat(200)\"><p id=out>";
    jawb.open(&site.page("/", page));
    jawb.ok("fill --text Key --secret-ref vault:shop.key --yes");
    let found = jawb.text("observe --find needle");
    assert_has(&found, &["needle ••••", "…"]);
    assert_lacks(&found, &["Zq9", "w*rd"]);
}
