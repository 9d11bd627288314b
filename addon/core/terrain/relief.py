"""An array of heights as a mesh of quads, with holes where there is no height."""

import numpy as np

from ..arrays import Bools, Floats, by_cell
from ..cache import remember
from ..checksum import digest
from ..errors import GridformError
from ..mesh.cut_lattice import CutLattice
from ..mesh.lattice import Lattice, lattice_positions
from ..mesh.mesh_data import Faces, MeshData


def relief(x: Floats, y: Floats, heights: Floats) -> MeshData:
    """A quad for every cell whose four corners have a height, and no other vertex.

    `x` (columns,) and `y` (rows,) ascend. `heights` is (rows, columns), with NaN for holes.
    """
    rows, columns = heights.shape
    known = np.isfinite(heights)
    positions = lattice_positions(x, y[:, None], heights)
    if min(rows, columns) > 1 and known.all():
        return MeshData(positions, Lattice(columns, rows), smooth=True)
    cells = complete_cells(known)
    key = f"cells {columns}x{rows} {digest(np.packbits(cells))}"
    no_others = Faces.uniform(np.empty((0, 3), np.int32), np.empty((0, 3, 2), np.float32))
    topology = remember(key, lambda: CutLattice(cells, no_others, key))
    return MeshData(positions.take(topology.points, axis=0), topology, smooth=True)


def complete_cells(known: Bools) -> Bools:
    """(rows - 1, columns - 1) whether all four corners are `known`. Refuses if no cell's are."""
    cells = by_cell(known, np.logical_and)
    if not cells.any():
        raise GridformError("There is no face to make: no four neighbouring samples have heights")
    return cells
