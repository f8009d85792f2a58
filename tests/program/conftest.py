"""End-to-end tests of the program. CTest sets FEDQ_BUILD_DIR."""
import json
import os
import pathlib
import subprocess
import sys

import pytest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("FEDQ_BUILD_DIR", SOURCE / "build"))
TINY = "random:H=2,S=2,A=2,seed=1"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BUILD}:{os.path.dirname(sys.executable)}:{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def shell(command, status=0, **options):
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True,
                          errors="replace", timeout=1200, stdin=subprocess.DEVNULL, **options)
    assert done.returncode == status, done.stdout[-2000:] + done.stderr[-2000:]
    return done


def result(command, status=0):
    return json.loads(shell(command + " --json", status).stdout)


def refusal(command):
    """The one message of a command that reaches no verdict."""
    done = shell(command, 2)
    assert done.stdout == "" and done.stderr.startswith("fedq: ") and done.stderr.count("\n") == 1, done
    return done.stderr
