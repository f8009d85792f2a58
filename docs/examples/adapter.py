"""fedq drive --algorithm fedq-hoeffding -- python3 adapter.py"""
import json
import sys

from numpy_fedq import FedQ

for line in map(json.loads, sys.stdin):
    if "mdp" in line:
        learner = FedQ(line)
    else:
        learner.learn(line["counts"])
    answer = {key: getattr(learner, key).tolist() for key in ("policy", "limits", "q", "v")}
    print(json.dumps(answer), flush=True)
