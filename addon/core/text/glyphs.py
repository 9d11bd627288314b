"""Outlines as pixels. A letter is drawn once, so it is the same wherever it stands."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, blocks
from .canvas import Canvas, Ink
from .forms import forms_of_pixels
from .hinting import Fitting, fit
from .mending import clumps, mend, thin
from .metrics import LEGIBLE_ROWS, Metrics
from .outlines import Outline, is_on_grid
from .shapes import Shapes

_NARROWEST_SPACE = 3
_MOST_PIXELS_TO_MEND = 40 * 40
_SAFE_THICKNESS = 5  # pixels in a usual stroke, at which a hairline has one of its own
_ROWS_AT_ONCE = 2048  # of all the glyphs on a canvas, which keeps its arrays small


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

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes


_Painter = Callable[[Shapes, Metrics], list[Ink]]


def draw(outlines: Sequence[Outline], metrics: Metrics) -> list[Glyph]:
    glyphs: dict[int, Glyph] = {}
    usual = _hinted if metrics.zones else _plain
    jobs: dict[_Painter, list[int]] = {_exact: [], usual: []}
    for index, (segments, advance, _) in enumerate(outlines):
        if len(segments):
            is_exact = metrics.is_native and is_on_grid(segments, metrics.native_rows)
            jobs[_exact if is_exact else usual].append(index)
        else:
            glyphs[index] = _space(advance, metrics)
    at_once = max(1, _ROWS_AT_ONCE // (metrics.rows * (1 + metrics.boldness[0])))
    for paint, indices in jobs.items():
        for block in blocks(len(indices), at_once):
            batch = indices[block]
            drawn = _glyphs([outlines[index] for index in batch], paint, metrics)
            glyphs.update(zip(batch, drawn, strict=True))
    return [glyphs[index] for index in range(len(outlines))]


def _space(ems: float, metrics: Metrics) -> Glyph:
    advance = ems * metrics.rows
    if not (metrics.is_native or metrics.is_monospaced) and ems > 0.15:
        advance = max(advance, _NARROWEST_SPACE * (metrics.rows >= LEGIBLE_ROWS))
    return Glyph(np.zeros((0, 0), bool), 0, 0, round(advance) + metrics.boldness[0])


def _glyphs(outlines: list[Outline], paint: _Painter, metrics: Metrics) -> Iterator[Glyph]:
    shapes = Shapes.of([outline.segments for outline in outlines])
    for outline, ink in zip(outlines, paint(shapes, metrics), strict=True):
        # Fitting changes the width of the ink. The space on each side of it stays.
        advance = outline.advance * metrics.rows
        before, after = outline.box.left * metrics.rows, advance - outline.box.right * metrics.rows
        slack = round(advance) - ink.pixels.shape[1]
        if paint is _exact or metrics.is_monospaced:
            before = ink.left if paint is _exact else round((slack + before - after) / 2)
            after = slack - before
        elif metrics.slant != metrics.drawn_slant:  # stood upright, it would overhang a space
            before, after = max(before, 0), max(after, 0)
        pixels = _thickened(ink.pixels, *metrics.boldness) if metrics.boldness[0] else ink.pixels
        yield Glyph(pixels, ink.bottom, before, after, is_exact=paint is _exact)


def _exact(shapes: Shapes, metrics: Metrics) -> list[Ink]:
    native = shapes._replace(segments=(shapes.segments * metrics.native_rows).round())
    canvas = Canvas(native.scaled(metrics.rows // metrics.native_rows))
    canvas.fill()
    return canvas.inks()


def _plain(shapes: Shapes, metrics: Metrics) -> list[Ink]:
    canvas = Canvas(shapes.scaled(metrics.rows))
    canvas.fill()
    _keep_hairlines(canvas, metrics)
    return canvas.inks()


def _hinted(shapes: Shapes, metrics: Metrics) -> list[Ink]:
    """A letter is widened if that is what keeps its counters open."""
    fittings = fit(shapes, metrics)
    attempts: list[list[tuple[float, Ink]]] = [[] for _ in fittings]
    pending = list(range(len(fittings)))
    for roominess in (0, 0.5, 1):
        results = list(_attempt([fittings[index] for index in pending], roominess, metrics))
        for index, (misfit, ink) in zip(pending, results, strict=True):
            attempts[index].append((misfit + roominess / 4, ink))
        pending = [index for index, (misfit, _) in zip(pending, results, strict=True) if misfit]
        if not pending:
            break
    return [min(tried, key=lambda attempt: attempt[0])[1] for tried in attempts]


def _attempt(
    fittings: list[Fitting], roominess: float, metrics: Metrics
) -> Iterator[tuple[float, Ink]]:
    """For each glyph, how far it is from the form of its outline, and its ink."""
    upright = Shapes.of([fitting.segments(roominess) for fitting in fittings])
    canvas = Canvas(upright.sheared(metrics.drawn_slant))
    stem = metrics.thickness(0, metrics.stems[0])
    # Sloping strokes gain or lose as much as rounding gives the upright ones.
    bias = stem - metrics.stems[0] * metrics.rows * metrics.widening
    canvas.fill_evenly(min(max(bias, -0.45), 0.45))
    _keep_hairlines(canvas, metrics)

    mendable = [
        index
        for index, fitting in enumerate(fittings)
        if metrics.rows >= LEGIBLE_ROWS
        and canvas.page(index).size <= _MOST_PIXELS_TO_MEND
        and not fitting.form.is_intricate
    ]
    if stem == 1:
        clumped = [i for i in mendable if clumps(canvas.pixels[i]).any()]
        for index, form in zip(clumped, forms_of_pixels(canvas.pixels[clumped]), strict=True):
            thin(canvas.page(index), canvas.samples(index), form)
    for index, fitting in enumerate(fittings):
        if fitting.is_symmetric:
            canvas.mirror(index)
    misfits = [0.0] * len(fittings)
    for index, form in zip(mendable, forms_of_pixels(canvas.pixels[mendable]), strict=True):
        if form != (wanted := fittings[index].form):
            mended = mend(canvas.page(index), canvas.samples(index), form, wanted)
            misfits[index] = mended.distance(wanted)
    return zip(misfits, canvas.inks(), strict=True)


def _keep_hairlines(canvas: Canvas, metrics: Metrics) -> None:
    if metrics.stems[1] * metrics.rows < _SAFE_THICKNESS:
        canvas.rescue(0.5, steepest=1.4)  # strokes that pass between two rows
    if metrics.is_cramped:  # bars that end before the middle of a pixel, as that of a "t" may
        canvas.rescue(0.2, steepest=0.02)
        canvas.rescue(0.8, steepest=0.02)


def _thickened(pixels: Bools, across: int, up: int) -> Bools:
    for extra in (across, up):  # each pass ends by swapping the axes
        height, width = pixels.shape
        widened = np.zeros((height, width + extra), bool)
        for shift in range(extra + 1):
            widened[:, shift : shift + width] |= pixels
        pixels = widened.T
    return pixels
