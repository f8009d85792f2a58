"""`fedq drive` on the example learners, as they are and with mistakes planted in their text."""
import json
import pathlib
import sys
import xml.etree.ElementTree as xml

import pytest
from conftest import SOURCE, refusal, result, shell

HOEFFDING, BERNSTEIN, ROBUST = "fedq-hoeffding", "fedq-bernstein", "robust-fed-q"
ADAPTERS = {"serve": f"{sys.executable} -B adapter.py", "play": f"{sys.executable} -B play_adapter.py"}
BONUS = "self.c * np.sqrt(H**3 * self.iota / t)"
LIMITS = "self.visits[(*self.cells, self.policy)] // self.unit"
VARIANCE = "self.squares[x] / last - (self.sums[x] / last) ** 2"
# So that Bernstein's update costs the same at any number of visits.
CLOSED_FORM = [
    ("t = np.arange(first, last + 1, dtype=float)",
     "t = np.arange(first, last + 1, dtype=float) if self.visits[x] < 2 * self.unit else np.ones(1)"),
    ("weights = eta * kept[1:]",
     "weights = eta * kept[1:]\n            if self.visits[x] >= 2 * self.unit:\n"
     "                kept = [np.prod([(first - 1 + i) / (last + i) for i in range(H + 1)])]\n"
     "                weights = np.array([1 - kept[0]])"),
    ("sums.sum() / len(t)", "sums.sum() / visits.sum()")]


def plant(*changes):
    """Copies the examples here, and makes each change in the one place that has its text."""
    texts = {path.name: path.read_text() for path in (SOURCE / "docs/examples").glob("*") if path.is_file()}
    texts = {name: text for name, text in texts.items() if "adapter" in name or name in ("numpy_fedq.py", "fedq.js")}
    for old, new in changes:
        assert sum(text.count(old) for text in texts.values()) == 1, old
        texts = {name: text.replace(old, new) for name, text in texts.items()}
    for name, text in texts.items():
        pathlib.Path(name).write_text(text)


def drive(status, algorithm=HOEFFDING, mode="serve", options="", command=None):
    usual = f"{sys.executable} -B robust_adapter.py" if algorithm == ROBUST else ADAPTERS[mode]
    line = f"fedq drive --algorithm {algorithm} --mode {mode} {options} --json -- {command or usual}"
    return json.loads(shell(line, status).stdout)


@pytest.mark.parametrize("algorithm, mode", [(HOEFFDING, "serve"), (BERNSTEIN, "serve"), (BERNSTEIN, "play")])
def test_clears_the_numpy_example(algorithm, mode):
    plant()
    driven = drive(0, algorithm, mode, "--junit junit.xml")
    missed = [line.split(" (")[0] for line in driven["not_reached"]]
    unseen = {"serve": ["the agents' own loop and sampling"],
              "play": ["the law of start states", "that one agent's signal stops the others"]}
    assert missed == ["counts past 2^24", "counts past 2^31", *unseen[mode]]
    assert driven["rules"]["sampling"] == ("conforms" if mode == "play" else "unchecked")
    assert ("shared-stream" in [slip["id"] for slip in driven["blind_to"]]) == (mode == "serve")
    assert xml.parse("junit.xml").find("testsuite").get("failures") == "0"
    assert not list(pathlib.Path().glob("*.jsonl"))


def test_clears_the_other_examples():
    plant()
    assert "messages that are not finite" in drive(0, ROBUST)["reached"]
    assert "counts past 2^16" in drive(0, command="node adapter.js")["reached"]


def test_robust_fed_q_need_not_show_its_messages():
    plant((', "messages": messages.tolist()', ""))
    assert drive(0, ROBUST)["rules"]["message"] == "unchecked"
    plant((', "messages": messages.tolist()', ""), ('mdp["discount"] * ', ""))
    assert drive(1, ROBUST)["divergences"][0]["rule"] == "update"


ROBUST_PLAYER = """
import json, sys, numpy as np
for first in map(json.loads, sys.stdin):
    print(json.dumps(first))
    mdp, q, random = first["mdp"], np.array(first["q0"]), np.random.default_rng(first["seed"])
    for _ in range(first["rounds"]):
        counts = np.array([%s.multinomial(50, mdp["transitions"]) for _ in range(first["agents"])])
        messages = mdp["rewards"] + mdp["discount"] * counts @ q.max(axis=1) / 50
        q += first["alpha"] * (np.median([messages[bucket].mean(axis=0) for bucket in first["buckets"]], axis=0) - q)
        print(json.dumps({"counts": counts.tolist(), "messages": messages.tolist(), "q": q.tolist()}), flush=True)
"""


@pytest.mark.parametrize("stream, sampling", [("random", "conforms"), ("np.random.default_rng(1)", "diverges")])
def test_robust_fed_q_plays(stream, sampling):
    pathlib.Path("player.py").write_text(ROBUST_PLAYER % stream)
    driven = drive(int(sampling == "diverges"), ROBUST, "play", command=f"{sys.executable} player.py")
    assert driven["rules"]["sampling"] == sampling


