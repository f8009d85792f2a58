"""How a learner's results grow with one parameter."""

from __future__ import annotations

import html
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from . import _native
from ._display import optional_import
from ._model import Array, Number
from ._native import InputError
from ._own import Aggregator, Attack, LearnerSource
from ._request import File, Source, Whole, make_request, to_text


@dataclass(frozen=True)
class Spread:
    """The median over the paths, and their 10% and 90% points, which one path does not have."""

    median: float | None
    low: float | None
    high: float | None
    paths: Array = field(repr=False, compare=False)  #: The result of each.


@dataclass(frozen=True)
class Point:
    """One algorithm at one value. It has `regret` on an episodic model, and `error` on a discounted one."""

    value: int | Fraction
    settings: dict[str, str] = field(repr=False)
    rounds: Spread
    scalars: Spread
    regret: Spread | None = None
    error: Spread | None = None


@dataclass(frozen=True)
class Exponent:
    """The slope of ln(median) against ln(value), with a 95% confidence band."""

    slope: float | None
    low: float | None
    high: float | None
    reason: str = ""  #: Why the slope or the band is missing.


@dataclass(frozen=True)
class Series:
    """One algorithm at all values."""

    algorithm: str
    points: list[Point]
    exponents: dict[str, Exponent]  #: By "regret" or "error", "rounds" and "scalars".


class Sweep:
    """The results of `sweep`. It prints as the program's table, and an algorithm's name gives its `Series`.

    Attributes:
        over: The name of the parameter.
        series: One for each algorithm.
        notes: What was assumed or adjusted.
    """

    def __init__(self, native: _native.Sweep) -> None:
        self._native = native
        found = json.loads(native.json())
        self.over: str = found["over"]
        self.notes: list[str] = found["notes"]
        self.series = [self._series(row, each) for row, each in enumerate(found["series"])]

    def _series(self, row: int, found: dict[str, Any]) -> Series:
        points = []
        for place, point in enumerate(found["points"]):
            spreads = {}
            for measure, name in enumerate(found["exponents"]):
                median, low, high = (None if x is None else float(x) for x in point[name].values())
                spreads[name] = Spread(median, low, high, self._native.results(row, measure, place))
            value = Fraction(point["exact_value"])
            points.append(Point(int(value) if value.denominator == 1 else value, point["settings"], **spreads))
        return Series(found["algorithm"], points, {name: Exponent(**x) for name, x in found["exponents"].items()})

    def __getitem__(self, algorithm: str) -> Series:
        return {each.algorithm: each for each in self.series}[algorithm]

    def _only(self) -> Series:
        if len(self.series) > 1:
            raise InputError(f"this sweep has several algorithms; choose one, as in [{self.series[0].algorithm!r}]")
        return self.series[0]

    @property
    def points(self) -> list[Point]:
        """Those of the only algorithm."""
        return self._only().points

    @property
    def exponents(self) -> dict[str, Exponent]:
        """Those of the only algorithm."""
        return self._only().exponents

    def to_json(self) -> str:
        """What `fedq sweep --json` prints."""
        return self._native.json()

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each algorithm and value, and the columns of the program's CSV."""
        frame = optional_import("pandas").read_csv(io.StringIO(self._native.csv()), float_precision="round_trip")
        return frame.assign(algorithm=[each.algorithm for each in self.series for _ in each.points])

    def plot(self) -> Any:
        """A matplotlib Figure, with a panel for each result. Bands run from 10% to 90% of the paths."""
        panels = self._native.panels()
        figure = optional_import("matplotlib.pyplot").figure(figsize=(4.5 * len(panels), 3.8), layout="constrained")
        for number, (x_label, y_label, log_x, log_y, lines) in enumerate(panels, 1):
            axes = figure.add_subplot(1, len(panels), number, xlabel=x_label, ylabel=y_label,
                                      xscale="log" if log_x else "linear", yscale="log" if log_y else "linear")
            for label, colour, points in lines:
                x, median, low, high = zip(*points)
                axes.plot(x, median, marker="o", color=f"C{colour}", label=label.replace("$", r"\$"))
                axes.fill_between(x, low, high, color=f"C{colour}", alpha=0.2, linewidth=0)
            axes.legend(fontsize="small")
        return figure

    def __repr__(self) -> str:
        return self._native.table().decode(errors="replace").rstrip()

    def _repr_html_(self) -> str:
        heading = html.escape(repr(self).split("\n\n")[0])
        return f'<div class="tex2jax_ignore mathjax_ignore"><pre>{heading}</pre>{self._native.html()}</div>'


def sweep(mdp: Source, *, over: str | Mapping[str, Iterable[Number]], algorithm: str | Sequence[str] | None = None,
          learner: LearnerSource | None = None,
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
          allow_long: bool = False, csv: File | None = None, report: File | None = None) -> Sweep:
    """Measures how results grow with one parameter, as `fedq sweep` does.

    The arguments are those of `simulate`, but for these.

    Args:
        mdp: A family, to sweep one of its parameters. Any model can be swept over agents, episodes, samples,
            byzantine, discount or horizon.
        over: The parameter and its values, as {"H": [2, 4, 8]} or "H=2,4,8".
        algorithm: One, or several to compare.
        paths: At each value; 10 by default.
        csv: A file for a row for each algorithm and value.
        report: A folder for a page, and the figure as SVG and PDF. It needs gnuplot.
    """
    arguments = dict(locals())
    if not isinstance(over, str):
        if not isinstance(over, Mapping) or len(over) != 1:
            raise InputError('`over` is one parameter and its values, such as {"H": [2, 4, 8]}')
        arguments["over"] = b"=".join(to_text("over", part) for part in next(iter(over.items())))
    return Sweep(_native.sweep(make_request("sweep", arguments)))
