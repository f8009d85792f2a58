"""The manual's NumPy learner, and a stand-in for a Gymnasium environment."""

import pathlib
import runpy

import numpy

EXAMPLES = pathlib.Path(__file__).resolve().parents[2] / "docs/examples"
FedQ = runpy.run_path(str(EXAMPLES / "numpy_fedq.py"))["FedQ"]
TINY = "random:H=2,S=2,A=2,seed=1"


class Corridor:
    """Three states. Action 1 goes right half of the time, and leaving the last pays 1 and ends the episode."""

    initial_state_distrib = numpy.array([0.5, 0.5, 0])
    P = {numpy.int64(s): {0: [(1.0, s, 0.0, False)], 1: [(0.5, s, 0.0, False), (0.5, min(s + 1, 2), s // 2, s == 2)]}
         for s in range(3)}

    def __init__(self, seed):
        self.random = numpy.random.default_rng(seed)

    def reset(self):
        self.state = self.random.integers(2)
        return self.state, {}

    def step(self, action):
        moves = self.P[self.state][action]
        _, self.state, reward, terminated = moves[self.random.integers(len(moves))]
        return self.state, reward, terminated, False, {}
