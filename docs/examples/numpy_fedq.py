"""FedQ-Hoeffding and FedQ-Bernstein in NumPy: a server, and the agents' loop. adapter.py connects them to fedq."""
from typing import Any

import numpy as np
from numpy.typing import NDArray


class FedQ:
    def __init__(self, first: dict[str, Any]) -> None:
        self.rewards = np.array(first["mdp"]["rewards"])
        self.H, self.S, self.A = H, S, A = self.rewards.shape
        self.M, self.c, self.iota = first["agents"], first["c"], first["iota"]
        self.is_bernstein = first["algorithm"] == "fedq-bernstein"
        self.unit = self.M * H * (H + 1)
        self.visits = np.zeros((H, S, A), dtype=np.int64)
        self.mean, self.sums, self.squares = np.zeros((3, H, S, A))  # Q less its bonus; the sums of (16)
        self.bonus = np.zeros((H, S, A))
        self.q = np.full((H, S, A), float(H))
        self.cells = tuple(np.indices((H, S)))
        self.plan()

    def plan(self) -> None:
        self.policy = self.q.argmax(axis=2)
        self.v = np.vstack([np.minimum(self.H, self.q.max(axis=2)), np.zeros(self.S)])  # (13)
        self.limits = np.maximum(1, self.visits[(*self.cells, self.policy)] // self.unit)  # (4)

    def learn(self, counts: Any) -> None:
        """counts is [agent][step][state][next]."""
        moves, H, M = np.array(counts), self.H, self.M
        all_visits = moves.sum(axis=3)
        all_sums, all_squares = (np.einsum("mhsn,hn->mhs", moves, self.v[1:] ** power) for power in (1, 2))
        for h, s in zip(*all_visits.any(axis=0).nonzero()):
            x, visits, sums = (h, s, self.policy[h, s]), all_visits[:, h, s], all_sums[:, h, s]
            first, last = int(self.visits[x]) + 1, int(self.visits[x] + visits.sum())
            t = np.arange(first, last + 1, dtype=float)
            eta = (H + 1) / (H + t)
            kept = np.append(np.cumprod(1 - eta[::-1])[::-1], 1)  # of Q, and then of each visit's share
            weights = eta * kept[1:]
            values = sums[visits > 0] if self.visits[x] < 2 * self.unit else sums.sum() / len(t)  # Case 1 or 2
            self.mean[x] = kept[0] * self.mean[x] + (weights * (self.rewards[x] + values)).sum()  # (11) and (12)
            self.visits[x] = last
            self.sums[x] += sums.sum()
            self.squares[x] += all_squares[:, h, s].sum()
            if self.is_bernstein:
                variance = self.squares[x] / last - (self.sums[x] / last) ** 2  # (16)
                roots = (H**7 * self.S * self.A) ** 0.5 + (H**6 * M * self.S * self.A) ** 0.5
                sharp = (H * self.iota * (variance + H) / last) ** 0.5 + self.iota * roots / last
                self.bonus[x] = self.c * min(sharp, (H**3 * self.iota / last) ** 0.5) / 2  # (17)
            else:
                self.bonus[x] = kept[0] * self.bonus[x] + weights @ (self.c * np.sqrt(H**3 * self.iota / t))
            self.q[x] = self.mean[x] + self.bonus[x]
        self.plan()


def explore(learner: FedQ, mdp: dict[str, Any], random: np.random.Generator) -> NDArray[np.int64]:
    """The agents play in step, until one of them reaches a limit. Returns their counts."""
    counts = np.zeros((learner.M, learner.H, learner.S, learner.S), dtype=np.int64)
    rows = np.array(mdp["transitions"])[(*learner.cells, learner.policy)].cumsum(axis=2)
    agents = np.arange(learner.M)
    while (counts.sum(axis=3) < learner.limits).all():
        draws = random.random((learner.H + 1, learner.M, 1))
        states = (np.cumsum(mdp["initial"])[:-1] <= draws[-1]).sum(axis=1)
        for h in range(learner.H):
            following = (rows[h, states, :-1] <= draws[h]).sum(axis=1)
            counts[agents, h, states, following] += 1
            states = following
    return counts