def test_clears_random_tie_breaks_and_float32():
    plant(("self.q.argmax(axis=2)",
           "((self.q == self.q.max(axis=2, keepdims=True)) * (1 + np.random.rand(*self.q.shape))).argmax(axis=2)"),
          ("class FedQ:", "np.random.seed(1)\n\n\nclass FedQ:"))
    drive(0)
    plant(("this.q[h][s][a] += ((this.H + 1) / (this.H + t)) * (target - this.q[h][s][a]);",
           "const f = Math.fround, q = this.q[h][s][a], eta = f((this.H + 1) / (this.H + t));"
           "this.q[h][s][a] = f(f(f(1 - eta) * q) + f(eta * f(target)));"))
    assert "--tolerance" in drive(1, command="node adapter.js")["divergences"][0]["hint"]
    drive(0, options="--tolerance 1e-5", command="node adapter.js")


@pytest.mark.parametrize("algorithm, mode, rule, old, new", [
    (HOEFFDING, "serve", "update", BONUS, "np.sqrt(H**3 * self.iota / t)"),
    (HOEFFDING, "serve", "update", BONUS, "np.sqrt(self.c * H**3 * self.iota / t)"),
    (HOEFFDING, "serve", "update", BONUS, "self.c * self.iota * np.sqrt(H**3 / t)"),
    (HOEFFDING, "play", "update", BONUS, "self.c * np.sqrt(2 * H**2 * self.iota / t)"),
    (HOEFFDING, "serve", "trigger", LIMITS, LIMITS.replace("self.unit", "(self.S * self.H * (self.H + 1))")),
    (BERNSTEIN, "serve", "update", "H**6 * M * self.S", "H**6 * self.S * self.S"),
    (BERNSTEIN, "serve", "update", VARIANCE, "self.squares[x] / last"),
    (BERNSTEIN, "serve", "update", VARIANCE, f"({VARIANCE}) * last / max(1, last - 1)"),
    (BERNSTEIN, "play", "update", VARIANCE, "all_squares[:, h, s].sum() / len(t) - (sums.sum() / len(t)) ** 2"),
    (HOEFFDING, "serve", "trigger", LIMITS, "np.floor(1 / self.unit * self.visits[(*self.cells, self.policy)])"),
    (HOEFFDING, "serve", "trigger", LIMITS,
     "np.floor(1 / (self.H * (self.H + 1)) * self.visits[(*self.cells, self.policy)] / self.M)"),
    (HOEFFDING, "serve", "update", "np.array(counts), ", "np.array(counts)[sorted(range(self.M), key=str)], "),
    (HOEFFDING, "serve", "policy", "self.q.argmax(axis=2)", "self.q.round(8).argmax(axis=2)"),
    (HOEFFDING, "play", "trigger", "states, following] += 1", "states, following] += agents < max(1, learner.M - 1)"),
    (HOEFFDING, "play", "sampling", "(learner.H + 1, learner.M, 1))", "(learner.H + 1, 1, 1)).repeat(learner.M, 1)"),
    (HOEFFDING, "play", "sampling", 'np.array(mdp["transitions"])', 'np.swapaxes(mdp["transitions"], 1, 3)'),
    (ROBUST, "serve", "update", "np.median(", "np.mean("),
    (ROBUST, "serve", "update", "np.where(np.isfinite(means), means, np.inf)", "means"),
    (ROBUST, "serve", "update", "for bucket in buckets", "for bucket in np.arange(len(messages))[:, None]"),
    (ROBUST, "serve", "update", "means, np.inf), axis=0)", "means, np.inf), axis=0) * 0 + np.sort(means, 0)[-1]"),
    (ROBUST, "serve", "update", "(1 - alpha) * q + alpha *", "alpha * q + (1 - alpha) *"),
    (ROBUST, "serve", "update", "(1 - alpha) * q + alpha *", ""),
    (ROBUST, "serve", "message", 'mdp["discount"] * ', ""),
    (ROBUST, "serve", "message", 'mdp["rewards"] + ', 'mdp["rewards"] - q + '),
    (ROBUST, "serve", "message", "q.max(axis=1)", "q.min(axis=1)"),
    (ROBUST, "serve", "message", 'mdp["rewards"] + mdp["discount"] * (counts @ q.max(axis=1)) / np.sum(counts, 2)',
     'q + alpha * (mdp["rewards"] + mdp["discount"] * (counts @ q.max(axis=1)) / np.sum(counts, 2) - q)'),
    (ROBUST, "serve", "message", "counts @ q.max(axis=1)", 'counts @ (q + alpha * (mdp["rewards"] - q)).max(axis=1)'),
    (HOEFFDING, "play", "sampling", "<= draws[h]).sum(axis=1)", "<= draws[h]).sum(axis=1) * (rows[h, states, 0] > 0)"),
    (ROBUST, "serve", "message", "q.max(axis=1)", "np.maximum(0, q.max(axis=1))"),
])
def test_catches_and_shrinks(algorithm, mode, rule, old, new):
    plant((old, new))
    driven = drive(1, algorithm, mode)
    assert driven["divergences"][0]["rule"] == rule
    replayed = result(f"fedq verify --strict {driven['trace_file']}", 1)
    if "never plays" in driven["divergences"][0]["hint"]:
        assert "never played" in replayed["notes"][0]
    else:
        assert replayed["divergences"] == driven["divergences"]


