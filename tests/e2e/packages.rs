//! Packages, their trust labels, and the signed index.

use std::io::Write;

use jawb_extensions::signature;
use serde_json::{Value, json};
use tar::EntryType;

use crate::support::*;

const ID: &str = "io.github.ada.notes";

/// An archive of a sound workflow in one folder, and of `more`: a kind, a path, and its bytes.
fn archive(more: &[(EntryType, &str, &[u8])]) -> Vec<u8> {
    let manifest = format!("\u{FEFF}{}", manifest("a", "", "effect = 'read'\nsteps = [{ open = 'about:blank' }]"))
        .replace('\n', "\r\n");
    let sound = [
        ("./package/jawb-extension.toml", manifest.as_bytes()),
        ("package/in.json", br#"{"type": "object"}"#),
        ("._package", b""),
    ];
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (kind, path, bytes) in sound.map(|(path, bytes)| (EntryType::Regular, path, bytes)).iter().chain(more) {
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        header.set_entry_type(*kind);
        header.set_size(bytes.len() as u64);
        header.set_link_name("/etc/passwd").unwrap();
        header.set_cksum();
        tar.append(&header, *bytes).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn write(jawb: &Jawb, name: &str, bytes: &[u8]) {
    std::fs::write(jawb.outside(name), bytes).unwrap();
}

fn bytes(jawb: &Jawb, name: &str) -> Vec<u8> {
    std::fs::read(jawb.outside(name)).unwrap()
}

/// One byte of gzip's own header, so that the archive still opens.
fn with_a_changed_byte(mut archive: Vec<u8>) -> Vec<u8> {
    archive[4] ^= 1;
    archive
}

#[test]
fn a_bad_archive_is_refused_and_leaves_nothing_behind() {
    let jawb = Jawb::new().with_hub();
    let mut zeros = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    zeros.write_all(&[0; 1 << 20]).unwrap();
    let (sound, zeros) = (archive(&[]), zeros.finish().unwrap().repeat(1000));
    let mut huge = tar::Header::new_gnu();
    huge.set_path("package/big").map(|()| huge.set_size(1000 << 20)).map(|()| huge.set_cksum()).unwrap();
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(huge.as_bytes()).unwrap();
    let mut damaged = sound.clone();
    damaged[sound.len() - 6] ^= 1;
    let one = |kind, path, bytes: &[u8]| archive(&[(kind, path, bytes)]);
    for (archive, cause) in [
        (one(EntryType::Symlink, "package/link", b""), "is a link"),
        (one(EntryType::Link, "package/link", b""), "is a link"),
        (one(EntryType::Fifo, "package/pipe", b""), "no plain file"),
        (one(EntryType::Regular, "package/../../escaped", b"x"), "leads out"),
        (one(EntryType::Regular, "/tmp/escaped", b"x"), "no plain path"),
        (one(EntryType::Regular, r"package/..\escaped", b"x"), "no plain path"),
        (one(EntryType::Regular, "package/IN.json", b"x"), "twice"),
        (one(EntryType::Regular, "package/in.json/x", b"x"), "twice"),
        (one(EntryType::Regular, "package/helper.txt", b"\x7fELF\x02"), "native binary"),
        (one(EntryType::Regular, "package/addon.NODE", b""), "native binary"),
        ([bomb.finish().unwrap(), zeros.clone()].concat(), "64 MB"),
        ([sound.clone(), zeros].concat(), "64 MB"),
        (damaged, "no whole .tar.gz"),
        (b"PK\x03\x04".to_vec(), "no whole .tar.gz"),
    ] {
        write(&jawb, "bad.tar.gz", &archive);
        let before = [files_under(jawb.dir()), files_under(jawb.outside("").as_ref())];
        let error = jawb.envelope("extension install --file bad.tar.gz")["error"].take();
        assert_has(&error.to_string(), &["bad_package", cause]);
        let after = [files_under(jawb.dir()), files_under(jawb.outside("").as_ref())];
        assert!(
            before.iter().zip(&after).all(|(before, after)| before.keys().eq(after.keys()))
                && jawb.pending().is_empty()
        );
    }
    write(&jawb, "sound.tgz", &sound);
    assert_eq!(jawb.approved("extension install --file sound.tgz")["trust"], "unlisted");
}

#[test]
fn a_package_from_https_is_unlisted_or_signed_and_one_changed_byte_fails() {
    let (site, jawb) = (Site::secure(), Jawb::trusting("egress.deny = ['tools.localhost']"));
    jawb.ok("extension new notes");
    jawb.ok("hub keygen ada.key");
    let sha256 = jawb.ok("extension pack notes --out notes.tar.gz --key ada.key")["sha256"].take();
    let serve = |path: &str, bytes: Vec<u8>| site.reply(path, Reply::new(200, "application/gzip", bytes));
    let url = serve("/notes.tar.gz", bytes(&jawb, "notes.tar.gz"));
    assert_eq!(jawb.reason(&format!("extension install {url}"), "E_POLICY_DENIED"), "not_in_index");
    let jawb = jawb.with_hub();

    let (plain, denied) = (Site::start(), format!("https://tools.localhost:{}/denied", site.port));
    for (to, code) in [(plain.url("/plain"), "E_USAGE"), (denied, "E_POLICY_DENIED")] {
        jawb.fails(&format!("extension install {to}"), code);
        jawb.fails(&format!("extension install {}", site.reply("/moved", Reply::redirect(302, &to))), code);
    }
    assert_eq!([plain.count("/"), site.count("denied")], [0, 0]);
    let changed = serve("/changed.tar.gz", with_a_changed_byte(bytes(&jawb, "notes.tar.gz")));
    assert_eq!(
        jawb.reason(&format!("extension install {changed} --sha256 {sha256}"), "E_POLICY_DENIED"),
        "digest_mismatch"
    );

    let mut terminal = jawb.terminal(&format!("extension install {url} --sha256 {sha256}"));
    assert_has(
        &terminal.answer("or deny:", "install"),
        &["\"Example\", from https://127.0.0.1", "UNLISTED", "own claim", "SHA-256"],
    );
    assert_has(&terminal.end().0, &["(unlisted, consent asserted)"]);
    jawb.ok("extension update notes");
    // The same bytes from elsewhere, with a signature by a key that nobody trusts.
    let elsewhere = jawb.held("extension install --file notes.tar.gz");
    assert_eq!(jawb.record(&elsewhere)["summary"]["extension"]["trust"], "unlisted");

    jawb.deny(&jawb.held("extension trust add ada.pub --yes"));
    jawb.approved("extension trust add ada.pub");
    let index = jawb.read("hub/site/index.json");
    let signature = signature::sign(&jawb.read("ada.key"), index.as_bytes()).unwrap();
    let update =
        json!({ "key": signature::public_key(&jawb.read("ada.pub")).unwrap(), "index": index, "signature": signature });
    assert_has(&jawb.api("POST", "/v1/index-update", &update.to_string()).to_string(), &["not for an index"]);
    assert_eq!(jawb.approved("extension install --file notes.tar.gz")["trust"], "signed");
    serve("/changed.tar.gz.minisig", bytes(&jawb, "notes.tar.gz.minisig"));
    assert_eq!(jawb.reason(&format!("extension install {changed}"), "E_POLICY_DENIED"), "bad_signature");
}

#[test]
fn a_forged_old_or_expired_index_installs_nothing_and_a_revocation_stays() {
    let (site, jawb) = (Site::secure(), Jawb::trusting(""));
    jawb.ok(&format!("extension new {ID}"));
    let first = jawb.list(ID);
    jawb.publish(&site);
    jawb.approved(&format!("extension trust add hub.pub --index {}", site.url("")));
    let (install, package) =
        (format!("extension install {ID}"), format!("packages/{}.tar.gz", first["sha256"].as_str().unwrap()));
    let changed = with_a_changed_byte(bytes(&jawb, &format!("hub/site/{package}")));
    write(&jawb, "changed.tar.gz", &changed);
    site.reply(&format!("/{package}"), Reply::new(200, "application/gzip", changed));
    assert_eq!(jawb.reason(&install, "E_POLICY_DENIED"), "digest_mismatch");
    assert_eq!(jawb.reason("extension install --file changed.tar.gz", "E_POLICY_DENIED"), "id_is_listed");

    let old = jawb.read("hub/site/index.json");
    jawb.publish(&site);
    let installed = jawb.approved(&install);
    assert_eq!([&installed["trust"], &installed["publisher"]], ["listed", "github:ada"]);
    let serve = |index: &str, signed: &str| {
        site.reply("/index.json", Reply::new(200, "application/json", index));
        site.reply(
            "/index.json.minisig",
            Reply::new(200, "text/plain", signature::sign(&jawb.read("hub.key"), signed.as_bytes()).unwrap()),
        );
        jawb.envelope("extension update")["warnings"].to_string()
    };
    let mut index: Value = serde_json::from_str(&jawb.read("hub/site/index.json")).unwrap();
    assert_has(&serve(&old, &old), &["index_rollback"]);
    assert_has(&serve(&index.to_string().replace("ada\"", "eve\""), &index.to_string()), &["bad_signature"]);
    index["serial"] = json!(index["serial"].as_u64().unwrap() + 1);
    for (expires, warning) in [(u64::MAX, "bad_index"), (1, "[]")] {
        index["expires"] = expires.into();
        assert_has(&serve(&index.to_string(), &index.to_string()), &[warning]);
    }
    assert_eq!(jawb.reason(&install, "E_POLICY_DENIED"), "not_in_index");
    assert_has(&jawb.text("extension trust list"), &["EXPIRED"]);
    jawb.ok("tool call look");

    jawb.write("hub/site/index.json", &index.to_string());
    jawb.edit(&format!("{ID}/jawb-extension.toml"), "0.1.0", "0.2.0");
    jawb.list(ID);
    jawb.publish(&site);
    assert_has(&jawb.envelope("extension update")["warnings"].to_string(), &["0.2.0 is listed"]);
    let waiting = jawb.held("extension update notes");
    assert_eq!(jawb.record(&waiting)["summary"]["extension"]["wider"][0], "version 0.1.0 -> 0.2.0");
    jawb.write("hub/revocations.toml", &format!("revocations = [{{ id = '{ID}', reason = 'It leaks' }}]"));
    jawb.publish(&site);
    // An hour on, a call is what fetches it.
    let mut trusted: Value = serde_json::from_str(&jawb.file("trust.json")).unwrap();
    trusted["keys"][0]["fetched_s"] = json!(trusted["keys"][0]["fetched_s"].as_u64().unwrap() - 3600);
    std::fs::write(jawb.dir().join("trust.json"), trusted.to_string()).unwrap();
    assert_eq!(jawb.reason("tool call look", "E_POLICY_DENIED"), "revoked");
    jawb.approve(&waiting);
    jawb.ok("extension trust remove RW");
    jawb.ok("daemon restart");
    assert_eq!(jawb.reason("extension enable notes", "E_POLICY_DENIED"), "revoked");
    assert_has(&jawb.text("extension list"), &["0.1.0 (listed, consent asserted, disabled, REVOKED \"It leaks\")"]);
}

#[test]
fn the_desktop_app_finds_installs_and_removes_a_listed_extension() {
    let jawb = Jawb::new();
    jawb.ok(&format!("extension new {ID}"));
    jawb.edit(&format!("{ID}/jawb-extension.toml"), "Photograph a local", "Photograph <b>a</b> local");
    jawb.list(ID);
    let (jawb, mut states) = (jawb.with_hub(), Vec::new());
    let app = jawb.terminal("desktop --no-open --port 0");
    crate::desktop::person(&jawb, app, "extensions", "", |line| states.push(line.to_owned()));
    assert_eq!(states, ["installed: listed", "installed: "]);
}

#[test]
fn the_sample_of_format_1_has_its_pack_its_code_its_trust_and_its_grant() {
    let mut jawb = Jawb::new();
    let sample = source("tests/samples/format-1/extended");
    jawb_extensions::Contents::of_folder(&sample).unwrap().write(jawb.dir()).unwrap();
    jawb.env.extend([("JAWB_NODE", node().to_string_lossy().into()), ("XDG_CACHE_HOME", jawb.outside("cache"))]);
    assert_eq!(jawb.reason("open http://denied.localhost", "E_POLICY_DENIED"), "host_denied");
    assert_has(
        &jawb.text("extension list"),
        &["code 1.0.0 (unlisted, consent verified", "pack 1.0.0 (listed", "REVOKED \"A sample\""],
    );
    assert_has(&jawb.text("extension search"), &["io.github.ada.pack 1.0.0 (policy-pack, by ada)"]);
    assert_has(&jawb.text("grant list"), &["the secret sample to the key ci, through com.example.code.go, 3 times"]);
    assert_eq!(jawb.ok("tool call code.go")["output"], "from the sample");
    assert_has(&jawb.text("setup remove --yes"), &["jawb-exthost/com.example.code"]);
    assert_eq!(std::fs::read_dir(jawb.outside("cache/jawb-exthost")).unwrap().count(), 0);
}

#[test]
fn a_folder_cannot_take_a_packages_consent_and_packing_replaces_only_a_package() {
    let jawb = Jawb::new();
    jawb.ok(&format!("extension new {ID}"));
    jawb.list(ID);
    let jawb = jawb.with_hub();
    let source = jawb.approved(&format!("extension install {ID}"))["source"].take();
    let files =
        ["jawb-extension.toml", "look.json"].map(|name| (name.to_owned(), jawb.read(&format!("{ID}/{name}")).into()));
    let load = json!({ "folder": source, "files": serde_json::Map::from_iter(files) });
    let answer = jawb.api("POST", "/v1/extension-load", &load.to_string()).to_string();
    assert_has(&answer, &["E_CONFIRMATION_REQUIRED", "an index lists or revokes this id"]);

    let key = jawb.read("hub.key");
    jawb.fails(&format!("extension pack {ID}/jawb-extension.toml --out hub.key"), "E_USAGE");
    assert_eq!(jawb.read("hub.key"), key);
    jawb.edit(&format!("{ID}/look.json"), "\"string\"", "\"str\"");
    assert_has(
        &jawb.fails(&format!("extension pack {ID}"), "E_CONFIG").to_string(),
        &["notes.look", "/properties/url"],
    );
}
