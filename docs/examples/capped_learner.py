"""FedQ with the rate (2H + 1)/(2H + t) and Q capped at H - h + 1, as a program that `fedq ... -- COMMAND` can run."""
import json
import sys
from typing import Any

import numpy as np


class Learner:
    def __init__(self, first: dict[str, Any]) -> None:
        self.rewards = np.array(first["mdp"]["rewards"])  # [step][state][action]
        H, S, A = self.rewards.shape
        self.H, self.unit = H, first["agents"] * H * (H + 1)
        self.bonus = 2 * first["c"] * np.sqrt(H**3 * first["iota"])  # this rate has twice the paper's variance
        self.cap = np.arange(H, -1, -1.0)[:, None]  # H - h + 1, and 0 after the last step
        self.v = self.cap * np.ones(S)
        self.q = self.v[:H, :, None] * np.ones(A)
        self.mean, self.visits = np.zeros((H, S, A)), np.zeros((H, S, A))
        self.cells, self.factors = tuple(np.indices((H, S))), np.arange(2 * H + 1)

    def broadcast(self) -> dict[str, Any]:
        policy = self.q.argmax(axis=2)
        self.played = (*self.cells, policy)
        limits = np.maximum(1, self.visits[self.played] // self.unit)  # the trigger (4)
        return {"policy": policy.tolist(), "limits": limits.tolist(), "q": self.q.tolist(), "v": self.v.tolist()}

    def learn(self, counts: list[Any]) -> None:
        moves, x = np.array(counts, dtype=float).sum(axis=0), self.played  # [step][state][next], of all agents
        n = moves.sum(axis=2)
        t = self.visits[x] = self.visits[x] + n
        target = self.rewards[x] + (moves @ self.v[1:, :, None])[..., 0] / np.maximum(n, 1)
        # The product of 1 - (2H + 1)/(2H + i) over the n new visits telescopes to 2H + 1 factors.
        kept = (1 - n[..., None] / np.maximum(t[..., None] + self.factors, 1)).prod(axis=2)
        mean = self.mean[x] = kept * self.mean[x] + (1 - kept) * target
        self.q[x] = np.minimum(self.cap[:-1], mean + self.bonus / np.sqrt(np.maximum(t, 1e-300)))
        self.v[:-1] = self.q.max(axis=2)


if __name__ == "__main__":
    for line in map(json.loads, sys.stdin):
        if "mdp" in line:
            learner = Learner(line)
        else:
            learner.learn(line["counts"])
        print(json.dumps(learner.broadcast()), flush=True)
