"""Fits an outline to the pixel grid, so that strokes are even and gaps stay open.

Each axis is stretched piece by piece until the sides of the glyph's stems lie between pixels.
"""

import itertools
import math
import statistics
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .outlines import MEASURED, Spans, Typeface, scan, sheared, transposed

# Lengths are in ems.
_SCAN_STEP = 1 / 100
_OVERSHOOT = 0.025  # round letters pass a zone by up to this
_WIDEST_STEM = 1.7  # times the font's usual stem
_UPRIGHT = 0.25  # dx/dy of a side that still counts as a stem's
_LEAST_ROWS_FOR_LEGIBILITY = 7


class Stem(NamedTuple):
    """A stroke that crosses an axis squarely, from `low` to `high` along that axis."""

    low: float
    high: float
    lines: frozenset[int]
    """The scan lines that found it."""


class Grid(NamedTuple):
    """What all the glyphs of a font share at one size."""

    rows: int
    boldness: tuple[int, int]
    """Pixels that will be added to strokes afterwards, along x and y. Gaps leave room for them."""
    slant: float
    stems: tuple[float, float]
    """Usual thickness of a stroke along x and along y, in ems."""
    zones: dict[float, int]
    """Descender, baseline, x-height, cap height and ascender: from ems to pixels, rising."""

    def thickness(self, axis: int, ems: float) -> int:
        """Pixels for a stroke. Those that are nearly the usual one all come out the same."""
        usual = self.stems[axis] * self.rows
        return max(1, _rounded(usual) + int((ems * self.rows - usual) * 1.2))


