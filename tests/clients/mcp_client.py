"""The official Python client: mcp_client.py JAWB MODE SITE. It ends by placing an order."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


async def main(command, mode, site):
    server = StdioServerParameters(command=command, args=["mcp"], env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        assert "jawb_confirmation" in [tool.name for tool in (await client.list_tools()).tools]
        await client.call_tool("jawb_open", {"url": f"{site}/checkout"})
        progress = []

        async def note(done, total, message):
            progress.append(done)

        waited = await client.call_tool("jawb_wait", {"condition": "text:never", "timeout_ms": 1500}, progress_callback=note)
        assert waited.is_error and waited.structured_content["error"]["code"] == "E_TIMEOUT" and progress
        await client.call_tool("jawb_fill", {"target": {"text": "Deliver to"}, "value": "Rome"})
        held = await client.call_tool("jawb_click", {"target": {"text": "Place order"}})
        pending = held.structured_content["error"]["details"]["pending"]
        outcome = await client.call_tool("jawb_confirmation", {"pending": pending, "timeout_ms": 50000})
        print(outcome.content[0].text)


asyncio.run(main(*sys.argv[1:]))
