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
_PIECE = re.compile(r".{1,65536}\S*", re.DOTALL)  # whole words, few enough to stay in the cache


@dataclass(frozen=True)
class Numbers:
    name: str
    values: Floats
    lines: Ints
    """The line of each value, from 1."""

    def __len__(self) -> int:
        return len(self.values)

    def width(self, index: int) -> int:
        """How many numbers are on the line of this one. 0 past the end."""
        if index >= len(self):
            return 0
        line = self.lines[index]
        return int(self.lines.searchsorted(line, "right") - self.lines.searchsorted(line))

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
    blanked = _blanked(text)
    if not (first := _FIRST_DATA.search(blanked)):
        raise GridformError(f"{path.name} holds no line of numbers, so it is not a patch file")
    start, first_line = first.start(), text.count("\n", 0, first.start()) + 1
    if text.find(",", start) >= 0 and text.find(".", start) < 0:
        blanked, start = _blanked(_with_decimal_points(text[start:])), 0
    pieces = _PIECE.findall(blanked, start)
    lines = _lines_of_words(pieces, first_line, path.name)
    values = np.concatenate([_values(piece) for piece in pieces if not piece.isspace()])
    numbers = Numbers(path.name, values, lines)
    for index in np.flatnonzero(~(np.abs(values) <= _LARGEST))[:1]:
        fault = "not a number" if np.isnan(values[index]) else "too large"
        raise numbers.error(index, f"{blanked[start:].split()[index][:20]!r} is {fault}")
    return numbers


def _values(text: str) -> Floats:
    """NaN for a word that is no number."""
    try:
        return np.loadtxt([text.replace("\n", " ")], comments=None, ndmin=1)
    except ValueError:
        return np.array([as_number(word) for word in text.split()], float)


def _lines_of_words(pieces: list[str], line: int, name: str) -> Ints:
    """(words,) the line of each that `str.split` would find, without a string for each."""
    lines, count = [], 0
    for piece in pieces:
        text = piece if piece.isascii() else re.sub(r"[^\S\n ]", " ", piece)
        codes = np.frombuffer(f" {text}".encode(), np.uint8)
        is_space = (codes - np.uint8(9) < 5) | (codes - np.uint8(28) < 5)  # 9 to 13, and 28 to 32
        starts, breaks = is_space[:-1] > is_space[1:], codes[1:] == ord("\n")
        if (count := count + int(np.count_nonzero(starts))) > MAX_NUMBERS:
            raise GridformError(f"{name} is over the limit of {MAX_NUMBERS:,} numbers")
        is_word = starts.take((starts | breaks).nonzero()[0])  # of words and breaks, in order
        words = is_word.nonzero()[0]
        lines.append(line + words - np.arange(len(words)))
        line += len(is_word) - len(words)
    return np.concatenate(lines)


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
