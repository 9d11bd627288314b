"""An array of heights as a mesh of quads, with holes where there is no height."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Array, Bools, Floats, Ints, numbered
from .checksum import digest
from .errors import GridformError
from .lattice import Lattice, lattice_positions
from .mesh import MeshData


def relief(x: Floats, y: Floats, heights: Floats) -> MeshData:
    """A quad for every cell whose four corners have a height, and no other vertex.

    `x` (columns,) and `y` (rows,) ascend. `heights` is (rows, columns), with NaN for holes.
    """
    rows, columns = heights.shape
    known = np.isfinite(heights)
    positions = lattice_positions(x, y[:, None], heights)
    if min(rows, columns) > 1 and known.all():
        return MeshData(positions, Lattice(columns, rows), smooth=True)
    topology = PartialLattice(complete_cells(known))
    return MeshData(_kept(positions, topology.used), topology, smooth=True)


def complete_cells(known: Bools) -> Bools:
    """(rows - 1, columns - 1) whether all four corners are `known`. Refuses if no cell's are."""
    pairs = known[:-1] & known[1:]
    cells = pairs[:, :-1] & pairs[:, 1:]
    if not cells.any():
        raise GridformError("There is no face to make: no four neighbouring samples have heights")
    return cells


@dataclass(frozen=True, eq=False)
class PartialLattice:
    """A `Topology` of some cells of a `Lattice`, in the same order and with the same UVs."""

    cells: Bools
    """(rows - 1, columns - 1)"""

    @cached_property
    def whole(self) -> Lattice:
        return Lattice(self.cells.shape[1] + 1, self.cells.shape[0] + 1)

    @cached_property
    def used(self) -> Bools:
        """(rows, columns) the vertices of the whole lattice that are kept."""
        around = np.pad(self.cells, 1)
        pairs = around[:-1] | around[1:]
        return pairs[:, :-1] | pairs[:, 1:]

    @cached_property
    def key(self) -> str:
        return f"{self.whole.key} cells {digest(np.packbits(self.cells))}"

    @property
    def corner_verts(self) -> Ints:
        return numbered(self.used)[_kept(self.whole.corner_verts, self.cells)].ravel()

    @property
    def face_starts(self) -> Ints:
        return np.arange(0, 4 * np.count_nonzero(self.cells), 4, dtype=np.uint32)

    @property
    def edges(self) -> Ints:
        return numbered(self.used)[_kept(self.whole.edges, self._used_edges)]

    @property
    def corner_edges(self) -> Ints:
        return numbered(self._used_edges)[_kept(self.whole.corner_edges, self.cells)].ravel()

    @property
    def uvs(self) -> Floats:
        return _kept(self.whole.uvs, self.cells).reshape(-1, 2)

    @cached_property
    def _used_edges(self) -> Bools:
        around = np.pad(self.cells, 1)
        along = around[:-1, 1:-1] | around[1:, 1:-1]
        up = around[1:, :-1] | around[1:, 1:]
        return np.hstack([along, up]).ravel()[: -self.whole.columns]


def _kept(values: Array, kept: Bools) -> Array:
    """The rows that are kept, of `values` cut into as many rows as `kept` has elements."""
    # As single items, rows are copied a whole run at a time, which is several times faster.
    rows = values.reshape(kept.size, -1)
    items = rows.view(f"V{rows[0].nbytes}").ravel()
    return items[kept.ravel()].view(rows.dtype).reshape(-1, rows.shape[1])
