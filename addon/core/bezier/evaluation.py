"""Points and normals of Bezier patches, on a grid of parameters."""

import functools
import math

import numpy as np

from ..arrays import Floats

# Where a side collapses to a point or a handle has no length, the normal is a limit. This far
# inside the patch it is that limit to float32's precision. Derivatives are taken from differences
# of control points, which are exactly zero there, so no digits are lost on the way.
_INSET = 1e-7


def bernstein(degree: int, t: Floats) -> Floats:
    """(t, degree + 1) weights of the control points."""
    powers, column = np.arange(degree + 1), t[:, None]
    return _binomials(degree) * column**powers * (1 - column) ** powers[::-1]


def grid_points(nets: Floats, u: Floats, v: Floats, out: Floats | None = None) -> Floats:
    """(n, v, u, 3) from (n, rows, columns, 3) nets. `out` also sets the precision."""
    if out is None:
        out = np.empty((len(nets), len(v), len(u), 3))
    curves = bernstein(nets.shape[2] - 1, u) @ nets
    _sweep(curves.reshape(*nets.shape[:2], -1), v, out.reshape(len(nets), len(v), -1))
    return out


def grid_crosses(nets: Floats, u: Floats, v: Floats) -> Floats:
    """(n, v, u, 3) cross products of the derivatives by U and by V."""
    by_u, by_v = (np.diff(nets, axis=axis) * (nets.shape[axis] - 1) for axis in (2, 1))
    return np.cross(grid_points(by_u, u, v), grid_points(by_v, u, v))


def grid_normals(nets: Floats, u: Floats, v: Floats, out: Floats) -> Floats:
    """Fill (n, v, u, 3) `out` with unit normals. Where a patch has no area they point up."""
    u, v = (np.clip(t, _INSET, 1 - _INSET) for t in (u, v))
    (ax, ay, az), (bx, by, bz) = (_tangents(nets, axis, u, v, out.dtype) for axis in (2, 1))
    x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    length = np.sqrt(x * x + y * y + z * z)
    least = np.sqrt(np.finfo(out.dtype).tiny)  # below this, the squares have lost their digits
    if length.min() < least:
        flat = length < least
        x[flat], y[flat], z[flat], length[flat] = 0, 0, 1, 1
    for axis, values in enumerate((x, y, z)):
        np.divide(values, length, out=out[..., axis])
    return out


def elevated(curve: Floats, count: int) -> Floats:
    """The same (points, 3) curve with `count` control points."""
    while len(curve) < count:
        share = np.arange(1, len(curve))[:, None] / len(curve)
        curve = np.concatenate(
            [curve[:1], share * curve[:-1] + (1 - share) * curve[1:], curve[-1:]]
        )
    return curve


def _tangents(nets: Floats, axis: int, u: Floats, v: Floats, dtype: np.dtype) -> Floats:
    """(3, n, v, u) derivatives along `axis`, scaled so that no size of patch overflows."""
    steps = np.diff(nets, axis=axis)
    size = np.abs(steps).max(axis=(1, 2, 3), keepdims=True)
    steps = np.moveaxis(steps / np.where(size, size, 1), 3, 0)
    curves = steps @ bernstein(steps.shape[3] - 1, u).T
    return _sweep(curves, v, np.empty((3, len(nets), len(v), len(u)), dtype))


def _sweep(curves: Floats, v: Floats, out: Floats) -> Floats:
    """Blend (..., rows, k) into (..., v, k). For so few rows, einsum beats matmul."""
    weights = bernstein(curves.shape[-2] - 1, v).astype(out.dtype)
    return np.einsum("vr,...rk->...vk", weights, curves.astype(out.dtype), out=out)


@functools.cache
def _binomials(degree: int) -> Floats:
    return np.array([math.comb(degree, k) for k in range(degree + 1)], np.float64)
