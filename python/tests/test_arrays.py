"""Grids, sequences and tables as arrays, against brute force and published values."""

import csv
import io
import itertools
import pickle
import random

import numpy as np
import pytest

import cgl


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.filterwarnings("ignore::cgl.GameWarning")
def test_a_grid_has_the_values_of_brute_force(seed, brute_force):
    rng = random.Random(seed)
    sizes = [rng.randint(1, 9) for _ in range(rng.randint(1, 3))]
    steps = {tuple(rng.randint(0, 2) for _ in sizes) for _ in range(4)} - {(0,) * len(sizes)} | {(1,) * len(sizes)}
    start = [rng.randint(0, size) for size in sizes]
    missing = (sum(start) + rng.randint(1, 4)) % 5

    def options(position):
        each = (tuple(size - taken for size, taken in zip(position, step, strict=True)) for step in steps)
        return [option for option in each if min(option) >= 0 and sum(option) % 5 != missing]

    def reachable(position):
        seen, pending = {position}, [position]
        while pending:
            new = set(options(pending.pop())) - seen
            seen |= new
            pending += new
        return seen

    text = f"""game g param steps = [[1]] piles {sizes} start {start}
        position(A): |A| mod 5 != {missing}
        move m(A, B): counts(A - B) in steps"""
    game = cgl.parse(text, steps=sorted(steps))
    below = list(itertools.product(*(range(size + 1) for size in start)))
    for misere, everything in itertools.product([False, True], repeat=2):
        grundy = brute_force(options, at_end=int(misere))
        scope = {own for own in below if sum(own) % 5 != missing} if everything else reachable(tuple(start))
        grid = game.grid(misere=misere, all=everything, engine=rng.choice(["auto", "literal"]))
        assert grid.shape == tuple(size + 1 for size in start)
        assert grid.ravel().tolist() == [grundy(own) if own in scope else -1 for own in below]


def test_the_zeros_of_a_large_grid_are_wythoffs_pairs():
    pairs = {(int(n * (1 + 5**0.5) / 2), int(n * (3 + 5**0.5) / 2)) for n in range(700)}
    expected = {(a, b) for pair in pairs for a, b in (pair, pair[::-1]) if a <= 700 and b <= 500}
    assert set(map(tuple, np.argwhere(cgl.load("wythoff", a=700, b=500).grid() == 0).tolist())) == expected


@pytest.mark.parametrize("name", ["fibonacci_state", "staircase", "maya"])
def test_a_grid_agrees_with_the_table_where_piles_grow_or_have_names(name):
    game = cgl.load(name)
    grid = game.grid()
    columns = list(game.table(all=True).columns.values())
    assert (grid[tuple(columns[: grid.ndim])] == columns[grid.ndim]).all()
    assert (grid >= 0).sum() == len(columns[0])


@pytest.mark.parametrize(("name", "code"), [("kayles", "no_grid"), ("octal", "no_grid"), ("col", "only_impartial")])
def test_other_boards_have_no_grid(name, code):
    with pytest.raises(cgl.Error) as raised:
        cgl.load(name).grid()
    assert raised.value.code == code


def test_a_sequence_is_an_array():
    """The period of Kayles is from Winning Ways."""
    result = pickle.loads(pickle.dumps(cgl.load("octal", digits=[7, 7]).sequence(to=10**6)))
    assert result.values.shape == (10**6 + 1,)
    assert (result.values[72:999_996].reshape(-1, 12) == [4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7]).all()
    assert len(repr(result)) < 1000


def test_a_size_that_is_no_position_has_minus_one():
    result = cgl.parse("game g piles [4] position(A): |A| != 2 move m(A, B): |A - B| <= 2").sequence(from_=1)
    assert result.values.tolist() == [1, -1, 0, 1]
    assert result.to_dict()["values"] == [1, None, 0, 1]
    assert result.to_pandas()["size"].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("name", ["wythoff", "fibonacci_state", "muller_nim", "kayles_pair", "token", "kayles", "col"])
def test_a_data_frame_has_the_columns_of_the_csv(name):
    split = name != "kayles"
    table = cgl.load(name).table(split=split, columns={"normal": "1 + 1"})
    rows = list(csv.DictReader(io.StringIO(table.render("csv"))))
    frame = pickle.loads(pickle.dumps(table)).to_pandas()
    assert list(frame) == [title for title in rows[0] if any(row[title] for row in rows)]
    assert len(frame) == len(rows) == len(table)

    def bare(cell):
        return "".join(sign for sign in str(cell).lower() if sign not in "()[]{}, '\"").replace("none", "")

    for title in frame:
        cells = ["" if title == "grundy" and cell == -1 else cell for cell in frame[title]]
        assert list(map(bare, cells)) == [bare(row[title]) for row in rows], title


def test_an_empty_table_has_its_columns():
    assert list(cgl.load("wythoff").table(where="false").to_pandas())[:3] == ["pile_1", "pile_2", "grundy"]
