"""NURBS surfaces, with the knots that Blender gives them, as Bezier patches."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats


class Direction(NamedTuple):
    """The settings of U or of V."""

    order: int
    is_cyclic: bool
    has_endpoints: bool
    is_bezier: bool

    def knots(self, count: int) -> Floats:
        """For `count` points, of which a cyclic direction uses the first order - 1 twice."""
        order, degree = self.order, self.order - 1
        repeats = degree if self.is_bezier else 1
        if self.has_endpoints:
            head = [-1] + [0] * degree if self.is_cyclic else [0] * order
        else:
            head = [0] * min(2, repeats)
        rising = np.concatenate([head, 1 + np.arange(count + order) // repeats]).astype(float)
        if self.is_cyclic:  # the spacing comes round again
            turns, places = np.divmod(np.arange(count + order + degree), count)
            return rising[places] + turns * (rising[count] - rising[0])
        if self.has_endpoints:
            return np.append(rising[:count], [rising[count]] * order)
        return rising[: count + order]


def to_nets(points: Floats, u: Direction, v: Direction) -> list[Floats]:
    """The homogeneous net of each pair of spans, from homogeneous (V, U, 4) `points`."""
    if not (bands := _spans(points, v)):
        return []
    # Each is (U order, bands, V order, 4).
    columns = _spans(np.moveaxis(np.array(bands), 2, 0), u)
    return [column[:, band].swapaxes(0, 1) for band in range(len(bands)) for column in columns]


def _spans(points: Floats, direction: Direction) -> list[Floats]:
    """The Bezier points of each span of (count, ...) B-spline points."""
    knots, degree = direction.knots(len(points)), direction.order - 1
    points = points.take(np.arange(len(knots) - direction.order), axis=0, mode="wrap")
    return [
        np.tensordot(_to_bezier(knots[last - degree + 1 : last + degree + 1]), window, 1)
        for last in range(degree, len(points))
        if knots[last] < knots[last + 1]
        for window in [points[last - degree : last + 1]]
    ]


def _to_bezier(knots: Floats) -> Floats:
    """(order, order) shares of a span's points in its Bezier points, from the knots around it.

    Bezier point k is the blossom at the span's end k times, and at its start for the rest.
    """
    degree = len(knots) // 2
    rows = []
    for k in range(degree + 1):
        level = np.eye(degree + 1)
        for step in range(degree):
            low, high = knots[step:degree], knots[degree : 2 * degree - step]
            share = ((knots[degree - (step >= k)] - low) / (high - low))[:, None]
            level = (1 - share) * level[:-1] + share * level[1:]
        rows.append(level[0])
    return np.array(rows)
