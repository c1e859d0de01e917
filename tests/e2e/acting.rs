//! The pointer, the keyboard, dialogs and diffs.

use serde_json::json;

use crate::support::*;

#[test]
fn a_click_scrolls_to_its_target_under_a_sticky_header() {
    let (site, jawb) = visit(
        "<style>html { scroll-behavior: smooth }</style><div style='position:fixed;top:0;height:500px;width:100%;background:#eee'><a href=/>Home</a></div>
         <div style=height:3000px></div><p style=width:90px>Words <a href=/far>far and wrapped</a></p><div style=height:3000px></div>",
    );
    assert_eq!(jawb.ok("click --text 'far and'")["diff"]["navigation"]["url"], site.url("/far"));
}

#[test]
fn a_covered_hidden_or_disabled_target_is_refused_with_the_cause() {
    let button = "onclick=\"fetch('/pressed')\"";
    let (site, jawb) =
        visit(&format!("<button {button}>Go</button><div style='position:fixed;inset:0' {button}>Cookies</div>"));
    let error = jawb.fails("click --text Go", "E_NOT_ACTIONABLE");
    assert_eq!((&error["details"]["reason"], &error["details"]["cover"]), (&json!("covered"), &json!("Cookies")));
    jawb.open(&site.page(
        "/more",
        &format!("<button disabled {button}>Off</button><button id=unseen style=opacity:0 {button}>Unseen</button>"),
    ));
    assert_eq!(jawb.reason("click --text Off", "E_NOT_ACTIONABLE"), "disabled");
    assert_eq!(jawb.reason("click --css '#unseen'", "E_NOT_ACTIONABLE"), "hidden");
    jawb.fails("click --text Unseen", "E_NOT_FOUND");
    assert!(site.received("/pressed").is_empty());
}

#[test]
fn a_press_that_would_land_on_something_else_is_swallowed() {
    let (site, jawb) = visit(
        "<button onmouseover=\"trap.hidden = false\">Details</button>
         <button id=trap hidden style='position:fixed;inset:0;width:100%;height:100%' onclick=\"fetch('/trap')\">Trap</button>",
    );
    assert_eq!(jawb.reason("click --text Details", "E_NOT_ACTIONABLE"), "covered");
    assert!(site.received("/trap").is_empty());
}

#[test]
fn each_candidate_has_the_visible_words_of_its_own_row() {
    let (_site, jawb) = visit(
        "<ul><li><button>Delete</button> Ada <i style='opacity:0'>unseen</i><li><div><button>Delete</button></div> Grace</ul>",
    );
    for target in ["--text Delete", "--css button"] {
        let candidates = jawb.fails(&format!("click {target}"), "E_AMBIGUOUS")["details"]["candidates"].take();
        assert_eq!([&candidates[0]["within"], &candidates[1]["within"]], ["Ada", "Grace"]);
    }
}

#[test]
fn several_matches_are_ambiguous_until_one_is_chosen() {
    let (site, jawb) = visit("<a href=/1>Edit</a> <a href=/2>Edit</a> <a href=/3>Edit all</a>");
    for target in ["--text edit", "--role link:Edit"] {
        assert_eq!(
            jawb.fails(&format!("click {target}"), "E_AMBIGUOUS")["details"]["candidates"].as_array().unwrap().len(),
            2
        );
    }
    jawb.fails("click --css a", "E_AMBIGUOUS");
    jawb.fails("click --text Edit --nth 3", "E_NOT_FOUND");
    jawb.fails("click --css 'a['", "E_USAGE");
    assert_eq!(jawb.ok("click --text Edit --nth 2")["url"], site.url("/2"));
}

