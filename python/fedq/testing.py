"""Assertions for pytest or unittest. Each returns what it found, and has the whole report as its message."""

from __future__ import annotations

from typing import Any

from ._check import check
from ._own import LearnerSource
from ._report import Report
from ._verify import Drive, Trace, Verification, drive, verify

__all__ = ["assert_claims_hold", "assert_learner_conforms", "assert_trace_conforms"]


def _require(passed: bool, report: object) -> None:
    __tracebackhide__ = True
    if not passed:
        raise AssertionError(repr(report))


def assert_learner_conforms(learner: LearnerSource, algorithm: str = "fedq-hoeffding", **options: Any) -> Drive:
    """Fails unless `drive` finds that the learner is this algorithm. It takes the arguments of `drive`."""
    __tracebackhide__ = True
    found = drive(learner, algorithm=algorithm, **options)
    _require(found.acceptable, found)
    return found


def assert_trace_conforms(trace: Trace, **options: Any) -> Verification:
    """Fails unless `verify` finds that the trace conforms; an incomplete one fails. It takes its arguments."""
    __tracebackhide__ = True
    found = verify(trace, **options)
    _require(found.acceptable, found)
    return found


def assert_claims_hold(*claims: Any, **options: Any) -> Report:
    """Fails unless `check` finds that every claim holds. It takes the arguments of `check`.

    A claim that is vacuous or undecided fails, and so does one whose refutation was expected.
    """
    __tracebackhide__ = True
    found = check(*claims, **options)
    _require(found.acceptable and all(each.verdict == "holds" for each in found.values()), found)
    return found
