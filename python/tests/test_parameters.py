"""Python's values as parameters and positions, and the mistakes in them."""

import pickle
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import cgl


@pytest.mark.parametrize(
    "sizes", [[1, 2, 3], (1, 2, 3), range(1, 4), np.array([1, 2, 3]), [np.int8(1), 2.0, 3], "1, 2, 1 + 2"]
)
def test_a_list_may_be_given_in_many_ways(sizes):
    assert cgl.load("nim", sizes=sizes).params == {"sizes": [1, 2, 3]}


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("nim", {"sizes": [1.5]}),
        ("nim", {"sizes": {1, 2}}),
        ("nim", {"sizes": None}),
        ("nim", {"sizes": {1: 1, 3: 4}}),
        ("nim", {"sizes": [True]}),
        ("nim", {"sizes": b"12"}),
        ("wythoff", {"a": 1e30}),
        ("clobber", {"board": ["XO", "OX"]}),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(name, params):
    with pytest.raises(cgl.Error) as raised:
        cgl.load(name, **params)
    assert raised.value.code == "parameter_type"


def test_a_parameter_may_have_the_name_of_a_keyword():
    game = cgl.parse(
        "game g param timeout = 1 param text = 1 piles [timeout, text] move m(A, B): |A - B| = 1", timeout=4
    )
    assert game.with_params(text=2).start == [4, 2]
    assert cgl.load("nim", at=[1, 1, 0], timeout=5).start == [1, 1, 0]


@pytest.mark.parametrize("name", ["nim", "cram", "octal", "muller_nim", "vertex_geography", "kayles_pair", "cutcake"])
def test_every_position_of_a_result_can_be_given_back(name):
    game = cgl.load(name)
    for move in game.moves().moves[:4]:
        assert game.at(move.position).start == move.position


@pytest.mark.filterwarnings("ignore::cgl.GameWarning")
@pytest.mark.parametrize(
    "graph",
    [
        nx.petersen_graph(),
        nx.empty_graph(3),
        nx.empty_graph(0),
        nx.grid_2d_graph(3, 4),
        nx.disjoint_union(nx.path_graph(5), nx.empty_graph(1)),
        nx.Graph([("a", "b c"), ("b c", "1.0"), ("1.0", 1), (1, (1, "x")), ("NA", "nan"), (-3, frozenset([2]))]),
        nx.MultiGraph([(0, 1), (1, 0), (1, 2)]),
    ],
)
def test_a_graph_keeps_its_vertices_and_edges(graph, node_kayles):
    game = cgl.load("node_kayles", edges=graph)
    assert (len(game.start), game.solve().grundy) == (len(graph), node_kayles(graph))


@pytest.mark.parametrize(
    ("name", "graph", "code"),
    [
        ("node_kayles", nx.Graph([("a", "b")]), "vertex_numbers"),
        ("node_kayles", nx.Graph([(1, 2, {"weight": 3})]), "table_content"),
        ("token", nx.path_graph(3), "undirected_graph"),
    ],
)
def test_what_is_changed_in_a_graph_is_warned_of_once(name, graph, code):
    with pytest.warns(cgl.GameWarning) as caught:
        cgl.load(name, edges=graph).solve()
    assert [(warning.message.code, warning.filename) for warning in caught] == [(code, __file__)]


def test_vertices_that_would_merge_are_refused():
    with pytest.raises(cgl.Error, match="written alike"):
        cgl.load("node_kayles", edges=nx.Graph([(1, "1")]))


def test_a_directed_graph_keeps_its_directions():
    assert cgl.load("token", edges=nx.DiGraph([(2, 1), (3, 2)])).params.edges == [[2, 1], [3, 2]]


def test_a_pickled_game_needs_none_of_its_files():
    files = {
        "part.game": "game part param n = 1 piles [n] move m(A, B): |A - B| >= 1",
        "whole.game": 'game whole use "part.game" param sizes = [1] sum [part(n = size) for size in sizes]',
        "sizes.csv": "3\n5\n",
    }
    for name, text in files.items():
        Path(name).write_text(text)
    game = cgl.load("whole.game", sizes=Path("sizes.csv"))
    pickled = pickle.dumps(game)
    Path("sizes.csv").write_text("7\n")
    assert game.with_params(sizes="@sizes.csv").solve().grundy == 7
    for name in files:
        Path(name).unlink()
    assert pickle.loads(pickled).solve() == game.solve()
    assert game.at([[1], [5]]).solve().grundy == 1 ^ 5


def test_a_mistake_prints_as_the_command_shows_it(command):
    Path("wrong.game").write_text("game g\npiles [3]\nmove m(A, B): |A| > n\n")
    with pytest.raises(cgl.Error) as raised:
        cgl.load("wrong.game")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (type(error), error.code, error.line, error.column) == (cgl.Error, "unknown_name", 3, 21)
    assert str(error) == command("analyze", "wrong.game").stderr.strip()
    assert error.errors == command("analyze", "wrong.game", format="json")["errors"]


@pytest.mark.parametrize(
    "keywords", [{"timeout": -1}, {"max_memory": 5}, {"threads": 0}, {"engine": "fast"}, {"where": "true"}]
)
def test_a_faulty_keyword_is_a_mistake(keywords):
    with pytest.raises(cgl.Error) as raised:
        cgl.load("nim").solve(**keywords)
    assert raised.value.code == "usage"


def test_an_unknown_keyword_is_never_ignored():
    with pytest.raises(TypeError, match="misère"):
        cgl.load("nim").solve(**{"misère": True})


def test_the_edges_of_a_graph_stand_for_the_graph():
    assert cgl.load("node_kayles", edges=nx.Graph({0: [1], 2: []}).edges).start == [0, 1, 2]


def test_a_rule_that_reads_the_edges_itself_is_warned_of_their_direction():
    text = """game walk param edges = {(1, 2)} state seen <= 1..2, at in 1..2 start seen = {}, at = 2
        adjacent(u, v): (u, v) in edges
        let leads(u, v) = (u, v) in edges
        move m(A, B) changes seen, at: leads(A.at, B.at) and B.at not in A.seen and B.seen = A.seen union {A.at}"""
    with pytest.warns(cgl.GameWarning, match="undirected_graph"):
        cgl.parse(text, edges=nx.Graph([(1, 2)]))


@pytest.mark.filterwarnings("ignore::cgl.GameWarning")
def test_strings_of_bits_are_names():
    assert len(cgl.load("node_kayles", edges=nx.Graph([("010", "10"), ("01", "1")])).start) == 4


def test_tuples_in_a_set_serve_for_lists():
    text = "game g param steps = {[1, 1]} piles [2, 2] move m(A, B): counts(A - B) in steps"
    assert cgl.parse(text, steps={(1, 0), (0, 1)}).params.steps == [[0, 1], [1, 0]]
    assert cgl.load("cram").at({(1, 1), (1, 2)}).start == [[1, 1], [1, 2]]


def test_a_row_of_a_data_frame_is_read_by_its_names():
    game = cgl.load("wythoff")
    assert game.at(game.table().to_pandas()[["pile_2", "pile_1"]].iloc[3]).start == [0, 3]
