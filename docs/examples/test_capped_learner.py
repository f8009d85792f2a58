import json
import pathlib
import subprocess
import sys

import numpy as np
from capped_learner import Learner

PROGRAM = ["--", sys.executable, str(pathlib.Path(__file__).with_name("capped_learner.py"))]


def test_a_batch_is_its_visits_one_at_a_time():
    learner = Learner({"agents": 1, "c": 0.01, "iota": 1.0, "mdp": {"rewards": [[[0.25]], [[0.5]]]}})
    mean, t = 0.0, 0
    for visits in [1, 3, 40, 7]:
        target = 0.25 + learner.v[1, 0]
        learner.broadcast()
        learner.learn([[[[visits]], [[visits]]]])
        for t in range(t + 1, t + visits + 1):
            mean += 5 / (4 + t) * (target - mean)
        assert np.isclose(learner.mean[0, 0, 0], mean, rtol=1e-12)
    assert mean < learner.q[0, 0, 0] < 2


def test_gets_verdicts_at_a_small_size():
    done = subprocess.run(["fedq", "check", "--waive", "lemma-f.1-lower", "thm-3.1", "thm-3.3", "--json", "--mdp",
                           "flat:H=1,S=1,A=16,gap=9/10", "--agents", "1", "--episodes", "1e15", "--delta", "1/10",
                           "--paths", "70", *PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    claims = {claim["id"]: claim for claim in json.loads(done.stdout)["claims"]}
    assert {id: claim["verdict"] for id, claim in claims.items()} == dict.fromkeys(claims, "holds")
    assert len(claims) == 3 and claims["thm-3.1"]["constant"] > 0 and claims["thm-3.3"]["constant"] > 0
