"""The examples of the manual, and the notebook."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import networkx as nx
from nbclient import NotebookClient

import cgl


def executed(notebook):
    """The outputs of each cell of code."""
    NotebookClient(notebook, timeout=120, kernel_name="python3").execute()
    return [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]


def test_the_sessions_of_the_manual_print_what_it_says(repository):
    for page in ("docs/python.md", "README.md"):
        failed, attempted = doctest.testfile(str(repository / page), module_relative=False, encoding="utf-8")
        assert (failed, attempted > 0) == (0, True)


def test_the_script_for_a_local_cluster_runs(repository, node_kayles):
    local, slurm = re.findall(r"```python\n(.*?)```", (repository / "docs/python.md").read_text("utf-8"), re.DOTALL)
    assert local.splitlines()[-3:] == slurm.splitlines()[-3:]
    Path("census.py").write_text(local)
    printed = subprocess.run([sys.executable, "census.py"], capture_output=True, text=True, timeout=120).stdout
    assert printed.split()[0] == str(sum(node_kayles(tree) == 0 for tree in nx.nonisomorphic_trees(11)))


def test_the_notebook_runs_and_shows_mathematics_pictures_and_tables(repository):
    outputs = [one for cell in executed(nbformat.read(repository / "python/examples/tour.ipynb", 4)) for one in cell]
    assert not [one for one in outputs if one.get("name") == "stderr"]
    shown = "".join(text for one in outputs for text in one.get("data", {}).values())
    assert all(part in shown for part in ("<math", "<img", "<table", "claim p_positions"))


def test_a_notebook_shows_progress_and_a_mistake_at_the_line_of_its_cell():
    cells = [
        "import cgl",
        "cgl.load('cram', rows=9, columns=9).solve(timeout=1.5)",
        "%%cgl\ngame g\npiles [m]\nmove m(A, B): true",
        "%%cgl mine n=4\ngame g param n = 1 piles [n] move m(A, B): |A - B| >= 1",
        "mine.solve().grundy",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    for cell in notebook.cells[1:3]:
        cell.metadata.tags = ["raises-exception"]
    _, long_work, mistake, _, answer = executed(notebook)
    assert [one.output_type for one in long_work] == ["display_data", "error"]
    assert "<text>:3:8" in "".join(mistake[0].traceback)
    assert answer[0].data["text/plain"] == "4"


def test_a_users_text_stays_text_in_html():
    game = cgl.parse('game g "<script>" param t = "<script>" piles [2] move m(A, B): t != "" # <script>')
    shown = [game.analyze(), game.table(columns={"c": "t"}), game.sweep(over='t in {"<script>"}'), game.report()]
    pages = [game._repr_html_()] + [result._repr_mimebundle_()["text/html"] for result in shown]
    assert not any("<script" in page for page in pages)
