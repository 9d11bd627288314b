"""Fits an outline to the pixel grid, so that strokes are even and gaps stay open.

Each axis is stretched piece by piece until the sides of the glyph's stems lie between pixels.
"""

import itertools
import statistics
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .mending import form_of
from .metrics import LEGIBLE_ROWS, OVERSHOOT, Metrics, rounded
from .outlines import Spans, scan, sheared, transposed

_SCAN_STEP = 0.01  # ems
_SHORTEST_ARM = 0.06  # ems
_NARROWEST_GAP = 0.01  # ems
_WIDEST_STEM = 1.7  # times the font's usual stem
_STEEPEST_SIDE = 0.25, 0.45  # slope of a stem's sides, for each axis: the spine of an "s" is one
_SYMMETRY = 0.025  # ems


class _Stem(NamedTuple):
    """A stroke that crosses an axis squarely, from `low` to `high` along that axis."""

    low: float
    high: float
    lines: frozenset[int]
    """The scan lines that found it. With none it is a blank band, as under an accent."""


class _Piece(NamedTuple):
    """A stem or a gap: the pixels that it should get, and the fewest that keep it visible."""

    wanted: float
    least: int
    is_stem: bool = False


class Fitting:
    """One glyph's way from ems to pixels."""

    def __init__(self, segments: Floats, metrics: Metrics) -> None:
        self._upright = sheared(segments, -metrics.slant)
        self._slant = 0 if metrics.is_cramped else metrics.slant
        across, up = _survey(self._upright), _survey(transposed(self._upright))
        self.form = form_of(*across[:3])
        self.is_symmetric = not self._slant and _is_symmetric(across)
        self._x_knots, self._x_pieces = _cut(
            self._upright[..., 0], across, metrics, 0, self.form.is_intricate
        )
        knots, pieces = _cut(self._upright[..., 1], up, metrics, 1, self.form.is_intricate)
        self._y = np.interp(self._upright[..., 1], knots, _levels(knots, pieces, metrics))

    def segments(self, roominess: float = 0) -> Floats:
        """In pixels, with the baseline at y = 0. Each gap is made `roominess` pixels wider."""
        # Each piece is rounded alone, so that a symmetrical letter stays symmetrical.
        sizes = (
            rounded(max(wanted, least) + roominess * (least > 0 and not is_stem))
            for wanted, least, is_stem in self._x_pieces
        )
        x = np.interp(self._upright[..., 0], self._x_knots, [0, *itertools.accumulate(sizes)])
        return sheared(np.stack([x, self._y], axis=-1), self._slant)


def _survey(segments: Floats) -> Spans:
    bottom, top = segments[..., 1].min(), segments[..., 1].max()
    count = int(np.clip((top - bottom) / _SCAN_STEP, 8, 400))
    return scan(segments, bottom + (np.arange(count) + 0.5) * ((top - bottom) / count))


def _is_symmetric(spans: Spans) -> bool:
    """Whether the left half mirrors the right, as in "A" and "o"."""
    if not len(spans.line):
        return False
    mirrored = np.lexsort((-spans.start, spans.line))
    strays = abs(spans.start + spans.stop[mirrored] - spans.start.min() - spans.stop.max())
    return bool((strays < _SYMMETRY).mean() > 0.97)


