"""`cgl.sweep` on threads, on processes, and on a Dask cluster of worker processes on loopback."""

import itertools
import os
import signal
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import networkx as nx
import pytest
from dask.distributed import Client, LocalCluster

import cgl


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path_factory.mktemp("dask")}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "processes":
        with ProcessPoolExecutor(2) as pool:
            yield pool
    else:
        yield request.getfixturevalue("client").get_executor() if request.param == "dask" else None


def test_a_census_of_graphs_agrees_with_brute_force(executor, node_kayles):
    graphs = nx.graph_atlas_g()[:300]
    results = list(cgl.sweep("node_kayles", ({"edges": graph} for graph in graphs), run="solve", executor=executor))
    assert [result.grundy for result in results] == list(map(node_kayles, graphs))
    assert [result.given["edges"] for result in results] == graphs
    assert cgl.to_pandas(results)["row"].tolist() == list(range(1, 301))


def test_a_row_with_an_error_is_a_result(executor):
    rows = [
        {"sizes": [1, 2]},
        {"size": 1},
        {"sizes": [0.5]},
        {"sizes": [-1]},
        {"sizes": [999, 999, 998]},
        {"sizes": [5]},
    ]
    results = list(cgl.sweep("nim", rows, executor=executor, max_memory="30M"))
    codes = [result.error and result.error.code for result in results]
    assert codes == [None, "unknown_parameter", "parameter_type", "negative", "memory_limit", None]
    assert [result.flat for result in results] == [True, None, None, None, None, True]
    assert isinstance(results[4].error, cgl.LimitError)
    assert cgl.to_pandas(results)["error"].fillna("").tolist() == [code or "" for code in codes]


def test_endless_rows_are_read_lazily(executor):
    numbers = itertools.count()
    results = cgl.sweep("nim", ({"sizes": [n % 8, 5]} for n in numbers), run="solve", executor=executor)
    assert next(numbers) == 0
    assert [result.grundy for result in itertools.islice(results, 20)] == [n % 8 ^ 5 for n in range(1, 21)]
    results.close()
    assert next(numbers) < 1000


def test_a_game_from_a_file_reaches_the_workers_with_its_start(executor):
    Path("mine.game").write_text("game mine param k = 1 piles [50] move m(A, B): |A - B| <= k")
    game = cgl.load("mine.game").at([20])
    Path("mine.game").unlink()
    results = list(cgl.sweep(game, ({"k": k} for k in range(1, 9)), run="sequence", executor=executor))
    assert [result.values.tolist() for result in results] == [[n % (k + 1) for n in range(21)] for k in range(1, 9)]
    assert "20 stones" in results[0].render()


def test_slow_rows_after_quick_ones_arrive_once():
    rows = [{"rows": 2, "columns": 2}] * 100 + [{"rows": 9, "columns": 9}] * 8 + [{"rows": 1, "columns": 2}] * 20
    results = list(cgl.sweep("cram", rows, run="solve", timeout=0.4))
    assert [result.grundy for result in results] == [0] * 100 + [None] * 8 + [1] * 20


def test_closing_a_sweep_stops_its_work():
    results = cgl.sweep("cram", [{"rows": 1, "columns": 2}, {"rows": 9, "columns": 9}], run="solve")
    assert next(results).grundy == 1
    results.close()


def test_the_rows_before_an_exception_arrive():
    results = cgl.sweep("nim", ({"sizes": [6 // n]} for n in (3, 2, 1, 0)), run="solve")
    assert [next(results).grundy for _ in range(3)] == [2, 3, 6]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_each_kind_of_warning_is_issued_once(executor):
    with pytest.warns(cgl.GameWarning, match="in row 1") as caught:
        list(cgl.sweep("node_kayles", [{"edges": nx.grid_2d_graph(2, n)} for n in (1, 2, 3)], executor=executor))
    assert [own.message.code for own in caught if own.category is cgl.GameWarning] == ["vertex_numbers"]


def test_every_row_arrives_once_although_workers_are_killed(client):
    rows = [{"sizes": [n % 41, 30, 17]} for n in range(1500)]
    killed = []
    arrived = []
    for result in cgl.sweep("nim", rows, executor=client.get_executor()):
        arrived.append((result.row, result.start.grundy))
        if result.row in (200, 900):
            client.wait_for_workers(2)
            killed.append(min(client.run(os.getpid).values()))
            os.kill(killed[-1], signal.SIGKILL)
    assert arrived == [(n + 1, n % 41 ^ 30 ^ 17) for n in range(1500)]
    assert len(set(killed)) == 2


def test_a_failed_row_rounds_no_number_of_a_data_frame():
    frame = cgl.to_pandas(cgl.sweep("octal", [{"n": 10**17 + 1}, {"digits": "x"}], run="solve"))
    assert (int(frame["n"][0]), frame["grundy"].dtype) == (10**17 + 1, "Int64")
