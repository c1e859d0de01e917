"""Places an order, which waits for a person: `python order_async.py CHECKOUT_URL`."""

import asyncio
import sys

import jawb


async def order(url: str) -> None:
    async with await jawb.AsyncClient().open(url) as tab:
        await tab.fill("Deliver to", "1 Harbour Road")
        reply = await tab.click("Place order")
        while hold := reply.hold:
            amount = hold.summary.get("amount") if hold.summary else None
            print(f"To pay {amount or 'an unknown amount'}, run: jawb confirm {hold.pending}")
            reply = await hold
        for warning in reply.warnings:
            print(f"{warning['code']}: {warning['message']}")
        print("The order was sent. The tab is at", reply.result["url"])


asyncio.run(order(sys.argv[1]))
