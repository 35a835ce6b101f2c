"""An object of JSON, whose fields are attributes."""

from __future__ import annotations

import keyword
from collections.abc import Iterator, KeysView
from typing import Any


class Record:
    """Some named fields, such as a result's `start`. `record.grundy` and `record["grundy"]` are the same.

    A field with the name of a Python keyword takes an underscore: `difference.from_`.
    """

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name[:-1] if name.endswith("_") and keyword.iskeyword(name[:-1]) else name]
        except KeyError:
            raise AttributeError(f"there is no field {name!r}; there are {', '.join(self.keys())}") from None

    def __getitem__(self, name: str) -> Any:
        return self._fields[name]

    def __iter__(self) -> Iterator[Any]:
        return iter(self.keys())

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.keys()]

    def __eq__(self, other: object) -> bool:
        return bool(self.to_dict() == (other.to_dict() if isinstance(other, Record) else other))

    def __repr__(self) -> str:
        return "(" + ", ".join(f"{name}={value!r}" for name, value in self._fields.items()) + ")"

    def keys(self) -> KeysView[str]:
        """The names of the fields."""
        return self._fields.keys()

    def to_dict(self) -> dict[str, Any]:
        """The fields as `json.loads` would give them."""
        return {name: _plain(self[name]) for name in self.keys()}


def _plain(value: Any) -> Any:
    if isinstance(value, Record):
        return value.to_dict()
    return [_plain(item) for item in value] if isinstance(value, list) else value


def flattened(record: Record) -> dict[str, Any]:
    """A row for a table, in which the fields of inner records have columns of their own."""
    names = [name for name in record.keys() if name not in ("provenance", "warnings", "advice")]  # noqa: SIM118
    row: dict[str, Any] = {}
    for name in names:
        value = record[name]
        if name == "errors":
            row["error"] = value[0].code if value else None
        elif name == "claims":
            row.update({f"claim_{claim.name}": claim.holds for claim in value or []})
        elif isinstance(value, Record) and name in ("name", "move_name"):
            row[name] = value.text
        elif isinstance(value, Record) and name in ("params", "columns", "start", "counts"):
            for inner in value:
                is_taken = inner in names or inner in row or inner == "error"
                row[f"{name}.{inner}" if is_taken else inner] = _plain(value[inner])
        elif value is not None or name not in ("start", "counts"):
            row[name] = _plain(value)
    return row
