"""Judging someone's implementation, by its trace or by driving it."""

from __future__ import annotations

import html
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Union

import numpy

from . import _native
from ._display import optional_import
from ._model import Model, Number
from ._own import LearnerSource, OwnLearner, plain
from ._request import File, Whole, make_request

#: A path, an open file, or its lines as text or as dicts.
Trace = Union[File, Iterable[Union[str, bytes, Mapping[str, Any]]]]
CHUNK = 1 << 16  # bytes that are handed over at a time


@dataclass(frozen=True)
class Divergence:
    """The first place where a rule was broken. docs/trace-format.md says when each is."""

    rule: str
    round: int | None
    agent: int | None
    step: int | None
    state: int | None
    action: int | None
    quantity: str  #: What `expected` and `found` are.
    expected: float | None
    found: float | None
    equation: str
    inputs: dict[str, float]  #: Enough to redo the equation by hand.
    hint: str

    @staticmethod
    def _of(found: dict[str, Any]) -> Divergence:
        given: dict[str, Any] = {name: found.get(name) for name in Divergence.__dataclass_fields__}
        given.update({name: float(given[name]) for name in ("expected", "found") if given[name] is not None})
        return Divergence(**given)


class Verification:
    """What `verify` found. It prints as the program does, and is true only if it is acceptable.

    Attributes:
        verdict: "conforms", "diverges" or "incomplete".
        acceptable: Whether the program would pass.
        reason: Why it is incomplete.
        rounds: How many were judged.
        rules: For each rule "conforms", "diverges" or "unchecked".
        divergences: The first for each broken rule, earliest first.
        updates: How many of each kind were checked, and how many were not.
        drift: The furthest that a logged Q was from the paper's own on the same samples, over max(1, |Q|).
        declared: What the learner says that it does its own way, which is not judged.
        blind_to: The known slips that could not have shown, each a dict with its id, name and remedy.
        notes: What else the verdict does not show.
    """

    def __init__(self, line: str, text: bytes, acceptable: bool) -> None:
        self._line, self._text = line, text.decode(errors="replace").rstrip()
        found = json.loads(line)
        self.verdict: Literal["conforms", "diverges", "incomplete"] = found["verdict"]
        self.acceptable = acceptable
        self.reason: str = found["reason"]
        self.rounds: int = found["rounds"]
        self.rules: dict[str, str] = found["rules"]
        self.divergences = [Divergence._of(each) for each in found["divergences"]]
        self.updates: dict[str, int] = found["updates"]
        self.drift = float(found["drift"])
        self.declared: list[str] = found["declared"]
        self.blind_to: list[dict[str, str]] = found["blind_to"]
        self.notes: list[str] = found["notes"]

    def to_json(self) -> str:
        """What the program prints as JSON."""
        return self._line

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each divergence."""
        return optional_import("pandas").DataFrame(map(vars, self.divergences),
                                                   columns=list(Divergence.__dataclass_fields__))

    def __bool__(self) -> bool:
        return self.acceptable

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore mathjax_ignore">{html.escape(self._text)}</pre>'


class Drive(Verification):
    """What `drive` found: the sum of all runs if they conform, and otherwise the simplest one that does not.

    Attributes:
        runs: How many were made, before any shrinking.
        reached: What the runs put to the test.
        not_reached: What they did not, each with what would.
        failing_run: Its sizes and tuning, in words.
        failure: How the learner answered wrongly or its program ended, if it did.
        trace: The lines of the failing run, which `verify` takes. After a failure, those that it was sent.
    """

    def __init__(self, line: str, text: bytes, acceptable: bool, trace: bytes) -> None:
        super().__init__(line, text, acceptable)
        found = json.loads(line)
        self.runs: int = found["runs"]
        self.reached: list[str] = found["reached"]
        self.not_reached: list[str] = found["not_reached"]
        self.failing_run: str = found["failing_run"]
        self.failure: str = found["failure"]
        self.trace = [each.decode(errors="replace") for each in trace.splitlines()]


def _with_plain_keys(x: Any) -> Any:
    if not isinstance(x, Mapping):
        return x
    return {key.item() if isinstance(key, numpy.generic) else key: _with_plain_keys(each) for key, each in x.items()}


def to_line(line: Mapping[str, Any]) -> str:
    """A line of a trace, from a dict that may hold arrays, Fractions and a Model."""
    return json.dumps(_with_plain_keys(line), separators=(",", ":"),
                      default=lambda x: json.loads(x.to_json()) if isinstance(x, Model) else plain(x)) + "\n"


def _chunks(lines: Iterable[Any]) -> Iterator[bytes]:
    """Each line is written down before the next is asked for, since a generator may change its tables in place."""
    chunk = bytearray()
    for line in lines:
        if isinstance(line, Mapping):
            line = to_line(line)
        if not isinstance(line, (str, bytes)):
            raise TypeError(f"a line of `trace` is text or a dict, not {type(line).__name__}")
        text = line if isinstance(line, bytes) else line.encode(errors="surrogateescape")
        chunk += text if text.endswith(b"\n") else text + b"\n"
        if len(chunk) >= CHUNK:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def verify(trace: Trace, *, tolerance: Number | None = None, strict: bool = False,
           junit: File | None = None) -> Verification:
    """Judges a trace against the papers' algorithms, as `fedq verify` does.

    Args:
        trace: A path, an open file, or the lines as text or as dicts, which may hold arrays and a Model. A generator
            is judged as it goes, in memory that does not grow.
        tolerance: Values agree to within this times max(1, |value|); 1e-9 by default.
        strict: Makes it unacceptable that the trace is blind to some known slip.
        junit: A file for JUnit XML.
    """
    settings = {"tolerance": tolerance, "strict": strict, "junit": junit}
    if isinstance(trace, (str, os.PathLike)):
        return Verification(*_native.verify(make_request("verify", settings, [trace]), None))
    if isinstance(trace, (Mapping, bytes)) or not isinstance(trace, Iterable):
        raise TypeError(f"`trace` is a path, an open file or a list of lines, not {type(trace).__name__}")
    name, chunks = getattr(trace, "name", None), _chunks(trace)
    request = make_request("verify", settings, [name if isinstance(name, str) else "the trace"])
    return Verification(*_native.verify(request, lambda: next(chunks, b"")))


def drive(learner: LearnerSource, *, algorithm: str, mode: Literal["serve", "play"] | None = None,
          max_visits: Whole | None = None, tolerance: Number | None = None, seed: Whole | None = None,
          timeout: Number | None = None, junit: File | None = None, save: File | None = None) -> Drive:
    """Tests an implementation on runs that are chosen to show its mistakes, as `fedq drive` does.

    Args:
        learner: A class as `Learner` describes, or the words of a command. For Robust Fed-Q a class has `q`, perhaps
            `messages`, and `learn(counts, messages)`. Both are lists by agent: an honest one has None for its
            messages, and a Byzantine one for its counts.
        algorithm: The one that it is meant to be.
        mode: "play" for a command that samples for itself.
        max_visits: To any step, state and action; 1e5 by default.
        tolerance: As in `verify`, but 1e-6 by default for fedq-advantage and fed-ucbvi.
        seed: Of the models and the counts.
        timeout: The seconds that a command may take to answer.
        junit: A file for JUnit XML.
        save: A folder for the failing run.
    """
    request = make_request("drive", dict(locals()))
    return Drive(*_native.drive(request, None if isinstance(learner, (list, tuple)) else OwnLearner(learner)))
