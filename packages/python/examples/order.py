"""Places an order, which waits for a person: `python order.py CHECKOUT_URL`."""

import sys

import jawb

with jawb.Client().open(sys.argv[1]) as tab:
    tab.fill("Deliver to", "1 Harbour Road")
    reply = tab.click("Place order")
    while hold := reply.hold:
        amount = hold.summary.get("amount") if hold.summary else None
        print(f"To pay {amount or 'an unknown amount'}, run: jawb confirm {hold.pending}")
        reply = hold.wait()
    for warning in reply.warnings:
        print(f"{warning['code']}: {warning['message']}")
    print("The order was sent. The tab is at", reply.result["url"])
