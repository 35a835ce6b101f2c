"""The results of commands. Each has the fields of the command's JSON, and can be rendered, saved, shown and pickled."""

from __future__ import annotations

import base64
import json
import operator
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from . import _engine, _notebook
from ._calls import Limits, calling
from ._errors import Error, Message, mistake, warnings_among
from ._records import Record, flattened

if TYPE_CHECKING:
    import pandas
    from numpy.typing import NDArray
    from typing_extensions import Unpack

# The rows of a table that a notebook shows.
_SHOWN_ROWS = 30
# A table or a sequence that is longer than this is not written out by `repr`.
_SHOWN_LENGTH = 1000
# The fields that hold the rows of a table, in the results that have one.
_LISTS = ("rows", "moves", "games", "guesses")
_FORMATS_BY_ENDING = {".txt": "text", ".tex": "latex", ".gv": "dot", ".htm": "html"}


class Result(Record):
    """What a command has found. Its attributes are the fields of the command's JSON, and it prints as the command does.

    `status` is the command's exit status: 0, or 1 if a claim failed or a comparison came out negative. In a condition,
    the result is true if that is 0. `diagnostics` has the warnings and failed claims as the terminal shows them.
    """

    # A result that may be large is pickled as arrays, without its renderings.
    _may_be_large = False

    def __init__(self, output: _engine.Output | None = None, redo: Callable[[], _engine.Output] | None = None) -> None:
        self.status = output.status if output else 2
        self.diagnostics = output.diagnostics.strip() if output else ""
        #: In a row of `cgl.sweep`: the `cgl.Error` that the row ended with, or `None`.
        self.error: Error | None = None
        self._json = output and output.json
        self._formats = output.formats if output else []
        self._warnings: list[Message] = warnings_among(output.messages) if output else []
        self._output = output
        self._renderings: dict[str, bytes] = {}
        # Asks the question again, for a format that was not pickled.
        self._redo = redo
        # In a row of `cgl.sweep`: its number, and the parameters as they were given.
        self._row: tuple[int, Mapping[str, Any]] | None = None

    @cached_property
    def _fields(self) -> dict[str, Any]:  # type: ignore[override]
        fields: dict[str, Any] = json.loads(self._json, object_hook=Record)._fields if self._json else {}
        if not self._row:
            return fields
        number, given = self._row
        params = fields["provenance"].params if "provenance" in fields else Record(dict(given))
        errors = [Record(error) for error in self.error.errors] if self.error else []
        return {"row": number, "params": params, **fields, "errors": errors}

    def __getitem__(self, name: str) -> Any:
        # As in the command's JSON, what a failed row has left unknown is null.
        return self._fields.get(name) if self.error else self._fields[name]

    def __bool__(self) -> bool:
        return self.status == 0

    def __getstate__(self) -> dict[str, Any]:
        if self._output and not self._may_be_large and not self._row:
            self._renderings = {format: self._rendered(format, {}) for format in self._formats if format != "json"}
        return {name: value for name, value in {**vars(self), "_output": None}.items() if name != "_fields"}

    def __repr__(self) -> str:
        if self._row or "text" not in self._formats or not self._is_short():
            shown = (name for name in self._fields if name not in ("provenance", "warnings", "rows"))
            return f"<cgl.{type(self).__name__} " + ", ".join(f"{name}={self[name]!r}" for name in shown) + ">"
        return "\n\n".join(filter(None, [self.render("text").rstrip(), self._failed_claims()]))

    def __str__(self) -> str:
        return repr(self) if self._row or "text" not in self._formats else self.render("text").rstrip("\n")

    @property
    def given(self) -> Mapping[str, Any]:
        """In a row of `cgl.sweep`: the parameters as they were given, such as a NetworkX graph."""
        return self._row[1] if self._row else {}

    @overload
    def render(self, format: Literal["png"], **limits: Unpack[Limits]) -> bytes: ...  # type: ignore[overload-overlap]
    @overload
    def render(self, format: str = "text", **limits: Unpack[Limits]) -> str: ...
    def render(self, format: str = "text", **limits: Unpack[Limits]) -> str | bytes:
        """The result as "text", "json", "csv", "latex" or "bfile"; a picture as "svg", "png", "tikz" or "dot"."""
        contents = self._rendered(format, limits)
        return contents if format == "png" else contents.decode()

    def save(self, file: str | PathLike[str], format: str | None = None, **limits: Unpack[Limits]) -> None:
        """Replaces a file atomically. Without `format`, the ending of its name decides."""
        ending = Path(file).suffix.lower()
        if format is None:
            format = "tikz" if ending == ".tex" and "tikz" in self._formats else _FORMATS_BY_ENDING.get(ending)
        contents = self._rendered(format or ending[1:], limits)
        with calling({}):
            _engine.write_file(file, contents)

    def to_pandas(self) -> pandas.DataFrame:
        """The rows of a result that has some, such as moves or a family. Any other result makes one row."""
        rows = self._listed()
        return to_pandas([self] if rows is None else rows)

    def _rendered(self, format: str, limits: Mapping[str, Any]) -> bytes:
        if format == "json" and (self._row or not self._may_be_large):
            text = json.dumps(self.to_dict(), default=str) if self._row else self._json or ""
            return text.rstrip().encode() + b"\n"
        if format not in self._formats:
            formats = ", ".join(self._formats or ["json"])
            raise mistake("usage", f"this result cannot be written as `{format}`", f"its formats are {formats}")
        if format in self._renderings:
            return self._renderings[format]
        with calling(limits) as call:
            return self._live().render(format, call)

    def _live(self) -> _engine.Output:
        if self._output is None:
            if self._redo is None:
                raise mistake("usage", "a partial result loses this when it is pickled", "ask for it before that")
            self._output = self._redo()
        return self._output

    def _is_short(self) -> bool:
        return True

    def _failed_claims(self) -> str:
        return self.diagnostics if self.status == 1 else ""

    def _listed(self) -> list[Record] | None:
        return next((rows for name in _LISTS if isinstance(rows := self._fields.get(name), list)), None)

    def _html_table(self) -> str | None:
        listed = self._listed()
        if not listed or "guesses" in self._fields:
            return None
        rows = [flattened(row) for row in listed[:_SHOWN_ROWS]]
        titles = list(dict.fromkeys(name for row in rows for name in row if row[name] is not None))
        return _notebook.table(titles, [[row.get(title) for title in titles] for row in rows], len(listed))

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if self._row:
            return {}
        if "svg" in self._formats:
            # As an image, the picture's styles cannot reach the notebook or another picture.
            svg = base64.b64encode(self._rendered("svg", {})).decode()
            return {"text/html": f'<img alt="A picture by cgl" src="data:image/svg+xml;base64,{svg}">'}
        fragment = self.render("html") if "html" in self._formats else self._html_table()
        if fragment and "text" not in self._formats and "html" in self._formats:
            return {"text/html": _notebook.framed(fragment)}
        return (
            {"text/html": _notebook.styled(fragment + _notebook.preformatted(self._failed_claims()))}
            if fragment
            else {}
        )