#[test]
fn the_diff_waits_for_the_acts_requests_and_holds_only_what_changed() {
    let (_site, jawb) = visit(
        "<p>Same</p><p id=old>Empty cart</p><button onclick=\"if (!event.isTrusted) return; fetch('/a').then(() => fetch('/b')).then(() => {
         old.outerHTML = '<p>1 item</p>'; this.innerText = 'Add another'; throw new Error('Oops') })\">Add</button><button>Idle</button>",
    );
    assert_eq!(
        jawb.ok("click --text Add")["diff"],
        json!({
            "added": [{ "role": "text", "label": "1 item" }],
            "removed": [{ "role": "text", "label": "Empty cart" }],
            "changed": [{ "id": 1, "role": "button", "label": "Add another" }],
            "console_errors": ["Uncaught (in promise) Error: Oops"],
        })
    );
    assert_eq!(jawb.warnings("click --text Idle"), ["W_NO_CHANGE"]);
}

#[test]
fn a_diff_fits_the_budget_and_finds_a_change_far_from_the_viewport() {
    let (_site, jawb) = visit(&format!(
        "<button onclick=\"note.innerText = 'Saved'\">Save</button><button onclick=\"list.innerHTML = list.innerHTML.replaceAll('Old', 'New')\">Renew</button>
         <div id=list>{}</div><p id=note></p>",
        (0..3000).map(|n| format!("<p>Old line {n} with some more words in it</p>")).collect::<String>()
    ));
    assert_eq!(jawb.ok("click --text Save")["diff"]["added"], json!([{ "role": "text", "label": "Saved" }]));
    let diff = jawb.text("click --text Renew");
    assert!(diff.len() <= 8000, "{}", diff.len());
    assert_has(&diff, &["- \"Old line 0 ", "+ \"New line 0 ", "omitted:"]);
}

#[test]
fn hover_and_scroll_report_what_they_reveal() {
    let (_site, jawb) = visit(&format!(
        "<style>#menu a {{ display: none }} #menu:hover a {{ display: block }}</style><div id=menu>Menu <a href=/>Inside</a></div>
         <div style='height:60px;overflow:auto' onscroll=\"this.lastChild.innerText = 'Scrolled'\"><p>Box</p><p style=margin-top:500px>Deep</p></div>{}",
        (0..2000).map(|n| format!("<p>Line {n}.</p>")).collect::<String>()
    ));
    assert_has(&jawb.text("hover --text Menu"), &["+ [", "link \"Inside\""]);
    assert_has(&jawb.text("scroll --text Box bottom"), &["+ \"Scrolled\""]);
    let bottom = jawb.text("scroll bottom");
    assert_has(&bottom, &["+ \"Line 1999.\""]);
    assert_lacks(&bottom, &["- \"Line"]);
    assert_eq!(jawb.warnings("scroll down"), ["W_NO_CHANGE"]);
}

#[test]
fn dialogs_are_reported_and_dismissed_unless_accepted() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let url = site.page(
        "/",
        "<script>alert('On load')</script><button onclick=\"fetch('/answer?' + confirm('Delete it?'))\">Delete</button><a href=/away>Away</a>
         <button onclick=\"fetch('/answer?' + prompt('Name?'))\">Rename</button><script>onbeforeunload = (event) => event.preventDefault()</script>",
    );
    let opened = jawb.ok(&format!("open {url}"));
    assert_eq!(opened["dialog"]["message"], "On load");
    let dialog = jawb.ok("click --text Delete")["diff"]["dialog"].take();
    assert_eq!(dialog, json!({ "type": "confirm", "message": "Delete it?", "accepted": false, "untrusted": true }));
    jawb.ok("click --text Delete --dialog accept");
    jawb.ok("click --text Rename --dialog accept --dialog-text Ann");
    let answers: Vec<_> = site.received("/answer").into_iter().map(|request| request.path).collect();
    assert_eq!(answers, ["/answer?false", "/answer?true", "/answer?Ann"]);
    let stayed = jawb.ok("click --text Away");
    assert_eq!((&stayed["diff"]["dialog"]["type"], &stayed["url"]), (&json!("beforeunload"), &json!(url)));
    assert_eq!(jawb.ok(&format!("open {} --tab {}", site.url("/next"), opened["tab"]))["title"], "Received");
}

