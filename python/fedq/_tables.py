"""Models from lists of outcomes. Each becomes a Gymnasium table, for the library's reader of those."""

from __future__ import annotations

import math
import numbers
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from . import _native
from ._model import Initial, Model, Number, split_initial, to_json
from ._native import InputError

Table = dict[str, dict[str, Any]]

#: What the columns of a DataFrame may be called, in lower case and with letters only.
COLUMNS = {
    "state": ("state", "s", "from", "statefrom", "fromstate", "idstatefrom", "source"),
    "action": ("action", "a", "idaction"),
    "next": ("next", "nextstate", "statenext", "snext", "sprime", "to", "stateto", "tostate", "idstateto", "target"),
    "probability": ("probability", "prob", "p"),
    "reward": ("reward", "r"),
    "terminated": ("terminated", "terminal", "isterminal", "done"),
}

#: Wrappers that change neither moves nor rewards.
HARMLESS_WRAPPERS = ("TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics", "RecordedEnv")


def _label(x: object) -> str:
    """A state or an action as a key. 2.0 is 2, since a table of floats has no other way to say it."""
    if type(x) is int or isinstance(x, str):
        return str(x)
    if isinstance(x, tuple):
        return f"({', '.join(map(_label, x))})"
    if isinstance(x, numbers.Real) and float(x).is_integer():
        return str(math.floor(x))
    if x is None or isinstance(x, numbers.Real):
        raise InputError(f"a state or an action is a whole number or a name, not {x}")
    return str(x)


def _entries(table: Any) -> Iterable[tuple[Any, Any]]:
    return table.items() if isinstance(table, Mapping) else enumerate(table)


def _move(probability: Any, after: Any, reward: Any, terminated: Any = False) -> list[Any]:
    if isinstance(terminated, str) or terminated not in (False, True):
        raise InputError(f"`terminated` is True or False, not {terminated!r}")
    return [probability, None if after is None and terminated else _label(after), reward, bool(terminated)]


def _read(table: Table, name: str, initial: Initial, notes: Sequence[str], horizon: int | None,
          discount: Number | None, rescale_rewards: bool) -> Model:
    """`initial` is in the table's own labels."""
    ids = sorted(int(state) for state in table if re.fullmatch(r"-?\d+", state))
    if ids and len(ids) == len(table) and (ids[0], ids[-1] - len(table)) not in ((0, -1), (1, 0)):
        raise InputError(f"{name} has {len(table)} states, with numbers from {ids[0]} to {ids[-1]}; number "
                         'them from 0 or 1 with no gaps, or give them names such as "s5"')
    starts, law = split_initial(initial, len(table))
    if starts:
        labels = list(map(_label, starts))
        if len(set(labels)) < len(labels):
            raise InputError("`initial` lists a state twice")
        starts, law = None, dict.fromkeys(labels, Fraction(1, len(labels)))
    if isinstance(law, Mapping):
        law = {_label(state): probability for state, probability in law.items()}
        for state in law.keys() - table.keys():
            raise InputError(f"`initial` names the state {state!r}, which the table lacks")
    options = _native.ModelOptions(horizon, discount, starts, rescale_rewards)
    try:
        return Model(_native.parse(to_json({"P": table, "initial_state_distrib": law}), name, options, notes))
    except InputError as error:
        # The reader's places are those of the JSON, which the user has not seen.
        message = re.sub(r', \["P"\]\["([^"]*)"\]\["([^"]*)"\](\[\d+\])*', r", state \1, action \2", str(error))
        message = re.sub(r", (state \d+, action \d+)(?=: .*\1\b)", "", message)
        message = message.replace(f'{name}, ["initial_state_distrib"]', "`initial`")
        raise InputError(message.replace(', ["P"]', ", at states" if table else "")) from None


def from_gymnasium(env: Any, *, horizon: int | None = None, discount: Number | None = None, initial: Initial = None,
                   rescale_rewards: bool = False) -> Model:
    """The model of a Gymnasium environment that has a table, such as FrozenLake, CliffWalking or Taxi.

    Terminated moves lead to one added last state, which absorbs and pays 0.

    Args:
        env: The environment, or its table `env.unwrapped.P`.
        horizon: The number of steps. With neither this nor `discount`, it is the environment's time limit.
        discount: Makes the model discounted.
        initial: Replaces the environment's start law: a state, a list of states, "uniform", a row of probabilities,
            or a dict from state to probability.
        rescale_rewards: Maps the rewards onto [0, 1], which the episodic learners need.
    """
    inner = getattr(env, "unwrapped", env)
    source = env if isinstance(env, (Mapping, list)) else getattr(inner, "P", None)
    if source is None:
        raise InputError(f"`env` must be an environment that has a table P, as gymnasium.make(\"FrozenLake-v1\") does; "
                         f"{type(inner).__name__} has none")
    try:
        table: Table = {
            _label(state): {_label(action): None if moves is None else [_move(*move) for move in moves]
                            for action, moves in _entries(actions)}
            for state, actions in _entries(source)}
    except TypeError:
        raise InputError("`env`: the table must be P[state][action] = [(probability, next, reward, terminated), ...]; "
                         "from_arrays reads arrays") from None
    notes = []
    limit = getattr(getattr(env, "spec", None), "max_episode_steps", None)
    if horizon is None and discount is None and limit is not None:
        horizon = limit
        notes.append(f"the horizon is the environment's time limit, {limit}")
    elif horizon is not None and limit is not None and Fraction(horizon) > limit:
        notes.append(f"the environment itself stops an episode after {limit} steps, which is before the horizon")
    stepper = next((kind for kind in type(inner).__mro__ if "step" in vars(kind)), None)
    if stepper is not None and not stepper.__module__.startswith(("gymnasium.", "gym.")):
        notes.append(f"the model is the table P; nothing checks that {stepper.__name__}.step follows it")
    wrapper = env
    while wrapper is not inner and hasattr(wrapper, "env"):
        if type(wrapper).__name__ not in HARMLESS_WRAPPERS:
            notes.append(f"the table does not show what the wrapper {type(wrapper).__name__} changes")
        wrapper = wrapper.env
    if getattr(inner, "fickle_passenger", False):
        notes.append("the table does not show the fickle passenger")
    own_law = getattr(inner, "initial_state_distrib", getattr(inner, "isd", None))
    if initial is None and own_law is not None:
        initial = dict(_entries(own_law)) if isinstance(own_law, Mapping) else dict(zip(_in_order(table), own_law))
    return _read(table, "`env`", initial, notes, horizon, discount, rescale_rewards)


