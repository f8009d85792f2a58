"""A trace of a user's own loop around Gymnasium environments."""

from __future__ import annotations

import functools
import operator
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy

from . import _native
from ._model import Model, Number, load
from ._native import InputError
from ._request import File
from ._verify import to_line


@dataclass
class _Episode:
    states: list[int]
    actions: list[int] = field(default_factory=list)
    rewards: list[float] = field(default_factory=list)


def _index(x: Any, what: str) -> int:
    try:
        return operator.index(x)
    except TypeError:
        raise InputError(f"{what} is a whole number in a tabular model, not {x!r}") from None


class RecordedEnv:
    """An environment that notes its episodes. Around a Gymnasium one it is a `gymnasium.Wrapper`."""

    def __init__(self, env: Any, recording: Recording) -> None:
        self.env = env
        self._recording = recording
        self._episodes: list[_Episode] = []

    def reset(self, *arguments: Any, **options: Any) -> Any:
        """The environment's own. An episode with no step is left out of the trace."""
        result = self.env.reset(*arguments, **options)
        self._episodes.append(_Episode([_index(result[0] if isinstance(result, tuple) else result, "a state")]))
        return result

    def step(self, action: Any) -> Any:
        """The environment's own."""
        if not self._episodes:
            raise InputError("each round starts with `reset`, since an episode has one policy")
        episode = self._episodes[-1]
        if len(episode.actions) == self._recording.horizon:
            raise InputError(f"this episode has had all {len(episode.actions)} steps of `horizon`; `reset` first")
        played = _index(action, "an action")
        result = self.env.step(action)
        episode.states.append(_index(result[0], "a state"))
        episode.actions.append(played)
        episode.rewards.append(float(result[1]))
        return result

    def end_round(self, policy: Any, q: Any = None, v: Any = None) -> None:
        """`Recording.end_round`, for all its environments."""
        self._recording.end_round(policy, q, v)

    @property
    def trace(self) -> File | list[str]:
        """`Recording.trace`."""
        return self._recording.trace

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "env":
            raise AttributeError(name)
        return getattr(self.env, name)


@functools.cache
def _wrapper_class(wrapper: Any) -> Any:
    def start(self: Any, env: Any, recording: Recording) -> None:
        wrapper.__init__(self, env)
        RecordedEnv.__init__(self, env, recording)

    return type("RecordedEnv", (RecordedEnv, wrapper), {"__init__": start})


def _wrapped(env: Any, recording: Recording) -> RecordedEnv:
    gymnasium = sys.modules.get("gymnasium")
    kind = _wrapper_class(gymnasium.Wrapper) if gymnasium and isinstance(env, gymnasium.Env) else RecordedEnv
    made: RecordedEnv = kind(env, recording)
    return made


class Recording(Sequence[RecordedEnv]):
    """The agents' environments, from `record`. Use it as the list that it replaces.

    Attributes:
        trace: What `verify` takes: the file, or else the lines so far.
        horizon: The most steps of an episode.
    """

    def __init__(self, envs: Sequence[Any], first: dict[str, Any], horizon: int, trace: File | None) -> None:
        self.horizon = horizon
        self.trace: File | list[str] = [] if trace is None else os.path.abspath(trace)
        self._envs = [_wrapped(env, self) for env in envs]
        line = to_line(first)
        _native.require_first_line(line)
        self._write(line, "w")

    def _write(self, line: str, mode: str) -> None:
        if isinstance(self.trace, list):
            self.trace.append(line)
        else:
            with open(self.trace, mode, encoding="utf-8") as file:
                file.write(line)

    def __len__(self) -> int:
        return len(self._envs)

    def __getitem__(self, agent: Any) -> Any:
        return self._envs[agent]

    def end_round(self, policy: Any, q: Any = None, v: Any = None) -> None:
        """Writes the episodes since the last call as one round. Call it after the update.

        Args:
            policy: The actions that those episodes were played with, by [step][state].
            q: The table after the update, by [step][state][action].
            v: The values after it, by [step][state].
        """
        table = numpy.asarray(policy)
        if table.ndim != 2 or len(table) != self.horizon:
            raise InputError(f"`policy` is by [step][state], with {self.horizon} steps, not of the shape {table.shape}")
        actions = table.tolist()
        played = [[episode for episode in env._episodes if episode.actions] for env in self._envs]
        # A trace holds no actions, so nothing later could see that these were not the policy's.
        for agent, episodes in enumerate(played):
            for episode in episodes:
                for step, (state, action) in enumerate(zip(episode.states, episode.actions)):
                    if actions[step][state:state + 1] != [action]:
                        raise InputError(f"agent {agent} played action {action} at step {step} in state {state}, and "
                                         "`policy` does not; give the policy that was played, from before the update")
        line = {"policy": actions, "episodes": [[each.states for each in episodes] for episodes in played],
                "rewards": [[each.rewards for each in episodes] for episodes in played], "q": q, "v": v}
        self._write(to_line({key: value for key, value in line.items() if value is not None}), "a")
        for env in self._envs:
            env._episodes = [episode for episode in env._episodes[-1:] if not episode.actions]


def _table_of(env: Any, horizon: int) -> Mapping[str, Any]:
    inner = getattr(env, "unwrapped", env)
    if not hasattr(inner, "P"):
        raise InputError(f"{type(inner).__name__} has no table P; give its model as `mdp`")
    starts = getattr(inner, "initial_state_distrib", getattr(inner, "isd", None))
    if starts is None:
        raise InputError(f"{type(inner).__name__} has no start law initial_state_distrib; give its model as `mdp`")
    return {"P": inner.P, "initial_state_distrib": starts, "horizon": horizon}


def record(envs: Any, *, horizon: int, algorithm: str = "fedq-hoeffding", c: Number | None = None,
           iota: Number | None = None, trace: File | None = None, mdp: Model | None = None, **keys: Any) -> Any:
    """Wraps the agents' environments, so that a loop around them yields a trace.

    Use the result in their place, and call its `end_round` after each update.

    Args:
        envs: A list with an environment for each agent, which gives a `Recording`, or the one environment of a single
            agent, which gives a `RecordedEnv`.
        horizon: H.
        algorithm: The one that the loop is meant to be.
        c: Its bonus constant.
        iota: Its logarithmic factor.
        trace: A file to write as the rounds end. By default the lines are kept in memory.
        mdp: The model, if the environments have no table P.
        keys: Others for the first line, such as `q0` or `bonus`; docs/trace-format.md lists them.
    """
    several = list(envs) if isinstance(envs, Sequence) else [envs]
    if not several or not all(hasattr(env, "reset") and hasattr(env, "step") for env in several):
        raise InputError("`envs` is an environment, or a list with one for each agent")
    first = {"format": "fedq-trace/1", "algorithm": algorithm, "agents": len(several), "c": c, "iota": iota, **keys,
             "mdp": _table_of(several[0], horizon) if mdp is None else load(mdp, horizon=horizon)}
    recording = Recording(several, {key: x for key, x in first.items() if x is not None}, horizon, trace)
    return recording if isinstance(envs, Sequence) else recording[0]
