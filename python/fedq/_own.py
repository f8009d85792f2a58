"""Users' learners, attacks and aggregators, as the native module calls them."""

from __future__ import annotations

import json
import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Protocol, Union

import numpy

from ._model import Array
from ._native import LearnerError


class Learner(Protocol):
    """An episodic learner. It is built from a run's first line, a dict, and need not derive from this class.

    Its tables are arrays or lists, and are read after it is built and after each `learn`. It may also have `v`, by
    [step][state].
    """

    @property
    def policy(self) -> Any:
        """The action to play in the coming round, by [step][state]."""

    @property
    def limits(self) -> Any:
        """The visits at which an agent ends that round, by [step][state] or [agent][step][state]."""

    @property
    def q(self) -> Any:
        """Q by [step][state][action]."""

    def learn(self, counts: Array, /) -> object:
        """Takes the moves of a round, as 64-bit integers by [agent][step][state][next]."""


@dataclass(frozen=True)
class View:
    """All that the Byzantine agents see when they choose their messages for one state and action.

    Its numbers are floats, or Fractions in an exact run.
    """

    state: int
    action: int
    byzantine: int  #: B. They are agents 0 to B - 1, and sit in different buckets.
    buckets: list[list[int]]
    honest: Array  #: What each agent would send if it were honest.
    q: Any  #: Before the epoch.
    q_star: Any
    alpha: Any


@dataclass(frozen=True)
class Inbox:
    """All that the server has when it aggregates one state and action.

    Its numbers are floats, or Fractions in an exact run. A Byzantine message may be NaN or infinite in both.
    """

    messages: Array  #: By agent.
    buckets: list[list[int]]
    byzantine: int  #: How many there are, but not which.

    @property
    def sorted(self) -> Array:
        """The messages that are numbers, from the least up."""
        with numpy.errstate(invalid="ignore"):
            return numpy.sort(self.messages[abs(self.messages) < math.inf])


#: A class, or the words of a command.
LearnerSource = Union[Callable[[dict[str, Any]], Any], Sequence[Any]]
#: A built-in one's name, or a function that gives one message for all Byzantine agents, or one for each.
Attack = Union[str, Callable[[View], Any]]
#: A built-in one's name, or a function that gives the aggregate, or None if it is not a number.
Aggregator = Union[str, Callable[[Inbox], Any]]


def plain(x: Any) -> Any:
    """What JSON can hold in place of an array, a tensor or a number of another type."""
    if hasattr(x, "tolist") and not isinstance(x, numpy.longdouble):
        return x.tolist()
    if isinstance(x, numbers.Number):
        return str(x)
    raise TypeError(f"a table holds numbers, not {type(x).__name__}")


def _name_of(own: object) -> str:
    named: Any = own if hasattr(own, "__name__") else type(own)
    return f"{getattr(named, '__module__', None) or 'own'}.{named.__name__}"


class OwnLearner:
    def __init__(self, build: Any) -> None:
        if not callable(build):
            raise TypeError("`learner` is a class, which each run builds anew, or a list of the words of a command, "
                            f"not {type(build).__name__}; a built-in learner is named by `algorithm`")
        self.build = build
        self.name = f"the {'class' if isinstance(build, type) else 'callable'} {_name_of(build)}"

    def start(self, line: str) -> _OwnRun:
        first = json.loads(line)
        is_episodic = "horizon" in first["mdp"]
        return _OwnRun(self.name, self.build(first), is_episodic)


class _OwnRun:
    def __init__(self, name: str, learner: Any, is_episodic: bool) -> None:
        self._name, self._learner, self._is_episodic = name, learner, is_episodic
        self._needed, self._optional = (("policy", "limits", "q"), "v") if is_episodic else (("q",), "messages")

    def answer(self) -> str:
        learner = self._learner
        tables = {name: getattr(learner, name) for name in self._needed}
        # An AttributeError within a property is the learner's fault, and does not mean that it has no such table.
        read: Any = (getattr(learner, self._optional) if hasattr(type(learner), self._optional)
                     else getattr(learner, self._optional, None))
        try:
            return json.dumps({**tables, self._optional: read}, default=plain)
        except TypeError as error:
            raise LearnerError(f"{self._name} answered wrongly: {error}") from None

    def learn(self, counts: Array, forged: list[list[float]]) -> str:
        if self._is_episodic:
            self._learner.learn(counts)
        else:
            sent = [numpy.reshape(row, counts.shape[1:3]) if row else None for row in forged or [[]] * len(counts)]
            self._learner.learn([own if row is None else None for own, row in zip(counts, sent)], sent)
        return self.answer()


def _number(x: Any, is_exact: bool, who: str) -> float | Fraction:
    """A float keeps its value to the last bit."""
    if not isinstance(x, numbers.Real):
        raise TypeError(f"{who} must give a number, not {type(x).__name__}")
    if is_exact and isinstance(x, numbers.Rational):
        return Fraction(int(x.numerator), int(x.denominator))
    return Fraction(float(x)) if is_exact and math.isfinite(x) else float(x)


class OwnAttack:
    def __init__(self, forge: Callable[[View], Any]) -> None:
        self.forge, self.name = forge, _name_of(forge)

    def __call__(self, *seen: Any) -> list[float | Fraction]:
        view = View(*seen)
        sent = self.forge(view)
        messages = list(sent) if numpy.ndim(sent) else [numpy.asarray(sent)[()]] * view.byzantine
        if len(messages) != view.byzantine:
            raise ValueError(f"the attack {self.name} gave {len(messages)} messages for {view.byzantine} Byzantine "
                             "agents; give one for each, or one number for all")
        return [_number(each, isinstance(view.q, Fraction), f"the attack {self.name}") for each in messages]


class OwnAggregator:
    def __init__(self, combine: Callable[[Inbox], Any]) -> None:
        self.combine, self.name = combine, _name_of(combine)

    def __call__(self, messages: Any, buckets: list[list[int]], byzantine: int) -> float | Fraction:
        is_exact = isinstance(messages, list)
        given = self.combine(Inbox(numpy.array(messages, dtype=object) if is_exact else messages, buckets, byzantine))
        if isinstance(given, numpy.ndarray) and given.ndim == 0:
            given = given[()]
        number = _number(math.nan if given is None else given, is_exact, f"the aggregator {self.name}")
        if isinstance(number, Fraction) and not isinstance(given, numbers.Rational):
            raise TypeError(f"the aggregator {self.name} gave the float {given} in an exact run, where its messages "
                            "are Fractions; keep to those and whole numbers, so that nothing is rounded")
        return number
