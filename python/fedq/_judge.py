"""Where a claim reports its comparisons."""

from __future__ import annotations

from ._real import Exact, Real, RealLike, real
from ._records import Table
from ._trial import Rows, Trial, joined, unsettled
from ._truth import Truth


class Judge:
    """Takes the comparisons of a claim. A side is a number or a column, and columns are compared row by row.

    A failure names the place of its row. A judge can be used only during the call that it was given to.
    """

    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._at: Rows | None = None
        self._part = ""
        self._sides = "", ""

    def _compare(self, relation: str, *sides: Real | Truth, names: tuple[str, str] | None = None) -> None:
        trial = self._trial
        if trial.unsettled is not None:
            raise unsettled()  # the claim caught it, and may be on a wrong branch
        rows = None
        for side in sides:
            if side._rows is not None and side._rows.trial is trial:
                rows = joined(rows, side._rows)
        if self._at is not None:
            joined(rows, self._at)
            rows, self._at = self._at, None
        trial.has_judged = True
        trial.native.compare(relation, [side._native for side in sides], rows.table if rows else "",
                             rows.index if rows else None, trial.looks_ahead, self._part, *(names or self._sides))

    def _compare_once(self, relation: str, *sides: Exact) -> None:
        numbers = [real(side) for side in sides]
        if not all(number._native.is_scalar for number in numbers):
            raise TypeError("a mean takes one number for each side, not a column")
        if self._trial.has_mean:
            raise ValueError("a claim can compare one pair of means only")
        self._trial.has_mean = True
        self._compare(relation, *numbers)

    def at(self, rows: Table) -> Judge:
        """Names the place of the next comparison, for sides that were not computed from these rows."""
        if not isinstance(rows, Table) or rows._rows.trial is not self._trial:
            raise TypeError("`rows` must be a table of this path, or one row of it")
        self._at = rows._rows
        return self

    def part(self, name: str) -> Judge:
        """Names the part of the statement that the comparisons from here on belong to."""
        self._part = str(name)
        return self

    def sides(self, left: str, right: str) -> Judge:
        """Names the sides of the inequalities from here on."""
        self._sides = str(left), str(right)
        return self

    def at_most(self, left: RealLike, right: RealLike, trivial: RealLike | None = None) -> None:
        """left <= right. Given `trivial`, the most that any learner could reach, only a bound below it counts."""
        if trivial is None:
            self._compare("at_most", real(left), real(right))
        else:
            self._compare("at_most_beating", real(left), real(right), real(trivial))

    def at_most_from(self, origin: RealLike, left: RealLike, right: RealLike) -> None:
        """left <= right, with the ratio (left - origin) / (right - origin). It is for sides with a common limit."""
        self._compare("at_most_from", real(origin), real(left), real(right))

    def at_most_attained(self, left: RealLike, right: RealLike) -> None:
        """left <= right, where they may be equal. Where enclosures overlap it is treated like an identity."""
        self._compare("at_most_attained", real(left), real(right))

    def below(self, left: RealLike, right: RealLike) -> None:
        """left < right."""
        self._compare("below", real(left), real(right))

    def equal(self, left: RealLike, right: RealLike) -> None:
        """An identity. Enclosures can break it, but only exact numbers can make it hold."""
        self._compare("equal", real(left), real(right))

    def require(self, condition: Truth, statement: str) -> None:
        """A side condition, which can break the claim but does not count toward `holds`."""
        if not isinstance(condition, Truth):
            raise TypeError(f"`condition` must be a comparison of Reals, not {type(condition).__name__}, which floats "
                            "may have decided: write fedq.Real(a) <= b, and ~, & and | for not, and, or")
        self._compare("require", condition, names=(str(statement), ""))

    def mean_at_most(self, left: Exact, right: Exact, width: Exact | None = None) -> None:
        """E left <= E right. A sampled case needs `width`, that of an interval which surely holds left - right."""
        if width is None:
            self._compare_once("mean_at_most", left, right)
        else:
            self._compare_once("mean_within", left, right, width)

    def mean_equal(self, left: Exact, right: Exact) -> None:
        """E left = E right, which only an exhaustive case can settle."""
        self._compare_once("mean_equal", left, right)

    def constant(self, left: RealLike, order: RealLike, *, mean: bool = False) -> None:
        """left = O(order), in a claim of the kind "big-O". With `mean`, paths off its event count too."""
        if not self._trial.is_big_o:
            raise TypeError('only a claim of the kind "big-O" has an order: use @fedq.big_o, or kind="big-O"')
        self._compare("mean_constant" if mean else "constant", real(left), real(order))

    def skip(self, reason: str) -> None:
        """Says why nothing is compared on this path. Return after it."""
        self._trial.has_judged = True
        self._trial.native.say("skip", str(reason))

    def only(self, part: str) -> None:
        """Says that only this part of the path is looked at."""
        self._trial.native.say("only", str(part))

    def note(self, text: str) -> None:
        """A few words for the claim's line of the report."""
        self._trial.native.say("note", str(text))