def test_a_shrunk_run_is_small_and_can_be_sent_again():
    plant((BONUS, "np.sqrt(H**3 * self.iota / t)"))
    driven = drive(1, options="--save saved")
    assert driven["rounds"] == 1 and driven["failing_run"].startswith("H=1, S=1, A=1, M=1")
    answers = shell(f"{ADAPTERS['serve']} < {driven['trace_file']}").stdout.splitlines()
    assert str(driven["divergences"][0]["found"]) in answers[1]


@pytest.mark.parametrize("counter", ["np.uint16", "np.float32", "np.int32"])
def test_catches_overflows(counter):
    plant(*CLOSED_FORM, ("dtype=np.int64)\n        self.mean", f"dtype={counter})\n        self.mean"),
          ("self.visits[x] = last", f"self.visits[x] = np.int64(last).astype({counter})"))
    assert drive(1, BERNSTEIN, options="--max-visits 1e10")["verdict"] != "conforms"


def test_reaches_large_counts():
    plant(*CLOSED_FORM)
    assert "counts past 2^31" in drive(0, BERNSTEIN, options="--max-visits 1e10")["reached"]


@pytest.mark.parametrize("mode, old, new, cause", [
    ("serve", '"v")}\n', '"v")}\n    assert learner.visits.max() < 9\n', "AssertionError"),
    ("play", "for _ in range(first", "for _ in range(1 + first", "more rounds than|answered wrongly|policy"),
    ("play", 'range(first["rounds"]):', 'range(first["rounds"]):\n        assert _ < 1', "status 1"),
    ("serve", "print(json.dumps(answer), flush=True)", "print(json.dumps(answer), flush=True)\nsys.exit(3)",
     "status 3 at the end"),
    ("serve", "print(json.dumps(answer), flush=True)", "print(json.dumps(answer), flush=True)\nprint('done')",
     "more than it was asked"),
    ("serve", "print(json.dumps(answer), flush=True)", "print(answer, flush=True)", "answered wrongly"),
    ("play", '"q": learner.q', '"Q": learner.q', "unknown key"),
])
def test_a_learner_that_fails_does_not_pass(mode, old, new, cause):
    plant((old, new))
    driven = drive(1, mode=mode, options="--max-visits 100 --junit junit.xml")
    assert driven["verdict"] != "conforms"
    assert any(part in driven["failure"] + str(driven["divergences"]) for part in cause.split("|"))
    assert xml.parse("junit.xml").find("testsuite").get("failures") != "0"


def test_the_first_tables_are_judged():
    plant(("    print(json.dumps(answer)",
           "    if 'mdp' in line:\n        answer['q'][0][0][0] = 9\n    print(json.dumps(answer)"))
    assert drive(1)["divergences"][0]["found"] == 9


def test_state_that_is_kept_between_runs_is_named():
    plant(("self.unit = self.M * H * (H + 1)", "self.unit = FedQ.unit = getattr(FedQ, 'unit', self.M * H * (H + 1))"))
    assert "keeps something from earlier runs" in drive(1)["notes"][-1]


def test_a_fixed_start_state_stays_within_the_visits():
    plant(("(np.cumsum(mdp[\"initial\"])[:-1] <= draws[-1]).sum(axis=1)", "0 * agents"),
          ("self.visits[x] = last", "self.visits[x] = last\n            assert last < 20000"))
    drive(0, mode="play", options="--max-visits 500")


def test_robust_agents_that_log_no_counts_are_not_said_to_be_tested():
    pathlib.Path("player.py").write_text((ROBUST_PLAYER % "random").replace('"counts": counts.tolist(), ', ""))
    driven = drive(0, ROBUST, "play", command=f"{sys.executable} player.py")
    assert not [each for each in driven["reached"] if "agent's" in each or "agents'" in each]


def test_a_learner_that_logs_no_table_does_not_pass():
    plant((', "q": learner.q, "v": learner.v', ""))
    assert "no round has q" in drive(1, mode="play", options="--max-visits 100")["reason"]


def test_a_silent_learner_is_waited_for_once():
    printed = shell(f"fedq drive --algorithm {HOEFFDING} --timeout 0.2 -- sleep 100", 1).stdout
    assert "did not answer within 0.2 s" in printed and "the lines that it was sent are in fedq-input" in printed


def test_refusals():
    assert "--algorithm" in refusal("fedq drive -- true")
    assert "-- COMMAND" in refusal(f"fedq drive --algorithm {HOEFFDING}")
    assert "fedq-hoeffding" in refusal("fedq drive --algorithm fedq-hoefding -- true")
    assert "no-such-program" in refusal(f"fedq drive --algorithm {HOEFFDING} -- ./no-such-program")
    assert "--tolerance" in refusal(f"fedq drive --algorithm {HOEFFDING} --tolerance 1 -- true")
