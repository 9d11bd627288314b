"""Turns an outline, measured in pixels, into pixels."""

import functools

import numpy as np

from ..arrays import Bools, Floats, Ints, ranges
from .mending import SAMPLES
from .outlines import bounds, scan, transposed
from .stencil import cropped

_BORDER = 2
_TIE_BREAK = 1e-3


class Canvas:
    """Blank `pixels` around an outline. Either way of filling gives each span a pixel at least."""

    def __init__(self, segments: Floats) -> None:
        low, high = bounds(segments)
        self._origin = np.floor(low) - _BORDER
        self._segments = segments - self._origin
        self._width, self._height = map(int, np.ceil(high) + _BORDER - self._origin)
        self.pixels = np.zeros((self._height, self._width), bool)

    def fill(self) -> None:
        """Sets the pixels whose centres are inside."""
        _fill(self.pixels, self._segments)

    def fill_evenly(self, bias: float) -> None:
        """Rounds each span's width and not its two ends, which keeps a sloping stroke even.

        `bias` is added to the width of those that slope.
        """
        row, start, stop, slopes = scan(self._segments, np.arange(self._height) + 0.5)
        wanted = stop - start + bias * (abs(slopes).min(axis=0) > 0.1)
        middle = (start + stop) / 2
        off_center, odd = middle - self._width / 2, self._width % 2
        centered = 2 * np.rint((wanted - odd) / 2 - 0.15) + odd  # as the point of a "v" must be
        counts = np.maximum(np.where(abs(off_center) < 0.1, centered, np.rint(wanted)), 1)
        firsts = np.rint(middle - counts / 2 + _TIE_BREAK * np.sign(off_center))
        _paint(self.pixels, row, firsts, counts)

    def rescue(self, offset: float, *, steepest: float) -> None:
        """Sets a pixel for each flat stroke that has none, at `offset` across each column."""
        lines = np.arange(self._width) + offset
        column, start, stop, slopes = scan(transposed(self._segments), lines)
        so_far = self.pixels.cumsum(axis=0, dtype=np.int32)
        below, last = np.floor(start + 0.01).astype(int) - 1, np.ceil(stop - 0.01).astype(int) - 1
        missed = so_far[last, column] == so_far[below, column]
        missed &= abs(slopes).max(axis=0) < steepest
        self.pixels[((start + stop) / 2).astype(int)[missed], column[missed]] = True

    def mirror(self) -> None:
        """Copies the left half onto the right."""
        half = self._width // 2
        self.pixels[:, -half:] = self.pixels[:, half - 1 :: -1]

    @functools.cached_property
    def samples(self) -> Bools:
        """The outline filled with `SAMPLES` points along each side of a pixel."""
        samples = np.zeros((self._height * SAMPLES, self._width * SAMPLES), bool)
        _fill(samples, self._segments * SAMPLES)
        return samples

    def ink(self) -> tuple[Bools, int, int]:
        """The pixels without their blank border, and the y and x at which they start."""
        if not self.pixels.any():  # a speck
            self.pixels[self._height // 2, self._width // 2] = True
        pixels, bottom, left = cropped(self.pixels)
        return pixels, int(bottom + self._origin[1]), int(left + self._origin[0])


def _fill(pixels: Bools, segments: Floats) -> None:
    row, start, stop, _ = scan(segments, np.arange(len(pixels)) + 0.5)
    counts = np.rint(stop) - np.rint(start)
    _paint(pixels, row, np.where(counts, np.rint(start), (start + stop) / 2), np.maximum(counts, 1))


def _paint(pixels: Bools, rows: Ints, firsts: Floats, counts: Floats) -> None:
    spans, columns = ranges(firsts.astype(int), counts.astype(int))
    pixels[rows[spans], columns] = True