def _cut(
    coordinates: Floats, spans: Spans, metrics: Metrics, axis: int, is_intricate: bool
) -> tuple[list[float], list[_Piece]]:
    """Cuts an axis at the sides of its stems, into n + 1 knots and the n pieces between them."""
    stems = sorted(_stems(spans, metrics.stems[axis] * _WIDEST_STEM, axis) + _blank_bands(spans))
    scale, bold = metrics.rows * (1 if axis else metrics.widening), metrics.boldness[axis]

    def thickness(stem: _Stem) -> int:
        if not stem.lines:
            return max(1, rounded((stem.high - stem.low) * scale)) + bold
        return metrics.thickness(axis, stem.high - stem.low)

    knots, pieces = [float(coordinates.min())], []
    for before, after in itertools.pairwise([None, *stems, None]):
        low, high = knots[-1], after.low if after else float(coordinates.max())
        wanted = (high - low) * scale
        if before and after and before.lines and after.lines:
            # What rounding takes from a stem goes to the gaps beside it.
            wanted += sum((s.high - s.low) * scale - thickness(s) for s in (before, after)) / 2
            gaps = int(not before.lines.isdisjoint(after.lines))
        else:
            gaps = 0
        least = max(gaps, high - low > _SHORTEST_ARM, not stems)
        if not axis and metrics.rows >= LEGIBLE_ROWS and not is_intricate:
            strokes = _most_strokes(spans, low, high)
            if strokes > 1:  # as in "w" and "M"
                gaps, least = strokes - 1 + gaps, 2 * strokes - 1
                odd = metrics.thickness(0, metrics.stems[0]) % 2  # a point as wide as a stroke
                wanted = 2 * rounded((max(wanted, least) - odd) / 2) + odd
        pieces.append(_Piece(wanted + bold * gaps, least + bold * gaps))
        knots.append(high)
        if after:
            pieces.append(_Piece(thickness(after), 1, is_stem=True))
            knots.append(after.high)
    return knots, pieces


def _stems(spans: Spans, widest: float, axis: int) -> list[_Stem]:
    """Of two that overlap, the longer is kept."""
    found = (abs(spans.slopes).max(axis=0) < _STEEPEST_SIDE[axis]) & (
        spans.stop - spans.start < widest
    )
    fields = (values[found].tolist() for values in (spans.start, spans.stop, spans.line))
    groups: list[list[tuple[float, float, int]]] = []
    for span in sorted(zip(*fields, strict=True)):
        if groups and span[0] < groups[-1][0][0] + widest / 6:
            groups[-1].append(span)
        else:
            groups.append([span])
    kept: list[_Stem] = []
    for group in sorted(groups, key=len, reverse=True):
        lows, highs, lines = zip(*group, strict=True)
        stem = _Stem(statistics.median(lows), statistics.median(highs), frozenset(lines))
        if len(group) > 1 and all(
            max(stem.low - s.high, s.low - stem.high) > _NARROWEST_GAP for s in kept
        ):
            kept.append(stem)
    return kept


def _blank_bands(spans: Spans) -> list[_Stem]:
    starts, stops = np.sort(spans.start)[1:], np.sort(spans.stop)[:-1]
    return [
        _Stem(stops[i], starts[i], frozenset())
        for i in np.flatnonzero(starts > stops + _NARROWEST_GAP)
    ]


def _most_strokes(spans: Spans, low: float, high: float) -> int:
    """How many strokes stand side by side between `low` and `high`."""
    counts = np.bincount(spans.line[(spans.start >= low) & (spans.stop <= high)], minlength=4)
    return int(np.sort(counts)[-4])  # a few lines may graze a tip or a serif


def _levels(knots: list[float], pieces: list[_Piece], metrics: Metrics) -> list[int]:
    """The best compromise between the font's zones and the pieces, by dynamic programming."""
    heights, levels = list(metrics.zones), list(metrics.zones.values())
    paths: dict[int, tuple[float, list[int]]] = {}  # cost and levels, by the last of those
    for index, knot in enumerate(knots):
        zone = min(heights, key=lambda height: abs(height - knot))
        if abs(zone - knot) < OVERSHOOT:
            target, weight = float(metrics.zones[zone]), 30.0 if zone == 0 else 8.0
        else:
            beyond = knot - min(max(knot, heights[0]), heights[-1])
            target, weight = float(np.interp(knot, heights, levels)) + beyond * metrics.rows, 0.5
        extended = {}
        for level in range(rounded(target) - 2, rounded(target) + 3):
            options = (
                (cost + _misfit(pieces[index - 1], level - last), path)
                for last, (cost, path) in paths.items()
            )
            cost, path = min(options, default=(0.0, []))
            extended[level] = cost + weight * (level - target) ** 2, [*path, level]
        paths = extended
    return min(paths.values())[1]


def _misfit(piece: _Piece, size: int) -> float:
    if size < piece.least:
        return 1000 if size < 0 or piece.is_stem else 7 * (piece.least - size)
    return (3 if piece.is_stem else 0.2) * (size - piece.wanted) ** 2
