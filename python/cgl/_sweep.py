"""Runs one command on many games, in batches, on any executor, and yields the results in order.

Only a few batches for each worker are under way at a time, so the rows may be endless. A batch is sized from the time
that the last one took. It is a function of its rows alone, so an executor that loses a worker can simply run it again.
"""

from __future__ import annotations

import itertools
import os
import platform
import threading
import time
import uuid
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from . import _engine
from ._binding import Binding
from ._errors import Error, mistake, warn
from ._game import File, Game, load
from ._notebook import Progress
from ._results import Result

_COMMANDS = ("analyze", "solve", "sequence", "quotient", "check", "table", "moves", "eval", "guess", "reduce")
# The seconds that a batch should take: far more than sending it costs, and little enough to share the work evenly.
_BATCH_SECONDS = 0.2
# After so many seconds a worker hands back the rows that it has not begun.
_LONGEST_BATCH_SECONDS = 1.0
_MOST_ROWS = 256
_BATCHES_FOR_EACH_WORKER = 3


class _Row(NamedTuple):
    number: int
    given: dict[str, Any]
    # The row's game, or the mistake in its parameters.
    binding: Binding | Error


class _Done(NamedTuple):
    # Those of the first rows of a batch: at least one, and usually all.
    results: list[Result]
    seconds: float
    worker: tuple[str, int, int]


@dataclass
class _Batch:
    """Some rows and their question. It is one object, so that Dask does not search its rows for tasks."""

    command: str
    keywords: dict[str, Any]
    bindings: list[Binding | Error]
    # Set when the sweep is over, if the workers are threads of this process.
    is_over: threading.Event | None

    def run(self) -> _Done:
        began = time.monotonic()
        results = []
        for binding in self.bindings:
            self._stop_if_over(0)
            results.append(self._answer(binding))
            if time.monotonic() - began > _LONGEST_BATCH_SECONDS:
                break
        return _Done(results, time.monotonic() - began, (platform.node(), os.getpid(), threading.get_ident()))

    def __dask_tokenize__(self) -> str:
        """Dask would otherwise name a batch by hashing all its rows, and take equal batches for one task."""
        return uuid.uuid4().hex

    def _answer(self, binding: Binding | Error) -> Result:
        if isinstance(binding, Error):
            return _failed(binding)
        try:
            method = getattr(Game(binding, warns=False), self.command)
            result: Result = method(**{"threads": 1, **self.keywords, "progress": self._stop_if_over})
        except Error as error:
            return _failed(error)
        result._row = (0, {})
        return result

    def _stop_if_over(self, _positions: int) -> None:
        if self.is_over and self.is_over.is_set():
            raise CancelledError


def sweep(
    game: Game | File,
    rows: Iterable[Mapping[str, Any]],
    run: str = "analyze",
    executor: Executor | None = None,
    **keywords: Any,
) -> Generator[Result, None, None]:
    """Yields the result of the method `run` for each row, in order. A row is a dict of parameters.

    The work goes to `executor`, such as `client.get_executor()` of Dask, or else to the cores of this machine. The
    other keywords go to the method, so a `timeout` is for each row.

    Each result also has `row`, which counts from 1; `params`; `given`, the row as it was given; and `error`. That is
    `None`, or the `cgl.Error` of a row that failed. Such a row has `None` for what is unknown, and the sweep goes on.
    """
    if run not in _COMMANDS:
        raise mistake("usage", f"`run` cannot be {run!r}", f"write one of {', '.join(_COMMANDS)}")
    for name in keywords.keys() & {"checkpoint", "over", "each", "progress"}:
        raise mistake("usage", f"`{name}` is for one game, and not for `cgl.sweep`", "leave it out")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError("`executor` must be a concurrent.futures.Executor; of a Dask client, give `get_executor()`")
    game = game if isinstance(game, Game) else load(game)
    return _Sweep(game._binding, iter(rows), _Batch(run, keywords, [], None)).results(executor)


