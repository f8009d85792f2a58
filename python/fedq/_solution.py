"""Exact solutions."""

from __future__ import annotations

import os
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy

from . import _native
from ._display import html_table, optional_import
from ._model import Array, Initial, Model, Number, frozen, load

ROWS_SHOWN = 20


class Solution:
    """The exact optimum of a model, from `solve`.

    Its tables are read-only NumPy arrays of Fractions; `astype(float)` rounds one. Those of an episodic model have a
    first step axis.

    Attributes:
        model: The model that was solved.
        value: V* under the start law, or None if the model has none.
        min_gap: The least positive gap, or None if every action is optimal.
        is_g_mdp: Whether the optimal action is unique wherever the optimal policy goes. It is None for a model that
            is discounted or has no start law.
        c_st: The least positive occupancy of a G-MDP, or else None.
    """

    def __init__(self, model: Model) -> None:
        self._native = model.native.solve()
        self._cells = (model.states,) if model.horizon is None else (model.horizon, model.states)
        self.model = model
        self.value: Fraction | None = self._native.value() if model._summary["has_start_law"] else None
        self.min_gap: Fraction | None = self._native.min_gap()
        self.is_g_mdp: bool | None = self._native.is_g_mdp()
        self.c_st: Fraction | None = self._native.c_st()

    def _by_action(self, flat: Array) -> Array:
        return frozen(numpy.where(self.model.available, flat.reshape(*self._cells, -1), numpy.array(None)))

    @cached_property
    def policy(self) -> Array:
        """The lowest optimal action, as integers by [state]."""
        return frozen(self._native.policy().reshape(self._cells))

    @cached_property
    def v(self) -> Array:
        """V* by [state]."""
        return frozen(self._native.v().reshape(self._cells))

    @cached_property
    def q(self) -> Array:
        """Q* by [state][action]. An action that is not available has None."""
        return self._by_action(self._native.q())

    @cached_property
    def gaps(self) -> Array:
        """V* - Q* by [state][action]. An action that is not available has None."""
        return self._by_action(self._native.gaps())

    @cached_property
    def occupancy(self) -> Array | None:
        """The chance that `policy` is in each [step][state]. It is None where `is_g_mdp` is."""
        flat = self._native.occupancy()
        return None if flat is None else frozen(flat.reshape(self._cells))

    def to_pandas(self, exact: bool = False) -> Any:
        """A DataFrame with a row for each available action: step, state, action, q, v, gap and optimal.

        Numbers are floats, or Fractions if `exact`. `optimal` is always decided exactly.
        """
        triples = numpy.flatnonzero(numpy.broadcast_to(self.model.available, self.q.shape))
        kind = object if exact else float
        gaps = self.gaps.ravel()[triples]
        return optional_import("pandas").DataFrame({
            **self.model._places(triples, self.model.horizon is not None),
            "q": self.q.ravel()[triples].astype(kind),
            "v": self.v.ravel().astype(kind)[triples // self.model.actions],
            "gap": gaps.astype(kind),
            "optimal": gaps == 0,
        })

    def __reduce__(self) -> tuple[Any, ...]:
        return Solution, (self.model,)

    def __repr__(self) -> str:
        value, gap = (None if x is None else _native.brief(x) for x in (self.value, self.min_gap))
        return f"Solution(value={value}, min_gap={gap})"

    def _repr_html_(self) -> str:
        model = self.model
        policy = self.policy.ravel()
        shown = range(min(len(policy), ROWS_SHOWN))
        places = model._places(numpy.array(shown) * model.actions + policy[shown], model.horizon is not None)
        rows = [[*(column[cell] for column in places.values()), *self._native.row(cell)] for cell in shown]
        if len(policy) > ROWS_SHOWN:
            rows.append([f"and {len(policy) - ROWS_SHOWN} more"])
        actions = model.action_names or range(model.actions)
        return f"<p>{self!r}</p>" + html_table([*places, "V*", *(f"Q*({action})" for action in actions)], rows)


def solve(mdp: Model | str | os.PathLike[str], *, horizon: int | None = None, discount: Number | None = None,
          initial: Initial = None, rescale_rewards: bool = False) -> Solution:
    """Finds the optimal values and policy exactly. The arguments are those of `load`."""
    return Solution(load(mdp, horizon=horizon, discount=discount, initial=initial, rescale_rewards=rescale_rewards))
