"""The numbers that claims are written in."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias, Union

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._trial import Rows, here, joined, leave_open, look_ahead, unsettled
from ._truth import Truth, shown

Exact: TypeAlias = Union["Real", int, Fraction, str, "np.integer[Any]"]
RealLike: TypeAlias = Union[Exact, Sequence[Exact], "NDArray[np.integer[Any]]"]
Index: TypeAlias = Union[RealLike, Truth, slice, "NDArray[np.bool_]"]


def _entry(x: object) -> object:
    """One number as the native module takes it."""
    if isinstance(x, (bool, np.bool_, Truth)):
        raise TypeError("an answer is not a number: write fedq.where(answer, 1, 0)")
    if isinstance(x, (int, str, Fraction, np.integer)):
        return x
    if isinstance(x, Real) and x._native.is_scalar:
        look_ahead(x._rows)
        return x._native
    if isinstance(x, numbers.Real):
        raise TypeError(
            f"the float {x} cannot enter an exact verdict: write a Fraction or a string, such as Fraction(1, 3) or "
            '"0.5". Python makes a float of int / int, int ** -1 and Fraction ** x, so start those from '
            "fedq.Real(...), and use fedq.sqrt, fedq.log and fedq.exp for those of math and NumPy")
    raise TypeError(f"a Real is made of an int, a Fraction, a string or a flat list of them, not of {type(x).__name__}")


def _column(x: object) -> _native.Column:
    if isinstance(x, np.ndarray):
        if x.ndim == 1 and x.dtype.kind in "iu" and type(x) is np.ndarray:
            return _native.column(x.tolist())
        x = x.tolist()
    if isinstance(x, (list, tuple, range)):
        return _native.column([_entry(item) for item in x])
    return _native.scalar(_entry(x))


def real(x: object) -> Real:
    return x if type(x) is Real else Real._of(_column(x))


def _computed(compute: Callable[..., _native.Column], *arguments: object) -> _native.Column:
    """An enclosure may only seem to hold a 0, so the path stays open even if the claim catches the error."""
    try:
        return compute(*arguments, here.is_coarse)
    except _native.Undefined as error:
        leave_open(error)
        raise


def combine(operation: str, left: object, right: object) -> Real:
    a, b = real(left), real(right)
    return Real._of(_computed(_native.combine, operation, a._native, b._native), joined(a._rows, b._rows))


def apply(operation: str, x: object) -> Real:
    a = real(x)
    return Real._of(_computed(_native.map_rows, operation, a._native), a._rows)


def _compare(operation: str, left: object, right: object) -> Truth:
    answers = combine(operation, left, right)
    return Truth._of(answers._native, answers._rows)


def choose(key: object, rows: Rows | None, size: int) -> tuple[_native.Column, Rows | None, Rows | None]:
    """The positions that `key` picks among `size` rows, those of `rows`, and where the key itself came from."""
    if isinstance(key, np.ndarray) and key.dtype == np.bool_:
        key = real(key.astype(int)) > 0
    if isinstance(key, Truth):
        return *key._choose(rows, size), None
    look_ahead(rows)
    if isinstance(key, slice):
        steps = range(size)[key]
        index = Real._of(_native.steps(steps.start, steps.step if len(steps) > 1 else 1, len(steps)))
    else:
        index = real(key)
    return index._native, rows.select(index._native) if rows else None, index._rows


class Real:
    """A number, or a column of numbers, that is exact while it can be and an enclosure after that.

    It is made of ints, Fractions and strings such as "0.1" or "1/3", or of a list or an integer array of them. Floats
    are refused. It never overflows, and its comparisons give a `Truth`. A column is indexed like a NumPy array: by a
    row, a slice, a mask, or a column of rows.
    """

    __slots__ = ("_native", "_rows")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, value: RealLike = 0) -> None:
        made = real(value)
        self._native: _native.Column = made._native
        self._rows: Rows | None = made._rows

    @staticmethod
    def _of(native: _native.Column, rows: Rows | None = None) -> Real:
        made = Real.__new__(Real)
        made._native = native
        made._rows = rows
        return made

    def __add__(self, other: RealLike) -> Real:
        return combine("+", self, other)

    def __sub__(self, other: RealLike) -> Real:
        return combine("-", self, other)

    def __rsub__(self, other: RealLike) -> Real:
        return combine("-", other, self)

    def __mul__(self, other: RealLike) -> Real:
        return combine("*", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: RealLike) -> Real:
        return combine("/", self, other)

    def __rtruediv__(self, other: RealLike) -> Real:
        return combine("/", other, self)

    def __floordiv__(self, other: RealLike) -> Real:
        return apply("floor", self / other)

    def __rfloordiv__(self, other: RealLike) -> Real:
        return real(other) // self

    def __mod__(self, other: RealLike) -> Real:
        return self - self // other * other

    def __rmod__(self, other: RealLike) -> Real:
        return real(other) % self

    def __pow__(self, other: RealLike) -> Real:
        return combine("**", self, other)

    def __rpow__(self, other: RealLike) -> Real:
        return combine("**", other, self)

    def __neg__(self) -> Real:
        return 0 - self

    def __pos__(self) -> Real:
        return self

    def __abs__(self) -> Real:
        return apply("abs", self)

    def __floor__(self) -> Real:
        return apply("floor", self)

    def __ceil__(self) -> Real:
        return -apply("floor", -self)

    def __le__(self, other: RealLike) -> Truth:
        return _compare("<=", self, other)

    def __lt__(self, other: RealLike) -> Truth:
        return _compare("<", self, other)

    def __ge__(self, other: RealLike) -> Truth:
        return _compare("<=", other, self)

    def __gt__(self, other: RealLike) -> Truth:
        return _compare("<", other, self)

    def __eq__(self, other: RealLike | None) -> Truth:  # type: ignore[override]
        return Truth(False) if other is None else _compare("==", self, other)

    def __ne__(self, other: RealLike | None) -> Truth:  # type: ignore[override]
        return ~(self == other)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def _size(self) -> int:
        if self._native.is_scalar:
            raise TypeError("this is one number, not a column")
        return self._native.size

    def __len__(self) -> int:
        look_ahead(self._rows)
        return self._size()

    def __getitem__(self, key: Index) -> Real:
        index, rows, source = choose(key, self._rows, self._size())
        return Real._of(_native.take(self._native, index), source or (None if index.is_scalar else rows))

    def __iter__(self) -> Iterator[Real]:
        return map(self.__getitem__, range(len(self)))

    def _sums(self, by: RealLike | None, groups: int | Real | None, running: bool) -> Real:
        self._size()
        if by is None:
            return Real._of(_native.sums(self._native, None, 1, running, here.is_coarse), self._rows)
        key = real(by)
        count = int(Real._of(key._native).max(initial=-1)) + 1 if groups is None else operator.index(groups)
        if not 0 <= count <= 10**7:
            raise ValueError(f"there cannot be {count} groups: number them from 0, and below ten million")
        return Real._of(_native.sums(self._native, key._native, count, running, here.is_coarse),
                        joined(self._rows, key._rows))

    def sum(self, by: RealLike | None = None, groups: int | Real | None = None) -> Real:
        """The sum of the rows. With `by`, a column of group numbers, it is a column with the sum of each group."""
        totals = self._sums(by, groups, False)
        look_ahead(totals._rows)
        return Real._of(totals._native)

    def cumsum(self, by: RealLike | None = None) -> Real:
        """The sum up to and with each row. With `by`, it is over the rows of the same group only."""
        return self._sums(by, None, True)

    def _extreme(self, name: str, initial: Exact | None) -> Real:
        if len(self) == 0 and initial is not None:
            return real(initial)
        best = Real._of(_native.extreme(name, self._native))
        return best if initial is None else combine(name, best, initial)

    def max(self, initial: Exact | None = None) -> Real:
        """The greatest of the rows and `initial`."""
        return self._extreme("max", initial)

    def min(self, initial: Exact | None = None) -> Real:
        """The least of the rows and `initial`."""
        return self._extreme("min", initial)

    @property
    def is_exact(self) -> bool:
        """Whether no row is an enclosure."""
        return self._native.is_exact()

    def exact(self) -> Any:
        """An int or a Fraction, or a list of them for a column. Raises `Unsettled` for an enclosure."""
        look_ahead(self._rows)
        if not self.is_exact:
            raise unsettled()
        values = self._native.exact()
        return values[0] if self._native.is_scalar else values

    def bounds(self) -> tuple[Any, Any]:
        """Floats, or arrays of them, that surely enclose it from below and from above."""
        look_ahead(self._rows)
        low, high = self._native.brackets().T
        return (float(low[0]), float(high[0])) if self._native.is_scalar else (low, high)

    def approx(self) -> Any:
        """A float near it, or an array of them, to print or to plot. A claim must not compare these."""
        low, high = self.bounds()
        return low / 2 + high / 2

    def __index__(self) -> int:
        value = self.exact() if self._native.is_scalar else None
        if value is None or value.denominator != 1:
            raise TypeError(f"{self} is not one whole number; fedq.floor and fedq.ceil round")
        return int(value)

    def __float__(self) -> NoReturn:
        raise TypeError("a Real cannot become a float unasked: use fedq.sqrt, fedq.log and fedq.exp for those of "
                        "math, or .approx() for a number to print")

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("NumPy would round a Real or let it overflow: use its own methods and the functions of fedq, "
                        "or .approx() for floats to plot")

    def __array_function__(self, *_: object, **__: object) -> NoReturn:
        self.__array__()

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: object, **options: object) -> Any:
        if method != "__call__" or options or ufunc.__name__ not in UFUNCS:
            self.__array__()
        return UFUNCS[ufunc.__name__](*map(real, inputs))

    def __copy__(self) -> Real:
        return self

    def __deepcopy__(self, _: object) -> Real:
        return self

    def __format__(self, spec: str) -> str:
        return format(Real._of(self._native).approx(), spec) if spec else str(self)

    def __str__(self) -> str:
        return shown(self._native, {})

    def __repr__(self) -> str:
        return f"<Real {'' if self.is_exact else 'about '}{self}>"


def sqrt(x: RealLike) -> Real:
    """The square root. That of a square is exact."""
    return apply("sqrt", x)


def log(x: RealLike) -> Real:
    """The natural logarithm."""
    return apply("log", x)


def exp(x: RealLike) -> Real:
    """The exponential."""
    return apply("exp", x)


def floor(x: RealLike) -> Real:
    """The greatest whole number that is at most `x`."""
    return apply("floor", x)


def ceil(x: RealLike) -> Real:
    """The least whole number that is at least `x`."""
    return real(x).__ceil__()


def minimum(a: RealLike, b: RealLike) -> Real:
    """The lesser of two, row by row. Unlike `min`, it does not have to settle which that is."""
    return combine("min", a, b)


def maximum(a: RealLike, b: RealLike) -> Real:
    """The greater of two, row by row. Unlike `max`, it does not have to settle which that is."""
    return combine("max", a, b)


def where(answer: Truth, if_yes: RealLike, if_no: RealLike) -> Real:
    """One of two, row by row. Where the answer is unknown, it is an enclosure of both."""
    if not isinstance(answer, Truth):
        raise TypeError(f"`answer` must be a comparison of Reals, not {type(answer).__name__}")
    a, b = real(if_yes), real(if_no)
    return Real._of(_native.choose_rows(answer._native, a._native, b._native),
                    joined(answer._rows, joined(a._rows, b._rows)))


# NumPy sends its operators here when one of its integers or arrays is on the left.
UFUNCS: dict[str, Callable[..., object]] = {
    "add": operator.add, "subtract": operator.sub, "multiply": operator.mul, "divide": operator.truediv,
    "floor_divide": operator.floordiv, "remainder": operator.mod, "power": operator.pow, "absolute": abs,
    "less": operator.lt, "less_equal": operator.le, "greater": operator.gt, "greater_equal": operator.ge,
    "equal": operator.eq, "not_equal": operator.ne, "sqrt": sqrt, "log": log, "exp": exp, "floor": floor, "ceil": ceil,
    "minimum": minimum, "maximum": maximum}
