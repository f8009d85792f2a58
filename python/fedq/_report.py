"""What `check` found."""

from __future__ import annotations

import html
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NoReturn, TypeAlias

from . import _native
from ._display import html_table, optional_import
from ._model import Model, load
from ._native import InputError
from ._real import Real

Verdict: TypeAlias = Literal["holds", "refuted", "violated", "outgrown", "vacuous", "undecided"]
Replays: TypeAlias = Mapping[str, Callable[[], "Result"]]  # by the text of their calls


@dataclass(frozen=True)
class Ladder:
    """A big-O claim on one ladder.

    `slope` is that of ln(left / order) against the logarithm of `scale` over the top rungs, with a 99% band from `low`
    to `high`. It is near 0 for a sharp exponent. `left` and `order` are the exponents of the two sides.
    """

    name: str
    parameter: str
    scale: str  # the parameter, or "ln T" on a ladder that can see a logarithm
    slope: float
    low: float
    high: float
    trend: Literal["bounded", "slowing", "open", "growing"]
    left: float | None
    order: float | None
    values: tuple[float, ...] = field(repr=False)  # of the parameter, by rung
    ratios: tuple[float, ...] = field(repr=False)

    @staticmethod
    def _of(found: dict[str, Any]) -> Ladder:
        band = found.get("in_logarithm", found)
        return Ladder(found["name"], found["parameter"], ("" if band is found else "ln ") + found["parameter"],
                      band["slope"], float(band["low"]), float(band["high"]), found["trend"], found.get("left"),
                      found.get("order"), tuple(rung["value"] for rung in found["rungs"]),
                      tuple(rung["ratio"] for rung in found["rungs"]))


class Witness:
    """A case or a point that can be judged again.

    Attributes:
        what: The comparison, where it arose, and how it was confirmed.
        where: Its place alone, in a counterexample.
        left: Its left side, in a counterexample that compares two numbers.
        right: Likewise.
        story: What happened on the path, a line for each block, if that is short.
        rate: How often its case fails, if one path does not refute the claim.
        call: Python that judges it again when it is pasted. It is empty if its input is gone.
    """

    def __init__(self, found: dict[str, Any], replays: Replays, where: str = "", left: _native.Column | None = None,
                 right: _native.Column | None = None) -> None:
        self.what: str = found["what"]
        self.where = where
        self.left = None if left is None else Real._of(left)
        self.right = None if right is None else Real._of(right)
        self.story: list[str] = found["path"]
        self.rate: str = found["rate"]
        self.call: str = found["command"]
        self._model = found["mdp"]
        self._replays = replays

    @cached_property
    def mdp(self) -> Model | None:
        """Its model, as it was shrunk. None for a point."""
        return None if self._model is None else load(self._model)

    def replay(self) -> Result:
        """Judges the claim on this case or point alone."""
        if not self.call:
            raise InputError("its trace was not a file, so it cannot be read again")
        return self._replays[self.call]()

    def __repr__(self) -> str:
        lines = [self.what, *("  " + line for line in self.story), self.rate and f"its case {self.rate}",
                 self.call and f"replay: {self.call}"]
        return "\n".join(filter(None, lines))


