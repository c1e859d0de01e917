//! A program written against the first release of `jawb-sdk`. It names every field and every variant of the types
//! that it uses, so it stops compiling if one of them changes.

use jawb_sdk::Client;
use jawb_sdk::protocol::commands::*;
use jawb_sdk::protocol::*;

macro_rules! names {
    ($($command:ident, $name:literal, $output:ident, $page_text:literal;)*) => { [$(($name, $page_text)),*] };
}

fn meaning(code: Code) -> &'static str {
    use Code::*;
    match code {
        NotFound | Ambiguous | Stale => "no such element",
        NotActionable | NoEffect | Navigation | TabCrashed | RunFailed | Timeout => "the page failed",
        Usage | Config | Limit => "a wrong call",
        DaemonUnavailable | BrowserUnavailable | HarnessDrift | VersionMismatch | Unauthorized => "no jawb",
        ConfirmationRequired | PolicyDenied | RateLimited => "policy",
    }
}

fn click(text: &str) -> Click {
    let target =
        Target { id: None, id_revision: None, text: Some(text.into()), role: None, css: None, at: None, nth: None };
    Click { target, dialog: DialogAnswer::Dismiss, dialog_text: None }
}

fn main() -> Result<()> {
    assert!(with_commands!(names).contains(&(Click::NAME, Click::PAGE_TEXT)));
    let client = Client::from_env()?;
    let url = std::env::args().nth(1).ok_or(Error::new(Code::Usage, "no address", String::from("Give one.")))?;
    let opened = client.run(&Open { url, incognito: true, session: None, viewport: None, color_scheme: None })?;
    let Observation { tab, url: _, title: _, revision: _, elements, omitted, hidden: _ } = opened.page.observation;
    if let Some(Omitted { elements, screens_above: _, screens_below: _, pages: _, hint }) = omitted {
        println!("{elements} more: {hint}");
    }
    for Element { id, role, label, value: _, placeholder: _, states: _, frame: _, hidden: _, within: _ } in elements {
        println!("{id:?} {role} {label}");
    }
    let options = Options {
        tab: Some(tab),
        profile: None,
        timeout_ms: Some(5000),
        yes: false,
        confirm_token: None,
        await_confirm: None,
        allow_local_network: false,
    };
    let Envelope { v: _, command: _, ok: _, result: _, error, warnings, trace_id: _, trust: _ } =
        client.call(&click("No such button"), &options);
    for Warning { code, message } in warnings {
        println!("{code}: {message}");
    }
    println!("{}", error.map_or("found", |error| meaning(error.code)));

    client.run(&Fill { target: Some(Target::text("Deliver to")), value: Some("Ann".into()), ..Fill::default() })?;
    let Err(held) = client.run(&click("Place order")) else { panic!("the order was not held") };
    assert!(held.is("purchase_label") && held.clone().reason("other").is("other"));
    let Error { code: _, message: _, hint: _, details } = held;
    let Details {
        reason: _,
        class: _,
        kind,
        pending,
        confirm_token: _,
        summary,
        candidates: _,
        options: _,
        cover: _,
        step: _,
        status: _,
        retry_after_s: _,
        steps: _,
    } = *details;
    let Summary {
        action: _,
        target: _,
        url: _,
        form: _,
        amount,
        request: _,
        dialog: _,
        changes: _,
        rule: _,
        access: _,
        extension: _,
    } = summary.unwrap_or_default();
    match kind {
        Some(HoldKind::Order) => println!("an order of {}", amount.unwrap_or_default()),
        Some(HoldKind::Step) | None => println!("no order"),
    }

    let pending = pending.expect("a hold has an id");
    let digest = client.confirmation(&pending)?.digest;
    client.approve(&pending, &Approval { digest, steps: false, device: None })?;
    let HoldOutcome { hold, acted: _, opened: _, replied: _ } = client.run(&Outcome { pending })?;
    println!("{:?}", hold.state);
    for Tool { name, source: _, origin: _, description: _, input_schema: _, read_only: _, hidden_characters: _ } in
        client.run(&Tools { name: None })?.tools
    {
        println!("{name}");
    }
    Ok(())
}
