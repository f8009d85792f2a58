"""Claims, and the decorators that make them of functions."""

from __future__ import annotations

import inspect
import json
import operator
import re
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeAlias, Union

from . import _native
from ._judge import Judge
from ._native import InputError
from ._path import DiscountedFacts, DiscountedPath, Facts, Path
from ._real import Real, RealLike
from ._running import judging, on_path, testing
from ._trial import Trial
from ._truth import Truth

Kind: TypeAlias = Literal["sure", "identity", "high probability", "mean", "big-O", "observation"]
Expected: TypeAlias = Literal["holds", "refuted", "outgrown"]
Condition: TypeAlias = Union[str, Callable[[Any], Union[Truth, bool]]]
Body: TypeAlias = Callable[[_native.Trial], int]

_defined: weakref.WeakValueDictionary[str, Claim] = weakref.WeakValueDictionary()


class Claim:
    """A statement that `fedq.check` can judge. The decorators make one, and `fedq.claims` lists the papers'."""

    def __init__(self, make: Callable[[], _native.Claim], function: Callable[..., object] | None = None) -> None:
        # The library's copy is made for each check, since the garbage collector cannot see through it.
        self._make = make
        self.function = function
        facts = json.loads(make().json())["claims"][0]
        self.id: str = facts["id"]
        self.source: str = facts["source"]
        self.statement: str = facts["statement"]
        self.kind: Kind = facts["kind"]
        self.conditions: list[str] = facts["conditions"]
        self.rests_on: list[str] = facts["rests_on"]
        self.expected: Expected = facts["expected"]
        self.__doc__ = self.statement

    @staticmethod
    def named(id: str) -> Claim:
        """The claim that a decorator last made with this id."""
        if id not in _defined:
            raise InputError(f"no claim {id!r} is defined; run or import its definition first")
        return _defined[id]

    def _expression(self) -> str:
        """How a pasted call refers to it."""
        if self.function is None:
            return repr(self.id)
        name, scope = getattr(self.function, "__name__", ""), getattr(self.function, "__globals__", {})
        if scope.get("__name__") == "__main__" and scope.get(name) is self:
            return name
        return f"fedq.Claim.named({self.id!r})"

    def __repr__(self) -> str:
        return f"<Claim {self.id}: {self.statement}>" if self.statement else f"<Claim {self.id}>"


def _words(function: object) -> str:
    doc = function.__doc__ if inspect.isroutine(function) else None
    return " ".join((doc or "").split())


def _condition(argument: str, given: Condition, view: Callable[[Trial], object], label: str) -> tuple[str, Body | None]:
    if isinstance(given, str):
        return given, None
    if not callable(given):
        raise TypeError(f"`{argument}` takes the name of a ready-made one or a function, not {type(given).__name__}")
    name = _words(given).rstrip(".") or getattr(given, "__name__", "<lambda>").replace("<lambda>", label)
    return name, partial(testing, name, given, view)


def _require_parameters(id: str, function: object, *positional: str, **named: str) -> None:
    if not callable(function):
        raise TypeError(f"the claim {id!r} must be a function, not {type(function).__name__}")
    try:
        inspect.signature(function).bind(*positional, **named)
    except TypeError:
        raise TypeError(f"the claim {id!r} must take ({', '.join([*positional, *named])})") from None


def _require_id(id: object) -> None:
    if not isinstance(id, str):
        raise TypeError('give the claim an id, as in @fedq.claim("few-rounds")')
    if not re.fullmatch(r"\w[\w.+-]{0,99}", id):
        raise InputError(f"the id {id!r} also names files, so it must be up to 100 letters, digits, '-', '+' or '.'")


def _some(items: Any) -> list[Any]:
    return [items] if isinstance(items, str) or callable(items) else list(items)


def _define(id: str, function: Callable[..., object], body: Callable[[], _native.Claim], kind: Kind,
            statement: str | None, source: str, expected: Expected, rests_on: Iterable[str],
            exponents: Mapping[str, float] | None = None) -> Claim:
    words = _words(function) if statement is None else statement
    steps, powers = _some(rests_on), dict(exponents or {})
    made = Claim(lambda: _native.stated(body(), id, source, words, kind, expected, powers, steps), function)
    _defined[id] = made
    return made


def _on_runs(id: str, kind: Kind, check: Callable[[Any, Judge], object], on: str,
             hypotheses: Condition | Iterable[Condition], given: Condition | None,
             deltas: int) -> Callable[[], _native.Claim]:
    if on not in ("episodic", "discounted"):
        raise InputError(f'`on` must be "episodic" or "discounted", not {on!r}')
    if isinstance(deltas, bool) or not isinstance(deltas, int) or deltas > 10**6:
        raise TypeError("`deltas` is a small whole number n: the claim may fail with probability n times delta")
    path, facts = (Path, Facts) if on == "episodic" else (DiscountedPath, DiscountedFacts)
    needs = [_condition("hypotheses", each, facts, f"its hypothesis {number}")
             for number, each in enumerate(_some(hypotheses), 1)]
    event = None if given is None else _condition("given", given, path, "its event")
    body = partial(judging, id, kind == "big-O", lambda trial, judge: check(path(trial), judge),
                   partial(on_path, "HSAM" if on == "episodic" else "SAM"))
    return partial(_native.claim_on_runs, body, on == "discounted", needs, event, deltas)


