"""The pages on claims run as they stand, and print what they show."""

import importlib.util
import pathlib
import re
import sys
import types

import pytest

import fedq

DOCS = pathlib.Path(__file__).resolve().parents[2] / "docs"


def make_lake(name, desc):
    """The table of a slippery FrozenLake, for where there is no Gymnasium."""
    assert name == "FrozenLake-v1"
    tiles, height, width = "".join(desc), len(desc), len(desc[0])

    def move(state, direction):
        down, right = [(0, -1), (1, 0), (0, 1), (-1, 0)][direction % 4]
        to = min(max(state // width + down, 0), height - 1) * width + min(max(state % width + right, 0), width - 1)
        return 1 / 3, to, int(tiles[to] == "G"), tiles[to] in "GH"

    table = {state: {action: [(1.0, state, 0, True)] if tile in "GH" else [move(state, action + i) for i in (-1, 0, 1)]
                     for action in range(4)} for state, tile in enumerate(tiles)}
    return types.SimpleNamespace(P=table, initial_state_distrib=[float(tile == "S") for tile in tiles])


@pytest.mark.parametrize("page", ["tutorial.md", "python-claims.md"])
def test_the_page_runs(page, monkeypatch, capsys):
    if importlib.util.find_spec("gymnasium") is None:
        monkeypatch.setitem(sys.modules, "gymnasium", types.SimpleNamespace(make=make_lake))
    text = (DOCS / page).read_text()
    blocks = re.findall(r"^```python\n(.*?)^```\n\n```text\n(.*?)^```", text, re.S | re.M)
    assert len(blocks) == text.count("```python") > 0
    scope = {"__name__": "__main__"}
    for code, shown in blocks:
        exec(compile(code, page, "exec"), scope)
        printed = capsys.readouterr().out
        assert re.fullmatch(".*".join(map(re.escape, shown.split("..."))), printed), printed


def test_the_stand_in_is_the_real_lake():
    real = pytest.importorskip("gymnasium").make("FrozenLake-v1", desc=["SFF", "FHG"])
    stand_in = make_lake("FrozenLake-v1", ["SFF", "FHG"])
    assert fedq.from_gymnasium(real, horizon=4) == fedq.from_gymnasium(stand_in, horizon=4)
