"""Measures the Python module. Install it with the extras `dask` and `networkx`, and run this with the path of `cgl`."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial

import networkx as nx
from dask.distributed import Client, LocalCluster

import cgl


def seconds(work: Callable[[], object], runs: int) -> float:
    """The median time of some runs."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def grid(program: str) -> None:
    command = [program, "analyze", "wythoff", "-p", "a=3000", "-p", "b=3000"]
    module = seconds(lambda: cgl.load("wythoff", a=3000, b=3000).grid(), 9)
    for flags in ([], ["--no-claims"]):
        alone = seconds(partial(subprocess.run, command + flags, check=True, stdout=subprocess.DEVNULL), 9)
        print(
            f"grid of Wythoff 3000 x 3000: {module:.2f} s; analyze {flags}: {alone:.2f} s; ratio {module / alone:.2f}"
        )


def tiny_calls() -> None:
    games: dict[str, dict[str, object]] = {"nim": {"sizes": [1, 2, 3]}, "wythoff": {"a": 3, "b": 5}, "kayles": {"n": 4}}
    for name, params in games.items():
        game = cgl.load(name, **params)
        calls: dict[str, Callable[[], object]] = {
            "load": partial(cgl.load, name, **params),
            "solve": game.solve,
            "moves": game.moves,
            "eval": partial(game.eval, "grundy(A)"),
            "analyze": game.analyze,
        }
        print(name, params, ", ".join(f"{call} {seconds(work, 501) * 1000:.2f} ms" for call, work in calls.items()))


def census(executor: Executor | None) -> None:
    """Node Kayles on 100 random cubic graphs of 30 vertices."""
    rows = ({"edges": nx.random_regular_graph(3, 30, seed=seed)} for seed in range(100))
    assert all(row.error is None for row in cgl.sweep("node_kayles", rows, run="solve", executor=executor))


def cluster() -> None:
    times = []
    for workers in (1, 2):
        settings = {"n_workers": workers, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(**settings) as local, Client(local) as client:  # type: ignore[no-untyped-call]
            times.append(seconds(partial(census, client.get_executor()), 3))
    print(f"census: one Dask worker {times[0]:.1f} s; two {times[1]:.1f} s; ratio {times[1] / times[0]:.2f}")
    print(f"census without an executor: {seconds(partial(census, None), 3):.1f} s")


if __name__ == "__main__":
    grid(sys.argv[1])
    tiny_calls()
    cluster()
