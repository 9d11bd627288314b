"""The cells of a row of text: numbers, words, and the many ways to write that there is no data."""

import math
import re

from ...core.errors import GridformError
from ..text import as_number, not_a_number

BLOCK_CHARACTERS = 2**20
"""How much text numpy parses at a time: little enough for the cache, and to report progress."""

_DIGITS_AND_MARKS = re.compile(r"[-+\s]*\d[\d\s.,']*")
_NO_DATA = {"", "*", "-", "?", "na", "n/a", "#n/a", "null", "none", "nodata", "-1.#ind", "1.#qnan"}
_GROUPED = r"[1-9]\d?\d?(?:[{}]\d\d\d)+(?!\d)"


def cell_value(cell: str, line_number: int) -> float:
    """The slow way, for what numpy refuses. It takes every spelling, or names the bad one."""
    number = as_number(cell)
    if number is None and cell.strip().lower() not in _NO_DATA:
        hint = ". If it groups thousands, set Decimal Mark" * (not is_word(cell))
        raise GridformError(f"{not_a_number(cell, line_number)}{hint}")
    return math.nan if number is None else number


def is_word(cell: str) -> bool:
    """A number that cannot be read, such as 1,234.5, is not: it must be reported, not skipped."""
    is_value = as_number(cell) is not None or cell.strip().lower() in _NO_DATA
    return not (is_value or _DIGITS_AND_MARKS.fullmatch(cell))


def ungrouped(text: str, decimal_mark: str, separator: str | None) -> str:
    """Without the marks that group thousands. No comma in `text` may separate cells."""
    if decimal_mark != "AUTO":
        mark = "," if decimal_mark == "POINT" else "."
        grouped = rf"(?<![\w.,]){_GROUPED.format(mark)}"
        return re.sub(grouped, lambda found: found[0].replace(mark, ""), text)
    # Spreadsheets that group with points separate cells with semicolons or tabs.
    for mark in filter(text.__contains__, ",." if separator in (";", "\t") else ","):
        grouped = _GROUPED.format(mark)
        is_decimal = re.search(rf"(?<![\w.,])(?!{grouped})\d+[{mark}]\d", text)
        if not is_decimal and (found := re.search(rf"(?<![\w.,])\d+[{mark}]\d+(?![\w.,])", text)):
            raise GridformError(f"{found[0]!r} could be a decimal or thousands. Set Decimal Mark")
    return text
