"""`check` with adversarial starts and uneven agents."""
from conftest import refusal, result


def test_a_failure_on_a_schedule_replays():
    command = "fedq check lemma-f.1-upper-unguarded --mdp lottery --episodes 50"
    found = result(command + " --starts adversarial --speeds 1,3 --path 0")["claims"][0]["counterexample"]
    assert "--starts adversarial --speeds 1,3" in found["command"]
    assert result(found["command"])["claims"][0]["counterexample"]["what"] == found["what"]


def test_a_schedule_that_cannot_be_played_is_refused():
    assert "each of the 3 agents" in refusal("fedq check eq-4 --speeds 1,2 --agents 3")
    assert "step sampler" in refusal("fedq check eq-4 --starts adversarial --sampler leap")