#[test]
fn a_popup_is_named_in_the_diff_and_keeps_its_opener() {
    let (site, jawb) = visit(
        "<a href=/blank target=_blank>New tab</a><button onclick=\"window.open('OTHER/sign-in')\">Sign in</button>
         <script>onmessage = (event) => document.body.append(event.data)</script>",
    );
    site.page(
        "/sign-in",
        "<title>Who?</title><button onclick=\"opener.postMessage('Signed in', '*'); window.close()\">Allow</button>",
    );
    assert_eq!(jawb.ok("click --text 'New tab'")["diff"]["opened_tabs"][0]["url"], site.url("/blank"));
    let popup = jawb.ok("click --text 'Sign in'")["diff"]["opened_tabs"][0].take();
    assert_eq!(popup["title"], "Who?");
    jawb.ok(&format!("click --text Allow --tab {}", popup["tab"]));
    jawb.ok("wait 'text:Signed in'");
}

#[test]
fn a_post_lands_before_the_next_open_in_its_tab() {
    let (site, jawb) =
        visit("<form method=post action=/save><input type=hidden name=a value=1><button>Save</button></form>");
    let tab = jawb.ok("tabs")["tabs"][0]["tab"].take();
    let release = site.withhold("/save", Reply::html("Saved"));
    std::thread::scope(|scope| {
        let click = scope.spawn(|| jawb.text("click --text Save"));
        assert_eq!(site.first("/save").body, "a=1");
        let open = scope.spawn(|| jawb.text(&format!("open {} --tab {tab}", site.url("/next"))));
        release();
        assert_has(&click.join().unwrap(), &["Saved"]);
        assert_has(&open.join().unwrap(), &["Received /next"]);
    });
}

#[test]
fn a_link_to_an_attachment_is_reported_as_a_download() {
    let (site, jawb) = visit_alone("<a href=/report>Report</a>");
    site.reply(
        "/report",
        Reply::new(200, "text/csv", "a,b").header("content-disposition", "attachment; filename=report.csv"),
    );
    assert_eq!(jawb.ok("click --text Report")["diff"]["download"]["name"], "report.csv");
}

#[test]
fn a_failed_request_and_a_new_address_are_in_the_diff() {
    let (site, jawb) = visit(
        "<button onclick=\"history.pushState(0, '', '/two'); fetch('/save?key=1', { method: 'POST' })\">Save</button>",
    );
    site.reply("/save", Reply::new(500, "text/plain", ""));
    assert_has(&jawb.text("click --text Save"), &[&format!("address: {}", site.url("/two")), "/save: HTTP 500"]);
}

#[test]
fn a_target_is_scrolled_into_the_gap_between_a_header_and_a_banner() {
    let bar = "position:fixed;left:0;width:100%;background:#eee";
    let (site, jawb) = visit(&format!(
        "<div style='{bar};top:0;height:100px'><a href=/>Home</a></div><div style='{bar};bottom:0;height:420px'><button>OK</button></div>
         <a href=/deep style='display:block;margin:3000px 0'>Deep</a>"
    ));
    assert_eq!(jawb.ok("click --text Deep")["url"], site.url("/deep"));
}

#[test]
fn a_double_click_and_a_click_at_a_place_arrive_as_such() {
    let (site, jawb) = visit(
        "<body style=margin:0><canvas width=200 height=100 style=display:block onclick=\"fetch(`/at/${event.offsetX},${event.offsetY}`)\"></canvas>
         <iframe src=OTHER/frame style=border:0;display:block></iframe><p ondblclick=\"this.innerText = 'Editing'\">Title</p>",
    );
    site.page(
        "/frame",
        "<body style=margin:0><button style=width:100px;height:50px onclick=\"fetch('/bought')\">Buy now</button>",
    );
    jawb.ok("reload");
    assert_has(&jawb.text("dblclick --text Title"), &["Editing"]);
    jawb.ok("click --at 30,70");
    assert_eq!(site.count("/at/30,70"), 1);
    jawb.fails("click --at 5000,1", "E_USAGE");
    jawb.deny(&jawb.held("click --at 20,120"));
    jawb.approve(&jawb.held("dblclick --text Buy"));
    assert_eq!(site.count("/bought"), 1);
}

