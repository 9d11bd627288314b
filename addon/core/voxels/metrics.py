"""What all the glyphs of a font share at one size: heights, stroke widths and slant."""

import math
import statistics
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .outlines import MEASURED, Spans, Typeface, scan, sheared, transposed

OVERSHOOT = 0.025
"""Round letters pass the baseline and the other zones by up to this many ems."""
LEGIBLE_ROWS = 7
"""From this size up, letters are enlarged as far as it takes to keep them apart."""

_NATIVE_SIZES = np.arange(4, 65)
_ON_GRID = 0.08  # pixels
_STEM_PITCH = 0.25  # ems from one stem of an "m" to the next, roughly


class Metrics(NamedTuple):
    rows: int
    boldness: tuple[int, int]
    """Pixels that will be added to strokes afterwards, along x and y. Gaps leave room for them."""
    slant: float
    stems: tuple[float, float]
    """Usual thickness of a stroke along x and along y, in ems."""
    zones: dict[float, int]
    """Descender, baseline, x-height, cap height and ascender: from ems to pixels, rising."""
    widening: float
    """Letters that are cramped, or were made taller, are made wider."""
    is_cramped: bool
    """Whether a slant and the joins of a script would only blur letters, and so are left out."""
    is_monospaced: bool
    native_rows: int
    """Pixels to the em of a pixel font, if `rows` is a multiple of that. Otherwise 0."""

    def thickness(self, axis: int, ems: float) -> int:
        """Pixels for a stroke. Those that are nearly the usual one all come out the same."""
        usual = self.stems[axis] * self.rows
        return max(1, rounded(usual) + int((ems * self.rows - usual) * 1.2))


def measure(typeface: Typeface, rows: int, boldness: int) -> Metrics:
    samples = [typeface.outlines[letter] for letter in MEASURED]
    cap, small, tall, deep = (sample.segments for sample in samples)
    cap_height, x_height, ascender = (float(s[..., 1].max()) for s in (cap, small, tall))

    stem = scan(tall, np.linspace(0.3, 0.7, 5) * ascender)
    slant = statistics.median(stem.slopes.ravel().tolist()) if len(stem.line) else 0.0
    slant = slant if 0.05 < abs(slant) < 0.6 else 0.0
    upright = sheared(cap, -slant)
    bar = scan(transposed(upright), upright[..., 0].mean(keepdims=True).ravel())
    stems = _thickness_of(stem), min(_thickness_of(bar), _thickness_of(stem))

    zones = _zones(rows, float(deep[..., 1].min()), x_height, cap_height, ascender)
    stretch = zones[x_height] / (x_height * rows) if x_height > 0.3 and x_height in zones else 1
    is_cramped = (_STEM_PITCH - min(stems[0], 0.16)) * rows < 1.5
    native = native_rows(typeface)
    return Metrics(
        rows,
        (boldness, boldness // 2),
        slant,
        stems,
        zones,
        widening=max(stretch**0.6, 1.2 if is_cramped and rows >= LEGIBLE_ROWS else 1),
        is_cramped=is_cramped,
        is_monospaced=bool(np.ptp([sample.advance for sample in samples]) < 1e-3),
        native_rows=native if native and rows % native == 0 else 0,
    )


def native_rows(typeface: Typeface) -> int:
    """Pixels to the em of a pixel font, or 0 for any other."""
    segments = np.concatenate([typeface.outlines[letter].segments for letter in MEASURED])
    if abs(segments[:, 0] - segments[:, 1]).min(axis=1).max() > 1e-3:
        return 0  # something slopes
    return next((int(size) for size in _NATIVE_SIZES if is_on_grid(segments * size)), 0)


def is_on_grid(segments: Floats) -> bool:
    """Whether every segment runs along a line between pixels."""
    strays = abs(segments - segments[:, :1].round()).max(axis=1).min(axis=1)
    return bool((strays < _ON_GRID).all())


def rounded(value: float) -> int:
    """Halves go up, so that equal lengths stay equal wherever they are."""
    return math.floor(value + 0.5)


def _zones(
    rows: int, descender: float, x_height: float, cap_height: float, ascender: float
) -> dict[float, int]:
    is_legible, zones = rows >= LEGIBLE_ROWS, {0.0: 0}
    if descender < -2 * OVERSHOOT:
        zones = {descender: min(rounded(descender * rows), -2 * is_legible)} | zones
    below = 0.0
    for height in sorted((x_height, cap_height, ascender)):
        if height > below + OVERSHOOT:
            # An "e" needs three strokes and two gaps, and a capital or an "h" rises above it.
            least = zones[below] + (below == x_height) if below else 5
            zones[height] = max(rounded(height * rows + 0.1), zones[below], least * is_legible, 1)
            below = height
    return zones


def _thickness_of(spans: Spans) -> float:
    widths = spans.stop - spans.start
    return min(statistics.median(widths.tolist()), 0.25) if len(widths) else 0.08
