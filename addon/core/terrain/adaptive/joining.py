"""Triangles between samples as a topology, with its edges and UVs."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, blocks, gather, numbered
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


class Network:
    """Triangles that know their neighbours. Corner 3 t + k starts side k of triangle t."""

    def __init__(self, triangles: Ints, errors: Floats, shape: tuple[int, ...]) -> None:
        """From (n, 3) samples, anticlockwise, and the error of each triangle."""
        self.shape, self.errors = shape, errors
        used = np.zeros(shape[0] * shape[1], bool)
        used[triangles] = True
        self.samples = np.flatnonzero(used)
        """Of each vertex."""
        self.vertices = gather(numbered(used), triangles.ravel())
        """Of each corner."""
        self.twins = _twins(triangles, shape)
        """The corner that starts the same side in the triangle across it, or -1."""
        self.is_kept = np.ones(len(triangles), bool)

    def inner_vertices(self) -> Ints:
        is_inner = np.ones(len(self.samples), bool)
        is_inner[self.vertices[self.twins < 0]] = False
        return np.flatnonzero(is_inner)

    def topology(self) -> Triangles:
        """Of the triangles that are kept, with edges: Blender takes far longer to find them."""
        kept = np.flatnonzero(self.is_kept.repeat(3))
        vertices, twins = self.vertices.take(kept), self.twins.take(kept)
        used = np.zeros(len(self.samples), bool)
        used[vertices] = True
        vertices = gather(numbered(used), vertices)
        leading = np.flatnonzero(kept > twins)
        edge_at = np.empty(len(self.twins), np.int32)
        edge_at[kept.take(leading)] = np.arange(len(leading), dtype=np.int32)
        edges = np.column_stack([vertices.take(leading), vertices.take(turned(leading, 1))])
        row, column = np.divmod(self.samples[used], self.shape[1])
        corner_edges = edge_at.take(np.maximum(kept, twins))
        return Triangles(self.shape, row, column, vertices, edges, corner_edges)


def turned(corners: Ints, steps: int) -> Ints:
    """The corners that are one or two `steps` further around their triangles."""
    ahead = corners + steps
    return ahead - 3 * (ahead // 3 - corners // 3)


def _twins(triangles: Ints, shape: tuple[int, ...]) -> Ints:
    """A side is known by its midpoint, which lies on a lattice twice as fine as the samples."""
    latest = np.empty(4 * shape[0] * shape[1], np.int32)  # what is never touched takes no memory
    twins = np.empty(triangles.size, np.int32)
    for block in blocks(triangles.size, 3 * 2**13):
        starts = triangles.ravel()[block]
        starts = starts + starts // shape[1] * shape[1]  # two of these add up to their midpoint
        midpoints = twins[block]
        np.add(starts[:-1], starts[1:], out=midpoints[:-1])
        np.add(starts[2::3], starts[::3], out=midpoints[2::3])
        latest[midpoints.astype(np.intp)] = np.arange(block.start, block.stop, dtype=np.int32)
    # Of the two corners on a side, the earlier now finds the later, and tells it so.
    found = gather(latest, twins)
    twins.fill(-1)
    for block in blocks(len(twins)):
        earlier = block.start + np.flatnonzero(found[block] != np.arange(block.start, block.stop))
        later = found.take(earlier).astype(np.intp)
        twins[earlier], twins[later] = later, earlier
    return twins
