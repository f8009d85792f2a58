"""Running a learner on a model."""

from __future__ import annotations

import html
import io
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from typing import IO, Any, Literal, overload

import numpy

from . import _native
from ._display import html_table, optional_import
from ._model import Array, Number
from ._native import InputError
from ._own import Aggregator, Attack, LearnerSource
from ._request import File, Source, Whole, make_request

ROWS_SHOWN = 20
CURVES_SHOWN = 50


@dataclass(frozen=True, repr=False)
class Run:
    """The result of one path. What its kind of run does not have is None, and an exact value is a Fraction."""

    path: int
    episodes: int | None = None  #: Of all agents together.
    rounds: int | None = None
    switches: int | None = None
    scalars: int | None = None  #: The numbers that were sent, either way.
    regret: float | Fraction | None = None
    error: float | Fraction | None = None  #: Of Robust Fed-Q: the greatest |Q - Q*|.
    bound: float | None = None  #: On `error`, if its hypotheses are met.
    expected_regret: Fraction | None = None  #: This and the next two are the exhaustive sampler's.
    optimism_fails: Fraction | None = None
    rounds_law: dict[int, Fraction] | None = None
    _tables: tuple[Array, Array] | None = field(default=None, compare=False)

    def _table(self, which: int) -> Array:
        if self._tables is None:
            raise InputError("this path has no tables: it diverged or was exhaustive, or there were too many to keep, "
                             f"and then `path`={self.path} plays it again")
        table = self._tables[which]
        return table if self.error is None else table.squeeze(0)

    @property
    def q(self) -> Array:
        """The last Q in floats, by [step][state][action], or by [state][action] on a discounted model."""
        return self._table(0)

    @property
    def v(self) -> Array:
        """The last V in floats, by [step][state] or [state]."""
        return self._table(1)

    def __repr__(self) -> str:
        shown = [(each.name, getattr(self, each.name)) for each in fields(self) if each.compare]
        return f"Run({', '.join(f'{name}={_brief(x)}' for name, x in shown if x is not None)})"


def _brief(x: Any) -> str:
    if isinstance(x, dict):
        return "{" + ", ".join(f"{key}: {_brief(each)}" for key, each in x.items()) + "}"
    return _native.brief(x) if isinstance(x, Fraction) else f"{x:.10g}" if isinstance(x, float) else str(x)


def _value(x: Any) -> Any:
    if isinstance(x, dict):
        return {int(key): _value(each) for key, each in x.items()}
    if isinstance(x, str):
        return float(x) if x == "inf" else _native.fraction(x)
    return x


