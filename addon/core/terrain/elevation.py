"""`Elevation`: a grid of heights as a file holds it, with what the file says about them."""

import dataclasses
import functools
import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Floats
from ..errors import GridformError
from .area import Area
from .units import DEGREES, EARTH, WEB_MERCATOR, Globe, Unit

DEEPEST_GROUND, HIGHEST_GROUND = -11_000, 9_000  # metres, on Earth
USUAL_NO_DATA = (-9999.0, -32767.0, -32768.0, -99999.0, -(2.0**31))
_HUGE = 1e30  # the largest float32 and Surfer's 1.70141e38 also mean no-data
_NEARBY = 50


@dataclass(frozen=True, eq=False)
class Elevation:
    heights: Floats
    """(rows, columns) float32 in the file's own unit. Row 0 is north, and NaN is no-data."""
    format: str
    cell: tuple[float, float] | None = None
    """Distance between samples, eastward and southward, if the file gives one."""
    north_west: tuple[float, float] = (0.0, 0.0)
    """Map coordinates of the first sample: the centre of its cell."""
    unit: Unit | None = None
    """Of `cell` and `north_west`, if the file says."""
    height_unit: Unit | None = None
    crs: str = ""
    is_mercator: bool = False
    """Whether `crs` is a Mercator other than that of web maps, which `unit` tells."""
    area: Area | None = None
    """The one that it was cut to. Map coordinates then count from its middle."""
    globe: Globe = EARTH
    says_depth: bool = False
    """Whether the file calls its values depths."""
    is_brightness: bool = False
    """Whether 0 and 1 are black and white, not heights."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.cell and not all(1e-12 < size < 1e12 for size in self.cell):
            raise GridformError("the cell size is {:g} by {:g}".format(*self.cell))
        if not all(abs(coordinate) < 1e15 for coordinate in self.north_west):
            raise GridformError("the grid starts at ({:g}, {:g})".format(*self.north_west))

    @property
    def nbytes(self) -> int:
        return self.heights.nbytes

    @property
    def map(self) -> str:
        """`crs`, or the one that its unit implies. Empty if there is neither."""
        implied = {DEGREES: "EPSG:4326", WEB_MERCATOR: "EPSG:3857"}
        return self.crs or (implied.get(self.unit, "") if self.unit else "")

    @functools.cached_property
    def range(self) -> tuple[float, float]:
        return height_range(self.heights)

    def without(self, no_data: float) -> "Elevation":
        """With the samples that equal `no_data` as holes."""
        holes = self.heights == np.float32(no_data)
        return dataclasses.replace(self, heights=np.where(holes, np.float32("nan"), self.heights))

    def without_usual_no_data(self) -> "Elevation":
        """With -9999 and its like as holes, unless the sea floor really is that deep."""
        result = self
        for value in USUAL_NO_DATA:
            if self.range[0] <= value:
                equal = np.count_nonzero(self.heights == value)
                if equal > np.count_nonzero(abs(self.heights - value) < _NEARBY) - equal:
                    result = result.without(value).noting(f"Assumed that {value:g} is no-data")
        if self.crs and result._has_collar():
            return result.without(0).noting("Assumed that the zeros around its edge are no-data")
        return result

    def _has_collar(self) -> bool:
        """Reprojection leaves wedges of zeros around the ground. No shore is all cliff."""
        heights = self.heights
        if heights[[0, 0, -1, -1], [0, -1, 0, -1]].all():
            return False
        ground = heights != 0
        if (ground & (abs(heights) < _NEARBY)).any() or ground[2:-2, 2:-2].sum() == ground.sum():
            return False
        runs = ground[:, 0] + (ground[:, 1:] > ground[:, :-1]).sum(axis=1)
        return bool(runs.max() == 1 and len(np.unique(ground.sum(axis=1))) > 2)

    def noting(self, *notes: str) -> "Elevation":
        return dataclasses.replace(self, notes=(*self.notes, *notes))

    def warning(self, *warnings: str) -> "Elevation":
        return dataclasses.replace(self, warnings=(*self.warnings, *warnings))


def as_heights(samples: Array, no_data: float = math.nan) -> Floats:
    """A float32 copy, with NaN for `no_data` and for values too large to be heights."""
    with np.errstate(over="ignore", invalid="ignore"):
        heights = samples.astype(np.float32)
        if not math.isnan(no_data):
            # GDAL writes the no-data of float32 samples with other last digits than they have.
            is_float = samples.dtype.kind == "f"
            heights[heights == np.float32(no_data) if is_float else samples == no_data] = np.nan
        if samples.dtype.kind == "f" and max(map(abs, height_range(heights))) > _HUGE:
            heights[abs(heights) > _HUGE] = np.nan
    return heights


def height_range(heights: Floats) -> tuple[float, float]:
    """The lowest and the highest, ignoring NaN."""
    return float(np.fmin.reduce(heights, axis=None)), float(np.fmax.reduce(heights, axis=None))
