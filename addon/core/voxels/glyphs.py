"""One outline as pixels. A letter is drawn once, so it is the same wherever it stands."""

import functools
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .hinting import Fitting
from .mending import SAMPLES, form_of_pixels, mend, thin
from .metrics import LEGIBLE_ROWS, Metrics, is_on_grid
from .outlines import Outline, bounds, scan, transposed
from .stencil import cropped, ranges

_NARROWEST_SPACE = 3
_MOST_ROWS_TO_MEND = 40
_MOST_ROWS_TO_HINT = 64  # above this the outline's own proportions show
_SAFE_THICKNESS = 5  # pixels in a usual stroke, at which a hairline has one of its own
_TIE_BREAK = 1e-3


class Glyph(NamedTuple):
    """In pixels."""

    pixels: Bools
    """(rows, columns) from the bottom row up, with no blank border."""
    bottom: int
    """The first row's height above the baseline."""
    before: float
    after: float
    """The space on each side of the ink."""
    is_exact: bool = False
    """Whether the font itself is made of these pixels."""


def draw(outline: Outline, metrics: Metrics) -> Glyph:
    segments, advance = outline.segments, outline.advance * metrics.rows
    native, bold = metrics.native_rows, metrics.boldness[0]
    if not len(segments):
        if not (native or metrics.is_monospaced) and outline.advance > 0.15:
            advance = max(advance, _NARROWEST_SPACE * (metrics.rows >= LEGIBLE_ROWS))
        return Glyph(np.zeros((0, 0), bool), 0, 0, round(advance) + bold)

    before: float
    if is_exact := bool(native) and is_on_grid(segments * native):
        canvas = _Canvas((segments * native).round() * (metrics.rows // native))
        pixels, bottom, before = canvas.cropped(canvas.fill())
        after = round(advance) - before - pixels.shape[1]
    else:
        if metrics.rows <= _MOST_ROWS_TO_HINT or bold:
            pixels, bottom = _hinted(segments, metrics)
        else:
            canvas = _Canvas(segments * metrics.rows)
            canvas.keep_hairlines(pixels := canvas.fill(), metrics)
            pixels, bottom, _ = canvas.cropped(pixels)
        before = segments[..., 0].min() * metrics.rows
        after = advance - segments[..., 0].max() * metrics.rows
        if metrics.is_monospaced:
            slack = round(advance) - pixels.shape[1]
            before = round((slack + before - after) / 2 - _TIE_BREAK)
            after = slack - before
    return Glyph(_thickened(pixels, *metrics.boldness), bottom, before, after, is_exact)


def _hinted(segments: Floats, metrics: Metrics) -> tuple[Bools, int]:
    """The pixels and their bottom. A letter is widened if that is what keeps its counters open."""
    fitting = Fitting(segments, metrics)
    stem = metrics.thickness(0, metrics.stems[0])
    bias = float(np.clip(stem - metrics.stems[0] * metrics.rows * metrics.widening, -0.45, 0.45))
    is_mendable = (
        LEGIBLE_ROWS <= metrics.rows <= _MOST_ROWS_TO_MEND and not fitting.form.is_intricate
    )
    attempts = []
    for roominess in (0, 0.5, 1):
        canvas = _Canvas(fitting.segments(roominess))
        pixels = canvas.fill(bias)
        canvas.keep_hairlines(pixels, metrics)
        if is_mendable and stem == 1:
            thin(pixels, canvas.samples)
        if fitting.is_symmetric:
            half = pixels.shape[1] // 2
            pixels[:, -half:] = pixels[:, half - 1 :: -1]
        misfit = 0.0
        if is_mendable and form_of_pixels(pixels) != fitting.form:
            misfit = mend(pixels, canvas.samples, fitting.form).distance(fitting.form)
        attempts.append((misfit + roominess / 4, canvas.cropped(pixels)[:2]))
        if not misfit:
            break
    return min(attempts, key=lambda attempt: attempt[0])[1]


class _Canvas:
    """Pixels around an outline, with a blank border."""

    def __init__(self, segments: Floats) -> None:
        low, high = bounds(segments)
        self._origin = np.floor(low) - 2
        self._segments = segments - self._origin
        self._width, self._height = map(int, np.ceil(high) + 2 - self._origin)

    def fill(self, bias: float = 0) -> Bools:
        """Each span gets a pixel at least. `bias` is added to the width of those that slope."""
        width, height = self._width, self._height
        pixels = np.zeros((height, width), bool)

        # Rounding a span's width and not its two ends keeps a sloping stroke even.
        row, start, stop, slopes = scan(self._segments, np.arange(height) + 0.5)
        middle, wanted = (start + stop) / 2, stop - start + bias * (abs(slopes).min(axis=0) > 0.1)
        odd = width % 2  # the point of a "v" has to be centred
        centred = 2 * np.rint((wanted - odd) / 2 - 0.15) + odd
        counts = np.maximum(np.where(abs(middle - width / 2) < 0.1, centred, np.rint(wanted)), 1)
        firsts = np.rint(middle - counts / 2 + _TIE_BREAK * np.sign(middle - width / 2))
        _paint(pixels, row, firsts, counts)
        return pixels

    def keep_hairlines(self, pixels: Bools, metrics: Metrics) -> None:
        """Shows flat strokes that pass between two rows, or end early as the bar of a "t" may."""
        if metrics.stems[1] * metrics.rows < _SAFE_THICKNESS:
            self._rescue(pixels, 0.5, steepest=1.4)
        for offset in (0.2, 0.8) if metrics.is_cramped else ():
            self._rescue(pixels, offset, steepest=0.02)

    def _rescue(self, pixels: Bools, offset: float, *, steepest: float) -> None:
        """Sets a pixel for each stroke that has none, along a line at `offset` in each column."""
        lines = np.arange(self._width) + offset
        column, start, stop, slopes = scan(transposed(self._segments), lines)
        so_far = pixels.cumsum(axis=0, dtype=np.int32)
        below, last = np.floor(start + 0.01).astype(int) - 1, np.ceil(stop - 0.01).astype(int) - 1
        missed = so_far[last, column] == so_far[below, column]
        missed &= abs(slopes).max(axis=0) < steepest
        pixels[((start + stop) / 2).astype(int)[missed], column[missed]] = True

    @functools.cached_property
    def samples(self) -> Bools:
        """Which points are inside the outline, for `SAMPLES` along each side of a pixel."""
        samples = np.zeros((self._height * SAMPLES, self._width * SAMPLES), bool)
        row, start, stop, _ = scan(self._segments * SAMPLES, np.arange(len(samples)) + 0.5)
        _paint(samples, row, np.rint(start), np.maximum(np.rint(stop) - np.rint(start), 1))
        return samples

    def cropped(self, pixels: Bools) -> tuple[Bools, int, int]:
        if not pixels.any():  # a speck
            pixels[self._height // 2, self._width // 2] = True
        pixels, bottom, left = cropped(pixels)
        return pixels, int(bottom + self._origin[1]), int(left + self._origin[0])


def _paint(pixels: Bools, rows: Ints, firsts: Floats, counts: Floats) -> None:
    spans, columns = ranges(firsts.astype(int), counts.astype(int))
    pixels[rows[spans], columns] = True


def _thickened(pixels: Bools, across: int, up: int) -> Bools:
    for _ in range(across):
        pixels = np.pad(pixels, ((0, 0), (0, 1))) | np.pad(pixels, ((0, 0), (1, 0)))
    for _ in range(up):
        pixels = np.pad(pixels, ((0, 1), (0, 0))) | np.pad(pixels, ((1, 0), (0, 0)))
    return pixels
