"""Turns outlines, measured in pixels, into pixels."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, ranges
from ..voxels.stencil import check_area
from .shapes import Shapes, Spans

SAMPLES = 5
"""Points along each side of a pixel, at which `Canvas.samples` looks at an outline."""

_BORDER = 2
_TIE_BREAK = 1e-3


class Ink(NamedTuple):
    pixels: Bools
    """(rows, columns) from the bottom row up, with no blank border."""
    bottom: int
    left: int


class Canvas:
    """A page of `pixels` for each shape. Either way of filling gives a span one pixel at least."""

    def __init__(self, shapes: Shapes) -> None:
        low, high = shapes.bounds()
        self._origins = np.floor(low) - _BORDER
        self._shapes = shapes.moved(-self._origins)
        self._widths, self._heights = (np.ceil(high) + _BORDER - self._origins).astype(int).T
        height, width = max(self._heights.tolist()), max(self._widths.tolist())
        check_area(len(low) * height * width)
        self.pixels = np.zeros((len(low), height, width), bool)
        self._columns: dict[float, Spans] = {}  # by their offset

    def page(self, index: int) -> Bools:
        """A view of one shape's pixels, with their blank border."""
        return self.pixels[index, : self._heights[index], : self._widths[index]]

    def fill(self) -> None:
        """Sets the pixels whose centres are inside."""
        _fill(self.pixels, self._shapes)

    def fill_evenly(self, bias: float) -> None:
        """Rounds each span's width and not its two ends, which keeps a sloping stroke even.

        `bias` is added to the width of those that slope.
        """
        both = self._shapes.both_ways().scan(0.5, max(self.pixels.shape[1:]))
        spans, self._columns[0.5] = both.split(len(self.pixels))  # `rescue` mostly follows
        shape, _, start, stop, slopes = spans
        wanted = stop - start + bias * (np.minimum(*abs(slopes)) > 0.1)
        middle, width = (start + stop) / 2, self._widths[shape]
        off_center, odd = middle - width / 2, width & 1
        centered = 2 * np.rint((wanted - odd) / 2 - 0.15) + odd  # as the point of a "v" must be
        counts = np.maximum(np.where(abs(off_center) < 0.1, centered, np.rint(wanted)), 1)
        firsts = np.rint(middle - counts / 2 + _TIE_BREAK * np.sign(off_center))
        _paint(self.pixels, spans, firsts, counts)

    def rescue(self, offset: float, *, steepest: float) -> None:
        """Sets a pixel for each flat stroke that has none, at `offset` across each column."""
        if offset not in self._columns:
            self._columns[offset] = self._shapes.transposed().scan(offset, self.pixels.shape[2])
        shape, column, start, stop, slopes = self._columns[offset]
        so_far = self.pixels.cumsum(axis=1, dtype=np.int32)
        below, last = (start + 0.01).astype(int) - 1, np.ceil(stop - 0.01).astype(int) - 1
        missed = so_far[shape, last, column] == so_far[shape, below, column]
        if not missed.any():
            return
        missed &= np.maximum(*abs(slopes)) < steepest
        self.pixels[shape[missed], ((start + stop) / 2).astype(int)[missed], column[missed]] = True

    def mirror(self, index: int) -> None:
        """Copies the left half of a page onto the right."""
        page = self.page(index)
        half = page.shape[1] // 2
        page[:, -half:] = page[:, half - 1 :: -1]

    def samples(self, index: int) -> Bools:
        """A page filled with `SAMPLES` points along each side of a pixel."""
        samples = np.zeros((1, *(SAMPLES * side for side in self.page(index).shape)), bool)
        _fill(samples, self._shapes.only(index).scaled(SAMPLES))
        return samples[0]

    def inks(self) -> list[Ink]:
        rows = np.asarray(self.pixels.any(axis=2))
        for speck in np.flatnonzero(~rows.any(axis=1)):
            row, column = self._heights[speck] // 2, self._widths[speck] // 2
            self.pixels[speck, row, column] = rows[speck, row] = True
        columns = np.asarray(self.pixels.any(axis=1))
        margins = (
            m.argmax(axis=1).tolist() for m in (rows, rows[:, ::-1], columns, columns[:, ::-1])
        )
        return [
            Ink(page[bottom:-top, left:-right], bottom + int(y), left + int(x))
            for page, (x, y), bottom, top, left, right in zip(
                self.pixels, self._origins.tolist(), *margins, strict=True
            )
        ]


def _fill(pixels: Bools, shapes: Shapes) -> None:
    spans = shapes.scan(0.5, pixels.shape[1])
    firsts, middles = np.rint(spans.start), (spans.start + spans.stop) / 2
    counts = np.rint(spans.stop) - firsts
    _paint(pixels, spans, np.where(counts, firsts, middles), np.maximum(counts, 1))


def _paint(pixels: Bools, spans: Spans, firsts: Floats, counts: Floats) -> None:
    _, height, width = pixels.shape
    starts = (spans.shape * height + spans.line) * width + firsts.astype(int)
    pixels.reshape(-1)[ranges(starts, counts.astype(int))[1]] = True
