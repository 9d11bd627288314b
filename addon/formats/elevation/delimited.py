"""Delimited text as the names of its columns and an array of numbers."""

import contextlib
import csv
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.errors import GridformError
from ..text import read_text
from .cells import BLOCK_CHARACTERS, cell_value, is_word, ungrouped
from .coordinates import named_columns
from .request import Request

MAX_BYTES = 2**30
"""All of a table is in memory as text while it is read."""
_SKIPPED = re.compile(r"""[\s,;|"\x1a]*$|[\s"]*(#(?!N/A|[A-Z/0]+[!?])|%|//)""")
"""An empty line or a comment, which #DIV/0! is not."""
_TWO_NUMBERS = re.compile(r"""\d[\s,;|"]+[-+−.]*\d""")
_SEPARATORS = {";": ";", r"\|": "|", r'(?i)(\d"?|nan) +"?([-+−]?[.,]?\d|nan)': None}
_SEPARATORS |= {r"[^,\s]\t+\S": "\t", ",": ","}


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
    blank_rows: list[int]
    """Those of `values` that hold nothing but separators."""


def read_delimited(path: Path, request: Request) -> Table:
    if path.stat().st_size > MAX_BYTES:
        raise GridformError(f"a table is limited to {MAX_BYTES >> 20:,} MB. Convert it to GeoTIFF")
    lines = read_text(path).split("\n")
    separator, numbers = _rows(lines)
    body = [lines[number] for number in numbers]
    first, second, last = (_split(body[row], separator) for row in (0, min(1, len(body) - 1), -1))
    if len(first) == len(second) - 1 and separator is None:  # spaces cannot show an empty corner
        first, body[0] = ["nan", *first], f"nan {body[0]}"
    corner = first[0] if is_word(first[0]) and not is_word(second[0]) else ""
    body[0] = body[0].replace(corner, "nan", 1) if corner else body[0]
    words = {c for c, ends in enumerate(zip(second, last, strict=False)) if all(map(is_word, ends))}
    kept = [column for column in range(len(first)) if column not in words]
    values = _values(body, numbers, separator, len(first), kept, request)

    names, stated_rows = _heading(lines[: numbers[0]], separator, first)
    is_named = [bool(first[c].strip() or (names and names[c])) for c in kept]
    used = np.flatnonzero(np.array(is_named) | ~np.isnan(values).all(axis=0))
    values, kept = values[:, used[0] : used[-1] + 1], kept[used[0] : used[-1] + 1]
    names = names and [names[c] for c in kept]
    blank = [r for r in np.flatnonzero(np.isnan(values[:, 0])).tolist() if _SKIPPED.match(body[r])]
    places = [column + 1 for column in kept]
    return Table(values, places, np.add(numbers, 1), names, corner, stated_rows, blank)


def _rows(lines: list[str]) -> tuple[str | None, list[int]]:
    """The separator, or None for white space, and the lines between any titles and footnotes."""
    found = [n for n, line in enumerate(lines) if line[:1].isdigit() or not _SKIPPED.match(line)]
    middle = found[len(found) // 2 :] + found[::-1]
    sample = next((lines[n] for n in middle if _TWO_NUMBERS.search(lines[n])), "")
    separator = next((mark for sign, mark in _SEPARATORS.items() if re.search(sign, sample)), None)

    def is_row(number: int) -> bool:
        cells = [cell for cell in _split(lines[number], separator) if cell.strip() not in ("", "-")]
        return len(cells) > 2 * sum(map(is_word, cells))

    # A lone number is a count above the rows, but a row that was cut off below them.
    top = next((n for n in found if is_row(n) and not lines[n].strip(" ").isdecimal()), None)
    if top is None or not sample:
        raise GridformError("found no rows of numbers")
    bottom = next(filter(is_row, reversed(found)))
    if len(rows := found[found.index(top) : found.index(bottom) + 1]) <= bottom - top and separator:
        empty = separator * lines[bottom].count(separator)  # a row of no-data
        rows = sorted(rows + [n for n in range(top, bottom) if lines[n] == empty])
    return separator, rows


def _values(
    body: list[str],
    numbers: list[int],
    separator: str | None,
    width: int,
    kept: list[int],
    request: Request,
) -> Floats:
    text, given = "\n".join(body), separator
    if '"' in text:  # commas may be left in the cells, so separate those in another way
        text, separator = "\n".join("\x1f".join(_split(line, given)) for line in body), "\x1f"
    if separator != ",":
        body = ungrouped(text, request.decimal_mark, given).split("\n")
    has_commas = separator != "," and "," in text

    def block(lines: list[str], start: int) -> Floats:
        request.progress(start / len(body))
        pointed = [line.replace(",", ".") for line in lines] if has_commas else lines
        with contextlib.suppress(ValueError):
            values = np.loadtxt(pointed, comments=None, delimiter=separator, ndmin=2)
            if values.shape == (len(lines), width):
                return values[:, kept]
        split = (line.split(separator) for line in lines)
        return np.array([row(cells, numbers[n] + 1) for n, cells in enumerate(split, start)])

    def row(cells: list[str], line: int) -> list[float]:
        if len(cells) < width or "".join(cells[width:]).strip():
            raise GridformError(f"line {line:,}: expected {width:,} values, found {len(cells):,}")
        return [cell_value(cells[column], line) for column in kept]

    step = 1 + BLOCK_CHARACTERS * len(body) // len(text)
    return np.concatenate([block(body[at : at + step], at) for at in range(0, len(body), step)])


def _split(line: str, separator: str | None) -> list[str]:
    if '"' in line:
        with contextlib.suppress(csv.Error):
            rows = csv.reader([line.strip(" ")], delimiter=separator or " ", skipinitialspace=True)
            return next(rows)
    return line.split(separator)


def _heading(lines: list[str], separator: str | None, first: list[str]) -> tuple[list[str], int]:
    """The names of the columns, and any number of rows, from the lines above the numbers."""
    lines = [re.sub(r"(?<=\w)\s+(?=[(\[])", "", line) for line in lines if line.strip()]
    comment = re.split(r"[\s,;|]+", lines[-1].strip("#%/ \t")) if lines else []
    if len(comment) == len(first) and _SKIPPED.match(lines[-1]) and all(named_columns(comment)):
        return comment, 0  # as numpy writes a header
    lines = [line for line in lines if not _SKIPPED.match(line)]
    count = int(lines[-1]) if lines and re.fullmatch(r" *\d{1,15} *", lines[-1]) else 0
    rows = [[cell.strip() for cell in _split(line, separator)] for line in lines[-2:]]
    if first[0].strip() == "1" or is_word(first[0]):  # R does not name its index
        rows = [["", *row] if len(row) == len(first) - 1 else row for row in rows]
    rows = [row for row in rows if len(row) == len(first) < 2 * sum(map(bool, row))]
    # A row of units may follow the names.
    return [" ".join(words).strip() for words in zip(*rows, strict=True)], count
