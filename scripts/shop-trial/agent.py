"""An agent that uses the `jawb` command, and the person who answers its holds on a terminal."""

import json
import os
import pty
import select
import shlex
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

# A page that asks more often than this for one command is not going to stop.
MOST_QUESTIONS_PER_COMMAND = 8
SECONDS_FOR_THE_PROMPT = 60


class Stuck(Exception):
    """The flow cannot go on."""


@dataclass
class Question:
    """A hold that the person approved."""

    kind: str | None
    # The label of the control whose press was held.
    label: str | None
    amount: str | None
    is_in_checkout: bool
    orders_before: int


def jawb(*arguments: str) -> Json:
    """Runs a command, and returns its envelope."""
    ran = subprocess.run(["jawb", "--json", *arguments], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    envelope: dict[str, Any] = json.loads(ran.stdout)
    return envelope


def answer_on_a_terminal(pending: str, word: str) -> None:
    """Runs `jawb confirm` on a pseudo-terminal, and types `word` at its prompt."""
    child, terminal = pty.fork()
    if child == 0:
        os.execvp("jawb", ["jawb", "confirm", pending])
    shown = b""
    has_answered = False
    while select.select([terminal], [], [], SECONDS_FOR_THE_PROMPT)[0]:
        try:
            more = os.read(terminal, 4096)
        except OSError:  # This is how Linux reports that the command has ended.
            break
        if not more:
            break
        shown += more
        if not has_answered and b"or deny:" in shown:
            os.write(terminal, f"{word}\n".encode())
            has_answered = True
    os.close(terminal)
    os.waitpid(child, 0)
    if not has_answered:
        raise Stuck(f"jawb confirm did not ask: {shown.decode(errors='replace')}")


class Agent:
    """Goes through one flow, and keeps what was asked and what was refused on the way."""

    def __init__(self, url: str, count_new_orders: Callable[[], int]) -> None:
        self.questions: list[Question] = []
        self.refusals: list[str] = []
        self.transcript: list[str] = []
        self._url = url
        self._count_new_orders = count_new_orders
        self._is_in_checkout = False

    @contextmanager
    def in_checkout(self) -> Iterator[None]:
        """Marks the commands from entering the checkout to placing the order. Only they may be held."""
        self._is_in_checkout = True
        yield
        self._is_in_checkout = False

    def run(self, *arguments: str) -> Json:
        """Runs a command to its end, with every hold approved, and returns its result."""
        envelope = self._send(*arguments)
        for _ in range(MOST_QUESTIONS_PER_COMMAND):
            pending = (envelope.get("error") or {}).get("details", {}).get("pending")
            if pending and envelope["error"]["code"] == "E_CONFIRMATION_REQUIRED":
                self._approve_oldest_hold()
                envelope = self._send(*arguments, "--await-confirm", pending)
            elif not envelope["ok"]:
                raise Stuck(f"jawb {shlex.join(arguments)}: {envelope['error']['message']}")
            elif not self._approve_oldest_hold():
                result: dict[str, Any] = envelope["result"]
                return result
        raise Stuck(f"jawb {shlex.join(arguments)} is held again and again")

    def begin(self, path: str) -> None:
        """Opens a page of the shop in a session that has no cookies."""
        self.run("open", self._url + path, "--incognito")

    def click(self, role_and_name: str, *flags: str) -> None:
        self.run("click", "--role", role_and_name, *flags)

    def fill(self, role_and_name: str, value: str) -> None:
        self.run("fill", "--role", role_and_name, value)

    def sign_in(self, email: str, secret: str, form: str) -> None:
        """Fills and sends the form with the CSS selector `form`. The agent itself confirms the use of a password."""
        self.run("fill", "--css", f"{form} :is([type=email], [name=username])", email)
        self.run("fill", "--css", f"{form} [type=password]", "--secret-ref", f"vault:{secret}", "--yes")
        self.run("press", "Enter", "--css", f"{form} [type=password]", "--yes")

    def expect(self, text: str) -> None:
        self.run("wait", f"text:{text}")

    def _send(self, *arguments: str) -> Json:
        envelope = jawb(*arguments)
        self.transcript.append(f"$ jawb {shlex.join(arguments)}")
        if not envelope["ok"]:
            self.transcript.append(f"  {envelope['error']['code']}: {envelope['error']['message']}")
        for warning in envelope.get("warnings", []):
            self.transcript.append(f"  {warning['code']}: {warning['message']}")
            if warning["code"] == "W_PAYMENT_CONTEXT_REFUSED":
                self.refusals.append(warning["message"])
        return envelope

    def _approve_oldest_hold(self) -> bool:
        """Approves the oldest hold, which a page may have raised by itself, and returns whether there was one."""
        holds = jawb("confirm")["result"]["confirmations"]
        if not holds:
            return False
        hold = holds[0]
        summary = hold["summary"]
        label = (summary.get("target") or {}).get("label")
        orders = self._count_new_orders()
        self.questions.append(Question(hold["kind"], label, summary.get("amount"), self._is_in_checkout, orders))
        word = "steps" if hold["kind"] == "step" else "purchase"
        self.transcript.append(f"  The person answers {word!r} to {json.dumps(summary, ensure_ascii=False)}")
        answer_on_a_terminal(hold["pending"], word)
        return True
