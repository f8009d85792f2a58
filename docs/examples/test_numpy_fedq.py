import json
import subprocess

import numpy as np
from numpy_fedq import fedq_hoeffding


def test_follows_the_paper():
    rng = np.random.default_rng(1)
    lines = fedq_hoeffding(rng.random((2, 3, 2)), rng.dirichlet(np.ones(3), (2, 3, 2)), agents=3, rounds=150)
    trace = "".join(json.dumps(line) + "\n" for line in lines)
    done = subprocess.run(["fedq", "verify", "-", "--json"], input=trace, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["updates"]["case_2"] > 0  # the run was long enough to test (12)
