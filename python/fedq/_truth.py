"""The answers of comparisons."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NoReturn

from . import _native
from ._trial import Rows, joined, look_ahead, unsettled

NO, UNKNOWN, YES = map(_native.scalar, range(3))
WORDS = {"0": "no", "1": "unknown", "2": "yes"}


def shown(column: _native.Column, words: dict[str, str]) -> str:
    """A number, or a column with its middle left out."""
    def text(row: int) -> str:
        return words.get(column.text(row)) or column.text(row)

    size = column.size
    if column.is_scalar:
        return text(0)
    if size <= 8:
        return f"[{', '.join(map(text, range(size)))}]"
    return f"[{', '.join(map(text, range(3)))}, ..., {', '.join(map(text, range(size - 3, size)))}; {size} rows]"


class Truth:
    """The answer to a comparison of `Real`s: no, unknown or yes, for one number or for each row of a column.

    `bool()` raises `Unsettled` for unknown. Combine answers with `&`, `|` and `~`. A column of them is a mask.
    """

    __slots__ = ("_native", "_rows", "_chosen")
    __array_ufunc__ = None
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, answer: bool | None) -> None:
        """`None` is unknown."""
        if answer is not None and not isinstance(answer, bool):
            raise TypeError(f"a Truth is made of True, False or None, not of {type(answer).__name__}")
        self._native = UNKNOWN if answer is None else (YES if answer else NO)
        self._rows: Rows | None = None
        self._chosen: dict[Rows | None, tuple[_native.Column, Rows | None]] = {}

    @staticmethod
    def _of(native: _native.Column, rows: Rows | None = None) -> Truth:
        made = Truth.__new__(Truth)
        made._native, made._rows, made._chosen = native, rows, {}
        return made

    def _with(self, operation: str, other: object) -> Truth:
        if isinstance(other, bool):
            other = Truth(other)
        if not isinstance(other, Truth):
            raise TypeError(f"a Truth combines with a Truth, not with {type(other).__name__}")
        return Truth._of(_native.combine(operation, self._native, other._native, False),
                         joined(self._rows, other._rows))

    def _choose(self, rows: Rows | None, size: int) -> tuple[_native.Column, Rows | None]:
        """The positions of the yeses among `size` rows, and the same of `rows`."""
        if self._native.is_scalar or self._native.size != size:
            raise IndexError(f"a mask needs an answer for each of the {size} rows, and has {self._native.size}")
        if rows not in self._chosen:
            index = _native.positions(self._native)
            if index is None:
                raise unsettled()
            joined(rows, self._rows)
            source = rows or self._rows
            self._chosen[rows] = index, source.select(index) if source else None
        return self._chosen[rows]

    def __and__(self, other: Truth | bool) -> Truth:
        return self._with("min", other)

    def __or__(self, other: Truth | bool) -> Truth:
        return self._with("max", other)

    __rand__ = __and__
    __ror__ = __or__

    def __invert__(self) -> Truth:
        return Truth._of(_native.combine("-", YES, self._native, False), self._rows)

    def __eq__(self, other: Truth | bool) -> Truth:  # type: ignore[override]
        both = self & other
        return both | ~(self | other)

    def __ne__(self, other: Truth | bool) -> Truth:  # type: ignore[override]
        return ~(self == other)

    def __bool__(self) -> bool:
        if not self._native.is_scalar:
            raise TypeError("a column of answers is not one bool: use .all() or .any(), & and | for `and` and `or`, "
                            "and fedq.minimum and fedq.maximum for min and max")
        answer = self._native.text(0)
        if answer == "1":
            raise unsettled()
        return answer == "2"

    def __iter__(self) -> Iterator[Truth]:
        if self._native.is_scalar:
            raise TypeError("one answer has no rows")
        look_ahead(self._rows)
        return (Truth._of(_native.scalar(answer)) for answer in self._native.exact())

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a Truth may be unknown, so it is no NumPy array: use it on a fedq.Real, or use fedq.where")

    def _extreme(self, name: str, of_nothing: _native.Column) -> Truth:
        look_ahead(self._rows)
        return Truth._of(_native.extreme(name, self._native) if self._native.size else of_nothing)

    def all(self) -> Truth:
        """Whether every row is yes."""
        return self._extreme("min", YES)

    def any(self) -> Truth:
        """Whether some row is yes."""
        return self._extreme("max", NO)

    def __repr__(self) -> str:
        return f"<Truth {shown(self._native, WORDS)}>"
