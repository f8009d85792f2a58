"""Arguments as the library's settings. The library reads them, and gives their defaults."""

from __future__ import annotations

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, Union

import numpy

from . import _native
from ._model import Model, load
from ._native import InputError
from ._own import OwnAggregator, OwnAttack, OwnLearner

File = Union[str, "os.PathLike[str]"]
Source = Union[Model, File, Mapping[str, Any]]
#: A whole number, which may be written as 1e15.
Whole = Union[int, float, str, "numpy.number[Any]"]


def to_text(name: str, value: object) -> bytes:
    """A value as it would be written on the command line."""
    if isinstance(value, numpy.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, (str, bytes, os.PathLike)):
        if b"\0" in (text := os.fsencode(value)):
            raise InputError(f"`{name}` holds a null character")
        return text
    if isinstance(value, (numbers.Real, Decimal)) and not isinstance(value, bool):
        return str(value).encode()
    if isinstance(value, Iterable) and not isinstance(value, Mapping) and not hasattr(value, "read"):
        return b",".join(to_text(name, each) for each in value)
    raise TypeError(f"`{name}` cannot be of the type {type(value).__name__}")


def make_request(command: str, arguments: Mapping[str, Any], words: Sequence[object] = (),
                 traces: Sequence[object] = ()) -> _native.Request:
    """The request of a call with these arguments, of which None is one that was left out.

    `mdp`, `learner`, `attack` and `aggregator` may be objects. All others are settings.
    """
    given = {name: value for name, value in arguments.items() if value is not None}
    is_flag = _native.settings_of(command)
    model = None
    source = given.pop("mdp", None)
    if isinstance(source, (str, os.PathLike)):
        if "mdp" in is_flag:
            given["mdp"] = source
        else:
            words = [source]
    elif isinstance(source, (Model, Mapping)):
        # A model that has no start law cannot be handed over without one, and a dict may have no horizon.
        early = ("initial",) if isinstance(source, Model) else ("horizon", "discount", "initial", "rescale_rewards")
        model = load(source, **{name: given.pop(name) for name in early if name in given}).native
    elif source is not None or command in ("simulate", "sweep"):
        raise TypeError(f"`mdp` is a model, a path, a family or a dict, not {type(source).__name__}; "
                        "from_gymnasium, from_arrays and from_transitions make models of other things")

    learner, program = given.pop("learner", None), []
    if isinstance(learner, (list, tuple)):
        if not learner:
            raise InputError("`learner` is an empty command")
        learner, program = None, [to_text("learner", word) for word in learner]
    own = [None if learner is None else OwnLearner(learner),
           OwnAttack(given.pop("attack")) if callable(given.get("attack")) else None,
           OwnAggregator(given.pop("aggregator")) if callable(given.get("aggregator")) else None]

    values = {}
    for name, value in given.items():
        if not is_flag.get(name):
            values[name] = to_text(name, value)
        elif not isinstance(value, (bool, numpy.bool_)):
            raise TypeError(f"`{name}` is True or False, not {value!r}")
        elif value:
            values[name] = b""
    files = [to_text("trace", each) for each in traces]
    if files:
        values["trace"] = files[-1]
    return _native.Request(values, [to_text("mdp", word) for word in words], files, program, model, *own)
