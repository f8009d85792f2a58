"""fedq drive --algorithm fedq-hoeffding --mode play -- python3 play_adapter.py"""
import json
import sys

import numpy as np
from numpy_fedq import FedQ, explore

for first in map(json.loads, sys.stdin):
    learner, random = FedQ(first), np.random.default_rng(first["seed"])
    for _ in range(first["rounds"]):
        policy, counts = learner.policy, explore(learner, first["mdp"], random)
        learner.learn(counts)
        played = {"policy": policy, "counts": counts, "q": learner.q, "v": learner.v}
        print(json.dumps({key: table.tolist() for key, table in played.items()}), flush=True)
