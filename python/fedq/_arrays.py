"""Models from arrays. This only finds out which axis is which; the library reads and checks the numbers."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy

from . import _native
from ._model import Array, Initial, Model, Number, split_initial
from ._native import InputError
from ._tensor import Tensor, dense, is_sparse

Axes = tuple[str, ...]
Sizes = dict[str, int]
ALL_AXES = ("step", "state", "action", "next")


def _parse(text: str | Sequence[str], name: str) -> Axes:
    axes = tuple(word.strip() for word in (text.split(",") if isinstance(text, str) else text))
    if not set(axes) <= set(ALL_AXES) or len(set(axes)) < len(axes):
        raise InputError(f'`{name}` names each axis once, from {", ".join(ALL_AXES)}, as in "state,action,next"; '
                         f"it is {text!r}")
    return axes


def _either(name: str, layouts: Sequence[Axes]) -> str:
    return " or ".join(f'{name}="{",".join(axes)}"' for axes in layouts)


def _transition_axes(moves: Tensor, given: str | Sequence[str] | None) -> Axes:
    """The axes as given, or else the only order that fits the shape."""
    if len(moves.shape) not in (3, 4):
        raise InputError(f"`transitions` has the shape {moves.shape}, but needs axes for the state, the action and the "
                         "next state, and perhaps the step")
    lead = ("step",) * (len(moves.shape) - 3)
    usual = [(*lead, "state", "action", "next"), (*lead, "action", "state", "next")]
    fitting = [axes for axes in usual if moves.shape[axes.index("state")] == moves.shape[-1]]
    if given is None:
        if len(fitting) == 1 or (fitting and moves.shape[-1] == 1):
            return fitting[0]
        raise InputError(f"`transitions` has the shape {moves.shape}, which does not show which axis is which; give "
                         + (_either("axes", fitting) or "`axes`"))
    axes = _parse(given, "axes")
    axes = axes if "step" in axes else lead + axes
    if sorted(axes) != sorted(usual[0]):
        raise InputError(f"`axes` {given!r} must name state, action and next, and fit the shape {moves.shape}")
    if moves.shape[axes.index("state")] != moves.shape[axes.index("next")]:
        raise InputError(f"`transitions` has the shape {moves.shape}, so by `axes` there are more or fewer next states "
                         "than states" + (f"; it fits {_either('axes', fitting)}" if fitting else ""))
    return axes


def _reward_axes(pay: Tensor, given: str | Sequence[str] | None, axes: Axes, sizes: Sizes, steps: int | None) -> Axes:
    """`steps` is the length that a step axis would have, if there can be one."""

    def fits(layout: Axes) -> bool:
        return pay.shape == tuple(steps if axis == "step" else sizes[axis] for axis in layout)

    without_step = tuple(axis for axis in axes if axis != "step")
    usual = [("state",), ("state", "action"), without_step, ("step", "state", "action"), axes]
    layouts = [layout for layout in dict.fromkeys(usual if given is None else [_parse(given, "reward_axes")])
               if fits(layout)]
    if len(layouts) > 1:
        raise InputError(f"`rewards` has the shape {pay.shape}, which does not show which axis is which; give "
                         + _either("reward_axes", layouts))
    if not layouts:
        others = [layout for layout in [*usual, ("action", "state"), ("action",)] if fits(layout)]
        advice = f"; it fits {_either('reward_axes', others[:1])}" if others else ""
        tried = repr(given) if given else "[state], [state][action], [step][state][action] or like `transitions`"
        raise InputError(f"`rewards` has the shape {pay.shape}, which does not fit {sizes['state']} states and "
                         f"{sizes['action']} actions as {tried}{advice}")
    if {"step", "next"} <= set(layouts[0]) and "step" not in axes:
        raise InputError("`rewards` by step and next state need `transitions` with a step axis")
    return layouts[0]


def _unstacked(moves: Tensor, given: str | Sequence[str] | None) -> tuple[int, ...]:
    """The three axes of a matrix that has a row for each pair."""
    rows, states = moves.shape
    if states == 0 or rows % states:
        return moves.shape
    if given is None and rows > states:
        raise InputError(f"`transitions` has a row for each of {rows} pairs; say how they are ordered with "
                         + _either("axes", [("state", "action", "next"), ("action", "state", "next")]))
    action_first = given is not None and _parse(given, "axes")[0] == "action"
    return (rows // states, states, states) if action_first else (states, rows // states, states)


def _mask(available: Any, sizes: Sizes, steps: int | None) -> Array:
    """As [step][state][action], where the first axis may have one entry."""
    pairs = (sizes["state"], sizes["action"])
    mask = numpy.ones(pairs, dtype=bool) if available is None else dense(available, "available")
    if mask.shape not in (pairs, (steps, *pairs)) or not ((mask == 0) | (mask == 1)).all():
        raise InputError(f"`available` must hold True and False as [state][action], which is {pairs}, after an "
                         f"optional [step]; its shape is {mask.shape}")
    return mask.astype(bool).reshape(-1, *pairs)


def _start_law(law: Any, states: int) -> Array | None:
    if isinstance(law, Mapping):
        for state in law.keys() - set(range(states)):
            raise InputError(f"`initial` {state!r} is not one of the states 0 to {states - 1}")
        law = [law.get(state, 0) for state in range(states)]
    row = None if law is None else dense(law, "initial")
    if row is not None and row.shape != (states,):
        raise InputError(f"`initial` as a law needs {states} probabilities, but its shape is {row.shape}")
    return row


def _describe(index: Sequence[int], by_step: bool) -> str:
    return ", ".join(f"{axis} {i}" for axis, i in zip(ALL_AXES, index) if by_step or axis != "step")


def _require_finite(values: Array, places: Array, name: str, by_step: bool) -> None:
    if values.dtype != object and not numpy.isfinite(values).all():
        first = numpy.isfinite(values).argmin()
        raise InputError(f"`{name}` has {values[first]} at {_describe(list(places[:, first]), by_step)}")


def from_arrays(transitions: Any, rewards: Any, *, axes: str | Sequence[str] | None = None,
                reward_axes: str | Sequence[str] | None = None, horizon: int | None = None,
                discount: Number | None = None, initial: Initial = None, available: Any = None,
                rescale_rewards: bool = False) -> Model:
    """The model of two arrays. They may be dense or SciPy's sparse ones, and hold floats or Fractions.

    Args:
        transitions: An array with three axes, or four with a step. It may also be a list of matrices, or one matrix
            with a row for each pair of a state and an action.
        rewards: By [state], [state][action] or [step][state][action], or laid out like `transitions`. A reward of
            minus infinity or None says that the action is not available.
        axes: The order of the axes of `transitions`, such as "state,action,next" or "action,state,next". It is needed
            when the shape fits both, as it does if S = A.
        reward_axes: The same for `rewards`, such as "next" or "action,state".
        horizon: The number of steps. The default is the length of a step axis.
        discount: In place of a horizon.
        initial: A state, a list of states, "uniform", a row of probabilities, or a dict from state to probability.
            The default is uniform.
        available: Whether each state has each action, as [state][action]. The entries of the others are not read.
        rescale_rewards: Maps the rewards onto [0, 1], which the episodic learners need.
    """
    moves, pay = Tensor(transitions, "transitions"), Tensor(rewards, "rewards")
    if len(moves.shape) == 2 and (is_sparse(transitions) or axes is not None):
        stacked, moves.shape = moves.shape, _unstacked(moves, axes)
        if reward_axes is None and pay.shape in (stacked, stacked[:1]) and stacked[0] > stacked[1]:
            pay.shape = moves.shape[:len(pay.shape) + 1]
            reward_axes = _transition_axes(moves, axes)[:len(pay.shape)]
    if math.prod(moves.shape) == 0:
        raise InputError("`transitions` is empty")
    order = _transition_axes(moves, axes)
    sizes = dict(zip(order, moves.shape))
    by_step = "step" in sizes
    steps = sizes.get("step", horizon)
    if steps is None and discount is None and reward_axes is not None and "step" in _parse(reward_axes, "reward_axes"):
        steps = dict(zip(_parse(reward_axes, "reward_axes"), pay.shape)).get("step")
    pay_order = _reward_axes(pay, reward_axes, order, sizes, steps)
    mask = _mask(available, sizes, steps)

    indices, probabilities = moves.entries()
    at = {"step": numpy.zeros_like(indices[0]), **dict(zip(order, indices))}
    places = numpy.array([at[axis] for axis in ALL_AXES], dtype=numpy.intc)
    row_of = (at["step"] * sizes["state"] + at["state"]) * sizes["action"] + at["action"]
    has_row = numpy.zeros((sizes.get("step", 1), *mask.shape[1:]), dtype=bool)
    has_row.ravel()[row_of] = True
    if "next" in pay_order:
        table = numpy.zeros(mask.shape[1:])
        paid = pay.at([at[axis] for axis in pay_order])
        barred = numpy.zeros_like(has_row)
        barred.ravel()[row_of[paid == -numpy.inf]] = True
        empty = dict(zip(ALL_AXES, numpy.nonzero(~has_row)), next=0)  # an empty row is barred by its first reward
        barred[~has_row] = pay.at([empty[axis] for axis in pay_order]) == -numpy.inf
        mask = mask & ~barred
    else:
        grid = dict(zip(ALL_AXES, numpy.indices((steps or 1 if "step" in pay_order else 1, *mask.shape[1:]))))
        table, paid = pay.at([grid[axis] for axis in pay_order]), None
    mask = mask & (table != -numpy.inf)
    table = numpy.broadcast_to(table, mask.shape).copy()
    table[~mask] = 0
    if table.dtype != object and not numpy.isfinite(table).all():
        _require_finite(table.ravel(), numpy.indices(mask.shape).reshape(3, -1), "rewards", len(mask) > 1)
    table[~mask] = -numpy.inf

    is_used = numpy.broadcast_to(mask, has_row.shape) if by_step else mask.any(axis=0, keepdims=True)
    for index in numpy.argwhere(is_used & ~has_row)[:1]:
        raise InputError(f"`transitions` has only zeros at {_describe(index, by_step)}; if the state does not have "
                         "this action, say so with `available`")
    if not is_used.all():
        kept = is_used.ravel()[row_of]
        places, probabilities, paid = places[:, kept], probabilities[kept], None if paid is None else paid[kept]
    _require_finite(probabilities, places, "transitions", by_step)
    if paid is not None:
        _require_finite(paid, places, "rewards", by_step)

    starts, law = split_initial(initial, sizes["state"])
    options = _native.ModelOptions(horizon, discount, starts, rescale_rewards)
    has_steps = by_step or len(mask) > 1 or "step" in pay_order
    return Model(_native.from_arrays(places, probabilities, paid, table.ravel(), _start_law(law, sizes["state"]),
                                     sizes["state"], sizes["action"], steps if has_steps else None, by_step, options))
