"""Some whole cells of a lattice and some other faces, as one `Topology` with its edges."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array, Bools, Floats, Ints, array_bytes, blocks, classes, numbered, pick
from .lattice import Lattice, point_uvs
from .mesh_data import Faces
from .rim import at_next_corner, edge_keys


class CutLattice:
    """Its points are the lattice's, row by row, and then any others. Those in a face are vertices.

    As with `Lattice`, each large array is made on demand.
    """

    def __init__(self, cells: Bools, others: Faces, key: str, *, is_flipped: bool = False) -> None:
        """`cells` is (rows - 1, columns - 1). `others` has UVs, and points for its vertices.

        `is_flipped` turns the cells over, and leaves the others as they are.
        """
        self.key, self._others, self.is_flipped = key, others, is_flipped
        self._rows, self._columns = rows, columns = cells.shape[0] + 1, cells.shape[1] + 1
        # A cell or an edge is known by its first point, so that its others are at fixed offsets.
        around = np.zeros((rows + 1, columns + 1), bool)
        around[1:-1, 1:-1] = cells
        self._cells = around[1:, 1:].ravel()
        along, up = around[:-1] | around[1:], around[1:, :-1] | around[1:, 1:]
        self._edges = np.array([along[:, 1:], up]).reshape(2, -1)

        is_used = np.zeros(max(rows * columns, others.corner_verts.max(initial=0) + 1), bool)
        is_used[: rows * columns] = (along[:, :-1] | along[:, 1:]).ravel()
        is_used[others.corner_verts.astype(np.intp)] = True
        self.points = np.flatnonzero(is_used)
        """(vertices,) the point that each one is, in ascending order."""
        self._vertices = numbered(is_used)
        self._shared_edges, self._own_edges, self._ends = self._edges_of_others()

    @property
    def nbytes(self) -> int:
        parts = *vars(self).values(), *vars(self._others).values()
        return array_bytes(parts)

    @property
    def cell_count(self) -> int:
        return int(np.count_nonzero(self._cells))

    @property
    def corner_verts(self) -> Ints:
        return self._at_corners(self._vertices, pick(self._vertices, self._others.corner_verts))

    @property
    def face_starts(self) -> Ints:
        end = 4 * self.cell_count
        starts = np.arange(0, end, 4, dtype=np.uint32), end + self._others.face_starts
        return np.concatenate(starts, dtype=np.uint32, casting="unsafe")

    @property
    def edges(self) -> Ints:
        """Those of the cells along the rows, those up the columns, and then the others."""
        along, up = self._edges
        groups = (along, (0, 1)), (up, (0, self._columns))
        others = pick(self._vertices, self._ends).ravel()
        return _at_offsets(self._vertices, groups, others).reshape(-1, 2)

    @property
    def corner_edges(self) -> Ints:
        numbers, up = numbered(self._edges.ravel()), len(self._cells)
        own = np.count_nonzero(self._edges) + self._own_edges
        others = np.where(self._shared_edges < 0, own, pick(numbers, self._shared_edges))
        bottom, right, top, left = 0, up + 1, self._columns, up
        sides = (top, right, bottom, left) if self.is_flipped else (bottom, right, top, left)
        return _at_offsets(numbers, [(self._cells, sides)], others)

    @property
    def uvs(self) -> Floats:
        # As complex numbers, pairs are copied whole.
        others = np.ascontiguousarray(self._others.uvs, np.float32).view(np.complex64).ravel()
        uvs = self._at_corners(point_uvs(Lattice(self._columns, self._rows)), others)
        return uvs.view(np.float32).reshape(-1, 2)

    def _at_corners(self, values: Array, others: Array) -> Array:
        corners = 0, 1, self._columns + 1, self._columns
        return _at_offsets(
            values, [(self._cells, corners[::-1] if self.is_flipped else corners)], others
        )

    def _edges_of_others(self) -> tuple[Ints, Ints, Ints]:
        """Each corner's place in `_edges` or -1, and else in the (n, 2) points that follow."""
        starts, count = self._others.corner_verts, len(self._cells)
        ends = at_next_corner(starts, self._others.face_starts) if len(starts) else starts
        low, high = np.minimum(starts, ends), np.maximum(starts, ends)
        is_up = high - low == self._columns
        shared = low + count * is_up
        is_shared = (is_up | (high - low == 1)) & (high < count)
        is_shared &= self._edges.take(shared, mode="clip")
        new, own = np.flatnonzero(~is_shared), np.zeros(len(low), np.intp)
        first, own[new] = classes(edge_keys(low.take(new), high.take(new)))
        first = new.take(first)
        return np.where(is_shared, shared, -1), own, np.column_stack([low[first], high[first]])


def _at_offsets(values: Array, groups: Sequence[tuple[Bools, Sequence[int]]], last: Array) -> Array:
    """For each (mask, offsets): the values at those offsets from each true place. Then `last`."""
    size = sum(np.count_nonzero(mask) * len(offsets) for mask, offsets in groups) + len(last)
    gathered, end = np.empty(size, values.dtype), 0
    for mask, offsets in groups:
        for block in blocks(min(len(mask), len(values) - max(offsets))):
            places = np.flatnonzero(mask[block])
            start, end = end, end + len(places) * len(offsets)
            for slot, offset in enumerate(offsets):
                gathered[start + slot : end : len(offsets)] = pick(
                    values[block.start + offset :], places
                )
    gathered[end:] = last
    return gathered
