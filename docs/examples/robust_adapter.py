"""Robust Fed-Q in NumPy: fedq drive --algorithm robust-fed-q -- python3 robust_adapter.py"""
import json
import sys

import numpy as np

for line in map(json.loads, sys.stdin):
    if "mdp" in line:
        mdp, buckets, alpha, q = line["mdp"], line["buckets"], line["alpha"], np.array(line["q0"])
        print(json.dumps({"q": q.tolist()}), flush=True)
        continue
    messages = np.array([
        forged if counts is None else mdp["rewards"] + mdp["discount"] * (counts @ q.max(axis=1)) / np.sum(counts, 2)
        for counts, forged in zip(line["counts"], line["messages"])], dtype=float)
    with np.errstate(invalid="ignore"):
        means = np.array([messages[bucket].mean(axis=0) for bucket in buckets])
    q = (1 - alpha) * q + alpha * np.median(np.where(np.isfinite(means), means, np.inf), axis=0)
    print(json.dumps({"q": q.tolist(), "messages": messages.tolist()}), flush=True)
