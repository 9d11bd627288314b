"""Everything that a figure draws, laid out for one view."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..core.axes import ColorScale
from ..core.latest import Latest
from . import axes, legends, ticks
from .box import Box
from .drawing import ON_DARK, ON_LIGHT, Drawing
from .rectangle import Rectangle
from .settings import Figure
from .view import View

_EM = 0.046  # of the figure's size
_TURNS_TRIED = 12
_swept = Latest[Rectangle](8)


class Sheet(NamedTuple):
    """What is drawn, whatever the view."""

    scales: tuple[axes.Scale, ...]
    style: str
    em: float
    title: str
    color_bars: tuple[tuple[ColorScale, str], ...]
    """Each with its name."""
    is_dark: bool


class Layout(NamedTuple):
    drawing: Drawing
    bounds: Rectangle
    """Around it and the contents."""
    around_axes: Rectangle
    """The same without the title and the legends."""


def sheet_for(
    figure: Figure, box: Box, names: Sequence[str], colors: Sequence[ColorScale], *, is_dark: bool
) -> Sheet:
    """`names` are those that the contents give the axes."""
    scales = []
    for axis, given, name in zip(box, figure.axes, names, strict=True):
        count = max(3, round(figure.ticks * min(1.6 * axis.length / figure.size, 1)))
        if given.ticks.strip():
            found = [t for t in ticks.own_ticks(given.ticks) if axis.low <= t.value <= axis.high]
        else:
            found = (ticks.pi_ticks if given.pi else ticks.round_ticks)(axis.low, axis.high, count)
        scales.append(axes.Scale(axis, given.name or name, tuple(found)))
    bars = (
        tuple((scale, scale.name or scales[2].name) for scale in colors) if figure.color_bar else ()
    )
    em = _EM * figure.size * figure.label_size
    return Sheet(tuple(scales), figure.style, em, figure.title.strip(), bars, is_dark)


def lay_out(sheet: Sheet, view: View, *, turns: bool, filled: Rectangle | None = None) -> Layout:
    """The contents take up `filled`, or else the whole box.

    If the figure `turns`, its bounds hold it at every angle, so the title and legends stay still.
    """
    drawing = _draw_axes(sheet, view, turns=turns)
    if turns:
        key = sheet.scales, sheet.style, sheet.em, view.turned_to(0).key
        bounds = _swept.get(key, lambda: _swept_bounds(sheet, view))
        drawing.keep_labels_within(bounds.grown(sheet.em / 2))  # between the angles tried
    else:
        bounds = Rectangle.around([*drawing.bounds, *(filled or _corners(sheet, view))])
    around_axes = bounds
    for scale, name in sheet.color_bars:
        bounds = legends.draw_color_bar(drawing, scale, name, bounds, sheet.em)
    if sheet.title:
        top = complex(around_axes.high.real, bounds.high.imag)
        title = legends.draw_title(drawing, sheet.title, around_axes._replace(high=top), sheet.em)
        bounds = Rectangle.around([*bounds, *title])
    return Layout(drawing, bounds.grown(sheet.em / 2), around_axes)


def _draw_axes(sheet: Sheet, view: View, *, turns: bool, is_rough: bool = False) -> Drawing:
    theme = ON_DARK if sheet.is_dark else ON_LIGHT
    if sheet.style == "ARROWS":
        return axes.draw_arrows(sheet.scales, view, sheet.em, theme, turns=turns, is_rough=is_rough)
    return axes.draw_box(sheet.scales, view, sheet.em, theme, is_rough=is_rough)


def _corners(sheet: Sheet, view: View) -> list[complex]:
    return [corner.at for corner in axes.box_corners(sheet.scales, view)]


def _swept_bounds(sheet: Sheet, view: View) -> Rectangle:
    points: list[complex] = []
    # A long name reaches farthest when the figure is seen square on.
    count = _TURNS_TRIED * (2 if any(axes.is_long(scale.name) for scale in sheet.scales) else 1)
    for step in range(count if sheet.style == "ARROWS" else count // 2):
        turned = view.turned_to(math.tau * (step / count + 0.5 / _TURNS_TRIED))
        rough = _draw_axes(sheet, turned, turns=True, is_rough=True)
        points += *rough.bounds, *_corners(sheet, turned)
    return Rectangle.around(points).grown(sheet.em)  # for the angles in between
