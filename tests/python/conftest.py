"""The tests import whichever fedq Python finds, and compare it with the `fedq` program on the path."""

import json
import subprocess
from collections.abc import Callable
from typing import Any

import pytest


@pytest.fixture
def program() -> Callable[..., Any]:
    """Runs the program, which must end with `status`, and returns the JSON that it prints."""

    def run(*arguments: object, status: int = 0) -> Any:
        done = subprocess.run(["fedq", *map(str, arguments)], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return json.loads(done.stdout)

    return run
