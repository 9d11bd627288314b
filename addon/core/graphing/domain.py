"""The rectangle of coordinates that a formula is sampled on."""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ..arrays import Floats, Ints

Locate: TypeAlias = Callable[[Floats], Floats]
"""From (n, 2) coordinates to the (n, 3) float64 points of the surface, NaN where it has none."""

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
    def cell(self) -> Floats:
        return (self.last - self.first) / (len(self.u) - 1, len(self.v) - 1)

    def at(self, samples: Ints) -> Floats:
        """(n, 2) coordinates of samples, which are numbered row by row."""
        rows, columns = np.divmod(samples, len(self.u))
        return np.column_stack([self.u[columns], self.v[rows]])

    def scatter(self, count: int) -> Floats:
        """(count, 3) the coordinates of samples all over it, each with a number from 0 to 1."""
        u, v, extra = (np.arange(count) * _SCATTER[:, None] + 0.5) % 1
        columns, rows = (u * len(self.u)).astype(int), (v * len(self.v)).astype(int)
        return np.column_stack([self.u[columns], self.v[rows], extra])

    def between(self, start: Floats, end: Floats, fraction: Floats | float) -> Floats:
        point = start + (end - start) * fraction
        return point.astype(np.float32).astype(float) if self.is_graph else point


def axis(ends: tuple[float, float], count: int) -> Floats:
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
