"""Curves on a surface, as points in any order, each of which names the next."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, pick
from ..vectors import cross
from .chain import Chain

TOLERANCE = 1 / 4
"""How far a tube may stray, in radii: once across a warped quad, and once more if simplified."""
_LONGEST_RUN = 32  # radii


class Curves(NamedTuple):
    points: Floats
    """(3, n)"""
    normals: Floats
    """(3, n) of the surface, of any length."""
    uvs: Array
    """(n,) as u + iv, since numpy copies complex numbers whole."""
    following: Ints
    """(n,) the point after each, or -1 where a curve ends."""
    source: tuple[Ints, Floats] | None = None
    """(2, n) the vertices that each point lies between, and (n,) how far it is along."""

    def carried(self, values: Floats, *, is_cyclic: bool) -> Floats:
        """(n,) from `values` at the vertices of the surface. Angles are those of the nearest."""
        assert self.source
        edges, shares = self.source
        return _between(values.take(edges), shares.round() if is_cyclic else shares)


class Route(NamedTuple):
    """Where curves cross the sides of some polygons, wherever their vertices are."""

    vertices: Ints
    """(3 or 4, polygons)"""
    uvs: Array
    """Of the same corners, as u + iv."""
    ends: Ints
    """(2, sides) the corners that each runs between, as flat indices that may wrap round."""
    sides: Ints
    """(n,) the side that each point is on."""
    shares: Floats
    """(n,) how far along it is."""
    following: Ints
    """(n,) the point after each, or -1."""

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)

    def curves(self, points: Floats, radius: float, *, is_one_color: bool = False) -> Curves:
        """On (3, vertices) `points`, with no more detail than a tube of `radius` can show.

        Unless each `is_one_color`, it keeps a point on every face.
        """
        edges = pick(self.vertices.ravel(), self.ends)
        ends = [pick(pick(points, each), self.sides) for each in edges]
        chain = Chain(_between(ends, self.shares), self.following)
        if is_one_color:
            chain.simplify(TOLERANCE * radius, _LONGEST_RUN * radius)
        chain.thin(radius)
        kept, following = chain.kept()
        sides, shares = pick(self.sides, kept), pick(self.shares, kept)
        corners = pick(self.ends, sides)
        a, b, c = (pick(points, each) for each in self._triangles(corners[0]))
        normals = cross(b - a, c - a)
        uvs = _between(pick(self.uvs.ravel(), corners), shares)
        source = pick(edges, sides), shares
        return Curves(pick(chain.points, kept), normals, uvs, following, source)

    def _triangles(self, corners: Ints) -> tuple[Ints, Ints, Ints]:
        """The vertices of the triangle that Blender draws along each side, by its first corner."""
        polygons = pick(self.vertices, corners)  # a flat index wraps round to its column
        (a, b, c), d = polygons[:3], polygons[-1]
        is_second = (corners >= 2 * self.vertices.shape[1]) & (c != d)
        return a, np.where(is_second, c, b), np.where(is_second, d, c)


def _between(ends: Iterable[Array], shares: Floats) -> Array:
    """It writes over the second of the two `ends`."""
    first, second = ends
    second -= first
    second *= shares
    second += first
    return second
