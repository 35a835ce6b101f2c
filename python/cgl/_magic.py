"""The cell magic `%%cgl`."""

from __future__ import annotations

import shlex
from typing import Any

from ._errors import mistake
from ._game import Game, parse
from ._notebook import running_shell


def load_ipython_extension(shell: Any) -> None:
    """Registers `%%cgl`. `import cgl` does that in IPython, and so does `%load_ext cgl`."""

    def cgl(line: str, cell: str) -> Game:
        """%%cgl [VARIABLE] [NAME=EXPR ...]

        Defines the game in this cell, and shows its rule. It is stored in VARIABLE, or else under the game's name.
        """
        words = shlex.split(line)
        variables = [word for word in words if "=" not in word]
        if len(variables) > 1 or not all(word.isidentifier() for word in variables):
            help = "write a variable and then any parameters without spaces, as in `%%cgl game n=5 sizes=3,5`"
            raise mistake("usage", f"`%%cgl {line}` does not name one variable", help)
        params = dict(word.split("=", 1) for word in words if "=" in word)
        # The empty line stands for that of `%%cgl`, so that an error has the line number that the cell shows.
        game = parse("\n" + cell, **params)
        shell.user_ns[variables[0] if variables else game.name] = game
        return game

    shell.register_magic_function(cgl, "cell")


def register_if_in_ipython() -> None:
    if shell := running_shell():
        load_ipython_extension(shell)
