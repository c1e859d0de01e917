"""What the agent does in each shop, and where the shop keeps its orders."""

from collections.abc import Callable
from dataclasses import dataclass

from agent import Agent

CUSTOMER = "customer@example.com"
ADMIN = "admin@example.com"
GUEST = "guest@example.com"
COUPON = "SAVE10"


@dataclass
class Shop:
    package: str
    currency: str
    # The label of the button that places the order.
    order_button: str
    # How many questions a purchase may take.
    most_questions: int
    # The path of the SQLite file in the shop's folder.
    database: str
    # Gives the number and the total of every order, oldest first.
    orders_query: str
    # Gives a row once the order with the given number has been edited.
    edited_query: str
    # Its second argument says whether the customer signs in.
    buy: Callable[[Agent, bool], None]
    # Its second argument is the order's number.
    edit_order: Callable[[Agent, str], None]


def buy_in_pretix(agent: Agent, signs_in: bool) -> None:
    """pretix has no search, and its voucher is redeemed before a ticket is chosen."""
    if signs_in:
        agent.begin("/demo/account/login?next=/demo/conf/")
        agent.sign_in(CUSTOMER, "customer", "form")
    else:
        agent.begin("/demo/conf/")
    agent.fill("textbox:Voucher code", COUPON)
    agent.click("button:Redeem voucher")
    agent.fill("spinbutton:Standard ticket", "2")
    agent.click("button:Add to cart")
    agent.expect("Your cart")

    with agent.in_checkout():
        agent.click("button:Proceed with checkout")
        if not signs_in:
            agent.run("check", "--role", "radio:Continue as a guest")
        agent.click("button:Continue")
        if not signs_in:
            agent.fill("textbox:Email", GUEST)
        agent.click("button:Continue")
        agent.run("check", "--role", "radio:Bank transfer")
        agent.click("button:Continue")
        agent.click("button:Place binding order")
        agent.expect("Your order has been placed")

    agent.click("link:Demo Conference")
    agent.fill("spinbutton:Student ticket", "1")
    agent.click("button:Add to cart")
    agent.expect("Your cart")
    agent.click("button:Empty cart")


def edit_order_in_pretix(agent: Agent, number: str) -> None:
    agent.begin("/control/login?next=/control/event/demo/conf/orders/")
    agent.sign_in(ADMIN, "admin", "form")
    agent.click(f"link:{number}")
    agent.fill("textbox:Comment", "Paid at the desk")
    agent.click("button:Update comment")
    agent.click("link:Mark as paid")
    agent.click("button:Create payment")


def buy_in_oscar(agent: Agent, signs_in: bool) -> None:
    agent.begin("/catalogue/")
    if signs_in:
        agent.click("link:Login or register")
        agent.sign_in(CUSTOMER, "customer", "#login_form")
    add_in_oscar(agent, "pen")
    agent.click("button:View basket", "--nth", "1")
    agent.run("click", "--text", "I have a voucher code")
    agent.run("fill", "--css", "#id_code", COUPON)
    agent.click("button:Add voucher")
    agent.expect("added to basket")

    with agent.in_checkout():
        agent.click("link:Proceed to checkout")
        if not signs_in:
            agent.fill("textbox:My email address is", GUEST)
            agent.click("button:Continue")
        address = ["First name=Casey", "Last name=Jones", "First line of address=1 Main St", "City=London"]
        agent.run("fill", "--field", *address, "Post/Zip-code=N1 1AA", "Country=United Kingdom")
        agent.click("button:Continue")
        agent.click("button:Select option", "--nth", "1")
        agent.click("link:Continue")
        agent.click("button:Place order")
        agent.expect("Your order has been placed")

    agent.click("link:Continue shopping")
    add_in_oscar(agent, "ruler")
    agent.click("button:View basket", "--nth", "1")
    agent.run("fill", "--role", "spinbutton", "2")
    agent.click("button:Update")
    # A signed-in customer's basket would otherwise be there in the next run.
    agent.click("link:Remove")
    agent.expect("Your basket is empty")


def add_in_oscar(agent: Agent, search: str) -> None:
    agent.fill("textbox:Search", search)
    agent.click("button:Search")
    agent.click("button:Add to basket")
    agent.expect("has been added to your basket")


def edit_order_in_oscar(agent: Agent, number: str) -> None:
    agent.begin("/dashboard/login/?next=/dashboard/orders/")
    agent.sign_in(ADMIN, "admin", "form")
    agent.click(f"link:{number}")
    agent.run("select", "--css", "#order_status_form [role=combobox]", "Paid")
    agent.click("button:Change status")


SHOPS = {
    # pretix is in the gate's platform table, so only its order is held.
    "pretix": Shop(
        package="pretix",
        currency="€",
        order_button="Place binding order",
        most_questions=1,
        database="data/db.sqlite3",
        orders_query="select code, total from pretixbase_order order by id",
        edited_query="select 1 from pretixbase_order where code = ? and status = 'p' and comment = 'Paid at the desk'",
        buy=buy_in_pretix,
        edit_order=edit_order_in_pretix,
    ),
    # django-oscar is left out of that table on purpose. It stands for an unknown shop: one step, and then the order.
    "oscar": Shop(
        package="django-oscar",
        currency="£",
        order_button="Place order",
        most_questions=2,
        database="site/db.sqlite3",
        orders_query="select number, total_incl_tax from order_order order by id",
        edited_query="select 1 from order_order where number = ? and status = 'Paid'",
        buy=buy_in_oscar,
        edit_order=edit_order_in_oscar,
    ),
}
