"""Combinatorial games that are written as mathematics.

>>> import cgl
>>> cgl.load("wythoff", a=3, b=5).solve().outcome
'P'

`load` and `parse` give a `Game`, which has a method for each command of the `cgl` program. `sweep` runs one of those
methods on many games, on the cores of this machine or on a cluster.
"""

from . import _engine, _magic
from ._commands import check, fmt, new
from ._commands import eval as eval
from ._commands import list as list
from ._errors import Error, GameWarning, InternalError, LimitError
from ._game import Game, load, parse
from ._magic import load_ipython_extension
from ._records import Record
from ._results import Evaluation, Result, Sequence, Table, to_pandas
from ._sweep import sweep

__version__ = _engine.VERSION

# `eval` and `list` are left out, so that `from cgl import *` does not hide Python's own.
__all__ = [
    "Error",
    "Evaluation",
    "Game",
    "GameWarning",
    "InternalError",
    "LimitError",
    "Record",
    "Result",
    "Sequence",
    "Table",
    "check",
    "fmt",
    "load",
    "load_ipython_extension",
    "new",
    "parse",
    "sweep",
    "to_pandas",
]

_magic.register_if_in_ipython()
