"""Long calls can be interrupted, show progress, and get on with threads, forks and the end of the interpreter."""

import os
import pathlib
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import fedq

DOCS = pathlib.Path(__file__).parents[2] / "docs"
LONG_SOLVE = "fedq.solve('grid:N=30,H=900')"
SPINNING_CLAIM = """
@fedq.claim("spins")
def spins(path, judge):
    {}
"""


def python(code, **options):
    return subprocess.run([sys.executable, "-c", "import fedq, os, threading, time\n" + code], capture_output=True,
                          text=True, timeout=60, check=True, **options)


@pytest.mark.parametrize("setup, work", [
    ("", LONG_SOLVE),
    ("", "fedq.load('random:H=10,S=500,A=4')"),
    ("mdp = fedq.load('random:S=500,A=1', discount=0.5)", "fedq.solve(mdp)"),
    (SPINNING_CLAIM.format("while True: pass"), "fedq.check(spins)"),
    (SPINNING_CLAIM.format(LONG_SOLVE), "fedq.check(spins)")], ids=["solve", "load", "system", "callback", "nested"])
def test_ctrl_c_stops_a_call_and_leaves_the_package_working(setup, work):
    printed = python(f"""{setup}
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, os.kill, (os.getpid(), {signal.SIGINT.value})).start()
start = time.monotonic()
try:
    {work}
except KeyboardInterrupt:
    print(time.monotonic() - start - 0.5, fedq.solve('flat:H=2,S=1,A=2,gap=1').value)""").stdout.split()
    assert float(printed[0]) < 1 and printed[1] == "2"


def test_other_threads_run_meanwhile():
    thread = threading.Thread(target=fedq.solve, args=["grid:N=12,H=200"])
    thread.start()
    turns = 0
    while thread.is_alive():
        time.sleep(0.001)
        turns += 1
    assert turns > 10


def test_threads_and_callbacks_may_all_call_in():
    @fedq.claim("calls-in")
    def calls_in(path, judge):
        judge.at_most(fedq.solve("flat:H=2,S=1,A=2,gap=1/4").value, Fraction(1, 2))

    with ThreadPoolExecutor(4) as pool:
        reports = pool.map(lambda seed: fedq.check(calls_in, mdp="riverswim:H=2", episodes=9, seed=seed), range(4))
        assert [report["calls-in"].verdict for report in reports] == ["holds"] * 4


def test_an_exception_keeps_its_traceback():
    @fedq.claim("raises")
    def raises(path, judge):
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine") as caught:
        fedq.check(raises)
    assert "raises" in [entry.name for entry in caught.traceback]


def test_a_forked_child_can_call():
    assert python("""
fedq.simulate('riverswim:H=2', paths=4, episodes=9)
if os.fork() == 0:
    print(len(fedq.simulate('riverswim:H=2', paths=2, episodes=9)), flush=True)
    os._exit(0)
os.wait()""").stdout == "2\n"


def test_the_interpreter_ends_quietly_during_a_daemon_threads_call():
    assert python(f"threading.Thread(target=lambda: {LONG_SOLVE}, daemon=True).start(); time.sleep(0.3)").stderr == ""


@pytest.mark.parametrize("watched, delay, shown", [("1", 0, True), ("1", 60, False), ("", 0, False)])
def test_a_bar_is_shown_only_on_long_work_that_is_watched(watched, delay, shown):
    code = f"import fedq._progress; fedq._progress.DELAY = {delay}; fedq.solve('grid:N=15,H=200')"
    assert ("solve: " in python(code, env={**os.environ, "FEDQ_PROGRESS": watched}).stderr) == shown


def test_the_example_prints_what_its_comments_say(tmp_path):
    code = (DOCS / "examples/python_models.py").read_text()
    expected = [line.split("  # ")[1] for line in code.splitlines() if line.startswith("print")]
    assert python(code, cwd=tmp_path).stdout.splitlines() == expected
