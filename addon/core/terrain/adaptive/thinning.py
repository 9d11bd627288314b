"""Taking out the vertices that a mesh can do without, by collapsing each into a neighbour.

Coarse vertices are tried first, and each can go only into a coarser one. So the neighbours of a
vertex are still those of its diamond, or where they went, and nothing has to be searched for.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from .diamonds import Diamonds
from .nodes import Nodes
from .scanning import triangle_errors

_SLENDEREST = 8  # a new triangle's longest side over its height. Slivers would shade badly


class _Stars(NamedTuple):
    """Vertices with as many neighbours each."""

    nodes: Ints
    rings: Ints
    """(neighbours, n) samples, anticlockwise. Two that have become one are both there."""

    def fans(self) -> Ints:
        """(3, (neighbours - 2) n) the triangles that a collapse into the first neighbour leaves."""
        rings = self.rings
        return np.stack(np.broadcast_arrays(rings[0], rings[1:-1], rings[2:])).reshape(3, -1)


class Thinner:
    def __init__(self, heights: Floats, nodes: Nodes, max_error: float, quota: int) -> None:
        """No more than `quota` vertices will go."""
        self._heights, self._max_error, self._quota = heights, max_error, quota
        self._own = nodes.samples()
        self._samples = self._own.copy()
        """For each node, its own or the one that it was collapsed into."""
        self._is_gone = np.zeros(heights.size, bool)
        self._fans: list[tuple[Ints, Floats]] = []

    def collapse(self, diamonds: Diamonds) -> None:
        """Those of their centres that can go."""
        if not (hopeful := list(self._hopeful(diamonds))):
            return
        fans = np.hstack([stars.fans() for stars in hopeful])
        errors, end = triangle_errors(self._heights, fans), 0
        for nodes, rings in hopeful:
            own = errors[end : (end := end + rings[2:].size)].reshape(-1, len(nodes))
            going = np.flatnonzero(own.max(axis=0) <= self._max_error)[: self._quota]
            self._quota -= len(going)
            centres = self._own.take(nodes)
            self._is_gone[centres.take(going)] = True
            self._samples[nodes.take(going)] = rings[0].take(going)
            own *= self._is_gone.take(centres)  # the other fans are not made
        self._fans.append((fans, errors))

    def thinned(self, leaves: Iterable[tuple[Ints, Floats]]) -> tuple[list[Ints], float]:
        """Blocks of (n, 3) nodes, as the samples that are left of them, and the largest error.

        A triangle's error counts only if no later collapse has changed it.
        """
        error, kept = 0.0, []
        for fans, errors in self._fans:
            worse = np.flatnonzero(errors > error)
            is_changed = self._is_gone.take(fans[:, worse]).any(axis=0)
            error = float(errors[worse[~is_changed]].max(initial=error))
        for nodes, errors in leaves:
            triangles = self._samples.take(nodes)
            is_kept = have_area(triangles)
            kept.append(triangles.compress(is_kept, axis=0))
            worse = np.flatnonzero(is_kept & (errors > error))
            is_changed = self._is_gone.take(self._own.take(nodes[worse])).any(axis=1)
            error = float(errors[worse[~is_changed]].max(initial=error))
        return kept, error

    def _hopeful(self, diamonds: Diamonds) -> Iterator[_Stars]:
        """Each turned to the better of its first two fans, if that passes near its centre."""
        heights, width = self._heights, self._heights.shape[1]
        for nodes, around in diamonds.stars():
            centres, rings = self._samples.take(nodes), self._samples.take(around)
            rings = np.vstack([rings, rings[:1]])
            rows = rings // width - centres // width
            z = heights.take(rings) - heights.take(centres)
            points = np.array([rings - centres - rows * width, rows, z], np.float32)
            first, second = _miss(*points[:, :-1]), _miss(*points[:, 1:])
            # Where nodes repeat a sample, its neighbours are those of several diamonds.
            is_alone = (rings != centres).all(axis=0)
            near = np.flatnonzero(is_alone & (np.minimum(first, second) <= self._max_error))
            if len(near):
                turned = rings[:-1] + (second < first) * (rings[1:] - rings[:-1])
                yield _Stars(nodes.take(near), turned.take(near, axis=1))


def have_area(triangles: Ints) -> Bools:
    """Of (n, 3) samples. Repeated nodes and collapses can put two corners in one place."""
    a, b, c = triangles.T
    return (a != b) & (b != c) & (c != a)


def _miss(x: Floats, y: Floats, z: Floats) -> Floats:
    """How far the fan from the first of (neighbours, n) points passes from zero.

    It is infinite if a triangle is too slender or faces down.
    """
    # The weights of each triangle's corners at zero: none is negative if it lies there.
    wedges = x[0] * y[1:] - y[0] * x[1:]
    a, b, c = x[1:-1] * y[2:] - y[1:-1] * x[2:], -wedges[1:], wedges[:-1]
    areas = a + b + c
    misses = abs(a * z[0] + b * z[1:-1] + c * z[2:]) / np.maximum(areas, 1)
    misses *= np.minimum(b, c) >= 0
    spokes = (x[1:] - x[0]) ** 2 + (y[1:] - y[0]) ** 2
    p, q, r = spokes[:-1], spokes[1:], (x[2:] - x[1:-1]) ** 2 + (y[2:] - y[1:-1]) ** 2
    is_unfit = areas * _SLENDEREST < np.maximum(np.maximum(p, q), r)
    is_unfit &= p * q * r > 0  # see `have_area`
    return np.where(is_unfit.any(axis=0), np.inf, misses.max(axis=0))
