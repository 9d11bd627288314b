"""Fits outlines to the pixel grid, so that strokes are even and gaps stay open.

Each axis is stretched piece by piece until the sides of a glyph's stems lie between pixels.
"""

import bisect
import itertools
import math
import operator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .forms import Form
from .metrics import LEGIBLE_ROWS, OVERSHOOT, Metrics, rounded
from .shapes import Shapes
from .stems import Profile, Scan, Stem

_SHORTEST_ARM = 0.06  # ems
_WIDEST_STEM = 1.7  # times the font's usual stem
_STEEPEST_SIDE = 0.25, 0.45  # slope of a stem's sides, for each axis: the spine of an "s" is one
_MOST_SHIFT = 2  # levels that a knot may move from the one that it wants


class _Piece(NamedTuple):
    """A stem or a gap: the pixels that it should get, and the fewest that keep it visible."""

    wanted: float
    least: int
    is_stem: bool = False
    is_counter: bool = False
    """Whether it parts two strokes that face each other, as the hook and the bar of an "f" do."""


class Fitting(NamedTuple):
    """One glyph's way from ems to pixels."""

    form: Form
    is_symmetric: bool
    x: Floats
    y: Floats
    """(2, n) of the ends of its upright segments, with y in pixels and x still in ems."""
    knots: list[float]
    pieces: list[_Piece]

    def segments(self, roominess: float) -> Floats:
        """Upright, in pixels, with the baseline at y = 0. Gaps are `roominess` pixels wider."""
        # Each piece is rounded alone, so that a symmetrical letter stays symmetrical.
        sizes = (
            rounded(max(wanted, least) + roominess * (least > 0 and not is_stem))
            for wanted, least, is_stem, _ in self.pieces
        )
        x = _stretched(self.x, self.knots, [0, *itertools.accumulate(sizes)])
        return np.array([x, self.y]).T


def fit(shapes: Shapes, metrics: Metrics) -> list[Fitting]:
    upright = shapes.sheared(-metrics.slant)
    scan = Scan(upright)
    profiles = scan.profiles([usual * _WIDEST_STEM for usual in metrics.stems], _STEEPEST_SIDE)
    fittings = []
    for segments, form, is_symmetric, across, up in zip(
        upright.each(), scan.forms(), scan.symmetries(), *profiles, strict=True
    ):
        is_legible = metrics.rows >= LEGIBLE_ROWS and not form.is_intricate
        knots, pieces = _cut(up, metrics, 1, is_legible=is_legible)
        y = _stretched(segments.T[1], knots, _levels(knots, pieces, metrics))
        knots, pieces = _cut(across, metrics, 0, is_legible=is_legible)
        is_mirrored = is_symmetric and not metrics.drawn_slant
        fittings.append(Fitting(form, is_mirrored, segments.T[0], y, knots, pieces))
    return fittings


def _stretched(values: Floats, knots: list[float], places: list[int]) -> Floats:
    return np.interp(values, knots, np.array(places, float))


def _cut(
    profile: Profile, metrics: Metrics, axis: int, *, is_legible: bool
) -> tuple[list[float], list[_Piece]]:
    """Cuts an axis at the sides of its stems, into n + 1 knots and the n pieces between them.

    A glyph that `is_legible` at this size gets room to keep its strokes apart.
    """
    scale, bold = metrics.rows * (1 if axis else metrics.widening), metrics.boldness[axis]

    def thickness(stem: Stem) -> int:
        if not stem.lines:
            return max(1, rounded((stem.high - stem.low) * scale)) + bold
        return metrics.thickness(axis, stem.high - stem.low)

    knots, pieces, stems = [profile.low], [], profile.stems
    sizes = [*map(thickness, stems)]
    losses = [(stem.high - stem.low) * scale - n for stem, n in zip(stems, sizes, strict=True)]
    for index, (before, after) in enumerate(itertools.pairwise([None, *stems, None])):
        low, high = knots[-1], after.low if after else profile.high
        wanted, gaps = (high - low) * scale, 0
        if before and after and before.lines and after.lines:
            # What rounding takes from a stem goes to the gaps beside it.
            wanted += (losses[index - 1] + losses[index]) / 2
            gaps = int(not before.lines.isdisjoint(after.lines))
        least = max(gaps, high - low > _SHORTEST_ARM, not stems)
        is_counter = is_legible and gaps > 0
        # Sloping strokes side by side, as in "w" and "M".
        if is_legible and not axis and (strokes := profile.most_strokes(low, high)) > 1:
            gaps, least = strokes - 1 + gaps, 2 * strokes - 1
            odd = metrics.thickness(0, metrics.stems[0]) % 2  # a point as wide as a stroke
            wanted = 2 * rounded((max(wanted, least) - odd) / 2) + odd
        pieces.append(_Piece(wanted + bold * gaps, least + bold * gaps, is_counter=is_counter))
        knots.append(high)
        if after:
            pieces.append(_Piece(sizes[index], 1, is_stem=True))
            knots.append(after.high)
    # Stems may overlap blank bands, and knots that turned back would tear the outline open.
    return list(itertools.accumulate(knots, max)), pieces


def _levels(knots: list[float], pieces: list[_Piece], metrics: Metrics) -> list[int]:
    """The best compromise between the font's zones and the pieces, by dynamic programming."""
    heights = list(metrics.zones)
    targets = [_target(knot, heights, metrics) for knot in knots]
    nearest = [rounded(target) for target, _ in targets]
    # A level that strains its knot by more than the nearest ones misfit cannot be on the best path.
    slack = sum(map(_misfit, pieces, map(operator.sub, nearest[1:], nearest)))
    choices = []
    for near, (target, weight) in zip(nearest, targets, strict=True):
        reach = math.sqrt((near - target) ** 2 + slack / weight) + 1e-9
        first, last = math.ceil(target - reach), math.floor(target + reach)
        levels = range(max(first, near - _MOST_SHIFT), min(last, near + _MOST_SHIFT) + 1)
        choices.append([(level, weight * (level - target) ** 2) for level in levels])
    if sum(map(len, choices)) == len(knots):
        return nearest
    best = [(strain, [level]) for level, strain in choices[0]]  # the paths that end at each level
    for piece, strains in zip(pieces, choices[1:], strict=True):
        paths, best = best, []
        for level, strain in strains:
            cost, path = min([(c + _misfit(piece, level - p[-1]), p) for c, p in paths])
            best.append((cost + strain, [*path, level]))
    return min(best)[1]


def _target(knot: float, heights: list[float], metrics: Metrics) -> tuple[float, float]:
    """The level that a knot wants, and how much. `heights` are those of the zones."""
    zones, after = metrics.zones, bisect.bisect(heights, knot)
    below, above = heights[max(after - 1, 0)], heights[min(after, len(heights) - 1)]
    zone = below if knot - below <= above - knot else above
    if abs(zone - knot) < OVERSHOOT:
        return zones[zone], 30 if zone == 0 else 8
    slope = (zones[above] - zones[below]) / (above - below) if above > below else metrics.rows
    return zones[below] + slope * (knot - below), 0.5


def _misfit(piece: _Piece, size: int) -> float:
    if size < piece.least:
        if size < 0 or piece.is_stem:
            return 1000
        # A counter is worth moving a stem out of its zone. Another gap is not.
        return (10 if piece.is_counter else 7) * (piece.least - size)
    return (3 if piece.is_stem else 0.2) * (size - piece.wanted) ** 2
