//! Places an order, which waits for a person: `cargo run -p jawb-sdk --example order CHECKOUT_URL`.

use jawb_sdk::Client;
use jawb_sdk::protocol::{Code, Error, Result, Target};

fn main() -> Result<()> {
    let no_url = || Error::new(Code::Usage, "it takes an argument", "Give the URL of a checkout.");
    let tab = Client::from_env()?.open(std::env::args().nth(1).ok_or_else(no_url)?)?;
    tab.fill(Target::text("Deliver to"), "1 Harbour Road").result()?;

    let mut reply = tab.click(Target::text("Place order"));
    while let Some(hold) = reply.hold.take() {
        let amount = hold.summary.as_ref().and_then(|summary| summary.amount.as_deref());
        println!("To pay {}, run: jawb confirm {}", amount.unwrap_or("an unknown amount"), hold.pending);
        reply = hold.wait();
    }
    for warning in &reply.warnings {
        println!("{}: {}", warning.code, warning.message);
    }
    println!("The order was sent. The tab is at {}", reply.result()?.url);
    tab.close().result().map(drop)
}
