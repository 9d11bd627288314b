"""Triangles between samples as a topology, with its edges and UVs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints, blocks, concatenated, gather, numbered, occurring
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


def joined(triangles: Iterable[Ints], shape: tuple[int, ...]) -> Triangles:
    """From blocks of (n, 3) samples, anticlockwise. Blender takes far longer to find the edges."""
    corners = concatenated([block.ravel() for block in triangles])
    used = occurring(corners, shape[0] * shape[1])
    samples = np.flatnonzero(used).astype(np.int32)
    vertices = gather(numbered(used), corners)
    row, column = np.divmod(samples, shape[1])
    return Triangles(shape, row, column, vertices, *_edges(corners, vertices, shape))


def _edges(samples: Ints, vertices: Ints, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """And the edge of each corner. Of two corners on a side, that at its lower end numbers it.

    A side is known by its midpoint, which lies on a lattice twice as fine as the samples.
    """
    numbers = np.zeros(4 * shape[0] * shape[1], np.int32)  # counted from 1
    midpoints, edges, count = np.empty_like(samples), np.empty((len(samples), 2), np.int32), 0
    for block in blocks(len(samples), 3 * 2**13):
        starts = samples[block] + samples[block] // shape[1] * shape[1]
        np.add(starts, _following(starts), out=midpoints[block])
        first, second = vertices[block], _following(vertices[block])
        rising = np.flatnonzero(first < second)
        new = slice(count, count := count + len(rising))
        edges[new, 0], edges[new, 1] = first.take(rising), second.take(rising)
        places = midpoints[block].take(rising).astype(np.intp)
        numbers[places] = np.arange(new.start + 1, new.stop + 1, dtype=np.int32)
    corner_edges = gather(numbers, midpoints)
    corner_edges -= 1
    rim = np.flatnonzero(corner_edges < 0)  # a side there has one corner, maybe the upper
    new = slice(count, count + len(rim))
    corner_edges[rim] = np.arange(new.start, new.stop)
    edges[new, 0], edges[new, 1] = vertices[rim], vertices[rim - rim % 3 + (rim + 1) % 3]
    return edges[: new.stop], corner_edges


def _following(values: Ints) -> Ints:
    """Those of the next corner around each triangle."""
    following = np.empty_like(values)
    following[:-1], following[2::3] = values[1:], values[::3]
    return following
