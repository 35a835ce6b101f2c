"""What cgl shows in Jupyter: HTML, and the progress of long work. It imports IPython only if that is running."""

from __future__ import annotations

import html
import sys
import threading
import time
from collections.abc import Iterable
from typing import Any

# Work that takes fewer seconds shows no progress.
_QUIET = 0.7
_BETWEEN_UPDATES = 0.25
# A longer cell of a table is cut short.
_CELL_WIDTH = 80

# It sets no colour for text or paper, so that it suits a dark theme too.
_STYLE = """
.cgl h1, .cgl h2, .cgl h3 { margin: .7em 0 .3em !important; font-size: 1.05em !important; font-weight: bold; }
.cgl h1 { margin-top: 0 !important; font-size: 1.25em !important; }
.cgl #rule > h2 { display: none; }
.cgl p { margin: .25em 0 !important; }
.cgl .setting, .cgl .meaning, .cgl dt { opacity: .7; }
.cgl .point p + p { margin-left: 1.25em !important; }
.cgl .formulas { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: .3em 1em; align-items: baseline; }
.cgl .formulas > * { float: none; width: auto; margin: 0; padding: 0; font-weight: normal; line-height: 1.9; }
.cgl math { font-size: 1.15em; }
.cgl summary { display: list-item; cursor: pointer; }
.cgl .holds { color: #2b8a4b; }
.cgl .fails { color: #d1531a; }
.cgl table { margin-left: 0 !important; }
"""


def running_shell() -> Any:
    """IPython's shell, or `None` in plain Python."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


def styled(fragment: str) -> str:
    return f'<style>{_STYLE}</style><div class="cgl tex2jax_ignore mathjax_ignore">{fragment}</div>'


def framed(page: str) -> str:
    """A whole page, shut off from the notebook around it."""
    attributes = f'sandbox="allow-scripts" style="width: 100%; height: 40em" srcdoc="{html.escape(page)}"'
    return f'<div><iframe title="The report" {attributes}></iframe></div>'


def preformatted(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>" if text else ""


def table(titles: Iterable[str], rows: list[list[Any]], total: int) -> str:
    """An HTML table of the first rows of `total`."""

    def line(tag: str, cells: Iterable[Any]) -> str:
        texts = ("" if cell is None else str(cell) for cell in cells)
        cut = (text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 1] + "…" for text in texts)
        return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in cut) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    rest = f'<p class="setting">The first {len(rows)} rows of {total:,}.</p>' if total > len(rows) else ""
    return f"<table><thead>{line('th', titles)}</thead><tbody>{body}</tbody></table>{rest}"


class Progress:
    """A line below the running cell that counts positions or rows. Outside a notebook it does nothing."""

    def __init__(self, noun: str) -> None:
        self._noun = noun
        self._began = time.monotonic()
        self._due = self._began + _QUIET
        self._line: Any = None

    def __call__(self, count: int) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + _BETWEEN_UPDATES
        if not hasattr(running_shell(), "kernel") or threading.current_thread() is not threading.main_thread():
            return
        from IPython.display import display

        text = {"text/plain": f"{count:,} {self._noun} in {now - self._began:.0f} s (interrupt the kernel to stop)"}
        if self._line:
            self._line.update(text, raw=True)
        else:
            self._line = display(text, raw=True, display_id=True)

    def close(self) -> None:
        if self._line:
            self._line.update({"text/plain": ""}, raw=True)
