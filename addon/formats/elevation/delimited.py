"""Delimited text, however it was saved, as a header row and an array of numbers."""

import contextlib
import csv
import itertools
import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from .cells import BLOCK_CHARACTERS, cell_value, cell_values

_NOT_DATA = re.compile(r"""[\s,;|"\x1a]*$|[\s"]*(#(?!N/A)|%|//)""")
_SPACED_NUMBERS = re.compile(r"\d +[-+]?[.,]?\d")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


class Table(NamedTuple):
    values: Floats
    """(rows, columns) float64. Columns of text, such as row labels, are left out."""
    names: list[str]
    """Of the columns, in lower case. Empty if there is no header row of words."""
    stated_rows: int | None
    """The number on a line of its own above the rest, as point lists may have."""


def read_delimited(text: str, progress: Callable[[float], object]) -> Table:
    lines = text.split("\n")
    start = _first_line(lines, range(len(lines)), lambda line: True)
    end = _first_line(lines, range(len(lines))[::-1], _is_mostly_digits)
    delimiter = _delimiter(lines[_first_line(lines, range((start + end) // 2, end + 1), bool)])

    def is_data(line: str) -> bool:
        values = [cell_value(cell) for cell in _split(line, delimiter) if cell.strip()]
        return len(values) - values.count(None) > max(values.count(None), line.strip().isdigit())

    top = _first_line(lines, range(start, end + 1), is_data)
    end = _first_line(
        lines, range(top, len(lines))[::-1], lambda line: is_data(line) or _is_number(line)
    )
    above = [line for line in lines[start:top] if not _NOT_DATA.match(line)]
    first, last = _split(lines[top], delimiter), _split(lines[end], delimiter)
    if delimiter == "\t":
        first = _trimmed(first, len(last))
    names = [cell.strip().lower() for cell in _split(above[-1], delimiter)] if above else []
    if len(names) == len(first) - 1 > 1:  # R leaves out the name of its index column
        names.insert(0, "")
    kept = [
        column
        for column, ends in enumerate(itertools.zip_longest(first, last, fillvalue="0"))
        if column < len(first) and any(cell_value(cell) is not None for cell in ends)
    ]
    has_names = len(names) == len(first) and 2 * sum(map(bool, names)) > len(names)
    layout = _Layout(delimiter, len(first), kept if len(kept) < len(first) else None)

    blocks, lines_a_block = [], 1 + BLOCK_CHARACTERS * len(lines) // len(text)
    for index in range(top, end + 1, lines_a_block):
        blocks.append(layout.parse(lines[index : min(index + lines_a_block, end + 1)], index + 1))
        progress(index / len(lines))
    values = np.concatenate(blocks)
    _refuse_grouped_thousands(lines[top : end + 1], delimiter)
    names = [names[column] for column in kept] if has_names else []
    if not first[-1].strip() and not any(names[-1:]) and np.isnan(values[:, -1]).all():
        values, names = values[:, :-1], names[:-1]  # every line ends with the delimiter
    stated_rows = next((int(line) for line in above[-1:] if line.strip().isdecimal()), None)
    return Table(values, names, stated_rows)


class _Layout(NamedTuple):
    delimiter: str | None
    width: int
    kept: list[int] | None

    def parse(self, lines: list[str], line_number: int) -> Floats:
        plain = lines if self.delimiter == "," else [line.replace(",", ".") for line in lines]
        if self.kept is None and any(map(str.strip, lines)):
            with contextlib.suppress(ValueError):
                values = np.loadtxt(plain, delimiter=self.delimiter, comments=None, ndmin=2)
                if values.shape[1] == self.width:
                    return values
        numbered = enumerate(lines, line_number)
        rows = [self._row(line, number) for number, line in numbered if not _NOT_DATA.match(line)]
        return np.array(rows).reshape(-1, len(self.kept) if self.kept else self.width)

    def _row(self, line: str, line_number: int) -> list[float]:
        cells = _trimmed(_split(line, self.delimiter), self.width)
        if len(cells) != self.width:
            raise GridformError(
                f"line {line_number:,}: expected {self.width:,} values, found {len(cells):,}"
            )
        return cell_values([cells[k] for k in self.kept] if self.kept else cells, line_number)


def _first_line(lines: list[str], indices: range, wanted: Callable[[str], bool]) -> int:
    for index in indices:
        if not _NOT_DATA.match(lines[index]) and wanted(lines[index]):
            return index
    raise GridformError("found no rows of numbers")


def _is_mostly_digits(line: str) -> bool:
    return len(re.findall(r"\d", line)) > len(re.findall("[b-mo-z]", line.lower()))


def _is_number(line: str) -> bool:
    """All that is left of a row that was cut off."""
    return cell_value(line) is not None


def _delimiter(line: str) -> str | None:
    """None for any run of white space."""
    for mark in ";|":
        if mark in line:
            return mark
    if "\t" in line and not _SPACED_NUMBERS.search(line) and not re.search(r",\t", line):
        return "\t"
    return "," if "," in line and not _SPACED_NUMBERS.search(line) else None


def _split(line: str, delimiter: str | None) -> list[str]:
    if '"' not in line:
        return line.split(delimiter)
    try:
        return next(
            csv.reader([line.strip(" ")], delimiter=delimiter or " ", skipinitialspace=True)
        )
    except csv.Error:
        return [line]


def _trimmed(cells: list[str], width: int) -> list[str]:
    """Without what lies beyond `width`, if that is blank."""
    return cells if "".join(cells[width:]).strip() else cells[:width]


def _refuse_grouped_thousands(lines: list[str], delimiter: str | None) -> None:
    """Beside 987, a 1,012 or 1.012 is more likely a thousand than one, but could be either."""
    some = lines[:: 1 + len(lines) // 20]
    cells = [cell.strip() for line in some for cell in _split(line, delimiter)[:500]]
    marks = ",." if delimiter == ";" else ","
    marked = [cell for cell in cells if any(mark in cell for mark in marks) and cell_value(cell)]
    if marked and all(map(_GROUPED.fullmatch, marked)):
        plain = [cell_value(cell) or 0 for cell in cells if cell.lstrip("-").isdecimal()]
        if 100 <= max(map(abs, plain), default=math.nan) < 1000 and any(
            abs(cell_value(cell) or 0) < 2 for cell in marked
        ):
            raise GridformError(
                f"{marked[0]!r} could be a decimal or a thousand. Save it without digit grouping"
            )
