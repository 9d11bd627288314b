"""Noticing numbers such as 1,250, in which the mark may group thousands and not start decimals."""

import re

import numpy as np

from ...core.arrays import Floats
from ...core.errors import GridformError
from ...core.terrain.elevation import USUAL_NO_DATA, Elevation
from ...core.terrain.units import DEGREES
from .cells import COMMENT_MARK

_COMMENT = re.compile(rf"^[ \t]*{COMMENT_MARK}.*", re.MULTILINE)
# By delimiter: what a text must hold to be worth a search, a cell, and the marks that may group.
_CELLS = {
    ",": ('"', r'"[ +-]*({}) *"', ","),
    ";": (".,", r'(?m)(?:^|;)[ \t"+-]*({})[ \t"]*(?=;|$)', ".,"),
}
_OTHER_CELLS = ",", r'(?<![^\s"|])[+-]?({})(?![^\s"|])', ","
_WITH_POINT = re.compile(r"(?<![\w.])\d+\.\d+(?![\w.])")
_NO_DATA = "|".join(f"{-value:,.0f}".replace(",", ".") for value in USUAL_NO_DATA)
_MARKERS = abs(np.array([999, *USUAL_NO_DATA], np.float32))  # of no-data
_HIGHEST = 30  # thousands, which no summit reaches even in feet
_LARGEST_FIRST = r"[3-9]\d|\d\d\d", r"\d\d", r"\d"  # from that, from 10, and any


class Thousands:
    """Is shown a whole file, block by block, since only a summit may reach a thousand."""

    def __init__(self, delimiter: str | None) -> None:
        self._signs, self._cell, self._marks = _CELLS.get(delimiter or "", _OTHER_CELLS)
        self._examples: dict[str, str] = {}  # by mark
        self._decimal_marks: set[str] = set()

    def see(self, text: str) -> None:
        if self._leans_decimal() or not any(sign in text for sign in self._signs):
            return
        for mark in set(self._marks) - self._decimal_marks:
            if mark in text:
                self._search(_COMMENT.sub("", text), mark)

    def settle(self) -> str:
        """A number that was taken for a decimal with no proof, or none. Refuses a toss-up."""
        # If one mark starts decimals, the other does not.
        if (example := self._doubtful()) and (self._decimal_marks or not self._leans_decimal()):
            raise _refusal(example)
        return example

    def _doubtful(self) -> str:
        examples = (n for mark, n in self._examples.items() if mark not in self._decimal_marks)
        return next(examples, "")

    def _leans_decimal(self) -> bool:
        """Between semicolons decimals are usual, and 12,500 is likely to be low ground."""
        example = self._doubtful()
        return bool(example) and ("." in self._marks or _value(example) >= 10)

    def _search(self, text: str, mark: str) -> None:
        def find(number: str) -> re.Match[str] | None:
            return re.search(self._cell.format(number.replace(",", f"[{mark}]")), text)

        if find(r"(?![1-9]\d?\d?,\d\d\d\b)\d+,\d+"):
            self._decimal_marks.add(mark)
            return
        matches = (find(rf"(?!{_NO_DATA})(?:{whole}),\d+") for whole in _LARGEST_FIRST)
        if found := next(filter(None, matches), None):
            self._examples[mark] = found[1]
            if "." not in self._marks and _WITH_POINT.search(text):
                self._decimal_marks.add(".")


def with_doubt(elevation: Elevation, example: str) -> Elevation:
    """Judges what `Thousands.settle` gave by the heights: 987 does not lie beside 1.012."""
    heights = elevation.heights
    some_rows = heights[:: 1 + len(heights) // 8]  # which settle most files
    if _are_decimals(_fractional(some_rows)) or _are_decimals(marked := _fractional(heights)):
        return elevation
    if not example:
        _refuse_grouping_points(marked, heights)
        return elevation
    is_high_ground = not elevation.cell and _value(example) >= _HIGHEST
    if is_high_ground or (elevation.unit == DEGREES and not marked.size):
        return elevation
    if (marked.size or _value(example) < 10) and _hundreds(heights).size:
        raise _refusal(example)
    return elevation.warning(
        f"{example!r} was read as a decimal. If it is thousands, save the file with plain numbers"
    )


def _refuse_grouping_points(marked: Floats, heights: Floats) -> None:
    """Nearly every file has points, so it takes ground that climbs from 800 on through 1.200."""
    thousandths = np.rint(marked * 1000)
    telling = marked[(thousandths % 10 > 0) & (thousandths < 1200)]
    has_three_decimals = telling.size and abs(marked * 1000 - thousandths).max() < 0.01
    if has_three_decimals and np.count_nonzero(abs(_hundreds(heights) - 900) < 100) > 1:
        raise _refusal(f"{telling[0]:.3f}")


def _value(example: str) -> float:
    return float(example.replace(",", "."))


def _fractional(heights: Floats) -> Floats:
    """The sizes of those that are not whole."""
    sizes = abs(heights[heights > np.floor(heights)])
    return sizes[~np.isin(sizes, _MARKERS / 1000)]


def _are_decimals(sizes: Floats) -> bool:
    return bool(((sizes < 1) | (sizes >= _HIGHEST)).any())


def _hundreds(heights: Floats) -> Floats:
    """The different sizes from 100 up."""
    return np.setdiff1d(abs(heights[abs(heights) >= 100]), _MARKERS)


def _refusal(example: str) -> GridformError:
    return GridformError(
        f"{example!r} could be a decimal or a thousand. Save it with plain numbers"
    )
