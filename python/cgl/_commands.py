"""The commands that are not about one game."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from . import _engine
from ._calls import Limits, calling
from ._errors import error_of, mistake, warn
from ._game import File
from ._results import Evaluation, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._game import Audit

_AnyResult = TypeVar("_AnyResult", bound=Result)


def list() -> Result:
    """The bundled games, in the field `games`."""
    return _run(Result, "list", {}, {})


def eval(expression: str, **limits: Unpack[Limits]) -> Evaluation:
    """Works out an expression that needs no game, such as 'value("^") + value("*")'."""
    return _run(Evaluation, "eval", {"expression": expression}, limits)


def check(
    game: File,
    /,
    *more: File,
    all: bool = False,
    no_claims: bool = False,
    audit: Audit = None,
    **limits: Unpack[Limits],
) -> Result:
    """Reads some files, and checks their claims. If one fails, the result has the `status` 1."""
    return _run(Result, "check", {"paths": (game, *more), "all": all, "no_claims": no_claims, "audit": audit}, limits)


def new(name: File, from_: File | None = None) -> Result:
    """Writes NAME.game, a game to start from, or a copy of the game `from_`. It never overwrites a file."""
    return _run(Result, "new", {"name": name, "from": from_}, {})


def fmt(
    *paths: File, check: bool = False, ascii: bool = False, unicode: bool = False, encoding: str | None = None
) -> Result:
    """Tidies some files, or the games in some folders. With `check` it only sets `status` to 1 if it would."""
    if ascii and unicode:
        raise mistake("usage", "`ascii` and `unicode` do not go together", "leave one of them out")
    keywords = {"paths": paths, "check": check, "ascii": ascii, "unicode": unicode, "encoding": encoding}
    return _run(Result, "fmt", keywords, {})


def _run(kind: type[_AnyResult], command: str, keywords: dict[str, Any], limits: Mapping[str, Any]) -> _AnyResult:
    with calling(limits) as call:
        output = _engine.run(command, keywords, call)
    result = kind(output)
    if output.has_failed:
        raise error_of(output, result if output.json else None)
    warn(result._warnings)
    return result
