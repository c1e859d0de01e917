//! Modifiers, drags to places, repeated keys, pasting, pickers of files and the browser's own prompts.

use serde_json::json;

use crate::support::*;

const NO_WARNINGS: [&str; 0] = [];

/// Reports each of the new kinds of input to `/log`.
const RECORDER: &str = "<body style=margin:0>
    <div id=pad style='height:200px;cursor:pointer'>Pad</div>
    <input aria-label=Notes onkeydown=\"key(event)\" oninput=\"if (value.endsWith('!')) log(value)\">
    <div style='width:200px;overflow:auto' onscroll=\"log('across')\"><p style=width:900px>Wide</div>
    <script>
      const log = (what) => fetch(`/log?${what}`), key = (event) => event.key == 'ArrowUp' && log('up');
      let start;
      pad.onpointerdown = (event) => start = event;
      onpointerup = ({ x, y, shiftKey, ctrlKey }) => log(`${x - start.x},${y - start.y},${shiftKey},${ctrlKey}`);
    </script>";
const RECORDED: [&str; 6] = ["0,0,true,true", "30,-20,false,false", "hello!", "up", "up", "across"];

#[test]
fn the_new_input_reaches_a_page_from_the_cli_a_replay_mcp_and_code() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let manifest = manifest("code", "runtime.entry = 'main.mjs'", "effect = 'act'");
    jawb.write("code/jawb-extension.toml", &manifest.replace("'workflow'", "'code'").replace("'steps'", "'exec'"));
    jawb.write("code/in.json", r#"{"type": "object"}"#);
    jawb.write(
        "code/main.mjs",
        "export const activate = (context) => context.registerTool('go', async ({ url, calls }, { jawb }) => {
          await jawb.open(url, { incognito: true });
          for (const [command, fields] of calls) {
            const { error } = await jawb[command](fields);
            if (error) throw error;
          }
          return {};
        })",
    );
    let browser = Browser { site, jawb: jawb.with_code("code") };
    let Browser { site, jawb } = &browser;
    browser.show(RECORDER);
    for line in [
        "click 1 --modifiers shift,Ctrl",
        "drag 1 --by 30,-20",
        "paste --text Notes hello!",
        "press ArrowUp --times 2",
        "scroll --text Wide right",
    ] {
        jawb.ok(line);
    }
    assert_eq!(browser.queries("/log"), RECORDED);

    let scenario = jawb.text("trace --as-scenario");
    assert_has(&scenario, &[r#"modifiers = ["Shift", "Control"]"#, "by = [30, -20]", "paste", "times = 2", "right"]);
    jawb.approved("extension install uat");
    let replayed = jawb.tool("uat.run", json!({ "scenario": scenario, "fail_on": ["FAIL", "UNCERTAIN", "BLOCKED"] }));
    assert_eq!(replayed["ok"], true, "{replayed}");

    let calls = [
        ("click", json!({ "target": { "text": "Pad" }, "modifiers": ["Shift", "Control"] })),
        ("drag", json!({ "target": { "text": "Pad" }, "by": [30, -20] })),
        ("paste", json!({ "target": { "text": "Notes" }, "text": "hello!" })),
        ("press", json!({ "key": "ArrowUp", "times": 2 })),
        ("scroll", json!({ "target": { "text": "Wide" }, "direction": "right" })),
    ];
    let ran = jawb.tool("go", json!({ "url": site.url("/"), "calls": calls }));
    assert_eq!(ran["ok"], true, "{ran}");
    browser.show(RECORDER);
    let mut mcp = Mcp::ready(jawb, "--tools all");
    let tab = jawb.ok("tabs")["tabs"][0]["tab"].take();
    for (command, mut fields) in calls {
        fields["tab"] = tab.clone();
        mcp.text(&format!("jawb_{command}"), fields);
    }
    assert_eq!(browser.queries("/log"), RECORDED.repeat(4));

    // The keys are up again, and a drag keeps to the very places that it was given.
    jawb.ok("drag --at 10,20 --to 111,52");
    assert_eq!(browser.queries("/log").pop().unwrap(), "101,32,false,false");
    assert_has(&jawb.text("trace --as-scenario"), &["target = [10, 20], to = [111, 52]"]);
    for line in [
        "click --text Pad --modifiers Hyper",
        "drag --text Pad --by 0,0",
        "drag --text Pad --by -5000,0",
        "drag --text Pad Notes --to 5,5",
        "press a --times 0",
        "paste --text Notes ''",
    ] {
        jawb.fails(line, "E_USAGE");
    }
    jawb.fails("press a --times 101", "E_LIMIT");
    let both = json!({ "target": { "text": "Pad" }, "to": { "text": "Notes" }, "by": [1, 1] });
    assert_eq!(jawb.api("POST", "/v1/drag", &both.to_string())["error"]["code"], "E_USAGE");
}

#[test]
fn the_new_input_passes_the_gate() {
    let browser = Browser::alone();
    let Browser { site, jawb } = &browser;

    browser.show("<button onclick=fetch('/bought')>Buy now</button>");
    let line = "press Enter --text 'Buy now' --times 3";
    let pending = jawb.held(line);
    jawb.approve(&pending);
    assert_has(&jawb.envelope(&format!("{line} --await-confirm {pending}")).to_string(), &["covers one press"]);
    assert_eq!(site.received("/bought").len(), 1);

    // Each press is judged by what it would press by then.
    browser.show(
        "<button onclick=\"if (innerText == 'More') innerText = 'Buy now'; else fetch('/bought')\">More</button>",
    );
    let held = jawb.fails("press Enter --text More --times 3", "E_CONFIRMATION_REQUIRED");
    assert_eq!(held["details"]["step"], 2);
    browser.show("<form action=/next><input aria-label=Search></form>");
    site.page("/next", "<button autofocus onclick=fetch('/bought')>Go</button>");
    assert_eq!(jawb.warnings("press Enter --text Search --times 2"), ["W_TRUNCATED"]);

    browser.show(
        "<body style=margin:0><p style=cursor:grab onpointerdown=\"late.hidden = false\">Item</p>
         <style>button { position: fixed; top: 200px; width: 100px; height: 100px }</style>
         <div style=height:500px></div><button style=left:0 onpointerup=fetch('/bought')>Buy now</button>
         <button style=left:200px id=late hidden onpointerup=fetch('/bought')>Pay now</button>",
    );
    jawb.ok("drag --text Item --to 500,250");
    jawb.ok("reload");
    jawb.deny(&jawb.held("drag --text Item --to 50,250"));
    jawb.deny(&jawb.held("drag --at 50,25 --by 0,225"));
    assert_eq!(jawb.reason("drag --text Item --to 250,250", "E_NOT_ACTIONABLE"), "needs_decision");

    browser.show("<body onkeydown=\"go.innerText = 'Buy now'\"><button id=go style=width:99px onclick=fetch('/bought')>Add</button>");
    assert_eq!(jawb.reason("click --text Add --modifiers Shift", "E_NOT_ACTIONABLE"), "needs_decision");
    assert_eq!(site.received("/bought").len(), 1);

    browser.show("<input type=password aria-label=Password oninput=\"console.log(value)\">");
    assert_eq!(jawb.reason("paste --text Password tiger-lily", "E_CONFIRMATION_REQUIRED"), "secret_field");
    let shown = ["paste --text Password tiger-lily --yes", "console", "trace --as-scenario", "--json trace"];
    assert_lacks(&shown.map(|line| jawb.text(line)).concat(), &["tiger-lily"]);

    // A modifier sends a link or a form to a new tab, which still belongs to the click.
    let checkout = CHECKOUT.replace("Place order", "Zorb").replace(" required", "") + "<a href=/help>Help</a>";
    let tab = jawb.open_in_only_tab(&site.page("/checkout", &checkout))["result"]["tab"].take();
    for modifier in ["Control", "Shift"] {
        jawb.deny(&jawb.held(&format!("click --text Zorb --modifiers {modifier}")));
    }
    jawb.deny(&jawb.held("press Control+Enter --text Zorb"));
    assert!(site.received("/placed").is_empty());
    let opened = jawb.ok("click --text Help --modifiers Control")["diff"]["opened_tabs"].take();
    let help = opened.as_array().unwrap().last().unwrap();
    assert_eq!((&help["url"], &help["opener"]), (&json!(site.url("/help")), &tab));
}

#[test]
fn a_widget_that_scrolls_itself_gets_the_wheel() {
    let browser = Browser::start();
    let jawb = &browser.jawb;
    let list = "<div role=listbox aria-label=Rows id=list style='height:600px;overflow:hidden'></div><script>
        let first = 0;
        const draw = () => list.innerHTML = [...Array(10).keys()].map((n) => `<div style=height:60px>Row ${first + n}.</div>`).join('');
        list.onwheel = (event) => {
          event.preventDefault();
          first = Math.max(0, Math.min(290, first + Math.sign(event.deltaY) * Math.abs(Math.round(event.wheelDeltaY / 120))));
          draw();
        };
        draw();
        </script>";
    browser.show(list);
    assert_has(&jawb.text("scroll down"), &["Row 14."]);
    assert_has(&jawb.text("scroll bottom"), &["Row 299."]);
    assert_eq!(jawb.warnings("scroll down"), ["W_NO_CHANGE"]);

    // With a target, the widget moves and the long page around it does not.
    browser.show(&format!("{list}<p style=height:3000px><script>onscroll = () => fetch('/page')</script>"));
    assert_has(&jawb.text("scroll --text 'Row 1.' down"), &["Row 14."]);
    assert_eq!(jawb.warnings("scroll --role listbox right"), ["W_NO_CHANGE"]);
    assert!(browser.site.received("/page").is_empty());

    browser.show(
        "<canvas id=grid aria-label=Grid width=300 height=200></canvas><script>
         let left = 0;
         grid.onwheel = (event) => {
           left = Math.max(0, Math.min(100, left + event.deltaX));
           grid.getContext('2d').reset();
           grid.getContext('2d').fillRect(left, 0, 9, 99);
         };
         </script>",
    );
    assert_eq!(jawb.warnings("scroll --css canvas right"), NO_WARNINGS);
    assert_eq!(jawb.warnings("scroll --css canvas right"), ["W_NO_CHANGE"]);

    // A box that only clips lets the page scroll.
    browser.show("<div style='overflow:hidden;height:99px'>Card</div><p style=margin-top:3000px>The end");
    jawb.ok("scroll --text Card bottom");
    assert_eq!(jawb.ok("eval 'scrollY > 2000' --yes")["returned"], true);
    browser.show("<p>Short");
    assert_eq!(jawb.warnings("scroll left"), ["W_NO_CHANGE"]);
}

const SEND: &str = "<script>const send = (file) => fetch(`/got?${file.webkitRelativePath || file.name}`, { method: 'POST', body: file })</script>";

#[test]
fn an_upload_is_done_only_if_the_page_has_the_files() {
    let browser = Browser::start();
    let Browser { site, jawb } = &browser;
    jawb.write("notes.txt", "Some notes on tea");
    let upload = "upload --text Attach notes.txt --yes";
    for loses_the_file in [
        "<input id=f type=file hidden><button onclick='f.click(); setTimeout(() => location.reload(), 50)'>Attach</button>",
        "<input id=f type=file hidden onchange=send(files[0])>
         <button onclick=\"f.click(); fetch('/labels', { method: 'POST' }).then(() => location.reload())\">Attach</button>",
        "<label>Attach <input type=file onchange=\"fetch('/ping', { method: 'POST', body: 'x' }); location = '/next'\"></label>",
    ] {
        browser.show(&format!("{loses_the_file}{SEND}"));
        assert_eq!(jawb.reason(upload, "E_NO_EFFECT"), "page_left", "{loses_the_file}");
    }
    assert!(site.received("/got").is_empty());

    for (done, takes_the_file) in [
        "<form method=post action=/got enctype=multipart/form-data><label>Attach <input name=f type=file onchange=form.submit()></label></form>",
        "<label>Attach <input type=file onchange=\"send(files[0]).then(() => location = '/next')\"></label>",
        // The words only stand near the input, and the page refuses stray drops.
        "<div><div><span>Attach</span></div><div><input type=file hidden onchange=send(files[0])><button>Browse</button></div></div>
         <input type=file hidden><script>ondragover = ondrop = () => false</script>",
        "<div role=button>Attach<input type=file hidden webkitdirectory><input type=file hidden onchange=send(files[0])></div>",
        "<button onclick='showOpenFilePicker().then(([handle]) => handle.getFile()).then(send)'>Attach</button>",
    ]
    .into_iter()
    .enumerate()
    {
        browser.show(&format!("{takes_the_file}{SEND}"));
        assert!(!jawb.warnings(upload).contains(&"W_UNVERIFIED".into()), "{takes_the_file}");
        assert_has(&site.received("/got")[done].body, &["Some notes on tea"]);
    }
    // The page has the browser's own picker again.
    assert_has(&jawb.warnings("click --text Attach").join(" "), &["W_PROMPT_CANCELED"]);

    jawb.write("trip/a.txt", "A");
    jawb.write("trip/day 2/b.txt", "B");
    let folder_input = "<input id=f type=file webkitdirectory onchange='[...files].forEach(send)'";
    for page in [
        format!("{folder_input} aria-label=Attach>"),
        format!("{folder_input} hidden><button onclick=f.click()>Attach</button>"),
    ] {
        let before = site.received("/got").len();
        browser.show(&format!("{page}{SEND}"));
        jawb.ok("upload --text Attach trip --yes");
        let got = site.received("/got").split_off(before);
        let mut got: Vec<_> = got.iter().map(|request| format!("{} {}", request.path, request.body)).collect();
        got.sort();
        assert_eq!(got, ["/got?trip/a.txt A", "/got?trip/day%202/b.txt B"]);
    }
    for (folder, name) in [("trip/..", "a"), ("/trip", "a"), ("trip", "../a"), ("", "a")] {
        let files = json!([{ "folder": folder, "name": name, "data": "" }]);
        let body = json!({ "target": { "text": "Attach" }, "files": files, "yes": true });
        assert_eq!(jawb.api("POST", "/v1/upload", &body.to_string())["error"]["code"], "E_USAGE", "{folder} {name}");
    }
    jawb.fails("upload --text Attach trip notes.txt --yes", "E_USAGE");
    jawb.write("trip/.env", "KEY=1");
    Mcp::ready(jawb, "--tools all").fails(
        "jawb_upload",
        json!({ "target": { "id": 1 }, "files": ["trip"] }),
        "E_CONFIG",
    );
    browser.show("<input type=file multiple aria-label=Attach>");
    assert_eq!(jawb.reason("upload --text Attach trip --yes", "E_NOT_ACTIONABLE"), "wrong_kind");
}

#[test]
fn a_file_that_a_page_would_show_or_save_through_a_picker_is_downloaded() {
    const PDF: &str = "%PDF-1.4 invoice";
    let browser = Browser::alone();
    let Browser { site, jawb } = &browser;
    site.reply(
        "/invoice",
        Reply::new(200, "application/pdf", PDF).header("content-disposition", "inline; filename=a.pdf"),
    );
    site.reply("/moved", Reply::redirect(302, "/invoice"));
    browser.show(&format!(
        "<form method=post action=/invoice><button>Form</button></form><iframe id=frame></iframe>
         <button onclick=\"location = '/moved'\">Here</button>
         <button onclick=\"window.open('/invoice')\">Popup</button>
         <button onclick=\"frame.src = '/invoice'\">Frame</button>
         <button onclick=\"window.open(blob())\">Blob popup</button>
         <button onclick=\"location = blob()\">Blob here</button>
         <button onclick=save()>Picker</button>
         <script>
           const blob = () => URL.createObjectURL(new Blob(['{PDF}'], {{ type: 'application/pdf' }}));
           async function save() {{
             const stream = await (await showSaveFilePicker({{ suggestedName: 'a.pdf' }})).createWritable();
             await stream.write('%PDF-0.0 invoice draft');
             await stream.write({{ type: 'write', position: 5, data: new Blob(['1.4']) }});
             await stream.truncate(16);
             await stream.close();
           }}
         </script>"
    ));
    for button in ["Form", "Here", "Popup", "Frame", "Blob popup", "Blob here", "Picker"] {
        jawb.write("out", "");
        let saved = jawb.ok(&format!("download --text '{button}' --out out"));
        assert_eq!((jawb.read("out").as_str(), &saved["type"]), (PDF, &json!("application/pdf")), "{button}");
    }
    assert_eq!(site.received("/invoice").len(), 4);
    until("the popups have closed", || (jawb.ok("status")["tabs"] == 1).then_some(()));
}

#[test]
fn a_prompt_of_the_browsers_is_canceled_and_reported_and_later_clicks_arrive() {
    let browser = Browser::start();
    let Browser { site, jawb } = &browser;
    site.reply("/private", Reply::new(401, "text/plain", "Who?").header("www-authenticate", "Basic realm=x"));
    site.page(
        "/",
        "<button onclick=\"fetch('/private').then(({ status }) => log(status))\">Basic</button>
         <button onclick=\"navigator.credentials.get({ publicKey }).catch(({ name }) => log(name))\">Use a passkey</button>
         <button onclick=\"navigator.credentials.create({ publicKey }).catch(({ name }) => log(name))\">Make a passkey</button>
         <button onclick=\"log('next')\">Next</button>
         <script>
           const log = (what) => fetch(`/log?${what}`), id = new Uint8Array(16);
           const publicKey = { challenge: id, rp: { name: 'a' }, user: { id, name: 'a', displayName: 'a' }, pubKeyCredParams: [] };
         </script>",
    );
    // A passkey needs a host with a name.
    jawb.open(&format!("http://localhost:{}/", site.port));
    for button in ["Basic", "Use a passkey", "Make a passkey"] {
        assert_has(&jawb.warnings(&format!("click --text '{button}'")).join(" "), &["W_PROMPT_CANCELED"]);
        jawb.ok("click --text Next");
    }
    assert_eq!(browser.queries("/log"), ["401", "next", "NotAllowedError", "next", "NotAllowedError", "next"]);

    // This page takes every event of the pointer before anything else can see it.
    browser.show(
        "<button>Deaf</button><script>
         for (const type of ['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
           addEventListener(type, (event) => event.stopImmediatePropagation(), true);
         </script>",
    );
    assert_eq!(jawb.reason("click --text Deaf", "E_NO_EFFECT"), "unreachable");
}

#[test]
fn pictures_cover_inner_scrollers_lazy_images_and_revoked_blobs() {
    const RED: [u8; 3] = [255, 0, 0];
    let browser = Browser::start();
    let Browser { site, jawb } = &browser;
    let red =
        "<svg xmlns='http://www.w3.org/2000/svg' width='99' height='99'><path d='M0 0h99v99H0' fill='red'/></svg>";
    for path in ["/native.svg", "/scripted.svg"] {
        site.reply(path, Reply::new(200, "image/svg+xml", red));
    }
    let content = "<style>body { margin: 0 } img { display: block; width: 100px; height: 100px }</style>
        <div style=height:4800px></div><img loading=lazy src=/native.svg><img id=late data-src=/scripted.svg><script>
        new IntersectionObserver(([seen]) => seen.isIntersecting && (late.src = late.dataset.src)).observe(late)</script>";
    for page in [content.into(), format!("<main style='height:100vh;overflow:auto'>{content}</main>")] {
        browser.show(&format!("{page}<button style=position:fixed;top:0 onclick=\"fetch(`/at?${{innerHeight}},${{late.y}}`)\">Where</button>"));
        jawb.ok("scroll down");
        let picture = jawb.picture("--full");
        assert_eq!((picture.size, picture.at(50, 4850), picture.at(50, 4950)), ((1280, 5000), RED, RED));
        jawb.ok("click --text Where");
    }
    assert_eq!(browser.queries("/at"), ["800,4260"; 2]);
    browser.show("<div style='height:300px;overflow:auto'><p style=height:900px>Terms</div>");
    assert_eq!(jawb.warnings("screenshot --full --out out"), ["W_TRUNCATED"]);

    browser.show(
        "<img id=photo alt=Photo><script>
         const canvas = new OffscreenCanvas(30, 20);
         canvas.getContext('2d');
         canvas.convertToBlob({ type: 'image/jpeg' }).then((blob) => {
           photo.onload = () => { window.URL.revokeObjectURL(photo.src); photo.after('Drawn') };
           photo.src = URL.createObjectURL(blob);
         });
         </script>",
    );
    jawb.ok("wait text:Drawn");
    let id = jawb.ok("media")["media"][0]["id"].take();
    assert_eq!(jawb.ok(&format!("media {id} --out out"))["type"], "image/jpeg");
    assert!(std::fs::read(jawb.outside("out")).unwrap().starts_with(b"\xFF\xD8"));
}
