"""One outline as pixels. A letter is drawn once, so it is the same wherever it stands."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .canvas import Canvas
from .hinting import Fitting
from .mending import form_of_pixels, mend, thin
from .metrics import LEGIBLE_ROWS, Metrics, is_on_grid
from .outlines import Outline

_NARROWEST_SPACE = 3
_MOST_PIXELS_TO_MEND = 40 * 40
_MOST_ROWS_TO_HINT = 64  # above this the outline's own proportions show
_SAFE_THICKNESS = 5  # pixels in a usual stroke, at which a hairline has one of its own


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
        canvas = Canvas((segments * native).round() * (metrics.rows // native))
        canvas.fill()
        pixels, bottom, before = canvas.ink()
        after = round(advance) - before - pixels.shape[1]
    else:
        paint = _hinted if metrics.rows <= _MOST_ROWS_TO_HINT or bold else _plain
        pixels, bottom, _ = paint(segments, metrics).ink()
        # Fitting changes the width of the ink. The space on each side of it stays.
        before = segments[..., 0].min() * metrics.rows
        after = advance - segments[..., 0].max() * metrics.rows
        if metrics.is_monospaced:
            slack = round(advance) - pixels.shape[1]
            before = round((slack + before - after) / 2)
            after = slack - before
    return Glyph(_thickened(pixels, *metrics.boldness), bottom, before, after, is_exact)


def _plain(segments: Floats, metrics: Metrics) -> Canvas:
    canvas = Canvas(segments * metrics.rows)
    canvas.fill()
    _keep_hairlines(canvas, metrics)
    return canvas


def _hinted(segments: Floats, metrics: Metrics) -> Canvas:
    """A letter is widened if that is what keeps its counters open."""
    fitting = Fitting(segments, metrics)
    stem = metrics.thickness(0, metrics.stems[0])
    # Sloping strokes gain or lose as much as rounding gives the upright ones.
    bias = float(np.clip(stem - metrics.stems[0] * metrics.rows * metrics.widening, -0.45, 0.45))
    attempts = []
    for roominess in (0, 0.5, 1):
        canvas = Canvas(fitting.segments(roominess))
        canvas.fill_evenly(bias)
        _keep_hairlines(canvas, metrics)
        is_small = metrics.rows >= LEGIBLE_ROWS and canvas.pixels.size <= _MOST_PIXELS_TO_MEND
        is_mendable = is_small and not fitting.form.is_intricate
        if is_mendable and stem == 1:
            thin(canvas.pixels, canvas.samples)
        if fitting.is_symmetric:
            canvas.mirror()
        misfit = 0.0
        if is_mendable and form_of_pixels(canvas.pixels) != fitting.form:
            misfit = mend(canvas.pixels, canvas.samples, fitting.form).distance(fitting.form)
        attempts.append((misfit + roominess / 4, canvas))
        if not misfit:
            break
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _keep_hairlines(canvas: Canvas, metrics: Metrics) -> None:
    if metrics.stems[1] * metrics.rows < _SAFE_THICKNESS:
        canvas.rescue(0.5, steepest=1.4)  # strokes that pass between two rows
    if metrics.is_cramped:  # bars that end before the middle of a pixel, as that of a "t" may
        canvas.rescue(0.2, steepest=0.02)
        canvas.rescue(0.8, steepest=0.02)


def _thickened(pixels: Bools, across: int, up: int) -> Bools:
    for _ in range(across):
        pixels = np.pad(pixels, ((0, 0), (0, 1))) | np.pad(pixels, ((0, 0), (1, 0)))
    for _ in range(up):
        pixels = np.pad(pixels, ((0, 1), (0, 0))) | np.pad(pixels, ((1, 0), (0, 0)))
    return pixels
