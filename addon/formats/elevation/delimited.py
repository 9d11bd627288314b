"""Delimited text, however it was saved, as a header row and an array of numbers."""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from .cells import (
    BLOCK_CHARACTERS,
    COMMENT_MARK,
    TWO_NUMBERS,
    cell_value,
    cell_values,
    is_text,
    split_row,
    trimmed,
)
from .coordinate_rows import mend_first_row, without_outer_index
from .thousands import Thousands

_BLANK_OR_COMMENT = re.compile(rf"""[\s,;|"\x1a]*$|[\s"]*{COMMENT_MARK}""")
_SPACED_NUMBERS = re.compile(r"""(\d"?|nan) +"?([-+−]?[.,]?\d|nan)""", re.IGNORECASE)
_FACT_WIDTH = 3  # cells
_BEFORE_UNIT = re.compile(r"(?<=\w)\s+(?=[(\[])")


class Table(NamedTuple):
    values: Floats
    """(rows, columns) float64. Columns of text, such as row labels, are left out."""
    places: list[int]
    """Of those columns among all of the file's."""
    names: list[str]
    """Of the columns, in lower case. Empty if there is no header row of words."""
    comment: list[str]
    """The words of a comment right above the rows, if it has one for each column."""
    stated_rows: int
    """The number on a line of its own above the rest, as point lists may have, or 0."""
    empty_rows: list[int]
    """For each row of empty cells that was skipped, how many rows of `values` are above it."""
    has_empty_end: bool
    """Whether a last column of empty cells was skipped."""
    labels: dict[str, str]
    """By name, the first cell of each column of text."""
    corner: str
    """If the first row is coordinates, the name at its left in lower case: "y" or "y\\x"."""
    measure: str
    """The name above every one of those coordinates, as pandas writes it: "z" or "depth"."""
    doubtful: str
    """A number that was read as a decimal, but may be thousands."""


def read_delimited(text: str, progress: Callable[[float], object] = lambda _: None) -> Table:
    lines = text.split("\n")
    delimiter = _delimiter(lines)
    top, bottom = _data_span(lines, delimiter)
    body = without_outer_index(lines[top : bottom + 1], delimiter)
    last = split_row(body[-1], delimiter)
    first, corner = mend_first_row(body, delimiter, len(last))
    columns = enumerate(itertools.zip_longest(first, last[: len(first)], fillvalue="0"))
    kept = [column for column, ends in columns if not all(map(is_text, ends))]

    layout, blocks = _Layout(delimiter, len(first), kept, Thousands(delimiter)), []
    lines_a_block = 1 + BLOCK_CHARACTERS * len(lines) // len(text)
    for index in range(0, len(body), lines_a_block):
        blocks.append(layout.parse(body[index : index + lines_a_block], top + index + 1))
        progress(index / len(body))
    values, doubtful = np.concatenate(blocks), layout.thousands.settle()

    names, comment, stated_rows = _heading(lines[:top], delimiter, first)
    measure = ""
    if len(names) > 3 and len(set(names[1:])) == 1 and (corner or not first[0].strip()):
        names, corner, measure = [], corner or names[0], names[1]
    labels = {names[column]: first[column] for column in set(range(len(names))) - set(kept)}
    names = names and [names[column] for column in kept]
    has_empty_end = not (first[-1].strip() or any(names[-1:])) and np.isnan(values[:, -1]).all()
    if has_empty_end:
        values, names, kept = values[:, :-1], names[:-1], kept[:-1]  # lines end with the delimiter
    comment = comment and [comment[column] for column in kept]
    empty = (delimiter or "") * (len(first) - 1)
    empty_rows = _places_of(empty, lines, top, bottom) if empty else []
    blanks = empty_rows, bool(has_empty_end)
    return Table(
        values, kept, names, comment, stated_rows, *blanks, labels, corner, measure, doubtful
    )


def count_rows(lines: Iterable[str]) -> int:
    return sum(not _BLANK_OR_COMMENT.match(line) for line in lines)


def _places_of(empty: str, lines: list[str], top: int, bottom: int) -> list[int]:
    """`Table.empty_rows`: those from line `top` to line `bottom`, and those that adjoin them."""
    if empty not in lines:
        return []
    while top and lines[top - 1] == empty:
        top -= 1
    span = [*lines[top : bottom + 1], *itertools.takewhile(empty.__eq__, lines[bottom + 1 :])]
    rows = itertools.accumulate(not _BLANK_OR_COMMENT.match(line) for line in span)
    return [int(above) for line, above in zip(span, rows, strict=True) if line == empty]


