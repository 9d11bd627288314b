"""How two neighbours stand: apart where the font has them apart, and joined where it joins them."""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..voxels.stencil import check_area
from .canvas import Ink
from .glyphs import Glyph
from .metrics import Metrics, rounded
from .outlines import Outline
from .shapes import Shapes

JOINED_SCRIPTS = {"Adlm", "Arab", "Beng", "Deva", "Guru", "Mand", "Mong", "Nkoo", "Rohg", "Syrc"}
"""Those that are misspelled if their letters part."""

_LOWEST, _LINES, _STEP = -0.2995, 130, 0.01  # of the lines on which outlines are compared, in ems
_ABUTTING = 2e-3  # ems


@dataclass(frozen=True, eq=False)
class Letter:
    """A cluster at one size."""

    outline: Outline
    glyph: Glyph
    metrics: Metrics
    keeps_joins: bool

    @property
    def nbytes(self) -> int:
        return self.outline.nbytes + self.glyph.nbytes

    @functools.cached_property
    def reach(self) -> Floats:
        return _reach(self.outline)

    @functools.cached_property
    def margins(self) -> Floats:
        """(2, rows) blank pixels at the left and at the right of each row. Infinite if all are."""
        pixels = self.glyph.pixels
        blanks = [pixels.argmax(axis=1), pixels[:, ::-1].argmax(axis=1)]
        return np.where(pixels.any(axis=1), blanks, np.inf)


class Advance(NamedTuple):
    columns: int
    """From the start of one letter's ink to that of the next."""
    bridge: Ink | None = None
    """What keeps them joined, from the start of the first one's ink."""


def is_cursive(letter_l: Outline) -> bool:
    """Whether a Latin font runs its letters together."""
    overhangs = letter_l.box.right - letter_l.box.left > letter_l.advance
    return bool(overhangs and _reach(letter_l).sum(axis=0).max() > 0)


def step(one: Letter, other: Letter, kerning: float, spacing: int) -> Advance:
    """To the letter on the right. `kerning` is in ems, and `spacing` in pixels."""
    first, second = one.glyph, other.glyph
    width = first.pixels.shape[1]
    gap = rounded(first.after + second.before + kerning * one.metrics.rows)
    if not (first.pixels.size and second.pixels.size):
        return Advance(width + gap + spacing)
    if one.keeps_joins and other.keeps_joins and len(joins := _joins(one, other, kerning)):
        spacing = max(spacing, 0)
        return Advance(width + gap + spacing, _bridge(one, other, joins, gap, spacing))
    if gap < 1 and not (first.is_exact and second.is_exact):
        rows = np.arange(len(first.pixels))[:, None] + first.bottom + np.arange(-1, 2)
        # The least gap at which their pixels do not meet, even at a corner.
        clear = 1 - float((one.margins[1][:, None] + _margins(other, rows)[0]).min())
        if gap < clear and (one.metrics.is_cramped or not len(_joins(one, other, kerning))):
            gap = int(clear)
    return Advance(width + gap + spacing)


def _joins(one: Letter, other: Letter, kerning: float) -> Floats:
    """The heights at which their outlines meet, in ems."""
    return _LOWEST + _STEP * np.flatnonzero(one.reach[1] + other.reach[0] > kerning - _ABUTTING)


def _bridge(one: Letter, other: Letter, joins: Floats, gap: int, spacing: int) -> Ink | None:
    """Draws out the stroke that joins them, across what fitting and spacing have opened."""
    rows = np.arange(len(one.glyph.pixels)) + one.glyph.bottom
    ends, starts = one.margins[1], _margins(other, rows)[0]
    apart = ends + gap + starts
    size, slack = one.metrics.rows, 1.5 + _STEP * one.metrics.rows + one.metrics.boldness[1]
    is_near = abs(rows[:, None] + 0.5 - joins * size).min(axis=1) <= slack
    if (is_near & (apart < np.inf)).any():
        apart[~is_near] = np.inf
    if (least := apart.min()) == np.inf:
        return None
    is_joining = (apart <= max(least, 0)) & (apart + spacing > 0)
    if not is_joining.any():
        return None
    check_area(len(rows) * spacing)
    used = np.flatnonzero(is_joining)
    columns = np.arange(-int(ends[used].max()), gap + spacing + int(starts[used].max()))
    pixels = (columns >= -ends[:, None]) & (columns < gap + spacing + starts[:, None])
    pixels = (pixels & is_joining[:, None])[used[0] : used[-1] + 1]
    return Ink(pixels, int(rows[used[0]]), one.glyph.pixels.shape[1] + int(columns[0]))


def _margins(letter: Letter, rows: Ints) -> Floats:
    """`Letter.margins` for any rows, counted from the baseline."""
    beyond = np.full((2, 1), np.inf)
    margins = np.concatenate([beyond, letter.margins, beyond], axis=1)
    return margins.take(rows - letter.glyph.bottom + 1, axis=1, mode="clip")


def _reach(outline: Outline) -> Floats:
    """(2, lines) how far the ink passes the left and the right of its cell, in ems."""
    spans = Shapes.of([outline.segments]).scan(_LOWEST, _LINES, _STEP)
    reach = np.full((2, _LINES), -np.inf)
    np.maximum.at(reach[0], spans.line, -spans.start)
    np.maximum.at(reach[1], spans.line, spans.stop - outline.advance)
    return reach
