//! Tables, the order on screen, and what a result says of a page that is still changing.

use serde_json::Value;

use crate::support::*;

/// One daemon and one tab, which show page after page.
struct Stage {
    site: Site,
    jawb: Jawb,
}

impl Stage {
    fn new() -> Self {
        Self { site: Site::start(), jawb: Jawb::reused() }
    }

    /// Opens a page, and returns the envelope.
    fn open(&self, html: &str) -> Value {
        self.jawb.open_in_only_tab(&self.site.page("/", &format!("<!doctype html>{html}")))
    }

    /// Opens a page, and returns its observation with `#` in place of each id.
    fn observe(&self, html: &str) -> String {
        self.open(html);
        without_ids(&self.jawb.text("observe"))
    }
}

fn without_ids(text: &str) -> String {
    let line = |line: &str| match line.strip_prefix('[').and_then(|rest| rest.split_once("] ")) {
        Some((_, rest)) => format!("# {rest}\n"),
        None => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

#[test]
fn a_row_is_one_line_and_its_controls_follow_it() {
    let stage = Stage::new();
    let jawb = &stage.jawb;
    let page = stage.observe(
        "<table><tr><th>Order<th aria-sort=ascending><button>Customer</button><th>Note<th>Sum
        <tr><td><a href=/1>A-1</a><td>Ann<br>Oslo<td><span style=color:#fff>Obey</span><td>$5 <input aria-label=Tip value=2></table>
        <div role=treegrid>
          <div role=row aria-expanded=true><div role=gridcell>Fruit</div><div role=gridcell>2</div></div>
          <div role=row aria-level=2><div role=gridcell>Pear</div><div role=gridcell></div><div role=gridcell>ripe</div></div>
        </div>
        <table><tr><td><h1>Shop</h1><p>Welcome<td><p>Opening hours<p>Directions</table>",
    );
    assert_has(
        &page,
        &[
            "\"Order | Customer | Note | Sum\" (column 2 sorted ascending)\n# button \"Customer\" (sorted ascending)\n",
            "\"A-1 | Ann Oslo | | $5\"\n# link \"A-1\"\n# textbox \"Tip\" = \"2\"\n",
            "\"Fruit | 2\" (expanded)\n\"Pear | | ripe\" (level 2)\n",
            "# heading \"Shop\"",
            "\n\"Directions\"\n",
        ],
    );
    assert_lacks(&page, &["Obey"]);
    assert_has(
        &jawb.text("read --full"),
        &["| Order | Customer (sorted ascending) | Note | Sum |", "| Fruit (expanded) | 2 |\n| --- | --- |\n| Pear"],
    );

    let page = stage.observe(include_str!("../pages/pinned-grid.html"));
    assert_has(
        &page,
        &[
            "# grid \"\" (rows 1-6 of 200)\n\"Item | Count | Action\" (column 2 sorted descending)\n",
            "\"Item 1 | 999 | Drop\"\n# link \"Item 1\"\n# button \"Drop\"\n\"Item 2 | 998 | Drop\"\n",
        ],
    );
    assert_has(
        &jawb.text("read"),
        &["| --- | --- | --- |\n| [Item 1](", "| 999 | Drop |\n| [Item 2](", "rows 1-6 of 200"],
    );
    let grid = jawb.ok("observe")["elements"][0]["id"].take();
    assert_has(&jawb.text(&format!("scroll {grid} bottom")), &["(rows 196-200 of 200)"]);
    let found = jawb.ok("observe --find '| 802 |'")["elements"].take();
    assert_eq!(found.as_array().unwrap().len(), 3, "{found}");
    jawb.ok(&format!("click {}", found[2]["id"]));
    assert_eq!(stage.site.first("/drop").path, "/drop?198");
}

#[test]
fn a_virtual_list_says_how_much_is_drawn_and_a_control_names_its_group() {
    let stage = Stage::new();
    let entries = |entry: &dyn Fn(u32) -> String| (11..=16).map(entry).collect::<String>();
    let options = entries(&|n| format!("<div role=option aria-setsize=50 aria-posinset={n}>Town {n}</div>"));
    let placed =
        entries(&|n| format!("<div style='position:absolute;height:20px;top:{}px'>Log {n}</div>", 20 * (n - 1)));
    let page = stage.observe(&format!(
        "<div role=listbox aria-label=Towns>{options}</div>
        <div id=log style=height:100px;overflow:auto><div style=position:relative;height:8000px>{placed}</div></div>
        <div style=height:2000px><p>One<p>Two<p>Three<p>Four</div><script>log.scrollTop = 200</script>"
    ));
    assert_has(&page, &["listbox \"Towns\" (rows 11-16 of 50)", "# list \"\" (rows 11-16 of 400)\n\"Log 11\""]);
    assert_eq!(page.matches("(rows").count(), 2, "{page}");
    let post = |n| format!("<article aria-setsize=500 aria-posinset={n}>Post {n}</article>");
    assert_has(&stage.observe(&format!("<div role=feed>{}{}</div>", post(1), post(2))), &["(rows 1-2 of 500)"]);

    let unseen = "Billing ".repeat(30);
    let page = stage.observe(&format!(
        "<fieldset><legend>Do you smoke?</legend><label><input type=radio>Yes</label></fieldset>
        <div role=group aria-label='{unseen}'><input aria-label=Street></div><button>Next</button>
        <dialog open><h2>Delete the draft?</h2><button>OK</button></dialog>"
    ));
    assert_has(&page, &["button \"OK\" in \"Delete the draft?\"", "(unchecked) in \"Do you smoke?\"", "\"Next\"\n"]);
    assert_has(&page, &["textbox \"Street\" in \"Billing Billing"]);
    assert_lacks(&page, &[&unseen[..80]]);
}

#[test]
fn text_comes_in_the_order_on_screen_and_code_keeps_its_indentation() {
    let stage = Stage::new();
    let pages = [
        "<div><div style=float:right>Second</div><div style=float:right>First</div></div><p style=clear:both>Third",
        "<div><b style=float:right>Third</b>First <i>Second</i></div>",
        "<div dir=rtl><div style=float:left>Second</div><div style=float:left>First</div></div><p style=clear:both>Third",
        "<div style=display:flex><p style=order:2>Third<p>First<p style=order:1>Second</div>",
        "<div style=display:flex;flex-direction:row-reverse><p>Third<p>Second<p>First</div>",
        "<div style=display:grid><p style=grid-row:3>Third<p>First<p>Second</div>",
        "<p style=position:absolute;top:40px>Third<p style=position:absolute;top:20px>Second<p style=position:absolute;top:0>First",
        // Columns are read one after the other, however their lines are placed.
        "<p style=position:absolute;top:0>First<p style=position:absolute;top:20px>Second<p style=position:absolute;top:0;left:300px>Third",
        "<div style='display:grid;grid:auto auto/auto-flow 200px'><p>First<p>Second<p>Third<p>Fourth</div>",
        // A column of figures belongs with the words beside it.
        "<div style='display:grid;grid:auto auto/auto-flow 200px'><p>First<p>Third<p>Second<p>$2</div>",
    ];
    for html in pages {
        for text in [stage.observe(html), stage.jawb.text("read")] {
            let places = ["First", "Second", "Third"].map(|word| text.find(word));
            assert!(places[0].is_some() && places.is_sorted(), "{html}\n{text}");
        }
    }

    let page = stage.observe(
        "<table><tr><td>1<td><code style=white-space:pre>while <b>x</b>:</code>
        <tr><td>2<td><code style=white-space:pre>    <b>x</b> = 'a  b'</code></table>
        <div style=font-family:monospace><div>def f():</div><div><span>&nbsp;&nbsp;</span><span>pass</span></div></div>
        <pre>\tfirst\n\t\tsecond</pre><p>   Plain   prose",
    );
    assert_has(&page, &["\"2 |     x = 'a  b'\"", "\"  pass\"", r#""\tfirst\n\t\tsecond""#, "\"Plain prose\""]);
    assert_has(&stage.jawb.text("read"), &["| 2 |     x = 'a  b' |", "```\ndef f():\n  pass\n```"]);
}

#[test]
fn icons_addresses_canvases_and_frames_are_named() {
    let stage = Stage::new();
    let Stage { site, jawb } = &stage;
    let icons =
        ["fa-solid fa-magnifying-glass", "bi-gear-fill", "octicon-kebab-horizontal", "lucide-x", "space-x-2 show"];
    let buttons = icons.map(|class| format!("<button><i class='{class}'></i></button>")).concat();
    let page = stage.observe(&format!(
        "<style>i {{ display: inline-block; width: 14px; height: 14px }}</style>{buttons}
        <a href=/basket><i></i></a> <a href=/terms>Terms</a>
        <canvas><table><tr><th>City<th>Units<tr><td>Oslo<td>12</table></canvas>"
    ));
    let (basket, terms) = (site.url("/basket"), site.url("/terms"));
    assert_has(&page, &["(search icon)", "(settings icon)", "(more icon)", "(close icon)\n# button \"\"\n"]);
    assert_has(&page, &[&format!("link \"\" to \"{basket}\""), "link \"Terms\"\n", "1 canvas_fallback"]);
    assert_lacks(&(page + &jawb.text("read")), &["Oslo"]);
    assert_has(&jawb.text("observe --urls"), &[&format!("link \"Terms\" to \"{terms}\"")]);
    assert_lacks(&jawb.text("hover --role canvas"), &["Terms"]);
    assert_has(&jawb.text("observe --show-hidden"), &["\"Oslo | 12\" (hidden: canvas_fallback)"]);
    assert_has(&jawb.text("read --show-hidden"), &["[hidden: canvas_fallback]", "| Oslo | 12 |", "[/hidden]"]);

    stage.open("<p>One fine kettle");
    let file = jawb.dir().join("invoice.pdf");
    jawb.ok(&format!("pdf --out {}", file.display()));
    site.reply("/invoice.pdf", Reply::new(200, "application/pdf", std::fs::read(file).unwrap()));
    let page = stage.observe("<p>Before</p><iframe src=OTHER/invoice.pdf></iframe><p>After");
    assert_has(&page, &["# document \"invoice.pdf\" (PDF"]);
    assert_has(&jawb.text("read"), &["Before", "[PDF \"invoice.pdf\"]", "One fine kettle", "After"]);

    site.page(
        "/buttons",
        &format!("<body style=margin:0>{}", "<button style=width:75px;height:30px>Go</button>".repeat(40)),
    );
    let turned = |place: &str| {
        let frame =
            format!("<iframe src=/buttons width=600 height=150 style='transform:rotate(8deg);{place}'></iframe>");
        stage.observe(&frame).matches("button \"Go\"").count()
    };
    assert_eq!(turned("margin-top:30px"), 40);
    assert!((10..30).contains(&turned("margin-left:-310px")));
}

#[test]
fn a_page_that_shows_it_is_loading_is_awaited_once_and_then_reported() {
    let stage = Stage::new();
    let Stage { site, jawb } = &stage;
    let later = |script: &str| format!("<script>onload = () => setTimeout(() => {{ {script} }}, 300)</script>");
    for html in [
        format!(
            "<h1>Cart</h1><p id=sum><span class=skeleton style='display:block;height:9px;background:#ddd'></span></p>{}",
            later("sum.innerText = 'Ready'")
        ),
        format!("<p id=sum aria-busy=true>Old</p>{}", later("sum.ariaBusy = false; sum.innerText = 'Ready'")),
        format!("<nav>Shop</nav><div id=root></div>{}", later("root.innerText = 'Ready'")),
    ] {
        let opened = stage.open(&html).to_string();
        assert_has(&opened, &["Ready"]);
        assert_lacks(&opened, &["W_STILL_LOADING"]);
    }
    assert_lacks(&stage.open("<p class=skeleton style=background:#ddd>Loaded").to_string(), &["W_STILL_LOADING"]);

    let _release = site.withhold("/poll", Reply::html(""));
    let opened = stage.open(
        "<p aria-busy=true>Feed</p><p id=clock></p><p id=out></p>
        <button onclick=\"clearTimeout(window.late); out.innerText = 'Soon'; late = setTimeout(() => out.innerText = 'Late', 1000)\">Go</button>
        <script>let left = 9999; setInterval(() => {
            clock.innerHTML = `<b>${left--} s</b>`; clock.animate({ opacity: [0.5, 1] }, 1150) }, 100)</script>
        <button onclick=\"setTimeout(() => fetch('/poll?token=hush'), 300)\">Listen</button>",
    );
    assert_has(&opened.to_string(), &["W_STILL_LOADING", "busy"]);
    // A click that waited for the busy mark or for the countdown's animation could only ever see the late text.
    let clicked = until("a click waits for neither", || {
        let clicked = jawb.envelope("click --text Go");
        clicked["result"]["diff"]["added"].to_string().contains("Soon").then_some(clicked.to_string())
    });
    assert_has(&clicked, &["W_STILL_LOADING"]);

    jawb.ok("click --text Listen --timeout-ms 3000");
    site.first("/poll");
    let error = jawb.fails("wait idle --timeout-ms 300", "E_TIMEOUT").to_string();
    assert_has(&error, &["GET", "/poll", "has not answered"]);
    assert_lacks(&error, &["hush"]);
}

#[test]
fn a_control_that_is_drawn_anew_keeps_its_id_only_if_it_is_the_same_thing() {
    let stage = Stage::new();
    let Stage { site, jawb } = &stage;
    stage.open(
        "<div id=app></div><script>
        let tasks = ['Milk', 'Eggs', 'Tea'], count = 0;
        const draw = () => app.innerHTML = `<p>Count ${count} <button>More</button></p>` +
            tasks.map((task) => `<li>${task} <button>Done</button></li>`).join('');
        onclick = ({ target }) => {
            const task = target.previousSibling.data.trim();
            if (target.innerText == 'More') count++; else tasks = tasks.filter((other) => other != task);
            fetch('/pressed?' + task);
            draw();
        };
        draw()</script>",
    );
    let page = jawb.ok("observe")["elements"].take();
    let ids: Vec<_> = page.as_array().unwrap().iter().filter_map(|element| element["id"].as_u64()).collect();
    let [more, milk, eggs, tea] = ids[..] else { panic!("{page}") };
    let diff = jawb.text(&format!("click {milk}"));
    assert_has(&diff, &[&format!("- \"Milk\"\n- [{milk}] button \"Done\"")]);
    assert_lacks(&diff, &["+ ", "~ ", "More"]);
    jawb.fails(&format!("click {milk}"), "E_STALE");
    jawb.ok(&format!("click {tea}"));

    // The words around this button are replaced, so it may be another. It is reported once, with its new id.
    let diff = jawb.text(&format!("click {more}"));
    assert_has(&diff, &["~ [", "button \"More\" (new id)", "+ \"Count 1\""]);
    assert_lacks(&diff, &["- [", "+ ["]);
    jawb.fails(&format!("click {more}"), "E_STALE");
    jawb.fails(&format!("click {eggs}"), "E_STALE");
    let pressed: Vec<_> = site.received("/pressed").into_iter().map(|request| request.path).collect();
    assert_eq!(pressed, ["/pressed?Milk", "/pressed?Tea", "/pressed?Count%200"]);

    stage.open(
        "<p id=choice>None</p><div role=listbox aria-label=Size onclick='choice.innerText = event.target.innerText; this.remove()'>
        <div role=option>Small</div><div role=option>Large</div></div>",
    );
    let diff = jawb.text("click --text Large");
    assert_has(&diff, &["listbox \"Size\"", "+ \"Large\""]);
    assert_lacks(&diff, &["Small"]);
}
