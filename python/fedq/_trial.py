"""What is known about the call of a claim that this thread is in."""

from __future__ import annotations

import threading

from . import _native


class Unsettled(ArithmeticError):
    """A comparison of enclosures that overlap was used as a `bool` or a mask.

    In a claim it leaves the path open, even if it is caught, and the path is replayed in finer numbers.
    """


class Trial:
    """One call of a claim, an event or a hypothesis."""

    unsettled: ArithmeticError | None = None
    looks_ahead = False  # something was read that one round and its past do not determine
    is_big_o = False
    has_judged = False
    has_mean = False
    has_read_values = False  # of a discounted run
    knows_divergence = False

    def __init__(self, native: _native.Trial) -> None:
        self.native = native


class Here(threading.local):
    trial: Trial | None = None
    is_coarse = False  # its path is in doubles


here = Here()


def leave_open(error: ArithmeticError) -> None:
    """Has the claim's call remember its first such error."""
    if here.trial is not None and here.trial.unsettled is None:
        here.trial.unsettled = error


def unsettled() -> Unsettled:
    """The error to raise."""
    error = Unsettled("a comparison could not be settled, since its enclosures overlap")
    leave_open(error)
    return error


class Rows:
    """Which rows of which table some numbers came from, so that a failure can name its place."""

    __slots__ = ("trial", "table", "index", "of_run")

    def __init__(self, trial: Trial, table: str, of_run: bool, index: _native.Column | None = None) -> None:
        self.trial = trial
        self.table = table
        self.of_run = of_run
        self.index = index

    def select(self, index: _native.Column) -> Rows:
        chosen = index if self.index is None else _native.take(self.index, index)
        return Rows(self.trial, self.table, self.of_run, chosen)

    def rank(self) -> tuple[bool, bool]:
        return self.index is None or not self.index.is_scalar, self.of_run


def look_ahead(rows: Rows | None) -> None:
    """Notes that these rows were mixed or counted, so that a result may depend on the whole run."""
    if rows is not None and rows.of_run:
        rows.trial.looks_ahead = True


def joined(a: Rows | None, b: Rows | None) -> Rows | None:
    """The rows of something that is computed from both."""
    if a is None or a is b:
        return b
    if b is None:
        return a
    if a.of_run and b.of_run:
        look_ahead(a)
        look_ahead(b)
    return max(a, b, key=Rows.rank)
