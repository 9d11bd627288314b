"""The title and the color bars, which stand beside the axes in the plane of the picture."""

import itertools
from collections.abc import Iterator

import numpy as np

from ..core.arrays import Floats
from ..core.axes import ColorScale
from ..core.round_numbers import typeset
from ..core.style.coloring import tint
from ..core.terrain import sea
from .axes import GAP, LINE_WIDTH, TICK_LENGTH, name_along, spaced_out
from .drawing import Drawing, Label
from .rectangle import Rectangle
from .ticks import Tick, pi_ticks, round_ticks
from .view import Spot

_TITLE_SIZE, _BAR_WIDTH, _LEAST_BAR_HEIGHT, _SPACE = 1.4, 1.1, 9, 1.5  # in ems
_BAR_HEIGHT = 0.62  # of the axes
_BANDS = 64
_BAND_SIDES, _BAND_ENDS = np.array([0, 1, 1, 0]), np.arange(_BANDS)[:, None] + (0, 0, 1, 1)


def draw_title(drawing: Drawing, text: str, below: Rectangle, em: float) -> Rectangle:
    """Returns a rectangle around both."""
    title = Label(text, _TITLE_SIZE * em)
    at = complex(below.middle.real, below.high.imag + 0.8 * em + title.reach(1j))
    drawing.labels.append(title := title._replace(at=at))
    return Rectangle.around([*below, *title.bounds])


def draw_color_bar(
    drawing: Drawing, scale: ColorScale, name: str, beside: Rectangle, em: float
) -> Rectangle:
    """Returns a rectangle around both."""
    bar, (low, high) = Drawing(drawing.theme), _ends(scale)
    width, height = _BAR_WIDTH * em, max(_BAR_HEIGHT * beside.size.imag, _LEAST_BAR_HEIGHT * em)
    foot = complex(beside.high.real + _SPACE * em, beside.middle.imag - height / 2)

    def spot(across: float, up: float) -> Spot:
        return Spot(foot + complex(across * width, up * height), 0)

    for shares, colors in _gradients(scale):
        corners = foot + _BAND_SIDES * width + 1j * height * shares[_BAND_ENDS]
        bar.corners += corners.ravel().tolist()
        bar.depths += [em / 10] * corners.size
        bar.colors += colors[_BAND_ENDS].ravel().tolist()
    for corner, following in itertools.pairwise([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]):
        bar.line(spot(*corner), spot(*following), LINE_WIDTH * em, bar.theme.ink)

    scheme = pi_ticks if scale.is_cyclic else round_ticks
    ticks, labels = scheme(low, high, 5) if low < high else [Tick(low, typeset(f"{low:g}"))], []
    for value, text in ticks:
        start = spot(1, (value - low) / (high - low) if low < high else 0.5)
        bar.line(start, Spot(start.at + TICK_LENGTH * em, 0), LINE_WIDTH * em, bar.theme.ink)
        label = Label(text, em)
        labels.append(label._replace(at=start.at + (TICK_LENGTH + GAP) * em + label.reach(1)))
    bar.labels += spaced_out(labels, ticks)
    label = name_along(name, 1j, em)
    right = bar.bounds.high.real + 2 * GAP * em + label.reach(1)
    bar.labels.append(label._replace(at=complex(right, beside.middle.imag)))
    drawing.include(bar)
    return Rectangle.around([*beside, *bar.bounds])


def _ends(scale: ColorScale) -> tuple[float, float]:
    low, high = sorted((scale.first, scale.last))
    if scale.sea_floor < scale.sea_level:
        return scale.sea_floor, max(high, scale.sea_level)
    return low, high


def _gradients(scale: ColorScale) -> Iterator[tuple[Floats, Floats]]:
    """Shares of the bar and their colors. The sea has its own, so that the coast is sharp."""
    (low, high), coast = _ends(scale), 0.0
    if scale.sea_floor < scale.sea_level:
        coast = (scale.sea_level - low) / (high - low)
        shares = np.linspace(0, coast, _BANDS + 1)
        yield shares, sea.blues(shares, 0, coast)
    if coast < 1:
        shares = np.linspace(coast, 1, _BANDS + 1)
        yield shares, tint(low + shares * (high - low), scale.colormap, scale.first, scale.last)
