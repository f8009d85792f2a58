"""The bar that the native module shows during a long call."""

from __future__ import annotations

import os
import sys
import time
import warnings
from typing import Any

DELAY = 1.0  # seconds of work before a bar appears


def _is_watched() -> bool:
    """Whether a person is looking at a terminal or a notebook."""
    if os.environ.get("FEDQ_PROGRESS") in ("0", "1"):
        return os.environ["FEDQ_PROGRESS"] == "1"
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return hasattr(shell, "kernel") or bool(getattr(sys.stderr, "isatty", lambda: False)())


class Bar:
    """Appears late and leaves nothing behind. Work that cannot say how far it is shows only its time."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._due = time.monotonic() + DELAY if _is_watched() else float("inf")
        self._bar: Any = None

    def show(self, done: int, total: int) -> None:
        """Says that `done` of `total` pieces are done. A total of 0 is unknown."""
        if time.monotonic() < self._due:
            return
        self._due = time.monotonic() + 0.2
        layout = "{l_bar}{bar}| {elapsed}<{remaining}" if total else "{desc}: {elapsed}"
        if self._bar is None:
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")  # a notebook without widgets gets a bar of text
                    from tqdm.auto import tqdm
            except ImportError:
                self._due = float("inf")
                return
            self._bar = tqdm(desc=self._label, total=total or None, initial=done, leave=False, bar_format=layout)
        self._bar.total, self._bar.n, self._bar.bar_format = total or None, min(done, total), layout
        self._bar.refresh()

    def close(self) -> None:
        """Takes the bar away."""
        if self._bar is not None:
            self._bar.n = self._bar.total or 0  # a notebook keeps an unfinished one
            self._bar.close()
