"""The one-bit bitmap that text or a picture becomes, and the voxels that stand on it."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Array, Ints
from ..errors import GridformError

MAX_AREA = 50_000_000


@dataclass(frozen=True, eq=False)
class Stencil:
    regions: Ints
    """(rows, columns) from the bottom row up: 0 where blank, or else which character or color."""
    attributes: dict[str, Array] = field(default_factory=dict)
    """For each name, a value for each region. The value for region 0 goes to the plate."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def nbytes(self) -> int:
        return self.regions.nbytes + sum(values.nbytes for values in self.attributes.values())

    def padded(self, margin: int) -> "Stencil":
        check_area(math.prod(side + 2 * margin for side in self.regions.shape))
        return replace(self, regions=np.pad(self.regions, margin))


@dataclass(frozen=True)
class Heights:
    """How many voxels stand on a set pixel, and on a blank one. Ground above 0 is a plate."""

    ink: int
    ground: int = 0

    @property
    def top(self) -> int:
        return max(self.ink, self.ground)

    def voxel_count(self, regions: Ints) -> int:
        inked = int(np.count_nonzero(regions))
        return inked * self.ink + (regions.size - inked) * self.ground


def check_area(area: float) -> None:
    if area > MAX_AREA:
        raise GridformError(
            f"An area of {area:,.0f} voxels is over the limit of {MAX_AREA:,}. "
            "Use fewer rows, less text or less spacing"
        )


def cropped(pixels: Array) -> tuple[Array, int, int]:
    """Without its blank border, and the row and column at which that starts. Some must be set."""
    rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
    return pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], rows[0], columns[0]
