"""The cells of a row of text: heights, labels, and the many ways to write that there is none."""

import contextlib
import csv
import math
import re

from ..text import as_number, not_a_number

BLOCK_CHARACTERS = 2**20
"""How much text numpy parses at a time: little enough for the cache, and to report progress."""

COMMENT_MARK = r"(?:#(?!N/A|[A-Z/0]+[!?])|%|//)"  # not #DIV/0!
TWO_NUMBERS = re.compile(r"""\d[\s,;|"]+[-+−.]*\d""")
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
        unread = (cell for cell in cells if cell_value(cell) is None)
        raise not_a_number(min(unread, key=is_text), line_number)  # a label may be no fault
    return values


def is_text(cell: str) -> bool:
    """A number that cannot be read, such as 1,234.5, is not: it must be reported, not skipped."""
    return cell_value(cell) is None and not _DIGITS_AND_MARKS.fullmatch(cell)


def split_row(line: str, delimiter: str | None) -> list[str]:
    if '"' not in line:
        return line.split(delimiter)
    try:
        rows = csv.reader([line.strip(" ")], delimiter=delimiter or " ", skipinitialspace=True)
        return next(rows)
    except csv.Error:
        return [line]


def trimmed(cells: list[str], width: int) -> list[str]:
    """Without what lies beyond `width`, if that is blank."""
    return cells if "".join(cells[width:]).strip() else cells[:width]
