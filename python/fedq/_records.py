"""Tables whose columns are read when they are first asked for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeVar

from ._display import optional_import
from ._real import Index, Real, choose
from ._trial import Rows, Trial, look_ahead

T = TypeVar("T", bound="Table")


class Field:
    """A column of its owner's rows, or with `table` of another table of the same case."""

    def __init__(self, doc: str, table: str | None = None) -> None:
        self.__doc__ = doc
        self._table = table

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, owner: Record | None, _: type | None = None) -> Real:
        if owner is None:
            return self  # type: ignore[return-value]
        rows = owner._rows if self._table is None else Rows(owner._rows.trial, self._table, False)
        value = owner.__dict__[self._name] = owner._read(rows, self._name)
        return value


class Record:
    """Something with fields."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows

    def _read(self, rows: Rows, name: str) -> Real:
        return Real._of(rows.trial.native.read(rows.table, name, rows.index), rows)

    @classmethod
    def _names(cls) -> list[str]:
        return [name for base in reversed(cls.__mro__) for name, each in vars(base).items() if isinstance(each, Field)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {', '.join(self._names())}>"


class Table(Record):
    """Rows of a run, in order of time. An attribute is a column, and `table[key]` picks rows as a column's index does.

    One row, from a whole-number key or a loop, has the same attributes as single numbers.
    """

    round = Field("The round, from 1.")

    @classmethod
    def _whole(cls: type[T], trial: Trial, name: str) -> T:
        return cls(Rows(trial, name, True))

    def _size(self) -> int:
        rows = self._rows
        if rows.index is not None and rows.index.is_scalar:
            raise TypeError("this is one row, not a table")
        return rows.trial.native.rows(rows.table) if rows.index is None else rows.index.size

    def __len__(self) -> int:
        look_ahead(self._rows)
        return self._size()

    def __getitem__(self: T, key: Index) -> T:
        size = self._size()
        _, rows, _ = choose(key, self._rows, size)
        assert rows is not None
        if isinstance(key, int) and not -size <= key < size:
            raise IndexError(f"there is no row {key} among {size}")
        return type(self)(rows)

    def __iter__(self: T) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def to_pandas(self) -> Any:
        """A DataFrame of floats, to look at. It leaves out the columns that this run does not have."""
        columns = {}
        for name in self._names():
            try:
                columns[name] = getattr(self, name).approx()
            except LookupError:
                continue
        return optional_import("pandas").DataFrame(columns, index=range(len(self)))
