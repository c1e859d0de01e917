//! What applications are made of: lists that listen for their rows, icons, context menus and terminals.

use crate::support::*;

fn on(name: &str) -> (Site, Jawb) {
    let (site, jawb) = (Site::start(), Jawb::reused());
    jawb.open(&site.page("/", &std::fs::read_to_string(source(&format!("tests/pages/{name}.html"))).unwrap()));
    (site, jawb)
}

#[test]
fn rows_icons_and_crosses_are_listed_and_what_only_wraps_them_is_not() {
    let (site, jawb) = on("file-manager");
    let page = jawb.text("observe");
    assert_has(
        &page,
        &[
            "tab \"notes\"",
            "(close icon)",
            "button \"Upload\"",
            "clickable \"a.txt\"",
            "(trash icon)",
            "clickable \"b.txt\"",
        ],
    );
    assert_lacks(&page, &["clickable \"Upload", "a.txt b.txt", "ignore"]);
    let id = |line: &str| page.lines().find(|own| own.contains(line)).unwrap().split(' ').next().unwrap();
    jawb.ok(&format!("click {}", id("trash icon")));
    jawb.ok(&format!("click {}", id("close icon")));
    jawb.ok("click --role tab:log");
    assert_eq!(["/trash", "/close", "/tab"].map(|path| site.received(path).len()), [1, 1, 1]);

    let menu = jawb.text("rightclick --text b.txt");
    assert_has(&menu, &["menuitem \"Open with\"", "menuitem \"Rename b.txt\""]);
    assert_lacks(&menu, &["- "]);
    assert_has(&jawb.text("fill --text 'New name' c.txt"), &["= \"c.txt\""]);
}

#[test]
fn an_id_is_stale_once_its_row_has_another_rows_words() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let refresh = site.withhold("/list", Reply::new(200, "text/plain", "b.txt now"));
    jawb.open(&site.page(
        "/",
        "<a href=/open>a.txt now</a><script>fetch('/list').then(list => list.text()).then(text => {
           document.links[0].text = text; fetch('/refreshed') })</script>",
    ));
    refresh();
    site.first("/refreshed");
    assert_eq!((jawb.reason("click 1", "E_STALE"), site.count("/open")), ("relabelled".into(), 0));
    jawb.ok("observe");
    jawb.ok("click 1");
    assert_eq!(site.count("/open"), 1);
}

#[test]
fn a_button_whose_row_has_become_another_is_stale() {
    let site = Site::start();
    let refresh = site.withhold("/rows", Reply::html(""));
    let row = |name| {
        format!(
            "<li><span>{name}</span> <button onclick=\"fetch('/delete?' + previousElementSibling.innerText)\">Delete</button>"
        )
    };
    let script = "<script>fetch('/rows').then(() => {
        document.querySelector('span').firstChild.data = 'Bob'; fetch('/refreshed') })</script>";
    let jawb = Jawb::reused();
    jawb.open(&site.page("/", &format!("<ul>{}{}</ul>{script}", row("Alice"), row("Carol"))));
    refresh();
    site.first("/refreshed");
    assert_eq!((jawb.reason("click 1", "E_STALE"), site.count("/delete")), ("relabelled".into(), 0));
    jawb.ok("click 2");
    assert_eq!(site.first("/delete").path, "/delete?Carol");
}

#[test]
fn keys_reach_a_terminal_through_its_unseen_field() {
    let (site, jawb) = on("terminal");
    jawb.ok("click --role canvas");
    jawb.ok("type 'ls -l\n'");
    assert_eq!(site.first("/run").body, "ls -l");
    jawb.fails("type 1", "E_USAGE");
}

#[test]
fn a_download_of_a_link_that_opens_a_page_says_where_the_tab_went() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    site.page("/notes", "<h1>Notes</h1>");
    jawb.open(&site.page("/", "<a href=/notes>Notes</a>"));
    assert_has(&jawb.fails("download 1", "E_NO_EFFECT").to_string(), &["the tab went to", "/notes"]);
}

#[test]
fn a_drag_ends_in_the_middle_of_a_target_that_the_dragged_thing_covers() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    jawb.open(&site.page(
        "/",
        "<body style=margin:0><div style=width:200px;height:200px;cursor:pointer>Tray</div>
         <div style=position:absolute;top:70px;left:90px;width:60px;height:60px;background:tan onmousedown=0>Card</div>
         <script>onmouseup = ({ x, y }) => fetch('/dropped', { method: 'POST', body: [x, y].map(at => Math.round(at / 10)) })</script>",
    ));
    jawb.ok("drag --text Card Tray");
    assert_eq!(site.first("/dropped").body, "10,10");
}

#[test]
fn an_act_waits_for_an_animation_that_a_script_steps() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    jawb.open(&site.page(
        "/",
        "<button onclick=slide(0)>Open</button><div id=panel style=height:0;overflow:hidden><p style=margin-top:150px>Last line</div>
         <script>function slide(height) {
           panel.style.height = height + 1 + 'px'; if (height < 200) requestAnimationFrame(() => slide(height + 25)) }</script>",
    ));
    assert_has(&jawb.text("click 1"), &["+ \"Last line\""]);
}

#[test]
fn an_act_waits_for_a_scripted_animation_whose_frames_are_slow() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    // Each step is followed by work that holds up the rest of its frame.
    jawb.open(&site.page(
        "/",
        "<button onclick=slide(Date.now())>Open</button><div id=panel style=height:0;overflow:hidden><p style=margin-top:170px>Last line</div>
         <script>function slide(began) {
           const share = Math.min((Date.now() - began) / 900, 1);
           panel.style.height = 1 + 200 * share + 'px';
           if (share === 1) return;
           requestAnimationFrame(() => slide(began));
           requestAnimationFrame(() => { const end = Date.now() + 50; while (Date.now() < end); });
         }</script>",
    ));
    assert_has(&jawb.text("click 1"), &["+ \"Last line\""]);
}

#[test]
fn an_act_waits_for_a_scripted_animation_of_a_panel_that_was_lately_restyled() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    jawb.open(&site.page(
        "/",
        "<button onclick='clearInterval(timer), slide(Date.now())'>Open</button><p id=line></p>
         <div id=panel style=height:0;overflow:hidden><p style=margin-top:170px>Last line</div>
         <script>let ticks = 0;
           const timer = setInterval(() => {
             panel.style.height = (++ticks % 2) + 'px';
             if (ticks === 4) line.innerText = 'Ready';
           }, 1000);
           function slide(began) {
             const share = Math.min((Date.now() - began) / 600, 1);
             panel.style.height = 2 + 200 * share + 'px';
             if (share < 1) requestAnimationFrame(() => slide(began));
           }</script>",
    ));
    jawb.ok("wait text:Ready");
    assert_has(&jawb.text("click 1"), &["+ \"Last line\""]);
}
