"""The client and the tab, for asyncio."""

import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self, Unpack

from . import types
from ._commands import AsyncTabCommands
from ._daemon import Daemon
from ._reply import AsyncHold, AsyncReply, asking_for, hold_in

# Each running call has a thread. A few calls that wait for a person would fill the loop's own small pool.
_THREADS = ThreadPoolExecutor(max_workers=256, thread_name_prefix="jawb")


class AsyncClient:
    """A client of the daemon, which it starts if none is running.

    Each argument stands in for a variable: JAWB_DATA_DIR, JAWB_DAEMON, JAWB_AGENT and JAWB_KEY.
    """

    def __init__(
        self,
        *,
        data_dir: str | Path | None = None,
        daemon: str | None = None,
        agent: str | None = None,
        key: str | None = None,
    ) -> None:
        self._daemon = Daemon(data_dir, daemon, agent, key)

    async def call(self, command: str, /, **fields: Any) -> AsyncReply[Any]:
        """Runs any command, by the name of its route. A failure other than a hold raises `JawbError`.

        Cancelling the task ends the command, unless a page has been given its input.
        """
        name = secrets.token_hex(8)
        try:
            envelope = await asyncio.wrap_future(_THREADS.submit(self._daemon.send, command, fields, name))
        except asyncio.CancelledError:
            _THREADS.submit(self._daemon.send, "cancel", {"call": name})
            raise
        held = hold_in(envelope)
        if held is None:
            return AsyncReply(envelope, None)
        return AsyncReply(envelope, AsyncHold(held, lambda: self.call(command, **asking_for(held, fields))))

    async def open(self, url: str, **fields: Unpack[types.OpenFields]) -> "AsyncTab":
        """Opens `url` in a new tab. If that is held, as a key's first use is, this waits for the person."""
        return await self._opened(await self.call("open", url=url, **fields))

    async def open_files(self, page: str, files: dict[str, str], **fields: Unpack[types.OpenFilesFields]) -> "AsyncTab":
        """Opens the file `page` of `files`, which `load_folder` gives, in an incognito tab."""
        return await self._opened(await self.call("open-files", page=page, files=files, **fields))

    async def _opened(self, reply: AsyncReply[types.Opened]) -> "AsyncTab":
        while reply.hold:
            reply = await reply.hold
        return AsyncTab(self, reply)


class AsyncTab(AsyncTabCommands):
    """One tab. A target may be given as an id, or as a label or text. An `async with` block closes it at its end."""

    def __init__(self, client: AsyncClient, opened: AsyncReply[types.Opened]) -> None:
        self._client = client
        self.opened = opened
        self.id = opened.result["tab"]

    async def call(self, command: str, /, **fields: Any) -> AsyncReply[Any]:
        """Runs any command in this tab."""
        return await self._client.call(command, **fields, tab=self.id)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
