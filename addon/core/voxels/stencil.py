"""The one-bit bitmap that text or a picture becomes, and the voxels that stand on it."""

import functools
import math
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array, Ints
from ..errors import GridformError
from ..mesh.mesh_data import COLOR

MAX_AREA = 50_000_000


@dataclass(frozen=True)
class Heights:
    """How many voxels stand on a set pixel, and on a blank one. Ground above 0 is a plate."""

    ink: int
    ground: int = 0

    @property
    def top(self) -> int:
        return max(self.ink, self.ground)


@dataclass(frozen=True, eq=False)
class Stencil:
    regions: Ints
    """(rows, columns) signed, from the bottom row up: 0 if blank, or which character or color."""
    attributes: dict[str, Array] = field(default_factory=dict)
    """For each name, a value for each region. The value for region 0 goes to the plate."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    em: int = 0
    """The font size, if it is text."""
    line_box: tuple[float, float] | None = None
    """The bottom and top of the rows that any text of so many lines would need."""

    @property
    def nbytes(self) -> int:
        return self.regions.nbytes + sum(values.nbytes for values in self.attributes.values())

    @functools.cached_property
    def ink_count(self) -> int:
        return int(np.count_nonzero(self.regions))

    def voxel_count(self, heights: Heights) -> int:
        return self.ink_count * heights.ink + (self.regions.size - self.ink_count) * heights.ground

    def padded(self, margin: int) -> "Stencil":
        check_area(math.prod(side + 2 * margin for side in self.regions.shape))
        return replace(self, regions=np.pad(self.regions, margin))

    def painted(self, ink: tuple[float, ...], plate: tuple[float, ...]) -> "Stencil":
        """In these RGB colors. Ink that has colors of its own keeps them."""
        plain = np.full((int(self.regions.max()) + 1, 4), (*ink, 1), np.float32)
        colors = self.attributes.get(COLOR, plain).copy()
        colors[0] = *plate, 1
        return replace(self, attributes=self.attributes | {COLOR: colors})


def check_area(area: float) -> None:
    if area > MAX_AREA:
        raise GridformError(
            f"An area of {area:,.0f} voxels is over the limit of {MAX_AREA:,}. "
            "Use fewer rows, less text or less spacing"
        )
