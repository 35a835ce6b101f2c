"""What surrounds each call of the compiled engine: its limits, its progress, and the translation of its failures."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypedDict

from . import _engine
from ._errors import InternalError, error_of, mistake
from ._notebook import Progress


class Limits(TypedDict, total=False):
    """The keywords that all work takes."""

    timeout: float | None
    max_memory: int | str | None
    threads: int | None
    progress: Callable[[int], object] | None


@contextmanager
def calling(limits: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Gives the `call` argument of the engine's functions, and turns the engine's exceptions into `cgl.Error`."""
    for name in limits.keys() - Limits.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {name!r}")
    in_notebook = Progress("positions")
    try:
        yield {**limits, "progress": limits.get("progress") or in_notebook}
    except _engine.Failure as failure:
        (output,) = failure.args
        # Dask pickles an exception together with those before it, and the engine's objects cannot be pickled.
        failure.args = ()
        raise error_of(output) from None
    except _engine.Panic as panic:
        help = "please report it, with the game and the call"
        raise mistake("internal", f"this is a bug in cgl: {panic}", help, InternalError) from None
    finally:
        in_notebook.close()
