//! `upload` and `download`.

use crate::support::*;

#[test]
fn an_upload_needs_a_confirm_and_reaches_an_input_a_chooser_or_a_drop_zone() {
    let (site, jawb) = visit_alone(
        "<form method=post action=/sent enctype=multipart/form-data><label>Papers <input type=file name=f multiple></label><button>Send</button></form>
         <input type=file id=unseen hidden onchange=\"send('chosen', files[0]); value = ''\"><button onclick=unseen.click()>Choose</button>
         <div ondragover='return false' ondrop=\"send('dropped', event.dataTransfer.files[0]); return false\">Drop here</div>
         <script>const send = (how, file) => fetch(`/${how}?${file.name},${file.type}`, { method: 'POST', body: file })</script>",
    );
    let [small, large, huge] =
        ["a b.txt", "large.bin", "huge"].map(|name| jawb.dir().join(name).to_string_lossy().into_owned());
    std::fs::write(&small, "Zoë\r\n").unwrap();
    std::fs::write(&large, "x".repeat(7 << 20)).unwrap();
    std::fs::File::create(&huge).unwrap().set_len((100 << 20) + 1).unwrap();
    assert_eq!(
        jawb.fails(&format!("upload --text Choose '{small}'"), "E_CONFIRMATION_REQUIRED")["details"]["class"],
        "upload"
    );
    jawb.fails(&format!("upload --text Papers {huge} --yes"), "E_LIMIT");
    jawb.fails(&format!("upload --text Send {large} --yes"), "E_NOT_ACTIONABLE");
    jawb.fails("upload --text Papers /nowhere --yes", "E_USAGE");
    jawb.fails(&format!("upload --text Choose '{small}' {large} --yes"), "E_USAGE");
    for (target, path) in [("Choose", "/chosen"), ("Drop", "/dropped")] {
        jawb.ok(&format!("upload --text {target} '{small}' --yes"));
        assert_eq!(
            (site.first(path).path, site.first(path).body),
            (format!("{path}?a%20b.txt,text/plain"), "Zoë\r\n".into())
        );
    }
    assert_eq!(jawb.ok(&format!("upload --text Papers '{small}' {large} --yes"))["value"], "a b.txt, large.bin");
    jawb.ok("click --text Send");
    assert_has(&site.first("/sent").body, &["Zoë", &"x".repeat(7 << 20)]);
}

#[test]
fn a_harmless_download_is_saved_from_a_link_a_script_or_a_url() {
    let (site, jawb) = visit_alone(
        "<a href=/report>Report</a><script>document.cookie = 'user=ann'</script>
         <button onclick=\"Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt' }).click()\">Export</button>",
    );
    site.reply(
        "/report",
        Reply::new(200, "text/csv", "a,b").header("content-disposition", "attachment; filename=\"../../report.csv\""),
    );
    site.reply("/notes.txt", Reply::new(200, "text/plain", "shown inline"));
    let out = jawb.dir().join("out");
    for (what, bytes) in [
        ("--text Report", "a,b"),
        ("--text Export", "made"),
        (&site.url("/notes.txt"), "shown inline"),
        (&site.url("/report"), "a,b"),
    ] {
        let saved = jawb.ok(&format!("download {what} --out {}", out.display()));
        assert_eq!((jawb.file("out"), saved["size"].as_u64()), (bytes.into(), Some(bytes.len() as u64)), "{what}");
    }
    assert_eq!((site.first("/notes.txt").cookie, jawb.ok("status")["tabs"].take()), ("user=ann".into(), 1.into()));
    let offered = jawb.ok("click --text Report")["diff"]["download"].take();
    assert_eq!([&offered["type"], &offered["state"]], ["text/csv", "complete"]);
    jawb.ok(&format!("downloads save {} --out {}", offered["id"], out.display()));
    jawb.fails(&format!("download {}", site.reply("/gone", Reply::new(404, "text/plain", "no"))), "E_NAVIGATION");
}

#[test]
fn a_program_cannot_be_fetched_until_it_is_confirmed_and_is_not_downloaded_twice() {
    let (site, jawb) =
        visit_alone("<a href=/setup.exe>Installer</a> <button onclick=\"fetch('/other')\">Other</button>");
    site.reply("/setup.exe", Reply::new(200, "application/octet-stream", "MZ"));
    let details = jawb.fails("click --text Installer", "E_CONFIRMATION_REQUIRED")["details"].take();
    assert_eq!(details["class"], "download");
    let save = format!(
        "downloads save {} --out {}",
        jawb.ok("downloads list")["downloads"][0]["id"],
        jawb.dir().join("out").display()
    );
    jawb.fails(&save, "E_CONFIRMATION_REQUIRED");
    jawb.ok(&format!("click --text Other --yes --confirm-token {}", details["confirm_token"]));
    assert_eq!(site.received("/other").len(), 1);
    assert_eq!(
        jawb.ok(&format!("click --text Installer --confirm-token {}", details["confirm_token"]))["diff"]["download"]["state"],
        "complete"
    );
    jawb.ok(&save);
    assert_eq!((jawb.file("out"), site.received("/setup.exe").len()), ("MZ".into(), 1));
}
