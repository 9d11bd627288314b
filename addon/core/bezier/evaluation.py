"""Points and normals of Bezier patches, on a square grid of parameters.

Grids are laid out (v, patches, u): one row of every patch, then the next. That makes numpy's inner
loops long, and sampling three to nine times faster than patch by patch.
"""

import functools
import math

import numpy as np

from ..arrays import Bools, Floats, row_blocks
from ..vectors import cross

# Where a side collapses to a point or a handle has no length, the normal is a limit. This far
# inside the patch it is that limit to float32's precision. Derivatives are taken from differences
# of control points, which are exactly zero there, so no digits are lost on the way.
INSET = 1e-7

Parameters = tuple[float, ...]


def grid_points(nets: Floats, t: Parameters) -> Floats:
    """(3, t, t, n) by V and then by U, from (n, rows, columns, 3) nets."""
    return _sampled(_planes(nets), t)


def grid_crosses(nets: Floats, t: Parameters) -> Floats:
    """As `grid_points`, for the cross products of the derivatives by U and by V."""
    planes = _planes(nets)
    by_u, by_v = (np.diff(planes, axis=axis) * (planes.shape[axis] - 1) for axis in (2, 1))
    return cross(_sampled(by_u, t), _sampled(by_v, t))


def sample_points(nets: Floats, samples: int) -> Floats:
    """(samples, n, samples, 3) float32, from (n, rows, columns, 3) nets."""
    t = 0, *_between(samples), 1
    curves = _half_sampled(_planes(nets), t).transpose(1, 3, 2, 0)
    return _blend(_basis(len(curves), t), np.ascontiguousarray(curves, np.float32))


def sample_normals(nets: Floats, flipped: Bools, samples: int) -> Floats:
    """As `sample_points`, for unit normals. Where a patch has no area they point up."""
    t, planes = (INSET, *_between(samples), 1 - INSET), _planes(nets)
    by_u, by_v = _unit_steps(planes, 2) * np.where(flipped, -1, 1), _unit_steps(planes, 1)
    curves = _half_crossed(by_u, by_v, t).transpose(1, 0, 3, 2)
    weights, singles = _basis(len(curves), t), np.ascontiguousarray(curves, np.float32)
    normals = np.empty((samples, len(nets), samples, 3), np.float32)
    for block in row_blocks(samples, len(nets) * samples):
        if not _normalize(_blend(weights[block], singles), normals[block]):
            _normalize(_blend(weights[block], curves), normals[block])  # a limit may need float64
    return normals


def elevated(curve: Floats, count: int) -> Floats:
    """The same (points, ...) curve with `count` control points."""
    while len(curve) < count:
        share = np.arange(1, len(curve)).reshape(-1, *[1] * (curve.ndim - 1)) / len(curve)
        between = share * curve[:-1] + (1 - share) * curve[1:]
        curve = np.concatenate([curve[:1], between, curve[-1:]])
    return curve


def halves(nets: Floats, axis: int) -> tuple[Floats, Floats]:
    """The same curves along `axis`, cut in two at the middle of their parameter."""
    level, first, second = np.moveaxis(nets, axis, 0), [], []
    while len(level):
        first.append(level[0])
        second.append(level[-1])
        level = (level[:-1] + level[1:]) / 2
    return np.stack(first, axis), np.stack(second[::-1], axis)


def _between(samples: int) -> list[float]:
    return [step / (samples - 1) for step in range(1, samples - 1)]


def _planes(nets: Floats) -> Floats:
    """(3, rows, columns, n), so that numpy's inner loops run over the patches."""
    return np.ascontiguousarray(nets.transpose(3, 1, 2, 0))


def _half_sampled(planes: Floats, t: Parameters) -> Floats:
    """(3, rows, t, n) each row sampled as a curve."""
    return np.einsum("uc,arcn->arun", _basis(planes.shape[2], t), planes)


def _sampled(planes: Floats, t: Parameters) -> Floats:
    return np.einsum("vr,arun->avun", _basis(planes.shape[1], t), _half_sampled(planes, t))


def _half_crossed(by_u: Floats, by_v: Floats, t: Parameters) -> Floats:
    """As `_half_sampled`, for the cross product of two nets.

    Along V that is a Bezier curve too, so only its control points are crossed, not every sample.
    """
    scaled = (planes * _binomials(planes.shape[1])[:, None, None] for planes in (by_u, by_v))
    a, b = (_half_sampled(planes, t) for planes in scaled)
    rows = a.shape[1]
    product = np.zeros((3, rows + b.shape[1] - 1, *a.shape[2:]))
    for row in range(b.shape[1]):
        product[:, row : row + rows] += cross(a, b[:, row])
    product /= _binomials(product.shape[1])[:, None, None]
    return product


def _blend(weights: Floats, curves: Floats) -> Floats:
    """(v, ...) from (v, rows) and (rows, ...). For so few rows, einsum beats matmul."""
    return np.einsum("vr,r...->v...", weights.astype(curves.dtype), curves)


def _unit_steps(planes: Floats, axis: int) -> Floats:
    """The nets of the derivative along `axis`, scaled so that no size of patch overflows."""
    steps = np.diff(planes, axis=axis)
    size = np.abs(steps).max(axis=(0, 1, 2))
    return steps / np.where(size, size, 1)


def _normalize(vectors: Floats, out: Floats) -> bool:
    """Fill (v, n, u, 3) `out` from (v, 3, n, u) vectors. Returns whether each had a length."""
    planes = vectors.swapaxes(0, 1)
    squares = np.einsum("a...,a...->...", planes, planes)
    if is_short := squares.min() < (least := np.finfo(vectors.dtype).tiny):
        flat = squares < least
        planes[:, flat], squares[flat] = [[0], [0], [1]], 1
    planes *= np.reciprocal(np.sqrt(squares, out=squares), out=squares)
    for axis, values in enumerate(planes):
        out[..., axis] = values
    return not is_short


def bernstein(count: int, parameters: Parameters | Floats) -> Floats:
    """(t, count) weights of a curve's control points."""
    t = np.array(parameters)
    return _binomials(count) * np.vander(t, count, increasing=True) * np.vander(1 - t, count)


_basis = functools.lru_cache(32)(bernstein)


@functools.cache
def _binomials(count: int) -> Floats:
    return np.array([math.comb(count - 1, k) for k in range(count)], np.float64)