def claim(id: str, *, on: Literal["episodic", "discounted"] = "episodic",
          hypotheses: Condition | Iterable[Condition] = (), given: Condition | None = None, deltas: int = 0,
          kind: Kind | None = None, statement: str | None = None, source: str = "your own",
          expected: Expected = "holds",
          rests_on: Iterable[str] = ()) -> Callable[[Callable[[Any, Judge], None]], Claim]:
    """Makes a claim about runs of a function of `(path, judge)`. Its docstring is the statement.

    Args:
        on: Whether the path is a `Path` or a `DiscountedPath`.
        hypotheses: Names of ready-made ones, such as "has_gap", or functions of the facts. Other cases are left out.
        given: The name of a ready-made event, such as "g1", or a function of the path. The claim is sure on it.
        deltas: The claim may fail with this many times the probability delta.
        kind: By default "sure", or "high probability" with `deltas`.
        expected: The verdict that is acceptable on the built-in cases.
        rests_on: The ids of the claims that its proof uses.
    """
    _require_id(id)

    def decorate(function: Callable[[Any, Judge], None]) -> Claim:
        _require_parameters(id, function, "path", "judge")
        own: Kind = kind or ("high probability" if deltas else "sure")
        body = _on_runs(id, own, function, on, hypotheses, given, deltas)
        return _define(id, function, body, own, statement, source, expected, rests_on)

    return decorate


def big_o(id: str, *, on: Literal["episodic", "discounted"] = "episodic",
          hypotheses: Condition | Iterable[Condition] = (), given: Condition | None = None,
          exponents: Mapping[str, float] | None = None, statement: str | None = None, source: str = "your own",
          expected: Expected = "holds",
          rests_on: Iterable[str] = ()) -> Callable[[Callable[[Any], tuple[RealLike, RealLike]]], Claim]:
    """Makes the claim left = O(order) of a function of the path that returns `left, order`.

    It is judged on the ladders that meet its hypotheses, by the mean of the ratio over the paths. `exponents`, such as
    `{"H": 5, "1/gap": 1}`, are the stated ones, to be shown beside the measured. The rest is as for `claim`.
    """
    _require_id(id)

    def decorate(function: Callable[[Any], tuple[RealLike, RealLike]]) -> Claim:
        def check(path: object, judge: Judge) -> None:
            sides = function(path)
            if not isinstance(sides, tuple) or len(sides) != 2:
                raise TypeError(f"the claim {id!r} must return `left, order`, not a {type(sides).__name__}")
            judge.constant(*sides)

        _require_parameters(id, function, "path")
        body = _on_runs(id, "big-O", check, on, hypotheses, given, 0)
        return _define(id, function, body, "big-O", statement, source, expected, rests_on, exponents)

    return decorate


def _whole(name: str, x: Any) -> int:
    if isinstance(x, bool) or not hasattr(x, "__index__") or abs(operator.index(x)) >= 2**63:
        raise TypeError(f"`{name}` takes ints below 2**63 in size, not {x!r}")
    return operator.index(x)


def _ends(name: str, span: object) -> tuple[str, int, int]:
    if isinstance(span, range) and span.step == 1:
        span = span.start, span.stop - 1
    if not isinstance(span, (tuple, list)) or len(span) != 2:
        raise TypeError(f"`{name}` must be (least, most), or a range with the step 1")
    return name, _whole(name, span[0]), _whole(name, span[1])


def for_all(id: str, /, *, examples: Iterable[Sequence[int]] = (), kind: Kind = "sure", statement: str | None = None,
            source: str = "your own", expected: Expected = "holds", rests_on: Iterable[str] = (),
            **ranges: tuple[int, int] | range) -> Callable[[Callable[..., None]], Claim]:
    """Makes an arithmetic claim of a function of the judge and of one exact `Real` for each range.

    A range is `H=(1, 12)`, with both ends in it, or `H=range(1, 13)`. A small box is tried at every point, and a large
    one at its corners, its small points, seeded ones and the `examples`.
    """
    _require_id(id)
    box = [_ends(name, span) for name, span in ranges.items()]
    if not 1 <= len(box) <= 10:
        raise InputError("give from 1 to 10 ranges, such as n=(1, 100)")
    points = [[_whole("examples", x) for x in point] for point in examples]
    for point in points:
        if len(point) != len(box) or not all(least <= x <= most for x, (_, least, most) in zip(point, box)):
            raise InputError(f"`examples`: {tuple(point)} is not a point of the ranges")

    def decorate(function: Callable[..., None]) -> Claim:
        def at(point: list[int]) -> Body:
            values = {name: Real(value) for name, value in zip(ranges, point)}
            return partial(judging, id, False, lambda _, judge: function(judge, **values),
                           lambda _: "at " + ", ".join(f"{name}={value}" for name, value in values.items()))

        _require_parameters(id, function, "judge", **dict.fromkeys(ranges, ""))
        body = partial(_native.claim_on_points, at, box, points)
        return _define(id, function, body, kind, statement, source, expected, rests_on)

    return decorate
