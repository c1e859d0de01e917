//! What an address says of a checkout. It matches whole segments, so `git-checkout` is none.

use url::Url;

use super::calls::CALLS;

/// The segments of a path in lower case, decoded.
pub fn segments(path: &str) -> Vec<String> {
    let decoded = percent_encoding::percent_decode_str(path).decode_utf8_lossy().to_lowercase();
    decoded
        .split('/')
        .filter(|segment| !segment.is_empty())
        .map(|segment| segment.split(';').next().unwrap_or_default().into())
        .collect()
}

/// The segments less their extensions, with those of an app's route in the fragment.
fn stems(url: &Url) -> Vec<String> {
    let route = url.fragment().map(|fragment| fragment.trim_start_matches('!')).filter(|route| route.starts_with('/'));
    let all = segments(url.path())
        .into_iter()
        .chain(segments(route.and_then(|route| route.split('?').next()).unwrap_or_default()));
    all.map(|segment| segment.split('.').next().unwrap_or_default().replace(['-', '_'], "")).collect()
}

pub fn is_checkout(url: &Url) -> bool {
    url.domain().is_some_and(|host| host.starts_with("checkout.") && host.matches('.').count() > 1)
        || stems(url).iter().any(|stem| CALLS.paths.checkout.contains(stem))
}

/// Whether a write to `url` places an order. `/tasks/order` only sorts a list, and `/admin/orders` edits those that were placed.
pub fn is_order(url: &Url) -> bool {
    let stems = stems(url);
    let is_prefix = |stem: &String| {
        ["api", "rest", "shop", "store", "cart", "checkout"].contains(&stem.as_str()) || stem.len() <= 2
    };
    stems.split_last().is_some_and(|(last, before)| {
        let is_back_office = before.iter().any(|stem| ["admin", "wpadmin", "backoffice"].contains(&stem.as_str()));
        if is_back_office && last.starts_with("order") {
            return false;
        }
        CALLS.paths.order.contains(last) && (last != "order" || before.last().is_none_or(is_prefix))
    })
}

/// Whether `url` is the last page or request of a checkout.
pub fn is_final(url: &Url) -> bool {
    stems(url).iter().any(|stem| {
        CALLS
            .paths
            .last
            .iter()
            .any(|word| stem == word || (word.len() > 5 && (stem.ends_with(word) || stem.starts_with(word))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(path: &str) -> Url {
        Url::parse("https://shop.example").unwrap().join(path).unwrap()
    }

    #[test]
    fn a_checkout_path_matches_by_whole_segment_less_its_extension() {
        for path in [
            "/checkout",
            "/en/Checkout/step",
            "/checkout.php",
            "/%63heckout;jsessionid=1",
            "/#/checkout?a",
            "/place_order",
        ] {
            assert!(is_checkout(&at(path)), "{path}");
        }
        for path in ["/docs/git-checkout", "/payment-methods", "/?next=/checkout", "/#checkout", "/orders", "/payroll"]
        {
            assert!(!is_checkout(&at(path)), "{path}");
        }
        assert!(is_order(&at("/api/v2/order")) && is_order(&at("/orders.json")));
        assert!(!is_order(&at("/admin/shop/order/")) && is_order(&at("/admin/billing/purchase")));
        assert!(!is_order(&at("/tasks/order")) && !is_order(&at("/orders/7/comment")));
    }
}
