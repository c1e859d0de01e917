use jawb_protocol::facts::{Body, Request, Signs};
use jawb_protocol::{Class, HoldKind};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::always::Operation;
use crate::classify::{self, Demand};
use crate::purchase::allowance::Allowance;
use crate::purchase::judge::{Cause, Situation, Verdict, judge};
use crate::purchase::page::{Page, Stage};
use crate::purchase::request::ExaminedRequest;

const SHOP: &str = "https://shop.example/checkout";
const LABELS: [&str; 7] = ["Place order", "Reserve seat", "Save", "Continue", "Search", "Sign in", "Confirm"];
const HOSTS: [&str; 4] = ["shop.example", "api.shop.example", "ads.example", "127.0.0.1"];
const PATHS: [&str; 7] = ["/seats/7/hold", "/checkout", "/orders", "/graphql", "/collect", "/status", "/cart/add"];
const BODIES: [&str; 4] = ["a=1", "card=4242424242424242", "action=place_order", r#"{"query":"{ cart }"}"#];

fn some(of: &[&'static str]) -> impl Strategy<Value = Vec<String>> + use<> {
    vec(select(of.to_vec()).prop_map(String::from), 0..4)
}

fn pack() -> impl Strategy<Value = Pack> {
    let calls = ["/seats/*/hold", "shop.example/graphql", "*.shop.example/*", "/*", "/orders", "/*/*"];
    let rules = ["upload", "submit@shop.example", "keys", "ads.example", "tool:a.*", "read"];
    let lists = (some(&["reserve", "save", "place order", "in"]), some(&calls), some(&HOSTS), some(&rules));
    lists.prop_map(|(purchase_phrases, order_calls, deny_hosts, always_confirm)| Pack {
        purchase_phrases,
        order_calls,
        deny_hosts,
        always_confirm,
    })
}

fn button(label: &str) -> Control {
    Control { role: "button".into(), labels: vec![label.into()], ..Control::default() }
}

fn form() -> impl Strategy<Value = Form> {
    (select(&LABELS[..]), select(&PATHS[..])).prop_map(|(label, path)| Form {
        action: format!("https://shop.example{path}"),
        method: "post".into(),
        buttons: vec![button(label)],
        ..Form::default()
    })
}

fn facts() -> impl Strategy<Value = ActFacts> {
    (select(&LABELS[..]), proptest::option::of(form()), any::<[bool; 2]>()).prop_map(
        |(label, sends, [uploads, script])| ActFacts {
            activates: vec![button(label)],
            sends,
            uploads,
            script,
            ..ActFacts::default()
        },
    )
}

fn request() -> impl Strategy<Value = Request> {
    let parts =
        (select(&["GET", "POST"][..]), select(&HOSTS[..]), select(&PATHS[..]), select(&BODIES[..]), any::<u32>());
    parts.prop_map(|(method, host, path, body, id)| Request {
        id: id.to_string(),
        method: method.into(),
        url: format!("https://{host}{path}"),
        body: Body::Bytes(body.into()),
        ..Request::default()
    })
}

fn examined(request: &Request, pack: &Pack) -> ExaminedRequest {
    ExaminedRequest::new(request, pack).unwrap()
}

/// What is never sent is stricter than what a person may let through.
fn strictness(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Pass => 0,
        Verdict::Hold(HoldKind::Step, _) => 1,
        Verdict::Hold(HoldKind::Order, _) => 2,
        Verdict::Drop | Verdict::Refuse => 3,
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_pack_weakens_the_ruling_on_an_act(pack in pack(), facts in facts()) {
        let plain = classify::act(&facts, &Page::new(SHOP, &Signs::default(), &Pack::default()));
        let raised = pack.raise(plain, &facts);
        prop_assert!(raised == plain || matches!(raised.demand, Demand::Approval(_)));
    }

    #[test]
    fn no_pack_weakens_the_verdict_on_a_request(
        pack in pack(), request in request(), act in proptest::option::of(facts()), forms in vec(form(), 0..3),
        stage in select(&[Stage::Outside, Stage::Checkout, Stage::Paying(Reason::PaymentFields)][..]),
        [follows_checkout, steps_approved, is_only_a_step] in any::<[bool; 3]>(),
    ) {
        let signs = Signs { forms, ..Signs::default() };
        let cause = act.as_ref().map_or(Cause::Timer, |facts| Cause::Press { facts, is_only_a_step, is_recent: true });
        let [plain, raised] = [&Pack::default(), &pack].map(|pack| {
            let page = Page::new(SHOP, &signs, pack);
            judge(&examined(&request, pack), Situation { page: &page, stage, cause, follows_checkout, steps_approved })
        });
        prop_assert!(strictness(raised) >= strictness(plain), "{plain:?} became {raised:?}");
    }

    #[test]
    fn no_pack_widens_what_an_approved_order_covers(pack in pack(), requests in vec(request(), 1..8)) {
        let first_not_covered = |pack: &Pack| {
            let mut allowance = Allowance::default();
            requests.iter().take_while(|request| allowance.admit(&examined(request, pack))).count()
        };
        prop_assert!(first_not_covered(&pack) <= first_not_covered(&Pack::default()));
    }

    #[test]
    fn no_pack_weakens_a_setting(pack in pack(), earlier in pack(), allow in proptest::option::of(some(&HOSTS))) {
        let mut plain = earlier.over(&Settings::default());
        plain.hosts.allow = allow.map(|hosts| hosts.iter().filter_map(|host| HostPattern::parse(host)).collect());
        let raised = pack.over(&plain);
        for host in HOSTS {
            let urls = vec![format!("https://{host}")];
            let operation = Operation { classes: vec![Class::Submit], urls, ..Operation::default() };
            let [before, after] = [&plain, &raised].map(|settings| {
                let is_barred = settings.hosts.check_host(&canonical(host).unwrap(), false).is_err();
                (is_barred, settings.always_confirm.iter().any(|rule| rule.holds(&operation)))
            });
            prop_assert!(after.0 >= before.0 && after.1 >= before.1);
        }
        let Settings { pack, always_confirm, hosts, .. } = plain.clone();
        prop_assert_eq!(&raised.hosts.allow, &hosts.allow);
        prop_assert_eq!(Settings { pack, always_confirm, hosts, ..raised }, plain);
    }
}

#[test]
fn a_call_is_listed_by_its_host_and_its_whole_path() {
    let pack = Pack { order_calls: vec!["*.Shop.example/seats/*/hold".into(), "/book".into()], ..Pack::default() };
    for (url, is_listed) in [
        ("https://api.shop.example/seats/7/HOLD/?a=1", true),
        ("https://api.shop.example/seats/7/%68old", true),
        ("https://other.example/book", true),
        ("https://other.example/seats/7/hold", false),
        ("https://api.shop.example/seats/hold", false),
    ] {
        assert_eq!(pack.lists_call(&url.parse().unwrap()), is_listed, "{url}");
    }
    let wrong = Pack { order_calls: vec!["https://shop.example/book".into()], ..Pack::default() };
    assert_eq!((pack.fault(), wrong.fault().unwrap().0), (None, "order_calls"));
}
