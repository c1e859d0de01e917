//! What an address says about a checkout. Only whole segments match, so `git-checkout` is not a checkout.

use url::{Host, Url};

use super::calls::CALLS;
use super::content::segments;
use crate::address::{self, Zone};

/// The registrable domain of `url`. On loopback, where every site has the same name, it is the host and the port.
pub fn site_of(url: &Url) -> Option<String> {
    let host = address::canonical(url.host_str()?)?;
    match &host {
        _ if is_loopback(url) => Some(format!("{host}:{}", url.port_or_known_default()?)),
        Host::Domain(name) => Some(psl::domain_str(name).unwrap_or(name).into()),
        _ => Some(host.to_string()),
    }
}

/// Like [`site_of`], for an address that has not been parsed.
pub fn site(url: &str) -> Option<String> {
    site_of(&url.parse().ok()?)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    let addresses = url.host_str().and_then(address::canonical).and_then(|host| address::literal(&host));
    addresses.is_some_and(|addresses| addresses.iter().all(|ip| address::zone(*ip) == Zone::Loopback))
}

/// The parameters of the query that say where a request goes, such as `route=checkout/confirm`.
pub(crate) fn routing_parameters(url: &Url) -> impl Iterator<Item = (String, String)> {
    url.query_pairs().into_owned().filter(|(name, _)| CALLS.parameters.routing.contains(name))
}

/// Whether the query has a parameter that neither routes the request nor is known only to choose what is shown.
pub(crate) fn carries_data(url: &Url) -> bool {
    let is_known = |name: &String| CALLS.parameters.routing.contains(name) || CALLS.parameters.viewing.contains(name);
    url.query_pairs().any(|(name, _)| !is_known(&name.to_lowercase()) && !name.starts_with("utm_"))
}

/// `url` for a person to read: without credentials, and of its query only the parameters that route it.
pub fn shown(url: &str) -> String {
    let Ok(url) = Url::parse(url) else { return String::new() };
    let place = format!("{}{}", url.origin().ascii_serialization(), url.path());
    let routing: Vec<String> = routing_parameters(&url).map(|(name, value)| format!("{name}={value}")).collect();
    if routing.is_empty() { place } else { format!("{place}?{}", routing.join("&")) }
}

/// The parts of an address that say where it leads: its path, each routing parameter, and an app's route in its
/// fragment. Each is a list of segments without their extensions, hyphens and underscores.
fn routes(url: &Url) -> Vec<Vec<String>> {
    let stem = |segment: &String| segment.split('.').next().unwrap_or_default().replace(['-', '_'], "");
    let stems_of = |path: &str| segments(path).iter().map(stem).collect();
    let mut routes = vec![stems_of(url.path())];
    for (_, route) in routing_parameters(url) {
        // `checkout_process` and `checkout/cart.add` each name a path.
        routes.push(stems_of(&route.replace("checkout_", "checkout/").replace(['.', '|'], "/")));
    }
    let fragment = url.fragment().unwrap_or_default().trim_start_matches('!');
    if fragment.starts_with('/') {
        routes.push(stems_of(fragment.split('?').next().unwrap_or_default()));
    }
    routes
}

/// The segments of all the [`routes`] of an address.
fn stems(url: &Url) -> Vec<String> {
    routes(url).concat()
}

fn has_stem(url: &Url, list: &[String]) -> bool {
    stems(url).iter().any(|stem| list.contains(stem))
}

/// Whether `url` is in a shop's back office. The pages on which its owner pays for the shop are not.
pub(crate) fn is_back_office(url: &Url) -> bool {
    has_stem(url, &CALLS.paths.back_office) && !has_stem(url, &CALLS.paths.billing)
}

/// Whether `url` is a cart, which many shops keep under `/checkout`.
pub(crate) fn is_cart(url: &Url) -> bool {
    let only_shows = |stem: &&String| matches!(stem.as_str(), "index" | "show" | "view");
    stems(url).iter().rfind(|stem| !only_shows(stem)).is_some_and(|last| CALLS.paths.cart.contains(last))
}

/// Whether `url` is the page of a checkout on which a delivery is chosen.
pub(crate) fn is_delivery(url: &Url) -> bool {
    stems(url).last().is_some_and(|last| CALLS.paths.delivery.contains(last))
}

/// Whether `url` is the page that a shop shows once an order is placed.
pub(crate) fn is_receipt(url: &Url) -> bool {
    has_stem(url, &CALLS.paths.receipt)
}

