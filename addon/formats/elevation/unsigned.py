"""A TIFF or PNG of unsigned samples. What is beside it tells heights from brightness."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.terrain.elevation import HIGHEST_GROUND, Elevation
from .auxiliary import Auxiliary
from .sidecars import world_file


class Unsigned(NamedTuple):
    bits: int
    is_colored: bool
    as_numbers: Callable[[], Elevation]
    as_picture: Callable[[], Elevation]
    locate: Callable[[Elevation], Elevation]

    def read(self, path: Path, beside: Auxiliary, encoding: str) -> Elevation:
        """Brightness is left off the map, since it has no true proportion to its cells."""
        if beside.band.scaling and not self.is_colored:
            return self.locate(self.as_numbers())
        may_be_heights = self.bits == 16 and encoding == "AUTO" and not self.is_colored
        if may_be_heights and (beside.world or world_file(path)):
            elevation = self.locate(self.as_numbers())
            if elevation.cell and elevation.range[1] < HIGHEST_GROUND:  # too dark for brightness
                return elevation.noting("Assumed that the samples are heights, not brightness")
        if not (picture := self.as_picture()).is_brightness:
            return self.locate(picture)
        if beside.band.no_data is not None:
            picture.heights[stored_numbers(picture, self.bits) == beside.band.no_data] = np.nan
        return picture


def stored_numbers(brightness: Elevation, bits: int) -> Floats:
    return np.rint(brightness.heights * (2**bits - 1))