def _heading(
    lines: list[str], delimiter: str | None, first_row: list[str]
) -> tuple[list[str], list[str], int]:
    """The names, the comment and the number of rows that the lines above the numbers give."""
    *_, upper, lower = "", "", *itertools.filterfalse(_BLANK_OR_COMMENT.match, lines)
    names = _names(lower, delimiter, first_row)
    if delimiter and (over_units := _names(upper, delimiter, first_row)):
        joined = [" ".join(words).strip() for words in zip(over_units, names, strict=False)]
        names = joined or over_units
    comment = _last_comment(lines)
    stated_rows = int(lower) if re.fullmatch(r"\d{1,15}", lower.strip()) else 0
    return names, comment if len(comment) == len(first_row) else [], stated_rows


class _Layout(NamedTuple):
    delimiter: str | None
    width: int
    kept: list[int]
    thousands: Thousands

    def parse(self, lines: list[str], line_number: int) -> Floats:
        self.thousands.see(text := "\n".join(lines))
        has_decimal_commas = self.delimiter != "," and "," in text
        plain = [line.replace(",", ".") for line in lines] if has_decimal_commas else lines
        if any(map(str.strip, lines)):
            with contextlib.suppress(ValueError):
                labels: dict[int | str, Callable[[str], int]]
                labels = dict.fromkeys(set(range(self.width)) - set(self.kept), len)
                values = np.loadtxt(
                    plain, float, None, self.delimiter, labels, ndmin=2, quotechar='"'
                )
                if values.shape[1] == self.width:
                    return values[:, self.kept] if labels else values
        numbered = enumerate(lines, line_number)
        rows = [self._row(line, n) for n, line in numbered if not _BLANK_OR_COMMENT.match(line)]
        return np.array(rows).reshape(-1, len(self.kept))

    def _row(self, line: str, line_number: int) -> list[float]:
        cells = trimmed(split_row(line, self.delimiter), self.width)
        if len(cells) != self.width:
            raise GridformError(
                f"line {line_number:,}: expected {self.width:,} values, found {len(cells):,}"
            )
        return cell_values([cells[column] for column in self.kept], line_number)


def _find(lines: list[str], indices: Iterable[int], wanted: Callable[[str], object]) -> int:
    for index in indices:
        if not _BLANK_OR_COMMENT.match(lines[index]) and wanted(lines[index]):
            return index
    raise GridformError("found no rows of numbers")


def _delimiter(lines: list[str]) -> str | None:
    """From a line near the middle, away from any title. None for any run of white space."""
    top = _find(lines, range(len(lines)), TWO_NUMBERS.search)
    bottom = _find(lines, range(len(lines))[::-1], TWO_NUMBERS.search)
    line = lines[_find(lines, range((top + bottom + 1) // 2, bottom + 1), TWO_NUMBERS.search)]
    for mark in ";|":
        if mark in line:
            return mark
    if _SPACED_NUMBERS.search(line):
        return None
    if "\t" in line.strip() and ",\t" not in line:
        return "\t"
    return "," if "," in line else None


def _data_span(lines: list[str], delimiter: str | None) -> tuple[int, int]:
    """The first and last lines that are mostly numbers, not titles or footnotes."""

    def is_data(line: str) -> bool:
        cells = [cell for cell in split_row(line, delimiter) if cell.strip() not in ("", "-")]
        return len(cells) > 2 * sum(map(is_text, cells))

    def is_count(line: str) -> bool:
        """Unlike the first index of a row of empty cells."""
        return line.strip().isdecimal() and not line.startswith(("0\t\t", "1\t\t"))

    def is_fact(line: str) -> bool:
        """As "Cell size,30,30" is, above longer rows that have no labels."""
        label, *numbers = trimmed(split_row(line, delimiter), _FACT_WIDTH)
        is_short = len(numbers) < min(_FACT_WIDTH, len(last) - 2)
        return is_short and label.lstrip()[:1].isalpha() and is_text(label) and not is_text(last[0])

    bottom = _find(lines, range(len(lines))[::-1], is_data)
    last = split_row(lines[bottom], delimiter)
    # A lone number is a count above the rows, but a row that was cut off below them.
    top = _find(
        lines,
        range(bottom + 1),
        lambda line: is_data(line) and not (is_count(line) or is_fact(line)),
    )
    return top, bottom


def _names(line: str, delimiter: str | None, first_row: list[str]) -> list[str]:
    """One for each column, or none if `line` is only a title."""
    if delimiter in (None, "\t"):
        line = _BEFORE_UNIT.sub("", line)
    names = [cell.strip().lower() for cell in split_row(line, delimiter)]
    if len(names) == len(first_row) - 1 and cell_value(first_row[0]) in (1, None):
        names.insert(0, "")  # R leaves out the name of its index column
    is_header = len(names) == len(first_row) and 2 * sum(map(bool, names)) > len(names)
    return names if is_header else []


def _last_comment(lines: list[str]) -> list[str]:
    """The words of the last line, with any separator, if that is a comment."""
    line = next(filter(str.strip, reversed(lines)), "").strip()
    words = re.split(r"[\s,;|]+", _BEFORE_UNIT.sub("", line.lstrip("#%/ \t").lower()))
    return words if line.startswith(("#", "%", "//")) else []
