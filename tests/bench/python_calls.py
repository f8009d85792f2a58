"""Times the package against the program, and on large models. Run it as `./run python tests/bench/python_calls.py`."""

import subprocess
import timeit
from collections.abc import Callable
from typing import Any

import numpy

import fedq


def best(work: Callable[[], object]) -> float:
    """The least of three times, in seconds."""
    return min(timeit.repeat(work, number=1, repeat=3))


def compare(command: str, work: Callable[[], object]) -> None:
    """Prints the time of a call beside that of the same command."""
    ours = best(work)
    theirs = best(lambda: subprocess.run(["fedq", *command.split()], stdout=subprocess.DEVNULL, check=True))
    print(f"{command:<76} {ours:5.2f} s, {ours / theirs:.2f} times the program's")


def main() -> None:
    """Prints one line for each row."""
    compare("solve grid:N=15,H=200", lambda: fedq.solve("grid:N=15,H=200"))
    compare("simulate random:H=5,S=3,A=2 --agents 10 --episodes 1e12 --paths 40",
            lambda: fedq.simulate("random:H=5,S=3,A=2", agents=10, episodes=10**12, paths=40))
    compare("check lemma-e.1a", lambda: fedq.check("lemma-e.1a"))

    random = numpy.random.default_rng(0)
    shape = (500, 4, 500)
    rewards = random.random(shape[:2])
    kinds: dict[str, Any] = {"float64": random.random(shape), "float32": random.random(shape, dtype=numpy.float32),
                             "ratios of counts": random.integers(1, 1000, shape)}
    for name, weights in kinds.items():
        moves = weights / weights.sum(axis=-1, keepdims=True)
        seconds = best(lambda: fedq.from_arrays(moves, rewards, discount=0.9))
        print(f"{'from_arrays, a million probabilities, ' + name:<76} {seconds:5.2f} s")


if __name__ == "__main__":
    main()
