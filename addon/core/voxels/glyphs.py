"""One outline as pixels. A letter is drawn once, so it is the same wherever it stands."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .hinting import Grid, fitted
from .outlines import Outline, scan, transposed
from .stencil import cropped, ranges

_ON_GRID = 0.06  # pixels
_TIE_BREAK = 1e-3


class Glyph(NamedTuple):
    """In pixels, from the pen's place on the baseline."""

    pixels: Bools
    """(rows, columns) from the bottom row up, with no blank border."""
    left: int
    bottom: int
    advance: int
    is_exact: bool = False
    """Whether the font itself is made of these pixels."""


def draw(outline: Outline, grid: Grid) -> Glyph:
    scaled, advance = outline.segments * grid.rows, outline.advance * grid.rows
    if not len(scaled):
        return Glyph(np.zeros((0, 0), bool), 0, 0, round(advance) + grid.boldness[0])
    is_exact = _is_on_grid(scaled)
    if is_exact:
        pixels, bottom, left = _filled(scaled.round(), 0)
    else:
        usual = grid.stems[0]
        bias = grid.thickness(0, usual) - usual * grid.rows
        pixels, bottom, _ = _filled(fitted(outline.segments, grid), max(-0.45, min(bias, 0.45)))
        # Fitting changes the width of the ink. The space on each side of it stays.
        before, after = scaled[..., 0].min(), advance - scaled[..., 0].max()
        advance = pixels.shape[1] + round(before + after)
        left = round(before)
    pixels = _thickened(pixels, *grid.boldness)
    return Glyph(pixels, int(left), int(bottom), round(advance) + grid.boldness[0], is_exact)


def _is_on_grid(segments: Floats) -> bool:
    """Whether every piece runs along a line between pixels."""
    return bool((abs(segments - segments[:, :1].round()).max(axis=1).min(axis=1) < _ON_GRID).all())


def _filled(segments: Floats, bias: float) -> tuple[Bools, int, int]:
    """The pixels of an outline, with their first row and column. No stroke is too thin to show.

    `bias` widens or narrows slanting strokes by as much as fitting did the upright ones.
    """
    origin = np.floor(segments.min(axis=(0, 1))) - 1
    segments = segments - origin
    width, height = np.ceil(segments.max(axis=(0, 1))).astype(int) + 1
    pixels = np.zeros((height, width), bool)

    # Rounding a span's width and not its two ends keeps a slanting stroke even.
    row, start, stop, _ = scan(segments, np.arange(height) + 0.5)
    counts = np.maximum(np.rint(stop - start + bias), 1).astype(int)
    middle = (start + stop) / 2
    firsts = np.rint(middle - counts / 2 + _TIE_BREAK * np.sign(middle - width / 2)).astype(int)
    spans, columns = ranges(firsts, counts)
    pixels[row[spans], columns] = True

    # A thin, flat stroke can pass between two rows.
    column, start, stop, _ = scan(transposed(segments), np.arange(width) + 0.5)
    below = np.pad(pixels.cumsum(axis=0), ((1, 0), (0, 0)))
    missed = below[np.ceil(stop).astype(int), column] == below[start.astype(int), column]
    pixels[((start + stop) / 2).astype(int)[missed], column[missed]] = True

    if not pixels.any():
        pixels[height // 2, width // 2] = True
    pixels, bottom, left = cropped(pixels)
    return pixels, bottom + int(origin[1]), left + int(origin[0])


def _thickened(pixels: Bools, across: int, up: int) -> Bools:
    for _ in range(across):
        pixels = np.pad(pixels, ((0, 0), (0, 1))) | np.pad(pixels, ((0, 0), (1, 0)))
    for _ in range(up):
        pixels = np.pad(pixels, ((0, 1), (0, 0))) | np.pad(pixels, ((1, 0), (0, 0)))
    return pixels
