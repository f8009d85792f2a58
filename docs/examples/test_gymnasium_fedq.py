import json
import random
import subprocess
from types import SimpleNamespace
from typing import Any

import pytest
from gymnasium_fedq import fedq, to_json


class Pond:
    """A small FrozenLake with Gymnasium's interface: 2 is a hole and 3 the goal."""

    def __init__(self) -> None:
        def moves(*states: int) -> list[tuple[float, int, float, bool]]:
            return [(1 / len(states), s, float(s == 3), s >= 2) for s in states]

        self.P = {0: {0: moves(0, 1, 2), 1: moves(1, 1, 3)}, 1: {0: moves(0, 3), 1: moves(1, 2, 3)}}
        self.P.update({s: {a: [(1.0, s, 0, True)] for a in range(2)} for s in (2, 3)})
        self.initial_state_distrib = [1, 0, 0, 0]
        self.observation_space, self.action_space = SimpleNamespace(n=4), SimpleNamespace(n=2)
        self.unwrapped = self

    def reset(self, seed: int | None = None) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            self.random = random.Random(seed)
        self.s = 0
        return self.s, {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        _, self.s, reward, terminated = self.random.choice(self.P[self.s][action])
        return self.s, reward, terminated, False, {}


def assert_conforms(envs: list[Any], horizon: int, rounds: int) -> None:
    trace = "".join(to_json(line) + "\n" for line in fedq(envs, horizon, rounds))
    done = subprocess.run(["fedq", "verify", "-", "--json"], input=trace, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["updates"]["case_2"] > 0


def test_conforms_on_a_stand_in() -> None:
    assert_conforms([Pond() for _ in range(3)], horizon=3, rounds=200)


@pytest.mark.parametrize("name", ["FrozenLake-v1", "CliffWalking-v1"])
def test_conforms_on_gymnasium(name: str) -> None:
    gymnasium = pytest.importorskip("gymnasium")
    assert_conforms([gymnasium.make(name) for _ in range(2)], horizon=7, rounds=1000)
