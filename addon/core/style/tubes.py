"""Closed, four-sided tubes around curves, so that a solid with lines on it can still be printed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import TWICE, Array, Floats, Ints, empty, offset_indices, outer_sum, pick
from ..mesh.mesh_data import Attribute, Faces, MeshData, given
from ..vectors import cross, squared
from .curves import Curves

_RING, _NEXT = np.array([(0, 1, 2, 3), (1, 2, 3, 0)], np.int32)
_NO_FACES = Faces(_RING[:0], _RING[:0], np.empty((0, 2)), np.empty((0, 2), np.int32), _RING[:0])


def tubes(
    curves: Sequence[Curves],
    radii: Floats | float,
    scales: Sequence[float] = (1, 1, 1),
    *,
    with_normals: bool = False,
) -> MeshData:
    """A ring of four vertices for each point, round until x, y and z are multiplied by `scales`."""
    counts = [len(each.following) for each in curves]
    points, normals = (
        np.concatenate(parts, axis=1)
        for parts in ([each.points for each in curves], [each.normals for each in curves])
    )
    uvs = np.concatenate([each.uvs for each in curves], dtype=np.complex64)
    is_last = np.concatenate([each.following < 0 for each in curves])
    starts, last = np.flatnonzero(~is_last), np.flatnonzero(is_last)
    following = offset_indices([each.following for each in curves], counts)
    following[last] = last  # so that the direction from there is zero
    links, preceding = np.empty((len(starts), 2), np.int32), np.arange(len(uvs))
    links[:, 0] = starts
    links[:, 1] = ends = pick(following, starts)
    preceding[ends] = starts
    first = np.flatnonzero(preceding == np.arange(len(uvs)))

    directions = _with_length(pick(points, following) - points, 1)
    directions += pick(directions, preceding)
    lengths, factors = np.asarray(radii, points.dtype), np.array(scales, points.dtype)[:, None]
    side = _with_length(cross(normals, directions), lengths)
    up = _with_length(cross(directions, side), lengths)
    positions, shading = _rings(points * factors, side * factors, up * factors), None
    if with_normals:
        outwards = (_with_length(each / factors, 1) for each in (side, up))
        shading = Attribute("POINT", _rings(np.zeros(3, points.dtype), *outwards))
    return MeshData(positions, TubeFaces(links, first, last, uvs), smooth=True, normals=shading)


@dataclass(frozen=True, eq=False)
class TubeFaces:
    """A `Topology` whose faces and edges go side by side, with the caps last.

    Lines often outweigh their surface, so each array is made on demand, with the surface in it.
    """

    links: Ints
    """(links, 2) int32, from one ring to the next."""
    first_rings: Ints
    last_rings: Ints
    ring_uvs: Array
    """(rings,) as u + iv."""
    before: Faces = _NO_FACES
    """Of the mesh that comes first. It has UVs."""
    first_vertex: int = 0
    key = ""

    @property
    def corner_verts(self) -> Ints:
        whole, sides, caps = self._corners(self.before.corner_verts, np.int32)
        this, following = self.first_vertex + _RING, self.first_vertex + _NEXT
        outer_sum(_columns(this, following, following, this), _doubled(4 * self.links), sides)
        caps[:] = self._around_caps(4, this[::-1], this)
        return whole

    @property
    def face_starts(self) -> Ints:
        first, count = len(self.before.corner_verts), self._quad_count
        whole, own = _after(self.before.face_starts, count, np.uint32)
        own[:] = np.arange(first, first + 4 * count, 4, dtype=np.uint32)
        return whole

    @property
    def edges(self) -> Ints | None:
        """Those around the rings, and then those between them."""
        if self.before.corner_edges is None:
            return None
        ends, rings = given(self.before.edges).ravel(), len(self.ring_uvs)
        whole, own = _after(ends, 8 * (rings + len(self.links)), np.int32)
        around, between = own[: 8 * rings].reshape(4, -1), own[8 * rings :].reshape(4, -1)
        this, following = self.first_vertex + _RING, self.first_vertex + _NEXT
        outer_sum(_columns(this, following), _doubled(np.arange(0, 4 * rings, 4)), around)
        outer_sum(this[:, None], 4 * self.links.ravel(), between)
        return whole.reshape(-1, 2)

    @property
    def corner_edges(self) -> Ints | None:
        if self.before.corner_edges is None:
            return None
        whole, sides, caps = self._corners(self.before.corner_edges, np.int32)
        first, rings, count = len(given(self.before.edges)), len(self.ring_uvs), len(self.links)
        around, between = first + rings * _RING, first + 4 * rings + count * _RING
        owners = np.empty((count, 4), np.int32)
        owners[:, 0], owners[:, 2] = self.links.T
        owners[:, 1] = owners[:, 3] = np.arange(count, dtype=np.int32)
        outer_sum(_columns(around, between[_NEXT], around, between), owners.ravel(), sides)
        caps[:] = self._around_caps(1, around[[2, 1, 0, 3]], around)
        return whole

    @property
    def uvs(self) -> Floats:
        others = np.ascontiguousarray(given(self.before.uvs), np.float32).view(np.complex64)
        whole, sides, caps = self._corners(others.ravel(), np.complex64)
        sides[0, ::2] = sides[0, 1::2] = pick(self.ring_uvs, self.links.ravel())
        sides[1:] = sides[0]
        caps[:] = self.ring_uvs.take(np.concatenate([self.first_rings, self.last_rings]))[:, None]
        return whole.view(np.float32).reshape(-1, 2)

    @property
    def _quad_count(self) -> int:
        return 4 * len(self.links) + len(self.first_rings) + len(self.last_rings)

    def _corners(self, others: Array, dtype: type) -> tuple[Array, Array, Array]:
        """An array for all corners, and its (4, corners) for the sides and (caps, 4) to fill."""
        whole, own = _after(others, 4 * self._quad_count, dtype)
        end = 16 * len(self.links)
        return whole, own[:end].reshape(4, -1), own[end:].reshape(-1, 4)

    def _around_caps(self, step: int, at_first: Ints, at_last: Ints) -> Ints:
        first, last = self.first_rings[:, None], self.last_rings[:, None]
        return np.concatenate([step * first + at_first, step * last + at_last])


def _after(others: Array, count: int, dtype: type) -> tuple[Array, Array]:
    """An array that starts with `others`, and the `count` elements of it that are left to fill."""
    whole = empty([len(others) + count], dtype)
    whole[: len(others)] = others
    return whole, whole[len(others) :]


def _columns(*columns: Ints) -> Ints:
    return np.array(columns, np.int32).T


def _doubled(numbers: Ints) -> Ints:
    """Flat int32, with each twice over. `repeat` takes four times as long."""
    return np.multiply(numbers.ravel(), TWICE, dtype=np.int64).view(np.int32)


def _rings(centres: Floats, side: Floats, up: Floats) -> Floats:
    """(4 n, 3) from (3, n) vectors."""
    rings = empty((side.shape[1], 4, 3), np.float32)
    for place, offsets in enumerate((side, up)):
        for axis, (centre, offset) in enumerate(zip(centres, offsets, strict=True)):
            np.add(centre, offset, out=rings[:, place, axis])
            np.subtract(centre, offset, out=rings[:, place + 2, axis])
    return rings.reshape(-1, 3)


def _with_length(vectors: Floats, length: Floats | float) -> Floats:
    """In place. Those of no length keep none."""
    vectors *= length / np.sqrt(squared(vectors) + np.finfo(vectors.dtype).tiny)
    return vectors