pub(crate) fn is_checkout(url: &Url) -> bool {
    if url.domain().is_some_and(|host| host.starts_with("checkout.") && host.matches('.').count() > 1) {
        return true;
    }
    let stems = stems(url);
    let Some(position) = stems.iter().position(|stem| CALLS.paths.checkout.contains(stem)) else { return false };
    // After the owner, the repository, the view and the branch, the rest of a code host's path is the name of a file.
    let before_branch = &stems[..position.saturating_sub(1)];
    let is_file_name = before_branch.iter().skip(2).any(|stem| CALLS.paths.repository.contains(stem));
    !is_file_name && !is_back_office(url)
}

/// Whether a write to `url` places an order. `/tasks/order` only sorts a list, and `/admin/orders` edits placed orders.
pub(crate) fn is_order(url: &Url) -> bool {
    let routes = routes(url);
    (1..=routes.len()).any(|count| ends_in_order(url, &routes[..count].concat()))
}

fn ends_in_order(url: &Url, stems: &[String]) -> bool {
    let Some((last, before)) = stems.split_last() else { return false };
    if last.starts_with("order") && is_back_office(url) {
        return false;
    }
    let is_api_prefix = |stem: &String| {
        ["api", "rest", "shop", "store", "cart", "checkout"].contains(&stem.as_str()) || stem.len() <= 2
    };
    CALLS.paths.order.contains(last) && (last != "order" || before.last().is_none_or(is_api_prefix))
}

/// Whether `url` is the last page or request of a checkout.
pub(crate) fn is_final(url: &Url) -> bool {
    let matches = |stem: &String, word: &String| {
        stem == word || (word.len() > 5 && (stem.ends_with(word) || stem.starts_with(word)))
    };
    stems(url).iter().any(|stem| CALLS.paths.last.iter().any(|word| matches(stem, word) && stem != "autocomplete"))
}

/// Whether merely loading `url` may end a checkout, as `/checkout/process` does in some shops.
pub(crate) fn is_ending(url: &Url) -> bool {
    let is_ending = |stem: &String| CALLS.paths.ending.iter().any(|word| stem.ends_with(word));
    routes(url).iter().filter_map(|route| route.last()).any(|last| is_ending(last) && !last.ends_with("autocomplete"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(path: &str) -> Url {
        Url::parse("https://shop.example").unwrap().join(path).unwrap()
    }

    #[test]
    fn a_site_is_a_registrable_domain_or_a_loopback_port() {
        assert_eq!(site("https://pay.shop.co.uk:8443/a").unwrap(), "shop.co.uk");
        assert_eq!(site("ws://localhost:3000").unwrap(), "localhost:3000");
        assert_eq!(site("about:blank"), None);
    }

    #[test]
    fn a_checkout_path_matches_by_whole_segment_or_by_a_routing_parameter() {
        let checkouts = "/checkout /en/Checkout/step /checkout.php /%63heckout;jsessionid=1 /#/checkout?a /place_order \
            /index.php?route=checkout/checkout /index.php?main_page=checkout_shipping /admin/billing/checkout \
            /organizer/event/checkout/confirm/";
        for path in checkouts.split_whitespace() {
            assert!(is_checkout(&at(path)), "{path}");
        }
        let others = "/docs/git-checkout /payment-methods /?next=/checkout /#checkout /orders /payroll \
            /ann/shop/_edit/main/checkout/cart.py /ann/shop/src/branch/main/checkout /ann/shop/blob/main/payment/a.rs \
            /wp-json/wc-admin/settings/payments/providers";
        for path in others.split_whitespace() {
            assert!(!is_checkout(&at(path)), "{path}");
        }
    }

    #[test]
    fn an_order_path_is_told_from_sorting_and_from_a_back_office() {
        assert!(is_order(&at("/api/v2/order")) && is_order(&at("/orders.json")) && is_order(&at("/orders?action=new")));
        assert!(!is_order(&at("/admin/shop/order/")) && is_order(&at("/admin/billing/purchase")));
        assert!(!is_order(&at("/tasks/order")) && !is_order(&at("/orders/7/comment")));
    }

    #[test]
    fn an_ending_is_the_last_word_of_an_address() {
        for path in
            ["/?main_page=checkout_process", "/checkout/confirm/", "/order-complete?step=3", "/?route=pay/cod.confirm"]
        {
            assert!(is_ending(&at(path)), "{path}");
        }
        for path in ["/?main_page=checkout_confirmation", "/process/steps", "/address/autocomplete"] {
            assert!(!is_ending(&at(path)), "{path}");
        }
    }

    #[test]
    fn a_person_is_shown_only_the_parameters_that_route_a_request() {
        assert_eq!(shown("https://u:p@a.example/?token=1&wc-ajax=checkout#x"), "https://a.example/?wc-ajax=checkout");
    }
}
