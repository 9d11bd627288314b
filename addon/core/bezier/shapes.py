"""The built-in shapes, all bicubic and about two units across."""

import numpy as np

from ..arrays import Array, Floats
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

# Martin Newell's teapot of 1975, with the bottom and the proportions that later became usual.
# (radius, height): the rim and body from the top down, the knob and lid, and the bottom.
_BODY = np.array([
    (1.4, 2.4), (1.3375, 2.53125), (1.4375, 2.53125), (1.5, 2.4),
    (1.75, 1.875), (2, 1.35), (2, 0.9),
    (2, 0.45), (1.5, 0.225), (1.5, 0.15),
])
_KNOB = np.array([(0, 3.15), (0.8, 3.15), (0, 2.85), (0.2, 2.7)])
_LID = np.array([(0.2, 2.7), (0.4, 2.55), (1.3, 2.55), (1.3, 2.4)])
_BOTTOM = np.array([(0, 0), (1.425, 0), (1.5, 0.075), (1.5, 0.15)])
# Cross sections: x and z of one edge, x and z of the other, and the reach in y.
_HANDLE = np.array([
    (-1.6, 2.025, -1.5, 2.25, 0.3), (-2.3, 2.025, -2.5, 2.25, 0.3), (-2.7, 2.025, -3, 2.25, 0.3),
    (-2.7, 1.8, -3, 1.8, 0.3),
    (-2.7, 1.575, -3, 1.35, 0.3), (-2.5, 1.125, -2.65, 0.9375, 0.3), (-2, 0.9, -1.9, 0.6, 0.3),
])
_SPOUT = np.array([
    (1.7, 1.425, 1.7, 0.6, 0.66), (2.6, 1.425, 3.1, 0.825, 0.66), (2.3, 2.1, 2.4, 2.025, 0.25),
    (2.7, 2.4, 3.3, 2.4, 0.25),
    (2.8, 2.475, 3.525, 2.49375, 0.25), (2.9, 2.475, 3.45, 2.5125, 0.15),
    (2.8, 2.4, 3.2, 2.4, 0.15),
])
# fmt: on

_EXACT_CIRCLE = np.append(np.outer([1, 1j, -1, -1j], [1, 1 + 1j]), 1)
_EXACT_WEIGHTS = np.resize([1, 0.5**0.5], 9)
"""With these, a chain of four quadratics is a true circle."""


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


def teapot() -> Patches:
    """In Newell's order: rim, body, handle, spout, lid and bottom."""

    def turned(profile: Floats, handle: float = 0.56, way: complex = -1j) -> Floats:
        circle = np.append(np.outer(way ** np.arange(4), [1, 1 + handle * way, handle + way]), 1)
        return _lathe(profile[:, 0], profile[:, 1], circle).points

    knob = turned(_KNOB)
    knob[np.isclose(np.abs(knob), 0.448)] *= 0.45 / 0.448  # as he rounded it
    parts = turned(_BODY), _tube(_HANDLE), _tube(_SPOUT), knob, turned(_LID)
    points = np.concatenate([*parts, turned(_BOTTOM, way=1j)]).round(12) + 0.0
    return Patches.of(points.reshape(-1, 4, 4, 3))


def exact_sphere() -> Patches:
    return _exact_lathe(-1j * _EXACT_CIRCLE[:5], _EXACT_WEIGHTS[:5])


def exact_torus() -> Patches:
    return _exact_lathe(0.7 + 0.3 * _EXACT_CIRCLE, _EXACT_WEIGHTS)


def exact_cylinder() -> Patches:
    """With both ends closed."""
    return _exact_lathe(np.array([-1j, 1 - 1j, 1 + 1j, 1j]), np.ones(4), degree=1)


def _tube(sections: Floats) -> Floats:
    """(slots, 3) of two patches round each stretch."""
    edge = np.array([0, 0, 2, 2, 2, 0, 0])
    y = np.outer(sections[:, 4], [0, -1, -1, 0, 1, 1, 0])
    return _cut(sections[:, edge], y, sections[:, edge + 1]).points


def _exact_lathe(profile: Array, weights: Floats, degree: int = 2) -> Patches:
    """`profile` is radius + i height."""
    rings = np.outer(profile.real, _EXACT_CIRCLE)
    patches = _cut(rings.real, rings.imag, profile.imag[:, None], (degree, 2))
    products = _windows(np.outer(weights, _EXACT_WEIGHTS), (degree, 2))
    return Patches(patches.points, patches.sizes, products.ravel())


def _wave(patches: int, periods: float) -> tuple[Floats, Floats]:
    """Control points from -0.5 to 0.5, and their heights on a chain that follows a sine."""
    steps = np.arange(3 * patches + 1)
    t, joints = steps / (3 * patches), np.round(steps / 3) / patches
    rate = 2 * np.pi * periods
    return t - 0.5, np.sin(rate * joints) + rate * np.cos(rate * joints) * (t - joints)


def _lathe(radii: Floats, heights: Floats, circle: Array = _CIRCLE) -> Patches:
    rings = np.outer(radii, circle)
    return _cut(rings.real, rings.imag, heights[:, None])


def _cut(x: Floats, y: Floats, z: Floats, degrees: tuple[int, int] = (3, 3)) -> Patches:
    """From coordinates that broadcast to one grid, in which neighbours share a row or column."""
    grid = np.stack(np.broadcast_arrays(x, y, z), axis=2) + 0.0  # adding zero clears any -0.0
    return Patches.of(np.moveaxis(_windows(grid, degrees), 1, 3))


def _windows(grid: Floats, degrees: tuple[int, int]) -> Floats:
    """(patches, ..., rows, columns) from (all rows, all columns, ...)."""
    m, n = degrees
    nets = np.lib.stride_tricks.sliding_window_view(grid, (m + 1, n + 1), axis=(0, 1))[::m, ::n]
    return nets.reshape(-1, *nets.shape[2:])
