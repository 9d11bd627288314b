"""A mesh that is put together a patch at a time, in the layout that Blender stores."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from ..mesh.mesh_data import Faces


class Patch(NamedTuple):
    """Faces that all have the same number of corners."""

    regions: Ints
    """(faces,)"""
    corner_verts: Ints
    corner_edges: Ints | None
    """(corners,). If no patch has edges, Blender finds them."""
    uvs: Array
    """(corners,) u + vi as complex64, since numpy moves numbers far faster than rows of two."""


class Assembly:
    """Lengths are in voxels."""

    def __init__(self) -> None:
        self.vertex_count = self._edge_count = 0
        self._points: list[Floats] = []
        self._edges: list[Ints] = []
        self._patches: list[Patch] = []

    def add_vertices(self, points: Floats) -> int:
        """From (3, n) points. Returns the number of the first."""
        self._points.append(points)
        first, self.vertex_count = self.vertex_count, self.vertex_count + points.shape[1]
        return first

    def add_edges(self, ends: Ints) -> int:
        """From a flat array of pairs. Returns the number of the first."""
        self._edges.append(ends)
        first, self._edge_count = self._edge_count, self._edge_count + len(ends) // 2
        return first

    def add(self, patch: Patch) -> None:
        self._patches.append(patch)

    def points(self) -> Floats:
        """(3, vertices)"""
        return np.concatenate(self._points, axis=1)

    def regions(self) -> Ints:
        """(faces,)"""
        return np.concatenate([patch.regions for patch in self._patches], dtype=int)

    def faces(self, key: str) -> Faces:
        starts, first = [], 0
        for patch in self._patches:
            end = first + len(patch.corner_verts)
            starts.append(
                np.arange(first, end, (end - first) // len(patch.regions), dtype=np.uint32)
            )
            first = end
        _, corner_verts, corner_edges, uvs = zip(*self._patches, strict=True)
        has_edges = bool(self._edges)
        return Faces(
            np.concatenate(corner_verts),
            np.concatenate(starts),
            np.concatenate(uvs).view(np.float32).reshape(-1, 2),
            np.concatenate(self._edges).reshape(-1, 2) if has_edges else None,
            np.concatenate(corner_edges) if has_edges else None,
            key,
        )


def interleaved(*columns: Array, dtype: type = np.int32) -> Array:
    """Flat: the first value of each column, then the second, and so on."""
    rows: Array = np.empty((*columns[0].shape, len(columns)), dtype)
    for index, column in enumerate(columns):
        rows[..., index] = column
    return rows.reshape(-1)


def numbers(first: int, count: int) -> Ints:
    return np.arange(first, first + count, dtype=np.int32)
