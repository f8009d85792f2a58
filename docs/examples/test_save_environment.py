import json
import subprocess
from fractions import Fraction

import pytest
from save_environment import save


@pytest.mark.parametrize("name, horizon, value", [
    ("FrozenLake", 100, 0.74419), ("FrozenLake8x8", 200, 0.91322), ("CliffWalking", 100, -13), ("Taxi", 200, 7.93)])
def test_gives_the_value_of_the_environment(name, horizon, value, tmp_path):
    gymnasium = pytest.importorskip("gymnasium")
    with open(tmp_path / "model.json", "w") as file:
        save(gymnasium.make(name), file)
    solved = subprocess.check_output(["fedq", "solve", tmp_path / "model.json", "--horizon", str(horizon), "--json"])
    assert float(Fraction(json.loads(solved)["value"])) == pytest.approx(value, abs=5e-6)
