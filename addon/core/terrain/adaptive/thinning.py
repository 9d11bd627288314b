"""Taking out the vertices that a mesh can do without, by collapsing each into a neighbour."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints, blocks, gather, last_places
from .joining import Triangulation, turned
from .scanning import triangle_errors

_BLOCK = 2**14  # vertices at a time
_MOST_NEIGHBOURS = 6  # a vertex with more takes longer to try, and can seldom go
_SLENDEREST = 8  # a new triangle's longest side over its height. Slivers would shade badly


class _Stars(NamedTuple):
    """Vertices with as many neighbours each. The first neighbour is the one to collapse into."""

    centres: Ints
    spokes: Ints
    """(neighbours, n) the corners at the centre, anticlockwise."""
    rings: Ints
    """(neighbours, n) the vertex that each spoke leads to."""

    def only(self, chosen: Ints) -> "_Stars":
        return _Stars(*(part.take(chosen, axis=-1) for part in self))

    def fans(self) -> Ints:
        """(3, (neighbours - 2) n) the vertices of the triangles that would be left."""
        rings = self.rings
        return np.stack(np.broadcast_arrays(rings[0], rings[1:-1], rings[2:])).reshape(3, -1)


def thin(
    network: Triangulation, heights: Floats, turns: Iterable[Ints], max_error: float, enough: int
) -> None:
    """Try each of the inner vertices in `turns` once, but leave at least `enough` - 1 triangles.

    Two neighbours cannot go at once, so they should not share a turn.
    """
    thinner = _Thinner(network, heights, max_error, enough)
    for vertices in turns:
        for block in blocks(len(vertices), _BLOCK):
            thinner.collapse(vertices[block])


class _Thinner:
    def __init__(
        self, network: Triangulation, heights: Floats, max_error: float, enough: int
    ) -> None:
        self._network, self._heights, self._max_error = network, heights, max_error
        self._quota = max(len(network.errors) - enough + 1, 0) // 2  # each takes two triangles
        count = len(network.samples)
        self._points = x, y, z = np.empty((3, count), heights.dtype)
        y[:], x[:] = np.divmod(network.samples, heights.shape[1])
        z[:] = gather(heights.ravel(), network.samples)
        self._spoke = last_places(network.vertices, count)
        self._is_going = np.zeros(count, bool)

    def collapse(self, vertices: Ints) -> None:
        """Those that can go, but never two neighbours at once."""
        aimed = map(self._aimed, self._stars(vertices))
        if not (hopeful := [stars for stars in aimed if len(stars.centres)]):
            return
        fans = [stars.fans() for stars in hopeful]
        errors = triangle_errors(self._heights, self._network.samples.take(np.hstack(fans)))
        ends = np.cumsum([fan.shape[1] for fan in fans])
        for stars, of_fans in zip(hopeful, np.split(errors, ends[:-1]), strict=True):
            of_fans = of_fans.reshape(len(stars.rings) - 2, -1)
            is_able = of_fans.max(axis=0) <= self._max_error
            self._is_going[stars.centres] = is_able
            chosen = np.flatnonzero(is_able & ~self._is_going.take(stars.rings).any(axis=0))
            chosen = chosen[: self._quota]
            self._quota -= len(chosen)
            self._remove(stars.only(chosen), of_fans.take(chosen, axis=1))
        self._is_going[vertices] = False

    def _stars(self, centres: Ints) -> Iterator[_Stars]:
        spokes = self._spoke.take(centres)[None]
        while len(spokes) <= _MOST_NEIGHBOURS and len(centres):
            following = self._network.twins.take(turned(spokes[-1], 2))
            is_closed = following == spokes[0]
            if len(closed := np.flatnonzero(is_closed)):
                around = spokes.take(closed, axis=1)
                yield _Stars(
                    centres[closed], around, self._network.vertices.take(turned(around, 1))
                )
            rest = np.flatnonzero(~is_closed)
            centres, spokes = centres[rest], np.vstack([spokes, following]).take(rest, axis=1)

    def _aimed(self, stars: _Stars) -> _Stars:
        """Each turned to the neighbour whose fan passes nearest to its centre, if near enough."""
        count = len(stars.rings)
        points = self._points.take(stars.rings, 1) - self._points.take(stars.centres, 1)[:, None]
        x, y, z = np.concatenate([points, points], axis=1).astype(np.float32, copy=False)
        ahead = [slice(step, step + count) for step in range(count)]
        # Twice the area between the centre, each neighbour, and the one some steps ahead of that.
        wedges = [x[:count] * y[step] - y[:count] * x[step] for step in ahead]
        lengths = [(x[:count] - x[step]) ** 2 + (y[:count] - y[step]) ** 2 for step in ahead]
        sides, side_lengths = np.vstack([wedges[1]] * 2), np.vstack([lengths[1]] * 2)
        misses, is_unfit = np.zeros_like(wedges[1]), np.zeros(stars.rings.shape, bool)
        for step in range(1, count - 1):
            # The weights of a triangle's corners at the centre: none is negative if it lies there.
            a, b, c = sides[ahead[step]], -wedges[step + 1], wedges[step]
            areas = a + b + c
            longest = np.maximum(
                np.maximum(lengths[step], lengths[step + 1]), side_lengths[ahead[step]]
            )
            is_unfit |= areas * _SLENDEREST < longest
            miss = abs(a * z[:count] + b * z[ahead[step]] + c * z[ahead[step + 1]])
            np.maximum(misses, miss / np.maximum(areas, 1) * (np.minimum(b, c) >= 0), out=misses)
        misses[is_unfit] = np.inf
        hopeful = np.flatnonzero(misses.min(axis=0) <= self._max_error)
        best = misses.take(hopeful, axis=1).argmin(axis=0)
        order = (best + np.arange(count)[:, None]) % count * len(stars.centres) + hopeful
        return _Stars(stars.centres[hopeful], stars.spokes.take(order), stars.rings.take(order))

    def _remove(self, stars: _Stars, errors: Floats) -> None:
        """The first and last triangles go. Their outer sides take the place of two spokes."""
        network, (_, spokes, rings) = self._network, stars
        outer = turned(spokes, 1)
        old, new = outer[[0, -1]], np.stack([spokes[1], turned(spokes[-2], 2)])
        across = network.twins.take(old)
        network.twins[old] = new  # the side across may be moving too, and then shows where to
        back = network.twins.take(across)
        across = np.where((back == old) | (across < 0), across, back)
        network.twins[new] = across
        network.twins[across[across >= 0]] = new[across >= 0]
        network.vertices[spokes[1:-1]] = rings[0]
        outer[[0, -1]] = new
        self._spoke[rings] = outer
        network.is_kept[spokes[[0, -1]] // 3] = False
        network.errors[spokes[1:-1] // 3] = errors
