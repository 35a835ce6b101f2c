"""Each method gives what the command gives."""

import json
import pickle
from pathlib import Path

import pytest

import cgl

CASES = [
    ("analyze maya", lambda game: game.analyze()),
    ("analyze maya --all --no-claims --audit 5", lambda game: game.analyze(all=True, no_claims=True, audit=5)),
    ("analyze token", lambda game: game.analyze()),
    ("analyze domineering", lambda game: game.analyze()),
    ("analyze nim --engine literal --at 1,2,0", lambda game: game.analyze(engine="literal", at=(1, 2, 0))),
    ("check kayles", lambda game: game.check()),
    ("check kayles", lambda _: cgl.check("kayles")),
    ("table wythoff --where grundy(A)=0", lambda game: game.table(where="grundy(A)=0")),
    ("table kayles --genus --column s=|A|", lambda game: game.table(genus=True, columns={"s": "|A|"})),
    ("moves fibonacci_state --at pile=5,limit=2", lambda game: game.at({"pile": 5, "limit": 2}).moves()),
    ("explain wythoff --at 4,6 --to 2,5", lambda game: game.at([4, 6]).explain([2, 5])),
    ("explain wythoff", lambda game: game.explain()),
    ("eval wythoff options([1,1])", lambda game: game.eval("options([1,1])")),
    ("solve kayles --misere --at {1,2,4}", lambda game: game.at({1, 2, 4}).solve(misere=True)),
    ("solve clobber --outcome", lambda game: game.solve(outcome=True)),
    ("sequence octal --from 3 --to 200", lambda game: game.sequence(from_=3, to=200)),
    ("sequence octal --to 10^12 --summary", lambda game: game.sequence(to=1e12, summary=True)),
    ("sequence partizan_subtraction", lambda game: game.sequence()),
    ("quotient octal --max-order 100", lambda game: game.quotient(max_order=100)),
    ("reduce kayles --steps", lambda game: game.reduce(steps=True)),
    ("compare set_nim chocolate", lambda game: game.compare("chocolate")),
    ("list", lambda _: cgl.list()),
]
FAMILIES = [
    (["sweep", "kayles", "--over", "n in 1..6", "--shard", "2/3"], lambda game: game.sweep("n in 1..6", shard=(2, 3))),
    (
        ["solve", "kayles", "--over", "n in 1..9", "--where", "grundy(A) > 2", "--column", "s=|A|"],
        lambda game: game.solve(over="n in 1..9", where="grundy(A) > 2", columns={"s": "|A|"}),
    ),
    (["sweep", "nim", "--over", "sizes in {[-1], [2]}"], lambda game: game.sweep(over="sizes in {[-1], [2]}")),
]


@pytest.mark.parametrize(("line", "call"), CASES, ids=[line for line, _ in CASES])
def test_a_method_gives_the_json_and_the_text_of_its_command(line, call, command):
    words = line.split()
    result = call(cgl.load(words[1]) if words[1:] else None)
    printed = command(*words)
    for copy in (result, pickle.loads(pickle.dumps(result))):
        assert copy.to_dict() == json.loads(copy.render("json")) == command(*words, format="json")
        assert (copy.render(), copy.status) == (printed.stdout, printed.returncode)
        assert repr(copy)


@pytest.mark.parametrize(("words", "call"), FAMILIES)
def test_a_family_gives_the_json_of_its_command(words, call, command):
    result = call(cgl.load(words[1]))
    assert result.to_dict() == command(*words, format="json")
    assert result.to_pandas()["row"].tolist() == [row.row for row in result.rows]


@pytest.mark.parametrize(
    ("words", "keywords"),
    [
        (["graph", "kayles", "--reduced", "-o", "theirs.svg"], {"reduced": True}),
        (["graph", "nim", "-o", "theirs.dot", "--at", "1,1,2"], {"at": [1, 1, 2]}),
        (["plot", "nim", "--slice", "3=2", "--outcomes", "-o", "theirs.png"], {"slices": {3: 2}, "outcomes": True}),
        (["plot", "octal", "--to", "30", "--no-title", "-o", "theirs.tex"], {"to": 30, "no_title": True}),
        (["report", "kayles", "-o", "theirs.html"], {}),
    ],
)
def test_a_picture_is_the_file_of_its_command(words, keywords, command):
    command(*words)
    (theirs,) = Path().glob("theirs.*")
    picture = getattr(cgl.load(words[1]), words[0])(theirs.with_stem("ours"), **keywords)
    pickle.loads(pickle.dumps(picture)).save(theirs.with_stem("copy"))
    assert {path.read_bytes() for path in Path().iterdir()} == {theirs.read_bytes()}


def test_new_never_overwrites_and_fmt_tidies():
    cgl.new("mine", from_="nim")
    with pytest.raises(cgl.Error, match="exists already"):
        cgl.new("mine")
    tidy = Path("mine.game").read_text()
    Path("mine.game").write_text(tidy.replace("param sizes =", "param   sizes="))
    assert cgl.fmt(check=True).status == 1
    assert cgl.fmt("mine.game").status == 0
    assert Path("mine.game").read_text() == tidy


def test_play_answers_with_the_winning_move(monkeypatch, capsys):
    lines = iter(["1, 2", "0, 1"])
    monkeypatch.setattr("builtins.input", lambda _: next(lines))
    cgl.load("nim", sizes=[2, 2]).play()
    said = capsys.readouterr().out
    assert "[1, 1]" in said
    assert "win" in said.splitlines()[-1]


def test_an_evaluation_stands_for_its_value():
    game = cgl.load("nim", sizes=[1, 2])
    assert not game.eval("grundy(A) = 0")
    assert game.eval("grundy(A)") == 3 == int(game.eval("grundy(A)"))
    assert cgl.eval('value("^") + value("v")').value == "0"


def test_a_checkpoint_is_shared_with_the_command(command):
    values = cgl.load("grundys").sequence(to=300, checkpoint="saved").values
    assert command("sequence", "grundys", "--to", "300", "--checkpoint", "saved", format="json")["values"] == [*values]
    with pytest.raises(cgl.Error) as raised:
        cgl.load("octal").sequence(checkpoint="saved")
    assert raised.value.code == "bad_checkpoint"


def test_a_negative_answer_is_false():
    assert cgl.load("nim").check()
    assert not cgl.parse("game g piles [1] move m(A, B): true claim c: grundy(X) = 0").check()
    assert not cgl.load("nim", sizes=[1]).compare(cgl.load("nim", sizes=[2]))
