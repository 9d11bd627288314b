"""Glyph outlines, and where horizontal lines pass through their ink."""

import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, ranges

MEASURED = "Hxlp"
"""The letters from which a font's heights, stroke widths and slant are taken."""

_TOUCHING = 1e-5
_MARK_GAP = 0.06  # ems


class Outline(NamedTuple):
    """In ems, from the pen's place on the baseline."""

    segments: Floats
    """(n, 2, 2) start and end of each straight piece of the closed contours. A space has none."""
    advance: float

    @property
    def extent(self) -> Floats:
        """(2,) width and height of the ink."""
        low, high = bounds(self.segments)
        return high - low


@dataclass(frozen=True, eq=False)
class Typeface:
    outlines: dict[str, Outline]
    """For the characters of a text, and for `MEASURED`."""

    @property
    def nbytes(self) -> int:
        return sum(outline.segments.nbytes for outline in self.outlines.values())


class Spans(NamedTuple):
    """Stretches of ink, in order of line and then of x."""

    line: Ints
    start: Floats
    stop: Floats
    slopes: Floats
    """(2, spans) dx/dy of the outline at the start and at the stop."""


def is_mark(code: str) -> bool:
    """Whether it takes no room of its own, as an accent does."""
    return unicodedata.category(code) in ("Mn", "Me")


def combined(parts: list[Outline]) -> Outline:
    """A base with marks, each centred on it. Those above it are lifted clear."""
    segments, advance = parts[0]
    for mark, _ in parts[1:]:
        (left, _), (right, top) = bounds(segments)
        (mark_left, mark_bottom), (mark_right, _) = bounds(mark)
        lift = max(0, top + _MARK_GAP - mark_bottom) if mark_bottom > 0.4 else 0
        shift = (left + right - mark_left - mark_right) / 2, lift
        segments = np.concatenate([segments, mark + shift])
    return Outline(segments, advance)


def scan(segments: Floats, heights: Floats) -> Spans:
    """The ink along a line at each of the rising `heights`.

    Ink is where the winding number is not zero, so contours that overlap fill solid.
    """
    first, last = np.searchsorted(heights, segments[:, :, 1].T)
    crossed, line = ranges(np.minimum(first, last), abs(last - first))
    (x0, y0), (x1, y1) = segments.take(crossed, axis=0).transpose(1, 2, 0)
    slope = (x1 - x0) / (y1 - y0)
    x = x0 + slope * (heights[line] - y0)

    order = np.lexsort((x, line))
    turn = np.sign(y1 - y0)[order]
    winding = turn.cumsum()  # back to zero at the end of each line, as contours are closed
    enter, leave = order[winding == turn], order[winding == 0]
    apart = np.ones(len(enter) + 1, bool)  # contours that only touch make one span
    apart[1:-1] = (line[enter[1:]] > line[leave[:-1]]) | (x[enter[1:]] > x[leave[:-1]] + _TOUCHING)
    enter, leave = enter[apart[:-1]], leave[apart[1:]]
    return Spans(line[enter], x[enter], x[leave], slope[np.array([enter, leave])])


def bounds(segments: Floats) -> tuple[Floats, Floats]:
    """The lowest and the highest (x, y), which are zero if there is nothing."""
    starts = segments[:, 0].T.copy() if len(segments) else np.zeros((2, 1))
    return starts.min(axis=1), starts.max(axis=1)


def transposed(segments: Floats) -> Floats:
    """With x and y swapped, to scan along vertical lines."""
    return segments[..., ::-1]


def sheared(segments: Floats, slant: float) -> Floats:
    return segments + segments[..., 1:] * (slant, 0) if slant else segments
