"""The client and the tab, for code that blocks."""

from pathlib import Path
from typing import Any, Self, Unpack

from . import types
from ._commands import TabCommands
from ._daemon import Daemon
from ._reply import Hold, Reply, asking_for, hold_in


class Client:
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

    def call(self, command: str, /, **fields: Any) -> Reply[Any]:
        """Runs any command, by the name of its route. A failure other than a hold raises `JawbError`."""
        envelope = self._daemon.send(command, fields)
        held = hold_in(envelope)
        if held is None:
            return Reply(envelope, None)
        return Reply(envelope, Hold(held, lambda: self.call(command, **asking_for(held, fields))))

    def open(self, url: str, **fields: Unpack[types.OpenFields]) -> "Tab":
        """Opens `url` in a new tab. If that is held, as a key's first use is, this waits for the person."""
        return self._opened(self.call("open", url=url, **fields))

    def open_files(self, page: str, files: dict[str, str], **fields: Unpack[types.OpenFilesFields]) -> "Tab":
        """Opens the file `page` of `files`, which `load_folder` gives, in an incognito tab."""
        return self._opened(self.call("open-files", page=page, files=files, **fields))

    def _opened(self, reply: Reply[types.Opened]) -> "Tab":
        while reply.hold:
            reply = reply.hold.wait()
        return Tab(self, reply)


class Tab(TabCommands):
    """One tab. A target may be given as an id, or as a label or text. A `with` block closes it at its end."""

    def __init__(self, client: Client, opened: Reply[types.Opened]) -> None:
        self._client = client
        self.opened = opened
        self.id = opened.result["tab"]

    def call(self, command: str, /, **fields: Any) -> Reply[Any]:
        """Runs any command in this tab."""
        return self._client.call(command, **fields, tab=self.id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
