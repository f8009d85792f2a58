"""Models."""

from __future__ import annotations

from . import _native


class Model:
    """A Markov decision process with exact numbers."""

    def __init__(self, native: _native.Model) -> None:
        self.native = native


def load(source: str) -> Model:
    """Reads a file, a family or a named model."""
    return Model(_native.load(source))
