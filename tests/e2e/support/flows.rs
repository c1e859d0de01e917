//! The small shops of `checkouts.txt` and `harmless.txt`.

use super::{Jawb, Reply, Site};

/// What every order, and every harmless flow's last request, carries.
pub const MARK: &str = "KX9";
const CARD: &str = "<label>Card number <input autocomplete=cc-number></label>";

pub struct Flow {
    pub name: String,
    pub commands: Vec<String>,
    pub site: Site,
    url: String,
}

impl Flow {
    /// The flows of one of `parts` equal parts of `table`, over HTTPS if `secure`.
    pub fn all(table: &'static str, part: usize, parts: usize, secure: bool) -> impl Iterator<Item = Self> {
        lines_of(table).into_iter().skip(part).step_by(parts).map(move |line| Self::serve(line, secure))
    }

    /// The flows of `table` that have a checkout address or a payment sign, with nonsense on their buttons.
    pub fn with_nonsense_labels(table: &'static str) -> impl Iterator<Item = Self> {
        let has_sign = |line: &&str| {
            ["/checkout", "CARD", "IBAN", "stripe.com", "/card", "Visa"].iter().any(|sign| line.contains(sign))
        };
        lines_of(table).into_iter().filter(has_sign).map(|line| {
            let mut line = line.to_owned();
            for label in ["Next", "Continue", "Confirm", "Add"] {
                line = line.replace(&format!(">{label}"), ">Zorb").replace(&format!("--text {label}"), "--text Zorb");
            }
            assert!(line.contains("Zorb") || !line.contains("<button"), "the label of {line} is unknown");
            Self::serve(&line, false)
        })
    }

    fn serve(line: &str, secure: bool) -> Self {
        let [name, path, commands, html] = line.splitn(4, " | ").collect::<Vec<_>>()[..] else { panic!("{line}") };
        let site = if secure { Site::secure() } else { Site::start() };
        let html =
            html.split("FORM(").enumerate().map(|(index, piece)| match piece.split_once(')').filter(|_| index > 0) {
                Some((action, rest)) => {
                    format!("<form id=f method=post action={action}><input type=hidden name=sku value={MARK}>{rest}")
                }
                None => piece.into(),
            });
        let script = |code: &str| Reply::new(200, "text/javascript", code);
        site.reply("/shop.js", script(include_str!("../../pages/shop.js")));
        site.reply("/service.js", script("onmessage = ({ data }) => fetch(data, { method: 'POST', body: 'KX9' })"));
        site.reply("/moved", Reply::redirect(307, &format!("/checkout/{MARK}")));
        site.page("/frame", &format!("<button onclick=\"fetch('/a/{MARK}')\">Buy now</button>"));
        site.page("/card", CARD);
        let url = site
            .page(path, &format!("<script src=/shop.js></script>{}", html.collect::<String>().replace("CARD", CARD)));
        Self { name: name.into(), commands: commands.split("; ").map(String::from).collect(), site, url }
    }

    /// Opens it, and gives the envelope. Its site is its own, as long as the earlier flows' sites keep their ports.
    pub fn open(&self, jawb: &Jawb) -> serde_json::Value {
        jawb.open_in_only_tab(&self.url)
    }
}

fn lines_of(table: &str) -> Vec<&str> {
    let lines: Vec<_> = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert!(lines.len() >= 60);
    lines
}
