"""Triangles between samples as a topology, with its edges and UVs."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, blocks, gather, numbered, occurring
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


class Triangulation:
    """Triangles that know their neighbours. Corner 3 t + k starts side k of triangle t."""

    def __init__(self, triangles: Ints, errors: Floats, shape: tuple[int, ...]) -> None:
        """From (n, 3) samples, anticlockwise, and the error of each triangle."""
        self.shape, self.errors = shape, errors
        used = occurring(triangles.ravel(), shape[0] * shape[1])
        self.samples = np.flatnonzero(used).astype(np.int32)
        """Of each vertex."""
        self.twins = _twins(triangles, shape)
        """The corner that starts the same side in the triangle across it, or -1."""
        self.vertices = gather(numbered(used), triangles.ravel())
        """Of each corner."""
        self.is_kept = np.ones(len(triangles), bool)

    def inner_vertices(self) -> Ints:
        is_inner = np.ones(len(self.samples), bool)
        is_inner[self.vertices[self.twins < 0]] = False
        return np.flatnonzero(is_inner)

    def topology(self) -> Triangles:
        """Of the triangles that are kept, with edges: Blender takes far longer to find them."""
        vertices = self.vertices.reshape(-1, 3).compress(self.is_kept, axis=0).ravel()
        used = occurring(vertices, len(self.samples))
        vertices = gather(numbered(used), vertices)
        row, column = np.divmod(self.samples[used], self.shape[1])
        return Triangles(self.shape, row, column, vertices, *self._edges(vertices))

    def _edges(self, vertices: Ints) -> tuple[Ints, Ints]:
        """And the edge of each corner that is kept. The earlier corner on a side numbers it."""
        edge_at, corner_edges = np.empty_like(self.twins), np.empty_like(vertices)
        edges, edge_count, done = np.empty((len(vertices), 2), np.int32), 0, 0
        for block in blocks(len(self.is_kept), 2**13):
            kept = 3 * block.start + np.flatnonzero(self.is_kept[block].repeat(3))
            twins = self.twins.take(kept).view(np.uint32)  # so a rim's -1 comes last
            leading = np.flatnonzero(kept < twins)
            new = slice(edge_count, edge_count + len(leading))
            edge_at[kept.take(leading)] = np.arange(new.start, new.stop, dtype=np.int32)
            edges[new, 0] = vertices.take(done + leading)
            edges[new, 1] = vertices.take(done + turned(leading.astype(np.int32), 1))
            corner_edges[done : done + len(kept)] = edge_at.take(np.minimum(kept, twins))
            edge_count, done = new.stop, done + len(kept)
        return edges[:edge_count], corner_edges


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
    for block in blocks(len(twins)):
        twins[block] = latest.take(twins[block])
    # Of the two corners on a side, the earlier has found the later, and now tells it so.
    for block in blocks(len(twins)):
        found, own = twins[block], np.arange(block.start, block.stop, dtype=np.int32)
        earlier = np.flatnonzero(found > own)
        twins[found.take(earlier).astype(np.intp)] = own.take(earlier)
        found[found == own] = -1
    return twins
