"""Judging claims."""

from __future__ import annotations

import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Literal

from . import _native
from ._claim import Claim
from ._model import Number
from ._native import InputError
from ._own import Aggregator, Attack, LearnerSource
from ._report import Report, Result
from ._request import File, Source, Whole, make_request, to_text


def _sort(given: Iterable[Any]) -> tuple[dict[str, Claim], list[str]]:
    """Your own claims by id, and the patterns of the papers'."""
    flat = [each for item in given
            for each in (item if isinstance(item, Iterable) and not isinstance(item, (str, bytes)) else [item])]
    for each in flat:
        if not isinstance(each, (Claim, str)):
            raise TypeError(f"a claim is an id, a pattern, or a function under @fedq.claim, @fedq.big_o or "
                            f"@fedq.for_all, not {type(each).__name__}; give a model as mdp=")
    own = list(dict.fromkeys(each for each in flat if isinstance(each, Claim) and each.function is not None))
    patterns = [each if isinstance(each, str) else each.id for each in flat if each not in own]
    ids = [each.id.lower() for each in own]
    if own and patterns:
        ids += [json.loads(each.json())["claims"][0]["id"] for each in _native.catalogue(patterns)]
    for id, count in Counter(ids).items():
        if count > 1:
            raise InputError(f"two claims have the id {id!r}")
    return {each.id: each for each in own}, patterns


def _expression(argument: str, value: object) -> str:
    """How a pasted call refers to an argument. An object that has no name of its own gets that of the argument."""
    if not callable(value):
        return ascii(value)
    module, name = getattr(value, "__module__", ""), getattr(value, "__name__", "")
    if getattr(sys.modules.get(module), name, None) is not value:
        return argument
    return name if module == "__main__" else f"{module}.{name}"


def _judge_again(claim: Claim | str, arguments: Mapping[str, Any]) -> Result:
    [result] = check(claim, **arguments).values()
    return result


class _Replays(dict[str, Callable[[], Result]]):
    """Words each witness as a call, and keeps that call by its text."""

    def __init__(self, own: Mapping[str, Claim], arguments: Mapping[str, Any]) -> None:
        self._own = own
        self._objects = {name: arguments[name] for name in ("learner", "attack", "aggregator")
                         if callable(arguments[name])}
        if isinstance(arguments["learner"], (list, tuple)):
            self._objects["learner"] = [os.fsdecode(to_text("learner", word)) for word in arguments["learner"]]

    def word(self, id: str, model: str, settings: list[tuple[bytes, bytes]]) -> str:
        is_flag = _native.settings_of("check")
        arguments: dict[str, Any] = {}
        for name, text in (map(os.fsdecode, setting) for setting in settings):
            arguments[name] = is_flag[name] or (int(text) if text.isdecimal() and name != "trace" else text)
        if model:
            arguments["mdp"] = json.loads(model)
        if "at" not in arguments:
            arguments.update(self._objects)
        claim = self._own.get(id)
        words = [claim._expression() if claim else repr(id),
                 *(f"{name}={_expression(name, value)}" for name, value in arguments.items())]
        text = f"fedq.check({', '.join(words)})"
        self[text] = partial(_judge_again, claim or id, arguments)
        return text


def check(*claims: Claim | str | Iterable[Claim | str], mdp: Source | None = None,
          trace: File | Iterable[File] | None = None, tolerance: Number | None = None, case: str | None = None,
          at: str | Mapping[str, int] | None = None, effort: Literal["quick", "full"] | None = None,
          search: bool = False, strict: bool = False, waive: bool = False, expect: File | None = None,
          algorithm: str | None = None, learner: LearnerSource | None = None, agents: Whole | None = None,
          episodes: Whole | None = None, paths: Whole | None = None, path: Whole | None = None,
          seed: Whole | None = None, c: Number | None = None, iota: Number | None = None, delta: Number | None = None,
          n0: Number | None = None, alpha: Number | None = None, numbers: Literal["double", "exact"] | None = None,
          sampler: Literal["leap", "exhaustive"] | None = None, starts: Literal["random", "adversarial"] | None = None,
          speeds: Sequence[int] | str | None = None, samples: Whole | None = None, byzantine: Whole | None = None,
          attack: Attack | None = None, attack_size: Number | None = None, aggregator: Aggregator | None = None,
          buckets: Whole | None = None, c1: Number | None = None, horizon: Whole | None = None,
          discount: Number | None = None, initial: int | str | Sequence[int] | None = None,
          rescale_rewards: bool = False, jobs: Whole | None = None, timeout: Number | None = None,
          allow_long: bool = False, save: File | None = None, junit: File | None = None,
          report: File | None = None) -> Report:
    """Judges claims, as `fedq check` does. With none, it judges all of the papers'.

    Each keyword is the program's option of that name, with its default: docs/commands.md lists them.

    Args:
        claims: Your own, ids or shell patterns of the papers', or lists of these.
        mdp: A model, or what `load` takes, in place of the built-in cases and ladders.
        trace: One file or several, to judge on their own tables.
        at: The one point of an arithmetic claim, as {"n": 3} or "n=3".
        learner: Your own, as for `simulate`. So may `attack` and `aggregator` be.
        save: A folder for files that recheck each counterexample.
        junit: A file for JUnit XML.
        report: A folder for index.html.
    """
    arguments = dict(locals())
    own, patterns = _sort(arguments.pop("claims"))
    if claims and not own and not patterns:
        raise InputError("the list of claims is empty")
    if isinstance(at, Mapping):
        arguments["at"] = [to_text("at", name) + b"=" + to_text("at", value) for name, value in at.items()]
    del arguments["trace"]
    traces = [] if trace is None else [trace] if isinstance(trace, (str, bytes, os.PathLike)) else list(trace)
    if trace is not None and not traces:
        raise InputError("`trace`: give at least one file")
    request = make_request("check", arguments, patterns, traces)
    replays = _Replays(own, arguments)
    return Report(_native.check(request, [each._make() for each in own.values()], replays.word), replays)
