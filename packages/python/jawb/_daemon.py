"""Finds or starts the daemon, checks that it is the daemon, and sends it commands."""

import hashlib
import hmac
import http.client
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from . import types
from ._commands import API_LEVEL
from ._reply import Envelope, JawbError

HEALTH_TIMEOUT_S = 3
# The daemon keeps each deadline. The client gives up this much later, in case the daemon itself is stuck.
GRACE_S = 10
USUAL_TIMEOUT_MS = 30_000


def _error(code: types.Code, message: str, hint: str) -> JawbError:
    return JawbError({"code": code, "message": message, "hint": hint})


def _usual_data_dir() -> Path:
    if sys.platform == "win32":
        return Path(os.environ["LOCALAPPDATA"], "jawb")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/jawb"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "jawb")


def _loopback_address(url: str) -> str:
    match = re.fullmatch(r"http://((?:127\.0\.0\.1|localhost|\[::1\]):\d+)/?", url)
    if match is None:
        raise _error("E_USAGE", f"{url!r} is not a loopback daemon address", "Give it as http://127.0.0.1:PORT.")
    return match[1].replace("localhost", "127.0.0.1")


def _exchange(address: str, route: str, body: bytes | None, headers: dict[str, str], timeout_s: float | None) -> Any:
    connection = http.client.HTTPConnection(address, timeout=timeout_s)
    try:
        connection.request("GET" if body is None else "POST", f"/v1/{route}", body, headers)
        return json.load(connection.getresponse())
    except (OSError, http.client.HTTPException, json.JSONDecodeError) as cause:
        hint = "Run `jawb daemon logs` to see why. If this was an act, it may have happened."
        raise _error("E_DAEMON_UNAVAILABLE", f"no answer from a daemon at {address}: {cause}", hint) from cause
    finally:
        connection.close()


def _as_target(target: Any) -> Any:
    if isinstance(target, int):
        return {"id": target}
    return {"text": target} if isinstance(target, str) else target


class Daemon:
    def __init__(self, data_dir: str | Path | None, url: str | None, agent: str | None, key: str | None) -> None:
        self._data_dir = Path(data_dir or os.environ.get("JAWB_DATA_DIR") or _usual_data_dir()).absolute()
        self._url = url or os.environ.get("JAWB_DAEMON")
        self._key = (key or os.environ.get("JAWB_KEY", "")).strip()
        self._headers = {
            "content-type": "application/json",
            "x-jawb-client": "jawb-python",
            "x-jawb-agent": agent or os.environ.get("JAWB_AGENT") or f"python-{secrets.token_hex(4)}",
        }
        if self._key:
            self._headers["x-jawb-installation"] = os.environ.get("JAWB_INSTALLATION") or socket.gethostname()

    def send(self, command: str, fields: dict[str, Any], call_name: str | None = None) -> Envelope:
        """Runs a command. `cancel` can end one that has a `call_name`."""
        if not re.fullmatch(r"[a-z-]+(/[a-z]+)?", command):
            raise _error("E_USAGE", f"{command!r} is no command", "GET /v1/openapi.json lists them.")
        body = {name: value for name, value in fields.items() if value is not None}
        if "target" in body:
            body["target"] = _as_target(body["target"])
        address, token = self._connect()
        headers = {**self._headers, "authorization": f"Bearer {token}"}
        if call_name:
            headers["x-jawb-call"] = call_name
        timeout_s = None if "await_confirm" in body else body.get("timeout_ms", USUAL_TIMEOUT_MS) / 1000 + GRACE_S
        envelope: Envelope = _exchange(address, command, json.dumps(body).encode(), headers, timeout_s)
        return envelope

    def _connect(self) -> tuple[str, str]:
        """The daemon's address and its token. It is challenged before every call, since its port may change hands."""
        try:
            return self._challenge()
        except JawbError as error:
            if self._url or self._key or error.code == "E_VERSION_MISMATCH":
                raise
        self._start()
        return self._challenge()

    def _read(self, name: str) -> str:
        try:
            return (self._data_dir / name).read_text("utf-8").strip()
        except OSError as cause:
            message = f"no daemon is running for {self._data_dir}"
            raise _error("E_DAEMON_UNAVAILABLE", message, "Run `jawb daemon start`.") from cause

    def _challenge(self) -> tuple[str, str]:
        address = _loopback_address(self._url or json.loads(self._read("daemon.json"))["url"])
        token = self._key or self._read("daemon.token")
        # Of a scoped key, the daemon has only the hash.
        shared = hashlib.sha256(token.encode()).hexdigest() if self._key else token
        challenge = secrets.token_hex(16)
        query = f"challenge={challenge}&key={shared[:16]}" if self._key else f"challenge={challenge}"
        answer = _exchange(address, f"health?{query}", None, {}, HEALTH_TIMEOUT_S)
        match answer:
            case {"result": {"proof": proof, "api_level": int(level)}} if (
                proof == hmac.new(shared.encode(), challenge.encode(), "sha256").hexdigest()
            ):
                if level < API_LEVEL:
                    message = f"the daemon has API level {level}, and this client needs {API_LEVEL}"
                    raise _error("E_VERSION_MISMATCH", message, "Run `jawb daemon restart`.")
                return address, token
        message = f"what listens at {address} does not know this client's token"
        raise _error("E_UNAUTHORIZED", message, "Check JAWB_DATA_DIR, JAWB_DAEMON and JAWB_KEY.")

    def _start(self) -> None:
        # The wheel installs the programs among its environment's scripts, which need not be on the PATH.
        program = shutil.which("jawb", path=sysconfig.get_path("scripts")) or shutil.which("jawb")
        if program is None:
            raise _error("E_DAEMON_UNAVAILABLE", "the program jawb is not on the PATH", "Install jawb again.")
        environment = {**os.environ, "JAWB_DATA_DIR": str(self._data_dir)}
        started = subprocess.run([program, "daemon", "start", "--json"], env=environment, stdout=subprocess.PIPE)
        if started.returncode != 0:
            raise JawbError(json.loads(started.stdout)["error"])
