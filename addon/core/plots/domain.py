"""The rectangle of coordinates that a formula is sampled on, and the box that bounds its points."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ..arrays import Bools, Floats, Ints, blocks
from ..formula.parser import Formula
from ..formula.program import Inputs

Range = tuple[float, float]
Locate: TypeAlias = Callable[[Floats], Floats]
"""From (..., 2) coordinates to (..., 3) float64 points of the surface, NaN where it has none."""

_LARGEST = 1e37  # leaves room below the end of float32
_BLOCK = 2**14
_PARTS_OF_PI = 12
_SCATTER = 1.2207440846 ** -np.arange(1.0, 4.0)  # steps that fill a cube evenly


class Domain(NamedTuple):
    u: Floats
    """(columns,)"""
    v: Floats
    """(rows,)"""
    is_graph: bool
    """Whether the mesh stores the coordinates as its x and y. They are then held to float32."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.v), len(self.u)

    @property
    def first(self) -> Floats:
        return np.array([self.u[0], self.v[0]])

    @property
    def last(self) -> Floats:
        return np.array([self.u[-1], self.v[-1]])

    @property
    def ranges(self) -> tuple[Range, Range]:
        return (float(self.u[0]), float(self.u[-1])), (float(self.v[0]), float(self.v[-1]))

    @property
    def bounds(self) -> Floats:
        """The least coordinates and the greatest, since a range may run backwards."""
        return np.sort([self.first, self.last], axis=0)

    @property
    def cell(self) -> Floats:
        return (self.last - self.first) / (len(self.u) - 1, len(self.v) - 1)

    def at(self, samples: Ints) -> Floats:
        """(n, 2) coordinates of samples, which are numbered row by row."""
        rows, coordinates = samples // len(self.u), np.empty((len(samples), 2))
        coordinates[:, 0] = self.u.take(samples - rows * len(self.u))
        coordinates[:, 1] = self.v.take(rows)
        return coordinates

    def snap(self, coordinates: Floats) -> Floats:
        """Those of the nearest samples."""
        columns, rows = np.rint((coordinates - self.first) / self.cell).astype(int).T
        return np.column_stack([self.u[columns], self.v[rows]])

    def scatter(self, count: int, times: Range = (0, 0)) -> Floats:
        """(count, 3) coordinates all over it, each with a time."""
        first, last = np.column_stack([self.bounds, times])
        return first + unit_scatter(count) * (last - first)

    def ring(self, centres: Floats, radius: float, turn: float, directions: int = 8) -> Floats:
        """(directions, centres, 2), `radius` cells away. Points past an edge are mirrored back."""
        angles = turn + np.arange(directions) * math.tau / directions
        offsets = (np.column_stack([np.cos(angles), np.sin(angles)]) * radius * self.cell)[:, None]
        low, high = self.bounds
        points = centres + offsets
        return np.where((points < low) | (points > high), centres - offsets, points)

    def between(self, start: Floats, end: Floats, fraction: Floats | float) -> Floats:
        point = start + (end - start) * fraction
        return point.astype(np.float32).astype(float) if self.is_graph else point


def locate(formula: Formula, inputs: Inputs, coordinates: Floats) -> Floats:
    """A `Locate`, given a formula and inputs. An input can be an array of up to one block."""
    flat = coordinates.reshape(-1, 2)
    parts = np.empty((3, len(flat)))  # numpy is quicker on numbers that lie side by side
    for block in blocks(len(flat), _BLOCK):
        where = dict(zip(formula.coordinates, flat[block].T.copy(), strict=True))
        for part, values in enumerate(formula.program.evaluate({**inputs, **where})):
            parts[part, block] = values
    return parts.T.reshape(*coordinates.shape[:-1], 3)


def box_of(z_range: Range | None) -> Floats:
    """(3, 2) the least and greatest x, y and z."""
    everything = -np.inf, np.inf
    return np.array([everything, everything, z_range or everything], float)


def within(values: Sequence[Floats] | Floats, box: Floats) -> Bools:
    """Of x, y and z, which broadcast together. NaN is within nothing."""
    x, y, z = (
        (max(low, -_LARGEST) <= part) & (part <= min(high, _LARGEST))
        for part, (low, high) in zip(values, box.tolist(), strict=True)
    )
    return x & y & z


@functools.cache
def unit_scatter(count: int) -> Floats:
    """(count, 3) points all over the unit cube."""
    return ((np.arange(count) * _SCATTER[:, None] + 0.5) % 1).T


def scatter(ranges: Sequence[Range], count: int) -> Floats:
    """(count, ranges) points all over up to three ranges."""
    low, high = np.sort(ranges).T
    return low + unit_scatter(count)[:, : len(ranges)] * (high - low)


def axis(ends: Range, count: int) -> Floats:
    """Unlike `np.linspace`, exactly symmetric about a middle of 0."""
    first, last = map(_restore_pi, ends)
    from_middle = np.arange(1 - count, count, 2) / (count - 1)
    values = (first + last) / 2 + (last - first) / 2 * from_middle
    values[0], values[-1] = first, last
    return values


def _restore_pi(value: float) -> float:
    """A setting holds 2*pi as a float32, whose sine is not 0."""
    exact = round(value / math.pi * _PARTS_OF_PI) / _PARTS_OF_PI * math.pi
    return exact if abs(value) < 1000 and np.float32(exact) == np.float32(value) else value
