"""The built-in shapes, all bicubic and about two units across."""

import numpy as np

from ..arrays import Floats
from ..errors import GridformError
from .patches import Patches

MAX_SHEET_PATCHES = 256 * 256

_ARC = 4 / 3 * (2**0.5 - 1)  # the handle that makes a cubic pass through a quarter circle's middle
_QUARTER = np.array([1, 1 + _ARC * 1j, _ARC + 1j])
_CIRCLE = np.append(np.outer([1, 1j, -1, -1j], _QUARTER), 1)
"""A chain of four cubics, anticlockwise from +X, as complex numbers."""

# (radius, height): out along the base, up the outside, over the lip and down the inside.
# fmt: off
_VASE = np.array([
    (0, 0), (0.1, 0), (0.2, 0), (0.3, 0),
    (0.46, 0), (0.7, 0.36), (0.7, 0.72),
    (0.7, 1.2), (0.25, 1.26), (0.25, 1.62),
    (0.25, 1.78), (0.32, 1.87), (0.4, 1.95),
    (0.44, 1.99), (0.4, 2.03), (0.36, 1.99),
    (0.28, 1.91), (0.195, 1.8), (0.195, 1.62),
    (0.195, 1.23), (0.64, 1.17), (0.64, 0.72),
    (0.64, 0.36), (0.48, 0.07), (0, 0.07),
])
# fmt: on


def sheet(columns: int, rows: int) -> Patches:
    """Square patches with one gentle wave across them all. Every join is smooth."""
    if columns * rows > MAX_SHEET_PATCHES:
        raise GridformError(
            f"{columns * rows:,} patches is over the limit of {MAX_SHEET_PATCHES:,}"
        )
    side = 2 / max(columns, rows)
    (x, across), (y, along) = _wave(columns, 1), _wave(rows, 0.5)
    x, y = x * side * columns, y * side * rows
    return _cut(x, y[:, None], 0.12 * side * columns * np.outer(0.5 + along, across))


def vase() -> Patches:
    return _lathe(_VASE[:, 0], _VASE[:, 1])


def sphere() -> Patches:
    meridian = -1j * _CIRCLE[:7]
    return _lathe(meridian.real, meridian.imag)


def ring() -> Patches:
    return _lathe(0.7 + 0.3 * _CIRCLE.real, 0.3 * _CIRCLE.imag)


def cushion() -> Patches:
    """Two patches, sewn together along a crease."""
    steps, inner = np.array([-1, -0.5, 0.5, 1]), np.array([0, 1, 1, 0])
    x = np.outer(1 - 0.16 * inner, steps)
    top = np.stack([x, x.T, 0.8 * np.outer(inner, inner)], axis=2)
    return Patches.of([top, top[::-1] * (1, 1, -1)])


def _wave(patches: int, periods: float) -> tuple[Floats, Floats]:
    """Control points from -0.5 to 0.5, and their heights on a chain that follows a sine."""
    steps = np.arange(3 * patches + 1)
    t, joints = steps / (3 * patches), np.round(steps / 3) / patches
    rate = 2 * np.pi * periods
    return t - 0.5, np.sin(rate * joints) + rate * np.cos(rate * joints) * (t - joints)


def _lathe(radii: Floats, heights: Floats) -> Patches:
    rings = np.outer(radii, _CIRCLE)
    return _cut(rings.real, rings.imag, heights[:, None])


def _cut(x: Floats, y: Floats, z: Floats) -> Patches:
    """From coordinates that broadcast to a grid of (3m + 1, 3n + 1) points."""
    grid = np.stack(np.broadcast_arrays(x, y, z), axis=2) + 0.0  # adding zero clears any -0.0
    nets = np.lib.stride_tricks.sliding_window_view(grid, (4, 4), axis=(0, 1))[::3, ::3]
    return Patches.of(np.moveaxis(nets, 2, 4).reshape(-1, 4, 4, 3))
