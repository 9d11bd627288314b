"""The outlines of a font's glyphs."""

import functools
import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints

STROKE_LETTERS = "Hl"
"""Those from which a font's stroke widths and slant are taken."""
HEIGHT_LETTERS = "Hlxp"
"""Those from which its heights are taken."""

_MARK_GAP = 0.06  # ems
_NATIVE_SIZES = np.arange(4, 65)
_ON_GRID = 0.08  # pixels


class Outline(NamedTuple):
    """In ems, from the pen's place on the baseline."""

    segments: Floats
    """(n, 2, 2) start and end of each straight piece of the closed contours. A space has none."""
    advance: float

    @property
    def nbytes(self) -> int:
        return self.segments.nbytes


@dataclass(frozen=True, eq=False)
class Typeface:
    outlines: dict[str, Outline]
    """For the characters of a text, and for `STROKE_LETTERS` or all the `HEIGHT_LETTERS`."""
    key: Hashable = field(default_factory=object)
    """Equal only for the same font."""

    @property
    def is_monospaced(self) -> bool:
        advances = [sample.advance for sample in self._samples()]
        return max(advances) - min(advances) < 1e-3

    @functools.cached_property
    def native_rows(self) -> int:
        """Pixels to the em of a pixel font, or 0 for any other."""
        segments = np.concatenate([sample.segments for sample in self._samples()])
        if np.minimum(*abs(segments[:, 0] - segments[:, 1]).T).max() > 1e-3:
            return 0  # something slopes
        return min(_NATIVE_SIZES[is_on_grid(segments, _NATIVE_SIZES)].tolist(), default=0)

    def _samples(self) -> list[Outline]:
        return [self.outlines[letter] for letter in HEIGHT_LETTERS if letter in self.outlines]


def is_on_grid(segments: Floats, rows: Ints | int) -> Bools:
    """Whether every segment runs along a line between pixels, at each of some sizes."""
    starts, ends = np.multiply.outer(segments.transpose(1, 2, 0), rows)
    lines = starts.round()
    strays = np.maximum(abs(starts - lines), abs(ends - lines))
    return np.minimum(*strays).max(axis=0) < _ON_GRID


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


def bounds(segments: Floats) -> Floats:
    """(2, 2) the lowest and the highest (x, y), which are zero if there is nothing."""
    starts = segments[:, 0].T.copy() if len(segments) else np.zeros((2, 1))
    return np.array([starts.min(axis=1), starts.max(axis=1)])