def _in_order(table: Table) -> list[str]:
    return sorted(table, key=int) if all(state.isdigit() for state in table) else list(table)


def _columns_of(frame: Any) -> list[Any]:
    """The columns in our order: by name if all the names are known, and otherwise as they stand."""
    frame = frame.drop(columns="Unnamed: 0", errors="ignore") if len(frame.columns) > 5 else frame  # a saved index
    names = list(frame.columns)
    if all(isinstance(name, str) and re.fullmatch(r"[-+]?[\d.]+(e[-+.\d]+)?", name.strip()) for name in names[3:5]):
        raise InputError("`rows`: the names of the columns are numbers, so the first row was taken for a header; "
                         "give pandas.read_csv header=None")
    plain = [re.sub("[^a-z]", "", str(name).lower().replace("'", "next")) for name in names]
    if any(re.search("cost|loss|penalt", name) for name in plain):
        raise InputError("`rows`: values are maximised, so give the negative of a cost, in a column called reward")
    roles = [next((role for role, aliases in COLUMNS.items() if name in aliases), None) for name in plain]
    wanted = list(COLUMNS)[:len(names)]
    if sorted(map(str, roles)) == sorted(wanted):
        order = [roles.index(role) for role in wanted]
    elif len(names) == 5 and all(role in (None, own) for role, own in zip(roles, wanted)):
        order = list(range(5))
    else:
        raise InputError(f"`rows`: cannot tell what the columns {names} are; keep five, and call them state, action, "
                         "next, probability and reward. A sixth may be terminated")
    columns = [frame.iloc[:, i] for i in order]
    return [list(column.to_numpy()) if column.dtype == "float32" else column.tolist() for column in columns]


def from_transitions(rows: Iterable[Any], *, horizon: int | None = None, discount: Number | None = None,
                     initial: Initial = None, rescale_rewards: bool = False) -> Model:
    """The model of a list of outcomes, each (state, action, next, probability, reward) and perhaps `terminated`.

    States and actions are numbers or names. An action that a state does not list is not available there.

    Args:
        rows: Tuples, an array with a row for each outcome, or a DataFrame.
        horizon: The number of steps.
        discount: In place of a horizon.
        initial: A state as the rows call it, a list of states, "uniform", a row of probabilities, or a dict from
            state to probability. The default is uniform.
        rescale_rewards: Maps the rewards onto [0, 1], which the episodic learners need.
    """
    if isinstance(rows, (str, os.PathLike)):
        raise TypeError("`rows` are outcomes, not a path; give pandas.read_csv(path)")
    if len(getattr(rows, "columns", ())) in range(1, 5):
        raise InputError("`rows` needs the five columns state, action, next, probability and reward")
    table: Table = {}
    targets = {}
    for index, row in enumerate(zip(*_columns_of(rows)) if hasattr(rows, "columns") else rows):
        try:
            if isinstance(row, (str, Mapping)) or not hasattr(row, "__len__") or len(row) not in (5, 6):
                raise InputError("expected (state, action, next, probability, reward), and perhaps terminated")
            state, action, after, probability, reward, *flag = row
            if reward is None:
                raise InputError("the reward is missing")
            move = _move(probability, after, reward, *flag)
            table.setdefault(_label(state), {}).setdefault(_label(action), []).append(move)
        except InputError as error:
            raise InputError(f"`rows`[{index}]: {error}") from None
        if not move[3]:
            targets[move[1]] = index
    for state, index in targets.items():
        if state not in table:
            raise InputError(f"`rows`[{index}] leads to the state {state!r}, which has no row of its own; if nothing "
                             "more happens there, give it one that stays and pays 0")
    notes = ["no `initial` was given, so the start law is uniform"] if initial is None else []
    actions = {action for moves in table.values() for action in moves}
    if actions and actions == {str(number + 1) for number in range(len(actions))}:
        table = {state: {str(int(action) - 1): moves for action, moves in own.items()} for state, own in table.items()}
        notes.append("the actions are numbered from 1, so action 1 of the rows is action 0 here")
    return _read(table, "`rows`", "uniform" if initial is None else initial, notes, horizon, discount, rescale_rewards)
