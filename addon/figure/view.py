"""How a figure is seen: from its own space to a picture, and back.

A point of the picture is x + yi, in lengths as they appear at the middle of the box.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Floats

_NEAREST = 0.05  # of the distance to the middle: a camera may stand inside the box


class Spot(NamedTuple):
    at: complex
    depth: float
    """How far it is behind the middle of the box."""


class View:
    def __init__(self, matrix: Floats, *, is_perspective: bool) -> None:
        """`matrix` is (4, 4), from the figure's space to that of a camera which looks along -Z."""
        unit = abs(np.linalg.det(matrix[:3, :3])) ** (1 / 3)
        rows = matrix[:3] / unit if unit > 1e-12 else np.eye(3, 4)
        self.linear, self.shift = rows[:, :3], rows[:, 3].copy()
        self.is_perspective = bool(is_perspective and self.shift[2] < -1e-6)
        if not self.is_perspective:
            self.shift[:] = 0
        self._rows = np.column_stack([self.linear, self.shift]).tolist()
        self._across = list(map(complex, *self._rows[:2]))

    @cached_property
    def key(self) -> tuple[float, ...]:
        """Equal for views that differ by no more than rounding."""
        return tuple(float(f"{round(value, 5):.5g}") for row in self._rows for value in row)

    @cached_property
    def inverse(self) -> Floats:
        return np.linalg.inv(self.linear)

    @property
    def azimuth(self) -> float:
        """Of the picture's rightward direction, about the figure's Z axis."""
        return math.atan2(self.inverse[1, 0], self.inverse[0, 0])

    def turned_to(self, azimuth: float) -> "View":
        """As if the figure had turned about its Z axis."""
        cos, sin = math.cos(self.azimuth - azimuth), math.sin(self.azimuth - azimuth)
        linear = self.linear @ [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]
        return View(np.column_stack([linear, self.shift]), is_perspective=self.is_perspective)

    def sees_inside(self, axis: int, offset: float) -> bool:
        """Whether the wall at this `offset` along an axis is seen from within the box."""
        if not self.is_perspective:
            return bool(math.copysign(1, offset) * self.inverse[axis, 2] < -1e-4)
        eye = -self.inverse[axis] @ self.shift
        return bool(math.copysign(1, offset) * (eye - offset) < 0)

    def project(self, point: Sequence[float]) -> Spot:
        x, y, z = point
        by_x, by_y, by_z, middle = self._across
        near_x, near_y, near_z, middle_z = self._rows[2]
        at = by_x * x + by_y * y + by_z * z + middle
        near = near_x * x + near_y * y + near_z * z + middle_z
        if not self.is_perspective:
            return Spot(at, -near)
        nearness = max(near / middle_z, _NEAREST)
        return Spot(at / nearness - middle, middle_z * (1 - nearness))

    def corners_around(self, points: Floats) -> tuple[complex, complex]:
        """The lower left and upper right of where (3, n) points are in the picture."""
        seen, middle = self.linear @ points + self.shift[:, None], complex(*self.shift[:2])
        if self.is_perspective:
            seen[:2] /= np.maximum(seen[2] / self.shift[2], _NEAREST)
        return complex(*seen[:2].min(axis=1)) - middle, complex(*seen[:2].max(axis=1)) - middle

    def unproject(self, points: Array, depths: Floats) -> Floats:
        """(n, 3) in the figure's space."""
        if self.is_perspective:
            middle = complex(*self.shift[:2])
            points = (points + middle) * (1 - depths / self.shift[2]) - middle
        return np.column_stack([points.real, points.imag, -depths]) @ self.inverse.T
