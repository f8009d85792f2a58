"""Runs a claim or a condition once, and turns what cannot be settled into an open judgement."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from functools import partial
from typing import Any

from . import _native
from ._judge import Judge
from ._path import DiscountedPath
from ._trial import Trial, Unsettled, here
from ._truth import Truth

NO, UNKNOWN, YES = range(3)


def _within(trial: Trial, work: Callable[[], int]) -> int:
    outer = here.trial, here.is_coarse
    here.trial, here.is_coarse = trial, trial.native.is_coarse
    try:
        return work()
    finally:
        here.trial, here.is_coarse = outer


def _with_line(error: Exception) -> str:
    """The message, with the user's line that it came from."""
    lines = [f" at {frame.f_code.co_filename.rpartition('/')[2]}:{line}"
             for frame, line in traceback.walk_tb(error.__traceback__)
             if frame.f_globals.get("__package__") != __package__]
    return f"{error}{lines[-1] if lines else ''}"


def on_path(letters: str, native: _native.Trial) -> str:
    sizes = ", ".join(f"{letter}={native.read('facts', letter, None).text(0)}" for letter in letters)
    return f"on a path of {native.rows('rounds')} rounds with {sizes}, which may be a shrunk case or the start of a run"


def judging(id: str, is_big_o: bool, check: Callable[[Trial, Judge], object], subject: Callable[[_native.Trial], str],
            native: _native.Trial) -> int:
    """`subject` says what the claim was called on, since its author did not choose that."""
    trial = Trial(native)
    trial.is_big_o = is_big_o
    try:
        return _within(trial, partial(_judge, id, check, trial))
    except Exception as error:
        if hasattr(error, "add_note"):  # from Python 3.11 on
            error.add_note(f"The claim {id!r} was called {subject(native)}.")
        raise


def _judge(id: str, check: Callable[[Trial, Judge], object], trial: Trial) -> int:
    say, judge = trial.native.say, Judge(trial)
    try:
        returned = check(trial, judge)
        if returned is not None:
            raise TypeError(f"the claim {id!r} returned a {type(returned).__name__}, which judges nothing: "
                            "report each comparison with judge.at_most, judge.equal or judge.require")
        if trial.has_read_values and not trial.knows_divergence:
            judge.part("").require(~DiscountedPath(trial).diverged, "every aggregate is a number")
        if not trial.has_judged:
            say("skip", "the claim gave its judge no comparison; an `assert` is not one")
    except (Unsettled, _native.Undefined) as error:
        say("open", _with_line(trial.unsettled or error))
    except _native.Lacking as error:
        say("lacks", str(error))
    if trial.unsettled is not None:
        say("open", _with_line(trial.unsettled))
        trial.unsettled = Unsettled()  # its traceback would keep the claim's columns
    return YES


def testing(name: str, test: Callable[[Any], object], view: Callable[[Trial], object], native: _native.Trial) -> int:
    trial = Trial(native)

    def answer() -> int:
        try:
            truth = test(view(trial))
        except (Unsettled, _native.Undefined):
            return UNKNOWN
        except _native.Lacking:
            return NO
        if not isinstance(truth, (Truth, bool)):
            raise TypeError(f"the condition {name!r} must return a comparison or a bool, not {type(truth).__name__}")
        return UNKNOWN if trial.unsettled else int((Truth(True) & truth).all()._native.text(0))

    return _within(trial, answer)
