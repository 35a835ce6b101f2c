"""Writes Python values as the language does, for parameters and positions."""

from __future__ import annotations

import json
import operator
import os
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any, NamedTuple

from ._engine import Rules
from ._errors import Error, Message, mistake
from ._records import Record

# A longer range is written as `a..b`, which is a set and cannot serve for a list.
_LONGEST_LISTED_RANGE = 10_000
# From here on a float need not be the integer that was typed.
_FIRST_INEXACT_FLOAT = 2**53
# What messages call a value that is no parameter.
_POSITION = "a position"


class Assignment(NamedTuple):
    """What a parameter is given."""

    # As it would follow `-p NAME=`.
    text: str
    # For a graph: its vertices and edges as JSON, which the engine reads as the file that the text names.
    graph: bytes | None = None
    warning: Message | None = None


def assignment(rules: Rules, name: str, value: object) -> Assignment:
    """A `str` is taken as `-p` takes it: as it stands if the parameter is text, and else as an expression."""
    if isinstance(value, str):
        return Assignment(value)
    if rules.takes_text(name):
        help = 'give a `str`; a board has `|` or a line break between its rows, as in "X.|.O"'
        raise mistake("parameter_type", f"`{name}` must be text, but this is {_kind(value)}", help)
    if isinstance(value, os.PathLike):
        return Assignment(f"@{os.fspath(value)}")
    # `graph.edges` stands for the whole graph, which may have vertices that are in no edge.
    if type(value).__module__.startswith("networkx") and type(value).__name__.endswith("EdgeView"):
        value = getattr(value, "_graph", value)
    if hasattr(value, "is_directed") and hasattr(value, "nodes"):
        return _graph(rules, name, value)
    return Assignment(_written(value, f"`{name}`"))


def graph_file(name: str) -> str:
    """The name under which messages know the graph of a parameter."""
    return f"<graph {name}>"


def position(value: object) -> str:
    """A `str` is an expression, as for `--at`."""
    return value if isinstance(value, str) else _written(value, _POSITION)


def named(pairs: Mapping[Any, Any] | Iterable[str] | str | None) -> list[str]:
    """Each as `NAME=VALUE`, from a dictionary or from such texts."""
    if isinstance(pairs, Mapping):
        return [f"{name}={value}" for name, value in pairs.items()]
    return [pairs] if isinstance(pairs, str) else list(pairs or [])


def _written(value: Any, subject: str, keeps_tuples: bool = False) -> str:
    """A tuple is written as a list, which serves for whichever of a list, a set and a tuple is wanted.

    That does not hold inside a set of a position, so there it `keeps_tuples`.
    """
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if is_whole_float(value):
        return str(int(value))
    # A row of a data frame has the names of the columns as its index.
    if subject == _POSITION and hasattr(value, "iloc") and all(isinstance(name, str) for name in value.index):
        return _written(value.to_dict(), subject)
    # NumPy's arrays and numbers, and pandas' columns.
    if hasattr(value, "tolist"):
        return _written(value.tolist(), subject, keeps_tuples)
    if hasattr(value, "__index__"):
        return str(operator.index(value))
    if isinstance(value, range) and value[_LONGEST_LISTED_RANGE:]:
        if value.step != 1:
            raise _refusal(subject, "a long range with gaps", 'write an expression, such as "{2 * k for k in 1..n}"')
        return f"({value.start})..({value.stop - 1})"
    if isinstance(value, Set):
        return "{" + ", ".join(sorted(_written(item, subject, subject == _POSITION) for item in value)) + "}"
    if isinstance(value, list | tuple | range):
        items = ", ".join(_written(item, subject, keeps_tuples) for item in value)
        return f"({items})" if keeps_tuples and len(value) > 1 else f"[{items}]"
    if subject == _POSITION and isinstance(value, Mapping | Record):
        return _named_parts(dict(value))
    raise _refusal(subject, _kind(value), "give whole numbers, or lists, tuples or sets of them, or a NetworkX graph")


def _named_parts(parts: dict[Any, Any]) -> str:
    """A position on `state`; or on `piles` or `sum`, with the names that the columns of a table have."""
    if not parts or not all(isinstance(name, str) and name.isidentifier() for name in parts):
        raise _refusal(_POSITION, "such a `dict`", 'give the names of some parts as its keys, as in {"pile": 5}')
    for noun in ("pile", "summand"):
        titles = [f"{noun}_{number}" for number in range(1, len(parts) + 1)]
        if parts.keys() == set(titles):
            return _written([parts[title] for title in titles], _POSITION)
    return "(" + ", ".join(f"{name} = {_written(part, _POSITION)}" for name, part in parts.items()) + ")"


def is_whole_float(value: object) -> bool:
    """People write a million as `1e6`."""
    return isinstance(value, float) and value.is_integer() and abs(value) < _FIRST_INEXACT_FLOAT


def _kind(value: object) -> str:
    return f"`{value}`" if isinstance(value, float) or value is None else f"a Python `{type(value).__name__}`"


def _refusal(subject: str, found: str, help: str) -> Error:
    return mistake("parameter_type", f"{subject} cannot be or hold {found}", help)


def _graph(rules: Rules, name: str, graph: Any) -> Assignment:
    """The engine reads a graph as it reads a file, so it sets `vertices` and numbers the named vertices alike."""
    labels = {node: _label(node) for node in graph.nodes}
    owners = {label: node for node, label in labels.items()}
    for node in (node for node, label in labels.items() if owners[label] is not node):
        help = "number them first, with `networkx.convert_node_labels_to_integers`"
        raise mistake("bad_parameter", f"the vertices {node!r} and {owners[labels[node]]!r} are written alike", help)
    # The engine's order has the numbers first, then the tuples, and then the names.
    places = {node: (isinstance(label, str), isinstance(label, tuple), label) for node, label in labels.items()}
    is_directed = graph.is_directed()
    edges = []
    for first, second, weight in graph.edges(data="weight", default=1):
        is_in_order = is_directed or places[first] <= places[second]
        ends = (labels[first], labels[second]) if is_in_order else (labels[second], labels[first])
        # A third entry makes the engine warn that it does not read weights.
        edges.append(ends if weight == 1 else (*ends, 0))
    warning = None
    if edges and not is_directed and not rules.reads_only_adjacency(name):
        message = f"`{name}` gets each edge once, with its smaller end first, and the rule may follow its direction"
        help = "for both directions give `graph.to_directed()`; a rule that uses only `adjacent` needs each edge once"
        warning = Message("warning", "undirected_graph", message, help=help)
    contents = json.dumps({"nodes": list(labels.values()), "edges": edges})
    return Assignment(f"@json:{graph_file(name)}", contents.encode(), warning)


def _label(node: Any) -> int | tuple[int, ...] | str:
    """A vertex as a number, a tuple of numbers or a name."""
    if hasattr(node, "__index__"):
        return operator.index(node)
    if isinstance(node, tuple) and node and all(hasattr(part, "__index__") for part in node):
        return tuple(map(operator.index, node))
    if isinstance(node, str) and re.fullmatch("0|-?[1-9][0-9]*", node):
        return int(node)
    # The engine would take some other strings, such as "1.0", for numbers.
    return node if isinstance(node, str) and node.isidentifier() else repr(node)
