"""The Python client of jawb, a web browser for AI agents in which no money moves without a person.

    tab = jawb.Client().open("localhost:3000")
    print(tab.click("Sign in").result["url"])

`AsyncClient` has the same methods for asyncio. `jawb.types` has the type of every field and result.
"""

from ._async import AsyncClient, AsyncTab
from ._files import load_file, load_folder
from ._reply import AsyncHold, AsyncReply, Hold, JawbError, Reply
from ._sync import Client, Tab

__all__ = ["AsyncClient", "AsyncHold", "AsyncReply", "AsyncTab", "Client", "Hold", "JawbError", "Reply", "Tab", "load_file", "load_folder"]
