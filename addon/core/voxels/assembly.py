"""A mesh that is put together a patch at a time, in the layout that Blender stores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from ..mesh.mesh_data import Faces


class Columns(NamedTuple):
    """Stands for a flat array: the first value of each column, then the second, and so on."""

    columns: Sequence[Array]
    """All of one shape."""
    offset: int = 0
    """Is added to every value."""


class Patch(NamedTuple):
    """Faces that all have the same number of corners."""

    regions: Ints
    """(faces,)"""
    corner_verts: Columns
    corner_edges: Columns | None
    """If no patch has edges, Blender finds them."""
    uvs: Columns
    """u + vi as complex64, since numpy moves numbers far faster than rows of two."""


class Assembly:
    """Lengths are in voxels. What it is given is copied once, into an array for the whole mesh."""

    def __init__(self) -> None:
        self.vertex_count = self._edge_count = 0
        self._points: list[tuple[Floats, Floats]] = []
        self._edges: list[Columns] = []
        self._patches: list[Patch] = []

    def add_vertices(self, xy: Floats, z: Floats) -> int:
        """(2, n) points at (levels, 1) or (1, n) heights. Returns the number of the first."""
        self._points.append((xy, z))
        first, self.vertex_count = self.vertex_count, self.vertex_count + xy.shape[1] * len(z)
        return first

    def add_edges(self, ends: Columns) -> int:
        """From pairs of vertices. Returns the number of the first."""
        self._edges.append(ends)
        first, self._edge_count = self._edge_count, self._edge_count + _size(ends) // 2
        return first

    def add(self, patch: Patch) -> None:
        self._patches.append(patch)

    def points(self) -> Floats:
        """(3, vertices)"""
        points, end = np.empty((3, self.vertex_count), np.float32), 0
        for xy, z in self._points:
            start, end = end, end + xy.shape[1] * len(z)
            own = points[:, start:end].reshape(3, len(z), xy.shape[1])
            own[:2], own[2] = xy[:, None], z
        return points

    def regions(self) -> Ints:
        """(faces,)"""
        return np.concatenate([patch.regions for patch in self._patches], dtype=int)

    def faces(self, key: str) -> Faces:
        regions, corner_verts, corner_edges, uvs = zip(*self._patches, strict=True)
        starts, end = [], 0
        for faces, size in zip(regions, map(_size, corner_verts), strict=True):
            starts.append(np.arange(end, end := end + size, size // len(faces), dtype=np.uint32))
        has_edges = bool(self._edges)
        return Faces(
            _flat(corner_verts),
            np.concatenate(starts),
            _flat(uvs, np.complex64).view(np.float32).reshape(-1, 2),
            _flat(self._edges).reshape(-1, 2) if has_edges else None,
            _flat(corner_edges) if has_edges else None,
            key,
        )


def _size(part: Columns) -> int:
    return len(part.columns) * part.columns[0].size


def _flat(parts: Sequence[Columns], dtype: type = np.int32) -> Array:
    sizes, end = [*map(_size, parts)], 0
    whole: Array = np.empty(sum(sizes), dtype)
    for (columns, offset), size in zip(parts, sizes, strict=True):
        rows = whole[end : (end := end + size)].reshape(*columns[0].shape, len(columns))
        for index, column in enumerate(columns):
            if offset:
                np.add(column, offset, out=rows[..., index])
            else:
                rows[..., index] = column
    return whole


def interleaved(*columns: Array, dtype: type = np.int32) -> Array:
    return _flat([Columns(columns)], dtype)


def numbers(first: int, count: int) -> Ints:
    return np.arange(first, first + count, dtype=np.int32)
