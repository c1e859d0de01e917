"""What a command answers: a result, an error or a hold, and any warnings."""

from collections.abc import Awaitable, Callable, Generator
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

from . import types

T = TypeVar("T")
Envelope = dict[str, Any]


class JawbError(Exception):
    """A command has failed. Programs branch on `code` and `reason`."""

    def __init__(self, error: types.Error, warnings: list[types.Warning] | None = None) -> None:
        super().__init__(error, warnings)
        self.code = error["code"]
        self.message = error["message"]
        self.hint = error["hint"]
        self.details: types.Details = error.get("details", {})
        self.reason = self.details.get("reason")
        self.warnings = warnings or []

    def __str__(self) -> str:
        return f"{self.code}: {self.message}\nhint: {self.hint}"


def hold_in(envelope: Envelope) -> types.Details | None:
    """The details of the hold that `envelope` tells of. Any other failure is raised."""
    error = envelope.get("error")
    if error is None:
        return None
    details: types.Details = error.get("details", {})
    if error["code"] == "E_CONFIRMATION_REQUIRED" and details.get("pending"):
        return details
    raise JawbError(error, envelope["warnings"])


def asking_for(hold: types.Details, fields: dict[str, Any]) -> dict[str, Any]:
    """The fields with which the same command runs nothing, and waits until its hold has ended."""
    return {**fields, "await_confirm": hold["pending"], "timeout_ms": None}


@dataclass
class _Answer(Generic[T]):
    envelope: Envelope

    @property
    def result(self) -> T:
        """The command's result. If the command is held, this raises E_CONFIRMATION_REQUIRED."""
        if self.envelope.get("error"):
            raise JawbError(self.envelope["error"], self.warnings)
        return cast(T, self.envelope["result"])

    @property
    def warnings(self) -> list[types.Warning]:
        """What the caller should know besides."""
        return list(self.envelope["warnings"])


@dataclass
class _Held:
    details: types.Details

    @property
    def pending(self) -> str:
        """What the person gives to `jawb confirm`."""
        return self.details["pending"] or ""

    @property
    def summary(self) -> types.Summary | None:
        """What would happen."""
        return self.details.get("summary")


@dataclass
class Hold(_Held, Generic[T]):
    """A command that has not run, because it waits for a person."""

    _ask: Callable[[], "Reply[T]"] = field(repr=False)

    def wait(self) -> "Reply[T]":
        """Waits until the hold has ended, and gives the command's answer. It raises if it was denied or has expired."""
        return self._ask()


@dataclass
class AsyncHold(_Held, Generic[T]):
    """A command that has not run, because it waits for a person. Awaiting it is the same as awaiting `wait()`."""

    _ask: Callable[[], Awaitable["AsyncReply[T]"]] = field(repr=False)

    async def wait(self) -> "AsyncReply[T]":
        """Waits until the hold has ended, and gives the command's answer. It raises if it was denied or has expired."""
        return await self._ask()

    def __await__(self) -> Generator[Any, None, "AsyncReply[T]"]:
        return self.wait().__await__()


@dataclass
class Reply(_Answer[T]):
    """The answer to a command that has run, or else has a `hold`."""

    hold: Hold[T] | None


@dataclass
class AsyncReply(_Answer[T]):
    """The answer to a command that has run, or else has a `hold`."""

    hold: AsyncHold[T] | None
