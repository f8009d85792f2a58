"""A learner in another program."""
import json
import os
import pathlib
import shlex
import signal
import subprocess
import sys
import time

import pytest
from conftest import SOURCE, TINY, refusal, shell

CAPPED = f"{sys.executable} {SOURCE / 'docs/examples/capped_learner.py'}"
# It plays action 0 with Q = H, and doubles its limits. It leaves a grandchild, and notes both process numbers.
PLAIN = """
import json, os, subprocess, sys, time
helper = subprocess.Popen(["sleep", "600"])
with open("pids", "a") as pids:
    print(os.getpid(), helper.pid, file=pids)
print("a word from the learner", file=sys.stderr, flush=True)
{before}
for line in map(json.loads, sys.stdin):
    if "mdp" in line:
        first, k = line, 0
    k += 1
    H, S, A = first["mdp"]["horizon"], len(first["mdp"]["initial"]), len(first["mdp"]["rewards"][0][0])
    answer = dict(policy=[[0] * S] * H, limits=[[2.0 ** k] * S] * H, q=[[[H] * A] * S] * H)
    {each}
    print(json.dumps(answer), flush=True)
"""
LOGS = "open('lines', 'a').write(json.dumps(line) + '\\n')"


def program(each="pass", before=""):
    pathlib.Path("my learner.py").write_text(PLAIN.format(each=each, before=before))
    return f"{sys.executable} 'my learner.py'"


def pids():
    return pathlib.Path("pids").read_text().split() if os.path.exists("pids") else []


def is_running(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0] != "Z"
    except OSError:
        return False


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def assert_nothing_is_left():
    assert pids() and not any(os.path.exists(f"/proc/{pid}") for pid in pids()[::2])
    assert soon(lambda: not any(map(is_running, pids())))


def logged():
    return [json.loads(line) for line in pathlib.Path("lines").read_text().splitlines()]


def test_one_process_serves_many_runs_with_dense_lines_and_their_own_seeds():
    command = f"fedq simulate riverswim:S=3,H=2 --agents 3 --episodes 50 --jobs 1 --json %s -- {program(LOGS)}"
    shell(command % "--paths 4 --algorithm mine")
    assert len(pids()) == 2
    assert_nothing_is_left()
    firsts = [line for line in logged() if "mdp" in line]
    assert len({first["seed"] for first in firsts}) == 4 and firsts[0]["algorithm"] == "mine"
    assert firsts[0]["c"] == 0.6667 and firsts[0]["mdp"]["initial"] == [1, 0, 0]
    moves = firsts[0]["mdp"]["transitions"]
    for line in logged():
        assert len(line.get("counts", "123")) == 3
        for own in line.get("counts", []):
            assert all(moves[h][s][0][to] > 0 for h in (0, 1) for s in range(3) for to in range(3) if own[h][s][to])
    os.remove("lines")
    shell(command % "--path 2 --algorithm fedq-bernstein")
    assert logged()[0]["seed"] == firsts[2]["seed"] and logged()[0]["c"] == 1.8857


def test_numbers_as_python_prints_them_and_counts_past_2_to_53():
    each = f"{LOGS}; answer['limits'] = [[[1e16]], [[2 ** 53 + 1]]]; answer['policy'] = [[1.0]]"
    shell(f"fedq simulate flat:H=1,S=1,A=2,gap=1/2 --episodes 1e15 -- {program(each)}")
    assert logged()[1] == {"counts": [[[[2 ** 53 + 1]]]] * 2}