class Evaluation(Result):
    """The result of `eval`. It has the field `value`, and stands for that in comparisons, conditions and `int()`."""

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) if isinstance(other, Result) else bool(self.value == other)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __index__(self) -> int:
        return operator.index(self.value)


class Sequence(Result):
    """The result of `sequence`. `values` is a NumPy array, with -1 for a size that is no position.

    In a partizan game it is a list of canonical forms, as text.
    """

    _may_be_large = True

    def __init__(self, output: _engine.Output, redo: Callable[[], _engine.Output] | None, first: int) -> None:
        super().__init__(output, redo)
        self._array = output.take_array()
        self._first = first

    def __getitem__(self, name: str) -> Any:
        if not isinstance(name, str):
            raise TypeError("a sequence has several fields; index its `values`")
        return self._array if name == "values" and self._array is not None else super().__getitem__(name)

    def __iter__(self) -> Iterator[Any]:
        yield from self.values

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy

        return (numpy.array if copy else numpy.asarray)(self.values, dtype=dtype)

    def keys(self) -> KeysView[str]:
        return (self._fields if self._array is None else {"values": None, **self._fields}).keys()

    def to_dict(self) -> dict[str, Any]:
        fields = super().to_dict()
        if self._array is not None:
            fields["values"] = [None if value < 0 else value for value in self._array.tolist()]
        return fields

    def to_pandas(self) -> pandas.DataFrame:
        """The columns `size` and `grundy`, or in a partizan game `size` and `value`."""
        import pandas

        sizes = range(self._first, self._first + len(self.values))
        return pandas.DataFrame({"size": sizes, "value" if self._array is None else "grundy": self.values})

    def _is_short(self) -> bool:
        return self._array is None or len(self._array) <= _SHOWN_LENGTH


