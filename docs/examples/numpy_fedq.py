"""FedQ-Hoeffding in NumPy. It yields the lines of a fedq-trace/1 file."""
import numpy as np


def fedq_hoeffding(rewards, transitions, agents, rounds, c=1.0, iota=1.0, seed=0):
    """rewards is [step][state][action], and transitions is [step][state][action][next]."""
    H, S, A = rewards.shape
    rng = np.random.default_rng(seed)
    Q, N = np.full((H, S, A), float(H)), np.zeros((H, S, A), dtype=int)
    V = np.vstack([np.full((H, S), float(H)), np.zeros(S)])
    unit = agents * H * (H + 1)
    yield {"format": "fedq-trace/1", "algorithm": "fedq-hoeffding", "agents": agents, "c": c, "iota": iota,
           "mdp": {"horizon": H, "rewards": rewards.tolist(), "transitions": transitions.tolist()}}

    for _ in range(rounds):
        policy = Q.argmax(axis=2)
        threshold = np.maximum(1, np.take_along_axis(N, policy[..., None], 2)[..., 0] // unit)  # (4)
        counts = np.zeros((agents, H, S, S), dtype=int)
        while (counts.sum(axis=3) < threshold).all():
            for m in range(agents):
                s = rng.integers(S)
                for h in range(H):
                    s_next = rng.choice(S, p=transitions[h, s, policy[h, s]])
                    counts[m, h, s, s_next] += 1
                    s = s_next

        for h, s in np.ndindex(H, S):
            x = (h, s, policy[h, s])
            visits, sums = counts[:, h, s].sum(axis=1), counts[:, h, s] @ V[h + 1]
            case_1 = N[x] < 2 * unit
            for value in sums[visits > 0] if case_1 else [sums.sum() / max(1, visits.sum())] * visits.sum():
                N[x] += 1
                eta = (H + 1) / (H + N[x])
                Q[x] += eta * (rewards[x] + value + c * np.sqrt(H**3 * iota / N[x]) - Q[x])  # (11) and (12)
        V[:H] = np.minimum(H, Q.max(axis=2))  # (13)
        yield {"policy": policy.tolist(), "counts": counts.tolist(), "q": Q.tolist(), "v": V.tolist()}
