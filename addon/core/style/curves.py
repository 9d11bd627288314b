"""Curves on a surface, as points and the links between them in any order."""

import functools
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, occurring
from ..vectors import cross, dot, squared

_KEPT_LOTS = 2**13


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
    """(3, triangles) the vertices of some."""
    beside: Ints
    """(n,) one of those, which it is on."""
    uvs: Array
    """(n,) as u + iv, since numpy copies complex numbers whole."""
    links: Ints
    """(2, links) from one point to the next."""
    following: Ints
    """(links,) the link after each, or -1 where the curve ends or meets another."""
    halves: Ints
    """The links that cross the same face as the one after them."""

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)

    def curves(self, positions: Floats, radius: float) -> Curves:
        """On (vertices, 3) `positions`, with no more points than a tube of `radius` can show."""

        first, second = _planar(positions.take(self.edges, axis=0))
        second -= first
        second *= self.shares
        chain = _Chain(np.add(first, second, out=first), self.links, self.following)
        chain.straighten(self.halves, radius / 4)
        chain.thin(radius)
        links = chain.links()
        used = np.flatnonzero(occurring(links.ravel(), len(self.shares)))
        numbers = np.empty(len(self.shares), np.intp)
        numbers[used] = np.arange(len(used))
        corners = positions.take(self.triangles.take(self.beside.take(used), axis=1), axis=0)
        normals = cross(*_planar(corners[1:] - corners[0]))
        points, uvs = chain.points.take(used, axis=1), self.uvs.take(used)
        return Curves(points, normals, uvs, numbers.take(links), (self, used))


def halves(following: Ints, faces: Ints) -> Ints:
    """For a `Route`, from the face that each link crosses."""
    is_half = (following >= 0) & (faces.take(following) == faces)
    is_half[following.compress(is_half)] = False
    return np.flatnonzero(is_half)


def _planar(rows: Floats) -> Floats:
    """(k, 3, n) from (k, n, 3)."""
    return rows.transpose(0, 2, 1).astype(float, order="C")


class _Chain:
    """Links, of which each can swallow the next."""

    def __init__(self, points: Floats, links: Ints, following: Ints) -> None:
        self.points, (self._start, self._end), self._after = points, links.copy(), following.copy()
        self._is_kept = np.ones(len(following), bool)

    def straighten(self, firsts: Ints, tolerance: float) -> None:
        """Join each of these links to the next, if the bend is within `tolerance`."""
        seconds = self._after.take(firsts)
        ends = self._start.take(firsts), self._end.take(firsts), self._end.take(seconds)
        start, step, chord = (self.points.take(each, axis=1) for each in ends)
        step -= start
        chord -= start
        is_straight = (squared(step) - tolerance**2) * squared(chord) < dot(step, chord) ** 2
        self._swallow(firsts.compress(is_straight))

    def thin(self, spacing: float) -> None:
        """Leave no link shorter than `spacing`. Curves that small are dropped."""
        start, end, after, is_kept = self._start, self._end, self._after, self._is_kept
        short, ranks, drawn = np.flatnonzero(is_kept), np.zeros(len(start), float), 0
        while len(short := short.compress(squared(self._steps(short)) < spacing**2)):
            is_kept[short] &= (after[short] >= 0) & (start[short] != end[short])
            short = short[is_kept[short]]
            # Neighbours must take turns, so they draw lots.
            ranks[short], drawn = _lots(drawn, len(short)), drawn + len(short)
            eager = short[ranks[short] > ranks[after[short]]]
            ranks[after[eager]] = 0
            eager = eager[ranks[eager] > 0]
            ranks[short] = 0
            self._swallow(eager)

    def links(self) -> Ints:
        kept = np.flatnonzero(self._is_kept)
        start, after = self._start.take(kept), self._after.take(kept)
        links = np.array([start, self._end.take(kept)])
        turns_back = (after >= 0) & (self._end.take(after) == start)
        return links.compress(~turns_back, axis=1) if turns_back.any() else links

    def _swallow(self, links: Ints) -> None:
        swallowed = self._after.take(links)
        self._end[links] = self._end.take(swallowed)
        self._after[links] = self._after.take(swallowed)
        self._is_kept[swallowed] = False

    def _steps(self, links: Ints) -> Floats:
        steps = self.points.take(self._end.take(links), axis=1)
        steps -= self.points.take(self._start.take(links), axis=1)
        return steps


def _lots(first: int, count: int) -> Floats:
    """Part of one endless sequence of random numbers from 1 to 2."""
    if first + count <= _KEPT_LOTS:  # a generator takes longer to start than to give so many
        return _first_lots()[first : first + count]
    return 1 + np.random.Generator(np.random.PCG64(0).advance(first)).random(count)


@functools.cache
def _first_lots() -> Floats:
    return 1 + np.random.default_rng(0).random(_KEPT_LOTS)
