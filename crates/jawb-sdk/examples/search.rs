//! Searches a site, and prints the page that it arrives at: `cargo run -p jawb-sdk --example search URL WORDS`.

use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{Close, Fill, Open, Press};
use jawb_sdk::protocol::{Code, Error, Result, Target};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [url, words] = &arguments[..] else {
        return Err(Error::new(Code::Usage, "it takes two arguments", "Give a URL and what to search for."));
    };
    // An agent of its own has a current tab of its own.
    let client = Client::from_env()?.agent("search-example");
    let opened = client.run(&Open { url: url.clone(), incognito: true, ..Open::default() })?;

    let elements = opened.page.observation.elements;
    let field = elements.iter().find(|element| ["searchbox", "textbox"].contains(&&*element.role));
    let id = field.and_then(|field| field.id);
    let id = id.ok_or_else(|| Error::new(Code::NotFound, "the page has no search box", "Give another URL."))?;

    client.run(&Fill { target: Some(Target::id(id)), value: Some(words.clone()), ..Fill::default() })?;
    print!("{}", client.run(&Press { key: "Enter".into(), ..Press::default() })?.diff);
    client.run(&Close::default()).map(drop)
}
