import functools
import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def repository():
    return Path(__file__).parents[2]


@pytest.fixture
def command():
    """Runs the `cgl` command that the wheel has installed."""

    def run(*words, format=None):
        words = [Path(sys.executable).with_name("cgl"), *words, *(["--format", format] if format else [])]
        output = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=60)
        return json.loads(output.stdout) if format == "json" else output

    return run


@pytest.fixture
def brute_force():
    """Makes the Grundy function of a game from the function that lists the options."""

    def grundy_function(options, at_end=0):
        @functools.cache
        def grundy(position):
            values = {grundy(option) for option in options(position)}
            return next(value for value in itertools.count() if value not in values) if values else at_end

        return grundy

    return grundy_function


@pytest.fixture
def node_kayles(brute_force):
    def value(graph):
        return brute_force(lambda left: [left - {v, *graph[v]} for v in left])(frozenset(graph))

    return value
