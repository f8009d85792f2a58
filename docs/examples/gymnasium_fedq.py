"""FedQ-Hoeffding around Gymnasium's env.step. Run it as: python gymnasium_fedq.py | fedq verify -"""
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np


def fedq(envs: list[Any], H: int, rounds: int, c: float = 0.01, iota: float = 1.0) -> Iterator[dict[str, Any]]:
    """Each environment is one agent's. Yields the lines of a fedq-trace/1 file."""
    M, S, A = len(envs), envs[0].observation_space.n, envs[0].action_space.n
    Q, N = np.full((H, S, A), float(H)), np.zeros((H, S, A), dtype=int)
    V = np.vstack([np.full((H, S), float(H)), np.zeros(S)])
    unit = M * H * (H + 1)
    for m, env in enumerate(envs):
        env.reset(seed=m)
    table = envs[0].unwrapped
    yield {"format": "fedq-trace/1", "algorithm": "fedq-hoeffding", "agents": M, "c": c, "iota": iota,
           "mdp": {"P": table.P, "initial_state_distrib": table.initial_state_distrib, "horizon": H}}

    for _ in range(rounds):
        policy = Q.argmax(axis=2)
        threshold = np.maximum(1, np.take_along_axis(N, policy[..., None], 2)[..., 0] // unit)  # (4)
        visits = np.zeros((M, H, S), dtype=int)
        targets = defaultdict(list)
        episodes: list[list[list[int]]] = [[] for _ in envs]
        rewards: list[list[list[float]]] = [[] for _ in envs]
        while (visits < threshold).all():
            for m, env in enumerate(envs):
                s, _ = env.reset()
                episodes[m].append([s])
                rewards[m].append([])
                for h in range(H):
                    s_next, r, terminated, _, _ = env.step(policy[h, s])
                    visits[m, h, s] += 1
                    targets[h, s, policy[h, s]].append(r + (0 if terminated else V[h + 1, s_next]))
                    episodes[m][-1].append(s_next)
                    rewards[m][-1].append(r)
                    s = s_next
                    if terminated:
                        break

        for x, seen in targets.items():
            for target in seen if N[x] < 2 * unit else [np.mean(seen)] * len(seen):  # Case 1 or Case 2
                N[x] += 1
                Q[x] += (H + 1) / (H + N[x]) * (target + c * np.sqrt(H**3 * iota / N[x]) - Q[x])  # (11) and (12)
        V[:H] = np.minimum(H, Q.max(axis=2))  # (13)
        yield {"policy": policy, "episodes": episodes, "rewards": rewards, "q": Q.copy(), "v": V.copy()}


def to_json(line: dict[str, Any]) -> str:
    return json.dumps(line, default=lambda from_numpy: from_numpy.tolist())


if __name__ == "__main__":
    import gymnasium

    for line in fedq([gymnasium.make("FrozenLake-v1") for _ in range(3)], H=8, rounds=3000):
        print(to_json(line))
