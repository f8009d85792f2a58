"""What results share when they are shown or converted."""

from __future__ import annotations

import html
import importlib
from collections.abc import Iterable
from typing import Any


def optional_import(name: str) -> Any:
    """A package that fedq does not depend on."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(f"this needs {name}: pip install {name.split('.')[0]}", name=name) from error


def html_table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    """A table for a notebook, in which all text stays text."""

    def line(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f'<table class="tex2jax_ignore mathjax_ignore"><thead>{line("th", headings)}</thead>{body}</table>'
