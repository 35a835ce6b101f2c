"""All that makes one game, in a form that can be pickled: the text of its files, its parameters and its start."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _engine, _values
from ._calls import calling
from ._errors import Message, mistake, warnings_among
from ._values import Assignment

if TYPE_CHECKING:
    from ._engine import _Binding, _Copies


class Source:
    """A checked file, with a copy of its text and of each file that it uses."""

    def __init__(self, path: str | os.PathLike[str], text: str | None = None) -> None:
        self.path = os.fspath(path)
        with calling({}) as call:
            self.rules = _engine.Rules(path, ({} if text is None else {self.path: text.encode()}, {}), True, call)
        self._copies = self.rules.copies

    @cached_property
    def rules(self) -> _engine.Rules:
        """After unpickling, the file is checked again from the copies."""
        with calling({}) as call:
            return _engine.Rules(self.path, self._copies, False, call)

    def __getstate__(self) -> dict[str, Any]:
        return {"path": self.path, "_copies": self._copies}


@dataclass
class Binding:
    source: Source
    assignments: dict[str, Assignment] = field(default_factory=dict)
    start: str | None = None
    is_literal: bool = False
    # The files that `@FILE` has read for the assignments.
    copies: _Copies = field(default_factory=lambda: ({}, {}))
    _game: _engine.Game | None = field(default=None, init=False)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_game": None}

    def with_params(self, params: Mapping[str, Any]) -> Binding:
        new = {name: _values.assignment(self.source.rules, name, value) for name, value in params.items()}
        # A file may have changed since it was copied.
        names_file = any(given.graph is None and given.text.lstrip().startswith("@") for given in new.values())
        return replace(self, assignments={**self.assignments, **new}, copies=({}, {}) if names_file else self.copies)

    def with_options(self, at: object, engine: str | None) -> Binding:
        if engine not in (None, "auto", "literal"):
            raise mistake("usage", f"`engine` cannot be `{engine}`", 'write "auto" or "literal"')
        if at is None and engine is None:
            return self
        start = self.start if at is None else _values.position(at)
        return replace(self, start=start, is_literal=self.is_literal if engine is None else engine == "literal")

    def for_engine(self) -> _Binding:
        contents, identities = self.copies
        graphs = {_values.graph_file(name): given.graph for name, given in self.assignments.items() if given.graph}
        texts = [f"{name}={given.text}" for name, given in self.assignments.items()]
        return texts, self.start, self.is_literal, ({**contents, **graphs}, identities)

    def game(self, call: dict[str, Any]) -> _engine.Game:
        """The engine's game, which is made when it is first needed."""
        if self._game is None:
            self._game = self.source.rules.bind(self.for_engine(), call)
            self.copies = self._game.copies
        return self._game

    def warnings(self) -> list[Message]:
        """What is doubtful in the file and in the parameters, as far as they have been read."""
        own = [given.warning for given in self.assignments.values() if given.warning]
        return own + warnings_among(self._game.warnings if self._game else [])

    def ask(self, command: str, keywords: dict[str, Any], limits: Mapping[str, Any]) -> _engine.Output:
        with calling(limits) as call:
            if keywords.get("over") is None and keywords.get("each") is None:
                return self.game(call).ask(command, keywords, call)
            return self.source.rules.family(self.for_engine(), command, keywords, call)
