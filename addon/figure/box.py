"""The box of a figure: the values that it holds, and the lengths of its sides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..core.axes import Aspect
from ..core.round_numbers import round_step

if TYPE_CHECKING:  # it needs Blender
    from .settings import Figure

Range = tuple[float, float]

PADDING = 0.03  # keeps the contents off the walls, where the two would flicker
_SHARES: dict[Aspect, tuple[float, float, float]] = {
    "GRAPH": (0.5, 0.15, 0.65),
    "RELIEF": (0.1, 0.2, 0.2),
}
"""Of the longer side of the box: its least depth, and its least and greatest height."""
_THINNEST = 0.25  # side of a box of equal scales, as a share of the longest


class PlotAxis(NamedTuple):
    """True values from `low` to `high` fill `length`, which is centred on the origin."""

    low: float
    high: float
    length: float

    @property
    def scale(self) -> float:
        return self.length / (self.high - self.low)

    @property
    def middle(self) -> float:
        return (self.low + self.high) / 2

    def place(self, value: float) -> float:
        return (value - self.middle) * self.scale

    def down_to(self, value: float) -> PlotAxis:
        """Lengthened to hold `value`, at the same scale."""
        low = min(self.low, value - PADDING * (self.high - self.low))
        return self._replace(low=low, length=self.scale * (self.high - low))


Box = tuple[PlotAxis, ...]


def box_around(
    extents: Sequence[Range], units: Sequence[float], aspect: Aspect, figure: Figure
) -> Box:
    """`units` are the true values that make one unit of length, along each axis."""
    limits = [(min(axis.limits), max(axis.limits)) for axis in figure.axes]
    is_free = [low == high for low, high in limits]
    ranges = [e if free else given for e, given, free in zip(extents, limits, is_free, strict=True)]
    is_equal = figure.equal_scale or aspect == "EQUAL"
    if is_equal:
        least = _THINNEST * (max(_sides(ranges, units)) or 1)
        ranges = [
            _at_least(span, least * unit) if free else span
            for span, unit, free in zip(ranges, units, is_free, strict=True)
        ]
    ranges = list(map(_not_flat, ranges))
    if is_free[2] and not is_equal:
        ranges[2] = _out_to_ticks(ranges[2], figure.ticks)

    sides = _sides(ranges, units)
    if is_equal:
        shares = [side / max(sides) for side in sides]
    else:
        (narrowest, lowest, highest), longer = _SHARES[aspect], max(sides[:2])
        shares = [max(side / longer, narrowest) for side in sides[:2]]
        shares.append(min(max(sides[2] / longer, lowest), highest))
    if figure.height and not figure.equal_scale:
        shares[2] = max(figure.height, 0.05)
    return tuple(
        PlotAxis(low - (pad := PADDING * (high - low)), high + pad, figure.size * share)
        for (low, high), share in zip(ranges, shares, strict=True)
    )


def _sides(ranges: Sequence[Range], units: Sequence[float]) -> list[float]:
    return [(high - low) / unit for (low, high), unit in zip(ranges, units, strict=True)]


def _at_least(span: Range, length: float) -> Range:
    low, high = span
    extra = max(length - (high - low), 0) / 2
    return low - extra, high + extra


def _not_flat(span: Range) -> Range:
    low, high = span
    if high - low > 1e-6 * max(abs(low), abs(high)):  # as far as float32 can tell
        return span
    reach = max(abs(low) / 10, 1)
    return low - reach, high + reach


def _out_to_ticks(span: Range, ticks: int) -> Range:
    """An end that falls a little short of a round number goes on to it."""
    step = round_step(span[1] - span[0], ticks * 3 // 2)
    low, high = (end / step for end in span)
    below, above = math.floor(low), math.ceil(high)
    low, high = below if low - below < 0.4 else low, above if above - high < 0.4 else high
    return low * step, high * step
