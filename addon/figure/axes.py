"""The box of a 3D plot: where a value lies in it, its ticks, and the grids on its walls."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.grid import MAJOR, MINOR, ON_PAPER, GridPlan, Lines
from ..core.mesh.mesh_data import Attribute, MeshData
from ..core.round_numbers import round_step

_PADDING = 0.03  # keeps the surface off the walls, where the two would flicker
# Solid view lights even unlit materials, from the eye. With its own normal, a side wall is dark.
_TOWARDS_THE_VIEWER = 0.48, -0.6, 0.64


class PlotAxis(NamedTuple):
    """True values from `low` to `high` fill `length`, which is centred on the origin."""

    low: float
    high: float
    length: float
    ticks: tuple[float, ...]

    @property
    def scale(self) -> float:
        return self.length / (self.high - self.low)

    def place(self, value: float) -> float:
        return (value - (self.low + self.high) / 2) * self.scale

    def down_to(self, value: float) -> "PlotAxis":
        """Lengthened to hold `value`, at the same scale and with the same ticks."""
        low = min(self.low, value - _PADDING * (self.high - self.low))
        return self._replace(low=low, length=self.scale * (self.high - low))

    def labels(self) -> list[str]:
        """The ticks as text, all with the same number of decimals."""
        step, largest = self.ticks[1] - self.ticks[0], max(map(abs, self.ticks))
        last_digit = math.floor(math.log10(step) + 1e-6)
        if -5 < last_digit < 6:
            texts = [f"{tick:.{max(0, -last_digit)}f}" for tick in self.ticks]
        else:
            digits = math.floor(math.log10(largest)) - last_digit
            texts = [f"{tick:.{digits}e}" if tick else "0" for tick in self.ticks]
        return [text.replace("-", "−") for text in texts]


def plot_axis(low: float, high: float, length: float, ticks: int, *, round_ends: bool) -> PlotAxis:
    """An axis that holds `low` to `high`, with about `ticks` ticks at round numbers."""
    if high - low <= 1e-6 * max(abs(low), abs(high)):  # flat, as far as float32 can tell
        reach = max(abs(low) / 10, 1)
        low, high = low - reach, high + reach
    fewest = 2 if round_ends else 5  # that still leave two ticks
    step = round_step(high - low, max(ticks * 3 // 2, fewest))
    slack = 1e-3  # an end that is a tick but for rounding counts as that tick
    if round_ends:
        first, last = math.floor(low / step + slack), math.ceil(high / step - slack)
        low, high = first * step, last * step
    else:
        first, last = math.ceil(low / step - slack), math.floor(high / step + slack)
    padding = _PADDING * (high - low)
    values = tuple(count * step for count in range(first, last + 1))
    return PlotAxis(low - padding, high + padding, length, values)


def wall(box: list[PlotAxis], axes: tuple[int, int]) -> MeshData:
    """Graph paper through the origin, along two axes of the box, with a line at each tick."""

    def lines(axis: PlotAxis) -> Lines:
        at = [axis.place(value) for value in (axis.low, *axis.ticks, axis.high)]
        return Lines(np.array(at), np.array([MAJOR, *[MINOR] * len(axis.ticks), MAJOR]))

    lengths = [axis.length for axis in box]
    u, v = (lines(box[axis]) for axis in axes)
    closest = min(np.diff(u.at).min(), np.diff(v.at).min())  # a deep base crowds the ticks
    width = min(max(lengths) / 500, min(lengths) / 80, closest / 2)
    paper = GridPlan(u, v, axes, ON_PAPER).strips(width, filled=True)
    normals = np.broadcast_to(_TOWARDS_THE_VIEWER, paper.positions.shape)
    return replace(paper, smooth=True, normals=Attribute("POINT", normals))
