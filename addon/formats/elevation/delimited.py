"""Delimited text as the names of its columns and an array of numbers."""

import contextlib
import csv
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.errors import GridformError
from .cells import BLOCK_CHARACTERS, cell_value, cell_values, is_word
from .columns import named_columns
from .decimals import Decimals
from .request import Request

SKIPPED = re.compile(r"""[\s,;|"\x1a]*$|[\s"]*(#(?!N/A|[A-Z/0]+[!?])|%|//)""")
"""An empty line or a comment, which #DIV/0! is not."""
_TWO_NUMBERS = re.compile(r"""\d[\s,;|"]+[-+−.]*\d""")
_SPACED_NUMBERS = re.compile(r"""(\d"?|nan) +"?([-+−]?[.,]?\d|nan)""", re.IGNORECASE)
_BEFORE_UNIT = re.compile(r"(?<=\w)\s+(?=[(\[])")


class Table(NamedTuple):
    values: Floats
    """(rows, columns) float64. Columns of words, and empty ones at the sides, are left out."""
    places: list[int]
    """Of those columns in the file, from 1."""
    lines: Ints
    """Of the rows in the file, from 1."""
    names: list[str]
    """Of the columns. Empty if there is no header of words."""
    corner: str
    """A word that starts the first row, above a column of numbers."""
    stated_rows: int
    """A number on a line of its own above the rows, or 0."""
    empty_lines: list[int]
    """Those between the rows that hold a full row of empty cells."""


def read_delimited(text: str, request: Request) -> Table:
    lines = text.split("\n")
    separator = _separator(lines)
    top, bottom = _span(lines, separator)
    first, last = (_split(lines[index], separator) for index in (top, bottom))
    second = _split(lines[_find(lines, range(min(top + 1, bottom), bottom + 1))], separator)
    if len(first) == len(second) - 1 and separator is None:  # spaces cannot show an empty corner
        first, lines[top] = ["nan", *first], f"nan {lines[top]}"
    corner = first[0] if is_word(first[0]) and not is_word(second[0]) else ""
    lines[top] = lines[top].replace(corner, "nan", 1) if corner else lines[top]
    width = len(first)
    words = {c for c, ends in enumerate(zip(second, last, strict=False)) if all(map(is_word, ends))}
    kept = [column for column in range(width) if column not in words]

    parser = _Parser(separator, width, kept, Decimals(request.decimal_mark, separator))
    blocks, step = [], 1 + BLOCK_CHARACTERS * len(lines) // len(text)
    for start in range(top, bottom + 1, step):
        blocks.append(parser.parse(lines[start : min(start + step, bottom + 1)], start + 1))
        request.progress(start / len(lines))
    parser.decimals.check()
    values, numbers = map(np.concatenate, zip(*blocks, strict=True))

    names, stated_rows = _heading(lines[:top], separator, first)
    is_named = [bool(first[c].strip() or (names and names[c])) for c in kept]
    if not (is_named[0] and is_named[-1]):
        used = np.flatnonzero(is_named | ~np.isnan(values).all(axis=0))
        values, kept = values[:, used[0] : used[-1] + 1], kept[used[0] : used[-1] + 1]
    gaps = np.setdiff1d(np.arange(top, bottom + 1) + 1, numbers, assume_unique=True).tolist()
    empty = [n for n in gaps if separator and lines[n - 1] == separator * (width - 1)]
    names = names and [names[c] for c in kept]
    return Table(values, [c + 1 for c in kept], numbers, names, corner, stated_rows, empty)


