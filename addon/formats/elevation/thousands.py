"""Noticing numbers such as 1,250, in which the mark may group thousands and not start decimals."""

import re

import numpy as np

from ...core.elevation import Elevation
from ...core.errors import GridformError
from .cells import COMMENT_MARK

_COMMENT = re.compile(rf"^[ \t]*{COMMENT_MARK}.*", re.MULTILINE)
# By delimiter: what a text must hold to be worth a search, a cell, and the marks in it.
_CELLS = {
    ",": ('"', r'"[ +-]*({}) *"', ","),
    ";": (".,", r'(?m)(?:^|;)[ \t"+-]*({})[ \t"]*(?=;|$)', "[.,]"),
}
_OTHER_CELLS = ",", r'(?<![^\s"|])[+-]?({})(?![^\s"|])', ","
_NO_DATA = r"(?:32.76[78]|99.999)\b"
_UNDER_30_000 = r"(?:[1-9]|[12]\d).\d{3}\b"  # which no summit reaches, even in feet


class Thousands:
    """Is shown a whole file, block by block, since only a summit may reach a thousand."""

    def __init__(self, delimiter: str | None) -> None:
        self._signs, cell, mark = _CELLS.get(delimiter or "", _OTHER_CELLS)
        self._grouped = re.compile(cell.format(rf"(?!{_NO_DATA})\d+{mark}\d+"))
        self._tens = re.compile(cell.format(rf"[12]\d{mark}\d+"))
        self._decimal = re.compile(cell.format(rf"(?!{_NO_DATA}|{_UNDER_30_000})\d+{mark}\d+"))
        self._example, self._is_decimal = "", False
        # Between semicolons decimal commas are usual, and 12,500 is likely to be low ground.
        self._leans_decimal = delimiter == ";"

    def see(self, text: str) -> None:
        if self._is_decimal or not any(sign in text for sign in self._signs):
            return
        text = _COMMENT.sub("", text)
        self._is_decimal = bool(self._decimal.search(text))
        if not self._is_decimal and (found := self._grouped.search(text)):
            self._example = self._example or found[1]
            self._leans_decimal = self._leans_decimal or bool(self._tens.search(text))

    def settle(self) -> str:
        """A number that was taken for a decimal with no proof, or none. Refuses a toss-up."""
        if self._is_decimal:
            return ""
        if self._example and not self._leans_decimal:
            raise _refusal(self._example)
        return self._example


def with_doubt(elevation: Elevation, example: str) -> Elevation:
    """Judges what `Thousands.settle` gave by the heights: 987 does not lie beside 1.012."""
    if not example:
        return elevation
    heights = abs(elevation.without_usual_no_data().heights)
    if (heights >= 100).any() and (heights > np.floor(heights)).any():
        raise _refusal(example)
    return elevation.warning(
        f"{example!r} was read as a decimal. If it is thousands, save the file with plain numbers"
    )


def _refusal(example: str) -> GridformError:
    return GridformError(
        f"{example!r} could be a decimal or a thousand. Save it with plain numbers"
    )
