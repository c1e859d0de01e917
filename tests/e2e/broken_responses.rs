//! A response that breaks off, never ends or outlasts the deadline is never given as whole.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;

use tokio_rustls::rustls::{ServerConnection, StreamOwned};

use crate::support::*;

const FILE_HEAD: &str = "HTTP/1.1 200 OK\r\nContent-Disposition: attachment; filename=a.csv\r\nConnection: close\r\n";

/// Reads the head of a request, and says whether there was one.
fn has_request(client: impl Read) -> bool {
    BufReader::new(client).lines().map_while(Result::ok).any(|line| line.is_empty())
}

/// Starts a server that leaves the response to the first request to `respond`, and returns its address.
fn serve_once(respond: impl FnOnce(TcpStream) + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        respond(listener.incoming().flatten().find(|stream| has_request(stream)).unwrap());
    });
    url
}

fn half_a_page(mut stream: impl Write) {
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 9000";
    write!(stream, "{head}\r\n\r\n<p>{}", "First half. ".repeat(200)).unwrap();
}

fn reset(stream: TcpStream) {
    tokio::net::TcpSocket::from_std_stream(stream).set_zero_linger().unwrap();
}

/// Waits until some of the only download has arrived, and returns its id.
fn arriving_download(jawb: &Jawb) -> String {
    until("some of the download has arrived", || {
        let download = jawb.ok("downloads list")["downloads"][0].clone();
        (download["size"].as_u64()? > 0).then(|| download["id"].as_str().unwrap().to_owned())
    })
}

#[test]
fn a_file_without_a_length_is_whole_after_a_close_and_not_after_a_reset() {
    let jawb = Jawb::new();
    let (go_on, may_go_on) = mpsc::channel();
    let broken = serve_once(move |mut stream| {
        write!(stream, "{FILE_HEAD}\r\n{}", "a,b\n".repeat(5000)).unwrap();
        may_go_on.recv().unwrap();
        reset(stream);
    });
    std::thread::scope(|scope| {
        let saving = scope.spawn(|| jawb.reason(&format!("download {broken} --out a.csv"), "E_NAVIGATION"));
        arriving_download(&jawb);
        go_on.send(()).unwrap();
        assert_eq!(saving.join().unwrap(), "download_failed");
    });
    assert!(!std::path::Path::new(&jawb.outside("a.csv")).exists());

    let closed = serve_once(|mut stream| write!(stream, "{FILE_HEAD}\r\na,b").unwrap());
    jawb.ok(&format!("download {closed} --out a.csv"));
    assert_eq!(jawb.read("a.csv"), "a,b");
}

#[test]
fn a_reset_by_a_server_whose_certificate_is_trusted_fails_its_download_too() {
    let jawb = Jawb::trusting("");
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());
    std::thread::scope(|scope| {
        let saving = scope.spawn(|| jawb.reason(&format!("download {url}"), "E_NAVIGATION"));
        let accept = |client| StreamOwned::new(ServerConnection::new(tls_config().into()).unwrap(), client);
        let mut clients = listener.incoming().flatten().map(accept);
        let mut client = clients.find_map(|mut client| has_request(&mut client).then_some(client)).unwrap();
        write!(client, "{FILE_HEAD}\r\n{}", "a,b\n".repeat(5000)).and_then(|()| client.flush()).unwrap();
        arriving_download(&jawb);
        reset(client.sock);
        assert_eq!(saving.join().unwrap(), "download_failed");
    });
}

#[test]
fn a_download_that_outlasts_its_deadline_goes_on_and_can_be_saved() {
    let (_site, jawb) = visit_alone("<p>Start");
    let start = "a,b\n".repeat(5000);
    let whole = format!("{start}end");
    let (go_on, may_go_on) = mpsc::channel();
    let url = serve_once(move |mut stream| {
        write!(stream, "{FILE_HEAD}\r\n{start}").unwrap();
        may_go_on.recv().unwrap();
        write!(stream, "end").unwrap();
    });
    let error = jawb.fails(&format!("download {url} --timeout-ms 10000"), "E_TIMEOUT");
    let id = arriving_download(&jawb);
    assert_has(&error.to_string(), &[&format!("downloads save {id}"), "goes on"]);
    go_on.send(()).unwrap();
    jawb.ok(&format!("downloads save {id} --out a.csv"));
    assert_eq!(jawb.read("a.csv"), whole);
}

