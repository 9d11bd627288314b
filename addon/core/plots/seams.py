"""Which sides of a parametric patch shrink to a pole or meet in a seam.

Whole sides are matched, never single points, so a surface that passes through itself stays apart.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints

_LEAST_SAMPLES = 4  # with fewer, a welded patch would have faces twice
_TOLERANCE = 2e-5  # of a range, so that 6.2832 counts as 2*pi and 6.28 does not
_ROUNDING = 4 * float(np.finfo(np.float32).eps)
_MOST_STARTS = 8
_NONE: Ints = np.empty(0, np.intp)


class Welds(NamedTuple):
    pairs: Ints = np.empty((2, 0), np.intp)
    """(2, n) samples that are one vertex."""
    twisted: Ints = _NONE
    """Samples on a seam at which the front meets the back, as on a Möbius strip."""
    is_inside_out: bool = False


class _Side(NamedTuple):
    samples: Ints
    points: Floats
    tolerance: float
    is_pole: bool


def find_welds(points: Floats) -> Welds:
    """`points` is (rows, columns, 3), with NaN where there is no surface."""
    rows, columns, _ = points.shape
    if min(rows, columns) < _LEAST_SAMPLES:
        return Welds()
    pairs, twisted, open_sides = [Welds().pairs], [_NONE], 0
    row, column = np.arange(columns), np.arange(rows) * columns
    for samples, step, count in ((row, columns, rows), (column, 1, columns)):
        first = _side(points, samples, step, count)
        last = _side(points, samples + step * (count - 1), -step, count)
        has_pole = first.is_pole or last.is_pole
        if not has_pole and (match := _match(first, last)):
            order, is_reversed = match
            pairs.append(np.stack([first.samples, last.samples[order]]))
            twisted.append(pairs[-1].ravel() if is_reversed else _NONE)
            continue
        for side in (first, last):
            if side.is_pole:
                pairs.append(np.stack([side.samples, np.full_like(samples, side.samples[0])]))
            elif match := _match(side, side):
                order, is_reversed = match
                pairs.append(np.stack([side.samples, side.samples[order]]))
                twisted.append(_NONE if is_reversed else side.samples)
            else:
                open_sides += 1
    # A closed surface has an inside. One with a seam has, if nearly all of it faces one way.
    least = 1e-3 if open_sides == 0 else 0.9
    one_sided = np.concatenate(twisted)
    is_inside_out = len(pairs) > 1 and not len(one_sided) and _outwardness(points) < -least
    return Welds(np.hstack(pairs), one_sided, is_inside_out)


def _side(lattice: Floats, samples: Ints, inward: int, count: int) -> _Side:
    points, beside = (lattice.reshape(-1, 3)[samples + step].astype(float) for step in (0, inward))
    sweep = _largest(beside - points) * (count - 1)
    tolerance = _TOLERANCE * sweep + _ROUNDING * _largest(points)
    extent = np.abs(points - points[0]).max()
    is_pole = extent <= tolerance and extent < _largest(beside - beside[0]) / 4
    # However long the way across, a point must not be taken for its neighbour along the side.
    spacing = _largest(np.diff(points, axis=0))
    return _Side(samples, points, min(tolerance, spacing / 4), bool(is_pole))


def _match(side: _Side, other: _Side) -> tuple[Ints, bool] | None:
    """The order of `other` that lays it on `side`, and whether that runs backwards."""
    missing = np.isnan(side.points)
    if not side.tolerance:
        return None
    for order, is_reversed in _orders(side, other):
        if side is other and order[1] == 1 and not is_reversed:
            continue
        points = other.points[order]
        if _largest(points - side.points) <= side.tolerance and (np.isnan(points) == missing).all():
            return order, is_reversed
    return None


def _orders(side: _Side, other: _Side) -> Iterator[tuple[Ints, bool]]:
    order = np.arange(len(other.points))
    yield order, False
    yield order[::-1], True
    # Sides that are rings can also meet after a turn, as on a twisted torus or a Klein bottle.
    is_start = np.abs(other.points[:-1] - side.points[0]).max(axis=1) <= side.tolerance
    for start in np.flatnonzero(is_start)[:_MOST_STARTS]:
        yield (start + order) % order[-1], False
        yield (start - order) % order[-1], True


def _outwardness(lattice: Floats) -> float:
    """From -1 if every face points to the centre, to 1 if every face points away."""
    rows, columns = (np.linspace(0, n - 1, min(n, 48)).astype(int) for n in lattice.shape[:2])
    points = lattice[np.ix_(rows, columns)].astype(float)
    known = points[np.isfinite(points[..., 0])]
    points -= known.sum(axis=0) / max(len(known), 1)
    rising, falling = points[1:, 1:] - points[:-1, :-1], points[1:, :-1] - points[:-1, 1:]
    cones = np.nan_to_num((np.cross(rising, falling) * (points[1:, 1:] + points[:-1, :-1])).sum(2))
    return float(cones.sum() / (np.abs(cones).sum() + 1e-9 * _largest(points) ** 3 or 1))


def _largest(values: Floats) -> float:
    return float(np.fmax.reduce(np.abs(values), axis=None, initial=0))