class _Sweep:
    def __init__(self, base: Binding, rows: Iterator[Mapping[str, Any]], empty_batch: _Batch) -> None:
        self._base = base
        self._rows = enumerate(rows, start=1)
        self._empty_batch = empty_batch
        self._under_way: deque[tuple[list[_Row], Future[_Done]]] = deque()
        self._batch_size = 1
        self._workers: set[tuple[str, int, int]] = set()
        self._warned_codes = {found.code for found in base.warnings()}
        # What the caller's rows have raised. It is passed on after the rows before it.
        self._failure: Exception | None = None

    def results(self, executor: Executor | None) -> Generator[Result, None, None]:
        with ExitStack() as at_end:
            if executor is None:
                executor = at_end.enter_context(ThreadPoolExecutor(_engine.CORES))
                self._empty_batch.is_over = is_over = threading.Event()
                at_end.callback(is_over.set)
            at_end.callback(lambda: [future.cancel() for _, future in self._under_way])
            progress = Progress("rows")
            at_end.callback(progress.close)
            while self._fill(executor):
                rows, future = self._under_way[0]
                while not wait([future], timeout=0.1).done and not future.cancelled():
                    progress(rows[0].number - 1)
                done = future.result()
                self._under_way.popleft()
                self._learn_from(done)
                self._send_again(rows[len(done.results) :], executor)
                progress(rows[0].number - 1)
                yield from map(self._delivered, rows, done.results)
        if self._failure:
            raise self._failure

    def _fill(self, executor: Executor) -> bool:
        """Sends batches until the workers have enough. It tells whether any is under way."""
        while len(self._under_way) < _BATCHES_FOR_EACH_WORKER * max(len(self._workers), 2):
            rows = self._next_rows()
            if not rows:
                break
            self._under_way.append(self._sent(rows, executor))
        return bool(self._under_way)

    def _next_rows(self) -> list[_Row]:
        rows: list[_Row] = []
        try:
            for number, given in itertools.islice(self._rows, 0 if self._failure else self._batch_size):
                rows.append(self._row(number, given))
        except Exception as failure:
            self._failure = failure
        return rows

    def _row(self, number: int, given: Mapping[str, Any]) -> _Row:
        if not isinstance(given, Mapping):
            raise TypeError(f"a row is a dict of parameters, such as {{'n': 5}}, but row {number} is {given!r}")
        try:
            return _Row(number, dict(given), self._base.with_params(given))
        except Error as error:
            return _Row(number, dict(given), error)

    def _sent(self, rows: list[_Row], executor: Executor) -> tuple[list[_Row], Future[_Done]]:
        batch = replace(self._empty_batch, bindings=[row.binding for row in rows])
        return rows, executor.submit(_Batch.run, batch)

    def _send_again(self, rows: list[_Row], executor: Executor) -> None:
        """Sends the rows that a worker has handed back, which come before all others."""
        parts = [rows[first : first + self._batch_size] for first in range(0, len(rows), self._batch_size)]
        self._under_way.extendleft(reversed([self._sent(part, executor) for part in parts]))

    def _learn_from(self, done: _Done) -> None:
        self._workers.add(done.worker)
        fitting = int(_BATCH_SECONDS * len(done.results) / max(done.seconds, 1e-6))
        self._batch_size = max(1, min(fitting, 2 * self._batch_size, _MOST_ROWS))

    def _delivered(self, row: _Row, result: Result) -> Result:
        result._row = (row.number, row.given)
        # Each kind of warning is issued once. A row's own are in its field `warnings`.
        for found in result._warnings + (row.binding.warnings() if isinstance(row.binding, Binding) else []):
            if found.code not in self._warned_codes:
                self._warned_codes.add(found.code)
                warn([found._replace(message=f"in row {row.number}, {found.message}")])
        return result


def _failed(error: Error) -> Result:
    """The result of a row that failed: the partial one, if there is one."""
    result = Result() if error.partial is None else error.partial
    text, causes, _ = error.args
    # The row's own error leaves out the partial result, which is the row, and the traceback.
    result.error = type(error)(text, causes)
    result.diagnostics = text
    result.status = 3 if all(cause.severity == "limit" for cause in causes) else 2
    result._row = (0, {})
    return result
