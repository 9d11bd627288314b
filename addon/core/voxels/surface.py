"""A mesh that is put together a patch at a time, in the layout that Blender stores."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Ints
from ..mesh import Faces


class Patch(NamedTuple):
    """Faces that all have the same number of corners."""

    regions: Ints
    """(faces,)"""
    corner_verts: Ints
    """(corners,)"""
    uvs: Array
    """(corners,) u + vi as complex64, since numpy moves numbers far faster than rows of two."""


@dataclass
class Surface:
    """Lengths are in voxels. If it is given no edges, Blender is left to find them."""

    patches: list[Patch] = field(default_factory=list)
    corner_edges: list[Ints] = field(default_factory=list)
    """(corners,) for each patch."""
    _points: list[Floats] = field(default_factory=list)
    _edges: list[Ints] = field(default_factory=list)

    @property
    def vertex_count(self) -> int:
        return sum(points.shape[1] for points in self._points)

    def add_vertices(self, points: Floats) -> int:
        """From (3, n) points. Returns the number of the first."""
        self._points.append(points)
        return self.vertex_count - points.shape[1]

    def add_edges(self, ends: Ints) -> int:
        """From a flat array of pairs. Returns the number of the first."""
        self._edges.append(ends)
        return sum(map(len, self._edges[:-1])) // 2

    def points(self) -> Floats:
        """(3, vertices)"""
        return np.concatenate(self._points, axis=1)

    def regions(self) -> Ints:
        """(faces,)"""
        return np.concatenate([patch.regions for patch in self.patches], dtype=int)

    def faces(self, key: str) -> Faces:
        starts, first = [], 0
        for regions, corners, _ in self.patches:
            end = first + len(corners)
            starts.append(np.arange(first, end, len(corners) // len(regions), dtype=np.uint32))
            first = end
        return Faces(
            np.concatenate([patch.corner_verts for patch in self.patches]),
            np.concatenate(starts),
            np.concatenate([patch.uvs for patch in self.patches]).view(np.float32).reshape(-1, 2),
            np.concatenate(self._edges).reshape(-1, 2) if self._edges else None,
            np.concatenate(self.corner_edges) if self._edges else None,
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
