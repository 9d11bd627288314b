"""What hinting has to know of outlines: their stems, their form and their symmetry."""

import bisect
import collections
import itertools
import statistics
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from .forms import Form, forms_of
from .shapes import SHORTEST_STEP, Shapes, line_length

_SCAN_STEP = 0.01  # ems
_FEWEST_LINES, _MOST_LINES = 8, 400
_NARROWEST_GAP = 0.01  # ems
_SYMMETRY = 0.025  # ems


class Stem(NamedTuple):
    """A stroke that crosses an axis squarely, from `low` to `high` along that axis."""

    low: float
    high: float
    lines: frozenset[int]
    """The scan lines that found it. With none it is a blank band, as under an accent."""


class _Strokes(NamedTuple):
    """The spans of one shape, in order of their starts."""

    starts: list[float]
    stops: list[float]
    lines: list[int]


class Profile(NamedTuple):
    """One shape along one axis."""

    low: float
    high: float
    stems: list[Stem]
    strokes: _Strokes

    def most_strokes(self, low: float, high: float) -> int:
        """How many strokes stand side by side between `low` and `high`."""
        starts, stops, lines = self.strokes
        within = range(bisect.bisect_left(starts, low), bisect.bisect_right(starts, high))
        if len(inside := [lines[i] for i in within if stops[i] <= high]) < 4:
            return 0
        counts = collections.Counter(inside)
        return sorted([0, 0, 0, 0, *counts.values()])[-4]  # a few lines may graze a tip or a serif


class Scan:
    """Shapes as close horizontal lines find them."""

    def __init__(self, shapes: Shapes) -> None:
        low, high = shapes.bounds()
        self._count, self._sides = len(low), (low[:, 0].tolist(), high[:, 0].tolist())
        heights = high[:, 1] - low[:, 1]
        counts = (heights / _SCAN_STEP).clip(_FEWEST_LINES, _MOST_LINES).astype(int)
        self._steps = np.maximum(heights / counts, SHORTEST_STEP)
        self._lines_each = int(counts.max()) + 1
        self._spans = shapes.scan(low[:, 1] + self._steps / 2, self._lines_each, self._steps)
        self._line = self._spans.shape * self._lines_each + self._spans.line

    def forms(self) -> list[Form]:
        spans = self._spans
        return forms_of(self._line, spans.start, spans.stop, self._count, self._lines_each)

    def symmetries(self) -> list[bool]:
        """Whether the left half of each mirrors the right, as in "A" and "o"."""
        shape, _, start, stop, _ = self._spans
        left, right = np.full(self._count, np.inf), np.full(self._count, -np.inf)
        np.minimum.at(left, shape, start)
        np.maximum.at(right, shape, stop)
        # Each line's spans from the right, with the lines still in order.
        mirrored = len(shape) - 1 - self._line[::-1].argsort(kind="stable")
        matches = abs(start + stop[mirrored] - left[shape] - right[shape]) < _SYMMETRY
        matched, total = (np.bincount(shape, w, self._count) for w in (matches, None))
        return (matched > 0.97 * total).tolist()

    def profiles(self, widest: float, steepest: float) -> Iterator[Profile]:
        """Stems are narrower than `widest`, and their sides slope by less than `steepest`."""
        shape, _, start, stop, slopes = self._spans
        is_stem = np.maximum(*abs(slopes)) < steepest * self._steps[shape]
        is_stem &= stop - start < widest
        order = (start + shape * line_length(stop)).argsort(kind="stable")
        every = self._split(order)
        upright = self._split(order[is_stem[order]])
        for low, high, strokes, candidates in zip(*self._sides, every, upright, strict=True):
            stems = sorted(_stems(candidates, widest) + _blank_bands(strokes))
            yield Profile(low, high, stems, strokes)

    def _split(self, chosen: Ints) -> list[_Strokes]:
        shape, line, start, stop, _ = self._spans
        starts, stops, lines = (values[chosen].tolist() for values in (start, stop, line))
        ends = shape[chosen].searchsorted(np.arange(self._count + 1)).tolist()
        return [_Strokes(starts[a:b], stops[a:b], lines[a:b]) for a, b in itertools.pairwise(ends)]


def _stems(spans: _Strokes, widest: float) -> list[Stem]:
    """Spans that start together make a stem. Of two that overlap, the longer is kept."""
    starts, stops, lines = spans
    found, first = [], 0
    while first < len(starts):
        end = bisect.bisect_left(starts, starts[first] + widest / 6, first + 1)
        if end - first > 1:
            found.append(slice(first, end))
        first = end
    kept: list[Stem] = []
    for group in sorted(found, key=lambda group: group.start - group.stop):
        low, high = statistics.median(starts[group]), statistics.median(stops[group])
        if all(max(low - stem.high, stem.low - high) > _NARROWEST_GAP for stem in kept):
            kept.append(Stem(low, high, frozenset(lines[group])))
    return kept


def _blank_bands(spans: _Strokes) -> list[Stem]:
    gaps = zip(sorted(spans.stops), spans.starts[1:], strict=False)
    return [Stem(low, high, frozenset()) for low, high in gaps if high > low + _NARROWEST_GAP]
