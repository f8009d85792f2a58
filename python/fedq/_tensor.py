"""One view of dense and sparse arrays of numbers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy

from ._model import Array
from ._native import InputError


def is_sparse(x: object) -> bool:
    """Whether it is one of SciPy's sparse arrays or matrices."""
    return hasattr(x, "tocoo")


def dense(x: Any, name: str) -> Array:
    """An array of float64, of float32, or of objects, among which None has become minus infinity."""
    if numpy.ma.is_masked(x):  # type: ignore[no-untyped-call]
        raise InputError(f"`{name}` is masked; fill it, and give the actions that a state has as `available`")
    try:
        array = numpy.asarray(x.toarray() if is_sparse(x) else x)
    except ValueError:
        raise InputError(f"`{name}` has rows of different lengths; pad them, and give `available`") from None
    if array.dtype in (numpy.float64, numpy.float32):
        return array
    if array.dtype.kind == "f":
        return array.astype(str).astype(float)
    if array.dtype.kind in "biu":
        is_small = -2**53 <= int(array.min(initial=0)) and int(array.max(initial=0)) <= 2**53
        return array.astype(float if is_small else object)
    if array.dtype.kind not in "OU":
        raise InputError(f"`{name}` must hold real numbers, not {array.dtype}")
    array = numpy.array(x, dtype=object)
    array[numpy.equal(array, numpy.array(None))] = -numpy.inf
    return array


class Tensor:
    """A dense array, a sparse one, or a list of sparse ones. `shape` may be set to another of the same size."""

    def __init__(self, x: Any, name: str) -> None:
        self._positions: Array | None = None  # of the values in the flattened array, increasing; None if it is dense
        is_list = isinstance(x, (list, tuple)) or (isinstance(x, numpy.ndarray) and x.dtype == object and x.ndim == 1)
        if is_sparse(x):
            entries = x.tocoo(copy=True)
            entries.sum_duplicates()
            self.shape: tuple[int, ...] = entries.shape
            indices = entries.coords if hasattr(entries, "coords") else (entries.row, entries.col)
            positions = numpy.asarray(numpy.ravel_multi_index(indices, self.shape))
            order = positions.argsort(kind="stable")
            self._positions, self._values = positions[order], dense(entries.data, name)[order]
        elif is_list and any(map(is_sparse, x)):
            parts = [Tensor(part, name) for part in x]
            if len({part.shape for part in parts}) > 1:
                raise InputError(f"`{name}` has matrices of different shapes: {[part.shape for part in parts]}")
            self.shape = (len(parts), *parts[0].shape)
            found = [part._nonzero() for part in parts]
            size = int(numpy.prod(parts[0].shape))
            self._positions = numpy.concatenate([i * size + positions for i, (positions, _) in enumerate(found)])
            self._values = numpy.concatenate([values for _, values in found])
        else:
            array = dense(x, name)
            self.shape, self._values = array.shape, array.ravel()

    def _nonzero(self) -> tuple[Array, Array]:
        kept = numpy.flatnonzero(self._values != 0)
        return kept if self._positions is None else self._positions[kept], self._values[kept]

    def entries(self) -> tuple[tuple[Array, ...], Array]:
        """The indices along each axis, and the values, of the entries that are not 0."""
        positions, values = self._nonzero()
        return numpy.unravel_index(positions, self.shape), values

    def at(self, indices: Sequence[Any]) -> Array:
        """The entries at these indices along each axis."""
        wanted = numpy.asarray(numpy.ravel_multi_index(tuple(indices), self.shape))
        if self._positions is None:
            return numpy.asarray(self._values[wanted])
        found = numpy.searchsorted(self._positions, wanted)
        found[numpy.append(self._positions, -1)[found] != wanted] = -1
        return numpy.asarray(numpy.append(self._values, numpy.zeros(1, self._values.dtype))[found])
