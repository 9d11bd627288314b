"""The cells of a row of text: numbers, words, and the many ways to write that there is no data."""

import contextlib
import math
import re

from ...core.errors import GridformError
from ..text import as_number, not_a_number

BLOCK_CHARACTERS = 2**20
"""How much text numpy parses at a time: little enough for the cache, and to report progress."""

_DIGITS_AND_MARKS = re.compile(r"[-+\s]*\d[\d\s.,']*")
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
        cell = next(cell for cell in cells if cell_value(cell) is None)
        hint = ". If it groups thousands, set Decimal Mark" * bool(
            re.search(r"[.,]\d{3}[.,]", cell)
        )
        raise GridformError(f"{not_a_number(cell, line_number)}{hint}")
    return values


def is_word(cell: str) -> bool:
    """A number that cannot be read, such as 1,234.5, is not: it must be reported, not skipped."""
    return cell_value(cell) is None and not _DIGITS_AND_MARKS.fullmatch(cell)
