"""What all the glyphs of a font share at one size: heights, stroke widths and slant."""

import math
from typing import NamedTuple

from .outlines import HEIGHT_LETTERS, Typeface

OVERSHOOT = 0.025
"""Round letters pass the baseline and the other zones by up to this many ems."""
LEGIBLE_ROWS = 7
"""From this size up, letters are enlarged as far as it takes to keep them apart."""

_MOST_ROWS_TO_HINT = 64  # above this the outline's own proportions show
_NARROWEST_SCRIPT = 11.6  # pixels across an em, which the loops of a slanted hand need
_STEM_PITCH = 0.25  # ems from one stem of an "m" to the next, roughly


class Metrics(NamedTuple):
    rows: int
    boldness: tuple[int, int]
    """Pixels that will be added to strokes afterwards, along x and y. Gaps leave room for them."""
    slant: float
    stems: tuple[float, float]
    """Usual thickness of a stroke along x and along y, in ems."""
    zones: dict[float, int]
    """Descender, baseline, x-height, cap height and ascender: from ems to pixels, rising.

    Letters that are not hinted have none.
    """
    widening: float
    """Letters that are cramped, or were made taller, are made wider."""
    is_cramped: bool
    """Whether a slant and the joins of a script would only blur letters, and so are left out."""
    is_monospaced: bool
    native_rows: int
    """Pixels to the em of a pixel font, or 0 for any other."""

    @property
    def is_native(self) -> bool:
        """Whether it is a pixel font at its own size, or at a multiple of that."""
        return bool(self.native_rows) and self.rows % self.native_rows == 0

    @property
    def drawn_slant(self) -> float:
        return 0 if self.is_cramped else self.slant

    def thickness(self, axis: int, ems: float) -> int:
        """Pixels for a stroke. Those that are nearly the usual one all come out the same."""
        usual = self.stems[axis] * self.rows
        return max(1, rounded(usual) + int((ems * self.rows - usual) * 1.2))


def measure(typeface: Typeface, rows: int, boldness: int) -> Metrics:
    slant, stems = typeface.strokes
    is_hinted = rows <= _MOST_ROWS_TO_HINT or boldness > 0
    zones, stretch = _zones(typeface, rows) if is_hinted else ({}, 1)
    is_cramped = (_STEM_PITCH - min(stems[0], 0.16)) * rows < 1.5
    roomy = max(1.2, _NARROWEST_SCRIPT / rows if slant else 0)
    return Metrics(
        rows,
        (boldness, boldness // 2),
        slant,
        stems,
        zones,
        widening=max(stretch**0.6, roomy if is_cramped and rows >= LEGIBLE_ROWS else 1),
        is_cramped=is_cramped,
        is_monospaced=typeface.is_monospaced,
        native_rows=typeface.native_rows,
    )


def rounded(value: float) -> int:
    """Halves go up, so that equal lengths stay equal wherever they are."""
    return math.floor(value + 0.5)


def _zones(typeface: Typeface, rows: int) -> tuple[dict[float, int], float]:
    """`Metrics.zones`, and by what factor they stretch the lower case."""
    if (body := typeface.body_height) > OVERSHOOT:
        level = max(rounded(body * rows + 0.1), 5 * (rows >= LEGIBLE_ROWS), 1)
        return {0.0: 0, body: level}, level / (body * rows)
    *tall, p = (typeface.outlines[letter].box for letter in HEIGHT_LETTERS)
    descender, (cap_height, ascender, x_height) = p.bottom, (box.top for box in tall)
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
    has_lower_case = x_height > 0.3 and x_height in zones
    return zones, zones[x_height] / (x_height * rows) if has_lower_case else 1
