"""What hinting has to know of outlines: their stems, their form and their symmetry."""

import bisect
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .forms import Form, forms_of
from .shapes import SHORTEST_STEP, Shapes, line_length

_SCAN_STEP = 0.01  # ems
_FEWEST_LINES, _MOST_LINES = 8, 400
_NARROWEST_GAP = 0.01  # ems
_FEWEST_CROSSINGS = 4  # of scan lines: fewer may only graze a tip or a serif
_SYMMETRY = 0.025  # ems


class Stem(NamedTuple):
    """A stroke that crosses an axis squarely, from `low` to `high` along that axis."""

    low: float
    high: float
    lines: frozenset[int]
    """The scan lines that found it. With none it is a blank band, as under an accent."""


class _Strokes(NamedTuple):
    """Spans in order of shape, and then of their starts."""

    starts: Floats
    stops: Floats
    lines: Ints


class Profile(NamedTuple):
    """One shape along one axis."""

    low: float
    high: float
    stems: list[Stem]
    strokes: _Strokes
    own: tuple[int, int]
    """The first of the `strokes` that is this shape's, and the one after its last."""

    def most_strokes(self, low: float, high: float) -> int:
        """How many strokes stand side by side between `low` and `high`, or 1 if fewer do."""
        starts, stops, lines = self.strokes
        first = bisect.bisect_left(starts.data, low, *self.own)
        within = slice(first, bisect.bisect(starts.data, high, *self.own))
        if high <= low or within.stop - first < 2 * _FEWEST_CROSSINGS:
            return 1
        if len(inside := lines[within][stops[within] <= high]) < 2 * _FEWEST_CROSSINGS:
            return 1
        counts = np.bincount(inside, minlength=_FEWEST_CROSSINGS)
        return max(sorted(counts.tolist())[-_FEWEST_CROSSINGS], 1)


class Scan:
    """Shapes as close lines find them, along x and then along y."""

    def __init__(self, shapes: Shapes) -> None:
        self._count, (low, high) = len(shapes.counts), shapes.bounds()
        self._sides = low.T.ravel().tolist(), high.T.ravel().tolist()
        bottoms, heights = low.T[::-1].ravel(), (high - low).T[::-1].ravel()
        wanted = (heights / _SCAN_STEP).astype(int)
        counts = np.minimum(np.maximum(wanted, _FEWEST_LINES), _MOST_LINES)
        self._steps = np.maximum(heights / counts, SHORTEST_STEP)
        self._lines_each = max(counts.tolist()) + 1
        firsts = bottoms + self._steps / 2
        self._spans = shapes.both_ways().scan(firsts, self._lines_each, self._steps)
        shape, line, start, stop, _ = self._spans
        end = shape.searchsorted(self._count)
        lines = shape[:end] * self._lines_each + line[:end]
        self._along_x = shape[:end], lines, start[:end], stop[:end]

    def forms(self) -> list[Form]:
        return forms_of(*self._along_x[1:], self._count, self._lines_each)

    def symmetries(self) -> list[bool]:
        """Whether the left half of each mirrors the right, as in "A" and "o"."""
        shape, line, start, stop = self._along_x
        left, right = np.full(self._count, np.inf), np.full(self._count, -np.inf)
        np.minimum.at(left, shape, start)
        np.maximum.at(right, shape, stop)
        # Each line's spans from the right, with the lines still in order.
        counts = np.bincount(line)
        mirrored = (2 * counts.cumsum() - counts - 1).take(line) - np.arange(len(line))
        matches = (
            abs(start + stop.take(mirrored) - left.take(shape) - right.take(shape)) < _SYMMETRY
        )
        matched, total = (np.bincount(shape, w, self._count) for w in (matches, None))
        return (matched > 0.97 * total).tolist()

    def profiles(self, widest: Sequence[float], steepest: Sequence[float]) -> list[list[Profile]]:
        """For each axis, where stems are narrower than `widest` and slope less than `steepest`."""
        shape, line, start, stop, slopes = self._spans
        widths, steeps = np.array([widest, steepest]).repeat(self._count, axis=1)
        is_stem = np.maximum(*abs(slopes)) < (steeps * self._steps).take(shape)
        is_stem &= stop - start < widths.take(shape)
        offsets = shape * line_length(stop)
        order = (start + offsets).argsort(kind="stable")
        every = _Strokes(start.take(order), stop.take(order), line.take(order))
        chosen = is_stem.take(order).nonzero()[0]
        ends = shape.searchsorted(np.arange(len(widths) + 1))
        upright = _Strokes(*(values.take(chosen) for values in every))
        stems = list(_stems(upright, chosen.searchsorted(ends).tolist(), widths.tolist()))
        for index, band in _blank_bands(every, shape, offsets):
            stems[index].append(band)
        profiles = [
            Profile(low, high, sorted(own), every, spans)
            for low, high, own, spans in zip(
                *self._sides, stems, itertools.pairwise(ends.tolist()), strict=True
            )
        ]
        return [profiles[: self._count], profiles[self._count :]]


def _stems(spans: _Strokes, ends: list[int], widests: list[float]) -> Iterator[list[Stem]]:
    """Of each shape. Spans that start together make one. Of two that overlap, the longer stays."""
    starts, stops, lines = (values.data for values in spans)  # whose items are plain numbers
    for (first, last), widest in zip(itertools.pairwise(ends), widests, strict=True):
        found = []
        while first < last:
            end = bisect.bisect_left(starts, starts[first] + widest / 6, first + 1, last)
            if end - first > 1:
                found.append(slice(first, end))
            first = end
        kept: list[Stem] = []
        for group in sorted(found, key=lambda group: group.start - group.stop):
            low, high = _middle(starts[group]), _middle(sorted(stops[group]))
            if all(max(low - stem.high, stem.low - high) > _NARROWEST_GAP for stem in kept):
                kept.append(Stem(low, high, frozenset(lines[group])))
        yield kept


def _middle(rising: Sequence[float]) -> float:
    return (rising[(len(rising) - 1) // 2] + rising[len(rising) // 2]) / 2


def _blank_bands(spans: _Strokes, shape: Ints, offsets: Floats) -> Iterator[tuple[int, Stem]]:
    """Each with the number of its shape. The `offsets` of the spans lay the shapes end to end."""
    reach = np.maximum.accumulate(spans.stops + offsets) + _NARROWEST_GAP
    is_past_gap = ((spans.starts + offsets)[1:] > reach[:-1]) & (shape[1:] == shape[:-1])
    for at in (is_past_gap.nonzero()[0] + 1).tolist():
        low = spans.stops[shape.searchsorted(shape[at]) : at].max()
        yield int(shape[at]), Stem(float(low), float(spans.starts[at]), frozenset())
