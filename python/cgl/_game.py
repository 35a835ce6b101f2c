"""A game, with a method for each command. The manual's page on commands says what each does, and lists its fields."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast

from . import _engine, _notebook, _values
from ._binding import Binding, Source
from ._calls import Limits, calling
from ._errors import error_of, mistake, warn, warnings_among
from ._records import Record
from ._results import Evaluation, Result, Sequence, Table

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray
    from typing_extensions import Unpack

File: TypeAlias = str | PathLike[str]
Audit: TypeAlias = int | Literal["all"] | None
Named: TypeAlias = Mapping[Any, Any] | Iterable[str] | str | None


class Common(Limits, total=False):
    """The keywords that every method of a game takes."""

    at: Any
    engine: Literal["auto", "literal"] | None


class LongWork(Common, total=False):
    """The further keywords of `solve`, `sequence`, `quotient` and `sweep`."""

    checkpoint: File | None
    checkpoint_every: float | None
    over: str | None
    each: str | None
    shard: tuple[int, int] | str | None
    where: str | None
    columns: Named


def load(game: File, /, **params: Any) -> Game:
    """The game in a file, or the bundled game of that name, with some parameters replaced.

    A parameter may be an int, a tuple, a list, a set, a NetworkX graph, the `Path` of a table or graph, or a `str`.
    That is read as the command reads `-p`. Keywords such as `at` and `timeout` work here too, unless the game has a
    parameter of that name.
    """
    return _bound(Binding(Source(game)), params)


def parse(text: str, /, **params: Any) -> Game:
    """The game that a text describes, with some parameters replaced as in `load`."""
    return _bound(Binding(Source("<text>", text)), params)


def _bound(binding: Binding, keywords: dict[str, Any], start: str | None = None) -> Game:
    """Works out the board now, so that a mistake is raised where it is made."""
    common = Common.__annotations__.keys() - binding.source.rules.params
    limits = {name: keywords.pop(name) for name in common & keywords.keys()}
    known = binding.warnings()
    binding = binding.with_params(keywords).with_options(limits.pop("at", start), limits.pop("engine", None))
    with calling(limits) as call:
        binding.game(call)
    warn(found for found in binding.warnings() if found not in known)
    return Game(binding)


class Game:
    """A game with its parameters and its start. `cgl.load` and `cgl.parse` make one, and it never changes.

    Every method that does work also takes these keywords:

    - `timeout` in seconds, `max_memory` in bytes or as in "500M", and `threads`;
    - `progress`, a function that is told many times a second how many positions have been visited;
    - `at` for another start, and `engine="literal"` for the slow engine that tries every pair of positions.
    """

    def __init__(self, binding: Binding, warns: bool = True) -> None:
        self._binding = binding
        self._warns = warns

    @property
    def name(self) -> str:
        """The name after `game`."""
        return self._binding.source.rules.name

    @property
    def params(self) -> Record:
        """The value of each parameter."""
        return cast(Record, self._provenance.params)

    @property
    def start(self) -> Any:
        """The start, as results give a position."""
        return self._provenance.start

    def at(self, position: Any) -> Game:
        """The same game from another position: a list, a set, a dict of parts, or an expression such as "X - {3}"."""
        return _bound(self._binding, {}, _values.position(position))

    def with_params(self, /, **params: Any) -> Game:
        """The same rule with some parameters replaced, as in `cgl.load`."""
        return _bound(self._binding, params)

    def analyze(
        self, *, all: bool = False, no_claims: bool = False, audit: Audit = None, **common: Unpack[Common]
    ) -> Result:
        """Says who wins and how, counts the positions, judges flatness, and checks the claims."""
        return self._ask("analyze", common, all=all, no_claims=no_claims, audit=audit)

    def check(
        self, *, all: bool = False, no_claims: bool = False, audit: Audit = None, **common: Unpack[Common]
    ) -> Result:
        """Checks the claims. If one fails, the result has the `status` 1."""
        return self._ask("check", common, name=self._binding.source.path, all=all, no_claims=no_claims, audit=audit)

    def table(
        self,
        *,
        where: str | None = None,
        all: bool = False,
        genus: bool = False,
        columns: Named = None,
        split: bool = False,
        audit: Audit = None,
        **common: Unpack[Common],
    ) -> Table:
        """Lists the positions `A` of which `where` is true. `columns={"size": "|A|"}` adds a column."""
        named = _values.named(columns)
        table = self._ask("table", common, where=where, all=all, genus=genus, columns=named, split=split, audit=audit)
        return cast(Table, table)

    def grid(self, *, misere: bool = False, all: bool = True, **common: Unpack[Common]) -> NDArray[numpy.int32]:
        """The Grundy values as an array with an axis for each pile, and -1 where there is no position.

        With `all=False`, the positions that play from the start cannot reach have -1 too.
        """
        array = self._ask("grid", common, misere=misere, all=all)._live().take_array()
        return cast("NDArray[numpy.int32]", array)

    def moves(self, **common: Unpack[Common]) -> Result:
        """Lists the moves from the start, the clauses that allow them, and their values."""
        return self._ask("moves", common)

    def explain(self, to: Any = None, *, all: bool = False, **common: Unpack[Common]) -> Result:
        """Says why the step to a position is a move or is not; or without `to`, how the rule is compiled."""
        return self._ask("explain", common, to=None if to is None else _values.position(to), all=all)

    def eval(self, expression: str, **common: Unpack[Common]) -> Evaluation:
        """Works out an expression as a claim would, with `A` the start."""
        return cast(Evaluation, self._ask("eval", common, expression=expression))

    def solve(self, *, misere: bool = False, outcome: bool = False, **common: Unpack[LongWork]) -> Result:
        """Finds only the start's value and one winning move. With `outcome` it finds only who wins, and how."""
        return self._long_work("solve", common, misere=misere, outcome=outcome)

    def sequence(
        self,
        *,
        to: int | None = None,
        from_: int = 0,
        summary: bool = False,
        audit: Audit = None,
        **common: Unpack[LongWork],
    ) -> Result:
        """Gives the values of one heap or pile of each size, and their period."""
        return self._long_work("sequence", common, to=_size(to), from_=_size(from_), summary=summary, audit=audit)

    def quotient(self, *, all: bool = False, max_order: int | None = None, **common: Unpack[LongWork]) -> Result:
        """Finds the misère quotient."""
        return self._long_work("quotient", common, all=all, max_order=max_order)

    def sweep(self, over: str | None = None, *, all: bool = False, no_claims: bool = False, **rest: Any) -> Result:
        """Analyses the game for each binding of `over`, such as "n in 1..9", or for each graph of `each`.

        It takes the keywords of `solve` for families and checkpoints. For rows that Python makes, see `cgl.sweep`.
        """
        if over is None and rest.get("each") is None:
            raise mistake("usage", "`sweep` needs `over` or `each`", 'write, for example, `over="n in 1..10"`')
        return self._long_work("analyze", {**rest, "over": over}, all=all, no_claims=no_claims)

    def guess(self, *, all: bool = False, **common: Unpack[Common]) -> Result:
        """Looks for short formulas that fit the values. Each is a conjecture."""
        return self._ask("guess", common, all=all)

    def reduce(self, *, all: bool = False, steps: bool = False, **common: Unpack[Common]) -> Result:
        """Merges the positions that play alike, to give the irreducible game."""
        return self._ask("reduce", common, all=all, steps=steps)

    def compare(
        self,
        other: Game | File,
        *,
        all: bool = False,
        map: str | None = None,
        same_moves: bool = False,
        **common: Unpack[Common],
    ) -> Result:
        """Says whether two games are equivalent or isomorphic, or which is greater, and where their rules differ."""
        if map is not None and same_moves:
            raise mistake("usage", "`map` and `same_moves` do not go together", "leave one of them out")
        second = (other if isinstance(other, Game) else load(other))._binding.with_options(None, common.get("engine"))
        with calling({}) as call:
            game = second.game(call)
        return self._ask("compare", common, other=game, all=all, map=map, same_moves=same_moves)

    def graph(
        self,
        output: File | None = None,
        *,
        all: bool = False,
        reduced: bool = False,
        step: int | None = None,
        no_title: bool = False,
        **common: Unpack[Common],
    ) -> Result:
        """Draws the positions and moves. `output` is a file that ends in .svg, .tex or .dot."""
        if reduced and step is not None:
            raise mistake("usage", "`reduced` and `step` do not go together", "leave one of them out")
        return self._draw("graph", output, common, all=all, reduced=reduced, step=step, no_title=no_title)

    def plot(
        self,
        output: File | None = None,
        *,
        all: bool = False,
        outcomes: bool = False,
        misere: bool = False,
        to: int | None = None,
        mark: str | None = None,
        slices: Named = None,
        no_title: bool = False,
        **common: Unpack[Common],
    ) -> Result:
        """Draws a heat map of two piles, a nim-sequence or a thermograph. `output` ends in .svg, .png or .tex."""
        shown = {"outcomes": outcomes, "misere": misere, "mark": mark, "slices": _values.named(slices)}
        return self._draw("plot", output, common, all=all, to=_size(to), no_title=no_title, **shown)

    def report(
        self, output: File | None = None, *, all: bool = False, no_claims: bool = False, **common: Unpack[Common]
    ) -> Result:
        """Makes one web page with the rule, the results, pictures and a board to play on. `output` ends in .html."""
        return self._draw("report", output, common, all=all, no_claims=no_claims)

    def play(
        self,
        *,
        misere: bool = False,
        second: bool = False,
        as_: Literal["left", "right"] = "left",
        **common: Unpack[Common],
    ) -> None:
        """Plays against you, with `input` and `print`. The limits are for each of cgl's moves."""
        if as_.lower() not in ("left", "right"):
            raise mistake("usage", f"`as_` cannot be `{as_}`", 'write "left" or "right"')
        binding, limits = self._split(common)
        with calling(limits) as call:
            match = binding.game(call).play({"misere": misere, "second": second, "right": as_.lower() == "right"}, call)
        line = None
        while True:
            with calling(limits) as call:
                said, end = match.answer(line, call)
            print(said, end="", flush=True)
            if end:
                break
            try:
                line = input("Your move> ")
            except EOFError:
                return
        if end.has_failed:
            raise error_of(end)
        warn(found for found in warnings_among(end.messages) if found not in binding.warnings())

    def __repr__(self) -> str:
        with calling({}) as call:
            start = self._binding.game(call).start
        return f"<cgl.Game {self.name} at {start if len(start) <= 60 else start[:59] + '…'}>"

    def _repr_html_(self) -> str:
        with calling({}) as call:
            return _notebook.styled(self._binding.game(call).html(call))

    @cached_property
    def _provenance(self) -> Record:
        return cast(Record, Game(self._binding, warns=False).eval("0").provenance)

    def _split(self, common: Mapping[str, Any]) -> tuple[Binding, dict[str, Any]]:
        """The game that the keywords `at` and `engine` ask for, and the other keywords."""
        limits = dict(common)
        return self._binding.with_options(limits.pop("at", None), limits.pop("engine", None)), limits

    def _ask(self, command: str, common: Mapping[str, Any], /, **keywords: Any) -> Result:
        binding, limits = self._split(common)
        output = binding.ask(command, keywords, limits)
        redo = None if output.has_failed else partial(_ask_again, binding, command, keywords, limits.get("max_memory"))
        result: Result
        if output.json is None or keywords.get("over") is not None or keywords.get("each") is not None:
            result = Result(output)
        elif command == "table":
            result = Table(output, redo, binding.game({}).is_partizan)
        elif command == "sequence":
            result = Sequence(output, redo, keywords["from_"])
        else:
            # The second game of a comparison cannot be pickled in this form.
            result = (Evaluation if command == "eval" else Result)(output, None if command == "compare" else redo)
        if output.has_failed:
            raise error_of(output, result if output.json else None)
        if self._warns and result._warnings:
            known = self._binding.warnings()
            warn(found for found in result._warnings if found not in known)
        return result

    def _long_work(self, command: str, common: Mapping[str, Any], /, **keywords: Any) -> Result:
        rest = dict(common)
        own = {name: rest.pop(name, None) for name in LongWork.__annotations__.keys() - Common.__annotations__.keys()}
        given = {name for name, value in {**own, "audit": keywords.get("audit")}.items() if value is not None}
        is_family = bool(given & {"over", "each"})
        for name in sorted(given & {"shard", "where", "columns"} if not is_family else []):
            raise mistake("usage", f"`{name}` is for a family of games", "add `over` or `each`")
        for pair in ({"over", "each"}, {"over", "audit"}, {"each", "audit"}):
            if pair <= given:
                raise mistake(
                    "usage", "`{}` and `{}` do not go together".format(*sorted(pair)), "leave one of them out"
                )
        if isinstance(own["shard"], tuple):
            own["shard"] = "/".join(map(str, own["shard"]))
        return self._ask(command, rest, **keywords, **{**own, "columns": _values.named(own["columns"])})

    def _draw(self, command: str, output: File | None, common: Mapping[str, Any], /, **keywords: Any) -> Result:
        with calling({}):
            format = None if output is None else _engine.format_for(command, output)
        picture = self._ask(command, common, large=format == "dot", **keywords)
        if output is not None:
            picture.save(output, format)
        return picture


def _size(size: int | None) -> int | None:
    return int(size) if size is not None and _values.is_whole_float(size) else size


def _ask_again(binding: Binding, command: str, keywords: dict[str, Any], max_memory: object) -> _engine.Output:
    output = binding.ask(command, {**keywords, "checkpoint": None}, {"max_memory": max_memory})
    if output.has_failed:
        raise error_of(output)
    return output
