"""The papers' claims."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, overload

from . import _native
from ._claim import Claim
from ._display import html_table, optional_import


class Catalogue(Sequence[Claim]):
    """Some of the papers' claims, by position or by id."""

    def __init__(self, natives: list[_native.Claim]) -> None:
        self._natives = natives
        self._claims = [Claim(partial(natives.__getitem__, row)) for row in range(len(natives))]

    @overload
    def __getitem__(self, key: int | str) -> Claim: ...

    @overload
    def __getitem__(self, key: slice) -> Catalogue: ...

    def __getitem__(self, key: int | str | slice) -> Claim | Catalogue:
        if isinstance(key, str):
            return {each.id: each for each in self._claims}[key]
        return Catalogue(self._natives[key]) if isinstance(key, slice) else self._claims[key]

    def __contains__(self, item: object) -> bool:
        return any(item in (each, each.id) for each in self._claims)

    def __len__(self) -> int:
        return len(self._claims)

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each claim, indexed by id."""
        names = "id", "source", "statement", "kind", "conditions", "expected"
        rows = [[getattr(each, name) for name in names] for each in self]
        return optional_import("pandas").DataFrame(rows, columns=names).set_index("id")

    def _repr_html_(self) -> str:
        rows = [(each.id, each.source, each.statement, each.kind, "; ".join(each.conditions)) for each in self]
        return html_table(["id", "source", "statement", "kind", "conditions"], rows)

    def __repr__(self) -> str:
        return _native.list_claims(self._natives)


def claims(*patterns: str) -> Catalogue:
    """The papers' claims: all of them, or those whose id matches one of the shell patterns."""
    return Catalogue(_native.catalogue(patterns))
