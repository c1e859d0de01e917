//! Says which labels the gate takes for a purchase. `scripts/order-words` measures with it.
//!
//! Each line of input is a role (`button` or `link`), a tab and a label. Each line of output is `order` or `other`.

use std::io::{self, Write};

use jawb_policy::classify;
use jawb_policy::purchase::page::Page;
use jawb_protocol::facts::{ActFacts, Control};

fn main() -> io::Result<()> {
    let page = Page::default();
    let mut output = io::stdout().lock();
    for line in io::stdin().lines() {
        let line = line?;
        let (role, label) = line.split_once('\t').unwrap_or(("button", &line));
        let href = (role == "link").then(|| "https://shop.example/next".to_owned());
        let control = Control { role: role.into(), labels: vec![label.into()], href, ..Control::default() };
        let ruling = classify::act(&ActFacts { activates: vec![control], ..ActFacts::default() }, &page);
        writeln!(output, "{}", if ruling.is_order() { "order" } else { "other" })?;
    }
    Ok(())
}
