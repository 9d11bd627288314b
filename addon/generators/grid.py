"""Reference grids."""

from dataclasses import dataclass

from .base import BuildContext, Built, Generator
from .settings import Number, declare


@dataclass(frozen=True, kw_only=True)
class Grid(Generator):
    """Add a reference grid of lines or faces."""

    kind = "grid"
    label = "Reference Grid"
    icon = "MESH_GRID"

    size: tuple[float, float] = declare(
        Number("Size", "Length of each side", (2.0, 2.0), min=1e-6, subtype="XYZ_LENGTH")
    )
    cells: tuple[int, int] = declare(
        Number("Cells", "Number of cells along each side", (10, 10), min=1, soft_max=1024)
    )

    def build(self, context: BuildContext) -> Built:
        import numpy as np

        from ..core.lattice import Lattice, lattice_positions
        from ..core.mesh import MeshData

        columns, rows = (count + 1 for count in self.cells)
        context.check_size(columns * rows, "Use fewer cells")
        x = np.linspace(-0.5, 0.5, columns) * self.size[0]
        y = np.linspace(-0.5, 0.5, rows) * self.size[1]
        return Built(MeshData(lattice_positions(x, y[:, None], 0), Lattice(columns, rows)))
