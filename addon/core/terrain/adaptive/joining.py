"""Triangles between samples as a topology, with its edges and UVs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, gather
from ...mesh.lattice import UVBox, uv_axes


@dataclass(frozen=True, eq=False)
class Triangles:
    """A `Topology` over some of the (rows, columns) samples, with UVs across `uv_box`."""

    shape: tuple[int, ...]
    row: Ints
    column: Ints
    """Of each vertex."""
    corner_verts: Ints
    edges: Ints
    corner_edges: Ints
    uv_box: UVBox = ((0, 0), (1, 1))
    key: str = ""

    @property
    def face_starts(self) -> Ints:
        return np.arange(0, len(self.corner_verts), 3, dtype=np.uint32)

    @property
    def uvs(self) -> Floats:
        u, v = uv_axes(self.uv_box, *self.shape[::-1])
        return gather(np.column_stack([u[self.column], v[self.row]]), self.corner_verts)


def join_triangles(blocks: Sequence[Ints], shape: tuple[int, ...]) -> Triangles:
    """From blocks of (3, n) samples."""
    rows, columns = shape
    used = np.zeros(rows * columns, bool)
    for block in blocks:
        used[block] = True
    samples = np.flatnonzero(used)
    vertex_at = np.empty(len(used), np.int32)
    vertex_at[samples] = np.arange(len(samples))
    row = samples // columns
    column = samples - row * columns

    corner_count = sum(block.size for block in blocks)
    corner_verts, corner_edges = np.empty((2, corner_count), np.int32)
    edges = _Edges(row, column, shape, corner_count)
    done = 0
    for block in blocks:
        these = slice(done, done := done + block.size)
        a, b, c = vertex_at.take(block)
        starts, ends = np.column_stack([a, b, c]).ravel(), np.column_stack([b, c, a]).ravel()
        corner_verts[these], corner_edges[these] = starts, edges.number(starts, ends)
    return Triangles(shape, row, column, corner_verts, edges.found, corner_edges)


class _Edges:
    """Numbers edges as they come up, in a fraction of the time that Blender takes to find them.

    An edge is known by its midpoint, which lies on a lattice twice as fine as the samples.
    """

    def __init__(self, row: Ints, column: Ints, shape: tuple[int, ...], most: int) -> None:
        self._places = row * 2 * shape[1] + column  # two of these add up to their midpoint
        # From 1, so 0 is none yet. Zeros that a light mesh never touches take no memory.
        self._at_midpoint = np.zeros(4 * shape[0] * shape[1], np.int32)
        self._vertices = np.empty((most, 2), np.int32)
        self._count = 0

    @property
    def found(self) -> Ints:
        return self._vertices[: self._count]

    def number(self, starts: Ints, ends: Ints) -> Ints:
        midpoints = self._places.take(starts) + self._places.take(ends)
        numbers = self._at_midpoint.take(midpoints)
        rising = starts < ends
        # An edge is run once each way, so neither way brings it up twice.
        for way in rising, ~rising:
            new = np.flatnonzero(way & (numbers == 0))
            added = slice(self._count, self._count + len(new))
            self._at_midpoint[midpoints.take(new)] = np.arange(
                added.start + 1, added.stop + 1, dtype=np.int32
            )
            self._vertices[added, 0], self._vertices[added, 1] = starts.take(new), ends.take(new)
            self._count = added.stop
            numbers = self._at_midpoint.take(midpoints)
        return numbers - 1
