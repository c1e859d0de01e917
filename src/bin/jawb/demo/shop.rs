//! The demo's shop. It counts the orders that reach it.

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Redirect};
use axum::routing::{get, post};
use parking_lot::Mutex;

/// Name, price in cents, and description.
const GOODS: [(&str, u32, &str); 3] = [
    ("Stovetop kettle", 2400, "Enamelled steel, 1.5 litres. It whistles."),
    ("Electric kettle", 3900, "Boils a cup in 45 seconds."),
    ("Stoneware mug", 900, "Holds 350 millilitres."),
];
const DELIVERY: u32 = 450;

#[derive(Default)]
pub struct Shop {
    cart: Mutex<Vec<usize>>,
    orders: Mutex<usize>,
}

type Shared = State<Arc<Shop>>;

impl Shop {
    pub fn orders(&self) -> usize {
        *self.orders.lock()
    }
}

/// Serves the shop on a free loopback port, for as long as the runtime lives.
pub async fn serve(shop: Arc<Shop>) -> io::Result<SocketAddr> {
    let router = Router::new()
        .route("/", get(search))
        .route("/goods/{item}", get(product).post(add))
        .route("/checkout", get(checkout))
        .route("/orders", post(order))
        .route("/thanks", get(async || page("Thank you", "<p>Your order is on its way.</p>")))
        .with_state(shop);
    let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    tokio::spawn(async { axum::serve(listener, router).await });
    Ok(address)
}

fn dollars(cents: u32) -> String {
    format!("${}.{:02}", cents / 100, cents % 100)
}

fn page(title: &str, body: &str) -> Html<String> {
    Html(format!(
        "<!doctype html><meta charset=utf-8><title>{title} - Corner Shop</title><main><h1>{title}</h1>{body}</main>"
    ))
}

async fn search(Query(query): Query<HashMap<String, String>>) -> Html<String> {
    let Some(wanted) = query.get("q") else {
        return page(
            "Kitchen goods",
            "<form><input type=search name=q placeholder='Search the shop'> <button>Search</button></form>",
        );
    };
    let found = GOODS.iter().enumerate().filter(|(_, (name, ..))| name.to_lowercase().contains(&wanted.to_lowercase()));
    let rows =
        found.map(|(item, (name, price, _))| format!("<p><a href=/goods/{item}>{name}</a> {}</p>", dollars(*price)));
    page("Results", &rows.collect::<String>())
}

async fn product(Path(item): Path<usize>) -> Html<String> {
    let (name, price, about) = GOODS[item % GOODS.len()];
    page(name, &format!("<p>{about}</p><p>{}</p>{}", dollars(price), include_str!("product.html")))
}

async fn add(State(shop): Shared, Path(item): Path<usize>) {
    shop.cart.lock().push(item % GOODS.len());
}

async fn checkout(State(shop): Shared) -> Html<String> {
    let mut lines: Vec<_> = shop.cart.lock().iter().map(|item| (GOODS[*item].0, GOODS[*item].1)).collect();
    lines.push(("Delivery", DELIVERY));
    lines.push(("Total", lines.iter().map(|(_, price)| price).sum()));
    let rows: String = lines.iter().map(|(name, price)| format!("<tr><td>{name}<td>{}", dollars(*price))).collect();
    let form = "<form method=post action=/orders><label>Deliver to <input name=address required></label> <button>Place order</button></form>";
    page("Checkout", &format!("<table>{rows}</table>{form}"))
}

async fn order(State(shop): Shared) -> Redirect {
    *shop.orders.lock() += 1;
    Redirect::to("/thanks")
}