def grid_for(typeface: Typeface, rows: int, boldness: int) -> Grid:
    cap, small, tall, deep = (typeface.outlines[letter].segments for letter in MEASURED)
    cap_height, x_height, ascender = (float(s[..., 1].max()) for s in (cap, small, tall))
    descender = float(deep[..., 1].min())

    across = scan(tall, np.linspace(0.3, 0.7, 5) * ascender)
    slant = float(np.median(across.slopes)) if len(across.line) else 0.0
    slant = slant if 0.05 < abs(slant) < 0.6 else 0.0
    upright = sheared(cap, -slant)
    bar = scan(transposed(upright), upright[..., 0].mean(keepdims=True).ravel())
    stems = _thickness_of(across), min(_thickness_of(bar), _thickness_of(across))

    # An "e" needs three strokes and two gaps, and a capital or an "h" has to rise above it.
    legible = rows >= _LEAST_ROWS_FOR_LEGIBILITY
    zones = {0.0: 0}
    if descender < -2 * _OVERSHOOT:
        zones[descender] = min(_rounded(descender * rows), -2 if legible else 0)
    below = 0.0
    for height in sorted((x_height, cap_height, ascender)):
        if height > below + _OVERSHOOT:
            least = (zones[below] + (below < cap_height - _OVERSHOOT) if below else 5) * legible
            zones[height] = max(_rounded(height * rows + 0.1), zones[below], least, 1)
            below = height
    return Grid(rows, (boldness, boldness // 2), slant, stems, dict(sorted(zones.items())))


def fitted(segments: Floats, grid: Grid) -> Floats:
    """`segments` in pixels, with the baseline at y = 0."""
    upright = sheared(segments, -grid.slant)
    result = np.empty_like(upright)
    for axis, place in enumerate((_place_columns, _place_rows)):
        knots, pieces = _pieces(transposed(upright) if axis else upright, grid, axis)
        result[..., axis] = np.interp(upright[..., axis], knots, place(knots, pieces, grid))
    return sheared(result, grid.slant)


class _Piece(NamedTuple):
    """A stem or a gap: the pixels that it should get, and the fewest that keep it visible."""

    wanted: float
    least: int
    is_stem: bool = False


def _pieces(segments: Floats, grid: Grid, axis: int) -> tuple[list[float], list[_Piece]]:
    """Cuts the x range of `segments` at the sides of its stems: n + 1 knots, n pieces."""
    (left, bottom), (right, top) = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    step = min(_SCAN_STEP, (top - bottom) / 8 + 1e-9)
    spans = scan(segments, np.arange(bottom + step / 2, top, step))
    stems = _stems(spans, grid.stems[axis] * _WIDEST_STEM)
    rows, bold = grid.rows, grid.boldness[axis]

    def excess(stem: Stem | None) -> float:
        """What rounding takes from a stem goes to the gaps beside it."""
        ems = stem.high - stem.low if stem else 0
        return ems * rows - grid.thickness(axis, ems) if stem else 0

    knots, pieces = [float(left)], []
    for before, after in itertools.pairwise([None, *stems, None]):
        low, high = knots[-1], after.low if after else float(right)
        if before and after:
            facing = not before.lines.isdisjoint(after.lines)
            wanted = (high - low) * rows + (excess(before) + excess(after)) / 2 + bold * facing
            pieces.append(_Piece(wanted, (1 + bold) * facing))
        elif before or after:  # an arm or a serif
            pieces.append(_Piece((high - low) * rows, int(high - low > 0.06)))
        else:
            pieces.append(_Piece((high - low) * rows + bold, 1))
        knots.append(high)
        if after:
            pieces.append(_Piece(grid.thickness(axis, after.high - after.low), 1, is_stem=True))
            knots.append(after.high)
    return knots, pieces


def _stems(spans: Spans, widest: float) -> list[Stem]:
    """From low to high. Of two that overlap, the longer is kept."""
    found = (abs(spans.slopes).max(axis=0) < _UPRIGHT) & (spans.stop - spans.start < widest)
    groups: list[list[tuple[float, float, int]]] = []
    fields = (values[found].tolist() for values in (spans.start, spans.stop, spans.line))
    for span in sorted(zip(*fields, strict=True)):
        if groups and span[0] < groups[-1][0][0] + widest / 6:
            groups[-1].append(span)
        else:
            groups.append([span])
    kept: list[Stem] = []
    for group in sorted(groups, key=len, reverse=True):
        lows, highs, lines = zip(*group, strict=True)
        stem = Stem(statistics.median(lows), statistics.median(highs), frozenset(lines))
        if len(group) > 1 and all(stem.low >= s.high or stem.high <= s.low for s in kept):
            kept.append(stem)
    return sorted(kept)


def _place_columns(knots: list[float], pieces: list[_Piece], grid: Grid) -> list[int]:
    """Each piece is rounded alone, so that a symmetrical letter stays symmetrical."""
    sizes = (max(_rounded(piece.wanted), piece.least) for piece in pieces)
    return list(itertools.accumulate(sizes, initial=_rounded(knots[0] * grid.rows)))


def _place_rows(knots: list[float], pieces: list[_Piece], grid: Grid) -> list[int]:
    """The best compromise between the font's zones and the pieces, by dynamic programming."""
    heights, levels = list(grid.zones), list(grid.zones.values())
    paths: dict[int, tuple[float, list[int]]] = {}  # by the level of their last knot
    for index, knot in enumerate(knots):
        zone = min(heights, key=lambda height: abs(height - knot))
        if abs(zone - knot) < _OVERSHOOT:
            target, weight = float(grid.zones[zone]), 30.0 if zone == 0 else 8.0
        else:
            beyond = knot - min(max(knot, heights[0]), heights[-1])
            target, weight = float(np.interp(knot, heights, levels)) + beyond * grid.rows, 0.5
        extended = {}
        for level in range(_rounded(target) - 2, _rounded(target) + 3):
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


def _thickness_of(spans: Spans) -> float:
    widths = spans.stop - spans.start
    return min(float(np.median(widths)), 0.25) if len(widths) else 0.08


def _rounded(value: float) -> int:
    return math.floor(value + 0.5)
