"""The exceptions and warnings that cgl's diagnostics become."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ._engine import Output
    from ._results import Result


class Message(NamedTuple):
    """One diagnostic. Its severity is "warning", "limit", "claim" or "error"."""

    severity: str
    code: str
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    help: str = ""

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "severity"}


class Error(Exception):
    """A mistake in a game or in an argument. It prints as the `cgl` command shows it.

    `code`, `message`, `file`, `line`, `column` and `help` describe the first mistake, and `errors` has all of them.
    `partial` is the result as far as it is known, or `None`.
    """

    def __init__(self, text: str, causes: list[Message], partial: Result | None = None) -> None:
        super().__init__(text, causes, partial)
        first = min(causes, key=lambda cause: cause.severity != "error")
        self.code = first.code
        self.message = first.message
        self.file = first.file
        self.line = first.line
        self.column = first.column
        self.help = first.help
        self.errors = [cause.as_json() for cause in causes]
        self.partial = partial

    def __str__(self) -> str:
        return str(self.args[0])

    def __repr__(self) -> str:
        return f"<cgl.{type(self).__name__} {self.code}: {self.message}>"

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in the place of the traceback, because the mistake is not in Python's code."""
        return str(self).splitlines()


class LimitError(Error):
    """The work reached a limit, such as `timeout` or `max_memory`. In `partial`, what is still unknown is `None`."""


class InternalError(Error):
    """A bug in cgl. Python can go on."""


class GameWarning(UserWarning):
    """Something is doubtful, but the result stands. It has `code`, `message`, `file`, `line`, `column` and `help`."""

    def __init__(self, found: Message) -> None:
        super().__init__(found)
        _, self.code, self.message, self.file, self.line, self.column, self.help = found

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}: " if self.file else ""
        return f"{place}{self.message} [{self.code}]\n  help: {self.help}"


for _public in (Error, LimitError, InternalError, GameWarning):
    _public.__module__ = "cgl"


def error_of(output: Output, partial: Result | None = None) -> Error:
    """The exception for a command that has failed."""
    causes = [Message(*found) for found in output.messages if found[0] in ("error", "limit")]
    is_limit = all(cause.severity == "limit" for cause in causes)
    return (LimitError if is_limit else Error)(output.diagnostics.strip(), causes, partial)


def mistake(code: str, message: str, help: str, kind: type[Error] = Error) -> Error:
    """An error that Python's side of cgl has found, written as the command writes its own."""
    return kind(f"error[{code}]\n\n  × {message}\n  help: {help}", [Message("error", code, message, help=help)])


def warnings_among(messages: Iterable[tuple[Any, ...]]) -> list[Message]:
    return [Message(*found) for found in messages if found[0] == "warning"]


def warn(messages: Iterable[Message]) -> None:
    """Issues warnings that point at the line that called cgl."""
    for found in messages:
        level = 1
        frame = inspect.currentframe()
        while frame and frame.f_globals.get("__package__") == __package__:
            level += 1
            frame = frame.f_back
        warnings.warn(GameWarning(found), stacklevel=level)
