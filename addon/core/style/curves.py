"""Curves on a surface, as points and the links between them in any order."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, numbered, occurring
from ..vectors import cross, squared


class Curves(NamedTuple):
    points: Floats
    """(3, n)"""
    normals: Floats
    """(3, n) of the surface, of any length."""
    uvs: Array
    """(n,) as u + iv, since numpy copies complex numbers whole."""
    links: Ints
    """(2, links) from one point to the next."""
    source: "tuple[Route, Ints] | None" = None
    """The route that they were traced on, and which of its points they have."""

    def carried(self, values: Floats, *, is_cyclic: bool) -> Floats:
        """(n,) from `values` at the vertices of the surface. Angles are those of the nearest."""
        assert self.source
        route, used = self.source
        (first, second), shares = values[route.edges[:, used]], route.shares[used]
        return first + (second - first) * (shares.round() if is_cyclic else shares)


class Route(NamedTuple):
    """Where curves cross the edges of a topology, wherever its vertices are."""

    edges: Ints
    """(2, n) the vertices that each point lies between."""
    shares: Floats
    """(n,) how far it is from the first to the second."""
    triangles: Ints
    """(3, n) the vertices of a triangle beside it."""
    uvs: Array
    """(n,) as u + iv, since numpy copies complex numbers whole."""
    links: Ints
    """(2, links) from one point to the next."""
    following: Ints
    """(links,) the link after each, or -1 where the curve ends or meets another."""
    halves: Ints
    """The links that cross the same face as the one after them."""

    @classmethod
    def of(
        cls,
        edges: Ints,
        shares: Floats,
        triangles: Ints,
        uvs: Array,
        links: Ints,
        following: Ints,
        faces: Ints,
    ) -> "Route":
        """`faces` tells apart the faces that the links cross."""
        halves = np.flatnonzero((following >= 0) & (faces.take(following) == faces))
        halves = halves[~occurring(following.take(halves), len(faces)).take(halves)]
        return cls(edges, shares, triangles, uvs, links, following, halves)

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)

    def curves(self, positions: Floats, radius: float) -> Curves:
        """On (vertices, 3) `positions`, with no more points than a tube of `radius` can show."""

        def at(vertices: Ints) -> Floats:
            return positions.take(vertices, axis=0).T.astype(float, order="C")

        first, second = map(at, self.edges)
        second -= first
        second *= self.shares
        chain = _Chain(np.add(first, second, out=first), self.links, self.following)
        chain.straighten(self.halves, radius / 4)
        chain.thin(radius)
        links = chain.links()
        is_used = occurring(links.ravel(), len(self.shares))
        used = np.flatnonzero(is_used)
        a, b, c = map(at, self.triangles.take(used, axis=1))
        points, uvs = chain.points.take(used, axis=1), self.uvs.take(used)
        return Curves(points, cross(b - a, c - a), uvs, numbered(is_used).take(links), (self, used))


class _Chain:
    """Links, of which each can swallow the next."""

    def __init__(self, points: Floats, links: Ints, following: Ints) -> None:
        self.points, (self._start, self._end), self._after = points, links.copy(), following.copy()
        self._is_kept = np.ones(len(following), bool)

    def straighten(self, firsts: Ints, tolerance: float) -> None:
        """Join each of these links to the next, if the bend is within `tolerance`."""
        ends = self._start.take(firsts), self._end.take(firsts), self._end[self._after[firsts]]
        start, middle, end = (self.points.take(each, axis=1) for each in ends)
        chord = np.subtract(end, start, out=end)
        bend = cross(np.subtract(middle, start, out=middle), chord)
        self._swallow(firsts.compress(squared(bend) < tolerance**2 * squared(chord)))

    def thin(self, spacing: float) -> None:
        """Leave no link shorter than `spacing`. Curves that small are dropped."""
        start, end, after, is_kept = self._start, self._end, self._after, self._is_kept
        short, ranks = np.flatnonzero(is_kept), np.zeros(len(start))
        random = np.random.default_rng(0)
        while len(short := short[squared(self._steps(short)) < spacing**2]):
            is_kept[short] &= (after[short] >= 0) & (start[short] != end[short])
            short = short[is_kept[short]]
            # Neighbours must take turns, so they draw lots.
            ranks[short] = 1 + random.random(len(short))
            eager = short[ranks[short] > ranks[after[short]]]
            ranks[after[eager]] = 0
            eager = eager[ranks[eager] > 0]
            ranks[short] = 0
            self._swallow(eager)

    def links(self) -> Ints:
        turns_back = (self._after >= 0) & (self._end[self._after] == self._start)
        return np.compress(self._is_kept & ~turns_back, [self._start, self._end], axis=1)

    def _swallow(self, links: Ints) -> None:
        swallowed = self._after[links]
        self._end[links], self._after[links] = self._end[swallowed], self._after[swallowed]
        self._is_kept[swallowed] = False

    def _steps(self, links: Ints) -> Floats:
        return self.points.take(self._end[links], 1) - self.points.take(self._start[links], 1)
