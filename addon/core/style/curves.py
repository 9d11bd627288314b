"""Curves on a surface, as points in any order, each of which names the next."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints, offset_indices, pick
from ..vectors import cross
from .chain import Chain

TOLERANCE = 1 / 4
"""How far a tube may stray, in radii: once across a warped quad, and once more if simplified."""
_LONGEST_RUN = 32  # radii
_NO_BREAKS: Ints = np.empty(0, np.intp)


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
    breaks: Ints = _NO_BREAKS
    """The first point of each further family of curves, such as the wires of equal v."""

    @property
    def family_sizes(self) -> list[int]:
        bounds = 0, *self.breaks.tolist(), len(self.following)
        return [end - start for start, end in itertools.pairwise(bounds)]

    def carried(self, values: Floats, *, is_cyclic: bool) -> Floats:
        """(n,) from `values` at the vertices of the surface. Angles are those of the nearest."""
        assert self.source
        edges, shares = self.source
        return _between(values.take(edges), shares.round() if is_cyclic else shares)


class Route(NamedTuple):
    """Where curves cross the sides of some triangles, wherever their vertices are."""

    vertices: Ints
    """(3, sides) the start and end of each, and the rest of the triangle that Blender draws."""
    uvs: Array
    """(2, sides) at those ends, as u + iv."""
    sides: Ints
    """(n,) the side that each point is on."""
    shares: Floats
    """(n,) how far along it is."""
    following: Ints
    """(n,) the point after each, or -1."""
    breaks: Ints = _NO_BREAKS
    """As those of `Curves`."""

    @classmethod
    def joined(cls, families: Sequence["Route"]) -> "Route":
        """One is quicker to follow than several."""
        vertices, uvs, sides, shares, following, _ = zip(*families, strict=True)
        counts, ends = list(map(len, sides)), np.concatenate(following) < 0
        links = offset_indices(following, counts)
        links[ends] = -1
        return cls(
            np.concatenate(vertices, axis=1),
            np.concatenate(uvs, axis=1),
            offset_indices(sides, [each.shape[1] for each in uvs]),
            np.concatenate(shares),
            links,
            np.cumsum(counts[:-1]),
        )

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self)

    def curves(self, points: Floats, radius: float, *, is_one_color: bool = False) -> Curves:
        """On (3, vertices) `points`, with no more detail than a tube of `radius` can show.

        Unless each `is_one_color`, it keeps a point on every face.
        """
        starts, steps = (pick(points, each) for each in self.vertices[:2])
        steps -= starts
        crossings = pick(steps, self.sides)
        crossings *= self.shares
        crossings += pick(starts, self.sides)
        chain = Chain(crossings, self.following)
        if is_one_color:
            chain.simplify(TOLERANCE * radius, _LONGEST_RUN * radius)
        chain.thin(radius)
        kept, following = chain.kept()
        sides, shares = pick(self.sides, kept), pick(self.shares, kept)
        vertices, crossings = pick(self.vertices, sides), pick(crossings, kept)
        normals = cross(pick(steps, sides), pick(points, vertices[2]) - crossings)
        uvs, source = _between(pick(self.uvs, sides), shares), (vertices[:2], shares)
        return Curves(crossings, normals, uvs, following, source, kept.searchsorted(self.breaks))


def _between(ends: Array, shares: Floats) -> Array:
    """It writes over the second of the two `ends`."""
    first, second = ends
    second -= first
    second *= shares
    second += first
    return second
