"""The package against the program and against C++, in CPU seconds on one thread: the least of several runs.

Arguments are parts of the names of the rows to run. The status is 0 even if a target is missed, as for the other rows.
"""

from __future__ import annotations

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy

import fedq
from fedq import _native
from fedq._request import make_request

RUNS = 3
Work = Callable[[], object]
LONG_PATH = {"mdp": "random:H=5,S=10,A=2,seed=1", "algorithm": "fedq-hoeffding", "agents": 1, "episodes": "1e12",
             "numbers": "double", "paths": 1, "jobs": 1}


def clock() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds(*works: Work) -> list[float]:
    """They take turns, so that a busy spell of the machine falls on all."""
    def once(work: Work) -> float:
        start = clock()
        work()
        return clock() - start

    return [min(times) for times in zip(*([once(work) for work in works] for _ in range(RUNS)))]


def program(*words: str, **options: object) -> None:
    flags = [f"--{name}={value}" for name, value in options.items()]
    subprocess.run(["fedq", *words, *flags], stdout=subprocess.DEVNULL, check=True)


def against_program(command: str, function: Callable[..., object], word: str, **options: Any) -> list[float]:
    return seconds(partial(function, word, **options), partial(program, command, word, **options))


@fedq.claim("twin", hypotheses=["hoeffding", "paper_trigger", "every_table", "in_turns", "tuned"], given="g1", deltas=1)
def twin(path: fedq.Path, judge: fedq.Judge) -> None:
    """As lemma-f.1-upper."""
    b = path.blocks
    judge.part("upper bound").sides("Q - Q* less the error carried from the next step", "the bonus term")
    judge.at_most(b.q_after - b.q_star - b.carried, 2 * b.bonus)


def judge_copies(claim: fedq.Claim, copies: int) -> None:
    """Copies of a claim share the path and its event, so each further one costs its body alone."""
    _native.check(make_request("check", LONG_PATH), [claim._make()] * copies, lambda *_: "")


def whole_checks() -> list[float]:
    mine, theirs = fedq.check(twin, "lemma-f.1-upper", **LONG_PATH).values()  # type: ignore[arg-type]
    if mine.tightest is None or (mine.verdict, mine.tightest) != (theirs.verdict, theirs.tightest):
        raise RuntimeError(f"the twins differ:\n{mine}\n{theirs}")
    return seconds(partial(judge_copies, twin, 1), partial(judge_copies, fedq.claims("lemma-f.1-upper")[0], 1))


def bodies_alone() -> list[float]:
    more = 20
    times = seconds(*(partial(judge_copies, claim, copies)
                      for claim in (twin, fedq.claims("lemma-f.1-upper")[0]) for copies in (1, 1 + more)))
    return [(times[1] - times[0]) / more, (times[3] - times[2]) / more]


def loading(make: Callable[[numpy.random.Generator], Any]) -> list[float]:
    """500 states and 4 actions."""
    draw = numpy.random.default_rng(0)
    weights = make(draw)
    table, rewards = weights / weights.sum(axis=2, keepdims=True), draw.random((500, 4))
    return seconds(partial(fedq.from_arrays, table, rewards, axes="state,action,next", horizon=3))


# The name, the work, and the target: a ratio to the baseline, or seconds if there is none.
ROWS: list[tuple[str, Callable[[], list[float]], float]] = [
    ("simulate/one long path", partial(against_program, "simulate", fedq.simulate, "random:H=5,S=20,A=4,seed=1",
                                       agents=10, episodes="1e9", jobs=1), 1.05),
    ("simulate/20,000 short paths", partial(against_program, "simulate", fedq.simulate, "random:H=2,S=2,A=2,seed=1",
                                            episodes=100, paths=20_000, jobs=1), 1.05),
    ("solve/episodic", partial(against_program, "solve", lambda word: fedq.solve(fedq.load(word)).value,
                               "random:H=5,S=200,A=2"), 1.05),
    ("solve/discounted", partial(against_program, "solve", lambda word, **how: fedq.solve(fedq.load(word, **how)).value,
                                 "random:S=100,A=3", discount="0.99"), 1.05),
    ("check/lemma-e.1*", partial(against_program, "check", fedq.check, "lemma-e.1*",
                                 algorithm="fedq-hoeffding", jobs=1), 1.05),
    ("columns/the whole check", whole_checks, 3),
    ("columns/the body alone", bodies_alone, 3),
    ("load/a million doubles", partial(loading, lambda draw: draw.random((500, 4, 500))), 1),
    ("load/a million float32", partial(loading, lambda draw: draw.random((500, 4, 500), dtype="float32")), 1),
    ("load/a million, 99% zeros", partial(loading, lambda draw: draw.permuted(
        numpy.tile(numpy.arange(500) < 5, (500, 4, 1)), axis=2)), 1)]


def main(parts: list[str]) -> None:
    print(f"{'python':<32} {'seconds':>9} {'baseline':>9} {'ratio':>7}  target")
    for name, measure, target in ROWS:
        if parts and not any(part in name for part in parts):
            continue
        own, *baseline = measure()
        figure = own / baseline[0] if baseline else own
        against = f"{baseline[0]:>9.3g} {figure:>7.2f}" if baseline else " " * 17
        print(f"{name:<32} {own:>9.3g} {against}  {target:g}{'' if baseline else ' s'}"
              f"{'' if figure <= target else ', missed'}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