@pytest.mark.parametrize("each, before, words", [
    ("if k == 3: raise ValueError('a bad index')", "", ["exited with status 1", "line 3 sent", "a bad index"]),
    ("if k == 2: sys.exit(0)", "", ["exited with status 0", '{"counts":']),
    ("os.kill(os.getpid(), 9)", "", ["killed by signal 9"]),
    ("if k == 2: time.sleep(600)", "", ["did not answer within 3 s", "--timeout"]),
    ("pass", "while True: print('noise' * 99, '\\na word from the learner', file=sys.stderr)", ["did not answer"]),
    ("if k == 2: print('debug', k)", "", ["debug 2", "belongs on standard error"]),
    ("print(json.dumps(answer))", "", ["more than one line"]),
    ("answer['q'] = answer['q'][1:]", "", ["q: expected 2 entries, one per step"]),
    ("answer['q'][0][0][1] = float('nan')", "", ["q[0][0][1]", "NaN"]),
    ("answer['limits'][0][1] = 0", "", ["limits[0][1]", "outside the range 1 to"]),
    ("answer['limits'][0][1] = 1.5", "", ["limits[0][1]", "1.5"]),
    ("answer['limits'] = [[4e18] * S] * H", "", ["limits so large"]),
    ("answer['policy'][0][0] = A", "", ["policy[0][0]", "outside the range 0 to 1"]),
    ("del answer['q']", "", ['"q" is missing']),
])
def test_a_fault_is_told_and_leaves_nothing(each, before, words):
    done = shell(f"fedq check lemma-f.1-lower --mdp {TINY} --timeout 3 -- {program(each, before)}", 2)
    assert done.stdout == "" and len(done.stderr) < 5000
    for word in [*words, "a word from the learner"]:
        assert word in done.stderr
    assert_nothing_is_left()


def test_a_program_that_never_reads_a_long_line():
    command = f"fedq simulate random:H=4,S=40,A=2,seed=1 --timeout 3 -- {program(before='time.sleep(600)')}"
    assert "did not read its input" in shell(command, 2).stderr
    assert_nothing_is_left()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_nothing(stop):
    command = shlex.split(f"fedq simulate {TINY} --paths 2 --jobs 2 -- {program('time.sleep(600)')}")
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)) as running:
        assert soon(pids)
        running.send_signal(stop)
        assert running.wait(20) == -stop
    assert_nothing_is_left()


def test_refusals():
    assert "no-such-learner cannot be run" in refusal(f"fedq simulate {TINY} -- no-such-learner")
    assert "after --" in refusal("fedq check --")
    assert "doubles" in refusal(f"fedq simulate {TINY} --numbers exact -- true")
    assert "episodic" in refusal("fedq simulate forest --discount 0.9 -- true")
    assert "without -- COMMAND" in refusal(f"fedq simulate {TINY} --timeout 1")


def test_a_counterexample_shrinks_and_replays_from_anywhere():
    learner = program("answer['q'] = [[[H / k] * A] * S] * H")
    shell(f"fedq check lemma-f.1-lower --mdp {TINY} --episodes 500 --paths 20 --algorithm \"it's mine\" --save saved "
          f"-- {learner}", 1)
    assert json.loads(pathlib.Path("saved/lemma-f.1-lower.json").read_text())["horizon"] == 1
    assert "refuted" in shell("cd saved && sh lemma-f.1-lower.sh", 1).stdout
    assert "violated" in shell("fedq check lemma-f.1-lower --trace saved/lemma-f.1-lower.jsonl", 1).stdout
    assert_nothing_is_left()


def test_traces_and_sweeps():
    shell(f"fedq simulate {TINY} --episodes 300 --algorithm capped --trace run.jsonl -- {CAPPED}")
    assert "1 holds" in shell("fedq check lemma-f.1-lower --trace run.jsonl").stdout
    swept = shell(f"fedq sweep flat:H=1,S=1,gap=1/2 --over A=3,5,9 --episodes 1e15 --paths 1 --algorithm capped --json "
                  f"-- {CAPPED}")
    series, = json.loads(swept.stdout)["series"]
    assert series["algorithm"] == "capped" and 1 < series["exponents"]["regret"]["slope"] < 1.5


def test_merging_starts_no_program_that_only_a_shard_names():
    learner = program("answer['q'] = [[[H + 1 / k] * A] * S] * H")
    check = f"fedq check lemma-f.1-lower --mdp {TINY} --episodes 50 --delta 1/2 --paths 20 %s -- {learner}"
    shell(f"{check % '--shard 1/2'} > 1.shard; {check % '--shard 2/2'} > 2.shard; rm pids")
    assert "give it again after --" in refusal("fedq merge 1.shard 2.shard") and not pids()
    assert shell(f"fedq merge 1.shard 2.shard -- {learner}").stdout == shell(check % "").stdout
