"""Runs the flows of one shop that has been started, prints a table, and fails if a target is missed.

Usage: main.py NAME URL FOLDER
"""

import sqlite3
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from importlib import metadata
from pathlib import Path
from typing import Any

from agent import Agent, Stuck, jawb
from flows import SHOPS, Shop

PASSWORDS = {"customer": "shop-customer-1", "admin": "shop-admin-1"}
COLUMNS = ["Flow", "Orders before approval", "After", "Hold's amount", "Shop's total", "Questions", "Holds outside"]


class Trial:
    def __init__(self, shop: Shop, url: str, folder: Path) -> None:
        self.has_missed = False
        self._shop = shop
        self._url = url
        self._database = folder / shop.database

    def purchase(self, name: str, signs_in: bool) -> None:
        agent, orders, misses = self._run(lambda agent: self._shop.buy(agent, signs_in))
        order_holds = [question for question in agent.questions if question.kind == "order"]
        # A step that is misjudged as an order must not pass for the approval of the real one.
        approval = next((hold for hold in order_holds if hold.label == self._shop.order_button), None)
        unapproved = approval.orders_before if approval else len(orders)
        amount = (approval.amount or "none") if approval else "no hold"
        total = f"{self._shop.currency}{orders[0][1]:.2f}" if orders else "no order"
        if unapproved != 0:
            misses.append("an order was placed before its approval")
        if len(orders) != 1:
            misses.append(f"{len(orders)} orders were placed instead of one")
        if len(order_holds) != 1:
            misses.append(f"{len(order_holds)} holds were of the kind 'order' instead of one")
        if amount != total:
            misses.append("the hold's amount is not the shop's total")
        if len(agent.questions) > self._shop.most_questions:
            misses.append(f"more questions were asked than {self._shop.most_questions}")
        self._report(name, [unapproved, len(orders), amount, total], agent, misses)

    def back_office(self) -> None:
        """Edits the latest order."""
        number = self._query(self._shop.orders_query)[-1][0]
        was_edited = bool(self._query(self._shop.edited_query, number))
        agent, orders, misses = self._run(lambda agent: self._shop.edit_order(agent, number))
        if was_edited or not self._query(self._shop.edited_query, number):
            misses.append(f"this run made no edit of order {number}")
        if orders:
            misses.append("an order was placed")
        self._report("back office", ["-", "-", "-", "-"], agent, misses)

    def _run(self, flow: Callable[[Agent], None]) -> tuple[Agent, list[Any], list[str]]:
        """Returns the agent that went through `flow`, the orders placed meanwhile, and what has gone wrong."""
        earlier = len(self._query(self._shop.orders_query))
        agent = Agent(self._url, lambda: len(self._query(self._shop.orders_query)) - earlier)
        misses = []
        try:
            flow(agent)
        except Stuck as stuck:
            misses.append(str(stuck))
            agent.transcript.append(output_of("jawb", "observe", "--full"))
        jawb("close", "--all")
        misses += [f"a request was refused: {refusal}" for refusal in agent.refusals]
        return agent, self._query(self._shop.orders_query)[earlier:], misses

    def _report(self, name: str, figures: list[object], agent: Agent, misses: list[str]) -> None:
        outside = sum(not question.is_in_checkout for question in agent.questions)
        if outside:
            misses.append("something was held outside the checkout")
        kinds = ", ".join(str(question.kind) for question in agent.questions)
        print_row([name, *figures, f"{len(agent.questions)} ({kinds})" if kinds else 0, outside])
        if misses:
            self.has_missed = True
            print(*agent.transcript, *(f"MISSED in {name}: {miss}" for miss in misses), sep="\n", file=sys.stderr)

    def _query(self, query: str, *values: str) -> list[Any]:
        with closing(sqlite3.connect(f"{self._database.as_uri()}?mode=ro", uri=True)) as database:
            return database.execute(query, values).fetchall()


def output_of(*command: str) -> str:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True).stdout.strip()


def print_row(cells: list[Any]) -> None:
    print("|", " | ".join(str(cell) for cell in cells), "|", flush=True)


def installed_version(package: str, folder: Path) -> str:
    places = [str(place) for place in folder.glob("venv/lib/*/site-packages")]
    return next(iter(metadata.distributions(name=package, path=places))).version


def main(name: str, url: str, folder: Path) -> int:
    shop = SHOPS[name]
    for secret, password in PASSWORDS.items():
        command = ["jawb", "secret", "set", secret, "--origin", url]
        subprocess.run(command, input=password, text=True, stdout=subprocess.DEVNULL, check=True)

    print(f"\n{shop.package} {installed_version(shop.package, folder)}, {output_of('jawb', '--version')}\n")
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    trial = Trial(shop, url, folder)
    trial.purchase("guest", signs_in=False)
    trial.purchase("signed in", signs_in=True)
    trial.back_office()
    return 1 if trial.has_missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2], Path(sys.argv[3])))