class _Parser(NamedTuple):
    separator: str | None
    width: int
    kept: list[int]
    decimals: Decimals

    def parse(self, lines: list[str], start: int) -> tuple[Floats, Ints]:
        """The rows of these lines, and the number of each one's line."""
        numbers, separator = np.arange(len(lines)) + start, self.separator
        given = text = "\n".join(lines)
        if any(mark in text for mark in "#%/"):
            text = "\n".join("" if SKIPPED.match(line) else line for line in lines)
        if '"' in text and separator and separator not in "".join(text.split('"')[1::2]):
            text = text.replace('"', "")
        elif '"' in text:  # commas may be left in the cells, so separate those in another way
            rows = (_split(line, separator) for line in text.split("\n"))
            text, separator = "\n".join(map("\x1f".join, rows)), "\x1f"
        if separator != ",":
            text = self.decimals.ungrouped(text)
        pointed = text if separator == "," else text.replace(",", ".")
        lines = lines if pointed is given else pointed.split("\n")
        if text.strip():
            with contextlib.suppress(ValueError):
                words: dict[int | str, Callable[[str], int]]
                words = dict.fromkeys(set(range(self.width)) - set(self.kept), len)
                values = np.loadtxt(lines, float, None, separator, words, ndmin=2)
                found = numbers if len(values) == len(lines) else numbers[[*map(bool, lines)]]
                if values.shape == (len(found), self.width):
                    return values[:, self.kept] if words else values, found
        lines = text.split("\n")
        numbers = numbers[[not SKIPPED.match(line) for line in lines]]
        read = [self._row(lines[n - start].split(separator), n) for n in numbers.tolist()]
        return np.array(read).reshape(-1, len(self.kept)), numbers

    def _row(self, cells: list[str], line: int) -> list[float]:
        if len(cells) < self.width or "".join(cells[self.width :]).strip():
            raise GridformError(
                f"line {line:,}: expected {self.width:,} values, found {len(cells):,}"
            )
        return cell_values([cells[column] for column in self.kept], line)


def _split(line: str, separator: str | None) -> list[str]:
    if '"' in line:
        with contextlib.suppress(csv.Error):
            rows = csv.reader([line.strip(" ")], delimiter=separator or " ", skipinitialspace=True)
            return next(rows)
    return line.split(separator)


def _find(lines: list[str], indices: Iterable[int]) -> int:
    """The first of those lines that is neither empty nor a comment."""
    for index in indices:
        if not SKIPPED.match(lines[index]):
            return index
    raise GridformError("found no rows of numbers")


def _separator(lines: list[str]) -> str | None:
    """From a row near the middle, away from any title. None for any run of white space."""
    order = range(len(lines))
    top, bottom = (
        _find(lines, (i for i in way if _TWO_NUMBERS.search(lines[i])))
        for way in (order, order[::-1])
    )
    middle = order[(top + bottom + 1) // 2 :]
    line = lines[_find(lines, (i for i in middle if _TWO_NUMBERS.search(lines[i])))]
    for mark in ";|":
        if mark in line:
            return mark
    if _SPACED_NUMBERS.search(line):
        return None
    if "\t" in line.strip() and ",\t" not in line:
        return "\t"
    return "," if "," in line else None


def _span(lines: list[str], separator: str | None) -> tuple[int, int]:
    """The first and last lines that are mostly numbers, and so not titles or footnotes."""

    def is_row(line: str) -> bool:
        cells = [cell for cell in _split(line, separator) if cell.strip() not in ("", "-")]
        return len(cells) > 2 * sum(map(is_word, cells))

    bottom = _find(lines, (i for i in range(len(lines))[::-1] if is_row(lines[i])))
    # A lone number is a count above the rows, but a row that was cut off below them.
    above = (i for i in range(bottom + 1) if not lines[i].strip(" ").isdecimal())
    return _find(lines, (i for i in above if is_row(lines[i]))), bottom


def _heading(lines: list[str], separator: str | None, first: list[str]) -> tuple[list[str], int]:
    """The names of the columns, and any number of rows, from the lines above the numbers."""
    lines, width = [_BEFORE_UNIT.sub("", line) for line in lines if line.strip()], len(first)
    comment = re.split(r"[\s,;|]+", lines[-1].strip("#%/ \t")) if lines else []
    if len(comment) == width and SKIPPED.match(lines[-1]) and all(named_columns(comment)):
        return comment, 0  # as numpy writes a header
    lines = [line for line in lines if not SKIPPED.match(line)]
    count = int(lines[-1]) if lines and re.fullmatch(r" *\d{1,15} *", lines[-1]) else 0
    rows = [[cell.strip() for cell in _split(line, separator)] for line in lines[-2:]]
    if cell_value(first[0]) in (1, None):  # R does not name its index
        rows = [["", *row] if len(row) == width - 1 else row for row in rows]
    rows = [row for row in rows if len(row) == width < 2 * sum(map(bool, row))]
    # A row of units may follow the names.
    return [" ".join(words).strip() for words in zip(*rows, strict=True)], count
