//! Videos, stored pictures, popups and the HTML report.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::support::*;

#[test]
fn a_video_plays_and_shows_the_change_with_a_password_blacked_out() {
    let (site, jawb) = visit(
        "<body style='margin: 0; background: #00f'><input type=password aria-label=Password style='width: 300px; height: 60px; background: #fff'>
        <button onclick=\"document.body.style.background = '#0f0'\">Green</button>",
    );
    jawb.fails("record stop", "E_USAGE");
    jawb.ok("record start");
    jawb.fails("record start", "E_USAGE");
    jawb.ok("fill --text Password tiger-lily --yes");
    jawb.ok("click --text Green");
    jawb.fails("record stop --out clip.mp4", "E_USAGE");
    let refused = jawb.fails("record stop --out missing/clip.webm", "E_USAGE");
    assert_has(&refused.to_string(), &["its folder does not exist"]);
    assert_eq!(jawb.ok("record stop --out clip.webm")["width"], 1280);

    let video = BASE64_STANDARD.encode(std::fs::read(jawb.outside("clip.webm")).unwrap());
    jawb.open(&site.page("/player", &format!("<video id=v muted src='data:video/webm;base64,{video}'></video>")));
    let script = "const on = (event) => new Promise((resolve) => v.addEventListener(event, resolve));
        const canvas = new OffscreenCanvas(1280, 800).getContext('2d');
        const colour = (x, y) => (canvas.drawImage(v, 0, 0), [...canvas.getImageData(x, y, 1, 1).data.slice(0, 3)].map((c) => +(c > 128)).join(''));
        if (v.readyState < 2) await on('loadeddata');
        const start = [Number.isFinite(v.duration), colour(900, 500), colour(250, 30)];
        v.play(); await on('ended');
        [...start, colour(900, 500), colour(250, 30)]";
    assert_eq!(jawb.ok(&format!("eval \"{script}\" --yes"))["returned"], json!([true, "001", "111", "010", "000"]));
}

#[test]
fn a_scenario_follows_a_popup_and_compares_pictures_and_its_report_has_them_in_it() {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.approved("extension install uat");
    let home = |colour: &str| {
        let box_ = format!("<div style='width: 20px; height: 10px; background: {colour}'></div>");
        site.page(
            "/",
            &format!("{box_}<button onclick=\"setTimeout(() => window.open('/popup'), 50)\">Sign in</button><p id=o>"),
        );
    };
    home("blue");
    site.page("/popup", "<button onclick=\"fetch('/allowed').then(() => { opener.o.textContent = 'Welcome'; window.close() })\">Allow</button>");
    let scenario = format!(
        "[scenario]\nid = 'look'\nbase_url = '{}'\n[[criteria]]\nid = 'AC1'\ntext = '<script>fetch(1)</script> looks right'
        steps = [{{ open = '/' }}, {{ viewport = '200x100' }}, {{ expect_screenshot = 'home.png' }},
          {{ click = 'Sign in' }}, {{ switch = 'popup' }}, {{ click = 'Allow' }}, {{ switch = 'opener' }}, {{ expect_text = 'Welcome' }}]",
        site.url("")
    );
    jawb.write("checks/look.toml", &scenario);
    let mocking = scenario.replace("{ viewport", "{ mock = { glob = '/a', abort = true } }, { viewport");
    let checked = jawb.tool("uat.validate", json!({ "scenario": mocking }));
    assert_eq!(checked["result"]["output"]["unsupported_steps"][0]["step"], "mock", "{checked}");
    let run = |record: bool| {
        jawb.tool("uat.run", json!({ "scenario": "checks/look.toml", "record": record }))["result"]["output"]["criteria"][0].take()
    };
    let first = run(false);
    assert_eq!(first["verdict"], "UNCERTAIN", "{first}");
    assert_has(first["reason"].as_str().unwrap(), &["no home.png yet", "jawb-uat/look/AC1-step3-actual.png"]);
    std::fs::copy(jawb.outside("jawb-uat/look/AC1-step3-actual.png"), jawb.outside("checks/home.png")).unwrap();
    let second = run(true);
    assert_eq!([&second["verdict"], &second["evidence"]], [&json!("PASS"), &json!(["AC1.webm"])], "{second}");
    assert_eq!(site.count("/allowed"), 1);

    home("red");
    let third = run(false);
    assert_eq!([&third["verdict"], &third["reason"]], ["FAIL", "step 3: 200 pixels differ from home.png"]);
    jawb.write("alone/report.html", &jawb.read("jawb-uat/look/report.html"));
    assert_has(
        &jawb.text("open ./alone/report.html"),
        &["FAIL", "<script>fetch(1)</script> looks right", "AC1-step3-difference.png"],
    );
    assert_eq!(
        jawb.ok("eval '[...document.images].map((image) => image.naturalWidth)' --yes")["returned"],
        json!([200, 200, 200])
    );
}