class Result:
    """One claim on all cases. docs/claims.md says what each verdict establishes.

    Attributes:
        verdict: "holds", "refuted", "violated", "outgrown", "vacuous" or "undecided".
        acceptable: Whether the verdict would let the program's `check` pass.
        reason: Why, unless it simply holds.
        cases: The cases, or points, that gave it a verdict.
        paths: The paths of those cases.
        tightest: The greatest ratio of a left side to its bound.
        tightest_at: Its case, path and place.
        constant: The least constant in the O that the runs needed.
        counterexample: Shrunk, if the claim is refuted or violated.
        worst_case: The case of the greatest ratio, after a search.
        ladders: Those that a big-O claim climbed.
        findings: A dict for each case that met the hypotheses, with the keys of the JSON.
        waived: The hypotheses that some case did not meet.
        first_broken: The claims at which its proof breaks first.
    """

    def __init__(self, native: _native.Checked, row: int, found: dict[str, Any], replays: Replays) -> None:
        self._native, self._row = native, row
        self.id: str = found["id"]
        self.verdict: Verdict = found["verdict"]
        self.acceptable: bool = found["acceptable"]
        self.kind: str = found["kind"]
        self.reason: str = found["reason"]
        self.cases: int = found["cases"]
        self.paths: int = found["paths"]
        self.tightest: float | None = found["tightest"]
        self.tightest_at: str | None = found.get("tightest_at")
        self.constant: float | None = found.get("constant")
        self.findings: list[dict[str, Any]] = found["findings"]
        self.waived: list[str] = found["waived"]
        self.first_broken: list[str] = found["first_broken"]
        self.ladders = [Ladder._of(each) for each in found.get("ladders", ())]
        broken, worst = found.get("counterexample"), found.get("worst_case")
        self.counterexample = Witness(broken, replays, *native.failure(row)) if broken else None
        self.worst_case = Witness(worst, replays) if worst else None

    @property
    def exponents(self) -> dict[str, Ladder]:
        """By parameter, the ladder on which the order has least to spare."""
        return {each.scale: each for each in sorted(self.ladders, key=lambda each: (each.scale, each.slope))}

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each case."""
        return optional_import("pandas").json_normalize(self.findings)

    def plot(self) -> Any:
        """A matplotlib Figure of the ratio on each ladder, with a panel for each parameter."""
        parameters = sorted({each.parameter for each in self.ladders})
        if not parameters:
            raise InputError(f"the claim {self.id!r} climbed no ladder, so there is nothing to plot")
        columns = min(3, len(parameters))
        rows = -(-len(parameters) // columns)
        figure = optional_import("matplotlib.pyplot").figure(figsize=(4.5 * columns, 3.8 * rows), layout="constrained")
        figure.suptitle(f"{self.id}: {self.verdict}")
        for number, parameter in enumerate(parameters, 1):
            axes = figure.add_subplot(rows, columns, number, xlabel=parameter, ylabel="left side / order")
            for each in self.ladders:
                if each.parameter == parameter:
                    axes.loglog(each.values, each.ratios, marker="o",
                                label=f"{each.name}, slope {each.slope:.2f} in {each.scale}")
            axes.legend(fontsize="x-small")
        return figure

    def __bool__(self) -> NoReturn:
        raise TypeError("a result is not a bool: use .acceptable, or compare .verdict")

    def __repr__(self) -> str:
        return "\n  ".join([f"{self.id}: {self.verdict}", *self._native.explain(self._row)])


class Report(Mapping[str, Result]):
    """The results of a check, by id. It prints as the program's table."""

    def __init__(self, native: _native.Checked, replays: Replays) -> None:
        self._native = native
        found = json.loads(native.json())
        self.seed: int = found["seed"]
        self.notes: list[str] = found["notes"]
        self._results = {each["id"]: Result(native, row, each, replays) for row, each in enumerate(found["claims"])}

    def __getitem__(self, id: str) -> Result:
        return self._results[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    @property
    def acceptable(self) -> bool:
        """Whether the program's `check` would pass."""
        return self._native.is_acceptable()

    def __bool__(self) -> bool:
        """So that `assert fedq.check(...)` asserts a pass, and not that there are results."""
        return self.acceptable

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each claim, indexed by id."""
        names = "id", "verdict", "acceptable", "kind", "cases", "paths", "tightest", "constant", "reason"
        rows = [[getattr(result, name) for name in names] for result in self.values()]
        return optional_import("pandas").DataFrame(rows, columns=names).set_index("id")

    def to_json(self) -> str:
        """What `fedq check --json` prints."""
        return self._native.json()

    def to_junit(self) -> str:
        """JUnit XML, with a test case for each claim."""
        return self._native.junit()

    def to_html(self) -> str:
        """A page that needs no other file. Its figures need gnuplot."""
        return self._native.page()

    def __repr__(self) -> str:
        return self._native.table().rstrip("\n")

    def _repr_html_(self) -> str:
        rows = [(each.id, each.verdict, each.cases, "" if each.tightest is None else f"{each.tightest:.4g}",
                 self._native.remark(each._row)) for each in self.values()]
        parts = [html_table(["claim", "verdict", "cases", "tightest", ""], rows)]
        if exponents := self._native.exponent_table():
            parts += ["<p>Exponents: measured (stated), or by how much the measured one is greater.</p>",
                      html_table(exponents[0], exponents[1:])]
        parts += [f"<details{'' if each.acceptable else ' open'}><summary>{html.escape(each.id)}</summary>"
                  f"<pre>{html.escape(repr(each))}</pre></details>"
                  for each in self.values() if len(self) <= 4 or not each.acceptable]
        parts += [f"<p>{html.escape(line)}</p>" for line in [*self.notes, self._native.summary()]]
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
