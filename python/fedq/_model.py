"""Models, and reading them from files and families."""

from __future__ import annotations

import json
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Union

import numpy
from numpy.typing import NDArray

from . import _native
from ._display import html_table, optional_import
from ._native import InputError

Array = NDArray[Any]
#: Text such as "1/3" is exact, and a float is the decimal that it prints as.
Number = Union[int, float, str, Fraction, Decimal, "numpy.number[Any]"]
Initial = Union[int, str, Sequence[Any], Mapping[Any, Any], Array, None]


def frozen(array: Array) -> Array:
    """The array, made read-only, since a change to it would not reach the model."""
    array.flags.writeable = False
    return array


class Model:
    """A Markov decision process with exact numbers. It cannot be changed.

    Get one from `load`, `from_gymnasium`, `from_arrays` or `from_transitions`. Its tables are read-only NumPy arrays
    of Fractions, which have a first step axis only if the model has a table for each step.

    Attributes:
        states: S, with the state that is added for terminated moves, if there is one.
        actions: A.
        horizon: H, or None if the model is discounted.
        discount: The discount, or None if the model is episodic.
        state_names: The names by number, or an empty tuple.
        action_names: Likewise.
        notes: Each thing that was assumed or adjusted when the model was read.
    """

    def __init__(self, native: _native.Model) -> None:
        summary = native.summary()
        self.native = native
        self.states: int = summary["states"]
        self.actions: int = summary["actions"]
        self.horizon: int | None = summary["horizon"]
        self.discount: Fraction | None = summary["discount"]
        self.state_names: tuple[str, ...] = tuple(summary["state_names"])
        self.action_names: tuple[str, ...] = tuple(summary["action_names"])
        self.notes: tuple[str, ...] = tuple(summary["notes"])
        self._summary = summary

    def __setattr__(self, name: str, value: object) -> None:
        if hasattr(self, "_summary"):
            raise AttributeError("a model cannot be changed; fedq.load(model, horizon=...) gives a changed copy")
        super().__setattr__(name, value)

    def _by_pair(self, flat: Array) -> Array:
        pairs = (self.states, self.actions)
        return flat.reshape(pairs if len(flat) == self.states * self.actions else (-1, *pairs))

    @cached_property
    def available(self) -> Array:
        """Whether a state has an action, as [state][action]."""
        return frozen(self._by_pair(self.native.available()))

    @cached_property
    def rewards(self) -> Array:
        """The mean rewards, as [state][action]. An action that is not available has None."""
        return frozen(numpy.where(self.available, self._by_pair(self.native.rewards()), numpy.array(None)))

    @cached_property
    def transitions(self) -> Array:
        """The probabilities, as a dense [state][action][next]. An action that is not available has zeros."""
        rows, after, probabilities = self._outcomes()
        table = numpy.full((self._summary["rows"], self.states), Fraction(0), dtype=object)
        table[rows, after] = probabilities
        table = table.reshape(-1, self.states, self.actions, self.states)
        return frozen(table[0] if len(table) == 1 else table)

    @cached_property
    def initial(self) -> Array | None:
        """The start law, as a row over the states, or None if the source gave none."""
        _, states, probabilities = self.native.starts()
        row = numpy.full(self.states, Fraction(0), dtype=object)
        row[states] = probabilities
        return frozen(row) if len(states) else None

    def _outcomes(self) -> tuple[Array, Array, Array]:
        rows, after, probabilities = self.native.outcomes()
        kept = self.available.ravel()[rows % self.available.size]
        return rows[kept], after[kept], probabilities[kept]

    def to_pandas(self, exact: bool = False) -> Any:
        """A DataFrame with a row for each outcome: state, action, next, probability and the action's mean reward.

        It has a step column if the model has a table for each step. Numbers are floats, or Fractions if `exact`.
        """
        rows, after, probabilities = self._outcomes()
        rewards = self.rewards.ravel()
        copies = max(1, len(rewards) // self._summary["rows"])
        rows = (rows + self._summary["rows"] * numpy.arange(copies)[:, None]).ravel()
        kind = object if exact else float
        columns = self._places(rows, max(len(rewards), self._summary["rows"]) > self.states * self.actions)
        columns["next"] = _labels(numpy.tile(after, copies), self.state_names)
        columns["probability"] = numpy.tile(probabilities.astype(kind), copies)
        columns["reward"] = rewards.astype(kind)[rows % len(rewards)]
        return optional_import("pandas").DataFrame(columns)

    def _places(self, triples: Array, with_step: bool) -> dict[str, Array]:
        cells, actions = numpy.divmod(triples, self.actions)
        steps, states = numpy.divmod(cells, self.states)
        columns = {"step": steps} if with_step else {}
        return {**columns, "state": _labels(states, self.state_names), "action": _labels(actions, self.action_names)}

    def to_json(self) -> str:
        """One line of fedq-mdp/1 that reads back as the same model."""
        return self.native.to_json()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model as a file that `load` and the program read. It replaces an old one only when it is whole."""
        _native.save(self.native, os.fsencode(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (_native.store(self.native), self.notes, self._summary["has_start_law"])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return self is other or (self._facts() == other._facts()
                                 and _native.store(self.native) == _native.store(other.native))

    def __hash__(self) -> int:
        return hash(self._facts())

    def _facts(self) -> tuple[object, ...]:
        return self.states, self.actions, self.horizon, self.discount, self._summary["has_start_law"]

    def _sizes(self) -> list[tuple[str, object]]:
        duration = ("horizon", self.horizon) if self.discount is None else ("discount", _native.brief(self.discount))
        return [("states", self.states), ("actions", self.actions), duration]

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name}={value}" for name, value in self._sizes())
        return "\n".join([f"Model({sizes})", *(f"  note: {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        return html_table(["Model", ""], [*self._sizes(), *(("note", note) for note in self.notes)])


def _labels(indices: Array, names: Sequence[str]) -> Array:
    return numpy.array(names, dtype=object)[indices] if names else indices


def _restore(text: str, notes: Sequence[str], has_start_law: bool) -> Model:
    return Model(_native.restore(text, notes, has_start_law))


def split_initial(initial: Initial, states: int | None) -> tuple[list[Any] | None, Any]:
    """Tells states that are started in evenly, where none means all, from a law. One of the two results is None."""
    if initial is None or isinstance(initial, Mapping):
        return None, initial
    if isinstance(initial, numpy.ndarray) and initial.ndim == 0:
        initial = initial.item()
    if isinstance(initial, str) or not isinstance(initial, Iterable):
        return [] if initial == "uniform" else [initial], None
    entries = list(initial)
    if not entries:
        raise InputError('`initial` is empty; give a state, some states, or "uniform"')
    if all(isinstance(entry, numbers.Integral) for entry in entries):
        if sorted(entries) != [0] * (len(entries) - 1) + [1] or (len(entries) <= 2 and states != 2):
            return entries, None
        if len(entries) == 2:
            raise InputError(f"`initial` {[int(entry) for entry in entries]} may be two states or a law over them; "
                             'give one state, "uniform", or floats for a law')
    elif all(isinstance(entry, str) and not entry.replace("/", "", 1).replace(".", "", 1).isdigit()
             for entry in entries):
        return entries, None
    return None, entries


def to_json(value: object) -> str:
    """JSON in which floats stay bare, and fractions are exact strings."""

    def plain(x: Any) -> Any:
        if isinstance(x, numpy.ndarray):
            return list(x) if x.ndim else x[()]
        if isinstance(x, numpy.floating):
            return float(str(x))
        if isinstance(x, numpy.generic):
            return x.item()
        if isinstance(x, (Fraction, Decimal)):
            return str(x)
        raise InputError(f"a model holds numbers and names, not {type(x).__name__}")

    return json.dumps(value, default=plain)


def load(source: str | os.PathLike[str] | Mapping[str, Any] | Model, *, horizon: int | None = None,
         discount: Number | None = None, initial: Initial = None, rescale_rewards: bool = False) -> Model:
    """Reads a model as the program does.

    Args:
        source: A file, a family such as "trap:H=4,S=2,A=2,gap=1/100", the name of a built-in model, a dict with the
            keys of a file, or a model to make a changed copy of.
        horizon: Sets or replaces the horizon.
        discount: Sets or replaces the discount.
        initial: Replaces the start law: the number of a state, several for an even law over them, or "uniform".
        rescale_rewards: Maps the rewards onto [0, 1], which the episodic learners need.
    """
    starts, law = split_initial(initial, None)
    if law is not None:
        raise InputError('`initial` takes a state, a list of states or "uniform" here; from_arrays takes any law')
    options = _native.ModelOptions(horizon, discount, starts, rescale_rewards)
    if isinstance(source, Model):
        if (horizon, discount, starts, rescale_rewards) == (None, None, None, False):
            return source
        text = source.to_json() if starts is None else _native.store(source.native)
        model = Model(_native.parse(text, "the model", options, source.notes))
    elif isinstance(source, Mapping):
        model = Model(_native.parse(to_json(dict(source)), "the model", options, ()))
    elif isinstance(source, (str, os.PathLike)):
        model = Model(_native.load(os.fsencode(source), options))
    else:
        raise TypeError(f"`source` is a path, a family, a dict or a model, not {type(source).__name__}; "
                        "from_gymnasium, from_arrays and from_transitions read other things")
    if starts:
        split_initial(starts, model.states - model._summary["has_end_state"])
    return model