class Runs(Sequence[Run]):
    """The results of `simulate`, a `Run` for each path. It prints as the program's table.

    Attributes:
        settings: The algorithm, its tuning and the seed, as the program's JSON has them.
        notes: What was assumed or adjusted.
    """

    def __init__(self, lines: bytes, tables: Callable[[int], tuple[Array, Array] | None],
                 history: io.StringIO | None) -> None:
        self._tables, self._history = tables, history
        self._heading, *self._lines = lines.splitlines()
        self.settings: dict[str, Any] = json.loads(self._heading)
        self.notes: list[str] = self.settings.pop("notes")

    def __len__(self) -> int:
        return len(self._lines)

    @overload
    def __getitem__(self, index: int) -> Run: ...
    @overload
    def __getitem__(self, index: slice) -> list[Run]: ...

    def __getitem__(self, index: int | slice) -> Run | list[Run]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        row = self._row(self._lines[index])
        return Run(**row, _tables=self._tables(row["path"]))

    @staticmethod
    def _row(line: bytes) -> dict[str, Any]:
        return {name: _value(x) for name, x in json.loads(line).items()}

    def column(self, name: str) -> Array:
        """One result of all paths, such as "regret". Exact values are rounded to floats."""
        rows = [self._row(line) for line in self._lines]
        if name not in rows[0]:
            raise InputError(f"these runs have {', '.join(rows[0])}, and no {name!r}")
        return numpy.array([float(row[name]) if isinstance(row[name], Fraction) else row[name] for row in rows])

    @cached_property
    def history(self) -> Any:
        """A DataFrame with a row for each round of each path, and the columns of the program's CSV."""
        if self._history is None:
            raise InputError("the rounds were not kept; give `history`=True")
        return optional_import("pandas").read_csv(io.StringIO(self._history.getvalue()), float_precision="round_trip")

    def to_pandas(self, exact: bool = False) -> Any:
        """A DataFrame with a row for each path. Exact values are rounded to floats, unless `exact`."""
        rows = [{name: float(x) if isinstance(x, Fraction) and not exact else x for name, x in self._row(line).items()}
                for line in self._lines]
        return optional_import("pandas").DataFrame(rows).set_index("path")

    def plot(self, axes: Any = None) -> Any:
        """Draws the regret or error of the first 50 paths as they went if there is a `history`, and otherwise a
        histogram of where all ended. Returns the matplotlib Figure."""
        x, y = ("episodes", "regret") if self[0].error is None else ("samples", "error")
        last = self.column(y)
        if axes is None:
            axes = optional_import("matplotlib.pyplot").subplots(layout="constrained")[1]
        axes.set_title(self.settings["algorithm"], parse_math=False)
        if self._history is None:
            axes.hist(last[numpy.isfinite(last)])
            axes.set(xlabel=y, ylabel="paths")
        else:
            for _, rounds in self.history[self.history.path < self[0].path + CURVES_SHOWN].groupby("path"):
                axes.plot(rounds[x].to_numpy(), rounds[y].to_numpy(), color="C0", linewidth=1, alpha=0.6)
            axes.set(xlabel=x, ylabel=y, xscale="log", yscale="log" if y == "error" else "linear")
        return axes.figure

    def __reduce__(self) -> tuple[Any, ...]:
        tables = {run.path: run._tables for run in self}
        return Runs, (b"\n".join([self._heading, *self._lines]), tables.get, self._history)

    def _rest(self) -> list[str]:
        return [f"and {len(self) - ROWS_SHOWN} more"] if len(self) > ROWS_SHOWN else []

    def __repr__(self) -> str:
        return "\n".join([_native.result_table([self._heading, *self._lines[:ROWS_SHOWN]]).rstrip(), *self._rest()])

    def _repr_html_(self) -> str:
        rows = [self._row(line) for line in self._lines[:ROWS_SHOWN]]
        heading = repr(self).split("\n\n")[0]
        return (f'<pre class="tex2jax_ignore mathjax_ignore">{html.escape(heading)}</pre>'
                + html_table(rows[0], [*(map(_brief, row.values()) for row in rows), self._rest()]))


def simulate(mdp: Source, *, algorithm: str | None = None, learner: LearnerSource | None = None,
             agents: Whole | None = None, episodes: Whole | None = None, paths: Whole | None = None,
             seed: Whole | None = None, c: Number | None = None, iota: Number | None = None,
             delta: Number | None = None, n0: Number | None = None, alpha: Number | None = None,
             numbers: Literal["double", "exact"] | None = None,
             sampler: Literal["leap", "step", "exhaustive"] | None = None,
             starts: Literal["random", "adversarial"] | None = None, speeds: Sequence[int] | None = None,
             max_rounds: Whole | None = None, samples: Whole | None = None, byzantine: Whole | None = None,
             attack: Attack | None = None, attack_size: Number | None = None, aggregator: Aggregator | None = None,
             buckets: Whole | None = None, c1: Number | None = None, horizon: Whole | None = None,
             discount: Number | None = None, initial: int | str | Sequence[int] | None = None,
             rescale_rewards: bool = False, jobs: Whole | None = None, timeout: Number | None = None,
             allow_long: bool = False, path: Whole | None = None, trace: File | IO[str] | None = None,
             csv: File | IO[str] | None = None, history: bool = False) -> Runs:
    """Runs a learner on a model, as `fedq simulate` does.

    Each argument is the program's option of that name, with its default: docs/commands.md lists them. These differ.

    Args:
        mdp: A model, or what `load` takes.
        learner: Your own: a class as `Learner` describes, or the words of a command. `algorithm` is then its label.
        attack: For Robust Fed-Q it may be a function of a `View`.
        aggregator: It may be a function of an `Inbox`.
        trace: A path or an open text file, to write the one path to.
        csv: Likewise, for a row for each round.
        history: Keeps those rows, for `Runs.history` and `Runs.plot`.
    """
    arguments = dict(locals())
    if arguments.pop("history") and csv is not None:
        raise InputError("`csv` does not apply together with `history`, which has the same rows")
    kept = io.StringIO() if history else None
    writers = []
    for name, file in (("trace", trace), ("csv", kept or csv)):
        writers.append(getattr(file, "write", None))
        arguments[name] = "" if writers[-1] else file
    played = _native.simulate(make_request("simulate", arguments), *writers)
    return Runs(played.lines(), played.tables, kept)
