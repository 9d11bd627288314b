"""Curves on a surface, as points and the links between them in any order."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, occurring
from ..vectors import cross
from .chain import Chain

_STRAIGHT, _LONGEST_RUN = 1 / 4, 32  # tube radii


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

    def curves(self, positions: Floats, radius: float, *, is_one_color: bool = False) -> Curves:
        """On (vertices, 3) `positions`, with no more points than a tube of `radius` can show.

        Unless each `is_one_color`, it keeps a point on every face.
        """
        first, second = _planar(positions.take(self.edges, axis=0))
        second -= first
        second *= self.shares
        chain = Chain(np.add(first, second, out=first), self.links, self.following)
        chain.straighten(self.halves, _STRAIGHT * radius)
        if is_one_color:
            chain.simplify(_STRAIGHT * radius, _LONGEST_RUN * radius)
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
