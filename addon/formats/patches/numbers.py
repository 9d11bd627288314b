"""The numbers of a patch file, each with the line that it came from."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.errors import GridformError
from ..files import naming
from ..text import as_number, read_text

MAX_BYTES = 64 * 2**20
_LARGEST = 1e18
MAX_NUMBERS = 4_000_000
# What C prints for NaN on Windows ("1.#IND") and a spreadsheet's errors are no comments.
_COMMENT = re.compile(
    r"#(?!Q?NAN|IN[DF]\b|DIV/0!|N/A\b|VALUE!|REF!|NUM!|NAME\?).*|//.*|%(?<!\d%).*"
    r"|/\*(?<![\w.]/\*)(?s:.*?)(?:\*/|\Z)"
)
_SEPARATORS = ',;|"\x1a'  # 1A is the end-of-file mark of DOS
_DATE = r"\d+-\d\d-\d+|\d\d?\.\d\d?\.\d{4}"
_NUMBER = rf"(?!{_DATE})[-+−]?\.?\d[-+.\deE]*"
_FIRST_DATA = re.compile(rf"^[^\S\n]*{_NUMBER}([^\S\n]*$|[^\S\n]+{_NUMBER}(\s|$))", re.MULTILINE)


@dataclass(frozen=True)
class Numbers:
    name: str
    values: Floats
    lines: Ints
    """The line of each value, from 1."""
    widths: Ints
    """How many values are on that line."""

    def __len__(self) -> int:
        return len(self.values)

    def width(self, index: int) -> int:
        """How many numbers are on the line of this one. 0 past the end."""
        return int(self.widths[index]) if index < len(self) else 0

    def at(self, index: int, message: str) -> str:
        return f"{self.name}, line {self.lines[min(index, len(self) - 1)]}: {message}"

    def error(self, index: int, message: str) -> GridformError:
        return GridformError(self.at(index, message))

    def whole(self, index: int, what: str, least: int, most: float = _LARGEST) -> int:
        if index >= len(self):
            raise self.error(index, f"the file ends before {what}")
        value = float(self.values[index])
        if not (value.is_integer() and least <= value <= most):
            span = f"from {least} to {most}" if most < _LARGEST else f"of at least {least}"
            raise self.error(index, f"{what} must be a whole number {span}, not {value:g}")
        return int(value)

    def table(self, start: int, rows: int, width: int, what: str, row_name: str) -> Floats:
        """(rows, width) values from `start`. A row may share its line, but not be split."""
        end = start + rows * width
        lines = self.lines[start:end]
        lasts = lines[width - 1 :: width]
        if len(splits := (lines[::width][: len(lasts)] != lasts).nonzero()[0]):
            last = start + width * int(splits[0])
            found = self.width(last)
            raise self.error(last, f"{row_name} needs {width} numbers, but the line has {found}")
        if end > len(self):
            raise self.error(end, f"the file ends in the middle of {what}")
        return self.values[start:end].reshape(rows, width)


def read_numbers(path: Path) -> Numbers:
    """Comments, empty lines and any title above the first number are left out."""
    with naming(path):
        if path.stat().st_size > MAX_BYTES:
            raise GridformError(f"it is over the limit of {MAX_BYTES >> 20} MB")
        text = read_text(path)
    if any(mark in text for mark in "#/%"):
        text = _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)
    if "\0" in text:
        raise GridformError(f"{path.name} is not UTF-8 text, so it is not a patch file")
    if not (first := _FIRST_DATA.search(_blanked(text))):
        raise GridformError(f"{path.name} holds no line of numbers, so it is not a patch file")
    title, text = text[: first.start()], text[first.start() :]
    if "," in text and "." not in text:
        text = _with_decimal_points(text)
    text = _blanked(text)
    widths = _words_on_lines(text, path.name)
    lines = np.repeat(np.arange(len(widths)) + title.count("\n") + 1, widths)
    try:
        values = np.loadtxt([text.replace("\n", " ")], comments=None, ndmin=1)
    except ValueError:
        values = np.array([as_number(word) for word in text.split()], float)  # None becomes NaN
    numbers = Numbers(path.name, values, lines, np.repeat(widths, widths))
    for index in np.flatnonzero(~(np.abs(numbers.values) <= _LARGEST))[:1]:
        fault = "not a number" if np.isnan(numbers.values[index]) else "too large"
        raise numbers.error(index, f"{text.split()[index][:20]!r} is {fault}")
    return numbers


def _words_on_lines(text: str, name: str) -> Ints:
    """(lines,) how many words `str.split` would find on each, without a string for each word."""
    if not text.isascii():
        text = re.sub(r"[^\S\n ]", " ", text)
    codes = np.frombuffer(f" {text}\n".encode(), np.uint8)
    is_space = (codes - np.uint8(9) < 5) | (codes - np.uint8(28) < 5)  # 9 to 13, and 28 to 32
    starts = is_space[:-1] > is_space[1:]
    if np.count_nonzero(starts) > MAX_NUMBERS:
        raise GridformError(f"{name} is over the limit of {MAX_NUMBERS:,} numbers")
    return np.diff(np.flatnonzero(starts).searchsorted(np.flatnonzero(codes == 10)), prepend=0)


def _blanked(text: str) -> str:
    for separator in _SEPARATORS:
        text = text.replace(separator, " ")
    return text


def _with_decimal_points(text: str) -> str:
    """Commas are decimal in quotes, and where something else separates numbers: `1,5 0,25`."""
    is_beside_gap = re.search(r"\d,\d[-+\deE]*[ \t;]+[-+\d]|\d[ \t;]+[-+]?\d+,\d", text)
    if is_beside_gap and not re.search(r"\d,[-+]?\d+,", text):
        return re.sub(r"(?<=\d),(?=\d)", ".", text)
    return re.sub(r'("[-+]?\d+),(\d[-+\deE]*")', r"\1.\2", text)
