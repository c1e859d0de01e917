"""Uses the Python client beyond its examples: `sdk.py PAGE_URL OTHER_SERVER_URL`."""

import asyncio
import subprocess
import sys

import jawb

page, stranger = sys.argv[1:]


def failure(call):
    try:
        call()
    except jawb.JawbError as error:
        return error
    raise AssertionError("it did not fail")


client = jawb.Client()
first, second = client.open(page), client.open(page, incognito=True)
assert first.opened.result["title"] == "Café"
assert [warning["code"] for warning in first.click(1).warnings] == ["W_NO_CHANGE"]
assert first.fill("Name", "Zoë").result["tab"] == first.id
assert "Zoë" in str(first.observe().result) and "Zoë" not in str(second.observe().result)
assert failure(lambda: first.click({"css": "("})).reason == "bad_selector"
first.upload("Proof", [jawb.load_file("proof.txt")], yes=True)

assert "Proof" in str(client.open_files("index.html", jawb.load_folder("site")).observe().result)

asked = failure(lambda: first.eval("6 * 7"))
assert first.eval("6 * 7", confirm_token=asked.details["confirm_token"]).result["returned"] == 42

assert failure(lambda: jawb.Client(daemon=stranger).call("status")).code == "E_UNAUTHORIZED"
assert failure(lambda: jawb.Client(daemon="http://shop.example:80").call("status")).code == "E_USAGE"


async def cancel_a_wait():
    tab = await jawb.AsyncClient().open(page)
    waiting = asyncio.create_task(tab.wait("text:Never", timeout_ms=3_000_000))
    await tab.observe()
    waiting.cancel()
    while "canceled" not in str((await tab.call("trace")).result):
        await asyncio.sleep(0.05)


asyncio.run(asyncio.wait_for(cancel_a_wait(), 60))

pid = client.call("status").result["pid"]
subprocess.run(["jawb", "daemon", "stop"], check=True)
assert client.call("status").result["pid"] != pid
