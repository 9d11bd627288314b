"""Heights written as text, and the many ways to write that there is none."""

import contextlib
import math
import re

from ...core.errors import GridformError
from ..text import as_number, not_a_number

BLOCK_CHARACTERS = 2**20
"""How much text numpy parses at a time: little enough for the cache, and to report progress."""

_MARKED = re.compile(r"\d[.,]\d")
_GROUPED = re.compile(r"-?[1-9][.,]\d{3}")
_NO_DATA = {"", "*", "-", "?", "na", "n/a", "#n/a", "null", "none", "nodata", "-1.#ind", "1.#qnan"}


def cell_value(cell: str) -> float | None:
    """NaN if it stands for no-data, and None if it is other text."""
    number = as_number(cell)
    return math.nan if number is None and cell.strip().lower() in _NO_DATA else number


def cell_values(cells: list[str], line_number: int) -> list[float]:
    """The slow way, for what numpy refuses. It takes every spelling, or names the bad one."""
    with contextlib.suppress(ValueError):
        return [float(cell or "nan") for cell in cells]
    values = [value for value in map(cell_value, cells) if value is not None]
    if len(values) < len(cells):
        raise not_a_number(next(cell for cell in cells if cell_value(cell) is None), line_number)
    return values


def some_marked(lines: list[str], delimiter: str | None) -> list[str]:
    """A few of those that could hold grouped thousands, which may be a summit's alone."""
    mark = '"' if delimiter == "," else ","
    found = [line for line in lines if mark in line or (delimiter == ";" and "." in line)]
    return found[:: 1 + len(found) // 20]


def refuse_grouped_thousands(cells: list[str], delimiter: str | None) -> None:
    """1,012 may be a thousand where commas need not be decimal, and so may 1.012 beside 987."""
    marked = filter(_MARKED.search, map(str.strip, cells))
    if not (_GROUPED.fullmatch(first := next(marked, "")) and all(map(_GROUPED.fullmatch, marked))):
        return
    has_hundreds = any(re.fullmatch(r"-?[1-9]\d\d", cell.strip()) for cell in cells)
    if has_hundreds if delimiter == ";" else "," in first:
        raise GridformError(
            f"{first!r} could be a decimal or a thousand. Save it with plain numbers"
        )