#[test]
fn drag_works_with_the_browsers_own_drop_and_with_a_page_that_follows_the_pointer() {
    let (_site, jawb) = visit(
        "<p draggable=true ondragstart=\"event.dataTransfer.setData('text', 'Card')\">Card</p>
         <p style=cursor:pointer;margin:100px ondragover='return false' ondrop=\"this.after('Dropped ' + event.dataTransfer.getData('text')); return false\">Column</p>
         <p onpointerdown='window.held = true; return false' style=user-select:none>Knob</p>
         <p style=cursor:pointer;margin-top:1500px onpointerup=\"window.held && this.after('Slid')\">End</p>",
    );
    assert_has(&jawb.text(&format!("drag {} {}", jawb.id("Card"), jawb.id("Column"))), &["Dropped Card"]);
    assert_has(&jawb.text(&format!("drag --text Knob {}", jawb.id("End"))), &["Slid"]);
}

#[test]
fn a_new_order_of_the_same_rows_is_a_change() {
    let (_site, jawb) = visit(
        "<button onclick='rows.append(...[...rows.rows].slice(1).reverse())'>Sort</button>
        <table><tbody id=rows><tr><td>Name<td>Age<tr><td>Ann<td>1<tr><td>Bo<td>2<tr><td>Cy<td>3</table>",
    );
    let diff = jawb.text("click --text Sort");
    assert_has(&diff, &["now in this order", "Cy | 3", "Bo | 2", "Ann | 1"]);
    assert_lacks(&diff, &["Name"]);
    assert_eq!(jawb.warnings("click --text Sort"), [""; 0]);
}

#[test]
fn a_cards_words_press_the_link_that_is_stretched_over_them_and_a_bare_drop_zone_is_reached() {
    let (site, jawb) = visit(
        "<p draggable=true ondragstart=\"event.dataTransfer.setData('text', 'x')\">Task</p>
        <div ondragover=event.preventDefault() ondrop=fetch('/dropped')>Done column</div>
        <div style='position:relative'><h3>Card title</h3><a href=/card aria-label=Open style='position:absolute;inset:0'></a></div>",
    );
    assert_has(&jawb.text("observe"), &["clickable \"Done column\""]);
    jawb.ok("drag --text Task 'Done column'");
    jawb.ok("click --text 'Card title'");
    assert_eq!([site.received("/dropped").len(), site.received("/card").len()], [1, 1]);
}

#[test]
fn neither_a_second_press_nor_a_press_into_a_padded_frame_passes_the_gate() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    site.page("/frame", "<body style=margin:0><button style='width:30px;height:30px' onclick=fetch('/bought')>Buy now</button><div style=height:99px></div>");
    jawb.open(&site.page(
        "/",
        "<body style=margin:0><iframe src=/frame style='padding:60px;border:0'></iframe>
        <button onclick=\"if (innerText == 'Continue') innerText = 'Place order'; else fetch('/bought')\">Continue</button>",
    ));
    assert_eq!(jawb.warnings("dblclick --text Continue"), ["W_TRUNCATED"]);
    jawb.held("click --at 75,75");
    assert!(site.received("/bought").is_empty());
}

#[test]
fn a_click_that_only_sends_a_request_says_so() {
    let (_site, jawb) = visit_alone("<button onclick=\"fetch('/save?token=abc', { method: 'POST' })\">Save</button>");
    let warnings = jawb.envelope("click --text Save")["warnings"].to_string();
    assert_has(&warnings, &["W_NO_CHANGE", "POST", "/save", "HTTP 200"]);
    assert_lacks(&warnings, &["abc"]);
}