#[test]
fn a_page_that_breaks_off_comes_with_a_warning() {
    let jawb = Jawb::reused();
    for command in ["open", "read"] {
        // Chromium drops what it has not parsed when a connection breaks. The frame's request shows that the text is parsed.
        let site = Site::start();
        let url = serve_once(move |mut stream| {
            half_a_page(&mut stream);
            write!(stream, "<iframe src={} hidden></iframe>", site.url("/parsed")).unwrap();
            site.first("/parsed");
        });
        let answer = jawb.envelope(&format!("{command} {url}")).to_string();
        assert_has(&answer, &["First half", "W_TRUNCATED", "the connection broke"]);
    }
    assert_eq!(jawb.warnings("read"), ["W_TRUNCATED"]);
}

#[test]
fn a_large_page_that_keeps_arriving_is_stopped_and_its_start_is_given() {
    let jawb = Jawb::reused();
    let (note_close, closed) = mpsc::channel();
    let url = serve_once(move |mut stream| {
        let lines = "<br hidden>".repeat(50_000) + &"<p style=height:9000px>Line".repeat(30) + "<p>Far";
        let filler = lines + &format!("<!--{}-->", "x".repeat(1 << 20)).repeat(5);
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<h1>Top</h1>{filler}").unwrap();
        let _ = std::io::copy(&mut stream, &mut std::io::sink());
        note_close.send(()).unwrap();
    });
    assert_has(&jawb.envelope(&format!("open {url}")).to_string(), &["Top", "W_TRUNCATED", "4 MB"]);
    until("the server's connection has closed", || closed.try_recv().ok());
    let reading = jawb.envelope("read --full").to_string();
    assert_has(&reading, &["Top", "only its start"]);
    assert_lacks(&reading, &["Far"]);
}

#[test]
fn a_slow_page_that_grows_large_after_the_answer_is_stopped_then() {
    let jawb = Jawb::reused();
    let (go_on, may_go_on) = mpsc::channel();
    let (note_close, closed) = mpsc::channel();
    let url = serve_once(move |mut stream| {
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<h1>Top</h1>{}", " ".repeat(2000)).unwrap();
        may_go_on.recv().unwrap();
        let _ = write!(stream, "{}", format!("<!--{}-->", "x".repeat(1 << 20)).repeat(5));
        let _ = std::io::copy(&mut stream, &mut std::io::sink());
        note_close.send(()).unwrap();
    });
    let warnings = jawb.warnings(&format!("open {url}")).join(" ");
    assert_has(&warnings, &["W_STILL_LOADING"]);
    assert_lacks(&warnings, &["W_TRUNCATED"]);
    go_on.send(()).unwrap();
    until("the server's connection has closed", || closed.try_recv().ok());
    assert_has(&jawb.envelope("observe").to_string(), &["Top", "W_TRUNCATED", "4 MB"]);
}

#[test]
fn a_form_that_a_slow_page_has_sent_is_not_cut_off_when_that_page_grows_large() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let answer = site.withhold("/save", Reply::html("<h1>Saved</h1>"));
    let url = serve_once(move |mut stream| {
        let form = format!("<form method=post action={}><button>Save note</button></form>", site.url("/save"));
        write!(stream, "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{form}{}", " ".repeat(2000)).unwrap();
        site.first("/save");
        let filler = format!("<!--{}-->", "x".repeat(1 << 20)).repeat(18);
        // The buffers on the way are smaller than this, so Chromium has over 4 MB once it has been written.
        let _ = write!(stream, "{filler}");
        answer();
        let _ = std::io::copy(&mut stream, &mut std::io::sink());
    });
    jawb.ok(&format!("open {url}"));
    assert_has(&jawb.text("click --text 'Save note'"), &["heading \"Saved\""]);
}

#[test]
fn a_file_that_is_too_large_to_read_is_refused_before_it_has_arrived() {
    let jawb = Jawb::reused();
    for size in [150_000_000_u64, 3_000_000_000] {
        let (note_close, closed) = mpsc::channel();
        let url = serve_once(move |mut stream| {
            write!(stream, "{FILE_HEAD}Content-Length: {size}\r\n\r\n{}", "a,b\n".repeat(5000)).unwrap();
            let _ = std::io::copy(&mut stream, &mut std::io::sink());
            note_close.send(()).unwrap();
        });
        assert_has(jawb.fails(&format!("read {url}"), "E_LIMIT")["message"].as_str().unwrap(), &["100 MB"]);
        until("the server's connection has closed", || closed.try_recv().ok());
    }
}

#[test]
fn a_frame_that_breaks_off_comes_with_a_warning() {
    for host in ["127.0.0.1", "localhost"] {
        let url = serve_once(half_a_page).replace("127.0.0.1", host);
        let (_site, jawb) = visit(&format!("<iframe src={url}></iframe>"));
        for command in ["read", "scroll down"] {
            assert_has(&jawb.envelope(command).to_string(), &["W_TRUNCATED", "a frame's connection broke"]);
        }
    }
}
