import os
import pathlib
import pty
import signal
import subprocess
import time

import pytest
from conftest import BUILD, TINY, refusal, shell

needs_plain_build = pytest.mark.skipif("fsanitize" in (BUILD / "CMakeCache.txt").read_text(),
                                       reason="sanitizers reserve more address space than the limit")


def files():
    return sorted(os.listdir())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupt_leaves_the_earlier_file(stop):
    pathlib.Path("run.csv").write_text("earlier")
    child = subprocess.Popen(f"fedq simulate {TINY} --algorithm ucb-hoeffding --episodes 1e9 --csv run.csv".split(),
                             preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while len(files()) == 1 and child.poll() is None:
        time.sleep(0.01)
    child.send_signal(stop)
    assert child.wait() == -stop and pathlib.Path("run.csv").read_text() == "earlier"
    assert files() == ["run.csv"] or (stop == signal.SIGKILL and files()[0].endswith(".partial"))


def test_a_full_disk_leaves_the_earlier_files():
    shell("echo earlier | tee run.jsonl run.csv")
    done = shell(f"ulimit -f 60; fedq simulate {TINY} --episodes 1e15 --trace run.jsonl --csv run.csv", 2)
    assert "run.jsonl: cannot be written" in done.stderr and done.stdout == ""
    assert files() == ["run.csv", "run.jsonl"] and shell("cat run.*").stdout == "earlier\nearlier\n"


@pytest.mark.parametrize("command", [
    f"solve {TINY} > /dev/full", "claims > /dev/full", "--help > /dev/full", "check eq-75 --junit /dev/full",
    f"simulate {TINY} --episodes 1 --trace /dev/full", f"simulate {TINY} --csv no/such/folder.csv", f"simulate {TINY} --csv ."])
def test_a_failed_write_is_status_2(command):
    assert "cannot be written" in refusal("fedq " + command)


def test_no_output_replaces_an_input_or_another_output():
    shell(f"fedq export {TINY} > m.json; ln -s m.json link; fedq simulate m.json --episodes 9 --trace t; cp t t.old; cp m.json m.old")
    for command in ["simulate m.json --trace link", "verify t --junit ./t", "check eq-4 --trace t --junit t", "simulate m.json --csv x --trace x"]:
        assert "already reads or writes" in refusal("fedq " + command)
    assert "folder cannot be made" in refusal("fedq vectors t")
    shell("cmp t t.old && cmp m.json m.old")


def test_a_file_keeps_its_link_and_its_permissions():
    shell(f"touch private; chmod 600 private; ln -s private link; fedq simulate {TINY} --csv link; test -L link -a -s private")
    assert os.stat("private").st_mode & 0o777 == 0o600


def test_a_missing_gnuplot_is_named():
    assert "gnuplot-nox" in refusal(f"PATH={BUILD} fedq reproduce out")
    assert os.listdir("out") == []


@needs_plain_build
@pytest.mark.parametrize("command, message", [
    ("fedq solve /dev/zero", "past the limit"), ("fedq verify - < /dev/zero", "past the limit"),
    ("head -c 1000000 /dev/zero | tr '\\0' '[' > m; fedq solve m", "nesting"),
    ("""echo '{"horizon": 1, "rewards": [["1e999999999"]], "transitions": [[[1]]]}' | fedq solve -""", "exponent"),
    ("fedq solve random:H=9999,S=9999,A=9999", "past the limit"), ("fedq solve grid:H=1e9", "outside the range"),
    (f"fedq simulate {TINY} --agents 1e9", "outside the range"), (f"fedq simulate {TINY} --agents 1e5 --episodes 1e15", "limit of 4000000000000000000 steps"),
    ("fedq check --mdp riverswim:S=600,H=1000", "1200000 entries is past the limit"),
    ("fedq check --mdp riverswim:S=20,H=10000", "GB is past the limit of 0.5"), ("fedq solve riverswim:S=900,H=10000", "GB, past the limit"),
    ("ulimit -v 200000; fedq solve random:H=10,S=300,A=10", "out of memory"),
    ("ulimit -v 150000; fedq solve riverswim:S=3000 --discount 1/2", "out of memory")])
def test_a_refusal_needs_little_time_and_memory(command, message):
    assert message in refusal(f"ulimit -v 1500000 -t 20; {command}")


def test_progress_shows_only_on_a_terminal():
    for command in ["check eq-75 eq-70", f"simulate {TINY} --paths 9", f"simulate {TINY} --algorithm ucb-hoeffding"]:
        ours, theirs = pty.openpty()
        quiet = shell("fedq " + command)
        shown = subprocess.run(["fedq", *command.split()], stdout=subprocess.PIPE, stderr=theirs, text=True, check=True)
        assert b"%" in os.read(ours, 10000) and quiet.stderr == "" and shown.stdout == quiet.stdout