class Table(Result):
    """The result of `table`. `columns` has it as NumPy arrays, and `rows` as one record for each position."""

    _may_be_large = True

    def __init__(self, output: _engine.Output, redo: Callable[[], _engine.Output] | None, is_partizan: bool) -> None:
        super().__init__(output, redo)
        self._is_partizan = is_partizan
        self._rows: list[Record] | None = None

    @cached_property
    def columns(self) -> dict[str, NDArray[Any]]:
        """An array for each pile or part, for each value, and for each further column."""
        import numpy

        with calling({}) as call:
            columns = self._live().columns(self._is_partizan, call)
        # A column of texts comes as its different texts, and an array of indices into those.
        return {
            name: numpy.array(cells[0], dtype=object)[cells[1]] if isinstance(cells, tuple) else cells
            for name, cells in columns
        }

    def __getitem__(self, name: str) -> Any:
        if name != "rows":
            return super().__getitem__(name)
        if self._rows is None:
            with calling({}) as call:
                self._rows = json.loads(self._live().render("json", call), object_hook=Record).rows
        return self._rows

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "columns": self.columns, "_rows": None}

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows or [])

    def __bool__(self) -> bool:
        return len(self) > 0

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __repr__(self) -> str:
        if self._is_short() and not self._row:
            return super().__repr__()
        return f"<cgl.Table of {len(self):,} rows, with the columns {', '.join(self.columns)}>"

    def keys(self) -> KeysView[str]:
        return {"rows": None, **self._fields}.keys()

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each position, with the columns of `columns`."""
        import pandas

        return pandas.DataFrame(self.columns)

    def _is_short(self) -> bool:
        return len(self) <= _SHOWN_LENGTH and self._output is not None

    def _html_table(self) -> str:
        cells = (column[:_SHOWN_ROWS].tolist() for column in self.columns.values())
        return _notebook.table(self.columns, [list(row) for row in zip(*cells, strict=True)], len(self))


def to_pandas(rows: Iterable[Record]) -> pandas.DataFrame:
    """A data frame with one row for each result, such as those of `cgl.sweep`, and a column for each parameter."""
    import pandas

    flat = [flattened(row) for row in rows]
    columns = {}
    for title in dict.fromkeys(title for row in flat for title in row):
        cells = [row.get(title) for row in flat]
        column = pandas.Series(cells)
        # Where a cell is missing, pandas makes floats of the integers, and so rounds the large ones.
        if column.dtype.kind == "f":
            fits = all(abs(cell or 0) < 2**63 for cell in cells)
            column = pandas.Series(cells, dtype=object)
            column = column.astype("Int64") if fits and float not in map(type, cells) else column
        columns[title] = column
    return pandas.DataFrame(columns)
